/* The offset is a spline on each stretch between jumps, with the same knots in every channel, so
 * that taking it out leaves A as it was. Its knots are halved until they follow nothing more: the
 * valley between the drift's part of the spectrum and the sources'. */
#include <math.h>

#include "core/tsl-buffer.h"
#include "core/tsl-parallel.h"
#include "observation/tsl-parts.h"
#include "observation/tsl-slow-sources.h"
#include "observation/tsl-spline.h"

/* A channel wanders where this share of its variance lies between coarse blocks. */
#define LEAST_SLOW_SHARE 0.2
#define MOST_STUDIED ((size_t)8)

#define LEAST_SITES ((size_t)400)
#define MOST_PICTURES ((size_t)12)

#define MOST_LEVELS ((size_t)13)

/* A valley is so many times below all that is slower; and below what no knots follow, or else
 * below a faster level. A random walk falls all the way, and has none. */
#define SLOW_RISE 8.0
#define FAST_RISE 4.0
#define PEAK_RISE 8.0

/* From this level on the gains are steady, so that all that is faster may count toward the rise. */
#define STEADY_LEVEL ((size_t)8)

/* Finer knots are not worth it for this share of what the valley leaves of each channel. */
#define NEGLIGIBLE 0.02

/* Slower than any tone of four cycles: level 2 has a knot in the middle and no more. */
#define SLOWEST_LEVEL ((size_t)2)

/* Where drift is asked for and the spectrum shows no valley: longer than a blink or a heartbeat. */
#define USUAL_SECONDS 4.0

typedef struct {
    TslDraft *draft;
    GArray *jumps;
    size_t length; /* of the longer axis */
    size_t side;   /* of a block */
} Offset;

/* Level 0 is a constant, level 1 a cubic, and each further one has twice the intervals. */
typedef struct {
    size_t n_levels;
    double left[MOST_LEVELS]; /* the share of the variance about level 0 that a level leaves */
    size_t n_channels;
    double each_left[MOST_STUDIED][MOST_LEVELS]; /* of which that is the mean */
} Spectrum;

static size_t span_of(const Offset *offset, size_t level)
{
    return level == 0 ? 0 : tsl_divide_up(offset->length, (size_t)1 << (level - 1));
}

static TslBlocks blocks_of_stretch(const Offset *offset, size_t row, size_t stretch, size_t *first)
{
    const GArray *jumps = offset->jumps;
    TslGrid grid = offset->draft->input->grid;

    *first = stretch > 0 ? g_array_index(jumps, size_t, stretch - 1) : 0;
    grid.width =
        (stretch < jumps->len ? g_array_index(jumps, size_t, stretch) : grid.width) - *first;
    return tsl_blocks_of(tsl_draft_channel(offset->draft, row)->values + *first, grid,
                         offset->side);
}

static double total_squares(const TslChannel *channel)
{
    return pow(channel->deviation, 2) * (double)(channel->length - channel->n_missing);
}

static double squares_between(const TslBlocks *blocks, const TslChannel *channel)
{
    double squares = 0;

    for (size_t i = 0; i < blocks->n_rows * blocks->n_columns; i++)
        squares += blocks->counts[i] * pow(blocks->means[i] + channel->origin - channel->mean, 2);
    return squares;
}

/* Lists up to MOST_STUDIED channels that wander, from all over. Returns how many. */
static size_t pick_channels(const Offset *offset, bool takes_any, size_t *rows)
{
    const TslDraft *draft = offset->draft;
    const TslGrid grid = draft->input->grid;
    const size_t side =
        MAX(tsl_divide_up(offset->length, grid.kind == TSL_KIND_IMAGE ? 4 : 128), 32);
    const size_t m = draft->input->n_data;
    const size_t step = tsl_divide_up(m, MOST_STUDIED);
    size_t count = 0;

    for (size_t i = 0; i < step * MOST_STUDIED && count < MOST_STUDIED; i++) {
        const size_t row = i % MOST_STUDIED * step + i / MOST_STUDIED;

        if (row >= m || !(tsl_draft_channel(draft, row)->deviation > 0))
            continue;

        const TslChannel *channel = tsl_draft_channel(draft, row);
        g_auto(TslBlocks) blocks = tsl_blocks_of(channel->values, grid, side);
        if (takes_any ||
            squares_between(&blocks, channel) > LEAST_SLOW_SHARE * total_squares(channel))
            rows[count++] = row;
    }
    return count;
}

