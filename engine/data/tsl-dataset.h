/* Channels observed on one grid.
 *
 * A reader or an example builds a data set and seals it. From then on it is immutable, and any
 * thread may hold a reference. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/tsl-memory.h"
#include "data/tsl-grid.h"

typedef enum {
    TSL_ROLE_DATA,  /* the only role that is separated */
    TSL_ROLE_AXIS,  /* time, wavelength, a counter */
    TSL_ROLE_ALPHA, /* opacity */
    TSL_ROLE_OTHER, /* text, status, another sample rate */
} TslRole;

typedef enum {
    TSL_PRIMARY_NONE,
    TSL_PRIMARY_RED, /* the next two channels are then green and blue */
    TSL_PRIMARY_GREEN,
    TSL_PRIMARY_BLUE,
} TslPrimary;

/* Why a data channel starts switched off. */
typedef enum {
    TSL_DOUBT_NONE,
    TSL_DOUBT_CLOCK,
    TSL_DOUBT_COUNTER,
    TSL_DOUBT_MARKER,
    TSL_DOUBT_MOSTLY_EMPTY,
    TSL_DOUBT_AUXILIARY, /* past the number of channels that the file states */
    TSL_DOUBT_BAD_BAND,
} TslDoubt;

/* The direction from the centre of the head: a unit vector, or zeros when unknown. */
typedef struct {
    double right, front, up;
} TslElectrode;

static inline bool tsl_electrode_is_known(TslElectrode electrode)
{
    return electrode.right != 0 || electrode.front != 0 || electrode.up != 0;
}

typedef struct {
    char *name; /* the same in every language, since files and projects refer to it */
    const char *translated_name; /* interned; NULL unless the name is one of Teasel's own words */
    char *unit;                  /* "" when unknown */
    TslRole role;
    bool is_off;      /* a data channel that is not separated, but is kept in exports */
    TslDoubt doubt;   /* it stays when the channel is switched on */
    bool is_time;     /* the axis that gave the data set its rate */
    bool is_trigger;  /* of a recording's events; its role is TSL_ROLE_OTHER */
    bool holds_bytes; /* whole numbers from 0 to 255 by their nature, as labels are */
    TslElectrode electrode;
    TslPrimary primary; /* its place in a colour picture */
    double white;       /* the greatest value that a picture of whole numbers can hold, or 0 */
    double wavelength;  /* in the data set's `wavelength_unit`; 0 when unknown */
    size_t column;      /* of the table that it came from, counted from 1; otherwise 0 */
    double own_rate;    /* 0 unless it differs from the data set's */
    size_t length;      /* of `values`: one for each site, unless it has its own rate */
    /* Of a picture that is smaller than the grid, in whose top left it lies; otherwise 0. */
    size_t own_height, own_width;
    /* A site's value is origin + values[site], so that floats keep the digits of data far from
     * zero. NaN marks a missing value. */
    double origin;
    float *values;
    /* Set by sealing, over the values that are present; NaN when none is. */
    double min, max, mean, deviation;
    size_t n_missing;
    /* A table's text or axis as it was written: a NUL-terminated string for each site. Or NULL. */
    GBytes *texts;
    GBytes *known;   /* its value in each known spectrum, as doubles; or NULL */
    GBytes *storage; /* owns `values` */
    bool is_shared;  /* the values are another data set's too, so they must not be written */
    bool is_altered; /* the values were computed from those that were read */
} TslChannel;

typedef struct {
    double onset;    /* seconds from the first sample */
    double duration; /* seconds; 0 for an instant */
    char *text;
} TslEvent;

typedef enum {
    TSL_PIXEL_UNKNOWN,
    TSL_PIXEL_METRES,
    TSL_PIXEL_DEGREES,
} TslPixelUnit;

typedef struct {
    TslPixelUnit unit;
    double width, height;
} TslPixelSize;

/* The records by which a file places its pixels in the world. They are kept as their format has
 * them, so that results lie exactly where the input did. */
typedef enum {
    TSL_PLACEMENT_GEO_SCALE, /* GeoTIFF's six tags, in their order */
    TSL_PLACEMENT_GEO_TIE_POINTS,
    TSL_PLACEMENT_GEO_MATRIX,
    TSL_PLACEMENT_GEO_KEYS,
    TSL_PLACEMENT_GEO_DOUBLES,
    TSL_PLACEMENT_GEO_TEXT,
    TSL_PLACEMENT_FITS_CARDS,   /* of the world coordinates, 80 bytes each */
    TSL_PLACEMENT_NIFTI_HEADER, /* a nifti_2_header in this machine's byte order */
    TSL_N_PLACEMENTS,
} TslPlaceRecord;

/* Whose description of its axes a TIFF file had. */
typedef enum {
    TSL_HYPERSTACK_NONE,
    TSL_HYPERSTACK_IMAGEJ,
    TSL_HYPERSTACK_OME,
} TslHyperstack;

/* A line of a table, as it was written. */
typedef struct {
    size_t number; /* from 1 */
    bool is_sample;
    GStrv cells;
} TslPreviewLine;

/* How the input was understood, for a user to check and correct. Reference-counted. Of several
 * files, it describes the last that was read. */
