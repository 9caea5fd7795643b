#include "model/tsl-arrangement.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-assignment.h"
#include "core/tsl-matrix.h"

/* A class that is mostly one source has that source's place, and mixtures come last. */
static double place_fractions(const TslModel *model, const TslPlacement *arrangement, size_t k)
{
    double total = 0;
    double most = 0;
    size_t place = 0;

    for (size_t j = 0; j < model->n_sources; j++) {
        const double concentration = model->sources[arrangement[j].source].concentration[k];

        total += concentration;
        place = concentration > most ? j : place;
        most = fmax(most, concentration);
    }
    for (size_t other = 0; other < model->sources[0].n_classes; other++)
        if (model->sources[arrangement[place].source].concentration[other] > most)
            return (double)(model->n_sources + place) + 1 - most / total;
    return (double)place;
}

static void sort_classes(const TslModel *model, TslPlacement *arrangement)
{
    for (TslPlacement *placement = arrangement; placement < arrangement + model->n_sources;
         placement++) {
        const TslSourceModel *source = &model->sources[placement->source];
        double keys[TSL_MAX_CLASSES];
        placement->n_classes = source->n_classes;
        /* The variance only breaks ties. */
        for (size_t k = 0; k < source->n_classes; k++)
            keys[k] = model->prior.law == TSL_LAW_NON_NEGATIVE
                          ? place_fractions(model, arrangement, k)
                          : placement->sign * source->mean[k] + 1e-9 * log(source->variance[k]);
        gsl_sort_index(placement->classes, keys, 1, source->n_classes);
        /* Shared classes follow the first source. */
        for (size_t k = 0; k < source->n_classes && model->prior.shares_labels; k++)
            placement->classes[k] = arrangement[0].classes[k];
    }
}

TslPlacement *tsl_arrangement_conventional(const TslModel *model, bool keep_order)
{
    const size_t m = model->whitening->n_channels;
    const size_t n = model->n_sources;
    const TslSpectra *spectra = model->whitening->channels->dataset->spectra;
    const size_t n_known = spectra ? spectra->n_columns : 0;
    g_autofree double *columns = tsl_matrix_new(m, n);
    g_autofree double *keys = tsl_matrix_new(n, 1);
    g_autofree size_t *order = g_new(size_t, n);
    TslPlacement *arrangement = g_new0(TslPlacement, n);

    tsl_matrix_multiply(TSL_AB, m, model->n_dims, n, model->whitening->lifting, model->mixing,
                        columns);
    for (size_t i = 0; i < m * n; i++)
        keys[i % n] -= columns[i] * columns[i];
    for (size_t j = 0; j < MIN(n_known, n); j++)
        keys[j] = -1e300 / (double)(j + 1);
    gsl_sort_index(order, keys, 1, n);
    for (size_t j = 0; j < n; j++) {
        const size_t source = keep_order ? j : order[j];
        double largest = 0;
        for (size_t i = 0; i < m; i++)
            if (fabs(columns[i * n + source]) > fabs(largest))
                largest = columns[i * n + source];
        arrangement[j] =
            (TslPlacement){.source = source, .sign = largest < 0 && source >= n_known ? -1 : 1};
    }
    sort_classes(model, arrangement);
    return arrangement;
}

TslPlacement *tsl_arrangement_as_is(const TslModel *model)
{
    TslPlacement *arrangement = g_new0(TslPlacement, model->n_sources);

    for (size_t j = 0; j < model->n_sources; j++) {
        arrangement[j] = (TslPlacement){j, 1, .n_classes = model->sources[j].n_classes};
        for (size_t k = 0; k < arrangement[j].n_classes; k++)
            arrangement[j].classes[k] = k;
    }
    return arrangement;
}

void tsl_arrange_like(TslModel *model, const TslModel *reference)
{
    const size_t n = model->n_sources;
    g_autofree double *cosines = tsl_matrix_new(n, n);
    g_autofree size_t *matches = g_new(size_t, n);
    g_autofree TslPlacement *arrangement = g_new0(TslPlacement, n);

    tsl_match_columns(model->n_dims, n, reference->mixing, model->mixing, cosines, matches);
    for (size_t j = 0; j < n; j++) {
        const int sign = cosines[j * n + matches[j]] < 0 ? -1 : 1;
        arrangement[j] = (TslPlacement){.source = matches[j], .sign = sign};
    }
    sort_classes(model, arrangement);
    tsl_arrange_model(arrangement, model);
}

void tsl_arrange_model(const TslPlacement *arrangement, TslModel *model)
{
    g_autoptr(TslModel) before = tsl_model_copy(model);
    const size_t n = model->n_sources;

    for (size_t j = 0; j < n; j++) {
        const TslPlacement *placement = &arrangement[j];
        const TslSourceModel *from = &before->sources[placement->source];
        TslSourceModel *to = &model->sources[j];
        for (size_t d = 0; d < model->n_dims; d++)
            model->mixing[d * n + j] = before->mixing[d * n + placement->source];
        for (size_t c = 0; model->component_variances && c < model->mixture->n_joint; c++)
            model->component_variances[c * n + j] =
                before->component_variances[c * n + placement->source];
        *to = *from;
        for (size_t k = 0; k < from->n_classes; k++) {
            to->mean[k] = from->mean[placement->classes[k]];
            to->variance[k] = from->variance[placement->classes[k]];
            to->weight[k] = from->weight[placement->classes[k]];
            to->share[k] = from->share[placement->classes[k]];
            to->concentration[k] = from->concentration[placement->classes[k]];
            for (size_t i = 0; model->prior.has_full_covariance && i < n; i++)
                to->correlations[k][i] =
                    from->correlations[placement->classes[k]][arrangement[i].source];
        }
    }
    for (size_t j = 0; j < n; j++)
        tsl_model_rescale(model, j, 0, arrangement[j].sign);
}
