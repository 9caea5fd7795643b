#include "plot/bayes/tsl-plot-model.h"

#include <glib/gi18n-lib.h>

#include "plot/bayes/tsl-model-text.h"
#include "plot/canvas/tsl-formula.h"
#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-nodes.h"
#include "plot/scene/tsl-rows.h"

#define WIDE 460.0
#define GAP 14.0
#define RULE_SIZE 19.0
#define RULE_HEIGHT 48.0
#define BRIEF_LINE 22.0
#define FOOTNOTE_HEIGHT 40.0
#define SYMBOL_WIDTH 26.0

/* In the unit square. The parameters stand outside the plate of the sites. */
static const TslPoint places[TSL_N_NODES] = {
    [TSL_NODE_LAWS] = {0.13, 0.3},     [TSL_NODE_HIDDEN] = {0.47, 0.14},
    [TSL_NODE_SOURCES] = {0.47, 0.46}, [TSL_NODE_CHANNELS] = {0.47, 0.78},
    [TSL_NODE_MIXING] = {0.13, 0.78},  [TSL_NODE_NOISE] = {0.87, 0.56},
    [TSL_NODE_OFFSET] = {0.87, 0.86},
};

static const TslNode edges[][2] = {
    {TSL_NODE_LAWS, TSL_NODE_HIDDEN},     {TSL_NODE_LAWS, TSL_NODE_SOURCES},
    {TSL_NODE_HIDDEN, TSL_NODE_SOURCES},  {TSL_NODE_SOURCES, TSL_NODE_CHANNELS},
    {TSL_NODE_MIXING, TSL_NODE_CHANNELS}, {TSL_NODE_NOISE, TSL_NODE_CHANNELS},
    {TSL_NODE_OFFSET, TSL_NODE_CHANNELS},
};

static TslRect graph_of(TslRect area)
{
    const bool is_wide = area.width >= WIDE;
    const double top = is_wide ? RULE_HEIGHT + GAP / 2 : 3 * BRIEF_LINE + 4;
    const double room = fmax(area.height - top - (is_wide ? FOOTNOTE_HEIGHT : 2 * TSL_LINE) - 4, 1);
    const double width = is_wide ? 0.38 * area.width : area.width;
    const double height = fmin(room, 1.3 * width);

    return (TslRect){area.x, area.y + top + (room - height) / 2, width, height};
}

static double radius_of(TslRect area)
{
    return fmin(fmin(graph_of(area).width, graph_of(area).height) / 10.5, 28);
}

TslPoint tsl_model_place(TslRect area, TslNode node)
{
    const TslRect graph = graph_of(area);

    return (TslPoint){graph.x + graph.width * places[node].x,
                      graph.y + graph.height * places[node].y};
}

TslNode tsl_model_node_at(const TslScene *scene, TslRect area, TslPoint point)
{
    for (TslNode node = TSL_NODE_CHANNELS; node < TSL_N_NODES; node++) {
        const TslPoint at = tsl_model_place(area, node);

        if (tsl_node_text(scene, node).symbol &&
            hypot(at.x - point.x, at.y - point.y) <= 1.3 * radius_of(area))
            return node;
    }
    return TSL_NODE_NONE;
}

static void draw_node(TslCanvas *canvas, const TslScene *scene, TslNode node, TslRect area)
{
    const TslNodeText text = tsl_node_text(scene, node);
    const TslPoint at = tsl_model_place(area, node);
    const double radius = radius_of(area);
    const bool is_lit = tsl_node_is_lit(scene, node);
    const TslColour rim = is_lit ? canvas->theme.accent : canvas->theme.ink;

    /* The loop stands for the ties between sites. */
    if (text.is_tied) {
        cairo_arc(canvas->cr, at.x + 1.2 * radius, at.y, 0.65 * radius, -2.15, 2.15);
        tsl_canvas_stroke(canvas, rim, 1.5);
    }
    cairo_arc(canvas->cr, at.x, at.y, radius, 0, 2 * G_PI);
    tsl_canvas_set_colour(canvas,
                          tsl_colour_fade(rim, is_lit ? 0.3 : 0.2 * (node == TSL_NODE_CHANNELS)));
    cairo_fill_preserve(canvas->cr);
    tsl_canvas_stroke(canvas, rim, is_lit ? 3 : 1.5);
    tsl_formula_draw_within(canvas, text.symbol, 1.15 * radius,
                            (TslRect){at.x - radius, at.y - radius - 1, 2 * radius, 2 * radius},
                            TSL_ALIGN_CENTRE);
}

