/* The map is a Gaussian process's mean through the electrodes, under a Matérn 3/2 kernel. */
#include "plot/charts/tsl-scalp.h"

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-picks.h"

/* Lengths are in quarter turns from the top of the head, so that its equator is the unit circle. */
#define KERNEL_LENGTH 0.6
#define FARTHEST 1.3
#define RIM 0.05
/* Lets two electrodes share a place. */
#define NUGGET 1e-3
#define MOST_CELLS 64
/* The radius, in pixels, from which the electrodes are shown. */
#define LARGE_MAP 34.0
#define MAPS_A_LINE 4
#define LINE_HEIGHT 78.0

typedef struct {
    size_t count;
    size_t rows[TSL_MAX_CHANNELS];
    TslPoint places[TSL_MAX_CHANNELS];
    double reach;   /* of the map */
    double *factor; /* Cholesky's, of the kernel between the electrodes */
} Montage;

static double kernel(TslPoint a, TslPoint b)
{
    const double distance =
        sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)) / KERNEL_LENGTH;

    return (1 + distance) * exp(-distance);
}

static void montage_init(Montage *montage, const TslDataset *dataset)
{
    *montage = (Montage){.reach = 1};
    for (size_t row = 0; row < dataset->n_data; row++) {
        const TslElectrode electrode = dataset->data[row]->electrode;
        const double radius = fmin(acos(CLAMP(electrode.up, -1, 1)) / G_PI_2, FARTHEST);
        const double azimuth = atan2(electrode.right, electrode.front);

        if (!tsl_electrode_is_known(electrode))
            continue;
        montage->reach = fmax(montage->reach, radius + RIM);
        montage->rows[montage->count] = row;
        montage->places[montage->count++] =
            (TslPoint){radius * sin(azimuth), -radius * cos(azimuth)};
    }

    const size_t n = montage->count;
    montage->factor = tsl_matrix_new(n, n);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            montage->factor[i * n + j] =
                kernel(montage->places[i], montage->places[j]) + (i == j ? NUGGET : 0);
    tsl_matrix_cholesky(n, montage->factor, &(double){0});
}

