/* Both programs are of one build, so the plain members of a struct cross as its bytes. */
#include <string.h>

#include "core/tsl-error.h"
#include "formats/decoder/tsl-decoder.h"

/* The format, the variables, the one that was read, the companions, and the rest. */
#define NOTES "(smvms^aay@ay)"
#define NOTES_TYPE "(smvmsaayay)"
/* The rest, the unit of wavelength, the placement, the events, and the channels. */
#define EVENT "(dds)"
#define CHANNEL "(ss@ay)"
#define CHANNEL_TYPE "(ssay)"
#define DATASET "(@aymsaaya" EVENT "a" CHANNEL_TYPE ")"
#define DATASET_TYPE "(aymsaaya" EVENT "a" CHANNEL_TYPE ")"
/* A TslError and its message. */
#define FAULT "(is)"
#define REPORT_TYPE "(" NOTES_TYPE "v)"

typedef struct {

    bool has_channel_axis;
    size_t n_axes, channel_axis;
} Notes;

typedef struct {
    TslGrid grid;
    double rate;
    TslPixelSize pixel_size;
    bool is_bottom_up;
} Outline;

typedef struct {
    TslRole role;
    bool is_trigger;
    double origin, white, wavelength;
    TslElectrode electrode;
} ChannelOutline;

static GVariant *pack(const void *bytes, size_t size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

/* Takes `packed`. */
static void unpack(GVariant *packed, void *bytes, size_t size)
{
    if (g_variant_get_size(packed) == size)
        g_variant_store(packed, bytes);
    g_variant_unref(packed);
}

static GVariant *describe_dataset(const TslDataset *dataset)
{
    const Outline outline = {dataset->grid, dataset->rate, dataset->pixel_size,
                             dataset->is_bottom_up};
    GVariantBuilder placement;
    GVariantBuilder events;
    GVariantBuilder channels;

    g_variant_builder_init(&placement, G_VARIANT_TYPE("aay"));
    g_variant_builder_init(&events, G_VARIANT_TYPE("a" EVENT));
    g_variant_builder_init(&channels, G_VARIANT_TYPE("a" CHANNEL_TYPE));
    for (TslPlaceRecord record = 0; record < TSL_N_PLACEMENTS; record++)
        g_variant_builder_add_value(
            &placement,
            dataset->placement[record]
                ? g_variant_new_from_bytes(G_VARIANT_TYPE("ay"), dataset->placement[record], TRUE)
                : pack(NULL, 0));
    for (size_t i = 0; i < dataset->events->len; i++) {
        const TslEvent *event = &g_array_index(dataset->events, TslEvent, i);

        g_variant_builder_add(&events, EVENT, event->onset, event->duration, event->text);
    }
    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);
        const ChannelOutline rest = {channel->role,  channel->is_trigger, channel->origin,
                                     channel->white, channel->wavelength, channel->electrode};

        g_variant_builder_add(&channels, CHANNEL, channel->name, channel->unit,
                              pack(&rest, sizeof rest));
    }
    return g_variant_new(DATASET, pack(&outline, sizeof outline), dataset->wavelength_unit,
                         &placement, &events, &channels);
}

GVariant *tsl_report_new(const TslDataset *dataset, const GError *error,
                         const TslProvenance *provenance)
{
    const Notes notes = {provenance->has_channel_axis, provenance->n_axes,
                         provenance->channel_axis};
    GVariant *variables =
        provenance->variables ? g_variant_new_strv((const char **)provenance->variables, -1) : NULL;
    GVariant *outcome =
        dataset ? describe_dataset(dataset)
                : g_variant_new(FAULT, error->domain == TSL_ERROR ? error->code : TSL_ERROR_FORMAT,
                                error->message);

    return g_variant_ref_sink(
        g_variant_new("(" NOTES "v)", provenance->format, variables, provenance->variable,
                      provenance->companions ? provenance->companions : (char *[]){NULL},
                      pack(&notes, sizeof notes), outcome));
}

