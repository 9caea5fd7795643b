#include "plot/scene/tsl-axes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define X_TICK_ROOM 56
#define Y_TICK_ROOM 24
#define KEY_WIDTH 14
#define FEW_BARS 9
#define N_DOTS 4000
#define LEAST_ANGLE 1e-3

TslTicks tsl_axis_ticks(const TslAxis *axis, double most)
{
    const double least_step = (axis->range.high - axis->range.low) / fmax(most, 2);
    const double power = pow(10, floor(log10(least_step)));
    const double ratio = least_step / power;
    const double round_step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    const double step = axis->whole || axis->is_logarithmic ? fmax(round_step, 1) : round_step;
    const double first = ceil(axis->range.low / step - 1e-9);
    const double count = floor(axis->range.high / step + 1e-9) - first + 1;

    return (TslTicks){first * step, step, count > 0 ? (size_t)count : 0};
}

double tsl_ticks_value(TslTicks ticks, size_t index)
{
    const double value = ticks.first + (double)index * ticks.step;

    return fabs(value) < 1e-6 * ticks.step ? 0 : value;
}

static const char *sign_of(double value)
{
    return value < 0 ? "−" : "";
}

char *tsl_ticks_label(TslTicks ticks, size_t index)
{
    const double value = tsl_ticks_value(ticks, index);
    const int decimals = -(int)floor(log10(ticks.step) + 1e-9);

    if (abs(decimals) <= 5)
        return g_strdup_printf("%s%.*f", sign_of(value), MAX(decimals, 0), fabs(value));

    const int n_digits = 1 + (int)log10(fmax(fabs(value) / ticks.step, 1) * 5);
    return g_strdup_printf("%s%.*g", sign_of(value), n_digits, fabs(value));
}

char *tsl_format_number(double value)
{
    const double size = fabs(value);

    if (isnan(value))
        return g_strdup("–");
    if (size >= 1e6 || (size > 0 && size < 1e-3))
        return g_strdup_printf("%s%.1e", sign_of(value), size);
    return g_strdup_printf("%s%.*f", sign_of(value), (size < 100) + (size < 10) + (size < 0.1),
                           size);
}

char *tsl_format_score(double value, int decimals, const char *unit)
{
    return isnan(value) ? g_strdup("–") : g_strdup_printf("%.*f%s", decimals, value, unit);
}

char *tsl_format_interval(TslInterval interval)
{
    const double half = (interval.high - interval.low) / 2;
    g_autofree char *number =
        half > 0 && half < 0.01 ? g_strdup_printf("%.2g", half) : tsl_format_number(half);

    return g_strconcat("±", number, NULL);
}

TslPoint tsl_axes_point(const TslAxes *axes, double x, double y)
{
    return (TslPoint){axes->frame.x + axes->frame.width * tsl_range_part(axes->x.range, x),
                      axes->frame.y + axes->frame.height * (1 - tsl_range_part(axes->y.range, y))};
}

static void draw_x_tick(TslCanvas *canvas, const TslAxes *axes, double value, const char *label)
{
    const TslRect frame = axes->frame;
    const double bottom = frame.y + frame.height;
    const double x = frame.x + (frame.width - 1) * tsl_range_part(axes->x.range, value);
    const double last_x = frame.x + frame.width + 6 - tsl_canvas_text_width(canvas, label) / 2;

    tsl_canvas_fill(canvas, (TslRect){round(x), bottom + 1, 1, 3},
                    tsl_colour_fade(canvas->theme.ink, 0.4));
    tsl_canvas_text(canvas, (TslPoint){fmin(x, last_x), bottom + 4 + TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, .max_width = frame.width},
                    label);
}

