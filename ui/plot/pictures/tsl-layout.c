#include "plot/pictures/tsl-layout.h"

#include <math.h>

#include "plot/scene/tsl-axes.h"

#define MARGIN 12.0
#define TILE_GAP 10.0
#define LANE_GAP 4.0

/* Below these sizes the area scrolls. */
#define SMALLEST_TILE 84.0
#define LOWEST_LANE 32.0

/* A map of time and frequency is as tall as this many traces. */
#define TALL_LANE 3

/* In a figure. */
#define FIGURE_WIDTH 880.0
#define FIGURE_HEIGHT 720.0
#define FIGURE_LANE 64.0
#define FIGURE_TRACES ((size_t)64)
#define FIGURE_BANDS ((size_t)3)

/* More channels than this would push the results out of sight, so they go last. */
#define FEW_CHANNELS 12

typedef struct {
    TslRowId row;
    size_t first, count;
    bool is_tall;
    size_t n_left_out; /* evenly, from between the others */
} Group;

typedef struct {
    Group items[TSL_N_ROWS];
    size_t n;
    size_t longest;
    size_t n_lanes; /* their height, in traces */
} Groups;

/* Groups lie one under another and wrap at `n_columns`, or else stand side by side. */
typedef struct {
    bool side_by_side;
    size_t n_columns, n_lines;
    double text_height;   /* of all headings and captions */
    double width, height; /* the most that a tile can take */
    double fit;           /* pixels for each site that show a whole image */
} Arrangement;

static void add_group(Groups *groups, Group group)
{
    if (group.count == 0)
        return;
    groups->items[groups->n++] = group;
    groups->longest = MAX(groups->longest, group.count);
    groups->n_lanes += group.count * (group.is_tall ? TALL_LANE : 1);
}

/* A figure shows about as many bands of a spectrum as there are sources. */
static Group make_group(const TslScene *scene, TslRowId row)
{
    const size_t count = tsl_row(row)->count(scene);
    size_t n_shown = count;

    if (scene->view.is_printed && tsl_row_has_channels(row) && count > FEW_CHANNELS)
        n_shown = MIN(count, tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE
                                 ? MAX(tsl_scene_estimate(scene)->n_sources, FIGURE_BANDS)
                                 : FIGURE_TRACES);
    return (Group){row, 0, n_shown, tsl_row_is_time_frequency(scene, row), count - n_shown};
}

static Groups find_groups(const TslScene *scene)
{
    const TslView *view = &scene->view;
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t first_row =
        dataset->n_data > FEW_CHANNELS && !view->is_side_by_side ? TSL_ROW_SOURCES : 0;
    Groups groups = {0};

    if (view->has_solo && view->solo.index < tsl_row(view->solo.row)->count(scene)) {
        add_group(&groups, (Group){view->solo.row, view->solo.index, .count = 1});
        return groups;
    }
    for (size_t i = 0; i < TSL_N_ROWS; i++) {
        const TslRowId row = (first_row + i) % TSL_N_ROWS;

        if (tsl_row_is_shown(scene, row) && !tsl_row_lies_behind(scene, row))
            add_group(&groups, make_group(scene, row));
    }
    return groups;
}

static size_t lines_for(size_t count, size_t n_columns)
{
    return (count + n_columns - 1) / n_columns;
}

/* `n_columns` is 0 for side by side. */
static Arrangement arrange(const Groups *groups, TslGrid grid, TslRect room, size_t n_columns)
{
    Arrangement plan = {.side_by_side = true, .n_columns = groups->n, .n_lines = groups->longest};

    if (n_columns > 0) {
        plan = (Arrangement){.n_columns = n_columns};
        for (size_t i = 0; i < groups->n; i++)
            plan.n_lines += lines_for(groups->items[i].count, n_columns);
    }
    plan.text_height = TSL_HEADING_HEIGHT * (double)(plan.side_by_side ? 1 : groups->n) +
                       TSL_CAPTION_HEIGHT * (double)plan.n_lines +
                       (plan.side_by_side ? TSL_LINE : 0);
    plan.width = fmax((room.width + TILE_GAP) / (double)plan.n_columns - TILE_GAP, 1);
    plan.height = fmax((room.height - plan.text_height) / (double)plan.n_lines, 1);
    plan.fit = fmin(plan.width / (double)grid.width, plan.height / (double)grid.height);
    return plan;
}

