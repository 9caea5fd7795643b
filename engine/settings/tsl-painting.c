#include "settings/tsl-painting.h"

#include <math.h>

#include "core/tsl-limits.h"

/* Takes the next number of a stroke. The text may come from a damaged project. */
static bool take(const char **text, size_t limit, size_t *number)
{
    char *end = NULL;

    while (**text == ' ')
        ++*text;
    if (!g_ascii_isdigit(**text))
        return false;

    const guint64 value = g_ascii_strtoull(*text, &end, 10);
    *number = (size_t)MIN(value, limit);
    *text = end;
    return true;
}

bool tsl_painting_fits(const char *painting, TslGrid grid)
{
    size_t width = 0;
    size_t height = 0;

    return painting && take(&painting, SIZE_MAX, &width) && take(&painting, SIZE_MAX, &height) &&
           width == grid.width && height == grid.height;
}

const char *tsl_painting_add(const char *painting, TslGrid grid, const TslBrushStroke *strokes,
                             size_t n_strokes)
{
    g_autoptr(GString) text = g_string_new(painting);

    if (!tsl_painting_fits(painting, grid))
        g_string_printf(text, "%zu %zu", grid.width, grid.height);
    for (const TslBrushStroke *stroke = strokes; stroke < strokes + n_strokes; stroke++) {
        g_string_append_printf(text, ";%zu %zu %zu", stroke->map, stroke->label, stroke->radius);
        for (size_t i = 0; i < stroke->n_points; i++)
            g_string_append_printf(text, " %zu %zu", stroke->points[i].column,
                                   stroke->points[i].row);
    }
    return g_intern_string(text->str);
}

static double distance_to_line(TslSitePlace from, TslSitePlace to, size_t column, size_t row)
{
    const double along[] = {(double)to.column - (double)from.column,
                            (double)to.row - (double)from.row};
    const double site[] = {(double)column - (double)from.column, (double)row - (double)from.row};
    const double share = (site[0] * along[0] + site[1] * along[1]) /
                         fmax(along[0] * along[0] + along[1] * along[1], 1);

    return hypot(site[0] - CLAMP(share, 0, 1) * along[0], site[1] - CLAMP(share, 0, 1) * along[1]);
}

static void paint_line(TslGrid grid, const TslBrushStroke *stroke, size_t top, TslSitePlace from,
                       TslSitePlace to, uint8_t *plane)
{
    const size_t radius = stroke->radius;
    const size_t left = MAX(MIN(from.column, to.column), radius) - radius;
    const size_t right = MIN(MAX(from.column, to.column) + radius + 1, grid.width);
    const size_t bottom =
        MIN(MAX(from.row, to.row) + radius + 1, top + tsl_grid_slice(grid).height);

    for (size_t row = MAX(MIN(from.row, to.row), top + radius) - radius; row < bottom; row++)
        for (size_t column = left; column < right; column++)
            if (distance_to_line(from, to, column, row) <= (double)radius + 0.5)
                plane[row * grid.width + column] = (uint8_t)stroke->label;
}

static void visit_stroke(const char *text, TslGrid grid, TslStrokeVisitor visit, void *data)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TslSitePlace));
    TslBrushStroke stroke = {0};
    TslSitePlace place = {0};

    if (!take(&text, TSL_MAX_SOURCES, &stroke.map) ||
        !take(&text, TSL_MAX_CLASSES, &stroke.label) ||
        !take(&text, MAX(grid.width, grid.height), &stroke.radius))
        return;
    while (take(&text, grid.width - 1, &place.column) && take(&text, grid.height - 1, &place.row))
        g_array_append_val(points, place);
    stroke.n_points = points->len;
    stroke.points = (const TslSitePlace *)points->data;
    if (stroke.n_points > 0)
        visit(&stroke, data);
}

void tsl_painting_visit(const char *painting, TslGrid grid, TslStrokeVisitor visit, void *data)
{
    if (!tsl_painting_fits(painting, grid) || tsl_grid_sites(grid) == 0)
        return;
    for (const char *text = painting; *text; text++)
        if (*text == ';')
            visit_stroke(text + 1, grid, visit, data);
}

typedef struct {
    TslGrid grid;
    size_t n_maps;
    uint8_t *planes;
} Easel;

static void paint_stroke(const TslBrushStroke *stroke, void *data)
{
    const Easel *easel = data;
    const TslSitePlace *points = stroke->points;
    const size_t top = points[0].row - points[0].row % tsl_grid_slice(easel->grid).height;

    for (size_t i = 0; i < stroke->n_points && stroke->map < easel->n_maps; i++)
        paint_line(easel->grid, stroke, top, points[MAX(i, 1) - 1], points[i],
                   easel->planes + stroke->map * tsl_grid_sites(easel->grid));
}

uint8_t *tsl_painting_render(const char *painting, TslGrid grid, size_t n_maps)
{
    if (!tsl_painting_fits(painting, grid))
        return NULL;

    g_autofree uint8_t *planes = g_malloc0_n(n_maps, tsl_grid_sites(grid));
    tsl_painting_visit(painting, grid, paint_stroke, &(Easel){grid, n_maps, planes});
    for (size_t i = 0; i < n_maps * tsl_grid_sites(grid); i++)
        if (planes[i])
            return g_steal_pointer(&planes);
    return NULL;
}