static void draw_linear_ticks(TslCanvas *canvas, const TslAxes *axes)
{
    const TslRect frame = axes->frame;
    const TslTicks dense = tsl_axis_ticks(&axes->x, frame.width / X_TICK_ROOM);
    g_autofree char *longest = axes->x.whole ? g_strdup_printf("%.0f", floor(axes->x.range.high))
                                             : tsl_ticks_label(dense, dense.count);
    const double label_width = tsl_canvas_text_width(canvas, longest);
    const double pitch = frame.width / (axes->x.range.high - axes->x.range.low);
    /* Where every whole number has room, as under a few bars, each gets its tick. */
    const double room =
        axes->x.whole && pitch >= 1.4 * label_width && frame.width <= FEW_BARS * pitch
            ? pitch / 2
            : fmax(X_TICK_ROOM * 0.7, 2 * label_width);
    const TslTicks ticks = tsl_axis_ticks(&axes->x, frame.width / room);

    for (size_t i = 0; i < ticks.count; i++) {
        g_autofree char *label = tsl_ticks_label(ticks, i);
        draw_x_tick(canvas, axes, tsl_ticks_value(ticks, i), label);
    }
}

/* Each power of ten has its number, and its multiples only a tick. */
static void draw_logarithmic_ticks(TslCanvas *canvas, const TslAxes *axes)
{
    for (int power = (int)floor(axes->x.range.low); power <= axes->x.range.high; power++) {
        for (int digit = 1; digit < 10; digit++) {
            const double value = power + log10(digit);
            g_autofree char *label =
                digit == 1 ? g_strdup_printf("%g", pow(10, power)) : g_strdup("");
            if (value >= axes->x.range.low && value <= axes->x.range.high)
                draw_x_tick(canvas, axes, value, label);
        }
    }
}

void tsl_axes_draw_x(TslCanvas *canvas, const TslAxes *axes)
{
    const TslRect frame = axes->frame;
    const double bottom = frame.y + frame.height;

    tsl_canvas_fill(canvas, (TslRect){frame.x, bottom, frame.width, 1},
                    tsl_colour_fade(canvas->theme.ink, 0.4));
    if (axes->x.is_bare)
        return;
    (axes->x.is_logarithmic ? draw_logarithmic_ticks : draw_linear_ticks)(canvas, axes);
    if (axes->x.title)
        tsl_canvas_text(canvas, (TslPoint){tsl_rect_centre(frame).x, bottom + 3 + TSL_LINE * 1.5},
                        (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, .max_width = frame.width},
                        axes->x.title);
}

static char *label_level(const TslAxis *axis, TslTicks ticks, size_t index)
{
    return axis->is_logarithmic ? g_strdup_printf("%g", pow(10, tsl_ticks_value(ticks, index)))
                                : tsl_ticks_label(ticks, index);
}

static double widest_label(TslCanvas *canvas, const TslAxis *axis, TslTicks ticks)
{
    /* A floor on the width keeps the frame from jumping as the ticks change during a run. */
    double width = 26;

    for (size_t i = 0; i < ticks.count; i++) {
        g_autofree char *label = label_level(axis, ticks, i);
        width = fmax(width, tsl_canvas_text_width(canvas, label));
    }
    return width;
}

TslAxes tsl_axes_draw(TslCanvas *canvas, TslRect area, TslAxis x, TslAxis y)
{
    const double top = TSL_LINE / 2;
    const double height = round(area.height - top - TSL_X_AXIS_HEIGHT + (x.title ? 0 : TSL_LINE));
    const TslTicks ticks = tsl_axis_ticks(&y, height / Y_TICK_ROOM + 1);
    const double left = (y.title ? TSL_LINE + 2 : 0) + widest_label(canvas, &y, ticks) + 5;
    const TslAxes axes = {x, y, {area.x + left, area.y + top, area.width - left - 6, height}};

    for (size_t i = 0; i < ticks.count; i++) {
        const double level = floor(tsl_axes_point(&axes, 0, tsl_ticks_value(ticks, i)).y);
        g_autofree char *label = label_level(&y, ticks, i);

        tsl_canvas_fill(canvas, (TslRect){axes.frame.x, level, axes.frame.width, 1},
                        tsl_colour_fade(canvas->theme.ink, 0.09));
        tsl_canvas_text(canvas, (TslPoint){axes.frame.x - 5, level},
                        (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_END}, label);
    }
    if (y.title)
        tsl_canvas_text(
            canvas, (TslPoint){area.x + TSL_LINE / 2, tsl_rect_centre(axes.frame).y},
            (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, height + 2 * top, .upward = true},
            y.title);
    tsl_axes_draw_x(canvas, &axes);
    return axes;
}

