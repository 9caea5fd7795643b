/* An arrangement, applied to what users see. */
#include <string.h>

#include "model/tsl-arrangement.h"
#include "model/tsl-copy.h"

/* The class that becomes class k. */
static size_t class_from(const TslPlacement *placement, size_t n_classes, size_t k)
{
    if (placement->n_classes == n_classes)
        return placement->classes[k];
    return placement->sign < 0 ? n_classes - 1 - k : k;
}

static TslInterval orient(TslInterval interval, int sign)
{
    return sign < 0 ? (TslInterval){-interval.high, -interval.low} : interval;
}

static TslSourceEstimate place_law(const TslPlacement *arrangement, size_t n_sources, size_t j,
                                   const TslSourceEstimate *from)
{
    const TslPlacement *placement = &arrangement[j];
    TslSourceEstimate law = *from;

    for (size_t k = 0; k < law.n_classes; k++) {
        const TslClass *class = &from->classes[class_from(placement, law.n_classes, k)];

        law.classes[k] = *class;
        for (size_t i = 0; n_sources <= TSL_MAX_CORRELATED && i < n_sources; i++)
            law.classes[k].correlations[i] = class->correlations[arrangement[i].source] *
                                             (float)(placement->sign * arrangement[i].sign);
        law.classes[k].mean *= placement->sign;
        law.classes[k].mean_interval = orient(law.classes[k].mean_interval, placement->sign);
    }
    law.location *= placement->sign;
    law.is_mirrored ^= placement->sign < 0;
    return law;
}

/* A room's matrices hold no sign. */
static void arrange_room(const TslPlacement *arrangement, TslEstimate *estimate)
{
    g_autoptr(TslRoom) before = estimate->room;
    size_t sources[TSL_MAX_MICROPHONES];

    for (size_t j = 0; j < estimate->n_sources; j++)
        sources[j] = arrangement[j].source;
    estimate->room = tsl_room_reorder(before, NULL, sources);
}

TslEstimate *tsl_arrange_estimate(const TslPlacement *arrangement, const TslEstimate *estimate)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    TslEstimate *arranged = tsl_estimate_copy(estimate, NULL);

    for (size_t j = 0; j < n; j++) {
        const size_t from = arrangement[j].source;
        const int sign = arrangement[j].sign;

        arranged->sources[j] = place_law(arrangement, n, j, &estimate->sources[from]);
        for (size_t row = 0; row < m * estimate->n_draws; row++)
            arranged->draws[row * n + j] = sign * estimate->draws[row * n + from];
        for (size_t row = 0; row < m; row++) {
            arranged->mixing[row * n + j] = sign * estimate->mixing[row * n + from];
            arranged->unmixing[j * m + row] = sign * estimate->unmixing[from * m + row];
            if (estimate->mixing_intervals)
                arranged->mixing_intervals[row * n + j] =
                    orient(estimate->mixing_intervals[row * n + from], sign);
        }
    }
    if (arranged->room)
        arrange_room(arrangement, arranged);
    return arranged;
}

bool tsl_arrangement_changes_nothing(const TslPlacement *arrangement, size_t n_sources)
{
    bool is_same = true;

    for (size_t j = 0; j < n_sources; j++) {
        is_same &= arrangement[j].source == j && arrangement[j].sign > 0;
        for (size_t k = 0; k < arrangement[j].n_classes; k++)
            is_same &= arrangement[j].classes[k] == k;
    }
    return is_same;
}

void tsl_arrange_settings(const TslPlacement *arrangement, size_t n_sources, TslSettings *settings)
{
    const TslSettings before = *settings;

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        for (size_t j = 0; j < n_sources && tsl_setting_info(id)->per_source; j++)
            tsl_settings_set(settings, id, j, tsl_settings_get(&before, id, arrangement[j].source));
}

static void arrange_labels(const TslPlacement *placement, size_t n_classes, size_t n_sites,
                           TslSource *source)
{
    uint8_t new_labels[TSL_MAX_CLASSES] = {0};
    bool labels_move = false;

    for (size_t k = 0; k < n_classes; k++) {
        new_labels[class_from(placement, n_classes, k)] = (uint8_t)k;
        labels_move |= class_from(placement, n_classes, k) != k;
    }
    if (!labels_move || !source->labels)
        return;

    for (size_t site = 0; site < n_sites; site++)
        source->labels[site] = new_labels[source->labels[site]];
    if (source->probabilities) {
        g_autofree uint8_t *before = g_memdup2(source->probabilities, n_classes * n_sites);

        for (size_t k = 0; k < n_classes; k++)
            memcpy(source->probabilities + k * n_sites,
                   before + class_from(placement, n_classes, k) * n_sites, n_sites);
    }
}

void tsl_arrange_trials(const TslPlacement *arrangement, size_t n_sources, GArray *trials)
{
    for (size_t i = 0; i < trials->len; i++) {
        TslTrial *trial = &g_array_index(trials, TslTrial, i);
        const size_t before = trial->source;

        for (size_t j = 0; j < n_sources; j++)
            trial->source = arrangement[j].source == before ? j : trial->source;
    }
}

void tsl_arrange_result(const TslPlacement *arrangement, TslResult *result)
{
    g_autoptr(TslEstimate) estimate = result->estimate;
    const size_t n = estimate->n_sources;
    const size_t n_sites = tsl_grid_sites(result->dataset->grid);
    g_autofree TslSource *before = g_memdup2(result->sources, n * sizeof *before);

#pragma omp parallel for
    for (size_t j = 0; j < n; j++) {
        const size_t from = arrangement[j].source;
        TslSource *source = &result->sources[j];

        *source = before[from];
        source->truth_sign *= arrangement[j].sign;
        for (size_t site = 0; arrangement[j].sign < 0 && site < n_sites; site++)
            source->values[site] = -source->values[site];
        arrange_labels(&arrangement[j], estimate->sources[from].n_classes,
                       tsl_grid_sites(result->hidden_grid), source);
    }
    tsl_arrange_trials(arrangement, n, result->trials);
    tsl_arrange_settings(arrangement, n, &result->settings);
    result->estimate = tsl_arrange_estimate(arrangement, estimate);
}