static void add_channel(const Offset *offset, size_t row, double weight, Spectrum *spectrum)
{
    const TslChannel *channel = tsl_draft_channel(offset->draft, row);
    double within = total_squares(channel);
    double misfits[MOST_LEVELS] = {0};
    double *left = spectrum->each_left[spectrum->n_channels++];

    for (size_t stretch = 0; stretch <= offset->jumps->len; stretch++) {
        size_t first;
        g_auto(TslBlocks) blocks = blocks_of_stretch(offset, row, stretch, &first);

        within -= squares_between(&blocks, channel);
        for (size_t level = 0; level < spectrum->n_levels; level++)
            misfits[level] += tsl_spline_fit(&blocks, span_of(offset, level), NULL);
    }
    within = fmax(within, 1e-12 * total_squares(channel));
    for (size_t level = 0; level < spectrum->n_levels; level++) {
        left[level] = (within + misfits[level]) / (within + misfits[0]);
        spectrum->left[level] += weight * left[level];
    }
}

static Spectrum measure_spectrum(const Offset *offset, const size_t *rows, size_t n_rows)
{
    Spectrum spectrum = {.n_levels = 2};

    while (spectrum.n_levels < MOST_LEVELS &&
           span_of(offset, spectrum.n_levels) >= 2 * offset->side)
        spectrum.n_levels++;
    for (size_t i = 0; i < n_rows; i++)
        add_channel(offset, rows[i], 1 / (double)n_rows, &spectrum);
    return spectrum;
}

static double gain_of(const Spectrum *spectrum, size_t level)
{
    return fmax(spectrum->left[level - 1] - spectrum->left[level], 0);
}

/* Level 2 adds a single knot, so its gain may be small by chance. */
static double height_of(const Spectrum *spectrum, size_t level)
{
    return gain_of(spectrum, level) + gain_of(spectrum, level - 1) * (level == 3) +
           (level + 1 < spectrum->n_levels ? gain_of(spectrum, level + 1) / 4 : 0);
}

static bool rises_again(const Spectrum *spectrum, size_t level, double height, bool is_image)
{
    if (level >= STEADY_LEVEL && spectrum->left[level] > FAST_RISE * gain_of(spectrum, level))
        return true;
    for (size_t faster = level + 1; faster < spectrum->n_levels; faster++)
        if (gain_of(spectrum, faster) > PEAK_RISE * height)
            return true;
    return spectrum->left[spectrum->n_levels - 1] > (is_image ? FAST_RISE / 2 : FAST_RISE) * height;
}

/* Drift that is left in one weak channel passes for a source, however well the others are followed.
 */
static bool does_as_well(const Spectrum *spectrum, size_t level, size_t valley)
{
    for (size_t i = 0; i < spectrum->n_channels; i++)
        if (spectrum->each_left[i][level] >= (1 + NEGLIGIBLE) * spectrum->each_left[i][valley])
            return false;
    return true;
}

/* The last level that follows the drift; 0 where there is no valley. */
static size_t find_valley(const Spectrum *spectrum, TslKind kind)
{
    size_t valley = 0;
    double lowest = HUGE_VAL;

    for (size_t level = 3; level < spectrum->n_levels; level++) {
        const double height =
            kind == TSL_KIND_IMAGE ? gain_of(spectrum, level) : height_of(spectrum, level);
        const double slower = 1 - spectrum->left[level - 1];

        if (height < lowest && slower > fmax(SLOW_RISE * height, LEAST_SLOW_SHARE) &&
            rises_again(spectrum, level, height, kind == TSL_KIND_IMAGE)) {
            lowest = height;
            valley = level;
        }
    }

    size_t level = valley;
    while (level > 3 && does_as_well(spectrum, level - 1, valley))
        level--;
    return level;
}

static size_t find_usual_level(const Offset *offset, const Spectrum *spectrum)
{
    const double rate = offset->draft->input->rate;
    size_t level = MIN(3, spectrum->n_levels - 1);

    while (rate > 0 && level + 1 < spectrum->n_levels &&
           (double)span_of(offset, level + 1) >= USUAL_SECONDS * rate)
        level++;
    return level;
}

