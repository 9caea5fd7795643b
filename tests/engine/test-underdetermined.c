/* GMM-PARAFAC, and more sources than channels. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-matrix.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "inference/tsl-mixture.h"
#include "methods/tsl-gmm-parafac.h"
#include "priors/tsl-low-rank-spectrogram.h"
#include "scores/tsl-scores.h"
#include "tsl-problems.h"

#define N_COMPONENTS ((size_t)9)

static const TslSourceModel sparse = {
    .n_classes = 2, .variance = {0.04, 1}, .weight = {0.7, 0.3}, .isolation = 1};

static TslDataset *draw_sparse(TslProblem problem)
{
    const TslSourceModel laws[] = {sparse, sparse, sparse, sparse, sparse, sparse};

    return tsl_test_draw(problem, &(TslPriorParts){.law = TSL_LAW_CLASSES}, laws);
}

/* Gives the model arbitrary tied components. */
static void tie_components(TslModel *model, TslClassSums *mixture, gsl_rng *random)
{
    model->prior = (TslPriorParts){.law = TSL_LAW_NONE};
    memset(model->sources, 0, model->n_sources * sizeof *model->sources);
    model->mixture = mixture;
    model->component_variances = tsl_matrix_new(N_COMPONENTS, model->n_sources);
    for (size_t i = 0; i < N_COMPONENTS * model->n_sources; i++)
        model->component_variances[i] = exp(gsl_ran_flat(random, -3, 1));
}

static double log_gaussian(size_t d, const TslClassLaw *law, const TslPlanes *planes, size_t site)
{
    double sum = law->log_determinant + (double)d * log(2 * G_PI);

    for (size_t i = 0; i < d * d; i++)
        sum += ((double)tsl_plane(planes, i / d)[site] - law->mean[i / d]) * law->precision[i] *
               ((double)tsl_plane(planes, i % d)[site] - law->mean[i % d]);
    return -sum / 2;
}

/* EM's bound, summed over the sites with the weights that the free mixture gives them. */
static double bound_from_sites(const TslPlanes *planes, const TslClassSums *free,
                               const TslClassLaw *tied)
{
    const size_t d = planes->n_planes;
    TslClassLaw laws[N_COMPONENTS];
    double bound = 0;

    for (size_t c = 0; c < N_COMPONENTS; c++) {
        memcpy(laws[c].mean, free->means + c * d, d * sizeof(double));
        memcpy(laws[c].precision, free->covariances + c * d * d, d * d * sizeof(double));
        g_assert_true(tsl_matrix_invert_symmetric(d, laws[c].precision, &laws[c].log_determinant));
    }
    for (size_t site = 0; site < planes->n_observed; site++) {
        double total = 0;
        double sum = 0;
        for (size_t c = 0; c < N_COMPONENTS; c++) {
            const double weight = free->counts[c] * exp(log_gaussian(d, &laws[c], planes, site));
            total += weight;
            sum += weight * log_gaussian(d, &tied[c], planes, site);
        }
        bound += sum / total / (double)planes->n_observed;
    }
    return bound;
}

/* The same bound as the weighted divergence of the covariances, a term for the means, and a
 * constant. */
static double bound_from_divergence(const TslClassSums *mixture, const TslClassLaw *tied)
{
    const size_t d = mixture->n_dims;
    double bound = 0;

    for (size_t c = 0; c < N_COMPONENTS; c++) {
        g_autofree double *factor = tsl_matrix_copy(d, d, mixture->covariances + c * d * d);
        double log_determinant = 0;
        g_assert_true(tsl_matrix_cholesky(d, factor, &log_determinant));
        double divergence = (tied[c].log_determinant - log_determinant - (double)d) / 2;
        double means = 0;
        for (size_t i = 0; i < d * d; i++) {
            divergence += tied[c].precision[i] * mixture->covariances[c * d * d + i] / 2;
            means += (mixture->means[c * d + i / d] - tied[c].mean[i / d]) * tied[c].precision[i] *
                     (mixture->means[c * d + i % d] - tied[c].mean[i % d]) / 2;
        }
        const double constant = ((double)d * log(2 * G_PI * G_E) + log_determinant) / 2;
        bound -=
            mixture->counts[c] / tsl_class_sums_total(mixture) * (divergence + means + constant);
    }
    return bound;
}