static Arrangement choose_arrangement(const Groups *groups, TslGrid grid, TslRect room)
{
    const double longer_side = (double)MAX(grid.width, grid.height);
    Arrangement best = arrange(groups, grid, room, groups->longest);

    /* Whole rows are the easiest to read, so another arrangement has to be clearly larger. */
    double fit_to_beat = 1.15 * best.fit;
    for (size_t n_columns = 0; n_columns < groups->longest; n_columns++) {
        const Arrangement plan = arrange(groups, grid, room, n_columns);
        if (plan.fit > fit_to_beat * (plan.side_by_side ? 1 : 1.1)) {
            best = plan;
            fit_to_beat = plan.fit;
        }
    }
    if (best.fit * longer_side >= SMALLEST_TILE)
        return best;

    const size_t n_columns = (size_t)fmax(room.width / (1.6 * SMALLEST_TILE), 1);
    best = arrange(groups, grid, room, MIN(n_columns, groups->longest));
    best.fit = best.width / longer_side;
    best.height = fmax(best.fit * (double)grid.height, 1);
    return best;
}

static Arrangement arrange_side_by_side(const Groups *groups, TslGrid grid, TslRect room)
{
    Arrangement plan = arrange(groups, grid, room, 0);

    /* One whole line fits, and the others scroll. */
    plan.fit =
        fmin(plan.width / (double)grid.width, fmax(0.8 * room.height, 1) / (double)grid.height);
    plan.height = fmax(plan.fit * (double)grid.height, 1);
    return plan;
}

/* The start of `length` sites about `centre`, kept within the `total`. */
static double window_start(double centre, double length, size_t total)
{
    return fmax(fmin(centre * (double)total - length / 2, (double)total - length), 0);
}

TslRange tsl_layout_samples_in_view(const TslScene *scene)
{
    const size_t total = tsl_scene_dataset(scene)->grid.width;
    const double length = (double)total / scene->view.zoom;
    const double start = window_start(scene->view.centre.x, length, total);

    return (TslRange){start, start + length};
}

void tsl_layout_set_window(TslLayout *layout, const TslView *view, double width, double height)
{
    layout->window =
        (TslRect){window_start(view->centre.x, width, layout->grid.width),
                  window_start(view->centre.y, height, layout->grid.height), width, height};
}

/* Puts a heading at `first` and cells of its size under it. Returns the bottom of the last. */
static double place_group(TslLayout *layout, Group group, TslRect first, size_t n_columns,
                          double line_gap)
{
    const double span = (first.width + TILE_GAP) * (double)n_columns - TILE_GAP;
    const double top = first.y + TSL_HEADING_HEIGHT;

    layout->headings[layout->n_headings++] =
        (TslRowHeading){group.row, .rect = {first.x, first.y, span, TSL_HEADING_HEIGHT},
                        .n_left_out = group.n_left_out};
    for (size_t i = 0; i < group.count; i++) {
        const size_t line = i / n_columns;
        const TslTile cell = {
            {group.row,
             group.first + (2 * i + 1) * (group.count + group.n_left_out) / (2 * group.count)},
            {first.x + (first.width + TILE_GAP) * (double)(i % n_columns),
             top + (first.height + line_gap) * (double)line, first.width, first.height},
        };
        g_array_append_val(layout->cells, cell);
    }
    return top + (first.height + line_gap) * (double)lines_for(group.count, n_columns);
}

double tsl_layout_scroll(TslLayout *layout, const TslView *view, TslRect room, double height)
{
    layout->overflow = fmax(height - room.height, 0);
    return round(room.y - CLAMP(view->scroll, 0, layout->overflow));
}

static void place_tiles(TslLayout *layout, const Groups *groups, const TslView *view, TslRect room)
{
    const TslGrid grid = layout->grid;
    const Arrangement plan =
        (view->is_side_by_side ? arrange_side_by_side : choose_arrangement)(groups, grid, room);
    const double scale = plan.fit * view->zoom;
    /* A tile hugs its image, and grows into the room beside it on zooming in. */
    const double width = fmax(floor(fmin(plan.width, scale * (double)grid.width)), 1);
    const double height = fmax(floor(fmin(plan.height, scale * (double)grid.height)), 1);
    const double total_width = (width + TILE_GAP) * (double)plan.n_columns - TILE_GAP;
    const double total_height = plan.text_height + height * (double)plan.n_lines;
    TslRect next = {room.x + round((room.width - total_width) / 2),
                    tsl_layout_scroll(layout, view, room, total_height) +
                        round(fmax(room.height - total_height, 0) / 2),
                    width, height};

    tsl_layout_set_window(layout, view, fmin((width + 1) / scale, (double)grid.width),
                          fmin((height + 1) / scale, (double)grid.height));
    for (size_t i = 0; i < groups->n; i++) {
        const double bottom =
            place_group(layout, groups->items[i], next, plan.side_by_side ? 1 : plan.n_columns,
                        TSL_CAPTION_HEIGHT);
        if (plan.side_by_side) {
            layout->headings[i].legend = (TslRect){next.x, bottom - 2, width, TSL_LINE};
            next.x += width + TILE_GAP;
        } else {
            next.y = bottom;
        }
    }
}

