/* Many sources, spectral cubes, shared labels, known spectra, and models applied to other data. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "priors/tsl-prior-draw.h"
#include "solver/tsl-apply.h"
#include "tsl-problems.h"

#define N_BANDS ((size_t)30)
#define N_MATERIALS ((size_t)4)

static const TslGrid scene = {TSL_KIND_IMAGE, 70, 80};

static void test_many_sources(void)
{
    const TslProblem regions = {TSL_IMAGE(100, 100), 12, 12, 3, 1.2, 30, 1};
    const TslProblem most = {TSL_SIGNAL(50000), TSL_MAX_CHANNELS, TSL_MAX_SOURCES, 2, 0, 30, 2};

    for (const TslProblem *problem = &regions; problem;
         problem = problem == &regions ? &most : NULL) {
        const TslSettings settings = tsl_test_settings(*problem);
        g_autoptr(TslDataset) dataset = tsl_test_dataset(*problem);
        g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
        g_assert_cmpfloat(result->estimate->amari, <, 0.006);
        for (size_t j = 0; j < problem->n_sources; j++)
            g_assert_cmpfloat(result->sources[j].label_error, <, 0.03);
    }
}

static uint8_t *draw_shared_labels(size_t n_sources, size_t n_classes, gsl_rng *random)
{
    const size_t n_sites = tsl_grid_sites(scene);
    const TslSourceModel law = tsl_test_classes((TslProblem){.n_classes = n_classes, .alpha = 1.6});
    g_autofree float *values = g_new(float, n_sites);
    uint8_t *labels = g_malloc_n(n_sources, n_sites);

    tsl_prior_draw(&(TslPriorParts){.law = TSL_LAW_CLASSES}, &law, scene, random, values, labels);
    for (size_t j = 1; j < n_sources; j++)
        memcpy(labels + j * n_sites, labels, n_sites);
    return labels;
}

/* Overlapping bumps as spectra, and regions that are mostly one material. */
static TslDataset *make_cube(void)
{
    const size_t n_sites = tsl_grid_sites(scene);
    g_autoptr(gsl_rng) random = tsl_test_random(3);
    TslDataset *dataset = tsl_dataset_new("cube", scene);
    TslTruth *truth = dataset->truth = g_new(TslTruth, 1);

    *truth = (TslTruth){N_MATERIALS, tsl_matrix_new(N_BANDS, N_MATERIALS),
                        g_malloc_n(N_MATERIALS * n_sites, sizeof(float)),
                        draw_shared_labels(N_MATERIALS, N_MATERIALS, random)};
    for (size_t i = 0; i < N_MATERIALS * n_sites; i++)
        truth->sources[i] =
            (float)(truth->labels[i] == i / n_sites ? gsl_ran_flat(random, 0.5, 1.5)
                                                    : gsl_ran_exponential(random, 0.01));
    for (size_t band = 0; band < N_BANDS; band++) {
        float *values = tsl_dataset_add_channel(dataset, "band", NULL, TSL_ROLE_DATA, NULL)->values;
        double *row = truth->mixing + band * N_MATERIALS;
        for (size_t j = 0; j < N_MATERIALS; j++)
            row[j] = 0.1 + exp(-pow(((double)band - 4 - 7 * (double)j) / 6, 2));
        for (size_t site = 0; site < n_sites; site++) {
            values[site] = (float)gsl_ran_gaussian_ziggurat(random, 0.02);
            for (size_t j = 0; j < N_MATERIALS; j++)
                values[site] += (float)row[j] * truth->sources[j * n_sites + site];
        }
    }
    tsl_dataset_seal(dataset);
    return dataset;
}

static void test_cube(void)
{
    const TslSettings settings = tsl_settings_default();
    g_autoptr(TslDataset) dataset = make_cube();
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    g_assert_true(result->settings.is_non_negative == true &&
                  result->settings.shares_labels == true);
    g_assert_cmpuint(result->estimate->n_sources, ==, N_MATERIALS);
    g_assert_cmpfloat(result->estimate->angle, <, 2.5);
    g_assert_cmpfloat(result->estimate->offset[0], ==, 0);
    for (size_t j = 0; j < N_MATERIALS; j++) {
        const TslSource *source = &result->sources[j];
        g_assert_cmpfloat(source->sdr, >, 20);
        for (size_t site = 0; site < tsl_grid_sites(scene); site++) {
            g_assert_cmpfloat(source->values[site], >=, 0);
            if (source->values[site] > 2)
                g_assert_cmpuint(source->labels[site], ==, j);
        }
    }
}

static double cosine_to_known(const TslResult *result)
{
    const TslEstimate *estimate = result->estimate;
    const double *known = result->dataset->spectra->columns;
    double product = 0;

    for (size_t i = 0; i < estimate->n_channels; i++)
        product += estimate->mixing[i * estimate->n_sources] * known[i];
    return product / tsl_matrix_column_length(estimate->n_channels, 1, known, 0) /
           tsl_matrix_column_length(estimate->n_channels, estimate->n_sources, estimate->mixing, 0);
}