/* NULL for a channel that does not vary, or where memory is short. */
static float *fit_channel(const Offset *offset, size_t row, size_t span)
{
    float *plane =
        tsl_draft_channel(offset->draft, row)->deviation > 0 && !tsl_draft_has_ended(offset->draft)
            ? tsl_draft_new_plane(offset->draft, sizeof *plane)
            : NULL;

    for (size_t stretch = 0; plane && stretch <= offset->jumps->len; stretch++) {
        size_t first;
        g_auto(TslBlocks) blocks = blocks_of_stretch(offset, row, stretch, &first);

        tsl_spline_fit(&blocks, span, plane + first);
    }
    return plane;
}

/* Returns false, and changes nothing, where sources explain it as well. */
static bool try_offset(const Offset *offset, size_t span, TslSlowness slowness)
{
    TslDraft *draft = offset->draft;
    const size_t m = draft->input->n_data;
    float *planes[TSL_MAX_CHANNELS];

    for (size_t row = 0; row < m; row++)
        planes[row] = fit_channel(offset, row, span);

    const bool is_offset =
        !tsl_draft_has_ended(draft) && !tsl_slow_part_is_sources(draft, planes, slowness);
    for (size_t row = 0; row < m; row++) {
        if (is_offset && planes[row])
            tsl_draft_take_offset(draft, row, planes[row]);
        else
            tsl_buffer_free(planes[row]);
    }
    draft->made->n_jumps = is_offset ? offset->jumps->len : 0;
    draft->made->drift_span = is_offset ? span : 0;
    tsl_draft_seal(draft);
    return is_offset;
}

static size_t choose_span(const Offset *offset, size_t level)
{
    return MAX(span_of(offset, level), (size_t)MAX(offset->draft->settings->least_knot_span, 1));
}

static bool try_drift(const Offset *offset, const size_t *rows, size_t n_rows)
{
    const TslDraft *draft = offset->draft;
    const Spectrum spectrum = measure_spectrum(offset, rows, n_rows);
    const size_t valley = find_valley(&spectrum, draft->input->grid.kind);

    if (draft->settings->finds_drift == true)
        return try_offset(
            offset, choose_span(offset, valley ? valley : find_usual_level(offset, &spectrum)),
            TSL_SLOWNESS_GIVEN);
    if (valley == 0)
        return false;

    const bool is_slowest = 1 - spectrum.left[SLOWEST_LEVEL] > 0.6 * (1 - spectrum.left[valley]);
    return try_offset(offset, choose_span(offset, valley),
                      is_slowest ? TSL_SLOWNESS_OF_RECORD : TSL_SLOWNESS_OF_WAVES);
}

static bool allows_drift(const TslDraft *draft)
{
    const TslSettings *settings = draft->settings;

    if (settings->finds_drift != TSL_AUTO)
        return settings->finds_drift;
    /* In one channel nothing tells drift from a source, and the broad parts of a cube are its
     * scene. A stack's slices do not lie in one plane. */
    return draft->n_varying > 1 && !tsl_grid_is_stack(draft->input->grid) &&
           draft->n_sites >= LEAST_SITES && settings->is_non_negative != true &&
           (draft->input->grid.kind != TSL_KIND_IMAGE || draft->n_varying <= MOST_PICTURES);
}

void tsl_find_offset(TslDraft *draft)
{
    const TslSettings *settings = draft->settings;
    const TslGrid grid = draft->input->grid;
    const size_t length = MAX(grid.height, grid.width);
    Offset offset = {draft, NULL, length,
                     grid.kind == TSL_KIND_IMAGE ? MAX(tsl_divide_up(length, 24), 2)
                                                 : MAX(tsl_divide_up(length, 4096), 16)};
    const bool may_drift = allows_drift(draft);
    size_t rows[MOST_STUDIED];

    tsl_draft_drop_offsets(draft);

    const size_t n_rows =
        may_drift || settings->finds_jumps
            ? pick_channels(&offset, settings->finds_drift == true || settings->finds_jumps == true,
                            rows)
            : 0;
    if (n_rows == 0)
        return;

    g_autoptr(GArray) jumps = tsl_find_jumps(draft);
    offset.jumps = jumps;
    if (!(may_drift && try_drift(&offset, rows, n_rows)) && jumps->len > 0)
        try_offset(&offset, 0,
                   settings->finds_jumps == true ? TSL_SLOWNESS_GIVEN : TSL_SLOWNESS_OF_RECORD);
}
