#include "plot/tsl-sheet.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/tsl-pictures.h"
#include "plot/tsl-plots.h"

#define MARGIN 20.0
#define TITLE_HEIGHT 56.0
#define PICTURES_WIDTH 920.0
#define LEAST_HEIGHT 700.0
#define PLOT_WIDTH 280.0
#define N_PLOT_COLUMNS 2

/* Puts each plot under the shorter column, and returns the longer one's height. Without a canvas
 * it only measures. */
static double flow_plots(TslCanvas *canvas, const TslScene *scene, TslPoint corner)
{
    double heights[N_PLOT_COLUMNS] = {0};

    for (size_t i = 0; i < tsl_plot_count(); i++) {
        const TslPlot *plot = tsl_plot_at(i);
        const size_t column = heights[1] < heights[0];
        const TslRect area = {corner.x + (PLOT_WIDTH + MARGIN) * (double)column,
                              corner.y + heights[column] + TSL_HEADING_HEIGHT, PLOT_WIDTH,
                              tsl_plot_height(plot, scene)};

        if (area.height == 0)
            continue;
        heights[column] += TSL_HEADING_HEIGHT + area.height + MARGIN / 2;
        if (!canvas)
            continue;
        tsl_canvas_text(canvas, (TslPoint){area.x, area.y - TSL_HEADING_HEIGHT / 2},
                        (TslTextStyle){TSL_TEXT_HEADING, .max_width = PLOT_WIDTH}, _(plot->title));
        tsl_plot_draw(plot, canvas, scene, area);
    }
    return fmax(heights[0], heights[1]);
}

static TslRect measure_sheet(const TslScene *scene)
{
    const double height = fmax(flow_plots(NULL, scene, (TslPoint){0, 0}), LEAST_HEIGHT);
    g_auto(TslLayout) layout = tsl_layout_make(scene, (TslRect){0, 0, PICTURES_WIDTH, height});

    return (TslRect){0, 0, PICTURES_WIDTH + MARGIN + N_PLOT_COLUMNS * (PLOT_WIDTH + MARGIN),
                     TITLE_HEIGHT + height + layout.overflow + MARGIN / 2};
}

static char *describe_run(const TslResult *result)
{
    g_autofree char *size = tsl_grid_describe(result->dataset->grid);
    GString *text = g_string_new(size);

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslSettingInfo *info = tsl_setting_info(id);
        const size_t choice = (size_t)fmax(tsl_settings_get(&result->settings, id, 0), 0);

        if (info->type == TSL_VALUE_CHOICE && tsl_settings_applies(&result->settings, id))
            g_string_append_printf(text, " · %s", _(info->choices[choice].label));
    }
    g_string_append(text, " · ");
    g_string_append_printf(text, _("Iteration %zu"), result->estimate->iteration);
    return g_string_free(text, FALSE);
}

static void draw_sheet(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const double text_width = area.width - 2 * MARGIN;
    const double plots_x = area.x + area.width - N_PLOT_COLUMNS * (PLOT_WIDTH + MARGIN);
    const double top = area.y + TITLE_HEIGHT;
    g_autofree char *subtitle = describe_run(tsl_scene_result(scene));

    tsl_canvas_text(canvas, (TslPoint){area.x + MARGIN, area.y + MARGIN},
                    (TslTextStyle){TSL_TEXT_HEADING, .max_width = text_width},
                    tsl_scene_dataset(scene)->name);
    tsl_canvas_text(canvas, (TslPoint){area.x + MARGIN, area.y + MARGIN + TSL_LINE + 2},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = text_width}, subtitle);
    tsl_pictures_draw(canvas, scene,
                      (TslRect){area.x + MARGIN / 2, top, plots_x - area.x - MARGIN,
                                area.height - TITLE_HEIGHT - MARGIN / 2});
    flow_plots(canvas, scene, (TslPoint){plots_x, top + 6});
}

bool tsl_sheet_write(const TslScene *scene, const TslTheme *theme, const char *path,
                     GCancellable *cancellable, GError **error)
{
    return tsl_figure_write(&(TslFigure){scene, theme, draw_sheet, measure_sheet(scene)}, path,
                            cancellable, error);
}
