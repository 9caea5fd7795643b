#include <math.h>

#include "core/tsl-assignment.h"
#include "core/tsl-minimise.h"
#include "scores/tsl-scores.h"

static void test_mixing(void)
{
    const double truth[] = {1, 0, 0, 1};
    const double swapped[] = {0, -3, 0.5, 0};
    const double turned[] = {cos(G_PI / 18), -sin(G_PI / 18), sin(G_PI / 18), cos(G_PI / 18)};

    g_assert_cmpfloat_with_epsilon(tsl_amari_index(2, 2, truth, swapped), 0, 1e-12);
    g_assert_cmpfloat_with_epsilon(tsl_column_angle(2, 2, truth, swapped), 0, 1e-5);
    g_assert_cmpfloat_with_epsilon(tsl_amari_index(2, 2, truth, turned), tan(G_PI / 18), 1e-12);
    g_assert_cmpfloat_with_epsilon(tsl_column_angle(2, 2, truth, turned), 10, 1e-9);
}

static void test_sources(void)
{
    float truths[] = {1, 1, -1, -1, 1, -1, 1, -1};
    uint8_t true_labels[] = {1, 1, 0, 0, 1, 0, 1, 0};
    /* The second true source, negated and shifted, with a tenth of the first; then the first. */
    float leaky[] = {4.1F, 6.1F, 3.9F, 5.9F};
    float clean[] = {2, 2, -2, -2};
    uint8_t renamed[] = {0, 2, 0, 2};
    uint8_t one_wrong[] = {1, 1, 1, 0};
    TslSource sources[] = {{.values = leaky, .labels = renamed},
                           {.values = clean, .labels = one_wrong}};

    tsl_score_sources(&(TslTruth){2, NULL, truths, true_labels}, 2, 4, true, sources, NULL);
    g_assert_cmpuint(sources[0].truth_index, ==, 1);
    g_assert_cmpint(sources[0].truth_sign, ==, -1);
    g_assert_cmpfloat_with_epsilon(sources[0].sdr, 10 * log10(101), 1e-3);
    g_assert_cmpfloat(sources[0].label_error, ==, 0);
    g_assert_cmpfloat(sources[1].label_error, ==, 0.25);
}

/* Taking the largest entry first would give 9 + 1 + 5. */
static void test_assignment(void)
{
    size_t columns[3];

    tsl_assign(3, (double[]){9, 8, 0, -8, 1, 0, 0, 4, 5}, columns);
    g_assert_true(columns[0] == 1 && columns[1] == 0 && columns[2] == 2);
}

static double measure_distance(double x, void *centre)
{
    return cosh(x - *(const double *)centre);
}

static void test_minimise(void)
{
    double centres[] = {-3, 0.02, 1, 1.7, 9};

    for (size_t i = 0; i < G_N_ELEMENTS(centres); i++)
        g_assert_cmpfloat_with_epsilon(
            tsl_minimise((gsl_function){measure_distance, &centres[i]}, 0, 2, 1e-4),
            CLAMP(centres[i], 0, 2), 2e-4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scores/mixing", test_mixing);
    g_test_add_func("/scores/sources", test_sources);
    g_test_add_func("/scores/assignment", test_assignment);
    g_test_add_func("/scores/minimise", test_minimise);
    return g_test_run();
}
