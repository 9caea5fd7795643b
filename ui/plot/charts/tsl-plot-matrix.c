#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "diagnostics/tsl-traits.h"
#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-scalp.h"
#include "plot/scene/tsl-colour-bar.h"

#define CELL_HEIGHT 22.0
#define TALLEST_GRID 264.0
#define NARROWEST_NUMBER 42.0
#define NARROWEST_NAME 58.0
#define MOST_NUMBERS 4
#define SMALL_LINE 12.0
#define SPECTRA_HEIGHT 210.0

/* Whether the cells may be too small for their numbers. */
static bool needs_key(const TslEstimate *estimate)
{
    return estimate->n_sources > MOST_NUMBERS ||
           TSL_LINE * (double)estimate->n_channels > TALLEST_GRID;
}

static bool shows_truth(const TslScene *scene)
{
    return tsl_scene_has_truth(scene) && !needs_key(tsl_scene_estimate(scene));
}

/* Under each entry: its interval, and its true value. */
static double count_small_lines(const TslScene *scene)
{
    return (tsl_scene_estimate(scene)->mixing_intervals != NULL) + shows_truth(scene);
}

/* Lines under the grid say what the colours are, or else the small numbers. */
static double footnote_height(const TslScene *scene)
{
    return TSL_LINE * (needs_key(tsl_scene_estimate(scene)) ? 1 : count_small_lines(scene));
}

static TslColour colour_at(const TslTheme *theme, gconstpointer data G_GNUC_UNUSED, double part)
{
    return tsl_theme_diverging(theme, 2 * part - 1);
}

static double matrix_height(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const double cell = CELL_HEIGHT + SMALL_LINE * count_small_lines(scene);

    /* Spectra have a plot of their own, and a segmentation's A is only the principal axes. */
    if (tsl_scene_is_room(scene) || tsl_scene_prior(scene).has_full_covariance ||
        (tsl_columns_are_materials(scene) && tsl_columns_are_spectra(scene)))
        return 0;
    if (tsl_has_scalp(tsl_scene_dataset(scene)))
        return tsl_scalps_height(scene);
    if (tsl_columns_are_spectra(scene))
        return SPECTRA_HEIGHT;
    return TSL_LINE + 2 + fmin(cell * (double)estimate->n_channels, TALLEST_GRID) +
           footnote_height(scene);
}

static void draw_cell(TslCanvas *canvas, TslRect cell, const TslScene *scene, size_t entry,
                      double deviation)
{
    const TslEstimate *estimate = tsl_scene_amounts(scene)->estimate;
    const double value = tsl_mixing_entry(estimate, entry);
    const double standard = tsl_mixing_entry(tsl_scene_estimate(scene), entry);
    /* In its channel's standard deviations, so that channels in different units compare. */
    const double strength = deviation > 0 && isfinite(standard) ? standard / deviation : 0;
    const TslColour white = {1, 1, 1, 1};
    const double gap = cell.height >= TSL_LINE ? 1 : 0;

    tsl_canvas_fill(canvas, (TslRect){cell.x, cell.y, cell.width - 1, cell.height - gap},
                    tsl_theme_diverging(&canvas->theme, strength));
    if (cell.height < TSL_LINE || cell.width < NARROWEST_NUMBER)
        return;

    g_autofree char *number = tsl_format_number(value);
    TslPoint at = tsl_rect_centre(cell);
    TslTextStyle style = {.align = TSL_ALIGN_CENTRE,
                          .max_width = cell.width,
                          .colour = fabs(strength) > 0.68 ? &white : &canvas->theme.ink};

    const double more = SMALL_LINE * count_small_lines(scene);
    const bool has_room = cell.height >= TSL_LINE + more;
    /* A large cell has large type. */
    const double scale = CLAMP(fmin(cell.height / (CELL_HEIGHT + more), cell.width / 120), 1, 2);

    at.y -= has_room ? scale * more / 2 : 0;
    style.size = 12 * scale;
    tsl_canvas_text(canvas, at, style, number);
    style.size = 10 * scale;
    at.y += scale;
    if (has_room && estimate->mixing_intervals) {
        g_autofree char *interval = tsl_format_interval(estimate->mixing_intervals[entry]);

        at.y += scale * SMALL_LINE;
        tsl_canvas_text(canvas, at, style, interval);
    }
    if (has_room && shows_truth(scene)) {
        g_autofree char *truth = tsl_format_number(
            tsl_scene_amount_scale(scene, entry % estimate->n_sources) *
            tsl_scene_true_mixing(scene, entry / estimate->n_sources, entry % estimate->n_sources));
        g_autofree char *bracketed = g_strdup_printf("(%s)", truth);

        tsl_canvas_text(canvas, (TslPoint){at.x, at.y + scale * SMALL_LINE}, style, bracketed);
    }
}

