#include "tsl-cli-figure.h"

#include <glib/gi18n.h>

#include "plot/tsl-sheet.h"
#include "tsl-cli.h"

bool tsl_cli_figure_check(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);

    return g_regex_match_simple("\\.(png|svg|pdf)\\z", name, G_REGEX_CASELESS, 0) ||
           tsl_cli_misuse(
               error, _("--figure takes a name that ends in .png, .svg or .pdf, not “%s”."), name);
}

bool tsl_cli_figures_write(const TslProject *project, GStrv paths, GCancellable *cancellable,
                           GError **error)
{
    const TslTheme theme = tsl_theme_default(false);
    g_autoptr(TslScene) scene = tsl_scene_of_project(project);

    for (; *paths; paths++)
        if (!tsl_sheet_write(scene, &theme, *paths, cancellable, error))
            return false;
    return true;
}
