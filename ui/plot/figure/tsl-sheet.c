#include "plot/figure/tsl-sheet.h"

#include <glib/gi18n-lib.h>

#include "plot/figure/tsl-flow.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/scene/tsl-stages.h"

#define MARGIN 8.0
#define GAP TSL_PANEL_GAP

/* More than any usual font takes, since the caption is broken into lines without a canvas. */
#define CHARACTER_WIDTH 7.0

#define N_LETTERS 26

typedef struct {
    GPtrArray *panels;
    TslRect *places; /* of each panel with its title */
    GStrv caption;   /* its lines */
    char *title;
    bool has_letters;
    bool shows_iteration;
} Sheet;

static const TslScene *first_scene(const Sheet *sheet)
{
    const TslScene *scene = NULL;

    for (size_t i = 0; !scene && i < sheet->panels->len; i++)
        scene = tsl_scene_panel_get_scene(sheet->panels->pdata[i]);
    return scene;
}

static double title_height(const Sheet *sheet, const TslPanel *panel)
{
    return sheet->has_letters || (panel->title && !panel->has_headings) ? TSL_HEADING_HEIGHT : 0;
}

static double head_height(const Sheet *sheet)
{
    const double height = (*sheet->title || sheet->shows_iteration ? TSL_HEADING_HEIGHT : 0) +
                          TSL_LINE * (g_strv_length(sheet->caption) + sheet->shows_iteration);

    return height > 0 ? height + GAP / 2 : 0;
}

static GStrv describe_model(const TslResult *result, double width)
{
    g_autofree char *size = tsl_grid_describe(result->dataset->grid);
    g_autoptr(GString) text = g_string_new(size);
    glong length = g_utf8_strlen(size, -1);

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        const TslSettingInfo *info = tsl_setting_info(id);
        const double choice = tsl_settings_get(&result->settings, id, 0);

        /* What ran is said step by step, on the line below. */
        if (id == TSL_SETTING_ESTIMATOR || info->type != TSL_VALUE_CHOICE || choice < 0 ||
            choice > info->max || !tsl_settings_applies(&result->settings, id))
            continue;

        const char *label = _(info->choices[(size_t)choice].label);
        const glong added = g_utf8_strlen(label, -1) + 3;
        const bool fits = CHARACTER_WIDTH * (double)(length + added) <= width;

        g_string_append_printf(text, "%s%s", fits ? " · " : "\n", label);
        length = fits ? length + added : added;
    }
    return g_strsplit(text->str, "\n", -1);
}

static void draw_head(TslCanvas *canvas, const Sheet *sheet, TslRect area)
{
    TslPoint at = {area.x, area.y + TSL_HEADING_HEIGHT / 2};
    double room = area.width;

    if (sheet->shows_iteration) {
        g_autofree char *iteration =
            g_strdup_printf(_("Step %zu"), tsl_scene_estimate(first_scene(sheet))->iteration);

        room -= GAP + tsl_canvas_text(canvas, (TslPoint){area.x + area.width, at.y},
                                      (TslTextStyle){.align = TSL_ALIGN_END}, iteration);
    }
    tsl_canvas_text(canvas, at, (TslTextStyle){TSL_TEXT_HEADING, .max_width = room, .size = 16},
                    sheet->title);
    at.y += (TSL_HEADING_HEIGHT + TSL_LINE) / 2;
    for (GStrv line = sheet->caption; *line; line++, at.y += TSL_LINE)
        tsl_canvas_text(canvas, at, (TslTextStyle){TSL_TEXT_DIM, .max_width = area.width}, *line);
    if (sheet->shows_iteration) {
        g_autofree char *step = tsl_step_caption(tsl_scene_estimate(first_scene(sheet)));

        tsl_canvas_text(canvas, at, (TslTextStyle){TSL_TEXT_DIM, .max_width = area.width}, step);
    }
}

/* By lines, from the top left. */
static size_t rank_in_reading(const Sheet *sheet, TslRect place)
{
    size_t rank = 0;

    for (size_t i = 0; i < sheet->panels->len; i++)
        rank += sheet->places[i].y < place.y ||
                (sheet->places[i].y == place.y && sheet->places[i].x < place.x);
    return rank;
}

static char *title_panel(const Sheet *sheet, size_t index)
{
    const TslPanel *panel = sheet->panels->pdata[index];
    const char *title = panel->title && !panel->has_headings ? panel->title : "";
    const size_t rank = rank_in_reading(sheet, sheet->places[index]);

    if (!sheet->has_letters)
        return g_strdup(title);
    if (sheet->panels->len > N_LETTERS)
        return g_strdup_printf("(%zu) %s", rank + 1, title);
    return g_strdup_printf("(%c) %s", (int)('a' + rank), title);
}

