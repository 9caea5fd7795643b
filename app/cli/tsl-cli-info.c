/* teasel-cli info INPUT... [--json] */
#include <glib/gi18n.h>
#include <stdio.h>

#include "tsl-cli-input.h"
#include "tsl-cli-json.h"
#include "tsl-cli.h"

static const char *const role_names[] = {
    [TSL_ROLE_DATA] = "data",
    [TSL_ROLE_AXIS] = "axis",
    [TSL_ROLE_ALPHA] = "alpha",
    [TSL_ROLE_OTHER] = "other",
};

static void print_json(const TslDataset *dataset)
{
    g_autoptr(JsonBuilder) builder = json_builder_new();

    tsl_json_begin_object(builder, NULL);
    tsl_json_add_grid(builder, dataset);
    tsl_json_begin_array(builder, "channels");
    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = g_ptr_array_index(dataset->channels, i);

        tsl_json_begin_object(builder, NULL);
        tsl_json_add_text(builder, "name", channel->name);
        tsl_json_add_text(builder, "unit", channel->unit);
        tsl_json_add_text(builder, "role", role_names[channel->role]);
        tsl_json_add_real(builder, "min", channel->min);
        tsl_json_add_real(builder, "max", channel->max);
        tsl_json_add_real(builder, "mean", channel->mean);
        tsl_json_add_count(builder, "missing", channel->n_missing);
        json_builder_end_object(builder);
    }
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

static void print_channel(const TslChannel *channel, size_t n_sites)
{
    printf("%-6s", role_names[channel->role]);
    if (channel->n_missing < n_sites)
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
    printf("\n");
}

static void print_table(const TslDataset *dataset)
{
    g_autofree char *size = tsl_grid_describe(dataset->grid);

    printf(ngettext("%s: %zu data channel of %s", "%s: %zu data channels of %s", dataset->n_data),
           dataset->name, dataset->n_data, size);
    if (dataset->rate > 0)
        printf(_(" at %g Hz"), dataset->rate);
    printf("\n\n%-6s%14s%14s%14s%10s  %s\n", _("Role"), _("Minimum"), _("Maximum"), _("Mean"),
           _("Missing"), _("Name"));
    for (size_t i = 0; i < dataset->channels->len; i++)
        print_channel(g_ptr_array_index(dataset->channels, i), tsl_grid_sites(dataset->grid));
}

TslExit tsl_cli_info(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(TslCliInput) input = {0};
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, _("Print JSON"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    if (!tsl_cli_input_parse(&input, _("Say how the input is understood"),
                             (const GOptionEntry *[]){entries, NULL}, argc, argv, error))
        return TSL_EXIT_USAGE;

    g_autoptr(TslDataset) dataset = tsl_cli_input_read(&input, cancellable, error);
    if (!dataset)
        return TSL_EXIT_FAILED;
    if (as_json)
        print_json(dataset);
    else
        print_table(dataset);
    return TSL_EXIT_DONE;
}