/* The known spectrum is the last true one, a little wrong. */
static void check_known_spectrum(TslDataset *dataset, TslSettings settings)
{
    const size_t n = dataset->truth->n_sources;
    TslSpectra *spectra = dataset->spectra = g_new(TslSpectra, 1);

    *spectra = (TslSpectra){1, tsl_matrix_new(dataset->n_data, 1), g_strsplit("known", ",", 1)};
    for (size_t i = 0; i < dataset->n_data; i++)
        spectra->columns[i] = dataset->truth->mixing[i * n + n - 1] + (i % 2 ? 0.08 : 0);
    g_autoptr(TslResult) locked = tsl_test_solve(dataset, &settings);
    settings.locks_spectra = false;
    g_autoptr(TslResult) started = tsl_test_solve(dataset, &settings);

    g_assert_cmpuint(started->sources[0].truth_index, ==, n - 1);
    g_assert_cmpuint(locked->sources[0].truth_index, ==, n - 1);
    g_assert_cmpfloat(cosine_to_known(started), <, 1 - 1e-4);
    g_assert_cmpfloat(cosine_to_known(locked), >, 1 - 1e-7);
}

static void test_known_spectra(void)
{
    const TslProblem few = {TSL_IMAGE(64, 64), 3, 3, 2, 1, 20, 1};
    const TslProblem many = {TSL_IMAGE(64, 64), 7, 7, 3, 1.2, 30, 2};
    g_autoptr(TslDataset) cube = make_cube();
    g_autoptr(TslDataset) joint = tsl_test_dataset(few);
    g_autoptr(TslDataset) separate = tsl_test_dataset(many);

    check_known_spectrum(cube, tsl_settings_default());
    check_known_spectrum(joint, tsl_test_settings(few));
    check_known_spectrum(separate, tsl_test_settings(many));
}

/* In each region one source is loud, and all have levels of their own. */
static void test_shared_labels(void)
{
    const TslProblem problem = {scene, 3, 3, 3, 0, 30, 4};
    const size_t n_sites = tsl_grid_sites(scene);
    g_autoptr(gsl_rng) random = tsl_test_random(4);
    uint8_t *labels = draw_shared_labels(3, 3, random);
    float *sources = g_malloc_n(3 * n_sites, sizeof(float));
    TslSettings settings = tsl_test_settings(problem);

    for (size_t i = 0; i < 3 * n_sites; i++)
        sources[i] = (float)(labels[i] * (i < n_sites ? 1 : -0.5) +
                             gsl_ran_gaussian_ziggurat(random, labels[i] == i / n_sites ? 1 : 0.2));
    g_autoptr(TslDataset) dataset = tsl_test_mix(problem, sources, labels);
    settings.shares_labels = true;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);

    g_assert_cmpfloat(result->estimate->amari, <, 0.015);
    g_assert_cmpfloat(result->sources[0].label_error, <, 0.02);
    g_assert_true(memcmp(result->sources[0].labels, result->sources[2].labels, n_sites) == 0);
}

static void check_applied(TslDataset *dataset, const TslSettings *settings)
{
    g_autoptr(TslResult) fitted = tsl_test_solve(dataset, settings);
    g_autoptr(TslResult) applied = tsl_apply(fitted->estimate, fitted, dataset, TSL_APPLY_POSTERIOR,
                                             TSL_DETAIL_NONE, NULL, NULL);

    tsl_test_assert_same_sources(fitted, applied, 0.03);
}

static void test_apply(void)
{
    static const TslPrior priors[] = {TSL_PRIOR_CGM, TSL_PRIOR_GAUSS_MARKOV, TSL_PRIOR_STUDENT,
                                      TSL_PRIOR_AR, TSL_PRIOR_MARKOV};
    const TslProblem tall = {TSL_IMAGE(60, 60), 4, 2, 3, 1.3, 20, 5};
    const TslProblem wide = {TSL_IMAGE(60, 60), 2, 3, 2, 1.3, 25, 4};
    const TslSettings for_wide = tsl_test_settings(wide);
    const TslSettings unaided = tsl_settings_default();
    TslSettings settings = tsl_test_settings(tall);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(tall);
    g_autoptr(TslDataset) underdetermined = tsl_test_dataset(wide);
    g_autoptr(TslDataset) cube = make_cube();

    for (size_t i = 0; i < G_N_ELEMENTS(priors); i++) {
        settings.prior = priors[i];
        check_applied(dataset, &settings);
    }
    check_applied(underdetermined, &for_wide);
    check_applied(cube, &unaided);
}

/* A model fitted on the top half must give the bottom half the same levels, though its mean
 * differs. */
static void test_apply_elsewhere(void)
{
    const TslProblem problem = {TSL_IMAGE(60, 60), 3, 2, 3, 1.5, 25, 6};
    const TslSettings settings = tsl_test_settings(problem);
    g_autoptr(TslDataset) whole = tsl_test_dataset(problem);
    g_autoptr(TslDataset) top = tsl_test_dataset(problem);

    for (size_t site = 1800; site < 3600; site++)
        top->data[0]->values[site] = NAN;
    tsl_dataset_seal(top);
    g_autoptr(TslResult) fitted = tsl_test_solve(top, &settings);
    for (TslApplication way = 0; way <= TSL_APPLY_LINEAR; way++) {
        g_autoptr(TslResult) applied =
            tsl_apply(fitted->estimate, fitted, whole, way, TSL_DETAIL_NONE, NULL, NULL);
        double shift = 0;
        for (size_t site = 0; site < 1800; site++)
            shift +=
                (double)(applied->sources[0].values[site] - fitted->sources[0].values[site]) / 1800;
        g_assert_cmpfloat(fabs(shift), <, 0.003);
        g_assert_cmpfloat(applied->sources[0].sdr, >, 18);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/many/sources", test_many_sources);
    g_test_add_func("/many/cube", test_cube);
    g_test_add_func("/many/known-spectra", test_known_spectra);
    g_test_add_func("/many/shared-labels", test_shared_labels);
    g_test_add_func("/apply/same-data", test_apply);
    g_test_add_func("/apply/elsewhere", test_apply_elsewhere);
    return g_test_run();
}
