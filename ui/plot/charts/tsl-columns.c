#include "plot/charts/tsl-columns.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-matrix.h"

/* The bands of an image, or the channels of anything, above which they read best as a line. */
#define FEW_BANDS 12
#define FEW_CHANNELS 64

#define N_NAMED 3
#define WIDEST_BAR 44.0

bool tsl_columns_are_spectra(const TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);

    return dataset->n_data > (dataset->grid.kind == TSL_KIND_IMAGE ? FEW_BANDS : FEW_CHANNELS);
}

bool tsl_columns_are_materials(const TslScene *scene)
{
    return tsl_scene_prior(scene).law == TSL_LAW_NON_NEGATIVE &&
           tsl_scene_dataset(scene)->n_data > 3;
}

static double weight_of(const TslScene *scene, size_t row, size_t source)
{
    const TslEstimate *estimate = tsl_scene_amounts(scene)->estimate;

    return tsl_mixing_entry(estimate, row * estimate->n_sources + source);
}

static TslAxis weight_axis(const TslScene *scene, size_t first, size_t count)
{
    const TslScene last = tsl_scene_for_axes(scene);
    TslRange range = {0, 0};

    for (size_t row = 0; row < tsl_scene_dataset(scene)->n_data; row++)
        for (size_t source = first; source < first + count; source++)
            tsl_range_include(&range, weight_of(&last, row, source));
    return (TslAxis){tsl_range_pad(range, 0.04), .title = _("Entry of A")};
}

/* Numbers count the channels that are off too, so that a band keeps its place. */
static bool place_channels(const TslDataset *dataset, double *numbers, double *places)
{
    bool has_wavelengths = true;
    size_t number = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        has_wavelengths &= dataset->data[row]->wavelength > 0;
    for (size_t i = 0, row = 0; row < dataset->n_data; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        number += channel->role == TSL_ROLE_DATA;
        if (channel == dataset->data[row]) {
            numbers[row] = (double)number;
            places[row++] = has_wavelengths ? channel->wavelength : (double)number;
        }
    }
    return has_wavelengths;
}

void tsl_bands_draw_axes(TslCanvas *canvas, const TslDataset *dataset, TslRect area, TslAxis y,
                         TslBands *bands)
{
    const bool has_wavelengths = place_channels(dataset, bands->numbers, bands->places);
    g_autofree char *wavelength =
        dataset->wavelength_unit ? g_strdup_printf(_("Wavelength (%s)"), dataset->wavelength_unit)
                                 : g_strdup(_("Wavelength"));
    TslAxis across = {TSL_RANGE_EMPTY, has_wavelengths ? wavelength : _("Channel"),
                      .whole = !has_wavelengths};

    for (size_t row = 0; row < dataset->n_data; row++)
        tsl_range_include(&across.range, bands->places[row]);
    across.range = tsl_range_pad(across.range,
                                 dataset->n_data > FEW_BANDS ? 0 : 0.5 / (double)dataset->n_data);
    bands->count = dataset->n_data;
    bands->axes = tsl_axes_draw(canvas, area, across, y);
    bands->axes.x.title = NULL;
}

void tsl_bands_draw_line(TslCanvas *canvas, const TslBands *bands, const double *values,
                         TslColour colour, double width)
{
    tsl_canvas_push_clip(canvas, bands->axes.frame);
    for (size_t row = 0; row < bands->count; row++) {
        const TslPoint point = tsl_axes_point(&bands->axes, bands->places[row], values[row]);

        if (row > 0 && bands->numbers[row] > bands->numbers[row - 1] + 1)
            cairo_new_sub_path(canvas->cr);
        if (isfinite(point.y))
            cairo_line_to(canvas->cr, point.x, point.y);
    }
    tsl_canvas_stroke(canvas, colour, width);
    cairo_restore(canvas->cr);
}

