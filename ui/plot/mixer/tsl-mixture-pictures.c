#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/canvas/tsl-formula.h"
#include "plot/mixer/tsl-mixture-scene.h"
#include "plot/pictures/tsl-lane.h"
#include "plot/pictures/tsl-layout.h"
#include "plot/pictures/tsl-tile.h"

#define GAP 12.0
#define CAPTION_HEIGHT 26.0
#define SECOND_LINE_HEIGHT 19.0
#define CAPTION_SIZE 15.0
#define LEAST_CAPTION_SIZE 10.0

/* Of a signal that is not sound: few enough to make out its shape. */
#define SAMPLES_SHOWN 600

/* Standard deviations from grey to black or white. */
#define CONTRAST 2.6

typedef enum {
    GROUP_SOURCES,
    GROUP_CHANNELS,
    N_GROUPS,
} Group;

static size_t count_of(const TslMixtureScene *scene, Group group)
{
    return group == GROUP_SOURCES ? scene->recipe.n_sources : scene->recipe.n_channels;
}

static TslPlane plane_of(const TslMixtureScene *scene, Group group, size_t index)
{
    const TslDataset *mixture = scene->mixture;
    const size_t n_sites = tsl_grid_sites(mixture->grid);
    TslPlane plane = {mixture->grid, mixture->truth->sources + index * n_sites, .gain = 1};
    float least = 0;
    float most = 0;

    if (group == GROUP_CHANNELS)
        return tsl_plane_of_channel(mixture, index);
    for (size_t site = 0; site < n_sites; site++) {
        least = MIN(least, plane.values[site]);
        most = MAX(most, plane.values[site]);
    }
    const double limit = mixture->grid.kind == TSL_KIND_IMAGE ? CONTRAST : HUGE_VAL;
    plane.range =
        tsl_range_pad((TslRange){fmax((double)least, -limit), fmin((double)most, limit)}, 0);
    return plane;
}

/* The terms of the sources from `first` up to `end`, with what comes before or after them all. */
static char *equation_of(const TslRecipe *recipe, size_t row, size_t first, size_t end)
{
    GString *text = g_string_new(NULL);

    if (first == 0)
        g_string_printf(text, "g_%zu%s =", row + 1,
                        row > 0 && recipe->misalignment > 0 ? "∘w" : "");
    else
        g_string_assign(text, "    ");
    for (size_t source = first; source < end; source++) {
        const double weight = recipe->mixing[row][source];
        const char *sign = source == 0 ? (weight < 0 ? "−" : "") : (weight < 0 ? "− " : "+ ");

        if (recipe->echo > 0)
            g_string_append_printf(text, " %sh_{%zu%zu} ∗ f_%zu", source > 0 ? "+ " : "", row + 1,
                                   source + 1, source + 1);
        else
            g_string_append_printf(text, " %s%.2f f_%zu", sign, fabs(weight), source + 1);
    }
    if (end == recipe->n_sources && recipe->noise > 0)
        g_string_append_printf(text, " + e_%zu", row + 1);
    return g_string_free(text, FALSE);
}

static TslPoint baseline_of(TslRect line)
{
    return (TslPoint){line.x + 2, tsl_rect_centre(line).y + CAPTION_SIZE / 4};
}

/* On one line or two. Draws nothing, and gives false, where it would be too small to read. */
static bool draw_equation(TslCanvas *canvas, const TslRecipe *recipe, size_t row, TslRect line,
                          bool is_broken)
{
    const size_t split = is_broken ? (recipe->n_sources + 1) / 2 : recipe->n_sources;
    g_autofree char *head = equation_of(recipe, row, 0, split);
    g_autofree char *tail =
        is_broken ? equation_of(recipe, row, split, recipe->n_sources) : g_strdup("");
    const double size = fmin(tsl_formula_fit(canvas, head, CAPTION_SIZE, line.width - 2, HUGE_VAL),
                             tsl_formula_fit(canvas, tail, CAPTION_SIZE, line.width - 2, HUGE_VAL));

    if (size < LEAST_CAPTION_SIZE)
        return false;
    tsl_formula_draw(canvas, head, size, baseline_of(line), canvas->theme.ink);
    line.y += SECOND_LINE_HEIGHT;
    tsl_formula_draw(canvas, tail, size, baseline_of(line), canvas->theme.ink);
    return true;
}

