/* The samples themselves: labels, the image and the signal. */
#include <glib/gi18n-lib.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>

#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/priors/tsl-prior-panels.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-colour-bar.h"
#include "solver/tsl-maps.h"

#define SAMPLES_SHOWN 300

/* Standard deviations from grey to black or white. */
#define CONTRAST 2.8

/* Draws the plane as large as leaves room for a line of text, and returns that line. */
static TslRect draw_square(TslCanvas *canvas, const TslPlane *plane, TslRect area)
{
    const double side = floor(fmin(area.width, area.height - TSL_CAPTION_HEIGHT));

    tsl_tile_draw(canvas, plane,
                  (TslRect){0, 0, (double)plane->grid.width, (double)plane->grid.height},
                  (TslRect){area.x, area.y, side, side}, 1);
    return (TslRect){area.x, area.y + side + 2, area.width, TSL_CAPTION_HEIGHT - 2};
}

static void draw_note(TslCanvas *canvas, TslRect line, const char *text)
{
    tsl_canvas_text(canvas, (TslPoint){line.x, tsl_rect_centre(line).y},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = fmax(line.width, 1)}, text);
}

void tsl_prior_sample_plot_labels(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslSourceDraw *image = ((const TslPriorSample *)sample)->image;
    g_autofree char *note =
        g_strdup_printf(_("%.0f%% of neighbours agree"), 100 * tsl_source_draw_agreement(image));

    draw_note(canvas, draw_square(canvas, &(TslPlane){image->grid, .labels = image->labels}, area),
              note);
}

void tsl_prior_sample_plot_contours(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslSourceDraw *image = ((const TslPriorSample *)sample)->image;
    TslSource source = {.labels = image->labels};

    tsl_add_maps(image->grid, TSL_MAX_CLASSES, true, false, &source, NULL);

    const TslPlane plane = {image->grid, .shading = TSL_SHADING_MARKS, .labels = source.contours};
    draw_note(canvas, draw_square(canvas, &plane, area), _("Where the label changes"));
    source.labels = NULL;
    tsl_source_clear(&source);
}

void tsl_prior_sample_plot_variances(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslSourceDraw *image = ((const TslPriorSample *)sample)->image;
    const TslPlane plane = {image->grid, image->variances,
                            tsl_whole_decades(tsl_measure_range(image->grid, image->variances,
                                                                tsl_grid_sites(image->grid), 0.01)),
                            .gain = 1, .shading = TSL_SHADING_LOG_HEAT};

    tsl_colour_bar_draw(canvas, &plane, draw_square(canvas, &plane, area));
}

/* Classes have a range of their own, so that their greys hold still while regions come and go. */
static TslRange range_of_classes(const TslLawSetup *setup, double n_deviations)
{
    const double reach = tsl_law_setup_source(setup, TSL_KIND_IMAGE).mean[0] -
                         n_deviations * setup->knobs[TSL_KNOB_SPREAD];

    return (TslRange){reach, -reach};
}

static TslRange range_of_greys(const TslSourceDraw *image)
{
    const size_t n_sites = tsl_grid_sites(image->grid);
    const double mean = gsl_stats_float_mean(image->values, 1, n_sites);
    const double reach = CONTRAST * gsl_stats_float_sd_m(image->values, 1, n_sites, mean);

    return (TslRange){mean - reach, mean + reach};
}

void tsl_prior_sample_plot_image(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslSourceDraw *image = ((const TslPriorSample *)sample)->image;
    const TslPlane plane = {
        image->grid, image->values,
        .range = image->labels ? range_of_classes(&((const TslPriorSample *)sample)->setup, 2)
                               : range_of_greys(image)};
    g_autofree char *black = tsl_format_number(plane.range.low);
    g_autofree char *white = tsl_format_number(plane.range.high);
    g_autofree char *note = g_strdup_printf(_("Black is %s; white is %s"), black, white);

    draw_note(canvas, draw_square(canvas, &plane, area), note);
}

static TslRange range_of_trace(const TslSourceDraw *signal)
{
    TslRange range = TSL_RANGE_EMPTY;

    for (size_t site = 0; site < SAMPLES_SHOWN; site++)
        tsl_range_include(&range, (double)signal->values[site]);
    return tsl_range_pad(range, 0.06);
}

void tsl_prior_sample_plot_signal(TslCanvas *canvas, gconstpointer sample, TslRect area)
{
    const TslSourceDraw *signal = ((const TslPriorSample *)sample)->signal;
    const TslPlane plane = {signal->grid, signal->values,
                            signal->labels
                                ? range_of_classes(&((const TslPriorSample *)sample)->setup, 3.5)
                                : range_of_trace(signal),
                            .gain = 1, .labels = signal->labels};
    const TslRect lane = {area.x + 4, area.y, area.width - TSL_LANE_SCALE_WIDTH - 4,
                          area.height - TSL_X_AXIS_HEIGHT};

    tsl_lane_draw(canvas, &plane, (TslRect){0, 0, SAMPLES_SHOWN, 1}, lane, canvas->theme.ink);
    tsl_lane_draw_scale(canvas, &plane, lane, TSL_LANE_SCALE_WIDTH - 5);
    tsl_axes_draw_x(canvas, &(TslAxes){{{0, SAMPLES_SHOWN}, _("Sample"), true}, .frame = lane});
}
