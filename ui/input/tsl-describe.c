#include "input/tsl-describe.h"

#include <glib/gi18n-lib.h>

static void append_omissions(GString *text, const TslDataset *dataset)
{
    size_t n_off = 0;
    size_t n_missing = 0;

    for (size_t i = 0; i < dataset->channels->len; i++)
        n_off += tsl_dataset_channel(dataset, i)->is_off;
    for (size_t i = 0; i < dataset->n_data; i++)
        n_missing += dataset->data[i]->n_missing;

    const size_t n_other = dataset->channels->len - dataset->n_data - n_off;
    if (n_off > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\n%zu more is switched off",
                                           "\n%zu more are switched off", n_off),
                               n_off);
    if (n_other > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\n%zu more is not data, such as time",
                                           "\n%zu more are not data, such as time", n_other),
                               n_other);
    if (n_missing > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "\n%zu value is missing",
                                           "\n%zu values are missing", n_missing),
                               n_missing);
}

char *tsl_describe_data(const TslInputs *inputs)
{
    const TslDataset *dataset = inputs->whole;
    g_autofree char *size = tsl_grid_describe(dataset->grid);
    GString *text = g_string_new(size);

    if (dataset->rate > 0)
        g_string_append_printf(text, _(" at %g Hz"), dataset->rate);
    g_string_append_c(text, '\n');
    g_string_append_printf(text,
                           g_dngettext(GETTEXT_PACKAGE, "%zu channel, rank %zu",
                                       "%zu channels, rank %zu", dataset->n_data),
                           dataset->n_data, inputs->rank);
    append_omissions(text, dataset);
    if (inputs->copy != dataset)
        g_string_append(text, _("\nFitted on a prepared copy"));
    return g_string_free(text, FALSE);
}

char *tsl_describe_reading(const TslInputs *inputs)
{
    const TslProvenance *provenance = inputs->provenance;
    GString *text = g_string_new(provenance->format ? _(provenance->format) : _("Made-up mixture"));

    if (inputs->whole && tsl_grid_is_stack(inputs->whole->grid))
        g_string_append(text, _(", read as a stack"));
    else if (inputs->whole)
        g_string_append(text, inputs->whole->grid.kind == TSL_KIND_IMAGE ? _(", read as images")
                                                                         : _(", read as signals"));
    if (provenance->variable)
        g_string_append_printf(text, _("\nVariable “%s”"), provenance->variable);
    if (provenance->has_channel_axis && provenance->n_axes == 2)
        g_string_append(text, provenance->channel_axis == 0 ? _("\nEach row is a channel")
                                                            : _("\nEach column is a channel"));
    else if (provenance->has_channel_axis)
        g_string_append_printf(text, _("\nThe channels lie along axis %zu"),
                               provenance->channel_axis);
    return g_string_free(text, FALSE);
}

char *tsl_describe_part(const TslInputs *inputs, const TslDataset *scene_data, TslCrop part)
{
    const TslPreparation earlier =
        scene_data == inputs->whole ? (TslPreparation){0} : inputs->project->request.preparation;
    const double rate = scene_data->rate > 0 ? scene_data->rate : 1;
    const TslPreparation preparation = {
        .crop = {earlier.crop.left + part.left, earlier.crop.top + part.top, part.width,
                 part.height},
        .range = {earlier.range.start + (double)part.left / rate,
                  earlier.range.start + (double)(part.left + part.width) / rate},
    };

    return tsl_preparation_format(&preparation, scene_data->grid.kind == TSL_KIND_IMAGE
                                                    ? TSL_PREPARE_CROP
                                                    : TSL_PREPARE_RANGE);
}
