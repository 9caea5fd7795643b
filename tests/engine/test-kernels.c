/* Each vector kernel against plain arithmetic, at every instruction set and at odd sizes. */
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "tsl-plain-sweep.h"
#include "tsl-problems.h"

typedef struct {
    const char *name;
    TslFieldKind kind;
    TslProblem problem;
    double tolerance; /* an image's messages are rounded to bytes, now and then the other way */
} SweepCase;

static const SweepCase sweep_cases[] = {
    {"independent", TSL_FIELD_INDEPENDENT, {{TSL_KIND_IMAGE, 37, 61}, 3, 3, 3, 0, 10, 1}, 1e-4},
    {"independent-tall", TSL_FIELD_INDEPENDENT, {{TSL_KIND_SIGNAL, 1, 5}, 4, 2, 4, 0, 10, 2}, 1e-4},
    {"image-odd", TSL_FIELD_POTTS, {{TSL_KIND_IMAGE, 67, 71}, 3, 3, 3, 1, 10, 3}, 1e-2},
    {"image-even", TSL_FIELD_POTTS, {{TSL_KIND_IMAGE, 9, 130}, 3, 2, 2, 1.3, 10, 4}, 1e-2},
    {"image-column", TSL_FIELD_POTTS, {{TSL_KIND_IMAGE, 75, 1}, 1, 1, 5, 1, 10, 5}, 1e-2},
    {"chain-short", TSL_FIELD_CHAIN, {{TSL_KIND_SIGNAL, 1, 7}, 2, 2, 3, 2, 10, 6}, 1e-4},
    {"chain-long", TSL_FIELD_CHAIN, {{TSL_KIND_SIGNAL, 1, 4355}, 3, 3, 3, 3, 10, 7}, 1e-4},
};

static void leave_gaps(TslPlanes *planes)
{
    uint8_t *missing = g_new0(uint8_t, tsl_grid_sites(planes->grid));

    for (size_t site = 3; site < tsl_grid_sites(planes->grid); site += 17)
        missing[site] = 1;
    tsl_planes_take_missing(planes, missing);
}

static void compare_sums(const TslClassSums *sums, const TslPlain *plain, double tolerance)
{
    const size_t d = sums->n_dims;

    for (size_t c = 0; c < sums->n_joint; c++) {
        const double *expected = plain->sums + c * tsl_count_features(d);
        const double *product = expected + 1 + d;
        const double *mean = sums->means + c * d;
        const double count = sums->counts[c];
        const double slack = tolerance * (1 + sqrt(count));
        g_assert_cmpfloat_with_epsilon(count, expected[0], slack);
        for (size_t a = 0; a < d; a++) {
            g_assert_cmpfloat_with_epsilon(count * mean[a], expected[1 + a], slack);
            for (size_t b = 0; b <= a; b++, product++) {
                const double moment = sums->covariances[(c * d + a) * d + b] + mean[a] * mean[b];
                g_assert_cmpfloat_with_epsilon(count * moment, *product, 3 * slack);
            }
        }
    }
}

static void check_sweep(const SweepCase *test, const TslKernels *kernels, const TslPlain *plain)
{
    const size_t n = plain->model->n_sources;
    const double slack = test->tolerance * sqrt((double)plain->n_sites);
    g_autoptr(TslClassTable) table = tsl_class_table_new(plain->model, TSL_OUTPUT_MEANS);
    g_autoptr(TslLabelField) field =
        tsl_label_field_new(plain->planes, 0, plain->planes->n_planes, test->kind, NULL);
    g_autofree double *outputs =
        tsl_matrix_new(table->n_outputs + table->n_marginals, plain->n_sites);
    const TslPass pass = {.sweep.table = table, .kernels = kernels};

    g_free(tsl_label_field_sweep(field, &pass));
    g_autofree TslSweepTotals *totals = tsl_test_sweep(field, pass, plain->n_sites, outputs);
    g_autoptr(TslClassSums) sums =
        tsl_class_sums_from_features(table->n_dims, table->n_joint, table->basis, totals->sums);

    compare_sums(sums, plain, test->tolerance);
    g_assert_cmpfloat_with_epsilon(totals->log_likelihood, plain->log_likelihood, 3 * slack);
    for (size_t j = 0; j < n && test->kind != TSL_FIELD_INDEPENDENT; j++) {
        g_assert_cmpfloat_with_epsilon(totals->agreements[j], plain->agreements[j], slack);
        g_assert_cmpfloat_with_epsilon(totals->alpha_slope[j], plain->alpha_slope[j], slack);
    }
    for (size_t i = 0; i < n * plain->n_sites; i++)
        g_assert_cmpfloat_with_epsilon(outputs[i], plain->outputs[i], test->tolerance);
    for (size_t i = 0; i < plain->n_marginals * plain->n_sites; i++)
        g_assert_cmpfloat_with_epsilon(outputs[table->n_outputs * plain->n_sites + i],
                                       plain->outputs[n * plain->n_sites + i], test->tolerance);
}