static void draw_footnotes(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslTextStyle style = {TSL_TEXT_SMALL, TSL_ALIGN_END, .max_width = area.width};
    TslPoint at = {area.x + area.width, area.y + area.height - TSL_LINE / 2};

    if (shows_truth(scene)) {
        tsl_canvas_text(canvas, at, style, _("True values in brackets"));
        at.y -= TSL_LINE;
    }
    if (tsl_scene_estimate(scene)->mixing_intervals)
        /* xgettext:no-c-format */
        tsl_canvas_text(canvas, at, style, _("± half the width of the 90% interval"));
}

/* The whole pixels that part `index` of `count` takes of a length. */
static TslRange share_of(double start, double length, size_t index, size_t count)
{
    return (TslRange){round(start + length * (double)index / (double)count),
                      round(start + length * (double)(index + 1) / (double)count)};
}

static double widest_name(TslCanvas *canvas, const TslDataset *dataset)
{
    double width = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        width = fmax(width, tsl_canvas_text_width(canvas, tsl_channel_title(dataset->data[row])));
    return width;
}

static void draw_grid(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const size_t n_channels = estimate->n_channels;
    const size_t n_sources = estimate->n_sources;
    const double names = fmin(widest_name(canvas, tsl_scene_dataset(scene)) + 6, 0.3 * area.width);
    const TslRect grid = {area.x + names, area.y + TSL_LINE + 2, area.width - names,
                          area.height - TSL_LINE - 2 - footnote_height(scene)};
    const size_t row_step = (size_t)ceil(TSL_LINE * (double)n_channels / grid.height);
    const size_t column_step = (size_t)ceil(1.5 * TSL_LINE * (double)n_sources / grid.width);

    for (size_t source = 0; source < n_sources; source += column_step) {
        const TslRange x = share_of(grid.x, grid.width, source, n_sources);
        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        g_autofree char *symbol =
            (x.high - x.low < NARROWEST_NAME ? tsl_source_brief_label : tsl_source_label)(scene,
                                                                                          source);

        tsl_canvas_text(canvas, (TslPoint){(x.low + x.high) / 2, area.y + TSL_LINE / 2},
                        (TslTextStyle){.align = TSL_ALIGN_CENTRE,
                                       .max_width = (x.high - x.low) * (double)column_step,
                                       .colour = &colour},
                        symbol);
    }
    for (size_t row = 0; row < n_channels; row++) {
        const TslChannel *channel = tsl_result_corrected(tsl_scene_result(scene))->data[row];
        const TslRange y = share_of(grid.y, grid.height, row, n_channels);

        if (row % row_step == 0 && row + row_step / 2 < n_channels)
            tsl_canvas_text(canvas, (TslPoint){area.x, (y.low + y.high) / 2},
                            (TslTextStyle){TSL_TEXT_DIM, .max_width = names - 4},
                            tsl_channel_title(channel));
        for (size_t source = 0; source < n_sources; source++) {
            const TslRange x = share_of(grid.x, grid.width, source, n_sources);
            draw_cell(canvas, (TslRect){x.low, y.low, x.high - x.low, y.high - y.low}, scene,
                      row * n_sources + source, channel->deviation);
        }
    }
    if (needs_key(estimate))
        tsl_ramp_draw(
            canvas, colour_at, NULL, "−1", _("1 × channel’s deviation"),
            (TslRect){area.x, area.y + area.height - TSL_LINE + 2, area.width, TSL_LINE - 2});
    else
        draw_footnotes(canvas, scene, area);
}

static void draw_matrix(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    if (tsl_has_scalp(tsl_scene_dataset(scene)))
        tsl_scalps_draw(canvas, scene, area);
    else if (tsl_columns_are_spectra(scene))
        tsl_columns_draw_spectra(canvas, scene, 0, tsl_scene_estimate(scene)->n_sources,
                                 tsl_legend_draw_sources(canvas, scene, area, NULL));
    else
        draw_grid(canvas, scene, area);
}

static const char *name_for_readers(const TslScene *scene)
{
    if (tsl_has_scalp(tsl_scene_dataset(scene)))
        return N_("Scalp Maps");
    return tsl_columns_are_spectra(scene) && tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE
               ? N_("Spectra")
               : tsl_plot_matrix.title;
}

const TslPlot tsl_plot_matrix = {
    .name = "matrix",
    .title = N_("Mixing Matrix A"),
    .help = N_(
        "How much of each source is in each channel; a red cell is positive, a blue one negative"),
    .height = matrix_height,
    .draw = draw_matrix,
    .title_in_print = name_for_readers,
};
