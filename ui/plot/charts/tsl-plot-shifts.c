/* The edges of two pictures laid over one another, as given and as registered so far, and the warp
 * of each picture. Their shades are different blends, but their edges lie at the same places. */
#include <float.h>
#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-plots.h"
#include "plot/scene/tsl-axes.h"

#define USUAL_SIDE 120.0
#define GAP 6.0
#define MOST_LISTED ((size_t)8)

/* Samples along a side of a detail, and details that are tried along each axis of the picture. */
#define N_SAMPLES ((size_t)96)
#define N_PLACES 3

/* An edge of so many times the root mean square has its full colour. */
#define FULL_EDGE 1.8

/* Together they are white. */
static const TslColour colours[] = {{1, 0.5, 0, 1}, {0, 0.5, 1, 1}};

typedef struct {
    double complex middle; /* from the centre of the first picture */
    double pitch;
} Detail;

static TslWarp warp_at(const TslScene *scene, size_t row, TslWarpStep step)
{
    return tsl_observation_flaws(tsl_scene_result(scene)->observation, row).warps[step];
}

static TslWarpStep find_step(const TslScene *scene)
{
    const char *detail = tsl_scene_estimate(scene)->step.detail;
    TslWarpStep step = 0;

    while (step < TSL_WARP_FOUND && detail != tsl_warp_step_details[step])
        step++;
    return step;
}

/* The colours of one picture are listed once. */
static bool is_listed(const TslScene *scene, size_t row)
{
    const TslWarp warp = warp_at(scene, row, TSL_WARP_FOUND);

    return tsl_warp_moves(warp) && !tsl_warp_equal(warp, warp_at(scene, row - 1, TSL_WARP_FOUND));
}

static double distance_of(const TslScene *scene, size_t row)
{
    const TslWarp warp = warp_at(scene, row, TSL_WARP_FOUND);

    return tsl_warp_distance(warp, (TslWarp){.is_mirrored = warp.is_mirrored},
                             tsl_scene_dataset(scene)->grid);
}

static size_t find_farthest(const TslScene *scene)
{
    size_t farthest = 0;

    for (size_t row = 1; row < tsl_scene_dataset(scene)->n_data; row++)
        if (is_listed(scene, row) &&
            (farthest == 0 || distance_of(scene, row) > distance_of(scene, farthest)))
            farthest = row;
    return farthest;
}

/* Returns their root mean square. */
static double find_edges(const TslDataset *dataset, size_t row, TslWarp warp, Detail detail,
                         float *edges)
{
    const size_t side = N_SAMPLES + 2;
    const double complex corner = detail.middle - detail.pitch * tsl_point(side - 1, side - 1) / 2;
    g_autofree float *shades = g_new(float, (side * side));
    double squares = 0;

    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++)
            shades[y * side + x] = tsl_interpolate(
                dataset->grid, dataset->data[row]->values,
                tsl_grid_centre(dataset->grid) +
                    tsl_warp_point(warp, corner + detail.pitch * tsl_point((double)x, (double)y)));
    for (size_t i = 0; i < N_SAMPLES * N_SAMPLES; i++) {
        const float *at = shades + (i / N_SAMPLES + 1) * side + i % N_SAMPLES + 1;
        const float edge = hypotf(at[1] - at[-1], at[side] - *(at - side));

        edges[i] = isnan(edge) ? 0 : edge;
        squares += (double)(edges[i] * edges[i]);
    }
    return sqrt(squares) / N_SAMPLES;
}

/* Where the first picture has the most edges, and large enough to show the shift. */
static Detail choose_detail(const TslScene *scene, size_t row, float *edges)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const double complex half = tsl_grid_centre(dataset->grid);
    const double side =
        fmin(fmax(6 * distance_of(scene, row), N_SAMPLES), 2 * fmin(creal(half), cimag(half)));
    Detail best = {0, side / N_SAMPLES};
    double most = 0;

    for (int y = 0; y < N_PLACES; y++) {
        for (int x = 0; x < N_PLACES; x++) {
            const Detail detail = {
                tsl_point((creal(half) - side / 2) * ((2 * x + 1.0) / N_PLACES - 1),
                          (cimag(half) - side / 2) * ((2 * y + 1.0) / N_PLACES - 1)),
                best.pitch};
            const double strength = find_edges(dataset, 0, (TslWarp){0}, detail, edges);

            best = strength > most ? detail : best;
            most = fmax(most, strength);
        }
    }
    return best;
}

