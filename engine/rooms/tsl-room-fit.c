#include "rooms/tsl-room-fit.h"

#include <math.h>

#include "rooms/tsl-order.h"

/* In seconds: about a syllable, and a long echo. */
#define FIRST_FRAME 0.128
#define LONGEST_FRAME 1.2

#define LEAST_FRAME ((size_t)128)

/* The recording is at least so many first frames long, and so many last ones for each microphone.
 */
#define FIRST_FRAMES 20.0
#define LAST_FRAMES 2.5

/* Frames that hold each sample. The longer ones are few, so they are taken more densely. */
#define FIRST_OVERLAP ((size_t)2)
#define OVERLAP ((size_t)4)

/* Fewer frames do not tell the bins' order, and more add little to what a bin is known from. */
#define ORDERING_FRAMES ((size_t)64)
#define MOST_FRAMES ((size_t)320)

/* Updates of the low-rank factors before the first sweep, and before each later one. */
#define FIRST_ROUNDS ((size_t)15)
#define ROUNDS ((size_t)2)

/* A stage ends when a sweep gains less than this, in nats for each cell and source. */
#define SETTLED 2e-3

typedef struct {
    TslRoomStep step;
    size_t n_steps; /* at most */
    size_t radius;  /* of the bands */
    TslOrdering ordering;
} Stage;

/* Wide ties find the sources but fit them loosely; narrow ones fit closely but lose their order. */
static const Stage first_stages[] = {
    {TSL_ROOM_SHARED, 8},
    {TSL_ROOM_LOW_RANK, 6},
    {TSL_ROOM_BANDS, 4, .radius = 1},
    {TSL_ROOM_ORDER, 1, .ordering = TSL_ORDER_AFRESH},
    {TSL_ROOM_BANDS, 3, .radius = 4},
    {TSL_ROOM_ORDER, 1, .ordering = TSL_ORDER_WIDELY},
    {TSL_ROOM_LOW_RANK, 4},
    {TSL_ROOM_BANDS, 2, .radius = 4},
    {TSL_ROOM_ORDER, 1, .ordering = TSL_ORDER_WIDELY},
};

#define RADIUS ((size_t)8)

struct TslRoomFit {
    TslBins *bins;
    GArray *stages; /* of Stage; the last goes on for as long as it is asked to */
    gsl_rng *random;
    TslLowRank *factors; /* during a stage that has them */
    size_t stage;
    size_t n_steps; /* in it */
    double objective;
};

static TslBinsShape make_shape(const TslChannels *channels, size_t n_sources, size_t frame,
                               size_t overlap)
{
    return (TslBinsShape){n_sources, frame,
                          MIN(channels->dataset->grid.width * overlap / frame, MOST_FRAMES)};
}

TslBinsShape tsl_room_first_shape(const TslChannels *channels, size_t n_sources)
{
    const TslDataset *dataset = channels->dataset;
    const double wanted =
        fmin(FIRST_FRAME * tsl_room_rate(dataset), (double)dataset->grid.width / FIRST_FRAMES);
    size_t frame = LEAST_FRAME;

    /* Two or three times a power of two, which are quick to transform. */
    while ((double)frame * sqrt(G_SQRT2) < wanted && frame < TSL_MAX_ROOM_FRAME)
        frame += frame % 3 == 0 ? frame / 3 : frame / 2;
    return make_shape(channels, n_sources, frame, FIRST_OVERLAP);
}

TslBinsShape tsl_room_last_shape(const TslChannels *channels, size_t n_sources)
{
    const TslDataset *dataset = channels->dataset;
    const size_t most =
        (size_t)fmin(fmin(LONGEST_FRAME * tsl_room_rate(dataset), TSL_MAX_ROOM_FRAME),
                     (double)dataset->grid.width / (LAST_FRAMES * (double)channels->n_used));
    TslBinsShape shape = tsl_room_first_shape(channels, n_sources);

    while (2 * shape.frame <= most)
        shape = make_shape(channels, n_sources, 2 * shape.frame, OVERLAP);
    return shape;
}