static void test_sweep(gconstpointer data)
{
    const SweepCase *test = data;
    g_auto(TslBench) bench = tsl_test_bench(test->problem);
    g_auto(TslPlain) plain = tsl_plain_make(bench.model, bench.planes);

    leave_gaps(bench.planes);
    plain.outputs = tsl_matrix_new(bench.model->n_sources + plain.n_marginals, plain.n_sites);
    for (int sweep = 0; sweep < 2; sweep++)
        (test->kind == TSL_FIELD_CHAIN ? tsl_plain_sweep_chain : tsl_plain_sweep_image)(&plain);
    for (size_t i = 0; tsl_kernels_nth(i); i++)
        check_sweep(test, tsl_kernels_nth(i), &plain);
}

static void check_linear(const TslKernels *kernels, const TslPlanes *input)
{
    enum {
        ROWS = 5,
        COLUMNS = 3
    };
    const size_t length = tsl_span_length(input->grid, 0);
    g_autoptr(TslPlanes) output = tsl_planes_new(input->grid, ROWS);
    float matrix[ROWS][COLUMNS];
    double sums[ROWS][COLUMNS] = {{0}};

    for (size_t r = 0; r < ROWS; r++)
        for (size_t c = 0; c < COLUMNS; c++)
            matrix[r][c] = 3 * sinf((float)(r * COLUMNS + c));
    kernels->transform(matrix[0], ROWS, tsl_planes_view(input, COLUMNS, 0), length, output->values,
                       output->stride);
    kernels->correlate(tsl_planes_view(output, ROWS, 0), tsl_planes_view(input, COLUMNS, 0), length,
                       sums[0]);
    for (size_t r = 0; r < ROWS; r++) {
        double slope = 0;
        double contrast = 0;
        kernels->squash(tsl_plane(output, r), length, &slope, &contrast);
        for (size_t site = 0; site < length; site++) {
            double y = 0;
            for (size_t c = 0; c < COLUMNS; c++)
                y += (double)matrix[r][c] * (double)tsl_plane(input, c)[site];
            for (size_t c = 0; c < COLUMNS; c++)
                sums[r][c] -= y * (double)tsl_plane(input, c)[site];
            g_assert_cmpfloat_with_epsilon((double)tsl_plane(output, r)[site], tanh(y), 1e-5);
            slope -= 1 - pow(tanh(y), 2);
            contrast -= log(cosh(y));
        }
        g_assert_cmpfloat(fabs(slope) + fabs(contrast), <, 2e-3);
        for (size_t c = 0; c < COLUMNS; c++)
            g_assert_cmpfloat(fabs(sums[r][c]), <, 2e-3);
    }
}

static void check_pair(const TslKernels *kernels, const TslPlanes *planes)
{
    const size_t length = tsl_round_up(planes->grid.width, TSL_PADDING);
    const float *a = tsl_plane(planes, 0);
    const float *b = tsl_plane(planes, 1);
    g_autoptr(TslPlanes) turned = tsl_planes_transform(planes, 2, 2, (double[]){1, 0, 0, 1});
    double third[4] = {0};
    double fourth[5] = {0};

    kernels->sum_powers(a, b, length, third, fourth);
    kernels->turn(tsl_plane(turned, 0), tsl_plane(turned, 1), length, 0.8F, 0.6F);
    for (size_t site = 0; site < planes->grid.width; site++) {
        for (int k = 0; k < 4; k++)
            third[k] -= pow((double)a[site], 3 - k) * pow((double)b[site], k);
        for (int k = 0; k < 5; k++)
            fourth[k] -= pow((double)a[site], 4 - k) * pow((double)b[site], k);
        g_assert_cmpfloat_with_epsilon(tsl_plane(turned, 0)[site], 0.8F * a[site] + 0.6F * b[site],
                                       1e-5F);
        g_assert_cmpfloat_with_epsilon(tsl_plane(turned, 1)[site], 0.8F * b[site] - 0.6F * a[site],
                                       1e-5F);
    }
    for (size_t k = 0; k < 5; k++)
        g_assert_cmpfloat(fabs(third[k % 4]) + fabs(fourth[k]), <, 2e-3);
}

