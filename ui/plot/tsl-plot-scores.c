#include "plot/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/tsl-axes.h"

#define ROW_HEIGHT 20.0
#define N_COLUMNS 3

/* Two scores of the matrix, and the header of the sources' table. */
#define N_FIXED_ROWS 3

static double scores_height(const TslScene *scene)
{
    const size_t n_rows = N_FIXED_ROWS + tsl_scene_estimate(scene)->n_sources;

    return tsl_scene_has_truth(scene) ? ROW_HEIGHT * (double)n_rows : 0;
}

static char *format_score(double value, int decimals, const char *unit)
{
    return isnan(value) ? g_strdup("–") : g_strdup_printf("%.*f%s", decimals, value, unit);
}

static void draw_row(TslCanvas *canvas, TslRect area, size_t row, TslTextStyle style,
                     const char *const texts[N_COLUMNS])
{
    const double columns[N_COLUMNS] = {0, 0.55, 1};
    const double y = area.y + ROW_HEIGHT * ((double)row + 0.5);

    for (size_t i = 0; i < N_COLUMNS; i++) {
        tsl_canvas_text(canvas, (TslPoint){area.x + columns[i] * area.width, y}, style, texts[i]);
        style = (TslTextStyle){style.role, .align = TSL_ALIGN_END};
    }
}

static void draw_scores(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslTextStyle plain = {0};
    g_autofree char *amari = format_score(estimate->amari, 4, "");
    g_autofree char *angle = format_score(estimate->angle, 2, "°");

    draw_row(canvas, area, 0, plain, (const char *[]){_("Amari index"), "", amari});
    draw_row(canvas, area, 1, plain, (const char *[]){_("Mean column angle"), "", angle});
    tsl_canvas_fill(canvas, (TslRect){area.x, area.y + 2 * ROW_HEIGHT, area.width, 1},
                    tsl_colour_fade(canvas->theme.ink, 0.12));
    draw_row(canvas, area, 2, (TslTextStyle){.role = TSL_TEXT_DIM},
             (const char *[]){_("Source"), _("SDR (dB)"), _("Wrong labels")});

    for (size_t i = 0; i < estimate->n_sources; i++) {
        const TslSource *source = &tsl_scene_result(scene)->sources[i];
        const TslColour colour = tsl_theme_source(&canvas->theme, i);
        g_autofree char *symbol = tsl_source_symbol(i);
        g_autofree char *sdr = format_score(source->sdr, 1, "");
        g_autofree char *wrong = format_score(100 * source->label_error, 2, "%");

        draw_row(canvas, area, N_FIXED_ROWS + i, (TslTextStyle){.colour = &colour},
                 (const char *[]){symbol, sdr, wrong});
    }
}

const TslPlot tsl_plot_scores = {
    .title = N_("Scores against the Truth"),
    .help = N_("The Amari index and the angle are 0 for a perfect matrix; a higher "
               "signal-to-distortion ratio (SDR) is better"),
    .height = scores_height,
    .draw = draw_scores,
};
