#include "plot/compare/tsl-compare-layout.h"

#include "plot/scene/tsl-axes.h"

#define MARGIN 12.0
#define TILE_GAP 6.0
#define BLOCK_GAP 18.0
#define LANE_GAP 4.0

/* Below these sizes the area scrolls. */
#define SMALLEST_TILE 64.0
#define LOWEST_LANE 30.0

typedef struct {
    TslRowId rows[TSL_N_ROWS];
    size_t n_rows;
} Column;

typedef struct {
    const TslComparison *comparison;
    Column columns[TSL_MOST_RUNS + 1];
    size_t n_columns;
    size_t first_place, n_places;
} Contents;

/* In a block, each row's places wrap at `wrap`, and the rows stand side by side or are stacked. */
typedef struct {
    size_t wrap;
    bool is_stacked;
    size_t n_across, n_down; /* tiles, in all blocks together */
    double gaps;             /* between those across */
    double width, height;    /* the most that a tile can take */
    double fit;              /* pixels for each site that show a whole image */
} Plan;

static Contents find_contents(const TslComparison *comparison)
{
    const size_t solo = tsl_compared_place(comparison->view.solo).index;
    const bool has_solo = comparison->view.has_solo && solo < comparison->n_places;
    Contents contents = {comparison, .n_columns = comparison->n_runs + 1,
                         .first_place = has_solo ? solo : 0,
                         .n_places = has_solo ? 1 : comparison->n_places};

    for (size_t i = 0; i < contents.n_columns; i++)
        contents.columns[i].n_rows =
            tsl_comparison_list_rows(comparison, i, contents.columns[i].rows);
    return contents;
}

/* `row` counts the column's rows, and `place` the places that are shown. */
static bool add_cell(TslLayout *layout, const Contents *contents, size_t column, size_t row,
                     size_t place, TslRect rect)
{
    const TslPlaneId id = {contents->columns[column].rows[row], contents->first_place + place};
    const TslTile cell = {{id.row, column * TSL_MAX_SOURCES + id.index}, rect};

    if (!tsl_comparison_has_plane(contents->comparison, column, id))
        return false;
    g_array_append_val(layout->cells, cell);
    return true;
}

static size_t count_lines(const Contents *contents, size_t wrap)
{
    return (contents->n_places + wrap - 1) / wrap;
}

static size_t count_across(const Plan *plan, const Column *column)
{
    return plan->wrap * (plan->is_stacked ? MIN(column->n_rows, 1) : column->n_rows);
}

static Plan make_plan(const Contents *contents, TslRect room, size_t wrap, bool is_stacked)
{
    const TslGrid grid = contents->comparison->dataset->grid;
    Plan plan = {wrap, is_stacked, .gaps = -BLOCK_GAP};

    for (size_t i = 0; i < contents->n_columns; i++) {
        const Column *column = &contents->columns[i];
        const size_t n_across = count_across(&plan, column);

        plan.n_across += n_across;
        plan.n_down =
            MAX(plan.n_down, count_lines(contents, wrap) * (is_stacked ? column->n_rows : 1));
        plan.gaps += n_across > 0 ? BLOCK_GAP + TILE_GAP * (double)(n_across - 1) : 0;
    }
    plan.width = fmax((room.width - plan.gaps) / (double)plan.n_across, 1);
    plan.height =
        fmax((room.height - TSL_HEADING_HEIGHT) / (double)plan.n_down - TSL_CAPTION_HEIGHT, 1);
    plan.fit = fmin(plan.width / (double)grid.width, plan.height / (double)grid.height);
    return plan;
}

static Plan choose_plan(const Contents *contents, TslRect room)
{
    const TslGrid grid = contents->comparison->dataset->grid;
    const Plan plain = make_plan(contents, room, 1, false);
    /* A line for each source is the easiest to read, so another plan has to be clearly larger. */
    double fit_to_beat = 1.15 * plain.fit;
    Plan best = plain;

    for (size_t i = 0; i < 2 * contents->n_places; i++) {
        const Plan plan = make_plan(contents, room, 1 + i / 2, i % 2);

        if (plan.fit > fit_to_beat) {
            best = plan;
            fit_to_beat = plan.fit;
        }
    }
    if (best.fit * (double)MAX(grid.width, grid.height) >= SMALLEST_TILE)
        return best;

    best = plain;
    best.fit = fmin(best.width / (double)grid.width, 3 * SMALLEST_TILE / (double)grid.height);
    best.height = fmax(best.fit * (double)grid.height, 1);
    return best;
}

