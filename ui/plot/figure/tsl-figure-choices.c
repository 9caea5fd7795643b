#include "plot/figure/tsl-figure-choices.h"

#include <glib/gi18n-lib.h>

#include "diagnostics/tsl-traits.h"
#include "plot/charts/tsl-plots.h"
#include "plot/pictures/tsl-card.h"

#define POINTS_A_MILLIMETRE (72 / 25.4)
#define PLAIN_TYPE 12.0 /* in a sheet's own units */

/* Beyond these a sheet has no sensible layout, so the type gives way. */
#define NARROWEST_SHEET 200.0
#define WIDEST_SHEET 4000.0

#define PRINT_DOTS (300 / 25.4) /* a millimetre */
#define SLIDE_PIXELS 1920.0
#define GIF_SCALE 1.25

const TslPaperPreset tsl_papers[TSL_N_PAPERS] = {
    [TSL_ONE_COLUMN] = {"column", N_("One Column"), {85, 8, false}},
    [TSL_TWO_COLUMNS] = {"page", N_("Two Columns"), {180, 8, false}},
    [TSL_SLIDE] = {"slide", N_("Slide, 16:9"), {340, 14, true}},
};

TslFigureChoices tsl_figure_choices_default(void)
{
    return (TslFigureChoices){.paper = tsl_papers[TSL_TWO_COLUMNS].paper};
}

GPtrArray *tsl_figure_offer(const TslScene *scene)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_panel_unref);

    g_ptr_array_add(panels, tsl_scene_panel_new(scene, &tsl_plot_pictures));
    for (size_t i = 0; i <= tsl_plot_count(); i++) {
        const TslPlot *plot = i < tsl_plot_count() ? tsl_plot_at(i) : &tsl_plot_effect;

        if (tsl_plot_height(plot, scene) > 0)
            g_ptr_array_add(panels, tsl_scene_panel_new(scene, plot));
    }
    return panels;
}

static bool is_usual(const TslScene *scene, const char *name)
{
    const TslPlot *central = tsl_plot_find(scene->view.plot);

    if (central && tsl_plot_height(central, scene) > 0)
        return g_str_equal(name, central->name);
    if (g_str_equal(name, tsl_plot_matrix.name))
        return tsl_has_scalp(tsl_scene_dataset(scene));
    if (g_str_equal(name, tsl_plot_materials.name))
        return tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE;
    return g_str_equal(name, tsl_plot_pictures.name);
}

bool tsl_figure_takes(const TslFigureChoices *choices, const TslPanel *panel)
{
    const char *name = tsl_scene_panel_get_name(panel);
    g_auto(GStrv) names = choices->panels ? g_strsplit(choices->panels, ",", -1) : NULL;

    if (!name || !names)
        return name && is_usual(tsl_scene_panel_get_scene(panel), name);
    /* Where the spectra take the matrix's place, they answer to its name too. */
    if (g_str_equal(name, tsl_plot_materials.name) &&
        tsl_plot_height(&tsl_plot_matrix, tsl_scene_panel_get_scene(panel)) == 0 &&
        g_strv_contains((const char *const *)names, tsl_plot_matrix.name))
        return true;
    return g_strv_contains((const char *const *)names, name) ||
           g_strv_contains((const char *const *)names, "all");
}

static double count_pixels(const TslFigureChoices *choices, const TslFigure *figure)
{
    const TslPaper paper = choices->paper;

    if (tsl_figure_is_vector(figure))
        return paper.width / TSL_MILLIMETRES_A_PIXEL;
    if (choices->pixels > 0)
        return choices->pixels;
    if (figure->format == TSL_FIGURE_GIF)
        return paper.is_slide ? SLIDE_PIXELS / 2 : GIF_SCALE * fmax(figure->sheet->width, 480);
    return fmin(paper.is_slide ? SLIDE_PIXELS : PRINT_DOTS * paper.width,
                tsl_figure_greatest_width(figure));
}

TslFigure tsl_figure_compose(const TslFigureChoices *choices, TslPanel *const *panels,
                             size_t n_panels)
{
    const TslPaper paper = choices->paper;
    const double width = CLAMP(paper.width * POINTS_A_MILLIMETRE * PLAIN_TYPE / paper.type,
                               NARROWEST_SHEET, WIDEST_SHEET);
    TslFigure figure = {.theme = tsl_theme_default(choices->is_dark),
                        .format = choices->format,
                        .millimetres = paper.width};
    const TslSheetStyle style = {
        .title = choices->title,
        .width = width,
        .height = paper.is_slide ? width * 9 / 16 : 0,
        .picks = choices->picks,
        /* Each frame of an animation says which step it is. */
        .has_caption = choices->has_caption || tsl_figure_is_animated(&figure),
        .has_letters = choices->has_letters,
    };

    figure.sheet = tsl_sheet_compose(panels, n_panels, style);
    figure.width = count_pixels(choices, &figure);
    return figure;
}

TslFigure tsl_figure_of_scene(const TslFigureChoices *choices, const TslScene *scene)
{
    g_autoptr(GPtrArray) panels = tsl_figure_offer(scene);

    for (guint i = panels->len; i-- > 0;)
        if (!tsl_figure_takes(choices, panels->pdata[i]))
            g_ptr_array_remove_index(panels, i);
    return panels->len > 0 ? tsl_figure_compose(choices, (TslPanel **)panels->pdata, panels->len)
                           : (TslFigure){0};
}

double tsl_figure_type(const TslFigure *figure)
{
    return figure->millimetres * POINTS_A_MILLIMETRE * PLAIN_TYPE / figure->sheet->width;
}