static bool has_second_line(const TslMixtureScene *scene, Group group)
{
    return group == GROUP_CHANNELS && scene->mixture->grid.kind == TSL_KIND_IMAGE &&
           scene->recipe.n_sources > 2 && scene->recipe.n_sources <= 4;
}

/* A channel's equation, or else a symbol and a name. */
static void draw_caption(TslCanvas *canvas, const TslMixtureScene *scene, Group group, size_t index,
                         TslRect line)
{
    const bool is_source = group == GROUP_SOURCES;
    const TslColour colour =
        is_source ? tsl_theme_source(&canvas->theme, index) : canvas->theme.ink;
    const TslPoint at = baseline_of(line);

    if (!is_source &&
        draw_equation(canvas, &scene->recipe, index, line, has_second_line(scene, group)))
        return;

    g_autofree char *symbol = g_strdup_printf("%c_%zu", is_source ? 'f' : 'g', index + 1);
    g_autofree char *name = is_source ? tsl_ingredient_name(scene->recipe.sources[index])
                                      : g_strdup(tsl_channel_title(scene->mixture->data[index]));
    const double indent = tsl_formula_measure(canvas, symbol, CAPTION_SIZE).width + 6;

    tsl_formula_draw(canvas, symbol, CAPTION_SIZE, at, colour);
    tsl_canvas_text(canvas, (TslPoint){at.x + indent, at.y},
                    (TslTextStyle){.max_width = fmax(line.width - indent - 2, 1),
                                   .colour = &colour,
                                   .size = CAPTION_SIZE - 1,
                                   .on_baseline = true},
                    name);
}

static void draw_heading(TslCanvas *canvas, Group group, TslPoint corner)
{
    tsl_canvas_text(canvas, (TslPoint){corner.x, corner.y + TSL_HEADING_HEIGHT / 2 - 2},
                    (TslTextStyle){.role = TSL_TEXT_HEADING},
                    group == GROUP_SOURCES ? _("Sources") : _("Mixture"));
}

/* Each group fills lines of `per_line` tiles. The groups lie side by side, or one over the other.
 */
typedef struct {
    size_t per_line;
    bool is_side_by_side;
    double width, height; /* of a tile */
} Tiling;

static double pitch_of(const TslMixtureScene *scene, Tiling tiling, Group group)
{
    return tiling.height + CAPTION_HEIGHT +
           (has_second_line(scene, group) ? SECOND_LINE_HEIGHT : 0);
}

static TslRect group_extent(const TslMixtureScene *scene, Tiling tiling, Group group)
{
    const size_t count = count_of(scene, group);
    const size_t n_lines = (count + tiling.per_line - 1) / tiling.per_line;

    return (TslRect){0, 0, (double)MIN(count, tiling.per_line) * (tiling.width + GAP) - GAP,
                     TSL_HEADING_HEIGHT + (double)n_lines * pitch_of(scene, tiling, group)};
}

static TslPoint second_corner(const TslMixtureScene *scene, Tiling tiling)
{
    const TslRect first = group_extent(scene, tiling, GROUP_SOURCES);

    return tiling.is_side_by_side ? (TslPoint){first.width + 2 * GAP, 0}
                                  : (TslPoint){0, first.height + GAP / 2};
}

static TslPoint whole_extent(const TslMixtureScene *scene, Tiling tiling)
{
    const TslRect first = group_extent(scene, tiling, GROUP_SOURCES);
    const TslRect second = group_extent(scene, tiling, GROUP_CHANNELS);
    const TslPoint corner = second_corner(scene, tiling);

    return (TslPoint){fmax(first.width, corner.x + second.width),
                      fmax(first.height, corner.y + second.height)};
}

static Tiling choose_tiling(const TslMixtureScene *scene, TslRect area)
{
    const double aspect = (double)scene->mixture->grid.height / (double)scene->mixture->grid.width;
    Tiling best = {1, false, 1, 1};

    for (size_t i = 0; i < (size_t)2 * TSL_RECIPE_MAX; i++) {
        /* A row for each group reads best, so it comes first and others must clearly beat it. */
        Tiling tiling = {TSL_RECIPE_MAX - i % TSL_RECIPE_MAX, i >= TSL_RECIPE_MAX,
                         ceil(1.15 * best.width), 0};

        for (;; tiling.width++) {
            tiling.height = fmax(round(tiling.width * aspect), 1);
            const TslPoint extent = whole_extent(scene, tiling);
            if (extent.x > area.width || extent.y > area.height)
                break;
            best = tiling;
        }
    }
    return best;
}