void tsl_bands_draw_dots(TslCanvas *canvas, const TslBands *bands, const double *values,
                         TslColour colour)
{
    const double radius = CLAMP(0.3 * bands->axes.frame.width / (double)bands->count, 1, 2.5);

    tsl_canvas_set_colour(canvas, colour);
    for (size_t row = 0; row < bands->count; row++) {
        const TslPoint point = tsl_axes_point(&bands->axes, bands->places[row], values[row]);

        if (isfinite(point.y))
            cairo_arc(canvas->cr, point.x, point.y, radius, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
}

static void draw_interval(TslCanvas *canvas, const TslBands *bands, const TslEstimate *estimate,
                          size_t source)
{
    const TslInterval *intervals = estimate->mixing_intervals + source;

    tsl_canvas_push_clip(canvas, bands->axes.frame);
    for (size_t row = 1; row < bands->count; row++) {
        for (size_t corner = 0; corner < 4 && bands->numbers[row] == bands->numbers[row - 1] + 1;
             corner++) {
            const size_t at = row - (corner == 0 || corner == 3);
            const TslInterval interval = intervals[at * estimate->n_sources];
            const TslPoint point = tsl_axes_point(&bands->axes, bands->places[at],
                                                  corner < 2 ? interval.low : interval.high);

            cairo_line_to(canvas->cr, point.x, point.y);
        }
        cairo_new_sub_path(canvas->cr);
    }
    tsl_canvas_set_colour(canvas, tsl_colour_fade(tsl_theme_source(&canvas->theme, source), 0.3));
    cairo_fill(canvas->cr);
    cairo_restore(canvas->cr);
}

static void draw_truth(TslCanvas *canvas, const TslBands *bands, const TslScene *scene,
                       size_t source)
{
    const double scale = tsl_scene_amount_scale(scene, source);
    double weights[TSL_MAX_CHANNELS];

    for (size_t row = 0; row < bands->count; row++)
        weights[row] = scale * tsl_scene_true_mixing(scene, row, source);
    cairo_set_dash(canvas->cr, (const double[]){3}, 1, 0);
    tsl_bands_draw_line(canvas, bands, weights, tsl_colour_fade(canvas->theme.ink, 0.7), 1);
    cairo_set_dash(canvas->cr, NULL, 0, 0);
}

void tsl_columns_draw_spectra(TslCanvas *canvas, const TslScene *scene, size_t first, size_t count,
                              TslRect area)
{
    TslBands bands;
    double weights[TSL_MAX_CHANNELS];

    tsl_bands_draw_axes(canvas, tsl_scene_dataset(scene), area, weight_axis(scene, first, count),
                        &bands);
    for (size_t source = first; source < first + count; source++) {
        if (tsl_scene_estimate(scene)->mixing_intervals)
            draw_interval(canvas, &bands, tsl_scene_amounts(scene)->estimate, source);
        for (size_t row = 0; row < bands.count; row++)
            weights[row] = weight_of(scene, row, source);
        tsl_bands_draw_line(canvas, &bands, weights, tsl_theme_source(&canvas->theme, source), 1.5);
        if (tsl_scene_has_truth(scene) && tsl_columns_are_materials(scene))
            draw_truth(canvas, &bands, scene, source);
    }
}

static char *name_strongest(const TslScene *scene, size_t source)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_named[TSL_MAX_CHANNELS] = {0};

    for (size_t i = 0; i < MIN(N_NAMED, (dataset->n_data + 1) / 2); i++) {
        size_t best = 0;

        for (size_t row = 1; row < dataset->n_data; row++)
            if (is_named[best] || (!is_named[row] && fabs(weight_of(scene, row, source)) >
                                                         fabs(weight_of(scene, best, source))))
                best = row;
        is_named[best] = true;
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               tsl_channel_title(dataset->data[best]));
    }
    return g_strdup_printf(strspn(names->str, "0123456789, ") == names->len
                               ? _("Most in channels %s")
                               : _("Most in %s"),
                           names->str);
}

static bool names_fit(TslCanvas *canvas, const TslDataset *dataset, double width)
{
    for (size_t row = 0; row < dataset->n_data; row++)
        if (tsl_canvas_text_width(canvas, tsl_channel_title(dataset->data[row])) + 4 >
            width / (double)dataset->n_data)
            return false;
    return true;
}

/* Under each bar where they fit, and else only those of the strongest. */
static void name_bars(TslCanvas *canvas, const TslScene *scene, size_t source, const TslAxes *axes)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const TslRect frame = axes->frame;
    g_autofree char *strongest = name_strongest(scene, source);
    TslAxes numbered = *axes;

    numbered.x.title = strongest;
    numbered.x.is_bare = false;
    if (!names_fit(canvas, dataset, frame.width)) {
        tsl_axes_draw_x(canvas, &numbered);
        return;
    }
    for (size_t row = 0; row < dataset->n_data; row++)
        tsl_canvas_text(canvas,
                        (TslPoint){tsl_axes_point(axes, (double)row + 1, 0).x,
                                   frame.y + frame.height + 0.75 * TSL_LINE},
                        (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_CENTRE},
                        tsl_channel_title(dataset->data[row]));
}

void tsl_column_draw_bars(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area)
{
    const size_t n_channels = tsl_scene_dataset(scene)->n_data;
    const TslAxes axes = tsl_axes_draw(
        canvas, area,
        (TslAxis){{0.5, (double)n_channels + 0.5}, "", .whole = true, .is_bare = true},
        weight_axis(scene, source, 1));
    const double width = fmin(0.7 * axes.frame.width / (double)n_channels, WIDEST_BAR);

    name_bars(canvas, scene, source, &axes);
    for (size_t row = 0; row < n_channels; row++) {
        const TslPoint foot = tsl_axes_point(&axes, (double)row + 1, 0);
        const double top = tsl_axes_point(&axes, 0, weight_of(scene, row, source)).y;

        if (isfinite(top))
            tsl_canvas_fill(
                canvas, (TslRect){foot.x - width / 2, fmin(top, foot.y), width, fabs(top - foot.y)},
                tsl_theme_source(&canvas->theme, source));
    }
}
