#include "plot/pictures/tsl-tone-plot.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-fold.h"

#define N_BARS 100
#define N_SAMPLES ((size_t)1 << 16)

TslTone *tsl_display_tone(TslDisplay *display, TslPlaneId id)
{
    return id.row == TSL_ROW_SOURCES ? &display->sources[id.index] : &display->input;
}

static TslPlane find_plane(const TslScene *scene)
{
    const TslPlaneId id = scene->view.solo;

    if (id.row == TSL_ROW_SOURCES && id.index < tsl_scene_estimate(scene)->n_sources)
        return tsl_row(id.row)->plane(scene, id.index);
    return tsl_row(TSL_ROW_OBSERVED)
        ->plane(scene, tsl_tile_channel(scene, (TslPlaneId){TSL_ROW_OBSERVED, 0}));
}

/* The heights are logarithms, so that a few bright pixels show beside a dark background. */
static void draw_bars(TslCanvas *canvas, const TslPlane *suggested, TslRect frame)
{
    const size_t step = tsl_sampling_step(suggested->grid, N_SAMPLES);
    double counts[N_BARS] = {0};
    double most = 1;

    for (size_t site = 0; site < tsl_grid_sites(suggested->grid); site += step) {
        const double part = tsl_range_part(
            TSL_TONE_SPAN, tsl_range_part(suggested->range, (double)suggested->values[site]));
        if (part >= 0 && part < 1)
            most = fmax(most, ++counts[(size_t)(part * N_BARS)]);
    }
    for (size_t i = 0; i < N_BARS; i++) {
        const double height = frame.height * log1p(counts[i]) / log1p(most);
        cairo_rectangle(canvas->cr, frame.x + frame.width * (double)i / N_BARS,
                        frame.y + frame.height - height, frame.width / N_BARS, height);
    }
    tsl_canvas_set_colour(canvas, tsl_colour_fade(canvas->theme.ink, 0.3));
    cairo_fill(canvas->cr);
}

static void draw_tone(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslPlane shown = find_plane(scene);
    const TslRect frame = {area.x, area.y + 1, area.width, area.height - TSL_LINE - 2};
    TslScene plain = *scene;

    if (!shown.values)
        return;
    *tsl_display_tone(&plain.view.display, scene->view.solo) = (TslTone){0};

    const TslPlane suggested = find_plane(&plain);
    const TslAxes axes = {{.range = TSL_TONE_SPAN}, {.range = {0, 1}}, frame};
    const TslRange ends = {tsl_range_part(suggested.range, shown.range.low),
                           tsl_range_part(suggested.range, shown.range.high)};
    g_autofree char *low = tsl_format_number(shown.origin + shown.range.low);
    g_autofree char *high = tsl_format_number(shown.origin + shown.range.high);
    const TslPoint foot = tsl_axes_point(&axes, ends.low, 0);
    const TslPoint head = tsl_axes_point(&axes, ends.high, 1);

    draw_bars(canvas, &suggested, frame);
    tsl_canvas_fill(canvas, (TslRect){foot.x, head.y, head.x - foot.x, frame.height},
                    tsl_colour_fade(canvas->theme.accent, 0.12));
    for (int i = 0; i <= N_BARS; i++) {
        const double part = (double)i / N_BARS;
        cairo_line_to(canvas->cr, foot.x + part * (head.x - foot.x),
                      foot.y - frame.height * tsl_curve_apply(shown.curve, part));
    }
    tsl_canvas_stroke(canvas, canvas->theme.accent, 2);
    tsl_canvas_text(canvas, (TslPoint){area.x, area.y + area.height - TSL_LINE / 2},
                    (TslTextStyle){.role = TSL_TEXT_DIM}, low);
    tsl_canvas_text(canvas, (TslPoint){area.x + area.width, area.y + area.height - TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_END}, high);
}

const TslPlot tsl_plot_tone = {.name = "tone", .title = N_("Histogram"), .draw = draw_tone};