static void test_linear(void)
{
    g_auto(TslBench) bench = tsl_test_bench((TslProblem){TSL_SIGNAL(333), 3, 3, 2, 0, 10, 1});

    for (size_t i = 0; tsl_kernels_nth(i); i++) {
        check_linear(tsl_kernels_nth(i), bench.planes);
        check_pair(tsl_kernels_nth(i), bench.planes);
    }
}

/* Subtracts one site's share of the totals, and checks its outputs. */
static void check_site(const TslModel *model, const TslVarianceSpan *span, size_t site,
                       TslVarianceTotals *totals)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autoptr(TslModel) one_class = tsl_model_copy(model);
    g_autofree double *noise = tsl_model_noise_covariance(model);
    double pulls[TSL_MAX_DIMS] = {0};
    TslClassLaw law;

    for (size_t j = 0; j < n; j++)
        one_class->sources[j] = (TslSourceModel){
            .n_classes = 1, .variance = {(double)span->variances[j * span->stride + site]}};
    g_assert_true(tsl_model_class_law(one_class, noise, 0, &law));
    totals->cost -= (law.log_determinant + (double)d * log(2 * G_PI)) / 2;
    for (size_t a = 0; a < d; a++) {
        for (size_t b = 0; b < d; b++)
            pulls[a] += law.precision[a * d + b] * (double)span->values[b * span->stride + site];
        totals->cost -= pulls[a] * (double)span->values[a * span->stride + site] / 2;
    }
    for (size_t j = 0; j < n; j++) {
        const double variance = law.source_variances[j];
        double mean = 0;
        double spread = variance;
        for (size_t a = 0; a < d; a++)
            mean += variance * model->mixing[a * n + j] * pulls[a];
        for (size_t a = 0; a < d; a++) {
            double reach = 0;
            for (size_t b = 0; b < d; b++)
                reach += variance * law.precision[a * d + b] * model->mixing[b * n + j];
            spread -= variance * model->mixing[a * n + j] * reach;
            totals->derivatives[a * n + j] -= reach - pulls[a] * mean;
        }
        g_assert_cmpfloat_with_epsilon((double)span->means[j * span->stride + site], mean, 1e-5);
        g_assert_cmpfloat_with_epsilon((double)span->spreads[j * span->stride + site], spread,
                                       1e-5);
    }
}

static void check_variances(const TslKernels *kernels, const TslBench *bench)
{
    const TslModel *model = bench->model;
    const TslGrid grid = bench->planes->grid;
    const size_t n = model->n_sources;
    const size_t count = model->n_dims * n;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    g_autoptr(TslPlanes) planes = tsl_planes_new(grid, 3 * n + 1);
    const TslVarianceTable table = {model->n_dims, n,     model->mixing,
                                    model->offset, noise, .n_parameters = count};
    const TslVarianceSpan span = {
        tsl_span_length(grid, 0), planes->stride,       bench->planes->values,   planes->values,
        tsl_plane(planes, 3 * n), tsl_plane(planes, n), tsl_plane(planes, 2 * n)};
    g_autofree TslVarianceTotals *totals =
        g_malloc0(sizeof *totals + count * (count + 1) * sizeof(double));
    void *scratch = g_aligned_alloc(1, tsl_variance_scratch_size(&table), 64);

    for (size_t site = 0; site < grid.width; site++) {
        tsl_plane(planes, 3 * n)[site] = 1;
        for (size_t j = 0; j < n; j++)
            tsl_plane(planes, j)[site] = expf(5 * sinf((float)(site * n + j)) - 3);
    }
    kernels->solve_sites(&table, &span, scratch, totals);
    g_aligned_free(scratch);
    for (size_t site = 0; site < grid.width; site++)
        check_site(model, &span, site, totals);
    g_assert_cmpfloat(fabs(totals->cost), <, 1e-6);
    for (size_t p = 0; p < count; p++)
        g_assert_cmpfloat(fabs(totals->derivatives[p]), <, 1e-6);
}

static void test_variances(void)
{
    for (size_t n_channels = 2; n_channels <= 5; n_channels++) {
        g_auto(TslBench) bench =
            tsl_test_bench((TslProblem){TSL_SIGNAL(77), n_channels, 3, 2, 0, 10, 1});
        for (size_t i = 0; tsl_kernels_nth(i); i++)
            check_variances(tsl_kernels_nth(i), &bench);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sweep_cases); i++) {
        g_autofree char *path = g_strconcat("/kernels/sweep/", sweep_cases[i].name, NULL);
        g_test_add_data_func(path, &sweep_cases[i], test_sweep);
    }
    g_test_add_func("/kernels/variances", test_variances);
    g_test_add_func("/kernels/linear", test_linear);
    return g_test_run();
}
