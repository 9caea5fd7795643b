#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/scene/tsl-axes.h"

static TslTable tabulate_scores(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    TslTable table = tsl_table_make(0, 0.55, 1);

    if (!tsl_scene_has_truth(scene) || !tsl_scene_has_sources(scene))
        return table;
    if (isfinite(estimate->amari))
        tsl_table_add_value(&table, _("Amari index"), tsl_format_score(estimate->amari, 4, ""));
    if (!tsl_scene_is_room(scene))
        tsl_table_add_value(&table, _("Mean column angle"),
                            tsl_format_score(estimate->angle, 2, "°"));
    tsl_table_add(&table, (TslTableRow){{g_strdup(_("Source")), NULL, g_strdup(_("SDR (dB)")),
                                         g_strdup(_("Wrong labels"))},
                                        .role = TSL_TEXT_DIM});
    for (size_t i = 0; i < estimate->n_sources; i++) {
        const TslSource *source = &tsl_scene_result(scene)->sources[i];

        tsl_table_add(&table, (TslTableRow){{tsl_source_label(scene, i), NULL,
                                             tsl_format_score(source->sdr, 1, ""),
                                             tsl_format_score(100 * source->label_error, 2, "%")},
                                            .source_number = i + 1});
    }
    return table;
}

static TslTable tabulate_checks(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    TslTable table = tsl_table_make(0, 0, 1);

    if (isfinite(estimate->r_hat))
        tsl_table_add_value(&table, _("R-hat, at worst"), tsl_format_score(estimate->r_hat, 3, ""));
    if (isfinite(estimate->effective_size))
        tsl_table_add_value(&table, _("Effective draws, at least"),
                            tsl_format_score(estimate->effective_size, 0, ""));
    if (isfinite(estimate->log_evidence))
        tsl_table_add_value(&table, _("Log evidence (nats)"),
                            tsl_format_number(estimate->log_evidence));
    return table;
}

const TslPlot tsl_plot_scores = {
    .name = "scores",
    .title = N_("Scores against the Truth"),
    .help = N_("The Amari index and the angle are 0 for a perfect matrix; a higher "
               "signal-to-distortion ratio (SDR) is better"),
    .tabulate = tabulate_scores,
};

const TslPlot tsl_plot_checks = {
    .name = "checks",
    .title = N_("Checks of the Posterior"),
    .help = N_("R-hat is near 1 when the sampler’s chains agree; the model with more evidence is "
               "the more probable"),
    .tabulate = tabulate_checks,
};
