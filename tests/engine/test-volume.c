/* The label field of a stack, against belief propagation written out plainly. */
#include <math.h>
#include <string.h>

#include "inference/tsl-label-field.h"

#define ALPHA 1.1
#define N_SWEEPS 3
#define N_DIRECTIONS 6

/* Messages are rounded to bytes. */
#define TOLERANCE 0.015

/* Two classes of equal weight. The site's value is the log-odds that it gives the second. */
static TslClassTable make_table(void)
{
    static float basis[] = {1};
    static float coefficients[] = {0, 0, 0, 0, 1, 0};

    return (TslClassTable){.n_dims = 1,
                           .n_features = 3,
                           .n_sources = 1,
                           .n_joint = 2,
                           .n_marginals = 2,
                           .n_classes = {2},
                           .coupling = {(float)expm1(ALPHA)},
                           .weights = {0.5F, 0.5F},
                           .basis = basis,
                           .coefficients = coefficients};
}

static void take_second_class(void *beliefs, const int32_t *sites, size_t length,
                              const float *outputs)
{
    tsl_scatter(outputs + TSL_SPAN_LENGTH, sites, length, beliefs);
}

/* Along x, y and z, backward and forward; SIZE_MAX at the edge. Sets the site's colour too. */
static size_t find_neighbour(TslGrid grid, size_t site, size_t direction, size_t *colour)
{
    const size_t height = grid.slices.height;
    const size_t depth = grid.slices.depth;
    const size_t slice = site / grid.width / height;
    const size_t places[] = {site % grid.width, site / grid.width % height, slice % depth};
    const size_t lengths[] = {grid.width, height, depth};
    const size_t steps[] = {1, grid.width, grid.width * height};
    const size_t axis = direction / 2;

    *colour = (places[0] + places[1] + slice + (depth > 1 ? slice / depth : 0)) % 2;
    if (direction % 2 == 0)
        return places[axis] > 0 ? site - steps[axis] : SIZE_MAX;
    return places[axis] + 1 < lengths[axis] ? site + steps[axis] : SIZE_MAX;
}

/* `sent` holds each site's probability of the second class as told in each direction, or NaN. */
static double update_site(TslGrid grid, const float *values, const double *alphas, size_t site,
                          double *sent)
{
    double votes[N_DIRECTIONS] = {0};
    double log_odds = (double)values[site];
    size_t colour = 0;

    for (size_t d = 0; d < N_DIRECTIONS; d++) {
        const size_t other = find_neighbour(grid, site, d, &colour);
        const double heard = other == SIZE_MAX ? (double)NAN : sent[other * N_DIRECTIONS + (d ^ 1)];
        const double coupling = expm1(alphas[d / 4]);

        votes[d] = isnan(heard) ? 0 : log((1 + coupling * heard) / (1 + coupling * (1 - heard)));
        log_odds += votes[d];
    }
    for (size_t d = 0; d < N_DIRECTIONS; d++)
        sent[site * N_DIRECTIONS + d] = 1 / (1 + exp(votes[d] - log_odds));
    return 1 / (1 + exp(-log_odds));
}

static double *propagate(TslGrid grid, const float *values, const double *alphas)
{
    const size_t n_sites = tsl_grid_sites(grid);
    g_autofree double *sent = g_new(double, (n_sites * N_DIRECTIONS));
    double *beliefs = g_new0(double, n_sites);

    for (size_t i = 0; i < n_sites * N_DIRECTIONS; i++)
        sent[i] = NAN;
    for (size_t half = 0; half < (size_t)2 * N_SWEEPS; half++) {
        for (size_t site = 0, colour = 0; site < n_sites; site++) {
            find_neighbour(grid, site, 0, &colour);
            if (colour == half % 2)
                beliefs[site] = update_site(grid, values, alphas, site, sent);
        }
    }
    return beliefs;
}

typedef struct {
    const char *name;
    size_t height, width, depth, n_volumes;
    double spacing;
    double alphas[2]; /* within a slice and across, in units of ALPHA */
} Case;

static const Case cases[] = {
    {"cube", 17, 31, 12, 1, 0, {2 / 3.0, 2 / 3.0}},
    {"thick-slices", 8, 70, 5, 1, 2, {0.8, 0.4}},
    {"volumes-in-time", 6, 5, 3, 4, 1, {2 / 3.0, 2 / 3.0}},
    {"pictures-in-time", 9, 12, 1, 5, 0, {1, 0}},
    {"one-pixel-slices", 1, 1, 40, 1, 0, {2 / 3.0, 2 / 3.0}},
};

static void test_agrees(const void *data)
{
    const Case *test = data;
    TslGrid grid = tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, test->height, test->width}, test->depth,
                                  test->n_volumes);

    grid.slices.spacing = test->spacing;

    const TslClassTable table = make_table();
    const size_t n_sites = tsl_grid_sites(grid);
    g_autoptr(TslPlanes) planes = tsl_planes_new(grid, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree float *beliefs = g_new0(float, n_sites);

    for (size_t site = 0; site < n_sites; site++)
        planes->values[site] = (float)g_rand_double_range(random, -2, 2);

    g_autofree double *plain = propagate(
        grid, planes->values, (double[]){ALPHA * test->alphas[0], ALPHA * test->alphas[1]});

    for (size_t k = 0; tsl_kernels_nth(k); k++) {
        g_autoptr(TslLabelField) field = tsl_label_field_new(planes, 0, 1, TSL_FIELD_POTTS, NULL);

        for (int sweep = 0; sweep < N_SWEEPS; sweep++)
            g_free(tsl_label_field_sweep(
                field, &(TslPass){{&table}, take_second_class, beliefs, tsl_kernels_nth(k)}));
        for (size_t site = 0; site < n_sites; site++)
            g_assert_cmpfloat_with_epsilon((double)beliefs[site], plain[site], TOLERANCE);
    }
}

/* Each value is its site, so a piece that crossed a seam or left the stack would show. */
static void test_sample(void)
{
    const TslGrid grid = tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, 70, 90}, 20, 1);
    g_autoptr(TslPlanes) planes = tsl_planes_new(grid, 1);

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        planes->values[site] = (float)site;

    g_autoptr(TslPlanes) sample = tsl_planes_sample(planes, 12000);
    const size_t n_pixels = tsl_grid_sites(tsl_grid_slice(sample->grid));

    g_assert_cmpuint(tsl_grid_count_slices(sample->grid), ==, 5);
    g_assert_cmpuint(tsl_grid_sites(sample->grid), <=, 12000);
    for (size_t site = 0; site < tsl_grid_sites(sample->grid); site++)
        g_assert_cmpuint((size_t)sample->values[site] / 6300, ==, site / n_pixels * 4 + 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/volume/", cases[i].name, NULL);

        g_test_add_data_func(path, &cases[i], test_agrees);
    }
    g_test_add_func("/volume/sample", test_sample);
    return g_test_run();
}
