/* Everything that a picture or plot is drawn from: a moment of a run, and how it is looked at. */
#pragma once

#include <math.h>

#include "diagnostics/tsl-landscape.h"
#include "plot/canvas/tsl-canvas.h"
#include "plot/scene/tsl-tone.h"
#include "project/tsl-project.h"
#include "run/tsl-run.h"
#include "settings/tsl-prior.h"

/* The rows of the picture area; tsl-rows.h has their table. */
typedef enum {
    TSL_ROW_OBSERVED,
    TSL_ROW_CLEANED,
    TSL_ROW_KEPT,
    TSL_ROW_RESIDUAL,
    TSL_ROW_OFFSET,
    TSL_ROW_CORRECTED,
    TSL_ROW_REGISTERED,
    TSL_ROW_COMPOSITE,
    TSL_ROW_SOURCES,
    TSL_ROW_LABELS,
    TSL_ROW_CONTOURS,
    TSL_ROW_VARIANCES,
    TSL_ROW_SPECTROGRAMS,
    TSL_ROW_DEVIATIONS,
    TSL_ROW_ENTROPIES,
    TSL_ROW_TRUTH,
    TSL_ROW_ERRORS,
    TSL_N_ROWS,
} TslRowId;

/* One picture of a row: that of a channel or a source. */
typedef struct {
    TslRowId row;
    size_t index;
} TslPlaneId;

/* The unknowns of the graphical model, and the data; tsl-nodes.h says what shows each. */
typedef enum {
    TSL_NODE_NONE,
    TSL_NODE_CHANNELS,
    TSL_NODE_SOURCES,
    TSL_NODE_HIDDEN,
    TSL_NODE_MIXING,
    TSL_NODE_NOISE,
    TSL_NODE_OFFSET,
    TSL_NODE_LAWS,
    TSL_N_NODES,
} TslNode;

/* The site whose label is explained. */
typedef struct {
    bool is_set;
    size_t source;
    size_t site; /* on the result's hidden grid */
} TslPin;

/* The site or region whose channels are shown. There is none while its width is 0. */
typedef struct {
    size_t site; /* at its top left */
    size_t width, height;
    bool is_fixed; /* it was picked, and no longer follows the pointer */
} TslProbe;

/* The channels and sources that a figure shows: interned lists such as "1-3, Fp1", or NULL. */
typedef struct {
    const char *leads, *sources;
} TslPicks;

/* How the data are shown, apart from which part of them. All zeros are the defaults. */
typedef struct {
    size_t band;      /* the channel that a folded tile shows, from 1; 0 for all together */
    bool is_unfolded; /* each channel has a tile or a lane of its own */
    bool hides_scale_bar;
    double label_transparency; /* how much of the picture shows through its labels */
    TslTone input;             /* of every row of channels */
    TslTone sources[TSL_MAX_SOURCES];
} TslDisplay;

/* A plain value. */
typedef struct {
    double zoom;                      /* 1 shows all of the data */
    TslPoint centre;                  /* the middle of what is shown, from 0 to 1 along each axis */
    double scroll;                    /* logical pixels from the top of the picture area */
    int slice;                        /* of a stack, counted from the middle one */
    uint32_t shown_rows, hidden_rows; /* a bit for each row that the user has decided on */
    bool is_side_by_side;             /* each row of tiles stands as a column */
    bool is_printed;   /* in a figure, which has room for only some of many channels */
    bool has_solo;     /* whether `solo` is shown alone */
    bool has_no_strip; /* of the other pictures, under that one */
    TslPlaneId solo;
    const char *plot; /* the name of the plot that has the centre; or NULL */
    bool has_wipe;    /* a cleaned picture shows its input to the left of `wipe`, from 0 to 1 */
    double wipe;
    TslPin pin;
    TslProbe probe;
    TslPicks picks; /* while it is printed */
    TslDisplay display;
    size_t scatter_channels[2];
    size_t entry; /* of A, whose draws are shown; it counts round and round */
    TslNode node; /* that is pointed at */
    TslRange source_ranges[TSL_MAX_SOURCES]; /* black to white, or a lane's bottom to top */
    bool is_dark[TSL_MAX_SOURCES];
    TslRange variance_range, power_range, deviation_range; /* shared by all sources */
} TslView;

/* Data sets with the input's channels, rebuilt from the sources. Each may be NULL. */
typedef struct {
    TslDataset *cleaned, *kept, *residual;
} TslRebuilt;

typedef struct TslLandscapeCache TslLandscapeCache;

/* Any thread may draw a copy. */
typedef struct {
    TslSnapshot *snapshot; /* always has a result */
    TslView view;
    TslSourceChoice choices[TSL_MAX_SOURCES]; /* the snapshot has their flips already */
    TslRebuilt rebuilt;
    GArray *powers;      /* of double: the eigenvalues of the channels' correlations; or NULL */
    GArray *contrasts;   /* of TslContrast: for each channel of an image */
    GArray *events;      /* of TslEvent, which a prepared copy lacks */
    double first_time;   /* of the first sample, on the events' clock */
    TslSnapshot *finale; /* in an animation, its last moment; or NULL */
    TslLandscapeCache *landscapes; /* shared with its copies */
} TslScene;

typedef void (*TslDrawFunc)(TslCanvas *canvas, const TslScene *scene, TslRect area);

