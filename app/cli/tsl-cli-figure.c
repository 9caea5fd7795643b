#include "tsl-cli-figure.h"

#include <glib/gi18n.h>

#include "core/tsl-error.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-aligned-replay.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-looks.h"
#include "plot/figure/tsl-shown-result.h"
#include "plot/scene/tsl-first-view.h"
#include "plot/scene/tsl-picks.h"
#include "plot/scene/tsl-rows.h"
#include "prepare/tsl-whole.h"
#include "tsl-cli.h"

void tsl_cli_figures_clear(TslCliFigures *figures)
{
    g_strfreev(figures->paths);
    g_free(figures->panels);
    g_free(figures->width);
    g_free(figures->type);
    g_free(figures->leads);
    g_free(figures->sources);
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
    g_autoptr(GString) known = g_string_new("all, pictures, effect");
    bool is_known = g_strv_contains((const char *[]){"all", "pictures", "effect", NULL}, name);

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

/* A number of pixels is 1/96 inch each, and beyond two columns' width the whole figure grows. */
static bool read_width(const char *text, TslFigureChoices *choices, GError **error)
{
    const TslPaper usual = tsl_papers[TSL_TWO_COLUMNS].paper;
    char *unit = NULL;
    const double number = g_ascii_strtod(text, &unit);

    choices->pixels = 0;
    for (size_t i = 0; i < TSL_N_PAPERS; i++) {
        if (g_str_equal(text, tsl_papers[i].name)) {
            choices->paper = tsl_papers[i].paper;
            return true;
        }
    }
    if (g_str_equal(unit, "mm") && number >= TSL_LEAST_MILLIMETRES &&
        number <= TSL_MOST_MILLIMETRES) {
        choices->paper =
            (TslPaper){number, choices->paper.is_slide ? usual.type : choices->paper.type, false};
        return true;
    }
    if (*unit || !(number >= TSL_NARROWEST_FIGURE && number <= TSL_WIDEST_FIGURE))
        return tsl_cli_misuse(error,
                              _("--figure-width takes from %d to %d pixels, millimetres such as "
                                "85mm, or column, page "
                                "or slide, not “%s”."),
                              TSL_NARROWEST_FIGURE, TSL_WIDEST_FIGURE, text);
    choices->pixels = number;
    choices->paper = (TslPaper){.width = number * TSL_MILLIMETRES_A_PIXEL};
    choices->paper.type = usual.type * fmax(choices->paper.width / usual.width, 1);
    return true;
}

/* The options take the place of what a project has kept. */
static bool override(const TslCliFigures *figures, TslFigureChoices *choices, GError **error)
{
    char *end = NULL;

    if (figures->width && !read_width(figures->width, choices, error))
        return false;
    if (figures->type) {
        choices->paper.type = g_ascii_strtod(figures->type, &end);
        if (*end ||
            !(choices->paper.type >= TSL_LEAST_TYPE && choices->paper.type <= TSL_MOST_TYPE))
            return tsl_cli_misuse(error,
                                  _("--figure-type takes from %.0f to %.0f points, not “%s”."),
                                  TSL_LEAST_TYPE, TSL_MOST_TYPE, figures->type);
    }
    if (figures->panels)
        choices->panels = g_intern_string(figures->panels);
    if (figures->leads)
        choices->picks.leads = g_intern_string(figures->leads);
    if (figures->sources)
        choices->picks.sources = g_intern_string(figures->sources);
    choices->is_dark |= figures->is_dark != FALSE;
    return true;
}

bool tsl_cli_figures_check(const TslCliFigures *figures, bool has_iterations, GError **error)
{
    g_auto(GStrv) names = g_strsplit(figures->panels ? figures->panels : "", ",", -1);

    if (!figures->paths && (figures->panels || figures->width || figures->type || figures->leads ||
                            figures->sources || figures->is_dark))
        return tsl_cli_misuse(error, _("--figure is needed, to name the figure’s file."));
    if (!override(figures, &(TslFigureChoices){0}, error))
        return false;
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

static void look_as_saved(const TslProject *project, TslScene *scene, TslFigurePlan *plan)
{
    tsl_scene_set_events(scene, project->result->dataset, 0);
    tsl_scene_choose_first_view(scene);
    tsl_looks_read(project->looks, scene, plan);
}

/* The marked sources, and what they make of the channels. */
static void show_effect(TslScene *scene)
{
    const bool is_signal = tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL;

    scene->view.has_solo = false;
    scene->view.plot = NULL;
    scene->view.display.is_unfolded |= is_signal;
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        tsl_view_show_row(&scene->view, row,
                          row == TSL_ROW_CLEANED || row == TSL_ROW_KEPT ||
                              (is_signal && row == TSL_ROW_SOURCES) ||
                              (row == TSL_ROW_OBSERVED && !(is_signal && scene->rebuilt.cleaned)));
}

static TslScene *make_still(const TslProject *project, TslFigurePlan *plan,
                            GCancellable *cancellable, GError **error)
{
    g_autoptr(TslResult) result = tsl_result_after_filters(
        project->result, &project->request.preparation, cancellable, error);
    TslProject shown = *project;
    bool has_effect = false;

    if (!result)
        return NULL;
    shown.result = result;
    for (const TslSourceChoice *choice = shown.choices; choice < shown.choices + TSL_MAX_SOURCES;
         choice++)
        has_effect |= choice->is_removed || choice->is_kept || choice->is_ink;

    g_autoptr(TslScene) plain = tsl_scene_of_project(&shown);
    look_as_saved(project, plain, plan);
    if (plan->is_made ? !plan->is_of_review : !has_effect)
        return g_steal_pointer(&plain);

    TslScene *scene = tsl_scene_rebuild(&shown, cancellable, error);
    if (!scene)
        return NULL;
    tsl_scene_set_events(scene, project->result->dataset, 0);
    if (plan->is_made) {
        tsl_looks_show_review(plan, scene);
    } else {
        scene->view = plain->view;
        show_effect(scene);
    }
    return scene;
}

static bool write_figure(const TslCliFigures *figures, const TslProject *project, const char *path,
                         GCancellable *cancellable, GError **error)
{
    TslFigureFormat format = TSL_FIGURE_PNG;
    TslFigurePlan plan = {0};

    tsl_figure_find_format(path, &format);

    g_autoptr(TslScene) scene = format == TSL_FIGURE_GIF
                                    ? tsl_aligned_replay_project(project, cancellable, error)
                                    : make_still(project, &plan, cancellable, error);
    if (!scene)
        return false;
    if (format == TSL_FIGURE_GIF)
        look_as_saved(project, scene, &plan);

    TslFigureChoices choices = plan.is_made ? plan.choices : tsl_figure_choices_default();
    choices.pixels = choices.format == format ? choices.pixels : 0;
    choices.format = format;
    if (!override(figures, &choices, error) ||
        !tsl_picks_check(scene, (TslPicks){figures->leads, figures->sources}, error))
        return false;

    const TslFigure figure = tsl_figure_of_scene(&choices, scene);
    g_autoptr(TslPanel) sheet = figure.sheet;
    if (!sheet) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("This result has nothing to show in the panels “%s”."), choices.panels);
        return false;
    }
    if (tsl_figure_is_animated(&figure) && !tsl_sheet_get_run(sheet)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA, _("This run made no iterations to animate."));
        return false;
    }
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
