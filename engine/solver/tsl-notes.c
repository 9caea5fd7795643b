#include "solver/tsl-notes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "data/tsl-doubt.h"

/* Two classes coincide when their laws differ by less than this many nats, as Kullback and Leibler
 * measure it both ways. That is means a third of a deviation apart, or deviations a quarter. */
#define COINCIDING 0.1

#define MOST_WHITES ((size_t)4) /* that are listed */

#define NOTE(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

/* Sites that a gap of the input itself keeps out of the fit. */
static size_t count_incomplete(const TslChannels *channels, const TslResult *result)
{
    const size_t n_sites = tsl_grid_sites(channels->dataset->grid);
    size_t count = 0;

    if (!tsl_observation_has_flags(result->observation) || channels->n_observed == n_sites)
        return n_sites - channels->n_observed - tsl_count_silent(channels->silence);
    for (size_t site = 0; site < n_sites; site++) {
        bool is_lost = false;

        for (size_t i = 0; !is_lost && i < channels->n_used; i++)
            is_lost = isnan(result->dataset->data[channels->used[i]]->values[site]) &&
                      isnan(channels->dataset->data[channels->used[i]]->values[site]);
        count += is_lost;
    }
    return count;
}

static void note_instrument(const TslResult *result, GPtrArray *notes)
{
    const TslObservation *found = result->observation;
    const double rate = result->dataset->rate;

    if (found->n_glitches > 0)
        NOTE(notes,
             _("Values that are no measurement, such as spikes or padding, are left out of the "
               "fit: %zu of them."),
             found->n_glitches);
    if (found->n_clipped > 0)
        NOTE(notes, _("Clipped values are taken to lie beyond their limit: %zu of them."),
             found->n_clipped);
    if (found->n_jumps > 0)
        NOTE(notes, _("Jumps of the offset are kept out of the sources: %zu of them."),
             found->n_jumps);
    if (found->paper_span > 0)
        NOTE(notes, _("The offset is the paper. Marks up to %zu pixels wide are no part of it."),
             found->paper_span);
    if (found->has_one_ink)
        NOTE(notes, "%s", _("Marks without the main ink’s spectrum count as paper too."));
    if (found->drift_span > 0 && rate > 0)
        NOTE(notes, _("The offset drifts. A spline with a knot every %.3g s follows it."),
             (double)found->drift_span / rate);
    else if (found->drift_span > 0)
        NOTE(notes,
             _("The offset drifts. A spline with a knot every %zu pixels or samples follows it."),
             found->drift_span);
}

static void note_warps(const TslResult *result, GPtrArray *notes)
{
    const TslObservation *found = result->observation;

    if (tsl_observation_is_leaf(found))
        NOTE(notes,
             _("The pictures are the two sides of a leaf. The back shows through by %.0f%%, "
               "blurred by %.1f pixels, and the front by %.0f%% and %.1f pixels. Both ghosts are "
               "taken out."),
             100 * found->ghosts[0].strength, found->ghosts[0].blur,
             100 * found->ghosts[1].strength, found->ghosts[1].blur);
    for (size_t row = 1; row < result->dataset->n_data; row++) {
        const TslWarp warp = tsl_observation_shift(found, row);

        if (tsl_warp_moves(warp) && !tsl_warp_equal(warp, tsl_observation_shift(found, row - 1)))
            NOTE(notes,
                 _("Against the first picture, “%s” is shifted by %+.2f pixels across and %+.2f "
                   "down, "
                   "turned by %.2f° and scaled by %.4f. It is brought into register."),
                 tsl_channel_title(result->dataset->data[row]), creal(warp.shift),
                 cimag(warp.shift), tsl_warp_degrees(warp), tsl_warp_scale(warp));
    }
}

static void note_white(const TslResult *result, GPtrArray *notes)
{
    g_autoptr(GString) levels = g_string_new(NULL);

    for (size_t row = 0; row < MIN(result->dataset->n_data, MOST_WHITES); row++)
        g_string_append_printf(levels, "%s%.4g", row > 0 ? " / " : "",
                               result->observation->white[row]);
    NOTE(notes, _("A and the sources are in optical density, against a white of %s%s."),
         levels->str, result->dataset->n_data > MOST_WHITES ? " / …" : "");
}