static GArray *list_stages(const TslChannels *channels, size_t n_sources)
{
    const size_t last = tsl_room_last_shape(channels, n_sources).frame;
    GArray *stages = g_array_new(FALSE, FALSE, sizeof(Stage));

    g_array_append_vals(stages, first_stages, G_N_ELEMENTS(first_stages));
    for (size_t frame = 2 * tsl_room_first_shape(channels, n_sources).frame; frame <= last;
         frame *= 2) {
        const Stage longer[] = {{TSL_ROOM_LENGTHEN, 1},
                                {TSL_ROOM_BANDS, 3, RADIUS},
                                {TSL_ROOM_ORDER, 1, .ordering = TSL_ORDER_NEARBY}};
        const bool orders =
            make_shape(channels, n_sources, frame, OVERLAP).n_frames >= ORDERING_FRAMES;

        g_array_append_vals(stages, longer, orders ? 3 : frame < last ? 2 : 1);
    }
    return g_array_append_vals(stages, &(Stage){TSL_ROOM_BANDS, SIZE_MAX, RADIUS}, 1);
}

TslRoomFit *tsl_room_fit_new(const TslChannels *channels, const TslSettings *settings,
                             GCancellable *cancellable)
{
    const size_t n = (size_t)settings->n_sources;
    TslRoomFit *fit = g_new(TslRoomFit, 1);
    TslBinsShape shape = tsl_room_first_shape(channels, n);

    shape.is_student = settings->prior != TSL_PRIOR_ENERGY;
    *fit = (TslRoomFit){tsl_bins_new(channels, shape, NULL, cancellable), list_stages(channels, n),
                        tsl_random_new((unsigned long)settings->seed, 0), .objective = NAN};
    return fit;
}

void tsl_room_fit_free(TslRoomFit *fit)
{
    g_clear_pointer(&fit->factors, tsl_low_rank_free);
    tsl_bins_free(fit->bins);
    g_array_unref(fit->stages);
    gsl_rng_free(fit->random);
    g_free(fit);
}

TslRoom *tsl_room_fit_room(const TslRoomFit *fit)
{
    return tsl_bins_room(fit->bins);
}

static void lengthen(TslRoomFit *fit)
{
    TslBins *bins = fit->bins;
    TslBinsShape shape = make_shape(bins->channels, bins->all.n_sources, 2 * bins->frame, OVERLAP);

    shape.is_student = bins->all.is_student;
    fit->bins = tsl_bins_new(bins->channels, shape, bins, bins->cancellable);
}

/* Returns whether the stage has settled. */
static bool sweep(TslRoomFit *fit, Stage stage, const double *alphas)
{
    TslBins *bins = fit->bins;
    const double before = fit->objective;
    float floors[TSL_MAX_MICROPHONES];

    for (size_t j = 0; j < bins->all.n_sources; j++)
        floors[j] = (float)exp(-(alphas[j] == TSL_AUTO ? TSL_ROOM_ALPHA : alphas[j]));
    if (stage.step == TSL_ROOM_LOW_RANK && !fit->factors)
        fit->factors = tsl_low_rank_new(bins, fit->random);
    if (stage.step == TSL_ROOM_SHARED)
        tsl_scale_by_frames(bins, floors);
    else if (stage.step == TSL_ROOM_LOW_RANK)
        tsl_scale_by_low_rank(bins, floors, fit->factors,
                              fit->n_steps == 0 ? FIRST_ROUNDS : ROUNDS);
    else
        tsl_scale_by_bands(bins, floors, stage.radius);
    fit->objective = tsl_bins_sweep(bins);
    return fit->n_steps > 0 && !(fit->objective - before > SETTLED * (double)bins->all.n_sources);
}

TslRoomProgress tsl_room_fit_step(TslRoomFit *fit, const double *alphas)
{
    const Stage stage = g_array_index(fit->stages, Stage, fit->stage);
    const bool is_last = fit->stage + 1 == fit->stages->len;
    bool is_done = true;

    if (stage.step == TSL_ROOM_ORDER)
        tsl_order_bins(fit->bins, stage.ordering);
    else if (stage.step == TSL_ROOM_LENGTHEN)
        lengthen(fit);
    else
        is_done = sweep(fit, stage, alphas);
    is_done |= ++fit->n_steps >= stage.n_steps;
    if (is_done && is_last) {
        tsl_sort_sources(fit->bins);
    } else if (is_done) {
        g_clear_pointer(&fit->factors, tsl_low_rank_free);
        fit->n_steps = 0;
        fit->stage++;
    }
    return (TslRoomProgress){stage.step, fit->objective, is_done && is_last};
}
