#include "plot/charts/tsl-plots.h"

static const TslPlot *const plots[] = {
    &tsl_plot_shifts,    &tsl_plot_paths,      &tsl_plot_materials, &tsl_plot_matrix,
    &tsl_plot_site,      &tsl_plot_classes,    &tsl_plot_why,       &tsl_plot_chains,
    &tsl_plot_belief,    &tsl_plot_checks,     &tsl_plot_entries,   &tsl_plot_scatter,
    &tsl_plot_posterior, &tsl_plot_model,      &tsl_plot_objective, &tsl_plot_convergence,
    &tsl_plot_scores,    &tsl_plot_histograms, &tsl_plot_spectra,   &tsl_plot_laws,
    &tsl_plot_noise,
};

size_t tsl_plot_count(void)
{
    return G_N_ELEMENTS(plots);
}

const TslPlot *tsl_plot_at(size_t index)
{
    return plots[index];
}

const TslPlot *tsl_plot_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++)
        if (g_strcmp0(plots[i]->name, name) == 0)
            return plots[i];
    return NULL;
}
