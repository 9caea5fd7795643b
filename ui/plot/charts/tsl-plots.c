#include "plot/charts/tsl-plots.h"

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