static void draw_overlay(TslCanvas *canvas, const TslScene *scene, size_t row, TslWarp warp,
                         TslRect square)
{
    const size_t count = N_SAMPLES * N_SAMPLES;
    g_autofree float *edges = g_new(float, 2 * count);
    const Detail detail = choose_detail(scene, row, edges);
    const double sizes[] = {find_edges(tsl_scene_dataset(scene), 0, (TslWarp){0}, detail, edges),
                            find_edges(tsl_scene_dataset(scene), row, warp, detail, edges + count)};
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, N_SAMPLES, N_SAMPLES);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);

    for (size_t i = 0; pixels && i < count; i++) {
        const double first = fmin((double)edges[i] / (FULL_EDGE * sizes[0] + DBL_MIN), 1);
        const double other = fmin((double)edges[count + i] / (FULL_EDGE * sizes[1] + DBL_MIN), 1);

        pixels[i] = tsl_colour_to_pixel((TslColour){first, (first + other) / 2, other, 1});
    }
    cairo_surface_mark_dirty(image);
    tsl_canvas_push_clip(canvas, square);
    cairo_translate(canvas->cr, square.x, square.y);
    cairo_scale(canvas->cr, square.width / N_SAMPLES, square.height / N_SAMPLES);
    cairo_set_source_surface(canvas->cr, image, 0, 0);
    cairo_paint(canvas->cr);
    cairo_restore(canvas->cr);
}

static TslTable tabulate(const TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    TslTable table = tsl_table_make(0.58, 0.78, 1);

    /* Translators: the heads of narrow columns: a shift in pixels, an angle and a factor. */
    tsl_table_add(&table,
                  (TslTableRow){{NULL, g_strdup(C_("column", "Right, down")),
                                 g_strdup(C_("column", "Turn")), g_strdup(C_("column", "Scale"))},
                                .role = TSL_TEXT_DIM});
    for (size_t row = 1; row < dataset->n_data && table.rows->len <= MOST_LISTED; row++) {
        if (!is_listed(scene, row))
            continue;

        const TslWarp warp = warp_at(scene, row, find_step(scene));
        g_autofree char *right = tsl_format_score(creal(warp.shift), 1, "");
        g_autofree char *down = tsl_format_score(cimag(warp.shift), 1, "");
        tsl_table_add(&table, (TslTableRow){{g_strdup(tsl_channel_title(dataset->data[row])),
                                             g_strdup_printf("%s; %s", right, down),
                                             tsl_format_score(tsl_warp_degrees(warp), 2, "°"),
                                             tsl_format_score(tsl_warp_scale(warp), 3, "")}});
    }
    return table;
}

static double shifts_height(const TslScene *scene)
{
    if (!tsl_observation_has_warps(tsl_scene_result(scene)->observation))
        return 0;

    g_auto(TslTable) table = tabulate(scene);
    return 2 * TSL_LINE + USUAL_SIDE + GAP + tsl_table_height(&table);
}

static void draw_shifts(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const size_t row = find_farthest(scene);
    const TslWarp now = warp_at(scene, row, find_step(scene));
    const char *const captions[] = {_("As given"), now.is_mirrored ? _("Mirrored") : _("Now")};
    g_auto(TslTable) table = tabulate(scene);
    const double rest = 2 * TSL_LINE + GAP + tsl_table_height(&table);
    const double side = floor(fmax(fmin((area.width - GAP) / 2, area.height - rest), 1));
    const double left = round(area.x + (area.width - GAP) / 2 - side);
    TslRect legend = {area.x, area.y, area.width, TSL_LINE};

    for (size_t i = 0; i < 2; i++) {
        const TslRect square = {left + (double)i * (side + GAP), area.y + TSL_LINE, side, side};

        tsl_legend_add(canvas, &legend, TSL_KEY_PATCH, colours[i],
                       tsl_channel_title(tsl_scene_dataset(scene)->data[i * row]));
        draw_overlay(canvas, scene, row, i == 0 ? (TslWarp){0} : now, square);
        tsl_canvas_text(canvas, (TslPoint){square.x + side / 2, square.y + side + TSL_LINE / 2},
                        (TslTextStyle){TSL_TEXT_DIM, TSL_ALIGN_CENTRE, .max_width = side},
                        captions[i]);
    }
    tsl_table_draw(canvas, &table,
                   (TslRect){area.x, area.y + 2 * TSL_LINE + side + GAP, area.width,
                             tsl_table_height(&table)});
}

const TslPlot tsl_plot_shifts = {
    .name = "shifts",
    .title = N_("Registration"),
    .help = N_("The edges of two pictures, which are white where they meet, and each picture’s "
               "shift in pixels against the first"),
    .height = shifts_height,
    .draw = draw_shifts,
};
