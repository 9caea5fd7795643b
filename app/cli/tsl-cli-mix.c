/* teasel-cli mix SOURCE... --output DIR */
#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "project/tsl-export-mixture.h"
#include "project/tsl-recipe-json.h"
#include "tsl-cli-input.h"
#include "tsl-cli.h"

typedef enum {
    OPTION_CHANNELS,
    OPTION_MIXING,
    OPTION_NOISE,
    OPTION_MISALIGNMENT,
    OPTION_ECHO,
    OPTION_SEED,
    OPTION_SIZE,
    OPTION_MEDIUM,
    OPTION_FORMAT,
    N_OPTIONS,
} Option;

/* As typed. */
typedef struct {
    GStrv sources;
    char *texts[N_OPTIONS];
    char *folder;
    gboolean shuffles, force, lists;
} Request;

static void request_clear(Request *request)
{
    g_strfreev(request->sources);
    for (Option option = 0; option < N_OPTIONS; option++)
        g_free(request->texts[option]);
    g_free(request->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static TslOptionInfo describe(Option option)
{
    const TslOptionInfo infos[N_OPTIONS] = {
        [OPTION_CHANNELS] = {"channels", .argument = N_("NUMBER"),
                             .help =
                                 N_("How many channels to make (default: one for each source)")},
        [OPTION_MIXING] = {"mixing", .argument = N_("ROWS"),
                           .help = N_("The matrix, a row for each channel, as in 1,0.5/0.4,1")},
        [OPTION_NOISE] =
            {"noise", .argument = N_("NUMBER"),
             .help = N_("The noise’s standard deviation, where a source’s is 1 (default: 0)")},
        [OPTION_MISALIGNMENT] =
            {"misalignment", .argument = N_("NUMBER"),
             .help = N_("Shift each picture after the first by so many pixels, and turn it")},
        [OPTION_ECHO] = {"echo", .argument = N_("NUMBER"),
                         .help = N_("Put the sounds in a room whose echo lasts so many seconds")},
        [OPTION_SEED] = {"seed", .argument = N_("NUMBER"),
                         .help = N_(
                             "Picks the noise, the random sources and the shuffle (default: 1)")},
        [OPTION_SIZE] = {"size", .argument = N_("NUMBER"),
                         .help = N_("The pictures’ longer side, or the number of samples")},
        [OPTION_MEDIUM] = {"medium", .choices = tsl_medium_names(),
                           .help = N_("What to make, where the sources leave it open")},
        [OPTION_FORMAT] = *tsl_format_option(),
    };

    return infos[option];
}

static bool parse_request(Request *request, int argc, char **argv, GError **error)
{
    GOptionEntry typed[N_OPTIONS + 1] = {0};
    const GOptionEntry others[] = {
        {"shuffle", 0, 0, G_OPTION_ARG_NONE, &request->shuffles,
         _("Put the sites in a random order"), NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->folder,
         _("The folder for the mixture and its truth"), _("DIR")},
        {"force", 0, 0, G_OPTION_ARG_NONE, &request->force, _("Replace an earlier mixture"), NULL},
        {"list", 0, 0, G_OPTION_ARG_NONE, &request->lists, _("List the built-in sources"), NULL},
        G_OPTION_ENTRY_NULL,
    };

    for (Option option = 0; option < N_OPTIONS; option++) {
        const TslOptionInfo info = describe(option);
        typed[option] = tsl_cli_entry(&info, &request->texts[option]);
    }
    if (!tsl_cli_parse(_("Mix built-in sources or files, and write the truth beside the mixture"),
                       _("SOURCE…"), (const GOptionEntry *[]){typed, others, NULL},
                       &request->sources, argc, argv, error))
        return false;
    if (request->lists)
        return true;
    if (!request->sources || g_strv_length(request->sources) > TSL_RECIPE_MAX)
        return tsl_cli_misuse(error,
                              _("From 1 to %d sources are needed; --list names those that "
                                "are built in."),
                              TSL_RECIPE_MAX);
    if (!request->folder || *request->folder == '\0')
        return tsl_cli_misuse(error, _("--output is needed, to name a folder for the results."));
    return true;
}

static void list_built_ins(void)
{
    for (size_t i = 0; i < tsl_built_in_count(); i++) {
        const TslBuiltIn *built_in = tsl_built_in_at(i);
        g_autoptr(GString) media = g_string_new(NULL);

        for (TslMedium medium = 0; medium < TSL_N_MEDIA; medium++)
            if (tsl_built_in_suits(built_in, medium))
                g_string_append_printf(media, "%s ", tsl_medium_names()[medium]);
        printf("%-12s%-26s%s\n", built_in->id, media->str, _(built_in->title));
    }
}

/* A word without a dot or a slash names a built-in source. */
static bool take_sources(TslRecipe *recipe, GStrv words, GError **error)
{
    if (!words[1] && g_str_has_suffix(words[0], TSL_RECIPE_SUFFIX))
        return tsl_recipe_load(recipe, words[0], error);
    for (; *words; words++) {
        TslIngredient *source = &recipe->sources[recipe->n_sources++];

        if (strpbrk(*words, "./"))
            source->path = g_intern_string(*words);
        else
            source->built_in = tsl_built_in_find(*words, error);
        if (!source->path && !source->built_in)
            return false;
    }
    tsl_recipe_resize(recipe, recipe->n_sources, recipe->n_sources);
    return true;
}

static bool take_count(const Request *request, Option option, size_t least, size_t most,
                       size_t *count, GError **error)
{
    const char *text = request->texts[option];

    return !text ||
           (tsl_option_scan("(\\d+)", text, 1, count) && *count >= least && *count <= most) ||
           tsl_cli_misuse(error, _("--%s takes a whole number from %zu to %zu, not “%s”."),
                          describe(option).name, least, most, text);
}

static bool parse_weight(const char *text, double *weight)
{
    return tsl_parse_double(text, weight) && fabs(*weight) <= TSL_RECIPE_MAX_WEIGHT;
}

static bool take_amount(const Request *request, Option option, double most, double *amount,
                        GError **error)
{
    const char *text = request->texts[option];

    return !text || (tsl_parse_double(text, amount) && *amount >= 0 && *amount <= most) ||
           tsl_cli_misuse(error, _("--%s takes a number from 0 to %.0f, not “%s”."),
                          describe(option).name, most, text);
}

static bool take_mixing(TslRecipe *recipe, const char *text, GError **error)
{
    g_auto(GStrv) rows = g_strsplit_set(text, "/;", -1);
    bool is_good = rows[0] && g_strv_length(rows) <= TSL_RECIPE_MAX;

    recipe->n_channels = g_strv_length(rows);
    for (size_t row = 0; is_good && rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], ",", -1);

        is_good = g_strv_length(cells) == recipe->n_sources;
        for (size_t source = 0; is_good && cells[source]; source++)
            is_good = parse_weight(cells[source], &recipe->mixing[row][source]);
    }
    return is_good ||
           tsl_cli_misuse(error,
                          _("--mixing takes up to %d rows, each with a number for every source, "
                            "as in 1,0.5/0.4,1; not “%s”."),
                          TSL_RECIPE_MAX, text);
}

