#include "core/tsl-error.h"
#include "formats/decoder/tsl-decoder.h"

/* The variables, the one that was read, the number of axes and the channel axis. */
#define NOTES "(mvmstbt)"
/* Name, unit, origin, white and wavelength. */
#define CHANNEL "(ssddd)"
/* Grid, rate, pixel size, unit of wavelength and channels. */
#define DATASET "((utt)d(udd)msa" CHANNEL ")"
/* A TslError and its message. */
#define FAULT "(is)"
#define REPORT "(" NOTES "v)"

static GVariant *describe_dataset(const TslDataset *dataset)
{
    const TslGrid grid = dataset->grid;
    const TslPixelSize pixel = dataset->pixel_size;
    GVariantBuilder channels;

    g_variant_builder_init(&channels, G_VARIANT_TYPE("a" CHANNEL));
    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        g_variant_builder_add(&channels, CHANNEL, channel->name, channel->unit, channel->origin,
                              channel->white, channel->wavelength);
    }
    return g_variant_new(DATASET, grid.kind, (guint64)grid.height, (guint64)grid.width,
                         dataset->rate, pixel.unit, pixel.width, pixel.height,
                         dataset->wavelength_unit, &channels);
}

GVariant *tsl_report_new(const TslDataset *dataset, const GError *error,
                         const TslProvenance *provenance)
{
    GVariant *variables =
        provenance->variables ? g_variant_new_strv((const char **)provenance->variables, -1) : NULL;
    GVariant *outcome =
        dataset ? describe_dataset(dataset)
                : g_variant_new(FAULT, error->domain == TSL_ERROR ? error->code : TSL_ERROR_FORMAT,
                                error->message);

    return g_variant_ref_sink(g_variant_new(
        REPORT, variables, provenance->variable, (guint64)provenance->n_axes,
        (gboolean)provenance->has_channel_axis, (guint64)provenance->channel_axis, outcome));
}

static TslDataset *make_dataset(GVariant *description, const char *name, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(name, (TslGrid){0});
    g_autoptr(GVariantIter) channels = NULL;
    TslPixelSize *pixel = &dataset->pixel_size;
    guint64 height = 0;
    guint64 width = 0;

    g_variant_get(description, DATASET, &dataset->grid.kind, &height, &width, &dataset->rate,
                  &pixel->unit, &pixel->width, &pixel->height, &dataset->wavelength_unit,
                  &channels);
    dataset->grid.height = height;
    dataset->grid.width = width;

    const size_t n_channels = g_variant_iter_n_children(channels);
    if (!tsl_grid_check(dataset->grid, n_channels, error) ||
        !tsl_dataset_add_channels(dataset, n_channels, error))
        return NULL;
    for (size_t i = 0; i < n_channels; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        g_free(channel->name);
        g_free(channel->unit);
        g_variant_iter_next(channels, CHANNEL, &channel->name, &channel->unit, &channel->origin,
                            &channel->white, &channel->wavelength);
    }
    return g_steal_pointer(&dataset);
}

TslDataset *tsl_report_read(GBytes *report, const TslInput *input, GError **error)
{
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(REPORT), report, FALSE));
    g_autoptr(GVariant) variables = NULL;
    g_autoptr(GVariant) outcome = NULL;
    TslProvenance *provenance = input->provenance;
    gboolean has_channel_axis = FALSE;
    guint64 n_axes = 0;
    guint64 channel_axis = 0;
    const char *message = NULL;
    int code = 0;

    g_free(provenance->variable);
    g_variant_get(whole, REPORT, &variables, &provenance->variable, &n_axes, &has_channel_axis,
                  &channel_axis, &outcome);
    g_strfreev(provenance->variables);
    provenance->variables = variables ? g_variant_dup_strv(variables, NULL) : NULL;
    provenance->n_axes = n_axes;
    provenance->has_channel_axis = has_channel_axis;
    provenance->channel_axis = channel_axis;
    if (g_variant_is_of_type(outcome, G_VARIANT_TYPE(DATASET)))
        return make_dataset(outcome, input->name, error);
    g_variant_get(outcome, "(i&s)", &code, &message);
    g_set_error_literal(error, TSL_ERROR, code, message);
    return NULL;
}
