#include "shell/tsl-staging.h"

#include "compare/tsl-compare-page.h"
#include "mixer/tsl-mixer-page.h"
#include "plot/charts/tsl-plots.h"
#include "priors/tsl-priors-page.h"
#include "separate/tsl-separate-page.h"
#include "shell/tsl-window.h"

static void stage_separation(const TslLessonStep *step, TslSeparatePage *page)
{
    TslDocument *document = tsl_separate_page_get_document(page);
    const TslGrid grid = tsl_scene_dataset(tsl_document_get_scene(document))->grid;
    TslView view = tsl_document_get_scene(document)->view;

    if (step->rows) {
        view.shown_rows = step->rows;
        view.hidden_rows = ~step->rows;
    }
    if (step->rows || step->has_solo) {
        view.has_solo = step->has_solo;
        view.solo = step->solo;
    }
    if (step->zoom > 0) {
        view.zoom = fmin(step->zoom, (double)MAX(grid.width, grid.height));
        view.centre = step->focus;
    }
    view.plot = step->central_plot;
    tsl_document_set_view(document, &view);
    tsl_separate_page_show_panes(page, step->shows_settings, step->shows_plots);
    if (step->plot)
        tsl_separate_page_scroll_to_plot(page, step->plot);
    if (!step->is_paused)
        tsl_document_toggle(document);
}

static void stage_comparison(const TslLessonStep *step, TslComparePage *page)
{
    tsl_compare_page_load(page, &step->line_up, step->is_paused);
    tsl_compare_page_show_rows(page, step->rows ? step->rows : TSL_COMPARED_ROWS);
    tsl_compare_page_show_scores(page, step->shows_plots);
    tsl_compare_page_show_posterior(page,
                                    g_strcmp0(step->central_plot, tsl_plot_posterior.name) == 0);
}

void tsl_stage_step(TslWindow *window, const TslLessonStep *step)
{
    GtkWidget *page = tsl_window_get_page(window, step->page);

    if (TSL_IS_MIXER_PAGE(page)) {
        tsl_mixer_page_set_recipe(TSL_MIXER_PAGE(page), step->request.recipe);
        gtk_toggle_button_set_active(tsl_mixer_page_get_enlarger(TSL_MIXER_PAGE(page)),
                                     step->central_plot != NULL);
    } else if (TSL_IS_PRIORS_PAGE(page)) {
        tsl_priors_page_set_settings(TSL_PRIORS_PAGE(page), &step->request.settings);
        tsl_sampler_set_setup(tsl_priors_page_get_sampler(TSL_PRIORS_PAGE(page)), &step->law);
    } else if (TSL_IS_COMPARE_PAGE(page)) {
        stage_comparison(step, TSL_COMPARE_PAGE(page));
    } else {
        stage_separation(step, TSL_SEPARATE_PAGE(tsl_window_get_page(window, "separate")));
    }
    tsl_window_show_page(window, step->page);
}

static void capture_separation(TslSeparatePage *page, TslLessonStep *step)
{
    TslDocument *document = tsl_separate_page_get_document(page);
    const TslScene *scene = tsl_document_get_scene(document);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (tsl_row_is_shown(scene, row) && tsl_row(row)->count(scene) > 0)
            step->rows |= 1U << row;
    step->central_plot = scene->view.plot;
    step->has_solo = scene->view.has_solo;
    step->solo = scene->view.solo;
    step->zoom = scene->view.zoom;
    step->focus = scene->view.centre;
    step->is_paused = tsl_document_get_state(document) == TSL_RUN_PAUSED;
    tsl_separate_page_get_panes(page, &step->shows_settings, &step->shows_plots);
}

static void capture_comparison(TslComparePage *page, TslLessonStep *step)
{
    const TslComparison *comparison = tsl_compare_page_get_comparison(page);
    bool shows_posterior = false;

    for (size_t run = 0; run < comparison->n_runs; run++)
        step->line_up.runs[step->line_up.n_runs++] = comparison->runs[run].settings;
    step->request.settings = tsl_lesson_step_usual_settings(step);
    step->rows = comparison->view.shown_rows;
    step->is_paused = tsl_run_set_get_state(tsl_compare_page_get_runs(page)) == TSL_RUN_PAUSED;
    tsl_compare_page_get_layout(page, &step->shows_plots, &shows_posterior);
    step->central_plot = shows_posterior ? tsl_plot_posterior.name : NULL;
}

/* A list with a value for each source holds for one number of them. */
static TslSettings capture_settings(TslDocument *document)
{
    const TslScene *scene = tsl_document_get_scene(document);
    const size_t n_found = tsl_scene_estimate(scene)->n_sources;
    TslSettings settings = *tsl_document_get_settings(document);

    if (settings.n_sources == TSL_AUTO && tsl_settings_tell_apart(&settings, n_found))
        settings.n_sources = (int)n_found;
    return settings;
}

TslLessonStep *tsl_capture_step(TslWindow *window)
{
    GtkWidget *page = tsl_window_get_page(window, NULL);
    TslDocument *document = tsl_window_get_document(window);
    g_autofree char *name = NULL;

    g_object_get(window, "page", &name, NULL);
    if (g_str_equal(name, "gallery"))
        return NULL;

    TslLessonStep *step = tsl_lesson_step_new(name);
    if (TSL_IS_MIXER_PAGE(page)) {
        step->request.recipe =
            g_memdup2(tsl_mixing_get_recipe(tsl_mixer_page_get_mixing(TSL_MIXER_PAGE(page))),
                      sizeof(TslRecipe));
        if (gtk_toggle_button_get_active(tsl_mixer_page_get_enlarger(TSL_MIXER_PAGE(page))))
            step->central_plot = tsl_plot_scatter.name;
        step->request.settings = tsl_lesson_step_usual_settings(step);
    } else if (TSL_IS_PRIORS_PAGE(page)) {
        step->law = *tsl_sampler_get_setup(tsl_priors_page_get_sampler(TSL_PRIORS_PAGE(page)));
        step->request.settings.prior = step->law.prior;
        step->request.settings.potential = step->law.potential;
    } else {
        step->request = tsl_request_copy(&tsl_document_get_inputs(document)->project->request);
        step->request.settings = capture_settings(document);
    }
    if (TSL_IS_SEPARATE_PAGE(page))
        capture_separation(TSL_SEPARATE_PAGE(page), step);
    else if (TSL_IS_COMPARE_PAGE(page))
        capture_comparison(TSL_COMPARE_PAGE(page), step);
    return step;
}
