#include "plot/tsl-plots.h"

static const TslPlot *const plots[] = {
    &tsl_plot_why,     &tsl_plot_matrix,    &tsl_plot_checks, &tsl_plot_entries,
    &tsl_plot_scatter, &tsl_plot_objective, &tsl_plot_scores, &tsl_plot_histograms,
    &tsl_plot_spectra, &tsl_plot_laws,
};

size_t tsl_plot_count(void)
{
    return G_N_ELEMENTS(plots);
}

const TslPlot *tsl_plot_at(size_t index)
{
    return plots[index];
}

double tsl_plot_height(const TslPlot *plot, const TslScene *scene)
{
    if (!plot->tabulate)
        return plot->height(scene);

    g_auto(TslTable) table = plot->tabulate(scene);
    return tsl_table_height(&table);
}

void tsl_plot_draw(const TslPlot *plot, TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    if (plot->tabulate) {
        g_auto(TslTable) table = plot->tabulate(scene);
        tsl_table_draw(canvas, &table, area);
    } else {
        plot->draw(canvas, scene, area);
    }
}