static void draw_tiles(TslCanvas *canvas, const TslMixtureScene *scene, TslRect area)
{
    const TslGrid grid = scene->mixture->grid;
    const Tiling tiling = choose_tiling(scene, area);
    const TslPoint extent = whole_extent(scene, tiling);

    for (Group group = 0; group < N_GROUPS; group++) {
        const TslPoint shift = group == 0 ? (TslPoint){0, 0} : second_corner(scene, tiling);
        const TslPoint corner = {round(area.x + (area.width - extent.x) / 2 + shift.x),
                                 round(area.y + (area.height - extent.y) / 2 + shift.y)};

        draw_heading(canvas, group, corner);
        for (size_t i = 0; i < count_of(scene, group); i++) {
            const TslPlane plane = plane_of(scene, group, i);
            const size_t line = i / tiling.per_line;
            const TslRect tile = {corner.x + (double)(i % tiling.per_line) * (tiling.width + GAP),
                                  corner.y + TSL_HEADING_HEIGHT +
                                      (double)line * pitch_of(scene, tiling, group),
                                  tiling.width, tiling.height};

            tsl_tile_draw(canvas, &plane, (TslRect){0, 0, (double)grid.width, (double)grid.height},
                          tile, 1);
            draw_caption(canvas, scene, group, i,
                         (TslRect){tile.x, tile.y + tile.height, tile.width, CAPTION_HEIGHT});
        }
    }
}

static void draw_lane(TslCanvas *canvas, const TslMixtureScene *scene, Group group, size_t index,
                      TslRect lane, double n_shown)
{
    const TslPlane plane = plane_of(scene, group, index);

    tsl_lane_draw(canvas, &plane, (TslRect){0, 0, n_shown, 1}, lane,
                  group == GROUP_SOURCES ? tsl_theme_source(&canvas->theme, index)
                                         : canvas->theme.ink);
    tsl_lane_draw_scale(canvas, &plane, lane, TSL_LANE_SCALE_WIDTH - 5);
    if (scene->playhead < n_shown)
        tsl_canvas_fill(
            canvas,
            (TslRect){lane.x + lane.width * scene->playhead / n_shown, lane.y, 1.5, lane.height},
            canvas->theme.accent);
}

static void draw_lanes(TslCanvas *canvas, const TslMixtureScene *scene, TslRect area)
{
    const TslDataset *mixture = scene->mixture;
    const double n_shown =
        (double)(mixture->is_sound ? mixture->grid.width : MIN(mixture->grid.width, SAMPLES_SHOWN));
    const double n_lanes = (double)(scene->recipe.n_sources + scene->recipe.n_channels);
    const double pitch =
        floor((area.height - N_GROUPS * TSL_HEADING_HEIGHT - GAP - TSL_X_AXIS_HEIGHT) / n_lanes);
    /* Where lanes are low, their captions go beside them. */
    const bool is_crowded = pitch < 2.2 * CAPTION_HEIGHT;
    const double left = is_crowded ? 1.4 * TSL_LANE_TITLE_WIDTH : 4;
    const double top = is_crowded ? 2 : CAPTION_HEIGHT;
    TslRect lane = {area.x + left, area.y, area.width - left - TSL_LANE_SCALE_WIDTH, pitch - top};

    for (Group group = 0; group < N_GROUPS; group++) {
        draw_heading(canvas, group, (TslPoint){area.x, lane.y});
        lane.y += TSL_HEADING_HEIGHT - 4;
        for (size_t i = 0; i < count_of(scene, group); i++) {
            draw_caption(canvas, scene, group, i,
                         (TslRect){area.x, lane.y, is_crowded ? left : lane.width,
                                   is_crowded ? pitch : top});
            lane.y += top;
            draw_lane(canvas, scene, group, i, lane, n_shown);
            lane.y += lane.height;
        }
        lane.y += GAP;
    }
    lane.y -= GAP + lane.height;
    tsl_axes_draw_x(
        canvas, &(TslAxes){{{0, n_shown / mixture->rate}, .title = _("Time (s)")}, .frame = lane});
}

static void draw(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const TslMixtureScene *scene = data;

    (scene->mixture->grid.kind == TSL_KIND_IMAGE ? draw_tiles : draw_lanes)(canvas, scene, area);
}

TslPanel *tsl_mixture_pictures_new(const TslMixtureScene *scene)
{
    return tsl_mixture_panel_new(scene, (TslPanel){_("Sources and Mixture"), draw, .width = 680,
                                                   .height = 580, .has_headings = true});
}