static bool add_channels(GVariantIter *channels, TslDataset *dataset, GError **error)
{
    const size_t n_channels = g_variant_iter_n_children(channels);

    if (!tsl_grid_check(dataset->grid, n_channels, error) ||
        !tsl_dataset_add_channels(dataset, n_channels, error))
        return false;
    for (size_t i = 0; i < n_channels; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);
        ChannelOutline rest = {0};
        GVariant *packed = NULL;

        g_free(channel->name);
        g_free(channel->unit);
        g_variant_iter_next(channels, CHANNEL, &channel->name, &channel->unit, &packed);
        unpack(packed, &rest, sizeof rest);
        channel->role = rest.role;
        channel->is_trigger = rest.is_trigger;
        channel->origin = rest.origin;
        channel->white = rest.white;
        channel->wavelength = rest.wavelength;
        channel->electrode = rest.electrode;
    }
    return true;
}

static TslDataset *make_dataset(GVariant *description, const char *name, GError **error)
{
    g_autoptr(TslDataset) dataset = tsl_dataset_new(name, (TslGrid){0});
    g_autoptr(GVariantIter) placement = NULL;
    g_autoptr(GVariantIter) events = NULL;
    g_autoptr(GVariantIter) channels = NULL;
    GVariant *packed = NULL;
    Outline outline = {0};

    g_variant_get(description, DATASET, &packed, &dataset->wavelength_unit, &placement, &events,
                  &channels);
    unpack(packed, &outline, sizeof outline);
    dataset->grid = outline.grid;
    dataset->rate = outline.rate;
    dataset->pixel_size = outline.pixel_size;
    dataset->is_bottom_up = outline.is_bottom_up;
    for (TslPlaceRecord record = 0; record < TSL_N_PLACEMENTS; record++) {
        g_autoptr(GVariant) bytes = g_variant_iter_next_value(placement);

        if (bytes && g_variant_get_size(bytes) > 0)
            dataset->placement[record] =
                g_bytes_new(g_variant_get_data(bytes), g_variant_get_size(bytes));
    }
    for (TslEvent event;
         g_variant_iter_next(events, EVENT, &event.onset, &event.duration, &event.text);)
        g_array_append_val(dataset->events, event);
    return add_channels(channels, dataset, error) ? g_steal_pointer(&dataset) : NULL;
}

TslDataset *tsl_report_read(GBytes *report, const TslInput *input, GError **error)
{
    g_autoptr(GVariant) whole =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(REPORT_TYPE), report, FALSE));
    g_autoptr(GVariant) variables = NULL;
    g_autoptr(GVariant) outcome = NULL;
    g_auto(GStrv) companions = NULL;
    g_autofree char *format = NULL;
    TslProvenance *provenance = input->provenance;
    GVariant *packed = NULL;
    Notes notes = {0};
    const char *message = NULL;
    int code = 0;

    g_free(provenance->variable);
    g_variant_get(whole, "(" NOTES "v)", &format, &variables, &provenance->variable, &companions,
                  &packed, &outcome);
    unpack(packed, &notes, sizeof notes);
    g_strfreev(provenance->variables);
    provenance->format = g_intern_string(format);
    provenance->variables = variables ? g_variant_dup_strv(variables, NULL) : NULL;
    provenance->n_axes = notes.n_axes;
    provenance->has_channel_axis = notes.has_channel_axis;
    provenance->channel_axis = notes.channel_axis;

    for (size_t i = 0; companions[i]; i++)
        tsl_note_companion(provenance, companions[i]);
    if (g_variant_is_of_type(outcome, G_VARIANT_TYPE(DATASET_TYPE)))
        return make_dataset(outcome, input->name, error);
    g_variant_get(outcome, "(i&s)", &code, &message);
    g_set_error_literal(error, TSL_ERROR, code, message);
    return NULL;
}
