#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "plot/scene/tsl-axes.h"
#include "priors/tsl-site-law.h"

#define N_FREQUENCIES ((size_t)200)

static double spectra_height(const TslScene *scene)
{
    return tsl_scene_prior(scene).domain == TSL_DOMAIN_FREQUENCY ? 172 : 0;
}

/* In decibels above the mean. */
static void measure_spectrum(const TslScene *scene, size_t index, double *levels)
{
    const TslSourceEstimate *source = &tsl_scene_estimate(scene)->sources[index];

    tsl_filter_spectrum(tsl_scene_prior(scene).law, source->order, source->filter[0], N_FREQUENCIES,
                        levels);

    const double mean = gsl_stats_mean(levels, 1, N_FREQUENCIES);
    for (size_t i = 0; i < N_FREQUENCIES; i++)
        levels[i] = 10 * log10(levels[i] / mean);
}

static void draw_spectra(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;
    const double top = tsl_top_frequency(dataset);
    const bool is_logarithmic = tsl_is_audible(dataset);
    const char *title = tsl_frequency_title(dataset);
    g_autofree double *levels = g_malloc_n(n_sources * N_FREQUENCIES, sizeof(double));
    const TslScene last = tsl_scene_for_axes(scene);
    TslRange range = TSL_RANGE_EMPTY;

    for (size_t source = 0; source < n_sources; source++)
        measure_spectrum(&last, source, levels + source * N_FREQUENCIES);
    for (size_t i = 0; i < n_sources * N_FREQUENCIES; i++)
        tsl_range_include(&range, levels[i]);

    const TslAxes axes = tsl_axes_draw(
        canvas, tsl_legend_draw_sources(canvas, scene, area, NULL),
        (TslAxis){is_logarithmic ? (TslRange){log10(top / (2 * N_FREQUENCIES)), log10(top)}
                                 : (TslRange){0, top},
                  title, .is_logarithmic = is_logarithmic},
        (TslAxis){tsl_range_pad(range, 0.05), .title = _("dB")});
    tsl_canvas_push_clip(canvas, axes.frame);
    for (size_t source = 0; source < n_sources; source++) {
        measure_spectrum(scene, source, levels);
        for (size_t i = 0; i < N_FREQUENCIES; i++) {
            const double frequency = top * ((double)i + 0.5) / N_FREQUENCIES;
            const TslPoint point =
                tsl_axes_point(&axes, is_logarithmic ? log10(frequency) : frequency, levels[i]);
            cairo_line_to(canvas->cr, point.x, point.y);
        }
        tsl_canvas_stroke(canvas, tsl_theme_source(&canvas->theme, source), 1.5);
    }
    cairo_restore(canvas->cr);
}

const TslPlot tsl_plot_spectra = {
    .name = "spectra",
    .title = N_("Fitted Spectra"),
    .help = N_("The spectrum of each source’s filter; sources come apart where these differ"),
    .height = spectra_height,
    .draw = draw_spectra,
};
