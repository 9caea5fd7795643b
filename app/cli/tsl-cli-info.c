/* teasel-cli info INPUT... [--json] */
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>

#include "data/tsl-doubt.h"
#include "formats/json/tsl-codec.h"

#include "solver/tsl-solver.h"
#include "tsl-cli-input.h"
#include "tsl-cli.h"

static const char *const role_names[] = {
    [TSL_ROLE_DATA] = "data",
    [TSL_ROLE_AXIS] = "axis",
    [TSL_ROLE_ALPHA] = "alpha",
    [TSL_ROLE_OTHER] = "other",
};

static const char *const doubt_names[] = {
    [TSL_DOUBT_CLOCK] = "clock",         [TSL_DOUBT_COUNTER] = "counter",
    [TSL_DOUBT_MARKER] = "marker",       [TSL_DOUBT_MOSTLY_EMPTY] = "mostly-empty",
    [TSL_DOUBT_AUXILIARY] = "auxiliary", [TSL_DOUBT_BAD_BAND] = "bad-band",
};

static const char *const pixel_units[] = {[TSL_PIXEL_METRES] = "m", [TSL_PIXEL_DEGREES] = "deg"};

/* ISO 8601 without a zone, or NULL. */
static char *format_start(const TslDataset *dataset)
{
    if (!dataset->start)
        return NULL;
    return g_date_time_format(dataset->start,
                              g_date_time_get_microsecond(dataset->start) ? "%FT%T.%f" : "%FT%T");
}

static void add_provenance(JsonBuilder *builder, const TslProvenance *provenance)
{
    tsl_json_add_text(builder, "format", provenance->format);
    tsl_json_add_text(builder, "variable", provenance->variable);
    tsl_json_begin_array(builder, "variables");
    for (size_t i = 0; provenance->variables && provenance->variables[i]; i++)
        tsl_json_add_text(builder, NULL, provenance->variables[i]);
    json_builder_end_array(builder);
    if (provenance->has_channel_axis)
        tsl_json_add_count(builder, "channel_axis", provenance->channel_axis);
    else
        tsl_json_add_text(builder, "channel_axis", NULL);
}

static void add_metadata(JsonBuilder *builder, const TslDataset *dataset)
{
    g_autofree char *start = format_start(dataset);

    tsl_json_add_text(builder, "start", start);
    tsl_json_add_text(builder, "wavelength_unit", dataset->wavelength_unit);
    tsl_json_add_known(builder, "pixel_width", dataset->pixel_size.width);
    tsl_json_add_known(builder, "pixel_height", dataset->pixel_size.height);
    tsl_json_add_text(builder, "pixel_unit", pixel_units[dataset->pixel_size.unit]);
    tsl_json_begin_array(builder, "events");
    for (size_t i = 0; i < dataset->events->len; i++) {
        const TslEvent *event = &g_array_index(dataset->events, TslEvent, i);

        tsl_json_begin_object(builder, NULL);
        tsl_json_add_real(builder, "onset", event->onset);
        tsl_json_add_real(builder, "duration", event->duration);
        tsl_json_add_text(builder, "text", event->text);
        json_builder_end_object(builder);
    }
    json_builder_end_array(builder);
}

static void add_electrode(JsonBuilder *builder, TslElectrode electrode)
{
    double position[] = {electrode.right, electrode.front, electrode.up};

    if (position[0] != 0 || position[1] != 0 || position[2] != 0)
        tsl_codec_reals(&(TslCodec){.builder = builder}, "position", position, 3, 1);
    else
        tsl_json_add_text(builder, "position", NULL);
}

static void add_channel(JsonBuilder *builder, const TslChannel *channel)
{
    tsl_json_begin_object(builder, NULL);
    tsl_json_add_text(builder, "name", channel->name);
    tsl_json_add_text(builder, "unit", channel->unit);
    tsl_json_add_text(builder, "role", role_names[channel->role]);
    json_builder_add_boolean_value(json_builder_set_member_name(builder, "off"), channel->is_off);
    tsl_json_add_text(builder, "doubt", doubt_names[channel->doubt]);
    add_electrode(builder, channel->electrode);
    tsl_json_add_known(builder, "wavelength", channel->wavelength);
    tsl_json_add_known(builder, "own_rate", channel->own_rate);
    tsl_json_add_real(builder, "min", channel->min);
    tsl_json_add_real(builder, "max", channel->max);
    tsl_json_add_real(builder, "mean", channel->mean);
    tsl_json_add_count(builder, "missing", channel->n_missing);
    json_builder_end_object(builder);
}

static void print_json(const TslDataset *dataset)
{
    g_autoptr(JsonBuilder) builder = json_builder_new();
    TslGrid grid = dataset->grid;
    double rate = dataset->rate;

    tsl_json_begin_object(builder, NULL);
    tsl_codec_grid(&(TslCodec){.builder = builder}, &grid, &rate);
    tsl_json_add_count(builder, "rank", tsl_dataset_rank(dataset));
    add_provenance(builder, dataset->provenance);
    add_metadata(builder, dataset);
    tsl_json_begin_array(builder, "channels");
    for (size_t i = 0; i < dataset->channels->len; i++)
        add_channel(builder, tsl_dataset_channel(dataset, i));
    json_builder_end_array(builder);
    json_builder_end_object(builder);

    g_autofree char *text = tsl_json_to_text(builder);
    fputs(text, stdout);
}

