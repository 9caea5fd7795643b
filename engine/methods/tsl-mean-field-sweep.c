#include "methods/tsl-mean-field-sweep.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"

#define LEAST_WEIGHT 1e-30

typedef struct {
    const TslMeanField *state;
    TslMeanFieldTable table;
    size_t colour;
    unsigned long seed;
    const uint8_t *held;
} Sweep;

static TslMeanFieldTable make_table(const TslModel *model, const TslMeanField *state,
                                    TslDecision decision)
{
    TslMeanFieldTable table = {model->n_dims, model->n_sources,
                               .is_smooth = model->prior.follows_neighbours, .decision = decision};

    for (size_t j = 0, m = 0; j < model->n_sources; j++) {
        const TslSourceModel *source = &model->sources[j];

        table.n_classes[j] = source->n_classes;
        table.smoothness[j] = (float)source->smoothness;
        table.alpha[j] = (float)source->alpha;
        for (size_t k = 0; k < source->n_classes; k++, m++)
            table.classes[m] = (TslMeanFieldClass){
                (float)source->mean[k], (float)source->variance[k],
                (float)(1 / (source->isolation * source->variance[k])),
                (float)(log(fmax(source->weight[k], LEAST_WEIGHT)) - state->class_penalties[m])};
    }
    return table;
}

static void sweep_task(const void *data, size_t index, void *scratch, double *totals)
{
    const Sweep *sweep = data;
    const TslMeanField *state = sweep->state;
    const TslGrid grid = state->planes->grid;
    const size_t n_draws = sweep->table.n_sources * TSL_SPAN_LENGTH;
    float *draws = (float *)((char *)scratch + TSL_MEAN_FIELD_SCRATCH_SIZE);
    const TslMeanFieldSpan span = {
        .first = index * TSL_SPAN_LENGTH,
        .length = tsl_span_length(grid, index),
        .width = grid.width,
        .slice_height = grid.slices.height,
        .n_sites = tsl_grid_sites(grid),
        .stride = state->planes->stride,
        .colour = sweep->colour,
        .values = state->planes->values,
        .missing = state->planes->missing,
        .held = sweep->held,
        .means = state->means->values,
        .spreads = state->spreads->values,
        .marginals = state->marginals->values,
        .normals = draws,
        .uniforms = draws + n_draws,
    };

    if (sweep->table.decision == TSL_LABELS_DRAWN) {
        g_autoptr(gsl_rng) random = tsl_random_new(sweep->seed, 2 * index + sweep->colour);

        for (size_t i = 0; i < n_draws; i++) {
            draws[i] = (float)gsl_ran_gaussian_ziggurat(random, 1);
            draws[n_draws + i] = (float)gsl_rng_uniform(random);
        }
    }
    tsl_kernels()->sweep_mean_field(&sweep->table, &span, scratch, (TslMeanFieldTotals *)totals);
}

TslMeanFieldTotals *tsl_mean_field_sweep(const TslHidden *hidden, const TslMeanField *state,
                                         TslDecision decision)
{
    const TslModel *model = hidden->model;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_totals = sizeof(TslMeanFieldTotals) / sizeof(double) +
                            tsl_model_count_joint(model) * tsl_count_features(d);
    g_autofree double *noise = tsl_model_noise_covariance(model);

    g_autofree double *gains = tsl_matrix_new(n, d);
    g_autofree double *precision = tsl_matrix_new(n, n);
    Sweep sweep = {state, make_table(model, state, decision), 0, gsl_rng_get(hidden->random),
                   hidden->held};
    double *totals = tsl_matrix_new(n_totals, 1);

    tsl_model_weigh_data(model, noise, gains, precision);
    for (size_t i = 0; i < n * n; i++)
        precision[i] += state->precision_bonus[i];
    sweep.table.gains = gains;
    sweep.table.precision = precision;
    for (; sweep.colour < 2; sweep.colour++)
        tsl_parallel_run(
            &(TslTasks){sweep_task, &sweep, tsl_count_spans(hidden->grid),
                        TSL_MEAN_FIELD_SCRATCH_SIZE + 2 * n * TSL_SPAN_LENGTH * sizeof(float),
                        n_totals, hidden->cancellable},
            totals);
    return (TslMeanFieldTotals *)totals;
}
