#include "tsl-problems.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "examples/tsl-synthesis.h"
#include "priors/tsl-prior-draw.h"
#include "scores/tsl-scores.h"

gsl_rng *tsl_test_random(unsigned seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);

    gsl_rng_set(random, seed + 1);
    return random;
}

TslDataset *tsl_test_mix(TslProblem problem, float *sources, uint8_t *labels)
{
    const size_t n = problem.n_sources;
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed + 1000);
    TslDataset *dataset = tsl_dataset_new("test", problem.grid);
    TslTruth *truth = dataset->truth = g_new(TslTruth, 1);

    truth->n_sources = n;
    truth->mixing = tsl_matrix_new(problem.n_channels, n);
    truth->sources = sources;
    truth->labels = labels;
    for (size_t i = 0; i < problem.n_channels; i++) {
        g_autofree char *name = g_strdup_printf("%zu", i + 1);
        float *values = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, NULL)->values;
        double *row = truth->mixing + i * n;
        for (size_t j = 0; j < n; j++)
            row[j] = (i % n == j ? 0.8 : 0) + gsl_ran_flat(random, -0.9, 0.9) / sqrt((double)n);
        for (size_t site = 0; site < n_sites; site++) {
            double value = gsl_ran_gaussian_ziggurat(random, pow(10, -problem.snr / 20));
            for (size_t j = 0; j < n; j++)
                value += row[j] * (double)sources[j * n_sites + site];
            values[site] = (float)value;
        }
    }
    tsl_dataset_seal(dataset);
    return dataset;
}

TslDataset *tsl_test_draw(TslProblem problem, const TslPriorParts *prior,
                          const TslSourceModel *laws)
{
    const size_t n_sites = tsl_grid_sites(problem.grid);
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    float *sources = g_malloc_n(problem.n_sources * n_sites, sizeof(float));
    uint8_t *labels = g_malloc0_n(problem.n_sources, n_sites);

    for (size_t j = 0; j < problem.n_sources; j++) {
        float *source = sources + j * n_sites;
        tsl_prior_draw(prior, &laws[j], problem.grid, random, source, labels + j * n_sites);
        tsl_standardise(source, n_sites);
    }
    return tsl_test_mix(problem, sources, labels);
}

TslSourceModel tsl_test_classes(TslProblem problem)
{
    TslSourceModel law = {.n_classes = problem.n_classes, .alpha = problem.alpha, .isolation = 1};

    for (size_t k = 0; k < law.n_classes; k++) {
        law.mean[k] = (double)k;
        law.variance[k] = pow(0.18 + 0.04 * (double)k, 2);
        law.weight[k] = 1 / (double)law.n_classes;
    }
    return law;
}

TslDataset *tsl_test_dataset(TslProblem problem)
{
    TslSourceModel laws[TSL_MAX_SOURCES];

    for (size_t j = 0; j < problem.n_sources; j++)
        laws[j] = tsl_test_classes(problem);
    return tsl_test_draw(problem, &(TslPriorParts){.law = TSL_LAW_CLASSES}, laws);
}

TslSettings tsl_test_settings(TslProblem problem)
{
    TslSettings settings = tsl_settings_default();

    settings.n_sources = (int)problem.n_sources;
    settings.prior = TSL_PRIOR_CGM;
    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, (double)problem.n_classes);
    return settings;
}

TslResult *tsl_test_solve(TslDataset *dataset, const TslSettings *settings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, settings, NULL, &error);

    g_assert_no_error(error);
    while (tsl_solver_status(solver) == TSL_STATUS_RUNNING)
        tsl_solver_iterate(solver);
    return tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
}

bool tsl_test_warns(const TslResult *result, const char *words)
{
    g_autofree char *all = g_strjoinv(" ", result->warnings);

    return strstr(all, words) != NULL;
}

bool tsl_test_notes(const TslResult *result, const char *words)
{
    g_autofree char *all = g_strjoinv(" ", result->notes);

    return strstr(all, words) != NULL;
}

void tsl_test_assert_finite(const TslResult *result)
{
    const TslEstimate *estimate = result->estimate;

    for (size_t i = 0; i < estimate->n_channels * estimate->n_sources; i++)
        g_assert_true(isfinite(estimate->mixing[i]) && isfinite(estimate->unmixing[i]));
    for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++) {
        bool is_missing = false;
        for (size_t i = 0; i < estimate->n_channels; i++)
            is_missing |= isnan(result->dataset->data[i]->values[site]);
        for (const TslSource *source = result->sources;
             source < result->sources + estimate->n_sources && !is_missing; source++)
            g_assert_true(isfinite(source->values[site]) &&
                          (!source->deviations || isfinite(source->deviations[site])));
    }
}

