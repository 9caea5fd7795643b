#include "plot/pictures/tsl-lane.h"

#include <math.h>

#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-rows.h"

#define BAND_STRIP 4.0
#define BAND_OPACITY 0.14
#define DEVIATION_OPACITY 0.3
#define BUNDLE_OPACITY 0.22
#define BEFORE_OPACITY 0.75

/* Of labels or variances, over a spectrogram. */
#define OVERLAY_OPACITY 0.62

/* Samples for each pixel above which a line through them is slow, and no truer than columns. */
#define DENSE 1.5

#define N_CHAINS 8

static double level_of(const TslPlane *plane, TslRect area, float value)
{
    const double part = tsl_range_part(plane->range, (double)value);

    return area.y + 1 + (area.height - BAND_STRIP - 2) * (1 - CLAMP(part, -1, 2));
}

/* From the least to the greatest of some samples, each widened by its entry in `margins` if that is
 * not NULL. NaN is passed over. */
static TslRange find_span(const float *values, const float *margins, size_t first, size_t end)
{
    /* Separate chains, which the compiler makes one vector. */
    float least[N_CHAINS];
    float most[N_CHAINS];
    TslRange span = TSL_RANGE_EMPTY;
    size_t site = first;

    for (size_t k = 0; k < N_CHAINS; k++) {
        least[k] = INFINITY;
        most[k] = -INFINITY;
    }
    for (; site + N_CHAINS <= end; site += N_CHAINS) {
        const float *widths = margins ? margins + site : (const float[N_CHAINS]){0};

        for (size_t k = 0; k < N_CHAINS; k++) {
            least[k] = MIN(values[site + k] - widths[k], least[k]);
            most[k] = MAX(values[site + k] + widths[k], most[k]);
        }
    }
    for (; site < end; site++) {
        least[0] = MIN(values[site] - (margins ? margins[site] : 0), least[0]);
        most[0] = MAX(values[site] + (margins ? margins[site] : 0), most[0]);
    }
    for (size_t k = 0; k < N_CHAINS; k++)
        span = (TslRange){MIN((double)least[k], span.low), MAX((double)most[k], span.high)};
    return span;
}

TslPlane tsl_lane_fit(TslPlane plane, TslRect window)
{
    const size_t first = (size_t)window.x;
    const size_t end = MIN((size_t)(window.x + window.width) + 1, plane.grid.width);

    if (!tsl_plane_is_trace(&plane) || plane.is_source || end - first == plane.grid.width)
        return plane;

    const TslRange own = find_span(plane.values, NULL, first, end);
    const TslRange before = plane.before ? find_span(plane.before, NULL, first, end) : own;
    /* The plane's own range leaves glitches out. */
    const TslRange span = {fmax(fmin(own.low, before.low), plane.range.low),
                           fmin(fmax(own.high, before.high), plane.range.high)};

    if (span.low < span.high)
        plane.range = span;
    return plane;
}

/* One outline around columns that have their tops and bottoms in `spans`. */
static void outline_columns(cairo_t *cr, const TslRange *spans, size_t count, double left,
                            double pixel)
{
    cairo_move_to(cr, left, spans[0].low);
    for (size_t i = 0; i < count; i++)
        cairo_line_to(cr, left + pixel * ((double)i + 0.5), spans[i].low);
    cairo_line_to(cr, left + pixel * (double)count, spans[count - 1].high);
    for (size_t i = count; i-- > 0;)
        cairo_line_to(cr, left + pixel * ((double)i + 0.5), spans[i].high);
    cairo_close_path(cr);
}

/* For a vector file, where an outline is the smallest. */
static void fill_outlines(cairo_t *cr, const TslRange *spans, size_t count, double left,
                          double pixel)
{
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && spans[end].low <= spans[end].high;)
            end++;
        if (end > first)
            outline_columns(cr, spans + first, end - first, left + pixel * (double)first, pixel);
    }
    cairo_fill(cr);
}

/* Cairo takes many times as long over as many rectangles, when their ends lie within pixels. */
static void fill_pixels(TslCanvas *canvas, const TslRange *spans, size_t count, TslRect area,
                        double pixel)
{
    const TslPoint corner = tsl_canvas_snap(canvas, (TslPoint){area.x, area.y});
    const int height = (int)ceil(area.height / pixel) + 1;
    g_autoptr(cairo_surface_t) mask =
        cairo_image_surface_create(CAIRO_FORMAT_A8, (int)count, height);
    uint8_t *cover = cairo_image_surface_get_data(mask);
    const size_t stride = (size_t)cairo_image_surface_get_stride(mask);

    for (size_t column = 0; cover && column < count; column++) {
        if (!(spans[column].low <= spans[column].high))
            continue;

        const double top = CLAMP((spans[column].low - corner.y) / pixel, 0, height);
        const double bottom = CLAMP((spans[column].high - corner.y) / pixel, 0, height);
        for (int y = (int)top; y < bottom; y++)
            cover[(size_t)y * stride + column] =
                (uint8_t)(UINT8_MAX * (MIN(y + 1, bottom) - MAX(y, top)));
    }
    cairo_surface_mark_dirty(mask);
    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, corner.x, corner.y);
    cairo_scale(canvas->cr, pixel, pixel);
    cairo_mask_surface(canvas->cr, mask, 0, 0);
    cairo_restore(canvas->cr);
}