void tsl_axes_draw_points(TslCanvas *canvas, const TslAxes *axes, const GArray *x, const GArray *y)
{
    const size_t step = MAX(x->len / N_DOTS, 1);
    const double opacity = x->len < N_DOTS / 8 ? 0.6 : 0.2;

    for (size_t i = 0; i < x->len; i += step) {
        const TslPoint point =
            tsl_axes_point(axes, g_array_index(x, double, i), g_array_index(y, double, i));
        if (tsl_rect_contains(axes->frame, point))
            tsl_canvas_fill(canvas, (TslRect){point.x - 0.8, point.y - 0.8, 1.6, 1.6},
                            tsl_colour_fade(canvas->theme.ink, opacity));
    }
}

void tsl_legend_add(TslCanvas *canvas, TslRect *room, TslKeyShape shape, TslColour colour,
                    const char *text)
{
    const double width = KEY_WIDTH + 4 + tsl_canvas_text_width(canvas, text);
    const TslPoint from = {room->x, round(tsl_rect_centre(*room).y)};
    const TslPoint to = {from.x + KEY_WIDTH, from.y};

    if (width > room->width)
        return;
    if (shape == TSL_KEY_TRUE_LINE)
        tsl_canvas_true_line(canvas, from, to, colour);
    else if (shape == TSL_KEY_DOT)
        tsl_canvas_text(canvas, (TslPoint){to.x, to.y},
                        (TslTextStyle){.align = TSL_ALIGN_END, .colour = &colour}, "•");
    else
        tsl_canvas_line(canvas, from, to, colour, shape == TSL_KEY_PATCH ? 10 : 2);
    tsl_canvas_text(canvas, (TslPoint){to.x + 4, to.y}, (TslTextStyle){.role = TSL_TEXT_DIM}, text);
    room->x += width + 10;
    room->width -= width + 10;
}

/* The names alone, in their colours, as far as they go. */
static void add_bare_sources(TslCanvas *canvas, const TslScene *scene, TslRect *room)
{
    for (size_t source = 0; source < tsl_scene_estimate(scene)->n_sources; source++) {
        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        g_autofree char *label = tsl_source_brief_label(scene, source);
        const bool fits = tsl_canvas_text_width(canvas, label) + KEY_WIDTH <= room->width;
        const double used =
            6 + tsl_canvas_text(canvas, (TslPoint){room->x, tsl_rect_centre(*room).y},
                                (TslTextStyle){TSL_TEXT_DIM, .colour = fits ? &colour : NULL},
                                fits ? label : "…");

        room->x += used;
        room->width -= used;
        if (!fits)
            return;
    }
}

TslRect tsl_legend_draw_sources(TslCanvas *canvas, const TslScene *scene, TslRect area,
                                TslRect *room)
{
    TslRect line = {area.x, area.y, area.width, TSL_LINE};

    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;
    double needed = 0;

    for (size_t source = 0; source < n_sources; source++) {
        g_autofree char *label = tsl_source_label(scene, source);
        needed += KEY_WIDTH + 4 + tsl_canvas_text_width(canvas, label) + 10;
    }
    /* A figure gives the names in full, on a few lines. */
    const bool is_full = needed <= (scene->view.is_printed ? 2.5 * area.width : area.width + 10);
    for (size_t source = 0; source < n_sources && is_full; source++) {
        g_autofree char *label = tsl_source_label(scene, source);

        if (source > 0 && KEY_WIDTH + 4 + tsl_canvas_text_width(canvas, label) > line.width)
            line = (TslRect){area.x, line.y + TSL_LINE, area.width, TSL_LINE};
        tsl_legend_add(canvas, &line, TSL_KEY_LINE, tsl_theme_source(&canvas->theme, source),
                       label);
    }
    if (!is_full)
        add_bare_sources(canvas, scene, &line);
    if (room)
        *room = line;
    return (TslRect){area.x, line.y + TSL_LINE, area.width,
                     area.y + area.height - line.y - TSL_LINE};
}

