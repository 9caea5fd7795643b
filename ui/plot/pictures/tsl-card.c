#include "plot/pictures/tsl-card.h"

#include <glib/gi18n-lib.h>

#include "diagnostics/tsl-traits.h"
#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-paths-plot.h"
#include "plot/charts/tsl-power-plot.h"
#include "plot/charts/tsl-scalp.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-rows.h"

#define GAP 8.0

static bool has_source(const TslScene *scene)
{
    return scene->view.solo.index < tsl_scene_estimate(scene)->n_sources &&
           tsl_scene_has_sources(scene);
}

/* Takes a square off the left of `area`. */
static void draw_scalp(TslCanvas *canvas, const TslScene *scene, TslRect *area)
{
    const double side = fmin(area->height, 0.5 * area->width);

    tsl_scalp_draw(canvas, scene, scene->view.solo.index,
                   (TslRect){area->x, area->y, side, area->height});
    area->x += side + GAP / 2;
    area->width -= side + GAP / 2;
}

static void draw_glimpse(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    if (!has_source(scene))
        return;

    const size_t source = scene->view.solo.index;
    const TslPlane plane = tsl_row(TSL_ROW_SOURCES)->plane(scene, source);
    const TslRange shown = tsl_layout_samples_in_view(scene);

    if (plane.grid.kind == TSL_KIND_IMAGE) {
        tsl_tile_draw_whole(canvas, &plane, tsl_view_slice(&scene->view, plane.grid), area);
        return;
    }
    if (tsl_has_scalp(tsl_scene_dataset(scene)))
        draw_scalp(canvas, scene, &area);
    /* The trace alone is easier to recognise. */
    tsl_lane_draw(canvas, &(TslPlane){plane.grid, plane.values, .range = plane.range},
                  (TslRect){shown.low, 0, shown.high - shown.low, 1}, area,
                  tsl_theme_source(&canvas->theme, source));
}

const TslPlot tsl_plot_glimpse = {.name = "glimpse", .draw = draw_glimpse};

static void draw_portrait(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t source = scene->view.solo.index;
    const TslColour colour = tsl_theme_source(&canvas->theme, source);
    const bool is_signal = dataset->grid.kind == TSL_KIND_SIGNAL;
    const TslRect weights = {area.x, area.y, is_signal ? round(0.42 * area.width) : area.width,
                             area.height};
    TslPowerSpectrum spectrum = {0};

    if (!has_source(scene))
        return;
    if (tsl_has_scalp(dataset)) {
        draw_scalp(canvas, scene, &area);
    } else {
        if (tsl_scene_is_room(scene))
            tsl_paths_draw(canvas, scene, source, 1, weights);
        else if (tsl_columns_are_spectra(scene))
            tsl_columns_draw_spectra(canvas, scene, source, 1, weights);
        else
            tsl_column_draw_bars(canvas, scene, source, weights);
        area.x += weights.width + GAP;
        area.width -= weights.width + GAP;
    }
    if (!is_signal)
        return;
    tsl_power_add(&spectrum, dataset->grid, dataset->rate,
                  tsl_scene_result(scene)->sources[source].values);
    tsl_power_plot_draw(canvas, dataset, &spectrum, &colour, 1, area);
}

const TslPlot tsl_plot_portrait = {
    .name = "portrait", .title = N_("Weights and Spectrum"), .draw = draw_portrait};

static double effect_height(const TslScene *scene)
{
    return scene->rebuilt.cleaned && tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL ? 136
                                                                                            : 0;
}

static void draw_effect(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const bool is_of_one = scene->view.has_solo && tsl_row_has_channels(scene->view.solo.row) &&
                           scene->view.solo.index < dataset->n_data;
    const TslColour colours[] = {tsl_colour_of_before(&canvas->theme), canvas->theme.ink};
    TslPowerSpectrum spectra[2] = {0};

    if (effect_height(scene) == 0)
        return;
    for (size_t row = 0; row < dataset->n_data; row++) {
        if (is_of_one && row != scene->view.solo.index)
            continue;
        tsl_power_add(&spectra[0], dataset->grid, dataset->rate, dataset->data[row]->values);
        tsl_power_add(&spectra[1], dataset->grid, dataset->rate,
                      scene->rebuilt.cleaned->data[row]->values);
    }
    tsl_power_plot_draw(canvas, dataset, spectra, colours, G_N_ELEMENTS(spectra), area);
    tsl_canvas_text(canvas, (TslPoint){area.x + area.width - GAP, area.y + TSL_LINE},
                    (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_END},
                    is_of_one ? tsl_channel_title(dataset->data[scene->view.solo.index])
                              : _("All channels"));
}

const TslPlot tsl_plot_effect = {.name = "effect",
                                 .title = N_("Spectra Before and After"),
                                 .height = effect_height,
                                 .draw = draw_effect};
