#include <glib/gi18n-lib.h>

#include "plot/bayes/tsl-plot-posterior.h"
#include "plot/compare/tsl-compare-panels.h"

const TslScene *tsl_compare_find_landscape(const TslComparison *comparison)
{
    for (const TslComparedRun *run = comparison->runs; run < comparison->runs + comparison->n_runs;
         run++)
        if (run->scene && tsl_has_landscape(tsl_scene_result(run->scene)))
            return run->scene;
    return NULL;
}

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const TslComparison *comparison = data;
    TslRoute routes[TSL_MOST_RUNS];
    size_t n_routes = 0;

    for (size_t i = 0; i < comparison->n_runs; i++) {
        const TslComparedRun *run = &comparison->runs[i];

        if (run->scene && tsl_scene_estimate(run->scene)->n_sources == 2)
            routes[n_routes++] = (TslRoute){run->scene, run->title,
                                            tsl_comparison_colour(comparison, i, &canvas->theme)};
    }
    if (n_routes > 0)
        tsl_posterior_draw(canvas, routes, n_routes, area);
}

TslPanel *tsl_compare_posterior_new(TslComparison *comparison)
{
    g_autofree char *settings = tsl_comparison_list_settings(comparison);

    return tsl_panel_new((TslPanel){_("Posterior over A"), draw, tsl_comparison_ref(comparison),
                                    (GDestroyNotify)tsl_comparison_unref, .width = 680,
                                    .height = 380, .settings = settings});
}