static bool take_choice(const Request *request, Option option, size_t *index, GError **error)
{
    const TslOptionInfo info = describe(option);

    return !request->texts[option] ||
           tsl_option_choose(&info, request->texts[option], index, error);
}

static bool take_options(TslRecipe *recipe, const Request *request, GError **error)
{
    const char *mixing = request->texts[OPTION_MIXING];
    size_t n_channels = 0;
    size_t medium = recipe->medium;

    if (!take_count(request, OPTION_CHANNELS, 1, TSL_RECIPE_MAX, &n_channels, error) ||
        !take_count(request, OPTION_SEED, 0, G_MAXINT, &recipe->seed, error) ||
        !take_count(request, OPTION_SIZE, 1, TSL_MAX_VALUES, &recipe->size, error) ||
        !take_amount(request, OPTION_NOISE, TSL_RECIPE_MAX_WEIGHT, &recipe->noise, error) ||
        !take_amount(request, OPTION_MISALIGNMENT, TSL_RECIPE_MAX_MISALIGNMENT,
                     &recipe->misalignment, error) ||
        !take_amount(request, OPTION_ECHO, TSL_RECIPE_MAX_ECHO, &recipe->echo, error) ||
        !take_choice(request, OPTION_MEDIUM, &medium, error) ||
        (mixing && !take_mixing(recipe, mixing, error)))
        return false;
    if (n_channels > 0 && n_channels != recipe->n_channels) {
        if (mixing)
            return tsl_cli_misuse(error, _("--mixing needs a row for each of the --channels."));
        tsl_recipe_resize(recipe, n_channels, recipe->n_sources);
    }
    recipe->medium = (TslMedium)medium;
    recipe->is_shuffled |= request->shuffles;
    return true;
}

static bool mix(const Request *request, GCancellable *cancellable, GError **error)
{
    TslRecipe recipe = {.seed = 1};
    size_t format = 0;

    if (!take_sources(&recipe, request->sources, error) || !take_options(&recipe, request, error) ||
        !take_choice(request, OPTION_FORMAT, &format, error))
        return false;

    g_autoptr(TslDataset) mixture = tsl_recipe_dataset(&recipe, cancellable, error);
    if (!mixture)
        return false;
    if (!request->texts[OPTION_FORMAT])
        format = tsl_format_default(mixture);
    if (!tsl_export_mixture(&recipe, mixture, (TslFormat)format, request->folder, request->force,
                            cancellable, error))
        return false;

    g_autofree char *size = tsl_grid_describe(mixture->grid);
    printf(ngettext("Wrote %zu channel of %s, and the truth, to %s.\n",
                    "Wrote %zu channels of %s, and the truth, to %s.\n", mixture->n_data),
           mixture->n_data, size, request->folder);
    return true;
}

TslExit tsl_cli_mix(int argc, char **argv, GCancellable *cancellable, GError **error)
{
    g_auto(Request) request = {0};

    if (!parse_request(&request, argc, argv, error))
        return TSL_EXIT_USAGE;
    if (request.lists)
        list_built_ins();
    return request.lists || mix(&request, cancellable, error) ? TSL_EXIT_DONE
                                                              : tsl_cli_exit_for(*error);
}
