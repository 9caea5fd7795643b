#include "examples/tsl-patterns.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "priors/tsl-prior-draw.h"

#define POTTS_ALPHA 2.0
#define POTTS_SWEEPS 60

#define SHORTEST_STAY 15
#define MEAN_EXTRA_STAY 35.0

void tsl_pattern_independent(const TslLabelMap *map, size_t variant G_GNUC_UNUSED, gsl_rng *random)
{
    for (size_t site = 0; site < tsl_grid_sites(map->grid); site++)
        map->labels[site] = (uint8_t)gsl_rng_uniform_int(random, map->n_classes);
}

void tsl_pattern_potts(const TslLabelMap *map, size_t variant, gsl_rng *random)
{
    TslSourceModel field = {.n_classes = map->n_classes, .alpha = POTTS_ALPHA};

    for (size_t k = 0; k < map->n_classes; k++)
        field.weight[k] = 1;
    tsl_pattern_independent(map, variant, random);
    tsl_prior_draw_labels(&field, map->grid, POTTS_SWEEPS, random, map->labels);
}

void tsl_pattern_regions(const TslLabelMap *map, size_t variant, gsl_rng *random)
{
    (map->grid.kind == TSL_KIND_IMAGE ? tsl_pattern_potts : tsl_pattern_switching)(map, variant,
                                                                                   random);
}

/* A shape gives the class at a point of the square from -1 to 1, with y downward. */
typedef uint8_t (*Shape)(double x, double y);

static uint8_t rings(double x, double y)
{
    return (uint8_t)(2 - (int)(hypot(x + 0.35, y + 0.3) * 6) % 3);
}

static uint8_t tiles(double x, double y)
{
    const double across = (x + 1) * 2;
    const double down = (y + 1) * 2;
    const double dx = across - floor(across) - 0.5;
    const double dy = down - floor(down) - 0.5;

    if (((int)across + (int)down) % 2 == 0)
        return fabs(dx) + fabs(dy) < 0.48 ? 2 : 0;
    return fmax(fabs(dx), fabs(dy)) < 0.38 ? 1 : 0;
}

static uint8_t star(double x, double y)
{
    /* Fold the plane onto half of one of the five points, where the outline is a straight line. */
    const double angle = fabs(remainder(atan2(x, 0.08 - y), 2 * G_PI / 5));
    const double reach = hypot(x, 0.08 - y) * sin(angle + G_PI / 9) / sin(G_PI / 9);

    if (reach < 0.98)
        return 2;
    return (uint8_t)((int)((atan2(x, 0.08 - y) + G_PI) * 10 / G_PI + 0.5) % 2);
}

static uint8_t moon(double x, double y)
{
    if (hypot(x + 0.15, y) < 0.75)
        return hypot(x - 0.2, y + 0.15) > 0.58;
    return sqrt(fabs(remainder(x, 0.4))) + sqrt(fabs(remainder(y, 0.4))) < 0.42;
}

static uint8_t waves(double x, double y)
{
    return sin(14 * y + 2 * sin(6 * x)) > 0.3;
}

static uint8_t flower(double x, double y)
{
    const double radius = hypot(x, y);

    return radius < 0.16 || (radius > 0.24 && radius < 0.98 * sqrt(fmax(cos(7 * atan2(x, y)), 0)));
}

static void paint(const TslLabelMap *map, Shape shape)
{
    const TslGrid grid = map->grid;

#pragma omp parallel for
    for (size_t y = 0; y < grid.height; y++)
        for (size_t x = 0; x < grid.width; x++)
            map->labels[y * grid.width + x] = shape((double)(2 * x + 1) / (double)grid.width - 1,
                                                    (double)(2 * y + 1) / (double)grid.height - 1);
}

void tsl_pattern_shapes(const TslLabelMap *map, size_t variant, gsl_rng *random G_GNUC_UNUSED)
{
    static const Shape shapes[] = {star, rings, tiles};

    paint(map, shapes[variant % G_N_ELEMENTS(shapes)]);
}

void tsl_pattern_stencils(const TslLabelMap *map, size_t variant, gsl_rng *random G_GNUC_UNUSED)
{
    static const Shape shapes[] = {flower, moon, waves};

    paint(map, shapes[variant % G_N_ELEMENTS(shapes)]);
}

void tsl_pattern_switching(const TslLabelMap *map, size_t variant, gsl_rng *random)
{
    size_t label = variant;
    size_t next_switch = 0;

    for (size_t site = 0; site < map->grid.width; site++) {
        if (site == next_switch) {
            label = (label + 1 + gsl_rng_uniform_int(random, map->n_classes - 1)) % map->n_classes;
            next_switch += SHORTEST_STAY + (size_t)gsl_ran_exponential(random, MEAN_EXTRA_STAY);
        }
        map->labels[site] = (uint8_t)label;
    }
}
