/* The channels at one site or in a region, with each source's part of the fit. */
#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-probe.h"

#define HEIGHT 190.0

/* Where there is a spectrum to see, its place is kept, so that nothing jumps under the pointer. */
static double site_height(const TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const bool has_spectra = dataset->grid.kind == TSL_KIND_IMAGE && dataset->n_data > 2 &&
                             !dataset->truth && !scene->view.is_printed &&
                             !tsl_scene_prior(scene).has_full_covariance;

    return has_spectra ||
                   (scene->view.probe.is_fixed && dataset->n_data > 1 && !tsl_scene_is_room(scene))
               ? HEIGHT
               : 0;
}

/* The data are the sum of the parts, the noise, and for amounts a small rest. */
typedef struct {
    double data[TSL_MAX_CHANNELS], fit[TSL_MAX_CHANNELS];
    double amounts[TSL_MAX_SOURCES];
    bool is_centred;
} Parts;

/* Amounts count from darkness, and other sources from the channels' means. */
static Parts find_parts(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslProbeValues values = tsl_probe_measure(scene);
    const size_t m = estimate->n_channels;
    Parts parts = {.is_centred = tsl_scene_prior(scene).law != TSL_LAW_NON_NEGATIVE};

    memcpy(parts.amounts, values.sources, sizeof parts.amounts);
    for (size_t row = 0; row < m; row++) {
        parts.data[row] = values.channels[row] - (parts.is_centred ? estimate->offset[row] : 0);
        parts.fit[row] = parts.is_centred ? 0 : estimate->offset[row];
        for (size_t j = 0; j < estimate->n_sources; j++) {
            parts.fit[row] += estimate->mixing[row * estimate->n_sources + j] * values.sources[j];
            parts.amounts[j] +=
                parts.is_centred ? 0 : estimate->unmixing[j * m + row] * estimate->offset[row];
        }
    }
    return parts;
}

static void find_part(const TslEstimate *estimate, const Parts *parts, size_t source,
                      double *values)
{
    for (size_t row = 0; row < estimate->n_channels; row++)
        values[row] = estimate->mixing[row * estimate->n_sources + source] * parts->amounts[source];
}

static char *describe_probe(TslProbe probe, TslGrid grid)
{
    const size_t x = probe.site % grid.width;
    const size_t y = probe.site / grid.width % tsl_grid_slice(grid).height;

    if (grid.kind == TSL_KIND_SIGNAL)
        return g_strdup_printf(probe.width > 1 ? "%zu–%zu" : "%zu", x, x + probe.width - 1);
    if (probe.width * probe.height == 1)
        return g_strdup_printf("%zu, %zu", x, y);
    return g_strdup_printf("%zu × %zu", probe.width, probe.height);
}

static void draw_site(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslColour grey = tsl_colour_fade(canvas->theme.ink, 0.45);
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};
    TslRange range = {0, 0};
    double values[TSL_MAX_CHANNELS];
    TslBands bands;

    if (scene->view.probe.width == 0) {
        tsl_canvas_notice(canvas, area, _("Point at a picture to see its values"));
        return;
    }

    const Parts parts = find_parts(scene);
    g_autofree char *place = describe_probe(scene->view.probe, tsl_scene_dataset(scene)->grid);
    for (size_t source = 0; source < estimate->n_sources; source++) {
        find_part(estimate, &parts, source, values);
        for (size_t row = 0; row < estimate->n_channels; row++) {
            tsl_range_include(&range, values[row]);
            tsl_range_include(&range, parts.data[row]);
            tsl_range_include(&range, parts.fit[row]);
        }
    }
    tsl_legend_add(canvas, &legend, TSL_KEY_DOT, canvas->theme.ink, _("data"));
    tsl_legend_add(canvas, &legend, TSL_KEY_LINE, grey, _("fit"));
    tsl_canvas_text(canvas, (TslPoint){area.x + area.width, area.y + TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_END, .max_width = legend.width}, place);
    area = (TslRect){area.x, area.y + TSL_LINE, area.width, area.height - TSL_LINE};
    tsl_bands_draw_axes(canvas, tsl_scene_dataset(scene),
                        tsl_legend_draw_sources(canvas, scene, area, NULL),
                        (TslAxis){tsl_range_pad(range, 0.04),
                                  .title = parts.is_centred ? _("Less the mean") : _("Value")},
                        &bands);
    tsl_bands_draw_line(canvas, &bands, parts.fit, grey, 2.5);
    for (size_t source = 0; source < estimate->n_sources; source++) {
        find_part(estimate, &parts, source, values);
        tsl_bands_draw_line(canvas, &bands, values, tsl_theme_source(&canvas->theme, source), 1.5);
    }
    tsl_bands_draw_dots(canvas, &bands, parts.data, canvas->theme.ink);
}

const TslPlot tsl_plot_site = {
    .name = "site",
    .title = N_("This Site"),
    .help =
        N_("The channels under the pointer or in the region, with each source’s part of the fit"),
    .height = site_height,
    .draw = draw_site,
    .follows_pointer = true,
};
