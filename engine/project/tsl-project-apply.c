/* A saved model on other data. */
#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "formats/tsl-number.h"
#include "formats/tsl-selection.h"
#include "prepare/tsl-whole.h"
#include "project/tsl-saved-work.h"

/* Channels that are only numbered, or called after their files, may be any. */
static bool has_names(GStrv paths, const char *first_name)
{
    return (!paths || !paths[1]) && !tsl_parse_double(first_name, &(double){0});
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

/* Where there are too many channels, the project's own selection may pick the right ones. */
static TslDataset *match_by_order(const TslProject *project, TslDataset *dataset, size_t *rows,
                                  GError **error)
{
    const size_t n_channels = project->saved->result->estimate->n_channels;
    g_autoptr(TslDataset) matched =
        dataset->n_data == n_channels
            ? tsl_dataset_ref(dataset)
            : tsl_select_channels(dataset, project->request.reading.channels,
                                  project->request.reading.exclude, NULL);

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

TslResult *tsl_project_apply(const TslProject *project, TslDataset *dataset, TslDetail detail,
                             GCancellable *cancellable, GError **error)
{
    const TslSavedWork *saved = project->saved;
    size_t rows[TSL_MAX_CHANNELS] = {0};

    g_return_val_if_fail(saved, NULL);

    const bool by_name =
        dataset->n_data > 0 && has_names(project->request.paths, saved->outlines[0].name) &&
        has_names(dataset->provenance ? dataset->provenance->paths : NULL, dataset->data[0]->name);
    g_autoptr(TslDataset) matched = by_name ? match_by_name(saved, dataset, rows, error)
                                            : match_by_order(project, dataset, rows, error);
    if (!matched || !check_alike(saved, matched, rows, error))
        return NULL;
    return tsl_apply_prepared(saved->result, rows, matched, &project->request.preparation, detail,
                              cancellable, error);
}
