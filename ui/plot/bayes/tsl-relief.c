#include "plot/bayes/tsl-relief.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/scene/tsl-colour-bar.h"

/* The scale is fixed, so that more data give a steeper picture: from 1 nat to 10,000 and beyond. */
#define BANDS_A_DECADE 4
#define N_BANDS 18
#define SHADING 0.3
#define MOST_PIXELS 600

static TslColour colour_of_band(int band)
{
    /* Marks in white have to stand out from the top too. */
    return tsl_colour_of_heat(0.93 * (1 - (double)band / (N_BANDS - 1)));
}

static size_t node_at(TslRelief relief, int index)
{
    const int count = (int)relief.n_nodes;

    return (size_t)(relief.repeats ? (index + count) % count : CLAMP(index, 0, count - 1));
}

/* The cubic through four nodes about a place from 0 to 1, which is exact for a Gaussian's peak. */
static void weigh_nodes(TslRelief relief, double part, size_t nodes[4], double weights[4])
{
    const int count = (int)relief.n_nodes;
    const double place = part * (relief.repeats ? count : count - 1);
    const int first = relief.repeats ? (int)place - 1 : CLAMP((int)place - 1, 0, count - 4);

    for (int i = 0; i < 4; i++) {
        nodes[i] = node_at(relief, first + i);
        weights[i] = 1;
        for (int other = 0; other < 4; other++)
            weights[i] *= other == i ? 1 : (place - first - other) / (i - other);
    }
}

/* The mean rise from one node to the next. */
static double usual_slope(TslRelief relief)
{
    const size_t count = relief.n_nodes * relief.n_nodes;
    double sum = 1e-9;

    for (size_t i = 1; i < count; i++)
        sum += fabs(relief.heights[i] - relief.heights[i - 1]);
    return sum / (double)count;
}

/* Lit from the left, which shows a hill that stays within one band. */
static uint32_t shade(TslColour colour, double slope)
{
    const double light = SHADING * slope / (1 + fabs(slope));
    const double kept = 1 - fabs(light);
    const double added = fmax(light, 0);

    return tsl_colour_to_pixel((TslColour){kept * colour.red + added, kept * colour.green + added,
                                           kept * colour.blue + added, 1});
}

static cairo_surface_t *paint(TslRelief relief, int side)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side, side);
    uint32_t *pixel = (uint32_t *)cairo_image_surface_get_data(image);
    g_autofree double *row = g_new(double, relief.n_nodes);
    size_t nodes[MOST_PIXELS][4];
    double weights[MOST_PIXELS][4], floors[N_BANDS];
    TslColour colours[N_BANDS];
    const double gain = relief.repeats ? side / (double)relief.n_nodes / usual_slope(relief) : 0;

    for (int band = 0; band < N_BANDS; band++) {
        colours[band] = colour_of_band(band);
        floors[band] = -pow(10, (double)band / BANDS_A_DECADE);
    }
    for (int i = 0; i < side; i++)
        weigh_nodes(relief, (i + 0.5) / side, nodes[i], weights[i]);
    for (int y = side - 1; pixel && y >= 0; y--) {
        for (size_t j = 0; j < relief.n_nodes; j++) {
            row[j] = 0;
            for (int i = 0; i < 4; i++)
                row[j] += weights[y][i] * relief.heights[nodes[y][i] * relief.n_nodes + j];
        }
        double last = 0;
        for (int x = 0; x < side; x++) {
            double height = 0;
            int band = N_BANDS - 1;

            for (int i = 0; i < 4; i++)
                height += weights[x][i] * row[nodes[x][i]];
            while (band > 0 && height > floors[band - 1])
                band--;
            *pixel++ = shade(colours[band], x > 0 ? gain * (height - last) : 0);
            last = height;
        }
    }
    cairo_surface_mark_dirty(image);
    return image;
}

void tsl_relief_draw(TslCanvas *canvas, TslRelief relief, TslRect frame)
{
    const int side = (int)CLAMP(1.5 * frame.width * tsl_canvas_scale(canvas), 1, MOST_PIXELS);
    g_autoptr(cairo_surface_t) image = paint(relief, side);

    tsl_canvas_push_clip(canvas, frame);
    cairo_translate(canvas->cr, frame.x, frame.y);
    cairo_scale(canvas->cr, frame.width / side, frame.height / side);
    cairo_set_source_surface(canvas->cr, image, 0, 0);
    cairo_paint(canvas->cr);
    cairo_restore(canvas->cr);
}

static TslColour colour_at(const TslTheme *theme G_GNUC_UNUSED, gconstpointer data G_GNUC_UNUSED,
                           double part)
{
    return colour_of_band(MIN((int)((1 - part) * N_BANDS), N_BANDS - 1));
}

void tsl_relief_draw_key(TslCanvas *canvas, TslRect room)
{
    tsl_ramp_draw(canvas, colour_at, NULL, "−10⁴", _("0 nats"), room);
}