typedef struct {
    GStrv paths;
    GStrv companions;   /* other files that were read, such as ENVI headers; or NULL */
    const char *format; /* a static name such as "EDF", to pass through gettext */
    unsigned options;   /* bit i is set where the TslReadOption i applies */
    GStrv variables;    /* the arrays to choose from, or NULL */
    char *variable;     /* the one that was read, or NULL */
    size_t n_axes;      /* of an array or a table; otherwise 0 */
    bool has_channel_axis;
    size_t channel_axis;
    bool has_first_rules; /* see TslRules */
    GArray *preview;      /* of TslPreviewLine: a table's lines about its first sample; or NULL */
} TslProvenance;

/* What a made-up mixture was made from. */
typedef struct {
    size_t n_sources;
    double *mixing;  /* data channels x sources */
    float *sources;  /* sources x sites */
    uint8_t *labels; /* sources x sites, or NULL */
} TslTruth;

/* Columns of the mixing matrix that are known beforehand, in the channels' units. */
typedef struct {
    size_t n_columns;
    double *columns; /* data channels x columns; sealing gathers them from the channels */
    GStrv names;
} TslSpectra;

typedef struct TslDataset TslDataset;

struct TslDataset {
    char *name; /* for titles and messages */
    TslGrid grid;
    double rate;         /* samples a second; 0 when unknown */
    bool is_sound;       /* read from a sound file */
    GPtrArray *channels; /* every TslChannel, in the file's order */
    TslTruth *truth;     /* owned, with its arrays; NULL when unknown */
    TslSpectra *spectra; /* owned; NULL unless they are known for every data channel that is on */
    /* Of the first sample, or NULL. Recorders note no time zone, so their clock is kept as UTC. */
    GDateTime *start;
    GArray *events;        /* TslEvent, in the file's order; never NULL */
    char *wavelength_unit; /* NULL when unknown */
    TslPixelSize pixel_size;
    GBytes *placement[TSL_N_PLACEMENTS]; /* each may be NULL */
    TslHyperstack hyperstack;
    bool is_bottom_up; /* its file has the lowest row first, so arrays are written that way */
    TslProvenance *provenance; /* NULL unless the data came from files */
    GBytes *edf_file;          /* whose ordinary signals the channels are, one for one; or NULL */
    TslDataset *unswitched;    /* what tsl_dataset_switch() began with; it lends the truth */
    /* Set by sealing: the data channels that are on. These are the rows of the mixing matrix. */
    size_t n_data;
    const TslChannel **data;
};

TslDataset *tsl_dataset_new(const char *name, TslGrid grid);
TslDataset *tsl_dataset_ref(TslDataset *dataset);
void tsl_dataset_unref(TslDataset *dataset);

/* Appends a channel whose values the caller then fills in. Fails when memory is short. */
TslChannel *tsl_dataset_add_channel(TslDataset *dataset, const char *name, const char *unit,
                                    TslRole role, GError **error);

/* Appends data channels that are named by their numbers and share one block of memory. */
bool tsl_dataset_add_channels(TslDataset *dataset, size_t count, GError **error);

/* A data set with the name, grid and metadata of `model`, and no channels or truth yet. */
TslDataset *tsl_dataset_new_like(const TslDataset *model);

/* Appends a channel of a sealed data set, without copying its values. */
TslChannel *tsl_dataset_share_channel(TslDataset *dataset, const TslChannel *channel);

/* Appends a channel that is described as `model` is, but whose values the caller fills in. */
TslChannel *tsl_dataset_add_channel_like(TslDataset *dataset, const TslChannel *model,
                                         GError **error);

/* The same sealed data set with other channels off, at no cost in time or memory. `is_off` has an
 * entry for each of `channels`; only those of data channels count. */
TslDataset *tsl_dataset_switch(TslDataset *dataset, const bool *is_off);

/* The same sealed data set with known spectra, one for each of the NULL-terminated `names`. `rows`
 * has an entry for each of `channels`: its value in each spectrum, or NULL. */
TslDataset *tsl_dataset_with_spectra(TslDataset *dataset, const char *const *names,
                                     const double *const *rows);

static inline TslChannel *tsl_dataset_channel(const TslDataset *dataset, size_t index)
{
    return g_ptr_array_index(dataset->channels, index);
}

static inline bool tsl_is_on_map(const TslDataset *dataset)
{
    return dataset->placement[TSL_PLACEMENT_GEO_TIE_POINTS] ||
           dataset->placement[TSL_PLACEMENT_GEO_MATRIX];
}

/* For the screen and for figures. */
static inline const char *tsl_channel_title(const TslChannel *channel)
{
    return channel->translated_name ? channel->translated_name : channel->name;
}

/* Unknown unless both sides are positive and finite. */
TslPixelSize tsl_pixel_size(TslPixelUnit unit, double width, double height);

TslProvenance *tsl_provenance_new(void);
TslProvenance *tsl_provenance_ref(TslProvenance *provenance);
void tsl_provenance_unref(TslProvenance *provenance);

/* Turns infinities into missing values and computes the fields marked above. */
void tsl_dataset_seal(TslDataset *dataset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslDataset, tsl_dataset_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslProvenance, tsl_provenance_unref)
