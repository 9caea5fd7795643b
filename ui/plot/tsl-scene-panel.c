#include "plot/tsl-scene-panel.h"

#include <glib/gi18n-lib.h>

#include "plot/tsl-rows.h"

#define PLOT_WIDTH 280.0
#define USUAL_AREA ((TslRect){0, 0, 460, 240})

typedef struct {
    TslScene *scene;
    const TslPlot *plot;
} Drawing;

static void append_value(GString *text, const TslSettingInfo *info, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (value == TSL_AUTO && info->allows_auto)
        g_string_append(text, "auto");
    else if (info->choices && value >= 0 && value <= info->max)
        g_string_append(text, info->choices[(size_t)value].name);
    else
        g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.10g", value));
}

char *tsl_describe_settings(const TslResult *result)
{
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "data=%s\n", result->dataset->name);
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslSettingInfo *info = tsl_setting_info(id);

        if (id == TSL_SETTING_THREADS || !tsl_settings_applies(&result->settings, id))
            continue;
        g_string_append(text, info->name);
        for (size_t i = 0; i < (info->per_source ? result->estimate->n_sources : 1); i++) {
            g_string_append_c(text, i == 0 ? '=' : ',');
            append_value(text, info, tsl_settings_get(&result->settings, id, i));
        }
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "iteration=%zu\n", result->estimate->iteration);
    return g_string_free(text, FALSE);
}

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const Drawing *drawing = data;

    tsl_plot_draw(drawing->plot, canvas, drawing->scene, area);
}

static void drawing_free(gpointer data)
{
    Drawing *drawing = data;

    tsl_scene_free(drawing->scene);
    g_free(drawing);
}

static TslRect measure(const TslScene *scene, const TslPlot *plot)
{
    if (plot->height || plot->tabulate)
        return (TslRect){0, 0, PLOT_WIDTH, tsl_plot_height(plot, scene)};
    return plot->measure ? plot->measure(scene) : USUAL_AREA;
}

static char *name_panel(const TslScene *scene, const TslPlot *plot)
{
    const TslPlaneId solo = scene->view.solo;

    if (plot->title)
        return g_strdup(_(plot->title));
    if (solo.index >= tsl_row(solo.row)->count(scene))
        return NULL;

    const TslPlane plane = tsl_row(solo.row)->plane(scene, solo.index);
    return g_strdup(plane.title);
}

TslPanel *tsl_scene_panel_new(const TslScene *scene, const TslPlot *plot)
{
    const Drawing drawing = {tsl_scene_copy(scene), plot};
    const TslRect area = measure(scene, plot);
    g_autofree char *title = name_panel(scene, plot);
    g_autofree char *settings = tsl_describe_settings(tsl_scene_result(scene));

    return tsl_panel_new((TslPanel){
        .title = title,
        .draw = draw,
        .data = g_memdup2(&drawing, sizeof drawing),
        .free_data = drawing_free,
        .width = area.width,
        .height = area.height,
        .has_headings = plot->has_headings,
        .settings = settings,
    });
}