/* With fewer sources than channels, so that the term for the means is not zero. */
static void test_bound_identity(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_SIGNAL(20000), 3, 2, 2, 0, 10, 1});
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(bench.planes, 0, 3, TSL_FIELD_INDEPENDENT, NULL);
    g_autoptr(TslClassSums) before = tsl_mixture_start(bench.planes, N_COMPONENTS, 0, random, NULL);
    g_autofree double *noise = tsl_model_noise_covariance(bench.model);
    const TslHyperparameters hyper = tsl_settings_default().hyper;
    TslClassLaw tied[N_COMPONENTS];

    tsl_mixture_run(field, &before, 5, NULL);
    TslClassSums *after = tsl_class_sums_ref(before);
    tsl_mixture_step(field, &after, NULL);
    tie_components(bench.model, after, random);
    for (size_t c = 0; c < N_COMPONENTS; c++)
        g_assert_true(tsl_model_class_law(bench.model, noise, c, &tied[c]));

    const TslCriterion criterion = tsl_class_criterion(bench.model, after, &hyper);
    const double bound = bound_from_divergence(after, tied);
    g_assert_cmpfloat_with_epsilon(bound_from_sites(bench.planes, before, tied), bound, 1e-4);
    g_assert_cmpfloat_with_epsilon(-criterion.likelihood(&criterion, bench.model, NULL, NULL) /
                                       criterion.n_sites,
                                   bound, 1e-9);
}

static void test_exact_covariances(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_SIGNAL(10), 3, 4, 2, 0, 10, 1});
    g_autoptr(gsl_rng) random = tsl_test_random(2);
    g_autofree double *noise = tsl_model_noise_covariance(bench.model);
    const TslHyperparameters hyper = tsl_settings_default().hyper;
    TslClassSums *mixture = tsl_class_sums_new(3, N_COMPONENTS);

    for (size_t i = 0; i < 12; i++)
        bench.model->mixing[i] = gsl_ran_gaussian_ziggurat(random, 1);
    tie_components(bench.model, mixture, random);
    for (size_t c = 0; c < N_COMPONENTS; c++) {
        TslClassLaw law;
        g_assert_true(tsl_model_class_law(bench.model, noise, c, &law));
        tsl_matrix_power(3, law.precision, -1, mixture->covariances + c * 9);
        mixture->counts[c] = 1e10;
    }

    g_autoptr(TslModel) found = tsl_model_copy(bench.model);
    tsl_matrix_identity(3, 4, found->mixing);
    for (size_t i = 0; i < 3; i++)
        found->noise[i] /= 10;
    tsl_gmm_parafac_decompose(found, &hyper, random, NULL);
    const TslCriterion criterion = tsl_class_criterion(found, mixture, &hyper);
    for (int step = 0; step < 60; step++)
        tsl_parameters_improve(&criterion, found, 1);
    g_assert_cmpfloat(tsl_column_angle(3, 4, bench.model->mixing, found->mixing), <, 1e-4);
}

static void check_estimator(TslDataset *dataset, TslEstimator estimator, double angle, double sdr)
{
    TslSettings settings = tsl_settings_default();

    double mean_sdr = 0;

    settings.n_sources = (int)dataset->truth->n_sources;
    settings.estimator = estimator;
    settings.max_iterations = 120;
    g_autoptr(TslResult) result = tsl_test_solve(dataset, &settings);
    g_assert_cmpfloat(result->estimate->angle, <, angle);
    for (size_t j = 0; j < result->estimate->n_sources; j++)
        mean_sdr += result->sources[j].sdr / (double)result->estimate->n_sources;
    g_assert_cmpfloat(mean_sdr, >, sdr);
}

static void test_sparse(void)
{
    g_autoptr(TslDataset) wide = draw_sparse((TslProblem){TSL_SIGNAL(20000), 3, 4, 2, 0, 30, 2});
    g_autoptr(TslDataset) square = draw_sparse((TslProblem){TSL_SIGNAL(20000), 3, 3, 2, 0, 40, 3});

    check_estimator(wide, TSL_ESTIMATOR_GMM_PARAFAC, 4, 12);
    check_estimator(square, TSL_ESTIMATOR_GMM_PARAFAC, 1, 30);
    check_estimator(wide, TSL_ESTIMATOR_VB, 1.5, 13);
    check_estimator(wide, TSL_ESTIMATOR_JMAP, 1.5, 12);
    check_estimator(wide, TSL_ESTIMATOR_GIBBS, 1.5, 13);
}

