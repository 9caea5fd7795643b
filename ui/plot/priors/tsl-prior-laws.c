/* The curves behind the samples: the potential, the spectrum, and the histogram with its law. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "plot/priors/tsl-prior-panels.h"
#include "plot/scene/tsl-histogram.h"
#include "priors/tsl-potential.h"
#include "priors/tsl-site-law.h"

#define N_NODES 400
#define GREATEST_COST 6.0

/* Standard deviations from the middle of a histogram to its ends. */
#define REACH 4.0

/* Values at the nodes, which span the x axis. */
typedef struct {
    double of[N_NODES + 1];
} Curve;

static double node_at(TslRange range, size_t node)
{
    return range.low + (range.high - range.low) * (double)node / N_NODES;
}

static void draw_curve(TslCanvas *canvas, const TslAxes *axes, const Curve *curve, TslColour colour,
                       double width)
{
    const TslRange bounds = tsl_range_pad(axes->y.range, 1);

    tsl_canvas_push_clip(canvas, axes->frame);
    for (size_t node = 0; node <= N_NODES; node++) {
        const TslPoint point = tsl_axes_point(axes, node_at(axes->x.range, node),
                                              CLAMP(curve->of[node], bounds.low, bounds.high));
        cairo_line_to(canvas->cr, point.x, point.y);
    }
    tsl_canvas_stroke(canvas, colour, width);
    cairo_restore(canvas->cr);
}

/* A line of legend: any bars, the prior's own curve if it has one, and the curve that it is
 * compared with. Returns the rest of `area`. */
static TslRect draw_legend(TslCanvas *canvas, TslRect area, bool has_bars, bool has_own,
                           const char *other)
{
    TslRect line = {area.x, area.y, area.width, TSL_LINE};

    if (has_own)
        tsl_legend_add(canvas, &line, TSL_KEY_LINE, canvas->theme.ink, _("prior"));
    tsl_legend_add(canvas, &line, TSL_KEY_LINE, canvas->theme.accent, other);
    if (has_bars)
        tsl_legend_add(canvas, &line, TSL_KEY_PATCH,
                       tsl_colour_fade(canvas->theme.ink, TSL_BAR_OPACITY), _("sample"));
    return (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE};
}

static TslDensity density_of(const TslLawSetup *setup)
{
    const TslPriorParts prior = tsl_law_setup_parts(setup);

    return tsl_density_make(prior.potential, tsl_law_setup_source(setup, TSL_KIND_SIGNAL).shape,
                            !tsl_prior_has_means(&prior));
}

void tsl_prior_sample_plot_potential(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslDensity density = density_of(&((const TslPriorSample *)sample)->setup);
    const TslAxes axes =
        tsl_axes_draw(canvas, draw_legend(canvas, area, false, true, _("Gaussian")),
                      (TslAxis){{-TSL_BOUNDED_RANGE, TSL_BOUNDED_RANGE}, .title = "t"},
                      (TslAxis){{-0.1, GREATEST_COST}, .title = _("Cost (nats)")});
    Curve cost;
    Curve square;

    for (size_t node = 0; node <= N_NODES; node++) {
        cost.of[node] = tsl_density_cost(&density, node_at(axes.x.range, node));
        square.of[node] = pow(node_at(axes.x.range, node), 2) / 2;
    }
    draw_curve(canvas, &axes, &square, canvas->theme.accent, 1.4);
    draw_curve(canvas, &axes, &cost, canvas->theme.ink, 2);
}

void tsl_prior_sample_plot_spectrum(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslLawSetup *setup = &((const TslPriorSample *)sample)->setup;
    const TslSourceModel source = tsl_law_setup_source(setup, TSL_KIND_SIGNAL);
    const TslAxes axes =
        tsl_axes_draw(canvas, draw_legend(canvas, area, false, true, _("white noise")),
                      (TslAxis){{0, 0.5}, .title = _("Cycles a sample")},
                      (TslAxis){{-36, 36}, .title = _("Power (dB)")});
    Curve power;

    tsl_filter_spectrum(tsl_law_setup_parts(setup).law, source.order, source.filter[0], N_NODES + 1,
                        power.of);
    for (size_t node = 0; node <= N_NODES; node++)
        power.of[node] = 10 * log10(power.of[node]);
    draw_curve(canvas, &axes, &(Curve){0}, canvas->theme.accent, 1.4);
    draw_curve(canvas, &axes, &power, canvas->theme.ink, 2);
}

static GArray *list_values(const TslSourceDraw *signal, bool takes_steps)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));

    for (size_t site = 1; site < signal->grid.width; site++) {
        const double value =
            (double)signal->values[site] - (takes_steps ? (double)signal->values[site - 1] : 0);
        g_array_append_val(values, value);
    }
    return values;
}

static void draw_classes(TslCanvas *canvas, const TslAxes *axes, const TslSourceModel *source)
{
    TslSourceEstimate law = {.n_classes = source->n_classes};

    for (size_t k = 0; k < source->n_classes; k++)
        law.classes[k] =
            (TslClass){source->mean[k], source->variance[k], .share = source->weight[k]};
    tsl_canvas_push_clip(canvas, axes->frame);
    tsl_histogram_draw_classes(canvas, axes, &law);
    cairo_restore(canvas->cr);
}

static void draw_density(TslCanvas *canvas, const TslAxes *axes, const TslDensity *density,
                         double scale)
{
    Curve curve;

    for (size_t node = 0; node <= N_NODES; node++)
        curve.of[node] = tsl_density_at(density, node_at(axes->x.range, node) / scale) / scale;
    draw_curve(canvas, axes, &curve, canvas->theme.ink, 1.4);
}

/* It is of the signal, which is drawn exactly and is far longer than what is shown of it. */
void tsl_prior_sample_plot_histogram(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslLawSetup *setup = &((const TslPriorSample *)sample)->setup;
    const TslPriorParts prior = tsl_law_setup_parts(setup);
    const TslSourceModel source = tsl_law_setup_source(setup, TSL_KIND_SIGNAL);
    const bool takes_steps = prior.domain == TSL_DOMAIN_DIFFERENCES;
    g_autoptr(GArray) values = list_values(((const TslPriorSample *)sample)->signal, takes_steps);
    const double mean = gsl_stats_mean(&g_array_index(values, double, 0), 1, values->len);
    const double deviation = gsl_stats_sd(&g_array_index(values, double, 0), 1, values->len);
    /* Ties between values or between variances leave no density in closed form. */
    const bool has_classes = source.n_classes > 0 && source.smoothness == 0 && !source.is_walk;
    const bool has_density = tsl_prior_has_potential(&prior) && source.alpha == 0;
    const double reach = source.n_classes > 0 ? 0.6 - source.mean[0] + 2 * sqrt(source.variance[0])
                                              : REACH * deviation;
    const TslAxes axes = tsl_histogram_draw(
        canvas, draw_legend(canvas, area, true, has_classes || has_density, _("Gaussian")), values,
        (TslAxis){{-reach, reach},
                  .title = takes_steps ? _("Step of the signal") : _("Value of the signal")});
    Curve bell;

    for (size_t node = 0; node <= N_NODES; node++)
        bell.of[node] = gsl_ran_gaussian_pdf(node_at(axes.x.range, node) - mean, deviation);
    if (has_classes)
        draw_classes(canvas, &axes, &source);
    draw_curve(canvas, &axes, &bell, canvas->theme.accent, 1.4);
    if (has_density) {
        const TslDensity density = density_of(setup);
        draw_density(canvas, &axes, &density, sqrt(source.gain));
    }
}
