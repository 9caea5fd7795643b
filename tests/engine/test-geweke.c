/* Geweke's joint-distribution test. Drawing the data from the model and the model from the data, by
 * turns, must leave the prior as it is; a wrong conditional makes the parameters drift. */
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-class-likelihood.h"
#include "inference/tsl-fisher-step.h"
#include "tsl-problems.h"

#define N_SITES ((size_t)4)
#define N_BATCHES ((size_t)40)
#define BATCH_LENGTH 1000

static const TslHyperparameters hyper = {
    .mixing_deviation = 0.7,
    .mean_deviation = 0.8,
    .variance_shape = 6,
    .variance_scale = 3,
    .noise_shape = 8,
    .noise_scale = 8,
    .noise_spread = 1e6,
};

typedef enum {
    MIXING_SQUARE,
    MEAN_SQUARE,
    LOG_VARIANCE,
    LOG_NOISE,
    FIRST_CLASS_SHARE,
    N_STATISTICS,
} Statistic;

/* The drawn labels come as marginals of 0 and 1. */
static void draw_data(const TslModel *model, const double *marginals, gsl_rng *random,
                      TslPlanes *planes)
{
    for (size_t site = 0; site < N_SITES; site++) {
        double x[2] = {0, 0};
        for (size_t j = 0; j < 2; j++) {
            const TslSourceModel *source = &model->sources[j];
            const size_t k = marginals[(2 * j + 1) * N_SITES + site] > 0.5;
            const double value =
                source->mean[k] + gsl_ran_gaussian_ziggurat(random, sqrt(source->variance[k]));
            const double noise = gsl_ran_gaussian_ziggurat(random, sqrt(model->noise[j]));
            for (size_t d = 0; d < 2; d++)
                x[d] += model->mixing[2 * d + j] * value +
                        model->whitening->projection[2 * d + j] * noise;
        }
        for (size_t d = 0; d < 2; d++)
            tsl_plane(planes, d)[site] = (float)x[d];
    }
}

/* A chain this short is drawn whole, so its labels need not be carried between sweeps. */
static void take_turn(const TslBench *bench, uint32_t turn, gsl_rng *random, double *statistics)
{
    TslModel *model = bench->model;
    g_autoptr(TslClassTable) table = tsl_class_table_new(model, TSL_OUTPUT_MEANS);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(bench->planes, 0, bench->planes->n_planes, TSL_FIELD_CHAIN, NULL);
    g_autofree double *outputs = tsl_matrix_new(table->n_outputs + table->n_marginals, N_SITES);
    const double *marginals = outputs + table->n_outputs * N_SITES;
    const TslPass pass = {.sweep = {table, TSL_LABELS_DRAWN, .draw = turn}};
    g_autofree TslSweepTotals *totals = tsl_test_sweep(field, pass, N_SITES, outputs);
    g_autoptr(TslClassSums) sums =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, table->basis, totals->sums);
    const TslCriterion criterion = tsl_class_criterion(model, sums, &hyper);

    tsl_parameters_draw(&criterion, model, 2, random);
    draw_data(model, marginals, random, bench->planes);
    for (size_t i = 0; i < 4; i++) {
        statistics[MIXING_SQUARE] += pow(model->mixing[i], 2) / 4;
        statistics[MEAN_SQUARE] += pow(model->sources[i / 2].mean[i % 2], 2) / 4;
        statistics[LOG_VARIANCE] += log(model->sources[i / 2].variance[i % 2]) / 4;
        statistics[LOG_NOISE] +=
            log(model->noise[i / 2] / model->whitening->uniqueness_bound[i / 2]) / 4;
        statistics[FIRST_CLASS_SHARE] += marginals[i] / 4;
    }
}

static void test_joint_distribution(void)
{
    const double expected[N_STATISTICS] = {
        [MIXING_SQUARE] = pow(hyper.mixing_deviation, 2),
        [MEAN_SQUARE] = pow(hyper.mean_deviation, 2),
        [LOG_VARIANCE] = log(hyper.variance_scale) - gsl_sf_psi(hyper.variance_shape),
        [LOG_NOISE] = log(hyper.noise_scale) - gsl_sf_psi(hyper.noise_shape),
        [FIRST_CLASS_SHARE] = 0.5,
    };
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_SIGNAL(N_SITES), 2, 2, 2, 1, 10, 1});
    g_autoptr(gsl_rng) random = tsl_test_random(1);
    double batches[N_BATCHES][N_STATISTICS] = {{0}};
    uint32_t turn = 0;

    bench.model->sources[0].weight[0] = bench.model->sources[0].weight[1] = 0.5;
    for (size_t batch = 0; batch < N_BATCHES; batch++)
        for (int i = 0; i < BATCH_LENGTH; i++)
            take_turn(&bench, turn++, random, batches[batch]);
    for (Statistic s = 0; s < N_STATISTICS; s++) {
        const double mean = gsl_stats_mean(&batches[0][s], N_STATISTICS, N_BATCHES) / BATCH_LENGTH;
        const double error =
            gsl_stats_sd(&batches[0][s], N_STATISTICS, N_BATCHES) / BATCH_LENGTH / sqrt(N_BATCHES);
        g_test_message("statistic %u: %g ± %g, expected %g", s, mean, error, expected[s]);
        g_assert_cmpfloat(error, <, 0.02);
        g_assert_cmpfloat_with_epsilon(mean, expected[s], 4 * error);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gibbs/joint-distribution", test_joint_distribution);
    return g_test_run();
}
