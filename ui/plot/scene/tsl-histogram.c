#include "plot/scene/tsl-histogram.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>

#define N_BINS 56

/* Returns the greatest of the densities. */
static double measure_density(const GArray *values, TslRange range, double *density)
{
    size_t n_present = 0;
    double peak = 0;

    for (size_t i = 0; i < values->len; i++) {
        const double part = tsl_range_part(range, g_array_index(values, double, i));

        if (!isnan(part))
            n_present++;
        if (part >= 0 && part < 1)
            density[(size_t)(part * N_BINS)]++;
    }
    for (size_t bin = 0; bin < N_BINS; bin++) {
        density[bin] *= N_BINS / (range.high - range.low) / (double)MAX(n_present, 1);
        peak = fmax(peak, density[bin]);
    }
    return peak;
}

TslAxes tsl_histogram_draw_axes(TslCanvas *canvas, TslRect area, const GArray *values, TslAxis x)
{
    double density[N_BINS] = {0};
    const double peak = measure_density(values, x.range, density);

    return tsl_axes_draw(canvas, area, x,
                         (TslAxis){{0, fmax(1.15 * peak, 0.1)}, .title = _("Density")});
}

void tsl_histogram_draw_bars(TslCanvas *canvas, const TslAxes *axes, const GArray *values)
{
    const TslRect frame = axes->frame;
    const double bin_width = frame.width / N_BINS;
    double density[N_BINS] = {0};

    measure_density(values, axes->x.range, density);
    tsl_canvas_push_clip(canvas, frame);
    for (size_t bin = 0; bin < N_BINS; bin++)
        cairo_rectangle(canvas->cr, frame.x + bin_width * (double)bin, frame.y + frame.height,
                        bin_width, -frame.height * tsl_range_part(axes->y.range, density[bin]));
    tsl_canvas_set_colour(canvas, tsl_colour_fade(canvas->theme.ink, TSL_BAR_OPACITY));
    cairo_fill(canvas->cr);
    cairo_restore(canvas->cr);
}

TslAxes tsl_histogram_draw(TslCanvas *canvas, TslRect area, const GArray *values, TslAxis x)
{
    const TslAxes axes = tsl_histogram_draw_axes(canvas, area, values, x);

    tsl_histogram_draw_bars(canvas, &axes, values);
    return axes;
}

/* The density of classes `first` up to `end`, each widened by the noise. */
static void trace_classes(TslCanvas *canvas, const TslAxes *axes, const TslSourceEstimate *source,
                          size_t first, size_t end)
{
    const TslRange range = axes->x.range;
    const size_t n_steps = (size_t)fmax(axes->frame.width, 1);

    for (size_t step = 0; step <= n_steps; step++) {
        const double value = range.low + (range.high - range.low) * (double)step / (double)n_steps;
        double density = 0;

        for (size_t k = first; k < end; k++) {
            const TslClass *class = &source->classes[k];
            density += class->share * gsl_ran_gaussian_pdf(value - class->mean,
                                                           sqrt(class->variance + source->noise));
        }
        const TslPoint point = tsl_axes_point(axes, value, fmin(density, 2 * axes->y.range.high));
        cairo_line_to(canvas->cr, point.x, point.y);
    }
}

void tsl_histogram_draw_classes(TslCanvas *canvas, const TslAxes *axes,
                                const TslSourceEstimate *source)
{
    const TslRect frame = axes->frame;

    if (source->n_classes == 0)
        return;
    tsl_canvas_push_clip(canvas, frame);
    for (size_t k = 0; k < source->n_classes; k++) {
        trace_classes(canvas, axes, source, k, k + 1);
        cairo_line_to(canvas->cr, frame.x + frame.width, frame.y + frame.height);
        cairo_line_to(canvas->cr, frame.x, frame.y + frame.height);
        tsl_canvas_set_colour(canvas, tsl_colour_fade(tsl_colour_of_class(k), 0.55));
        cairo_fill(canvas->cr);
    }
    trace_classes(canvas, axes, source, 0, source->n_classes);
    tsl_canvas_stroke(canvas, canvas->theme.ink, 1.2);
    cairo_restore(canvas->cr);
}
