#include "plot/pictures/tsl-layout.h"

#include <math.h>

#include "plot/scene/tsl-axes.h"
#include "plot/scene/tsl-fold.h"
#include "plot/scene/tsl-picks.h"

#define MARGIN 12.0
#define TILE_GAP 10.0
#define LANE_GAP 4.0

/* Below these sizes the area scrolls. */
#define SMALLEST_TILE 84.0
#define LOWEST_LANE 32.0

/* A map of time and frequency is as tall as this many traces. */
#define TALL_LANE 3

#define OVERVIEW_HEIGHT 26.0
#define STRIP_HEIGHT 56.0
#define STRIP_GAP 6.0
/* In a figure. */
#define FIGURE_WIDTH 880.0
#define FIGURE_HEIGHT 560.0
#define LOWEST_PRINTED_LANE 10.0
/* More than a letter takes in any usual font, since the layout has no canvas. */
#define LETTER_WIDTH 7.2

/* More channels than this would push the results out of sight, so they go last. */
#define FEW_CHANNELS 12

typedef struct {
    TslRowId row;
    size_t first, count;
    bool is_tall;
    size_t n_left_out; /* of a figure */
} Group;

typedef struct {
    Group items[TSL_N_ROWS];
    size_t n;
    size_t longest;
    size_t n_lanes; /* their height, in traces */
    double caption_height;
    bool must_fit; /* a figure cannot scroll */
} Groups;