/* A name from a file must not break the line or steer the terminal. */
static void print_printable(const char *text)
{
    for (; *text; text++)
        putchar(g_ascii_iscntrl(*text) ? ' ' : *text);
}

/* Pads as printf() does, but by characters and not by bytes. */
static void print_padded(int width, const char *text)
{
    const int n_extra_bytes = (int)strlen(text) - (int)g_utf8_strlen(text, -1);

    printf("%*s", width < 0 ? width - n_extra_bytes : width + n_extra_bytes, text);
}

/* `number` is the one that --channels takes, or 0. */
static void print_channel(const TslChannel *channel, size_t number)
{
    printf("%4.0zu  ", number);
    print_padded(-6, channel->is_off ? _("off") : role_names[channel->role]);
    if (channel->n_missing < channel->length)
        printf("%14.7g%14.7g%14.7g", channel->min, channel->max, channel->mean);
    else
        printf("%42s", "");
    printf("%10zu  ", channel->n_missing);
    print_printable(channel->name);
    if (*channel->unit) {
        printf(" [");
        print_printable(channel->unit);
        printf("]");
    }
    if (channel->own_rate > 0)
        printf(_(" at %g Hz"), channel->own_rate);
    if (channel->is_off && channel->doubt != TSL_DOUBT_NONE)
        printf(" (%s)", tsl_doubt_describe(channel->doubt));
    printf("\n");
}

/* Takes `value`, which is NULL where there is nothing to say. */
static void print_fact(const char *label, char *value)
{
    if (!value)
        return;
    print_padded(-13, label);
    putchar(' ');
    print_printable(value);
    printf("\n");
    g_free(value);
}

static void print_facts(const TslDataset *dataset)
{
    const TslProvenance *provenance = dataset->provenance;
    const TslPixelSize pixel = dataset->pixel_size;
    const double first = tsl_dataset_channel(dataset, 0)->wavelength;
    const double last = tsl_dataset_channel(dataset, dataset->channels->len - 1)->wavelength;

    print_fact(_("Format"), g_strdup(_(provenance->format)));
    if (provenance->variables && g_strv_length(provenance->variables) > 1)
        print_fact(_("Variables"), g_strjoinv(", ", provenance->variables));
    print_fact(_("Variable"), g_strdup(provenance->variable));
    if (provenance->has_channel_axis)
        print_fact(_("Channel axis"), g_strdup_printf("%zu", provenance->channel_axis));
    print_fact(_("Rank"), g_strdup_printf("%zu", tsl_dataset_rank(dataset)));
    print_fact(_("Start"), format_start(dataset));
    if (dataset->events->len > 0)
        print_fact(_("Events"), g_strdup_printf("%u", dataset->events->len));
    if (first != 0 && last != 0)
        print_fact(_("Wavelengths"),
                   g_strdup_printf(_("%g to %g %s"), first, last,
                                   dataset->wavelength_unit ? dataset->wavelength_unit : ""));
    if (pixel.unit != TSL_PIXEL_UNKNOWN)
        print_fact(_("Pixel size"), g_strdup_printf("%g × %g %s", pixel.width, pixel.height,
                                                    pixel_units[pixel.unit]));
}

static void print_table(const TslDataset *dataset)
{
    g_autofree char *size = tsl_grid_describe(dataset->grid);

    printf(ngettext("%s: %zu data channel of %s", "%s: %zu data channels of %s", dataset->n_data),
           dataset->name, dataset->n_data, size);
    if (dataset->rate > 0)
        printf(_(" at %g Hz"), dataset->rate);
    printf("\n\n");
    print_facts(dataset);
    printf("\n%6s", "");
    print_padded(-6, _("Role"));
    print_padded(14, _("Minimum"));
    print_padded(14, _("Maximum"));
    print_padded(14, _("Mean"));
    print_padded(10, _("Missing"));
    printf("  %s\n", _("Name"));
    for (size_t i = 0, n_data = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        print_channel(channel, channel->role == TSL_ROLE_DATA ? ++n_data : 0);
    }
}

TslExit tsl_cli_info(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(TslCliInput) input = {0};
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, _("Print JSON"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!tsl_cli_input_parse(&input, _("Say how the input is understood"), _("INPUT…"),
                             (const GOptionEntry *[]){entries, NULL}, argc, argv, error))
        return TSL_EXIT_USAGE;

    g_autoptr(TslDataset) dataset = tsl_cli_input_read(&input, cancellable, error);
    if (!dataset)
        return tsl_cli_exit_for(*error);
    if (as_json)
        print_json(dataset);
    else
        print_table(dataset);
    return TSL_EXIT_DONE;
}