static void draw_columns(TslCanvas *canvas, const TslPlane *plane, const float *margins,
                         TslRect window, TslRect area)
{
    const bool is_vector = tsl_canvas_is_vector(canvas);
    const double pixel = (is_vector ? 2 : 1) / tsl_canvas_scale(canvas);
    const size_t n_columns = (size_t)(area.width / pixel);
    const double per_column = window.width / (double)n_columns;
    g_autofree TslRange *spans = g_new(TslRange, n_columns);

    for (size_t column = 0; column < n_columns; column++) {
        /* Neighbouring columns share a sample, which joins them up. */
        const size_t first = (size_t)(window.x + per_column * (double)column);
        const size_t end = (size_t)(window.x + per_column * (double)(column + 1)) + 1;
        const TslRange span = find_span(plane->values, margins, first, MIN(end, plane->grid.width));
        const double from = level_of(plane, area, (float)span.low);
        const double to = level_of(plane, area, (float)span.high);

        spans[column] = span.low > span.high ? TSL_RANGE_EMPTY
                                             : (TslRange){MIN(from, to) - 0.6, MAX(from, to) + 0.6};
    }
    if (is_vector)
        fill_outlines(canvas->cr, spans, n_columns, area.x, pixel);
    else if (area.height > 0)
        fill_pixels(canvas, spans, n_columns, area, pixel);
}

static double place_of(TslRect window, TslRect area, size_t site)
{
    return area.x + area.width * ((double)site + 0.5 - window.x) / window.width;
}

static void draw_ribbon(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const size_t end = MIN((size_t)(window.x + window.width) + 2, plane->grid.width);

    for (size_t site = (size_t)fmax(window.x - 1, 0); site + 1 < end; site++) {
        const float *values = plane->values + site;
        const float *margins = plane->deviations + site;
        const double left = place_of(window, area, site);
        const double right = place_of(window, area, site + 1);

        if (!isfinite(values[0] + values[1] + margins[0] + margins[1]))
            continue;
        cairo_move_to(canvas->cr, left, level_of(plane, area, values[0] - margins[0]));
        cairo_line_to(canvas->cr, left, level_of(plane, area, values[0] + margins[0]));
        cairo_line_to(canvas->cr, right, level_of(plane, area, values[1] + margins[1]));
        cairo_line_to(canvas->cr, right, level_of(plane, area, values[1] - margins[1]));
    }
    cairo_fill(canvas->cr);
}

static void draw_line(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const size_t end = MIN((size_t)(window.x + window.width) + 2, plane->grid.width);

    for (size_t site = (size_t)fmax(window.x - 1, 0); site < end; site++) {
        const double x = place_of(window, area, site);

        if (isnan(plane->values[site]))
            cairo_new_sub_path(canvas->cr);
        else
            cairo_line_to(canvas->cr, x, level_of(plane, area, plane->values[site]));
    }
    cairo_set_line_width(canvas->cr, 1.2);
    cairo_stroke(canvas->cr);
}

static void draw_bands(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const TslPlane labels = {.grid = plane->grid, .labels = plane->labels};
    const TslRect strip = {area.x, area.y + area.height - BAND_STRIP, area.width, BAND_STRIP};

    tsl_tile_draw(canvas, &labels, window, area, plane->values ? BAND_OPACITY : 1);
    tsl_tile_draw(canvas, &labels, window, strip, 1);
}

/* One line in each column of pixels that holds a mark, which averaging would wash out. */
static void draw_marks(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const size_t end = MIN((size_t)(window.x + window.width) + 1, plane->grid.width);
    double last = -1;

    for (size_t site = (size_t)window.x; site < end; site++) {
        if (!plane->labels[site])
            continue;

        const double x = floor(place_of(window, area, site));
        if (x != last)
            tsl_canvas_fill(canvas, (TslRect){x, area.y, 1, area.height}, canvas->theme.ink);
        last = x;
    }
}

static void draw_time_frequency(TslCanvas *canvas, const TslPlane *plane, TslRect window,
                                TslRect area)
{
    const double hop = (double)plane->hop;
    const TslRect frames = {(window.x - 0.5) / hop + 0.5, 0.5, window.width / hop, hop};
    const TslPlane under = {plane->grid, plane->spectrogram, plane->spectrogram_range,
                            .shading = TSL_SHADING_LOG_GREY};

    /* The lowest frequency is the first row, and goes at the bottom. */
    cairo_translate(canvas->cr, 0, 2 * area.y + area.height);
    cairo_scale(canvas->cr, 1, -1);
    if (under.values)
        tsl_tile_draw(canvas, &under, frames, area, 1);
    tsl_tile_draw(canvas, plane, frames, area, under.values ? OVERLAY_OPACITY : 1);
}