static void place_block(TslLayout *layout, const Contents *contents, const Plan *plan,
                        size_t column, TslRect first)
{
    for (size_t row = 0; row < contents->columns[column].n_rows; row++) {
        for (size_t place = 0; place < contents->n_places; place++) {
            const size_t across = place % plan->wrap + (plan->is_stacked ? 0 : row * plan->wrap);
            const size_t down = place / plan->wrap +
                                (plan->is_stacked ? row * count_lines(contents, plan->wrap) : 0);

            add_cell(layout, contents, column, row, place,
                     (TslRect){first.x + (first.width + TILE_GAP) * (double)across,
                               first.y + (first.height + TSL_CAPTION_HEIGHT) * (double)down,
                               first.width, first.height});
        }
    }
}

static void place_tiles(TslLayout *layout, const Contents *contents, TslRect room)
{
    const TslView *view = &contents->comparison->view;
    const Plan plan = choose_plan(contents, room);
    const double scale = plan.fit * view->zoom;
    TslRect next = {.width = fmax(floor(fmin(plan.width, scale * (double)layout->grid.width)), 1),
                    .height =
                        fmax(floor(fmin(plan.height, scale * (double)layout->grid.height)), 1)};
    const double height =
        TSL_HEADING_HEIGHT + (next.height + TSL_CAPTION_HEIGHT) * (double)plan.n_down;

    next.x = room.x + round((room.width - plan.gaps - next.width * (double)plan.n_across) / 2);
    next.y = tsl_layout_scroll(layout, view, room, height) + TSL_HEADING_HEIGHT +
             round(fmax(room.height - height, 0) / 2);
    tsl_layout_set_window(layout, view, fmin((next.width + 1) / scale, (double)layout->grid.width),
                          fmin((next.height + 1) / scale, (double)layout->grid.height));
    for (size_t i = 0; i < contents->n_columns; i++) {
        const size_t n_across = count_across(&plan, &contents->columns[i]);

        place_block(layout, contents, &plan, i, next);
        if (n_across > 0)
            next.x += (next.width + TILE_GAP) * (double)n_across - TILE_GAP + BLOCK_GAP;
    }
}

/* Returns the bottom of the last lane. */
static double stack_lanes(TslLayout *layout, const Contents *contents, TslRect next)
{
    for (size_t place = 0; place < contents->n_places; place++) {
        next.y += TSL_HEADING_HEIGHT;
        for (size_t column = 0; column < contents->n_columns; column++)
            for (size_t row = 0; row < contents->columns[column].n_rows; row++)
                if (add_cell(layout, contents, column, row, place, next))
                    next.y += next.height + LANE_GAP;
    }
    return next.y;
}

static void place_lanes(TslLayout *layout, const Contents *contents, TslRect room)
{
    const TslView *view = &contents->comparison->view;
    const double headings = TSL_HEADING_HEIGHT * (double)contents->n_places;

    /* A dry run counts the lanes. */
    stack_lanes(layout, contents, room);
    const double n_lanes = fmax(layout->cells->len, 1);
    g_array_set_size(layout->cells, 0);

    layout->page.height -= TSL_X_AXIS_HEIGHT;
    room.height -= TSL_X_AXIS_HEIGHT;

    const double pitch = fmax(floor((room.height - headings) / n_lanes), LOWEST_LANE);
    const double height = headings + pitch * n_lanes;

    layout->page.height -= fmax(room.height - height, 0);
    tsl_layout_set_window(layout, view, (double)layout->grid.width / view->zoom, 1);
    stack_lanes(layout, contents,
                (TslRect){room.x + TSL_LANE_TITLE_WIDTH,
                          tsl_layout_scroll(layout, view, room, height),
                          fmax(room.width - TSL_LANE_TITLE_WIDTH - TSL_LANE_SCALE_WIDTH, 1),
                          pitch - LANE_GAP});
}

TslLayout tsl_compare_layout_make(const TslComparison *comparison, TslRect area)
{
    const Contents contents = find_contents(comparison);
    TslLayout layout = {
        .grid = tsl_grid_slice(comparison->dataset->grid),
        .slice = tsl_view_slice(&comparison->view, comparison->dataset->grid),
        .cells = g_array_new(FALSE, FALSE, sizeof(TslTile)),
        .page = {area.x, area.y, area.width, area.height - TSL_COMPARE_LEGEND_HEIGHT},
    };
    const TslRect room = {area.x + MARGIN, area.y + MARGIN / 2, area.width - 2 * MARGIN,
                          layout.page.height - MARGIN / 2};
    size_t n_rows = 0;

    for (size_t i = 0; i < contents.n_columns; i++)
        n_rows += contents.columns[i].n_rows;
    if (n_rows > 0)
        (layout.grid.kind == TSL_KIND_IMAGE ? place_tiles : place_lanes)(&layout, &contents, room);
    return layout;
}
