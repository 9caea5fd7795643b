/* The histograms are of the linear estimate, which owes nothing to the classes. Those of the
 * sources themselves are pulled toward the class means, and would flatter any fit. */
#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_randist.h>
#include <math.h>

#include "plot/scene/tsl-histogram.h"
#include "plot/scene/tsl-points.h"
#include "priors/tsl-potential.h"

#define MOST_PANELS 16
#define PANEL_HEIGHT 84.0

/* Nodes on each side, over three standard deviations, to widen a law by the noise. */
#define NOISE_NODES 12

static size_t count_panels(const TslScene *scene)
{
    return MIN(tsl_scene_estimate(scene)->n_sources, MOST_PANELS);
}

/* No linear estimate holds one source alone where there are more sources than channels. */
static double histograms_height(const TslScene *scene)
{
    if (tsl_scene_estimate(scene)->n_sources > tsl_scene_result(scene)->plan->rank ||
        tsl_scene_prior(scene).domain == TSL_DOMAIN_FREQUENCY || !tsl_scene_has_sources(scene) ||
        tsl_scene_is_room(scene))
        return 0;
    return 2 * TSL_LINE + PANEL_HEIGHT * (double)count_panels(scene);
}

static GArray *sample_source(const TslScene *scene, size_t source)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const double *weights = estimate->unmixing + source * estimate->n_channels;
    GArray *values = tsl_points_project(scene, weights);
    double offset = 0;

    for (size_t i = 0; !tsl_scene_result(scene)->domain_points && i < estimate->n_channels; i++)
        offset += weights[i] * estimate->offset[i];
    for (size_t i = 0; i < values->len; i++)
        g_array_index(values, double, i) -= offset;
    return values;
}

/* A law whose scale follows the neighbours has no density of its own. */
static bool has_density(const TslScene *scene, const TslSourceEstimate *source)
{
    return tsl_scene_prior(scene).law == TSL_LAW_POTENTIAL && source->power > 0 &&
           source->alpha == 0;
}

static void draw_potential(TslCanvas *canvas, const TslAxes *axes, const TslPriorParts *prior,
                           const TslSourceEstimate *source)
{
    const TslDensity law =
        tsl_density_make(prior->potential, source->shape, !tsl_prior_has_means(prior));
    const double scale = sqrt(source->gain * source->power);
    const double node_step = 3.0 / NOISE_NODES;
    const TslRange range = axes->x.range;

    for (int step = 0; step <= (int)axes->frame.width; step++) {
        const double value = range.low + (range.high - range.low) * step / axes->frame.width;
        double density = 0;

        for (int node = -NOISE_NODES; node <= NOISE_NODES; node++) {
            const double t =
                (value - source->location + node * node_step * sqrt(source->noise)) / scale;

            density += node_step * gsl_ran_ugaussian_pdf(node * node_step) / scale *
                       tsl_density_at(&law, source->is_mirrored ? -t : t);
        }
        const TslPoint point = tsl_axes_point(axes, value, fmin(density, 2 * axes->y.range.high));
        cairo_line_to(canvas->cr, point.x, point.y);
    }
    tsl_canvas_stroke(canvas, canvas->theme.ink, 1.2);
}

static const char *title_of_values(const TslScene *scene)
{
    if (!tsl_scene_result(scene)->domain_points)
        return _("Unmixed value");
    return tsl_scene_prior(scene).domain == TSL_DOMAIN_DIFFERENCES ? _("Unmixed difference")
                                                                   : _("Unmixed coefficient");
}

static void draw_panel(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area,
                       const char *x_title)
{
    const TslRange shown = tsl_range_pad(scene->view.source_ranges[source], 0.3);
    const TslPriorParts prior = tsl_scene_prior(scene);
    const TslSourceEstimate *fit = &tsl_scene_estimate(scene)->sources[source];
    g_autoptr(GArray) values = sample_source(scene, source);
    const TslScene last = tsl_scene_for_axes(scene);
    g_autoptr(GArray) final = scene->finale ? sample_source(&last, source) : g_array_ref(values);
    const TslRange range = tsl_scene_result(&last)->domain_points
                               ? tsl_points_reach(final)
                               : (TslRange){fmax(shown.low, -6), fmin(shown.high, 6)};
    const TslColour colour = tsl_theme_source(&canvas->theme, source);
    g_autofree char *symbol = tsl_source_label(scene, source);
    const TslAxes axes =
        tsl_histogram_draw_axes(canvas, area, final, (TslAxis){range, .title = x_title});

    tsl_histogram_draw_bars(canvas, &axes, values);
    tsl_histogram_draw_classes(canvas, &axes, fit);
    tsl_canvas_push_clip(canvas, axes.frame);
    if (has_density(scene, fit))
        draw_potential(canvas, &axes, &prior, fit);
    cairo_restore(canvas->cr);
    tsl_canvas_text(canvas, (TslPoint){axes.frame.x + axes.frame.width, axes.frame.y + 4},
                    (TslTextStyle){.align = TSL_ALIGN_END, .colour = &colour}, symbol);
}

static void draw_histograms(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const size_t n_panels = count_panels(scene);
    const double height = floor((area.height - 2 * TSL_LINE) / (double)n_panels);
    const TslSourceEstimate *first = &tsl_scene_estimate(scene)->sources[0];
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};

    tsl_legend_add(canvas, &legend, TSL_KEY_PATCH,
                   tsl_colour_fade(canvas->theme.ink, TSL_BAR_OPACITY), _("data"));
    if (first->n_classes > 0 || has_density(scene, first))
        tsl_legend_add(canvas, &legend, TSL_KEY_LINE, canvas->theme.ink, _("fit"));
    tsl_legend_add_classes(canvas, scene, &legend);

    for (size_t source = 0; source < n_panels; source++) {
        const bool is_last = source + 1 == n_panels;
        const TslRect panel = {area.x, area.y + TSL_LINE + height * (double)source, area.width,
                               height + (is_last ? TSL_LINE : 0)};
        draw_panel(canvas, scene, source, panel, is_last ? title_of_values(scene) : NULL);
    }
}

const TslPlot tsl_plot_histograms = {
    .name = "histograms",
    .title = N_("Histograms and Fits"),
    .help = N_("Each source after plain unmixing, under the law that was fitted to it"),
    .height = histograms_height,
    .draw = draw_histograms,
};