static void draw_trace(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                       TslColour colour)
{
    const bool is_dense = window.width > DENSE * area.width * tsl_canvas_scale(canvas);

    tsl_canvas_set_colour(canvas, tsl_colour_fade(colour, DEVIATION_OPACITY));
    if (plane->deviations && is_dense)
        draw_columns(canvas, plane, plane->deviations, window, area);
    else if (plane->deviations)
        draw_ribbon(canvas, plane, window, area);

    tsl_canvas_set_colour(canvas, colour);
    if (is_dense)
        draw_columns(canvas, plane, NULL, window, area);
    else
        draw_line(canvas, plane, window, area);
}

TslColour tsl_colour_of_before(const TslTheme *theme)
{
    return tsl_colour_fade(theme->dark ? (TslColour){1, 0.55, 0.35, 1}
                                       : (TslColour){0.9, 0.38, 0.1, 1},
                           BEFORE_OPACITY);
}

static void draw_companions(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area)
{
    const TslPlane before = {plane->grid, plane->before, .range = plane->range};

    if (plane->before)
        draw_trace(canvas, &before, window, area, tsl_colour_of_before(&canvas->theme));
    for (size_t row = 0; plane->bundle && row < plane->bundle->n_data; row++) {
        const TslPlane channel = tsl_lane_fit(tsl_plane_of_channel(plane->bundle, row), window);
        draw_trace(canvas, &channel, window, area,
                   tsl_colour_fade(canvas->theme.ink, BUNDLE_OPACITY));
    }
}

void tsl_lane_draw(TslCanvas *canvas, const TslPlane *plane, TslRect window, TslRect area,
                   TslColour colour)
{
    tsl_canvas_fill(canvas, area, tsl_colour_fade(canvas->theme.ink, 0.035));
    if (tsl_plane_is_empty(plane) || area.width < 1)
        return;

    tsl_canvas_push_clip(canvas, area);
    if (plane->hop > 0)
        draw_time_frequency(canvas, plane, window, area);
    else if (plane->shading == TSL_SHADING_MARKS)
        draw_marks(canvas, plane, window, area);
    else if (plane->shading != TSL_SHADING_GREY)
        tsl_tile_draw(canvas, plane, window, area, 1);
    else if (plane->labels)
        draw_bands(canvas, plane, window, area);
    draw_companions(canvas, plane, window, area);
    if (tsl_plane_is_trace(plane))
        draw_trace(canvas, plane, window, area, colour);
    cairo_restore(canvas->cr);
}

static double level_of_tick(const TslPlane *plane, TslRect area, double tick)
{
    if (plane->hop > 0)
        return area.y + area.height * (1 - tick / plane->top_frequency);
    return level_of(plane, area, (float)((tick - plane->origin) / plane->gain));
}

/* Returns how many of the ticks have room. It only counts them if `canvas` is NULL. */
static size_t draw_ticks(TslCanvas *canvas, const TslPlane *plane, TslTicks ticks, TslRect area,
                         double width)
{
    const double right = area.x + area.width;
    double free_below = area.y + area.height - (plane->hop > 0 ? 0 : BAND_STRIP);
    size_t count = 0;

    for (size_t i = 0; i < ticks.count; i++) {
        const double level = level_of_tick(plane, area, tsl_ticks_value(ticks, i));

        if (level > free_below || level < area.y + 3)
            continue;
        count++;
        free_below = level - 0.8 * TSL_LINE;
        if (!canvas)
            continue;

        g_autofree char *label = tsl_ticks_label(ticks, i);
        tsl_canvas_fill(canvas, (TslRect){right, floor(level), 3, 1},
                        tsl_colour_fade(canvas->theme.ink, 0.4));
        tsl_canvas_text(canvas, (TslPoint){right + 5, level},
                        (TslTextStyle){TSL_TEXT_SMALL, .max_width = width}, label);
    }
    return count;
}

void tsl_lane_draw_scale(TslCanvas *canvas, const TslPlane *plane, TslRect area, double width)
{
    const TslRange values = {plane->origin + plane->gain * plane->range.low,
                             plane->origin + plane->gain * plane->range.high};
    const TslAxis axis = {.range = plane->hop > 0 ? (TslRange){0, plane->top_frequency} : values};
    const double usual = fmax(area.height / (2 * TSL_LINE), 4);
    TslTicks ticks = tsl_axis_ticks(&axis, usual);

    /* One tick alone gives no scale. */
    if (draw_ticks(NULL, plane, ticks, area, width) < 2)
        ticks = tsl_axis_ticks(&axis, 2.5 * usual);
    draw_ticks(canvas, plane, ticks, area, width);
}