/* Groups lie one under another and wrap at `n_columns`, or else stand side by side. */
typedef struct {
    bool side_by_side;
    bool is_flowing; /* or each goes on in the line where the last one ended */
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

static Group make_group(const TslScene *scene, TslRowId row)
{
    const size_t count = tsl_row_count_tiles(scene, row);
    size_t indices[TSL_MAX_CHANNELS];
    const size_t n_shown = tsl_pick_tiles(scene, row, indices);

    return (Group){row, 0, n_shown,
                   tsl_row_is_time_frequency(scene, row) ||
                       (tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL &&
                        tsl_row_is_folded(scene, row)),
                   count - n_shown};
}

static bool has_solo(const TslScene *scene)
{
    return scene->view.has_solo &&
           scene->view.solo.index < tsl_row_count_tiles(scene, scene->view.solo.row);
}

static Groups list_groups(const TslScene *scene)
{
    const bool has_many = tsl_row_count_tiles(scene, TSL_ROW_OBSERVED) > FEW_CHANNELS;
    const size_t first_row = has_many && !scene->view.is_side_by_side && !scene->rebuilt.residual
                                 ? TSL_ROW_COMPOSITE
                                 : 0;
    Groups groups = {0};

    for (size_t i = 0; i < TSL_N_ROWS; i++) {
        const TslRowId row = (first_row + i) % TSL_N_ROWS;
        if (tsl_row_is_shown(scene, row) && !tsl_row_lies_behind(scene, row))
            add_group(&groups, make_group(scene, row));
    }
    return groups;
}

/* In a figure: about how wide the longest name is, or the names together. */
static double measure_names(const TslScene *scene, const Groups *groups, bool are_joined)
{
    double width = 0;

    for (const Group *group = groups->items;
         scene->view.is_printed && group < groups->items + groups->n; group++) {
        const TslRowId row = are_joined ? TSL_ROW_SOURCES : group->row;
        size_t indices[TSL_MAX_CHANNELS];

        for (size_t i = tsl_pick_tiles(scene, row, indices); i-- > 0;) {
            const TslPlane plane = tsl_row_tile(scene, (TslPlaneId){row, indices[i]});
            const double own =
                LETTER_WIDTH *
                (double)MAX(g_utf8_strlen(plane.title, -1),
                            plane.grid.kind == TSL_KIND_SIGNAL ? g_utf8_strlen(plane.note, -1) : 0);

            width = are_joined ? width + own + 8 : fmax(width, own);
        }
    }
    return width;
}

/* Names in full may take more lines of an area that is so wide. */
static Groups find_groups(const TslScene *scene, double width)
{
    const bool is_alone = has_solo(scene);
    const bool has_legend = is_alone && scene->view.solo.row == TSL_ROW_COMPOSITE;
    Groups groups = is_alone ? (Groups){0} : list_groups(scene);

    if (is_alone)
        add_group(&groups, (Group){scene->view.solo.row, scene->view.solo.index, .count = 1});

    const double n_lines =
        measure_names(scene, &groups, has_legend) /
        (is_alone ? 0.8 * fmin(width, FIGURE_HEIGHT / 2 + 100) : 1.2 * SMALLEST_TILE);
    groups.caption_height = TSL_CAPTION_HEIGHT + TSL_LINE * CLAMP(ceil(n_lines) - 1, 0, 3);
    groups.must_fit = scene->view.is_printed;
    return groups;
}

/* Of TslTile, without places. `solo` receives the index of the one that is shown alone. */
static GArray *list_tiles(const TslScene *scene, size_t *solo)
{
    const Groups groups = list_groups(scene);
    GArray *tiles = g_array_new(FALSE, FALSE, sizeof(TslTile));

    *solo = 0;
    for (const Group *group = groups.items; group < groups.items + groups.n; group++) {
        for (size_t i = 0; i < group->count; i++) {
            const TslTile tile = {.id = {group->row, i}};
            *solo = group->row == scene->view.solo.row && i == scene->view.solo.index ? tiles->len
                                                                                      : *solo;
            g_array_append_val(tiles, tile);
        }
    }
    return tiles;
}

TslPlaneId tsl_layout_neighbour(const TslScene *scene, int step)
{
    size_t solo = 0;
    g_autoptr(GArray) tiles = list_tiles(scene, &solo);
    const int count = (int)tiles->len;

    return count > 0 ? g_array_index(tiles, TslTile, ((int)solo + step + count) % count).id
                     : scene->view.solo;
}

/* As many as fit about the one that is shown alone. It takes its room from the foot of `area`. */
static GArray *place_strip(const TslScene *scene, TslGrid grid, TslRect *area)
{
    const double room = area->width - 2 * MARGIN + STRIP_GAP;
    const double shape =
        grid.kind == TSL_KIND_IMAGE ? CLAMP((double)grid.width / (double)grid.height, 1, 2) : 1.5;
    size_t solo = 0;
    GArray *tiles = list_tiles(scene, &solo);
    const double width = floor(CLAMP(room / tiles->len - STRIP_GAP, 0.85 * STRIP_HEIGHT,
                                     shape * fmax(STRIP_HEIGHT, area->height / 8)));
    const double height = round(width / shape);
    const size_t count = MIN(tiles->len, (size_t)fmax(room / (width + STRIP_GAP), 1));
    const size_t first = MIN(solo - MIN(solo, count / 2), tiles->len - count);
    const double left =
        round(area->x + (area->width - (width + STRIP_GAP) * (double)count + STRIP_GAP) / 2);

    if (tiles->len < 2)
        return g_array_set_size(tiles, 0);
    area->height -= height + TSL_CAPTION_HEIGHT + STRIP_GAP;
    g_array_set_size(g_array_remove_range(tiles, 0, (guint)first), (guint)count);
    for (size_t i = 0; i < count; i++)
        g_array_index(tiles, TslTile, i).rect =
            (TslRect){left + (width + STRIP_GAP) * (double)i, area->y + area->height + STRIP_GAP,
                      width, height};
    return tiles;
}

static size_t lines_for(size_t count, size_t n_columns)
{
    return (count + n_columns - 1) / n_columns;
}

static void fit_tiles(Arrangement *plan, TslGrid grid, TslRect room)
{
    plan->width = fmax((room.width + TILE_GAP) / (double)plan->n_columns - TILE_GAP, 1);
    plan->height = fmax((room.height - plan->text_height) / (double)plan->n_lines, 1);
    plan->fit = fmin(plan->width / (double)grid.width, plan->height / (double)grid.height);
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
                       groups->caption_height * (double)plan.n_lines +
                       (plan.side_by_side ? TSL_LINE : 0);
    fit_tiles(&plan, grid, room);
    return plan;
}

/* Where some groups are single tiles, which would each waste the rest of a line. */
static Arrangement let_flow(const Groups *groups, TslGrid grid, TslRect room, Arrangement best)
{
    const double fit_to_beat = 1.1 * best.fit;
    size_t n_tiles = 0;
    bool has_single = false;

    for (size_t i = 0; i < groups->n; i++) {
        n_tiles += groups->items[i].count;
        has_single |= groups->items[i].count == 1 && groups->items[i].n_left_out == 0;
    }
    for (size_t n_columns = 2; has_single && n_columns < n_tiles; n_columns++) {
        const size_t n_lines = lines_for(n_tiles, n_columns);
        Arrangement plan = {.is_flowing = true,
                            n_columns,
                            n_lines,
                            .text_height =
                                (TSL_HEADING_HEIGHT + groups->caption_height) * (double)n_lines};

        fit_tiles(&plan, grid, room);
        best = plan.fit > fmax(fit_to_beat, best.fit) ? plan : best;
    }
    return best;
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
    best = let_flow(groups, grid, room, best);
    if (best.fit * longer_side >= SMALLEST_TILE || groups->must_fit)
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
            {group.row, group.first + i},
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

static void place_flowing(TslLayout *layout, const Groups *groups, TslRect first, size_t n_columns)
{
    const double pitch = first.height + TSL_HEADING_HEIGHT + groups->caption_height;

    for (const Group *group = groups->items; group < groups->items + groups->n; group++) {
        for (size_t i = 0; i < group->count; i++) {
            const size_t column = layout->cells->len % n_columns;
            const size_t line = layout->cells->len / n_columns;
            const TslTile cell = {{group->row, i},
                                  {first.x + (first.width + TILE_GAP) * (double)column,
                                   first.y + TSL_HEADING_HEIGHT + pitch * (double)line, first.width,
                                   first.height}};
            const double span =
                (first.width + TILE_GAP) * (double)MIN(group->count - i, n_columns - column) -
                TILE_GAP;

            /* A row that began in mid-line goes on under the tiles of another. */
            if (i == 0 || (column == 0 && i < n_columns))
                layout->headings[layout->n_headings++] = (TslRowHeading){
                    group->row, .rect = {cell.rect.x, cell.rect.y - TSL_HEADING_HEIGHT, span,
                                         TSL_HEADING_HEIGHT}};
            g_array_append_val(layout->cells, cell);
        }
    }
}

static void place_tiles(TslLayout *layout, const Groups *groups, const TslView *view, TslRect room)
{
    const TslGrid grid = layout->grid;
    const Arrangement plan =
        (view->is_side_by_side && !groups->must_fit ? arrange_side_by_side
                                                    : choose_arrangement)(groups, grid, room);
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
    if (plan.is_flowing)
        place_flowing(layout, groups, next, plan.n_columns);
    for (size_t i = 0; i < groups->n && !plan.is_flowing; i++) {
        const double bottom =
            place_group(layout, groups->items[i], next, plan.side_by_side ? 1 : plan.n_columns,
                        groups->caption_height);
        if (plan.side_by_side) {
            layout->headings[i].legend = (TslRect){next.x, bottom - 2, width, TSL_LINE};
            next.x += width + TILE_GAP;
        } else {
            next.y = bottom;
        }
    }
}

/* Takes the room for the events' names, the time axis and the overview off the page. */
static TslRect frame_lanes(TslLayout *layout, const TslScene *scene, TslRect room)
{
    const double titles = TSL_LANE_TITLE_WIDTH + layout->more_title;
    const double left = room.x + titles;
    const double width = fmax(room.width - titles - TSL_LANE_SCALE_WIDTH, 1);

    if (!scene->view.is_printed) {
        room.height -= OVERVIEW_HEIGHT;
        layout->overview = (TslRect){left, room.y + room.height + 2, width, OVERVIEW_HEIGHT - 2};
    }
    if (scene->events->len > 0 && tsl_scene_dataset(scene)->rate > 0)
        layout->events = (TslRect){left, room.y, width, TSL_LINE};
    room.y += layout->events.height;
    room.height -= layout->events.height + TSL_X_AXIS_HEIGHT;
    layout->page.y = room.y;
    layout->page.height = room.height;
    return (TslRect){left, room.y, width, room.height};
}

static void place_lanes(TslLayout *layout, const Groups *groups, const TslView *view, TslRect room)
{
    const double headings = TSL_HEADING_HEIGHT * (double)groups->n;
    const double pitch = fmax(floor((room.height - headings) / (double)groups->n_lanes),
                              groups->must_fit ? LOWEST_PRINTED_LANE : LOWEST_LANE);
    const double total_height = headings + pitch * (double)groups->n_lanes;
    TslRect next = {room.x, tsl_layout_scroll(layout, view, room, total_height),
                    .width = room.width};

    layout->page.height -= fmax(room.height - total_height, 0);
    tsl_layout_set_window(layout, view, (double)layout->grid.width / view->zoom, 1);
    for (size_t i = 0; i < groups->n; i++) {
        next.height = pitch * (groups->items[i].is_tall ? TALL_LANE : 1) - LANE_GAP;
        next.y = place_group(layout, groups->items[i], next, 1, LANE_GAP);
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

/* Left of the lanes of a figure. A long name takes two lines. */
static double measure_titles(double longest, double width)
{
    return CLAMP(longest + 6, TSL_LANE_TITLE_WIDTH / 2,
                 CLAMP(0.65 * longest + 6, 0.27 * width, 0.5 * width));
}

/* The cells were numbered in turn. */
static void follow_picks(const TslScene *scene, GArray *cells)
{
    size_t indices[TSL_MAX_CHANNELS];

    for (TslTile *cell = (TslTile *)cells->data; cell < (TslTile *)cells->data + cells->len;
         cell++) {
        if (cell->id.index == 0)
            tsl_pick_tiles(scene, cell->id.row, indices);
        cell->id.index = indices[cell->id.index];
    }
}

TslLayout tsl_layout_make(const TslScene *scene, TslRect area)
{
    const Groups groups = find_groups(scene, area.width);
    const TslGrid grid = tsl_grid_slice(tsl_scene_dataset(scene)->grid);
    GArray *strip = has_solo(scene) && !scene->view.is_printed && !scene->view.has_no_strip
                        ? place_strip(scene, grid, &area)
                        : NULL;
    /* A figure has margins of its own. */
    const TslPoint margin =
        scene->view.is_printed ? (TslPoint){1, 0} : (TslPoint){MARGIN, MARGIN / 2};
    const TslRect room = {area.x + margin.x, area.y + margin.y, area.width - 2 * margin.x,
                          area.height - 2 * margin.y};
    TslLayout layout = {
        .grid = grid,
        .strip = strip,
        .slice = tsl_view_slice(&scene->view, tsl_scene_dataset(scene)->grid),
        .cells = g_array_new(FALSE, FALSE, sizeof(TslTile)),
        .page = area,
        .more_caption = groups.caption_height - TSL_CAPTION_HEIGHT,
    };

    if (scene->view.is_printed)
        layout.more_title =
            measure_titles(measure_names(scene, &groups, false), area.width) - TSL_LANE_TITLE_WIDTH;
    if (groups.n > 0 && layout.grid.kind == TSL_KIND_IMAGE)
        place_tiles(&layout, &groups, &scene->view, room);
    else if (groups.n > 0)
        place_lanes(&layout, &groups, &scene->view, frame_lanes(&layout, scene, room));
    if (scene->view.is_printed && !has_solo(scene))
        follow_picks(scene, layout.cells);
    return layout;
}

static TslRect measure_lanes(const TslScene *scene, double width)
{
    const Groups groups = find_groups(scene, width);
    const double n_lanes = (double)MAX(groups.n_lanes, 1);
    const double tallest = CLAMP(floor(width / 12), LOWEST_LANE + 8, 2 * LOWEST_LANE);
    const double pitch = n_lanes == 1 ? TALL_LANE * tallest
                                      : CLAMP(floor(FIGURE_HEIGHT / n_lanes), LOWEST_LANE, tallest);

    return (TslRect){0, 0, width,
                     TSL_X_AXIS_HEIGHT + pitch * n_lanes + TSL_HEADING_HEIGHT * (double)groups.n +
                         (scene->events->len > 0 ? TSL_LINE : 0)};
}

/* It grows until the tiles can be read. */
static TslRect measure_tiles(const TslScene *scene, double width)
{
    TslRect area = {0, 0, width, has_solo(scene) ? FIGURE_HEIGHT / 2 + 160 : FIGURE_HEIGHT};

    for (;; area.height += SMALLEST_TILE) {
        g_auto(TslLayout) layout = tsl_layout_make(scene, area);

        if (layout.cells->len == 0)
            return area;

        const TslRect tile = g_array_index(layout.cells, TslTile, 0).rect;
        if (fmax(tile.width, tile.height) < fmin(SMALLEST_TILE, width / 2) &&
            area.height < 20 * FIGURE_HEIGHT)
            continue;
        /* The tiles are centred, so there is as much to spare after them as before. */
        const TslRect first = layout.headings[0].rect;
        return (TslRect){0, 0, fmin(fmax(width - 2 * (first.x - 2), FIGURE_WIDTH / 3), width),
                         area.height - 2 * (first.y - 1)};
    }
}

TslRect tsl_layout_measure(const TslScene *scene, double width)
{
    TslScene whole = *scene;

    whole.view.zoom = 1;
    whole.view.is_printed = true;
    return (tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE ? measure_tiles : measure_lanes)(
        &whole, width > 0 ? width : FIGURE_WIDTH);
}

void tsl_layout_clear(TslLayout *layout)
{
    g_array_unref(layout->cells);
    g_clear_pointer(&layout->strip, g_array_unref);
}