static void draw_graph(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslRect graph = graph_of(area);
    const TslRect plate = {graph.x + 0.29 * graph.width, graph.y, 0.42 * graph.width, graph.height};

    tsl_canvas_fill(canvas, plate, tsl_colour_fade(canvas->theme.ink, 0.06));
    tsl_canvas_text(canvas, (TslPoint){tsl_rect_centre(plate).x, plate.y + plate.height - 8},
                    (TslTextStyle){TSL_TEXT_SMALL, TSL_ALIGN_CENTRE, .max_width = plate.width},
                    _("for each r"));
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        const TslPoint from = tsl_model_place(area, edges[i][0]);
        const TslPoint to = tsl_model_place(area, edges[i][1]);
        const double part = (radius_of(area) + 1) / hypot(to.x - from.x, to.y - from.y);
        const TslPoint inset = {part * (to.x - from.x), part * (to.y - from.y)};

        if (tsl_node_text(scene, edges[i][0]).symbol && tsl_node_text(scene, edges[i][1]).symbol)
            tsl_canvas_arrow(canvas, (TslPoint){from.x + inset.x, from.y + inset.y},
                             (TslPoint){to.x - inset.x, to.y - inset.y},
                             tsl_colour_fade(canvas->theme.ink, 0.55));
    }
    for (TslNode node = TSL_NODE_CHANNELS; node < TSL_N_NODES; node++)
        if (tsl_node_text(scene, node).symbol)
            draw_node(canvas, scene, node, area);
}

/* On one line with the names under it, or in a narrow area on three with the names beside. */
static void draw_rule(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    g_auto(TslBayesRule) rule = tsl_bayes_rule(scene);
    g_autofree char *likelihood = g_strconcat(" ∝ ", rule.likelihood, NULL);
    g_autofree char *priors = g_strconcat(" × ", rule.priors, NULL);
    g_autofree char *whole = g_strconcat(rule.posterior, likelihood, priors, NULL);
    const char *const terms[] = {rule.posterior, likelihood, priors};
    const char *const names[] = {_("posterior"), _("likelihood"), _("priors")};
    const bool is_wide = area.width >= WIDE;
    const double size = is_wide ? tsl_formula_fit(canvas, whole, RULE_SIZE, area.width, RULE_HEIGHT)
                                : tsl_formula_fit(canvas, priors, 13, area.width - 42, BRIEF_LINE);
    double x = area.x + (area.width - tsl_formula_measure(canvas, whole, size).width) / 2;

    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        const double width = tsl_formula_measure(canvas, terms[i], size).width;
        const TslPoint at = is_wide ? (TslPoint){x, area.y + RULE_SIZE}
                                    : (TslPoint){area.x, area.y + BRIEF_LINE * ((double)i + 0.7)};

        tsl_formula_draw(canvas, terms[i], size, at, canvas->theme.ink);
        tsl_canvas_text(canvas,
                        is_wide ? (TslPoint){x + width / 2, at.y + 18}
                                : (TslPoint){area.x + area.width, at.y - 4},
                        (TslTextStyle){is_wide ? TSL_TEXT_PLAIN : TSL_TEXT_SMALL,
                                       is_wide ? TSL_ALIGN_CENTRE : TSL_ALIGN_END,
                                       .colour = &canvas->theme.accent},
                        names[i]);
        x += width;
    }
}

/* The law goes beside the meaning where both fit, and else under it. Returns the height, and draws
 * nothing where `area` has none. */
static double draw_entry(TslCanvas *canvas, TslNodeText text, TslRect area)
{
    const double size = 14;
    const TslRect rest = {area.x + SYMBOL_WIDTH, area.y + 2, area.width - SYMBOL_WIDTH,
                          2 * TSL_LINE};
    const TslFormulaBox law = tsl_formula_measure(canvas, text.law, size);
    const double words = tsl_canvas_text_width(canvas, _(text.meaning));
    const bool is_beside = !*text.law || words + GAP + law.width <= rest.width;
    const double top = words > rest.width ? 2 * TSL_LINE : TSL_LINE;
    const double tall = fmax(law.ascent + law.descent, TSL_LINE);

    if (area.height > 0) {
        tsl_formula_draw_within(canvas, text.symbol, 17,
                                (TslRect){area.x, area.y, SYMBOL_WIDTH, 20}, TSL_ALIGN_START);
        tsl_canvas_paragraph(canvas, rest, (TslTextStyle){0}, _(text.meaning));
        tsl_formula_draw_within(canvas, text.law, size,
                                (TslRect){rest.x, rest.y + (is_beside ? 0 : top), rest.width, tall},
                                TSL_ALIGN_END);
    }
    return 4 + (is_beside ? fmax(top, tall) : top + tall);
}