static cairo_surface_t *render(const TslTheme *theme, const Montage *montage,
                               const TslEstimate *estimate, size_t source, int side)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(image);
    double weights[TSL_MAX_CHANNELS];
    double largest = G_MINDOUBLE;

    for (size_t i = 0; i < montage->count; i++) {
        weights[i] = estimate->mixing[montage->rows[i] * estimate->n_sources + source];
        largest = fmax(largest, fabs(weights[i]));
    }
    tsl_matrix_cholesky_solve(montage->count, montage->factor, weights);
    for (int y = 0; pixels && y < side; y++) {
        for (int x = 0; x < side; x++) {
            const TslPoint at = {montage->reach * (2 * (x + 0.5) / side - 1),
                                 montage->reach * (2 * (y + 0.5) / side - 1)};
            double value = 0;

            for (size_t i = 0; i < montage->count; i++)
                value += weights[i] * kernel(at, montage->places[i]);
            *pixels++ = tsl_colour_to_pixel(tsl_theme_diverging(theme, value / largest));
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}

static void draw_head(TslCanvas *canvas, TslPoint centre, double radius)
{
    cairo_t *cr = canvas->cr;

    cairo_arc(cr, centre.x, centre.y, radius, 0, 2 * G_PI);
    cairo_move_to(cr, centre.x - 0.16 * radius, centre.y - 0.99 * radius);
    cairo_line_to(cr, centre.x, centre.y - 1.16 * radius);
    cairo_line_to(cr, centre.x + 0.16 * radius, centre.y - 0.99 * radius);
    for (int side = -1; side <= 1; side += 2) {
        cairo_move_to(cr, centre.x + side * 0.985 * radius, centre.y - 0.17 * radius);
        cairo_rel_curve_to(cr, side * 0.15 * radius, -0.06 * radius, side * 0.15 * radius,
                           0.42 * radius, 0, 0.34 * radius);
    }
    tsl_canvas_stroke(canvas, tsl_colour_fade(canvas->theme.ink, 0.7), 1);
}

static void draw_map(TslCanvas *canvas, const Montage *montage, const TslEstimate *estimate,
                     size_t source, TslRect area)
{
    const TslPoint centre = tsl_rect_centre(area);
    const double radius = fmin(area.width, area.height) / 2 / fmax(montage->reach, 1.18);
    const double reach = radius * montage->reach;
    const int side = (int)CLAMP(reach * 0.8, 8, MOST_CELLS);
    cairo_t *cr = canvas->cr;

    if (radius < 1 || !tsl_canvas_shows(canvas, area))
        return;
    if (estimate->step.stage != TSL_STAGE_MIXTURE) {
        g_autoptr(cairo_surface_t) image = render(&canvas->theme, montage, estimate, source, side);

        cairo_save(cr);
        cairo_arc(cr, centre.x, centre.y, reach * (1 - 1.0 / side), 0, 2 * G_PI);
        cairo_clip(cr);
        cairo_translate(cr, centre.x - reach, centre.y - reach);
        cairo_scale(cr, 2 * reach / side, 2 * reach / side);
        cairo_set_source_surface(cr, image, 0, 0);
        cairo_paint(cr);
        cairo_restore(cr);
    }
    draw_head(canvas, centre, radius);
    for (size_t i = 0; i < montage->count && radius >= LARGE_MAP; i++) {
        cairo_arc(cr, centre.x + radius * montage->places[i].x,
                  centre.y + radius * montage->places[i].y, 1 + radius / 150, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

void tsl_scalp_draw(TslCanvas *canvas, const TslScene *scene, size_t source, TslRect area)
{
    Montage montage;

    montage_init(&montage, tsl_scene_dataset(scene));
    draw_map(canvas, &montage, tsl_scene_estimate(scene), source, area);
    g_free(montage.factor);
}

/* In a figure a name may take two lines. */
static double caption_height(const TslScene *scene)
{
    return scene->view.is_printed ? 2 * TSL_LINE : TSL_LINE;
}

double tsl_scalps_height(const TslScene *scene)
{
    size_t sources[TSL_MAX_CHANNELS];

    return (LINE_HEIGHT - TSL_LINE + caption_height(scene)) *
           (double)tsl_divide_up(tsl_pick_tiles(scene, TSL_ROW_SOURCES, sources), MAPS_A_LINE);
}

void tsl_scalps_draw(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const double caption = caption_height(scene);
    size_t sources[TSL_MAX_CHANNELS];
    const size_t n = tsl_pick_tiles(scene, TSL_ROW_SOURCES, sources);
    size_t n_columns = 1;
    Montage montage;

    while (n_columns < n && area.width / (double)(n_columns + 1) >
                                area.height / (double)tsl_divide_up(n, n_columns) - caption)
        n_columns++;
    /* A figure has lines of about one length. */
    if (scene->view.is_printed)
        n_columns = n_columns + 1 >= n ? n : tsl_divide_up(n, tsl_divide_up(n, n_columns));

    const double width = area.width / (double)n_columns;
    const double height = fmin(area.height / (double)tsl_divide_up(n, n_columns), width + caption);
    montage_init(&montage, tsl_scene_dataset(scene));
    for (size_t i = 0; i < n; i++) {
        const size_t source = sources[i];
        const size_t line = i / n_columns;
        const TslRect cell = {area.x + width * (double)(i % n_columns),
                              area.y + height * (double)line, width, height - caption};
        const TslColour colour = tsl_theme_source(&canvas->theme, source);
        g_autofree char *name =
            (width < 5 * TSL_LINE ? tsl_source_brief_label : tsl_source_label)(scene, source);

        draw_map(canvas, &montage, tsl_scene_estimate(scene), source, cell);
        tsl_canvas_paragraph(canvas, (TslRect){cell.x, cell.y + cell.height - 1, width, caption},
                             (TslTextStyle){.align = TSL_ALIGN_CENTRE, .colour = &colour}, name);
    }
    g_free(montage.factor);
}
