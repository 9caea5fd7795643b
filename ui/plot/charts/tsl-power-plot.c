#include "plot/charts/tsl-power-plot.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-axes.h"

/* 90 dB below the peak. */
#define LEAST_SHARE 1e-9
#define LOWEST_PITCH 20.0

static double level_of(double power, double peak)
{
    return 10 * log10(fmax(power / peak, LEAST_SHARE));
}

void tsl_power_plot_draw(TslCanvas *canvas, const TslDataset *dataset,
                         const TslPowerSpectrum *spectra, const TslColour *colours, size_t count,
                         TslRect area)
{
    const size_t n_bins = spectra->count;
    const double top = tsl_top_frequency(dataset);
    const bool is_logarithmic = tsl_is_audible(dataset);
    TslRange powers = TSL_RANGE_EMPTY;

    for (size_t s = 0; s < count; s++)
        for (size_t i = 0; i < n_bins; i++)
            tsl_range_include(&powers, spectra[s].powers[i]);
    if (!(powers.high > 0))
        return;

    const TslRange across =
        is_logarithmic ? (TslRange){log10(fmax(top / (double)n_bins, LOWEST_PITCH)), log10(top)}
                       : (TslRange){0, top};
    const TslAxes axes = tsl_axes_draw(
        canvas, area,
        (TslAxis){across, tsl_frequency_title(dataset), .is_logarithmic = is_logarithmic},
        (TslAxis){tsl_range_pad((TslRange){level_of(powers.low, powers.high), 0}, 0.04),
                  .title = _("dB")});

    tsl_canvas_push_clip(canvas, axes.frame);
    for (size_t s = 0; s < count; s++) {
        for (size_t i = 0; i < n_bins; i++) {
            const double frequency = top * (double)(i + 1) / (double)n_bins;
            const TslPoint point =
                tsl_axes_point(&axes, is_logarithmic ? log10(frequency) : frequency,
                               level_of(spectra[s].powers[i], powers.high));
            cairo_line_to(canvas->cr, point.x, point.y);
        }
        tsl_canvas_stroke(canvas, colours[s], 1.2);
    }
    cairo_restore(canvas->cr);
}
