/* The spectra of non-negative sources. */
#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-plots.h"

#define HEIGHT 280.0

static double materials_height(const TslScene *scene)
{
    return tsl_columns_are_materials(scene) ? HEIGHT : 0;
}

static void draw_materials(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslRect rest = tsl_legend_draw_sources(canvas, scene, area, NULL);
    TslRect keys = {rest.x, rest.y, rest.width, TSL_LINE};

    if (estimate->mixing_intervals)
        tsl_legend_add(canvas, &keys, TSL_KEY_PATCH, tsl_colour_fade(canvas->theme.ink, 0.25),
                       /* xgettext:no-c-format */
                       _("90% interval"));
    tsl_legend_add_truth(canvas, scene, &keys);
    tsl_columns_draw_spectra(
        canvas, scene, 0, estimate->n_sources,
        (TslRect){rest.x, rest.y + TSL_LINE, rest.width, rest.height - TSL_LINE});
}

const TslPlot tsl_plot_materials = {
    .name = "materials",
    .title = N_("Spectra"),
    .help = N_("Each source’s column of A, over the wavelengths"),
    .height = materials_height,
    .draw = draw_materials,
};
