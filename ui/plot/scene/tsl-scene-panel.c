#include "plot/scene/tsl-scene-panel.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-rows.h"

#define PLOT_WIDTH 280.0
#define USUAL_AREA ((TslRect){0, 0, 460, 240})

typedef struct {
    TslScene *scene;
    const TslPlot *plot;
} Drawing;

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
    return plot->measure ? plot->measure(scene, 0) : USUAL_AREA;
}

static char *name_panel(const TslScene *scene, const TslPlot *plot)
{
    const TslPlaneId solo = scene->view.solo;

    if (plot->title_in_print && scene->view.is_printed)
        return g_strdup(_(plot->title_in_print(scene)));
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

const TslScene *tsl_scene_panel_get_scene(const TslPanel *panel)
{
    return panel->draw == draw ? ((const Drawing *)panel->data)->scene : NULL;
}

const char *tsl_scene_panel_get_name(const TslPanel *panel)
{
    return panel->draw == draw ? ((const Drawing *)panel->data)->plot->name : NULL;
}

TslRect tsl_panel_measure(const TslPanel *panel, double width)
{
    const Drawing *drawing = panel->draw == draw ? panel->data : NULL;

    if (drawing && drawing->plot->measure)
        return drawing->plot->measure(drawing->scene, width);
    if (drawing && drawing->plot->tabulate)
        return (TslRect){0, 0, width, panel->height};
    return (TslRect){0, 0, width, panel->height * CLAMP(sqrt(width / panel->width), 0.6, 1.4)};
}

TslPanel *tsl_scene_panel_rewind(const TslPanel *panel, TslSnapshot *earlier)
{
    const Drawing *drawing = panel->data;
    TslScene scene = *drawing->scene;

    scene.finale = scene.snapshot;
    scene.snapshot = earlier;
    return tsl_scene_panel_new(&scene, drawing->plot);
}

TslPanel *tsl_panel_for_print(TslPanel *panel, TslPicks picks)
{
    if (!tsl_scene_panel_get_scene(panel))
        return tsl_panel_ref(panel);

    const Drawing *drawing = panel->data;
    TslScene scene = *drawing->scene;

    scene.view.is_printed = true;
    scene.view.picks = picks;
    scene.view.display.is_unfolded |= picks.leads != NULL;
    return tsl_scene_panel_new(&scene, drawing->plot);
}