static void place_lanes(TslLayout *layout, const Groups *groups, const TslView *view, TslRect room)
{
    const size_t n_columns = view->is_side_by_side ? groups->n : 1;
    const double headings = TSL_HEADING_HEIGHT * (double)(view->is_side_by_side ? 1 : groups->n);
    const double n_lanes = (double)(view->is_side_by_side ? groups->longest : groups->n_lanes);
    const double column_width = floor((room.width + MARGIN) / (double)n_columns);

    layout->page.height -= TSL_X_AXIS_HEIGHT + room.y - layout->page.y;
    room.height -= TSL_X_AXIS_HEIGHT;

    const double pitch = fmax(floor((room.height - headings) / n_lanes), LOWEST_LANE);
    const double total_height = headings + pitch * n_lanes;
    TslRect next = {room.x + TSL_LANE_TITLE_WIDTH,
                    tsl_layout_scroll(layout, view, room, total_height),
                    fmax(column_width - MARGIN - TSL_LANE_TITLE_WIDTH - TSL_LANE_SCALE_WIDTH, 1),
                    pitch - LANE_GAP};

    layout->page.height -= fmax(room.height - total_height, 0);
    tsl_layout_set_window(layout, view, (double)layout->grid.width / view->zoom, 1);
    for (size_t i = 0; i < groups->n; i++) {
        next.height = pitch * (groups->items[i].is_tall ? TALL_LANE : 1) - LANE_GAP;

        const double bottom = place_group(layout, groups->items[i], next, 1, LANE_GAP);
        if (view->is_side_by_side)
            next.x += column_width;
        else
            next.y = bottom;
    }
}

size_t tsl_view_slice(const TslView *view, TslGrid grid)
{
    const ptrdiff_t count = (ptrdiff_t)tsl_grid_count_slices(grid);

    return (size_t)CLAMP(count / 2 + view->slice, 0, count - 1);
}

void tsl_view_set_slice(TslView *view, TslGrid grid, size_t slice)
{
    view->slice = (int)slice - (int)(tsl_grid_count_slices(grid) / 2);
}

TslLayout tsl_layout_make(const TslScene *scene, TslRect area)
{
    const Groups groups = find_groups(scene);
    /* A figure has margins of its own. */
    const TslPoint margin =
        scene->view.is_printed ? (TslPoint){1, 0} : (TslPoint){MARGIN, MARGIN / 2};
    const TslRect room = {area.x + margin.x, area.y + margin.y, area.width - 2 * margin.x,
                          area.height - 2 * margin.y};
    TslLayout layout = {
        .grid = tsl_grid_slice(tsl_scene_dataset(scene)->grid),
        .slice = tsl_view_slice(&scene->view, tsl_scene_dataset(scene)->grid),
        .cells = g_array_new(FALSE, FALSE, sizeof(TslTile)),
        .page = area,
    };

    if (groups.n > 0 && layout.grid.kind == TSL_KIND_IMAGE)
        place_tiles(&layout, &groups, &scene->view, room);
    else if (groups.n > 0)
        place_lanes(&layout, &groups, &scene->view, room);
    return layout;
}

static TslRect measure_lanes(const TslScene *scene)
{
    const Groups groups = find_groups(scene);
    const bool in_columns = scene->view.is_side_by_side;
    const double n_lanes = (double)MAX(in_columns ? groups.longest : groups.n_lanes, 1);
    const double pitch = n_lanes == 1
                             ? TALL_LANE * FIGURE_LANE
                             : CLAMP(floor(FIGURE_HEIGHT / n_lanes), LOWEST_LANE, FIGURE_LANE);

    return (TslRect){0, 0, FIGURE_WIDTH,
                     TSL_X_AXIS_HEIGHT + pitch * n_lanes +
                         TSL_HEADING_HEIGHT * (double)(in_columns ? 1 : groups.n)};
}

static TslRect measure_tiles(const TslScene *scene)
{
    TslRect area = {0, 0, FIGURE_WIDTH, FIGURE_HEIGHT};

    while (true) {
        g_auto(TslLayout) layout = tsl_layout_make(scene, area);

        if (layout.cells->len == 0)
            return area;
        if (layout.overflow > 0) {
            area.height += ceil(layout.overflow);
            continue;
        }
        /* The tiles are centred, so there is as much to spare after them as before. */
        const TslRect first = layout.headings[0].rect;
        area.width = fmax(area.width - 2 * (first.x - 2), FIGURE_WIDTH / 3);
        if (!scene->view.is_side_by_side)
            area.height -= 2 * (first.y - 1);
        return area;
    }
}

TslRect tsl_layout_measure(const TslScene *scene)
{
    TslScene whole = *scene;

    whole.view.zoom = 1;
    whole.view.is_printed = true;
    return tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE ? measure_tiles(&whole)
                                                                 : measure_lanes(&whole);
}

void tsl_layout_clear(TslLayout *layout)
{
    g_array_unref(layout->cells);
}
