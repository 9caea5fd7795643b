/* The estimated noise of each channel. */
#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-plots.h"

static double noise_height(const TslScene *scene)
{
    return tsl_scene_prior(scene).law != TSL_LAW_NONE && tsl_scene_dataset(scene)->n_data > 1 &&
                   !tsl_scene_is_room(scene)
               ? 140
               : 0;
}

static void draw_noise(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_result_corrected(tsl_scene_result(scene));
    const double *noise = tsl_scene_estimate(scene)->noise;
    double shares[TSL_MAX_CHANNELS] = {0};
    size_t worst = 0;
    TslBands bands;

    for (size_t row = 0; row < dataset->n_data; row++) {
        shares[row] = dataset->data[row]->deviation > 0
                          ? 100 * sqrt(noise[row]) / dataset->data[row]->deviation
                          : 0;
        worst = shares[row] > shares[worst] ? row : worst;
    }

    g_autofree char *size = tsl_format_number(sqrt(noise[worst]));
    g_autofree char *note =
        g_strdup_printf(_("Noisiest: %s, ±%s %s"), tsl_channel_title(dataset->data[worst]), size,
                        dataset->data[worst]->unit);
    tsl_canvas_text(canvas, (TslPoint){area.x, area.y + TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = area.width}, note);
    tsl_bands_draw_axes(canvas, dataset,
                        (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE},
                        (TslAxis){{0, 1.1 * fmax(shares[worst], 1e-3)}, .title = "%"}, &bands);
    for (size_t row = 0; row < bands.count; row++)
        tsl_canvas_line(canvas, tsl_axes_point(&bands.axes, bands.places[row], 0),
                        tsl_axes_point(&bands.axes, bands.places[row], shares[row]),
                        tsl_colour_fade(canvas->theme.ink, 0.55),
                        CLAMP(0.6 * bands.axes.frame.width / (double)bands.count, 1, 16));
}

const TslPlot tsl_plot_noise = {
    .name = "noise",
    .title = N_("Noise in Each Channel"),
    .help = N_("The standard deviation of the estimated noise, as a share of the channel’s own"),
    .height = noise_height,
    .draw = draw_noise,
};