/* A scene's `contrasts`, which take a while for hundreds of channels. */
GArray *tsl_measure_channels(const TslDataset *dataset);

TslScene *tsl_scene_new(TslSnapshot *snapshot);
TslScene *tsl_scene_new_measured(TslSnapshot *snapshot, GArray *contrasts);
TslScene *tsl_scene_copy(const TslScene *scene);
void tsl_scene_free(TslScene *scene);

/* For a scene of a copy that begins `first_time` seconds into `whole`. */
void tsl_scene_set_events(TslScene *scene, const TslDataset *whole, double first_time);

/* Moves on to a later snapshot. The sources' contrast holds still, except where a run starts,
 * reaches another stage or ends. */
void tsl_scene_advance(TslScene *scene, TslSnapshot *snapshot);

/* A project's result as a run would have published it, without the flips. */
TslSnapshot *tsl_snapshot_of_project(const TslProject *project);

/* A new snapshot whose result and history have the choices' flips. It copies the planes. */
TslSnapshot *tsl_snapshot_flip(const TslSnapshot *snapshot, const TslSourceChoice *choices);

/* A scene of a project's result, with its names and flips. It may copy the planes. */
TslScene *tsl_scene_of_project(const TslProject *project);

/* The same, with the residual and the data sets that the choices ask for. */
TslScene *tsl_scene_rebuild(const TslProject *project, GCancellable *cancellable, GError **error);

/* Call it before advancing to the snapshot that has these flips. */
void tsl_scene_set_choices(TslScene *scene, const TslSourceChoice *choices);

/* The scene that the axes are to suit, so that they hold still through an animation. It borrows
 * from `scene`. */
TslScene tsl_scene_for_axes(const TslScene *scene);

/* The name that the user or a known spectrum gave it, or NULL. */
static inline const char *tsl_scene_source_name(const TslScene *scene, size_t source)
{
    return tsl_source_name(scene->snapshot->result, scene->choices[source].name, source);
}

static inline const TslResult *tsl_scene_result(const TslScene *scene)
{
    return scene->snapshot->result;
}

/* Non-negative sources and their spectra, on the scale that was asked for. A f may not be g. */
static inline const TslResult *tsl_scene_amounts(const TslScene *scene)
{
    return scene->snapshot->amounts;
}

static inline const TslDataset *tsl_scene_dataset(const TslScene *scene)
{
    return scene->snapshot->result->dataset;
}

static inline const TslEstimate *tsl_scene_estimate(const TslScene *scene)
{
    return scene->snapshot->result->estimate;
}

static inline TslPriorParts tsl_scene_prior(const TslScene *scene)
{
    return tsl_scene_result(scene)->plan->prior;
}

/* A room has no one matrix A to draw. */
static inline bool tsl_scene_is_room(const TslScene *scene)
{
    return tsl_scene_prior(scene).is_convolutive;
}

/* A run that starts from a free mixture finds A first, and only then the sources; so does any start
 * for more sources than channels. */
static inline bool tsl_scene_has_sources(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);

    return estimate->step.is_start ? estimate->n_sources <= tsl_scene_result(scene)->plan->rank
                                   : tsl_step_has_prior(&estimate->step);
}

/* NaN while A means nothing. */
static inline double tsl_mixing_entry(const TslEstimate *estimate, size_t index)
{
    return estimate->step.stage == TSL_STAGE_MIXTURE ? (double)NAN : estimate->mixing[index];
}

static inline bool tsl_is_audible(const TslDataset *dataset)
{
    return dataset->rate >= 4000 && dataset->rate <= 192000;
}

/* Half the sample rate: in hertz, or else in cycles a site. */
static inline double tsl_top_frequency(const TslDataset *dataset)
{
    return dataset->rate > 0 ? dataset->rate / 2 : 0.5;
}

/* Whether each source is matched with a true one. */
static inline bool tsl_scene_has_truth(const TslScene *scene)
{
    return tsl_scene_result(scene)->sources[0].truth_sign != 0;
}

/* A new reference, or NULL where the result has none. It may take a tenth of a second. */
TslLandscape *tsl_scene_landscape(const TslScene *scene);

/* The most classes that any source has. */
size_t tsl_scene_most_classes(const TslScene *scene);

/* The true value of an entry of the mixing matrix, in the estimate's order and sign. */
double tsl_scene_true_mixing(const TslScene *scene, size_t channel, size_t source);
/* The truth's sources have unit variance. This brings its column to the scale of the amounts. */
double tsl_scene_amount_scale(const TslScene *scene, size_t source);

/* Where `value` lies in `range`: 0 at its low end, 1 at its high end. */
static inline double tsl_range_part(TslRange range, double value)
{
    return (value - range.low) / (range.high - range.low);
}

#define TSL_RANGE_EMPTY ((TslRange){G_MAXDOUBLE, -G_MAXDOUBLE})

/* Ignores a value that is not finite. */
void tsl_range_include(TslRange *range, double value);

/* Wider by `part` of its length at each end; an empty range or a single value gets some length. */
TslRange tsl_range_pad(TslRange range, double part);

/* For a logarithmic scale: out to powers of ten, but not too many. */
TslRange tsl_whole_decades(TslRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslScene, tsl_scene_free)