static void note_materials(const TslResult *result, GPtrArray *notes)
{
    if (result->plan->prior.spectra_vary)
        NOTE(notes, "%s",
             _("Fixed spectra leave more than noise unexplained, so each is the centre of its "
               "purest sites. A material that is nowhere pure comes out mixed."));
    else if (result->estimate->photon_share > 0.5)
        NOTE(notes, "%s", _("The noise grows with the brightness, as that of photon counts does."));
}

static void note_data(const TslChannels *channels, const TslResult *result, GPtrArray *notes)
{
    const TslDataset *dataset = channels->dataset;
    const size_t n_silent = tsl_count_silent(channels->silence);
    const size_t n_incomplete = count_incomplete(channels, result);
    char *doubts = tsl_describe_doubts(dataset);

    if (doubts)
        g_ptr_array_add(notes, doubts);

    for (size_t i = 0; i < dataset->n_data; i++)
        if (!(dataset->data[i]->deviation > 0))
            NOTE(notes, _("Channel “%s” does not vary, so it is left out."),
                 dataset->data[i]->name);
    if (channels->rank < channels->n_used && !result->observation->has_one_ink)
        NOTE(notes,
             _("Some channels repeat the others: of %zu, the number that is independent is %zu."),
             channels->n_used, channels->rank);
    if (n_silent > 0)
        NOTE(notes,
             _("All channels are silent for %.0f%% of the record, so A is fitted to the rest."),
             100 * (double)n_silent / (double)dataset->grid.width);
    if (n_incomplete > 0)
        NOTE(notes, _("Pixels or samples with a missing value count as unobserved: %zu of them."),
             n_incomplete);
}

static double divergence(const TslClass *a, const TslClass *b)
{
    const double first = a->variance;
    const double second = b->variance;

    return (pow(a->mean - b->mean, 2) * (1 / first + 1 / second) + first / second +
            second / first) /
               2 -
           1;
}

static void note_classes(const TslResult *result, size_t j, GPtrArray *notes)
{
    const TslSourceEstimate *source = &result->estimate->sources[j];
    const double least_share = 0.5 / (double)tsl_grid_sites(result->hidden_grid);

    for (size_t k = 0; k < source->n_classes; k++) {
        if (source->classes[k].share < least_share) {
            NOTE(notes, _("Class %zu of source %zu is empty. Try a smaller K."), k + 1, j + 1);
            continue;
        }
        for (size_t other = 0; other < k && !result->plan->prior.shares_labels; other++) {
            if (source->classes[other].share >= least_share &&
                divergence(&source->classes[other], &source->classes[k]) < COINCIDING) {
                NOTE(notes,
                     _("Classes %zu and %zu of source %zu coincide, so a smaller K describes it as "
                       "well."),
                     other + 1, k + 1, j + 1);
                break;
            }
        }
    }
}

GStrv tsl_list_notes(const TslChannels *channels, const TslResult *result, bool was_fitted)
{
    GPtrArray *notes = g_ptr_array_new();

    note_warps(result, notes);
    note_data(channels, result, notes);
    note_instrument(result, notes);
    if (result->estimate->room)
        NOTE(notes,
             _("The channels are microphones in a room, so each frequency has its own mixing "
               "matrix. Sources are given as channel “%s” heard them."),
             tsl_channel_title(result->dataset->data[result->estimate->room->reference]));
    if (was_fitted && result->plan->is_second_choice)
        NOTE(notes, "%s",
             _("Other fits contradicted the result of the prior that won at first, so the next "
               "best took its place."));
    if (was_fitted && result->plan->block_side > 0)
        NOTE(notes,
             _("The steps between pixels tell little, so A is fitted to the means of blocks that "
               "are %zu pixels wide, and then held."),
             result->plan->block_side);
    if (result->observation->white)
        note_white(result, notes);
    if (was_fitted && result->plan->prior.law == TSL_LAW_NON_NEGATIVE)
        note_materials(result, notes);
    for (size_t j = 0;
         was_fitted && result->status != TSL_STATUS_RUNNING && j < result->estimate->n_sources; j++)
        note_classes(result, j, notes);
    if (was_fitted && result->estimate->mixing_intervals && result->estimate->widening > 0)
        NOTE(notes,
             _("Halves of the data differ more than the model expects, so the intervals are "
               "made %.1f times as wide."),
             result->estimate->widening);
    g_ptr_array_add(notes, NULL);
    return (GStrv)g_ptr_array_free(notes, FALSE);
}