static void draw_panel(TslCanvas *canvas, const Sheet *sheet, size_t index)
{
    const TslPanel *panel = sheet->panels->pdata[index];
    const TslRect place = sheet->places[index];
    const double top = title_height(sheet, panel);
    const TslRect area = {0, 0, place.width, place.height - top};
    g_autofree char *title = title_panel(sheet, index);

    if (top > 0)
        tsl_canvas_text(canvas, (TslPoint){place.x, place.y + top / 2},
                        (TslTextStyle){TSL_TEXT_HEADING, .max_width = place.width}, title);
    tsl_canvas_push_clip(
        canvas, (TslRect){place.x - GAP / 2, place.y, place.width + GAP, place.height + GAP / 2});
    cairo_translate(canvas->cr, place.x, place.y + top);
    if (panel->height > 0)
        panel->draw(canvas, panel->data, area);
    else
        tsl_canvas_notice(canvas, area, _("Not found yet"));
    cairo_restore(canvas->cr);
}

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const Sheet *sheet = data;

    cairo_save(canvas->cr);
    cairo_translate(canvas->cr, area.x + MARGIN, area.y + MARGIN / 2);
    draw_head(canvas, sheet, (TslRect){0, 0, area.width - 2 * MARGIN, area.height});
    cairo_translate(canvas->cr, 0, head_height(sheet));
    for (size_t i = 0; i < sheet->panels->len; i++)
        draw_panel(canvas, sheet, i);
    cairo_restore(canvas->cr);
}

static void sheet_free(gpointer data)
{
    Sheet *sheet = data;

    g_ptr_array_unref(sheet->panels);
    g_free(sheet->places);
    g_strfreev(sheet->caption);
    g_free(sheet->title);
    g_free(sheet);
}

/* Each different text once, with an empty line between them. */
static char *gather_settings(const GPtrArray *panels)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    for (size_t i = 0; i < panels->len; i++) {
        const TslPanel *panel = panels->pdata[i];

        if (panel->settings &&
            !g_ptr_array_find_with_equal_func(texts, panel->settings, g_str_equal, NULL))
            g_ptr_array_add(texts, (gpointer)panel->settings);
    }
    g_ptr_array_add(texts, NULL);
    return g_strjoinv("\n", (GStrv)texts->pdata);
}

static TslPanel *wrap(Sheet *sheet, double width, double height)
{
    const TslPanel *first = sheet->panels->pdata[0];
    g_autofree char *settings = gather_settings(sheet->panels);
    const TslScene *scene = first_scene(sheet);
    const bool is_of_data = scene && (sheet->panels->len > 1 || first->has_headings);
    const char *name = is_of_data ? tsl_scene_dataset(scene)->name : first->title;

    return tsl_panel_new((TslPanel){
        .title = *sheet->title || !name ? sheet->title : name,
        .draw = draw,
        .data = sheet,
        .free_data = sheet_free,
        .width = width,
        .height = height,
        .settings = settings,
        .has_headings = true,
    });
}

TslPanel *tsl_sheet_compose(TslPanel *const *panels, size_t n_panels, TslSheetStyle style)
{
    const double width = style.width > 0 ? style.width : ceil(panels[0]->width) + 2 * MARGIN;
    g_autofree double *tops = g_new(double, n_panels);
    Sheet *sheet = g_new0(Sheet, 1);

    sheet->panels = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_panel_unref);
    sheet->places = g_new(TslRect, n_panels);
    sheet->title = g_strdup(style.title ? style.title : "");
    sheet->has_letters = style.has_letters;
    for (size_t i = 0; i < n_panels; i++) {
        g_ptr_array_add(sheet->panels, tsl_panel_for_print(panels[i], style.picks));
        tops[i] = title_height(sheet, panels[i]);
    }

    const TslScene *scene = style.has_caption ? first_scene(sheet) : NULL;
    sheet->shows_iteration = scene != NULL;
    sheet->caption =
        scene ? describe_model(tsl_scene_result(scene), width - 2 * MARGIN) : g_new0(char *, 1);

    const double around = head_height(sheet) + 1.5 * MARGIN;
    return wrap(sheet, width,
                around + tsl_flow((TslPanel **)sheet->panels->pdata, tops, n_panels,
                                  width - 2 * MARGIN, style.height - around, sheet->places));
}

TslSnapshot *tsl_sheet_get_run(const TslPanel *sheet)
{
    const GPtrArray *panels = ((const Sheet *)sheet->data)->panels;
    const TslScene *first = tsl_scene_panel_get_scene(panels->pdata[0]);

    for (size_t i = 0; i < panels->len; i++) {
        const TslScene *scene = tsl_scene_panel_get_scene(panels->pdata[i]);

        /* Rebuilt channels exist only for the present. */
        if (!scene || scene->snapshot != first->snapshot || scene->rebuilt.cleaned ||
            scene->rebuilt.kept || scene->rebuilt.residual)
            return NULL;
    }
    return first->snapshot->changes && first->snapshot->history->len > 1 ? first->snapshot : NULL;
}

TslPanel *tsl_sheet_rewind(const TslPanel *sheet, TslSnapshot *earlier)
{
    const Sheet *present = sheet->data;
    Sheet *copy = g_memdup2(present, sizeof *present);

    copy->panels = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_panel_unref);
    copy->places = g_memdup2(present->places, present->panels->len * sizeof(TslRect));
    copy->caption = present->shows_iteration
                        ? describe_model(earlier->result, sheet->width - 2 * MARGIN)
                        : g_strdupv(present->caption);
    copy->title = g_strdup(present->title);
    for (size_t i = 0; i < present->panels->len; i++)
        g_ptr_array_add(copy->panels, tsl_scene_panel_rewind(present->panels->pdata[i], earlier));
    return wrap(copy, sheet->width, sheet->height);
}