static void test_regions(void)
{
    g_autoptr(TslDataset) dataset =
        tsl_test_dataset((TslProblem){TSL_IMAGE(100, 100), 2, 3, 2, 1.3, 25, 4});

    check_estimator(dataset, TSL_ESTIMATOR_VB, 1, 12);
}

/* Two spectra in turn, over several stretches, under noise that does not recur. */
static void test_patterns(void)
{
    const TslGrid grid = {TSL_KIND_IMAGE, 200, 500};
    const size_t n_sites = tsl_grid_sites(grid);
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    g_autofree float *clean = g_new0(float, n_sites);
    g_autofree float *noisy = g_new0(float, n_sites);
    g_autofree float *silence = tsl_low_rank_spectrogram(grid, 1, clean, NULL);
    double error = 0;

    for (size_t site = 0; site < n_sites; site++) {
        const size_t period = site % grid.width / 13 % 2 ? 7 : 11;
        clean[site] = site / grid.width % period == 0 ? 6 : 2;
        noisy[site] = clean[site] + (float)gsl_ran_gaussian(random, 0.5);
    }
    g_autofree float *exact = tsl_low_rank_spectrogram(grid, 1, clean, NULL);
    g_autofree float *fitted = tsl_low_rank_spectrogram(grid, 1, noisy, NULL);
    for (size_t site = 0; site < n_sites; site++) {
        g_assert_cmpfloat(silence[site], ==, 0);
        g_assert_cmpfloat_with_epsilon(exact[site], clean[site], 0.01F);
        error += pow((double)(fitted[site] - clean[site]), 2) / (double)n_sites;
    }
    g_assert_cmpfloat(error, <, 0.25 / 3);
}

static void test_stages(void)
{
    g_autoptr(TslDataset) dataset = draw_sparse((TslProblem){TSL_SIGNAL(5000), 3, 4, 2, 0, 30, 2});
    TslSettings settings = tsl_settings_default();

    settings.n_sources = 4;
    for (int is_alone = 0; is_alone < 2; is_alone++) {
        settings.estimator = is_alone ? TSL_ESTIMATOR_GMM_PARAFAC : TSL_ESTIMATOR_VB;
        g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &settings, NULL, NULL);
        g_autoptr(GString) seen = g_string_new("");
        for (bool goes_on = true; goes_on;) {
            g_autoptr(TslResult) result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
            const char stage = "sgmdctfrlb"[result->estimate->step.stage];
            g_assert_true((stage != 'm' && stage != 'd') ||
                          result->estimate->mixture.n_components > 0);
            if (seen->len == 0 || seen->str[seen->len - 1] != stage)
                g_string_append_c(seen, stage);
            if ((goes_on = result->status == TSL_STATUS_RUNNING))
                tsl_solver_iterate(solver);
        }
        g_assert_cmpstr(seen->str, ==, is_alone ? "gmds" : "gmdtrs");
    }
}

static void test_not_identifiable(void)
{
    g_autoptr(TslDataset) dataset = draw_sparse((TslProblem){TSL_SIGNAL(2000), 2, 3, 2, 0, 30, 1});
    TslSettings settings = tsl_settings_default();

    settings.n_sources = 3;
    for (settings.estimator = TSL_ESTIMATOR_FASTICA; settings.estimator < TSL_N_ESTIMATORS;
         settings.estimator++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(tsl_solver_new(dataset, &settings, NULL, &error));
        g_assert_error(error, TSL_ERROR, TSL_ERROR_DATA);
        g_assert_nonnull(strstr(error->message, "not identifiable"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/underdetermined/bound-identity", test_bound_identity);
    g_test_add_func("/underdetermined/exact-covariances", test_exact_covariances);
    g_test_add_func("/underdetermined/sparse", test_sparse);
    g_test_add_func("/underdetermined/regions", test_regions);
    g_test_add_func("/underdetermined/patterns", test_patterns);
    g_test_add_func("/underdetermined/stages", test_stages);
    g_test_add_func("/underdetermined/not-identifiable", test_not_identifiable);
    return g_test_run();
}
