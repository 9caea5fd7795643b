#include "observation/tsl-observe.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "observation/tsl-density.h"
#include "observation/tsl-leaf.h"
#include "observation/tsl-paper.h"
#include "observation/tsl-parts.h"
#include "observation/tsl-shifts.h"

bool tsl_settings_observe_alike(const TslSettings *a, const TslSettings *b)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (tsl_setting_info(id)->is_of_instrument && !tsl_settings_agree(a, b, id))
            return false;
    return true;
}

void tsl_settings_trust_instrument(TslSettings *settings)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (tsl_setting_info(id)->is_of_instrument &&
            tsl_setting_info(id)->type == TSL_VALUE_SWITCH)
            tsl_settings_set(settings, id, TSL_ALL_SOURCES, false);
}

/* Glitches hide drift and drift hides glitches, so each is looked for again without the other. */
static void find_offset_among_glitches(TslDraft *draft)
{
    tsl_find_offset(draft);

    const size_t n_glitches = draft->made->n_glitches;
    if (n_glitches > 0 || tsl_observation_has_offset(draft->made))
        tsl_find_glitches(draft);
    if (draft->made->n_glitches > n_glitches)
        tsl_find_offset(draft);
}

static void find_parts(TslDraft *draft)
{
    tsl_find_plateaus(draft);
    tsl_find_holds(draft);
    tsl_find_glitches(draft);
    if (draft->settings->finds_paper) {
        tsl_find_paper(draft, 0, draft->input->n_data);
        tsl_find_leaf(draft);
        if (tsl_observation_is_leaf(draft->made))
            return;
        tsl_find_main_ink(draft);
    } else {
        find_offset_among_glitches(draft);
    }
    tsl_find_shifts(draft);
    if (draft->made->n_shifted == 0)
        tsl_impute(draft);
    tsl_draw_censored(draft);
    tsl_undo_shifts(draft);
}

static void measure_offset(TslChannelFlaws *flaws, size_t n_sites)
{
    const float *offset = flaws->offset;
    float least = 0;
    float most = 0;

#pragma omp simd reduction(min : least) reduction(max : most)
    for (size_t site = 0; site < n_sites; site++) {
        least = MIN(least, offset[site]);
        most = MAX(most, offset[site]);
    }
    flaws->least_offset = least;
    flaws->most_offset = most;
}

static TslObservation *begin_observation(TslDataset *dataset, const TslSettings *settings,
                                         GError **error)
{
    if (!settings->takes_density)
        return tsl_observation_new(dataset);

    g_autofree double *white = g_new(double, dataset->n_data);
    TslDataset *densities = tsl_take_densities(dataset, white, error);
    if (!densities)
        return NULL;

    TslObservation *observation = tsl_observation_new(densities);
    observation->densities = densities;
    observation->white = g_steal_pointer(&white);
    return observation;
}

TslObservation *tsl_observe(TslDataset *dataset, const TslSettings *settings,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(TslObservation) observation = begin_observation(dataset, settings, error);

    if (!observation)
        return NULL;
    dataset = observation->corrected;

    TslDraft draft = {dataset, settings, cancellable, observation,
                      .n_sites = tsl_grid_sites(dataset->grid)};

    if (settings->finds_paper && dataset->grid.kind != TSL_KIND_IMAGE) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("“%s” is for images, but %s holds signals."),
                    _(tsl_setting_info(TSL_SETTING_PAPER)->label), dataset->name);
        return NULL;
    }
    for (size_t row = 0; row < dataset->n_data; row++)
        draft.n_varying += dataset->data[row]->deviation > 0;
    if (draft.n_varying > 0)
        find_parts(&draft);
    for (size_t row = 0; row < dataset->n_data; row++)
        if (observation->channels[row].offset)
            measure_offset(&observation->channels[row], draft.n_sites);
    if (draft.error) {
        g_propagate_error(error, draft.error);
        return NULL;
    }
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&observation);
}
