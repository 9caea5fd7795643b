/* A saved model on other data. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-matrix.h"
#include "formats/tsl-number.h"
#include "formats/tsl-selection.h"
#include "model/tsl-copy.h"
#include "prepare/tsl-whole.h"
#include "project/tsl-saved-work.h"

/* Channels that are only numbered, or called after their files, may be any. */
static bool has_names(GStrv paths, const char *first_name)
{
    return (!paths || !paths[1]) && !tsl_parse_double(first_name, &(double){0});
}

/* Names that come from files bind nothing, unless one of the model's turns up in another's place.
 */
static bool is_out_of_order(const TslSavedWork *saved, const TslDataset *dataset)
{
    const size_t count = MIN(saved->result->estimate->n_channels, dataset->n_data);

    for (size_t i = 0; i < count; i++) {
        const char *name = dataset->data[i]->name;

        for (size_t row = 0; g_ascii_strcasecmp(name, saved->outlines[i].name) != 0 && row < count;
             row++)
            if (g_ascii_strcasecmp(name, saved->outlines[row].name) == 0)
                return true;
    }
    return false;
}

static bool matches_by_name(const TslProject *project, const TslDataset *dataset)
{
    GStrv fitted = project->request.paths;
    GStrv given = dataset->provenance ? dataset->provenance->paths : NULL;

    if (dataset->n_data == 0)
        return false;
    if (fitted && fitted[1] && given && given[1])
        return is_out_of_order(project->saved, dataset);
    return has_names(fitted, project->saved->outlines[0].name) &&
           has_names(given, dataset->data[0]->name);
}

/* Switches on just the channels that the model names. */
static TslDataset *match_by_name(const TslSavedWork *saved, TslDataset *dataset, size_t *rows,
                                 GError **error)
{
    const size_t n_channels = saved->result->estimate->n_channels;
    g_autofree bool *is_off = g_new(bool, dataset->channels->len);
    bool is_matched[TSL_MAX_CHANNELS] = {0};
    size_t n_matched = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);
        size_t row = channel->role == TSL_ROLE_DATA ? 0 : n_channels;

        while (row < n_channels && (is_matched[row] || g_ascii_strcasecmp(saved->outlines[row].name,
                                                                          channel->name) != 0))
            row++;
        is_off[i] = row == n_channels;
        if (!is_off[i]) {
            is_matched[row] = true;
            rows[n_matched++] = row;
        }
    }
    for (size_t row = 0; row < n_channels; row++) {
        if (!is_matched[row]) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("The model needs the channel “%s”, which %s does not have."),
                        saved->outlines[row].name, dataset->name);
            return NULL;
        }
    }
    return tsl_dataset_switch(dataset, is_off);
}

/* Where there are too many channels, the project's own selection may pick the right ones. Where
 * there are too few, one may have gone flat and been taken for a marker. */
static TslDataset *match_by_order(const TslProject *project, TslDataset *dataset, size_t *rows,
                                  GError **error)
{
    const size_t n_channels = project->saved->result->estimate->n_channels;
    const TslReadOptions *reading = &project->request.reading;
    g_autoptr(TslDataset) matched =
        dataset->n_data == n_channels ? tsl_dataset_ref(dataset)
        : dataset->n_data < n_channels && !reading->channels
            ? tsl_dataset_switch(dataset, (bool[TSL_MAX_CHANNELS]){false})
            : tsl_select_channels(dataset, reading->channels, reading->exclude, NULL);

    for (size_t row = 0; row < n_channels; row++)
        rows[row] = row;
    if (matched && matched->n_data == n_channels)
        return g_steal_pointer(&matched);
    g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                _("The model is for %zu channels, but %s has %zu."), n_channels, dataset->name,
                dataset->n_data);
    return NULL;
}

static bool check_alike(const TslSavedWork *saved, const TslDataset *dataset, const size_t *rows,
                        GError **error)
{
    if (dataset->grid.kind != saved->result->dataset->grid.kind) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    dataset->grid.kind == TSL_KIND_IMAGE
                        ? _("The model is for signals, but %s holds images.")
                        : _("The model is for images, but %s holds signals."),
                    dataset->name);
        return false;
    }
    for (size_t row = 0; row < dataset->n_data; row++) {
        const TslChannel *channel = dataset->data[row];
        const char *unit = saved->outlines[rows[row]].unit;

        if (*unit && *channel->unit && !g_str_equal(unit, channel->unit)) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("The model has the channel “%s” in %s, but %s has it in %s."),
                        channel->name, unit, dataset->name, channel->unit);
            return false;
        }
    }
    return true;
}

/* A channel that has died says nothing of the sources, and nothing must be taken out of it. So the
 * sources are read from the others alone, each weighed by its noise or else by its size. */
static TslEstimate *leave_out_dead(const TslSavedWork *saved, const TslDataset *dataset,
                                   const size_t *rows)
{
    TslEstimate *estimate = tsl_estimate_copy(saved->result->estimate, rows);
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    g_autofree double *scales = tsl_matrix_new(m, 1);
    g_autofree double *scaled = tsl_matrix_new(m, n);
    bool has_died = false;

    for (size_t row = 0; row < m; row++) {
        const double deviation = saved->outlines[rows[row]].deviation;

        if (dataset->data[row]->deviation > 0) {
            scales[row] = estimate->noise[row] > 0 ? 1 / sqrt(estimate->noise[row])
                          : deviation > 0          ? 1 / deviation
                                                   : 0;
        } else if (deviation > 0) {
            has_died = true;
            memset(estimate->mixing + row * n, 0, n * sizeof(double));
            estimate->noise[row] = 0;
            estimate->offset[row] = isnan(dataset->data[row]->mean) ? 0 : dataset->data[row]->mean;
        }
    }
    if (!has_died)
        return estimate;
    for (size_t i = 0; i < m * n; i++)
        scaled[i] = estimate->mixing[i] * scales[i / n];
    tsl_matrix_pseudo_inverse(m, n, scaled, estimate->unmixing);
    for (size_t i = 0; i < n * m; i++)
        estimate->unmixing[i] *= scales[i % m];
    return estimate;
}

static TslResult *apply_saved(const TslProject *project, TslDataset *dataset, TslDetail detail,
                              GCancellable *cancellable, GError **error)
{
    const TslSavedWork *saved = project->saved;
    size_t rows[TSL_MAX_CHANNELS] = {0};

    g_autoptr(TslDataset) matched = matches_by_name(project, dataset)
                                        ? match_by_name(saved, dataset, rows, error)
                                        : match_by_order(project, dataset, rows, error);
    if (!matched || !check_alike(saved, matched, rows, error))
        return NULL;

    g_autoptr(TslEstimate) estimate = leave_out_dead(saved, matched, rows);
    TslResult fitted = *saved->result;

    fitted.estimate = estimate;
    fitted.settings.painting = NULL; /* strokes belong to the data that they were made on */
    return tsl_apply_prepared(&fitted, NULL, matched, &project->request.preparation, detail,
                              cancellable, error);
}

TslResult *tsl_project_apply(const TslProject *project, TslDataset *dataset, TslDetail detail,
                             GCancellable *cancellable, GError **error)
{
    if (project->saved)
        return apply_saved(project, dataset, detail, cancellable, error);

    g_autofree TslChannelOutline *outlines = tsl_outline_channels(project->result->dataset);
    TslProject as_loaded = *project;

    as_loaded.saved = &(TslSavedWork){.result = project->result, .outlines = outlines};
    return apply_saved(&as_loaded, dataset, detail, cancellable, error);
}