static void draw_key(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    double spare = area.height;

    for (TslNode node = TSL_NODE_CHANNELS; node < TSL_N_NODES; node++)
        if (tsl_node_text(scene, node).symbol)
            spare -= draw_entry(canvas, tsl_node_text(scene, node), (TslRect){.width = area.width});

    const double gap = fmin(spare / TSL_N_NODES, 1.5 * GAP);
    area.y += fmax(spare - gap * (TSL_N_NODES - 2), 0) / 2;
    for (TslNode node = TSL_NODE_CHANNELS; node < TSL_N_NODES; node++)
        if (tsl_node_text(scene, node).symbol)
            area.y += gap + draw_entry(canvas, tsl_node_text(scene, node), area);
}

/* A node's pictures or its plot, which have made way for the model. */
static void draw_example(TslCanvas *canvas, const TslScene *scene, TslNode node, TslRect area)
{
    const TslPlot *plot = tsl_plot_find(tsl_node_plot(node));
    const double used = GAP / 2 + draw_entry(canvas, tsl_node_text(scene, node), area);
    TslScene alone = *scene;

    area.y += used;
    area.height -= used;
    alone.view.has_solo = false;
    alone.view.is_printed = true;
    alone.view.shown_rows = 1U << tsl_node_row(scene, node);
    alone.view.hidden_rows = ~alone.view.shown_rows;
    tsl_canvas_push_clip(canvas, area);
    if (!plot) {
        tsl_plot_draw(&tsl_plot_pictures, canvas, &alone, area);
    } else if (tsl_plot_height(plot, scene) > 0) {
        area.height = fmin(area.height, 1.5 * tsl_plot_height(plot, scene));
        tsl_plot_draw(plot, canvas, scene, area);
    }
    cairo_restore(canvas->cr);
}

static TslNode first_lit(const TslScene *scene)
{
    for (TslNode node = TSL_NODE_CHANNELS; node < TSL_N_NODES; node++)
        if (tsl_node_is_lit(scene, node) && tsl_node_text(scene, node).symbol)
            return node;
    return TSL_NODE_NONE;
}

static void draw_model(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslRect graph = graph_of(area);
    const TslNode lit = first_lit(scene);
    const double bottom = area.y + area.height;
    const TslRect side = {graph.x + graph.width + GAP, area.y + RULE_HEIGHT + GAP / 2,
                          area.width - graph.width - GAP,
                          fmax(area.height - RULE_HEIGHT - GAP - FOOTNOTE_HEIGHT, 1)};
    g_autofree char *footnote = tsl_model_footnote(scene);

    draw_rule(canvas, scene, area);
    draw_graph(canvas, scene, area);
    if (area.width < WIDE) {
        if (lit != TSL_NODE_NONE || !scene->view.is_printed)
            tsl_canvas_paragraph(
                canvas, (TslRect){area.x, bottom - 2 * TSL_LINE, area.width, 2 * TSL_LINE},
                (TslTextStyle){.role = TSL_TEXT_DIM},
                lit != TSL_NODE_NONE ? _(tsl_node_text(scene, lit).meaning)
                                     : _("Point at a node, or enlarge this for the key."));
        return;
    }
    if (lit != TSL_NODE_NONE)
        draw_example(canvas, scene, lit, side);
    else
        draw_key(canvas, scene, side);
    tsl_canvas_paragraph(canvas,
                         (TslRect){area.x, bottom - FOOTNOTE_HEIGHT, area.width, FOOTNOTE_HEIGHT},
                         (TslTextStyle){.role = TSL_TEXT_SMALL}, footnote);
}

static double model_height(const TslScene *scene G_GNUC_UNUSED)
{
    return 270;
}

const TslPlot tsl_plot_model = {
    .name = "model",
    .title = N_("Model"),
    .help = N_("What depends on what. Only the shaded node is observed. Click a node to enlarge "
               "what shows it."),
    .height = model_height,
    .draw = draw_model,
};
