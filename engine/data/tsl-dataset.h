/* Channels observed on one grid.
 *
 * A reader or an example builds a data set and seals it. From then on it is immutable, and any
 * thread may hold a reference. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TSL_KIND_SIGNAL,
    TSL_KIND_IMAGE,
} TslKind;

/* Sites are numbered row by row. A signal has one row. */
typedef struct {
    TslKind kind;
    size_t height;
    size_t width;
} TslGrid;

typedef enum {
    TSL_ROLE_DATA,  /* the only role that is separated */
    TSL_ROLE_AXIS,  /* time, wavelength, a counter */
    TSL_ROLE_ALPHA, /* opacity */
    TSL_ROLE_OTHER, /* text, status */
} TslRole;

typedef struct {
    char *name;
    char *unit; /* "" when unknown */
    TslRole role;
    /* A site's value is origin + values[site], so that floats keep the digits of data far from
     * zero. NaN marks a missing value. */
    double origin;
    float *values;
    /* Set by sealing, over the values that are present; NaN when none is. */
    double min, max, mean, deviation;
    size_t n_missing;
} TslChannel;

/* What a made-up mixture was made from. */
typedef struct {
    size_t n_sources;
    double *mixing;  /* data channels x sources */
    float *sources;  /* sources x sites */
    uint8_t *labels; /* sources x sites, or NULL */
} TslTruth;

typedef struct {
    char *name; /* for titles and messages */
    TslGrid grid;
    double rate;         /* samples a second; 0 when unknown */
    bool is_sound;       /* read from a sound file */
    GPtrArray *channels; /* every TslChannel, in the file's order */
    TslTruth *truth;     /* owned, with its arrays; NULL when unknown */
    /* Set by sealing: the channels whose role is data. These are the rows of the mixing matrix. */
    size_t n_data;
    const TslChannel **data;
} TslDataset;

static inline size_t tsl_grid_sites(TslGrid grid)
{
    return grid.height * grid.width;
}

/* "256 × 128 pixels" or "2500 samples", translated. */
char *tsl_grid_describe(TslGrid grid);

/* Fails when `n_channels` channels on `grid` are empty or past the limits. It allocates nothing,
 * so a reader can call it on a header's claims. */
bool tsl_grid_check(TslGrid grid, size_t n_channels, GError **error);

TslDataset *tsl_dataset_new(const char *name, TslGrid grid);
TslDataset *tsl_dataset_ref(TslDataset *dataset);
void tsl_dataset_unref(TslDataset *dataset);

/* Appends a channel whose values the caller then fills in. Fails when memory is short. */
TslChannel *tsl_dataset_add_channel(TslDataset *dataset, const char *name, const char *unit,
                                    TslRole role, GError **error);

/* Turns infinities into missing values and computes the fields marked above. */
void tsl_dataset_seal(TslDataset *dataset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslDataset, tsl_dataset_unref)
