#include "plot/priors/tsl-prior-panels.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-number.h"

static char *describe_specimen(const TslPriorSample *sample)
{
    const TslLawSetup *setup = &sample->setup;
    GString *text = g_string_new(NULL);
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_printf(text, "prior=%s\nseed=%u\n",
                    tsl_setting_info(TSL_SETTING_PRIOR)->choices[setup->prior].name, setup->seed);
    if (tsl_law_setup_parts(setup).takes_potential)
        g_string_append_printf(
            text, "potential=%s\n",
            tsl_setting_info(TSL_SETTING_POTENTIAL)->choices[setup->potential].name);
    for (TslKnob knob = 0; knob < TSL_N_KNOBS; knob++)
        if (tsl_law_setup_uses(setup, knob))
            g_string_append_printf(text, "%s=%s\n", tsl_knob_info(knob)->name,
                                   tsl_format_double(setup->knobs[knob], number));
    if (tsl_law_setup_is_chain(setup))
        g_string_append_printf(text, "sweeps=%zu\n", sample->n_sweeps);
    return g_string_free(text, FALSE);
}

static TslPanel describe_cause(TslLaw law)
{
    if (law == TSL_LAW_CLASSES)
        return (TslPanel){_("Hidden Labels"), .draw = tsl_prior_sample_plot_labels};
    if (law == TSL_LAW_POTENTIAL)
        return (TslPanel){_("Potential"), .draw = tsl_prior_sample_plot_potential};
    return (TslPanel){_("Spectrum"), .draw = tsl_prior_sample_plot_spectrum};
}

static void draw_nothing(TslCanvas *canvas G_GNUC_UNUSED, gconstpointer data G_GNUC_UNUSED,
                         TslRect area G_GNUC_UNUSED)
{
}

static TslPanel describe_hidden(const TslPriorSample *sample)
{
    if (sample->image->variances)
        return (TslPanel){_("Hidden Variances"), .draw = tsl_prior_sample_plot_variances};
    if (tsl_law_setup_parts(&sample->setup).follows_neighbours)
        return (TslPanel){_("Contours"), .draw = tsl_prior_sample_plot_contours};
    return (TslPanel){"", draw_nothing, .width = 1};
}

TslPanel *tsl_prior_panel_new(TslPriorSample *sample, TslPriorPanelId id)
{
    const TslPanel panels[TSL_N_PRIOR_PANELS] = {
        [TSL_PRIOR_PANEL_FORMULAS] =
            {_(tsl_setting_info(TSL_SETTING_PRIOR)->choices[sample->setup.prior].label),
             tsl_prior_sample_plot_formulas, .width = 960, .height = 96},
        [TSL_PRIOR_PANEL_CAUSE] = describe_cause(tsl_law_setup_parts(&sample->setup).law),
        [TSL_PRIOR_PANEL_HIDDEN] = describe_hidden(sample),
        [TSL_PRIOR_PANEL_IMAGE] = {_("As an Image"), .draw = tsl_prior_sample_plot_image},
        [TSL_PRIOR_PANEL_HISTOGRAM] = {_("Histogram"), .draw = tsl_prior_sample_plot_histogram},
        [TSL_PRIOR_PANEL_SIGNAL] = {_("As a Signal"), tsl_prior_sample_plot_signal, .width = 960,
                                    .height = 150},
    };
    TslPanel panel = panels[id];
    g_autofree char *settings = describe_specimen(sample);

    if (panel.width == 0) {
        panel.width = 300;
        panel.height = 322;
    }
    panel.data = tsl_prior_sample_ref(sample);
    panel.free_data = (GDestroyNotify)tsl_prior_sample_unref;
    panel.settings = settings;
    return tsl_panel_new(panel);
}
