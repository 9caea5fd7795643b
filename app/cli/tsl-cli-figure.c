#include "tsl-cli-figure.h"

#include <glib/gi18n.h>

#include "core/tsl-error.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-aligned-replay.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-shown-result.h"
#include "prepare/tsl-whole.h"
#include "tsl-cli.h"

void tsl_cli_figures_clear(TslCliFigures *figures)
{
    g_strfreev(figures->paths);
    g_free(figures->panels);
}

static bool check_path(const char *path, bool has_iterations, GError **error)
{
    g_autofree char *name = g_filename_display_name(path);
    TslFigureFormat format = TSL_FIGURE_PNG;

    if (!tsl_figure_find_format(path, &format))
        return tsl_cli_misuse(
            error, _("--figure takes a name that ends in .png, .svg, .pdf or .gif, not “%s”."),
            name);
    return format != TSL_FIGURE_GIF || has_iterations ||
           tsl_cli_misuse(error, _("Applying a model makes no iterations to show in “%s”."), name);
}

static bool check_panel(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(tsl_plot_pictures.name);
    bool is_known = g_str_equal(name, tsl_plot_pictures.name);

    for (size_t i = 0; i < tsl_plot_count(); i++) {
        if (tsl_plot_at(i) == &tsl_plot_why ||
            tsl_plot_at(i) == &tsl_plot_site) /* which need a click */
            continue;
        is_known |= g_str_equal(name, tsl_plot_at(i)->name);
        g_string_append_printf(known, ", %s", tsl_plot_at(i)->name);
    }
    return is_known || tsl_cli_misuse(error, _("--figure-panels takes some of %s, not “%s”."),
                                      known->str, name);
}

bool tsl_cli_figures_check(const TslCliFigures *figures, bool has_iterations, GError **error)
{
    g_auto(GStrv) names = g_strsplit(figures->panels ? figures->panels : "", ",", -1);

    if (!figures->paths && (figures->panels || figures->width != 0 || figures->is_dark))
        return tsl_cli_misuse(error, _("--figure is needed, to name the figure’s file."));
    if (figures->width != 0 &&
        (figures->width < TSL_NARROWEST_FIGURE || figures->width > TSL_WIDEST_FIGURE))
        return tsl_cli_misuse(error, _("--figure-width takes from %d to %d pixels, not %d."),
                              TSL_NARROWEST_FIGURE, TSL_WIDEST_FIGURE, figures->width);
    if (figures->panels && !names[0])
        return check_panel("", error);
    for (GStrv name = names; *name; name++)
        if (!check_panel(*name, error))
            return false;
    for (GStrv path = figures->paths; path && *path; path++)
        if (!check_path(*path, has_iterations, error))
            return false;
    return true;
}

static TslScene *make_still(const TslProject *project, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslResult) result = tsl_result_after_filters(
        project->result, &project->request.preparation, cancellable, error);
    TslProject shown = *project;

    shown.result = result;
    return result ? tsl_scene_of_project(&shown) : NULL;
}

static bool write_figure(const TslCliFigures *figures, const TslProject *project, const char *path,
                         GCancellable *cancellable, GError **error)
{
    TslFigure figure = {.theme = tsl_theme_default(figures->is_dark), .width = figures->width};

    tsl_figure_find_format(path, &figure.format);

    g_autoptr(TslScene) scene = tsl_figure_is_animated(&figure)
                                    ? tsl_aligned_replay_project(project, cancellable, error)
                                    : make_still(project, cancellable, error);
    if (!scene)
        return false;

    g_auto(GStrv) names = figures->panels ? g_strsplit(figures->panels, ",", -1) : NULL;
    g_autoptr(TslPanel) sheet = tsl_sheet_of_scene(scene, (const char *const *)names);
    if (!sheet) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("This result has nothing to show in the panels “%s”."), figures->panels);
        return false;
    }
    if (tsl_figure_is_animated(&figure) && !tsl_sheet_get_run(sheet)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA, _("This run made no iterations to animate."));
        return false;
    }
    figure.sheet = sheet;
    return tsl_figure_write_files(&figure, &path, NULL, cancellable, error);
}

bool tsl_cli_figures_write(const TslCliFigures *figures, const TslProject *project,
                           GCancellable *cancellable, GError **error)
{
    for (GStrv path = figures->paths; path && *path; path++)
        if (!write_figure(figures, project, *path, cancellable, error))
            return false;
    return true;
}