void tsl_legend_add_truth(TslCanvas *canvas, const TslScene *scene, TslRect *room)
{
    if (tsl_scene_has_truth(scene))
        tsl_legend_add(canvas, room, TSL_KEY_TRUE_LINE, canvas->theme.ink, _("true"));
}

/* The colours side by side, where each cannot have a key of its own. */
static void add_class_strip(TslCanvas *canvas, const TslScene *scene, size_t n_classes,
                            TslRect *room)
{
    g_autofree char *name = g_strdup_printf("1–%zu", n_classes);
    const double text_width = 4 + tsl_canvas_text_width(canvas, name);
    const double step = fmin(floor((room->width - text_width) / (double)n_classes), KEY_WIDTH);
    const double width = step * (double)n_classes;
    const double y = round(tsl_rect_centre(*room).y);

    if (step < 1)
        return;
    for (size_t k = 0; k < n_classes; k++)
        tsl_canvas_fill(canvas, (TslRect){room->x + step * (double)k, y - 5, step, 10},
                        tsl_scene_shown_class_colour(scene, k));
    tsl_canvas_text(canvas, (TslPoint){room->x + width + 4, y},
                    (TslTextStyle){.role = TSL_TEXT_DIM}, name);
    room->x += width + text_width + 10;
    room->width -= width + text_width + 10;
}

void tsl_legend_add_classes(TslCanvas *canvas, const TslScene *scene, TslRect *room)
{
    size_t classes[TSL_MAX_CLASSES];
    const size_t n_classes = tsl_list_classes(scene, classes);
    const double numbered_key = KEY_WIDTH + 4 + tsl_canvas_text_width(canvas, "0") + 10;
    double needed = 0;

    if (n_classes > 1 && room->width + 10 < numbered_key * (double)n_classes) {
        add_class_strip(canvas, scene, tsl_scene_most_classes(scene), room);
        return;
    }
    for (size_t i = 0; i < n_classes; i++) {
        g_autofree char *name = tsl_class_label(scene, classes[i]);
        needed += KEY_WIDTH + 4 + tsl_canvas_text_width(canvas, name) + 10;
    }

    const bool has_room = needed <= room->width;
    for (size_t i = 0; i < n_classes; i++) {
        g_autofree char *name =
            has_room ? tsl_class_label(scene, classes[i]) : g_strdup_printf("%zu", classes[i] + 1);
        tsl_legend_add(canvas, room, TSL_KEY_PATCH, tsl_scene_class_colour(scene, classes[i]),
                       name);
    }
}

double tsl_angle_on_axis(double degrees)
{
    return log10(degrees < LEAST_ANGLE ? LEAST_ANGLE : degrees);
}

TslAxis tsl_angle_axis(TslRange values)
{
    return (TslAxis){{floor(fmin(values.low, 0)), ceil(2 * fmax(values.high, 1)) / 2},
                     _("Angle (°)"),
                     .is_logarithmic = true};
}

const char *tsl_frequency_title(const TslDataset *dataset)
{
    if (dataset->grid.kind == TSL_KIND_IMAGE)
        return _("Cycles a pixel");
    return dataset->rate > 0 ? _("Frequency (Hz)") : _("Cycles a sample");
}