void tsl_test_assert_same_sources(const TslResult *a, const TslResult *b, double tolerance)
{
    const size_t n_sites = tsl_grid_sites(a->dataset->grid);

    for (size_t j = 0; j < a->estimate->n_sources; j++) {
        double squares = 0;
        for (size_t site = 0; site < n_sites; site++)
            squares += pow((double)(a->sources[j].values[site] - b->sources[j].values[site]), 2);
        g_assert_cmpfloat(sqrt(squares / (double)n_sites), <=, tolerance);
        if (a->sources[j].labels)
            g_assert_cmpfloat(tsl_label_error(n_sites, a->sources[j].labels, b->sources[j].labels),
                              <=, tolerance);
    }
}

TslBench tsl_test_bench(TslProblem problem)
{
    TslProblem small = problem;
    g_autoptr(gsl_rng) random = tsl_test_random(problem.seed);
    TslBench bench;

    small.grid = TSL_SIGNAL(500);
    g_autoptr(TslDataset) dataset = tsl_test_dataset(small);
    bench.channels = tsl_channels_new(dataset, NULL);
    bench.whitening = tsl_whitening_new(bench.channels, problem.n_sources);
    bench.model = tsl_model_new(bench.whitening, problem.n_sources);
    bench.planes = tsl_planes_new(problem.grid, bench.whitening->n_dims);

    TslModel *model = bench.model;
    model->prior = (TslPriorParts){.law = TSL_LAW_CLASSES, .ties_neighbours = true};
    for (size_t i = 0; i < model->n_dims * model->n_sources; i++)
        model->mixing[i] += gsl_ran_flat(random, -0.3, 0.3);
    for (size_t i = 0; i < bench.whitening->n_channels; i++)
        model->noise[i] = bench.whitening->uniqueness_bound[i] * gsl_ran_flat(random, 0.2, 0.4);
    for (size_t j = 0; j < model->n_sources; j++) {
        TslSourceModel *source = &model->sources[j];
        /* The second source has one class fewer, so that nothing can rely on their being equal. */
        source->n_classes = problem.n_classes - (j == 1 && problem.n_classes > 2);
        source->alpha = problem.alpha * (1 + 0.1 * (double)j);
        gsl_ran_dirichlet(random, source->n_classes, (double[]){9, 9, 9, 9, 9, 9, 9, 9},
                          source->weight);
        for (size_t k = 0; k < source->n_classes; k++) {
            source->mean[k] = (double)k - (double)(source->n_classes - 1) / 2;
            source->variance[k] = gsl_ran_flat(random, 0.1, 0.4);
        }
    }
    for (size_t d = 0; d < model->n_dims; d++)
        for (size_t site = 0; site < tsl_grid_sites(problem.grid); site++)
            tsl_plane(bench.planes, d)[site] = (float)gsl_ran_gaussian_ziggurat(random, 1);
    return bench;
}

void tsl_test_bench_clear(TslBench *bench)
{
    tsl_planes_unref(bench->planes);
    tsl_model_free(bench->model);
    tsl_whitening_free(bench->whitening);
    tsl_channels_free(bench->channels);
}

typedef struct {
    size_t n_planes, n_sites;
    double *outputs;
} Collector;

static void collect(void *data, const int32_t *sites, size_t length, const float *outputs)
{
    const Collector *collector = data;

    for (size_t p = 0; p < collector->n_planes; p++)
        for (size_t i = 0; i < length; i++)
            if (sites[i] != TSL_NO_SITE)
                collector->outputs[p * collector->n_sites + (size_t)sites[i]] =
                    (double)outputs[p * TSL_SPAN_LENGTH + i];
}

TslSweepTotals *tsl_test_sweep(TslLabelField *field, TslPass pass, size_t n_sites, double *outputs)
{
    Collector collector = {.n_planes = pass.sweep.table->n_outputs + pass.sweep.table->n_marginals,
                           .n_sites = n_sites};

    collector.outputs = outputs;
    pass.take_outputs = collect;
    pass.data = &collector;
    return tsl_label_field_sweep(field, &pass);
}
