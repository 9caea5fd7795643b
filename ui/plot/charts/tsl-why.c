#include "plot/charts/tsl-why.h"

#include <glib/gi18n-lib.h>

#include "methods/tsl-explanation.h"
#include "plot/scene/tsl-names.h"

#define N_COLUMNS ((size_t)3)
#define ROW_HEIGHT 22.0
#define KEY_WIDTH 18.0
#define SIGN_WIDTH 16.0
#define HEAD_HEIGHT (2 * TSL_LINE + 6)
#define FOOT_HEIGHT (2 * TSL_LINE + 4)

double tsl_why_height(const TslScene *scene, size_t source, size_t site)
{
    const TslResult *result = tsl_scene_result(scene);

    if (source >= result->estimate->n_sources || site >= tsl_grid_sites(result->hidden_grid) ||
        !result->sources[source].probabilities || !tsl_scene_has_sources(scene))
        return 0;
    return HEAD_HEIGHT + ROW_HEIGHT * (double)result->estimate->sources[source].n_classes +
           FOOT_HEIGHT;
}

static char *describe_site(const TslScene *scene, size_t source, size_t site)
{
    const TslResult *result = tsl_scene_result(scene);
    g_autofree char *name = tsl_scene_prior(scene).shares_labels ? g_strdup(_("All sources"))
                                                                 : tsl_source_label(scene, source);
    const size_t column = site % result->hidden_grid.width;
    const size_t row =
        site / result->hidden_grid.width % tsl_grid_slice(result->hidden_grid).height;

    if (result->hop > 0)
        return g_strdup_printf(_("%s, frame %zu, frequency bin %zu"), name, column, row);
    if (result->hidden_grid.kind == TSL_KIND_IMAGE)
        return g_strdup_printf(_("%s, pixel x = %zu, y = %zu"), name, column, row);
    return g_strdup_printf(_("%s, sample %zu"), name, site);
}

static size_t find_best(const double *shares, size_t count)
{
    size_t best = 0;

    for (size_t k = 1; k < count; k++)
        best = shares[k] > shares[best] ? k : best;
    return best;
}

static const char *give_reason(const TslExplanation *why, size_t label, bool is_tied)
{
    const bool has_data = find_best(why->data, why->n_classes) == label;
    const bool has_vote = find_best(why->vote, why->n_classes) == label;

    if (find_best(why->posterior, why->n_classes) != label)
        return _("It is not the most probable one.");
    if (!is_tied)
        return has_data ? _("The data decide; neighbours have no say.")
                        : _("Its weight outdoes the data.");
    if (has_data)
        return has_vote ? _("The data and the neighbours agree.")
                        : _("The data overrule the neighbours.");
    return has_vote ? _("The neighbours overrule the data.")
                    : _("It is a compromise between the two.");
}

static void draw_bars(TslCanvas *canvas, const TslScene *scene, TslRect column,
                      const double *shares, size_t n_classes)
{
    for (size_t k = 0; k < n_classes; k++) {
        const TslRect track = {column.x, column.y + ROW_HEIGHT * (double)k + 2, column.width,
                               ROW_HEIGHT - 4};
        g_autofree char *text = g_strdup_printf(_("%.0f%%"), 100 * shares[k]);

        tsl_canvas_fill(canvas, track, tsl_colour_fade(canvas->theme.ink, 0.07));
        tsl_canvas_fill(canvas, (TslRect){track.x, track.y, track.width * shares[k], track.height},
                        tsl_colour_fade(tsl_scene_class_colour(scene, k), 0.6));
        tsl_canvas_text(canvas, (TslPoint){track.x + track.width - 4, tsl_rect_centre(track).y},
                        (TslTextStyle){.align = TSL_ALIGN_END}, text);
    }
}

static void draw_keys(TslCanvas *canvas, const TslScene *scene, TslPoint corner, size_t n_classes)
{
    for (size_t k = 0; k < n_classes; k++) {
        const double top = corner.y + ROW_HEIGHT * (double)k;
        g_autofree char *number = g_strdup_printf("%zu", k + 1);

        tsl_canvas_text(canvas, (TslPoint){corner.x, top + ROW_HEIGHT / 2}, (TslTextStyle){0},
                        number);
        tsl_canvas_fill(canvas, (TslRect){corner.x + KEY_WIDTH - 7, top + 2, 4, ROW_HEIGHT - 4},
                        tsl_scene_class_colour(scene, k));
    }
}

void tsl_why_draw(TslCanvas *canvas, const TslScene *scene, size_t source, size_t site,
                  TslRect area)
{
    const TslResult *result = tsl_scene_result(scene);
    const TslExplanation why = tsl_explain_label(result, source, site);
    const size_t label = result->sources[source].labels[site];
    const bool is_tied = result->estimate->sources[source].alpha > 0;
    const double *const columns[N_COLUMNS] = {why.data, why.vote, why.posterior};
    const char *const titles[N_COLUMNS] = {C_("term of a posterior", "Data"),
                                           is_tied ? _("Neighbours") : _("Weights"),
                                           _("Posterior")};
    const char *const signs[N_COLUMNS - 1] = {"×", "→"};
    const double width = (area.width - KEY_WIDTH - 2 * SIGN_WIDTH) / N_COLUMNS;
    const double top = area.y + HEAD_HEIGHT;
    const double bottom = top + ROW_HEIGHT * (double)why.n_classes;
    const TslColour colour = tsl_theme_source(&canvas->theme, source);
    g_autofree char *place = describe_site(scene, source, site);
    g_autofree char *name = tsl_class_label(scene, label);
    g_autofree char *verdict = g_strdup_printf(_("The label is %s."), name);

    tsl_canvas_text(canvas, (TslPoint){area.x, area.y + TSL_LINE / 2},
                    (TslTextStyle){.max_width = area.width, .colour = &colour}, place);
    draw_keys(canvas, scene, (TslPoint){area.x, top}, why.n_classes);
    for (size_t i = 0; i < N_COLUMNS; i++) {
        const double left = area.x + KEY_WIDTH + (width + SIGN_WIDTH) * (double)i;

        tsl_canvas_text(
            canvas, (TslPoint){left + width / 2, top - TSL_LINE / 2},
            (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, .max_width = width + SIGN_WIDTH},
            titles[i]);
        draw_bars(canvas, scene, (TslRect){left, top, width, bottom - top}, columns[i],
                  why.n_classes);
        if (i > 0)
            tsl_canvas_text(canvas, (TslPoint){left - SIGN_WIDTH / 2, (top + bottom) / 2},
                            (TslTextStyle){TSL_TEXT_DIM, .align = TSL_ALIGN_CENTRE}, signs[i - 1]);
    }
    tsl_canvas_text(canvas, (TslPoint){area.x, bottom + 4 + TSL_LINE / 2},
                    (TslTextStyle){.max_width = area.width}, verdict);
    tsl_canvas_text(canvas, (TslPoint){area.x, bottom + 4 + 1.5 * TSL_LINE},
                    (TslTextStyle){TSL_TEXT_DIM, .max_width = area.width},
                    give_reason(&why, label, is_tied));
}
