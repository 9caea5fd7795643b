#include "model/tsl-class-table.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define SQUARE_SIZE (TSL_MAX_DIMS * TSL_MAX_DIMS)

/* Below this a weight's logarithm and its products leave the range of a float. */
#define LEAST_WEIGHT 1e-12

/* The kernel expands quadratic forms in single precision. Along the sources those forms are nearly
 * diagonal, so a loud source does not swamp a quiet one. */
static float *choose_basis(const TslModel *model)
{
    const size_t d = model->n_dims;
    g_autofree double *basis = tsl_model_unmixing(model);
    double identity[SQUARE_SIZE];
    double gram[SQUARE_SIZE];
    double log_determinant = 0;

    if (d == model->n_sources) {
        tsl_matrix_multiply(TSL_ABT, d, d, d, basis, basis, gram);
        double skew = 0;
        for (size_t i = 0; i < d; i++)
            skew += log(gram[i * d + i]);
        if (tsl_matrix_cholesky(d, gram, &log_determinant) && skew - log_determinant < 5)
            return tsl_matrix_to_floats(d * d, basis);
    }
    tsl_matrix_identity(d, d, identity);
    return tsl_matrix_to_floats(d * d, identity);
}

/* x = inverse y. */
static void invert_basis(const TslClassTable *table, double *inverse)
{
    double basis[SQUARE_SIZE];

    for (size_t i = 0; i < table->n_dims * table->n_dims; i++)
        basis[i] = (double)table->basis[i];
    tsl_matrix_pseudo_inverse(table->n_dims, table->n_dims, basis, inverse);
}

/* ln N(x; mean, precision^-1), written out in the features of y. */
static void fill_coefficients(size_t d, const TslClassLaw *law, const double *inverse,
                              const double *pull, float *coefficients)
{
    double quadratic[SQUARE_SIZE];
    double linear[TSL_MAX_DIMS];
    double constant = law->log_determinant + (double)d * log(2 * G_PI);
    float *product = coefficients + 1 + d;

    tsl_matrix_multiply(TSL_ATB, d, d, d, inverse, pull, quadratic);
    tsl_matrix_multiply(TSL_AB, 1, d, d, law->mean, pull, linear);
    for (size_t a = 0; a < d; a++) {
        coefficients[1 + a] = (float)linear[a];
        for (size_t b = 0; b <= a; b++)
            *product++ = (float)(-quadratic[a * d + b] * (a == b ? 0.5 : 1));
        for (size_t b = 0; b < d; b++)
            constant += law->mean[a] * law->precision[a * d + b] * law->mean[b];
    }
    coefficients[0] = (float)(-constant / 2);
}

/* E[f_j | x, class] = mean_j + variance_j column_j' precision (x - mean). */
static void fill_readout(const TslModel *model, const TslClassLaw *law, const double *pull,
                         size_t j, float *terms)
{
    const size_t d = model->n_dims;
    const double variance = model->sources[j].variance[law->labels[j]];
    double constant = 0;

    for (size_t b = 0; b < d; b++) {
        double slope = 0;
        for (size_t a = 0; a < d; a++) {
            const double gain = variance * model->mixing[a * model->n_sources + j];
            slope += gain * pull[a * d + b];
            constant -= gain * law->precision[a * d + b] * law->mean[b];
        }
        terms[2 + b] = (float)slope;
    }
    terms[0] = (float)model->sources[j].mean[law->labels[j]];
    terms[1] = (float)constant;
}

TslClassTable *tsl_class_table_new(const TslModel *model)
{
    const size_t d = model->n_dims;
    const size_t n_joint = tsl_model_count_joint(model);
    g_autofree double *noise = tsl_model_noise_covariance(model);
    TslClassTable *table = g_new0(TslClassTable, 1);
    double inverse[SQUARE_SIZE];

    table->n_dims = d;
    table->n_features = tsl_count_features(d);
    table->n_sources = table->n_outputs = model->n_sources;
    table->n_joint = n_joint;
    table->n_terms = 1 + d;
    table->basis = choose_basis(model);
    table->coefficients = g_malloc0_n(n_joint * table->n_features, sizeof(float));
    table->readout = g_malloc0_n(table->n_outputs * n_joint * (1 + table->n_terms), sizeof(float));
    for (size_t j = 0; j < model->n_sources; j++) {
        const TslSourceModel *source = &model->sources[j];
        table->n_classes[j] = source->n_classes;
        table->coupling[j] = (float)expm1(source->alpha);
        for (size_t k = 0; k < source->n_classes; k++)
            table->weights[table->n_marginals++] = (float)fmax(source->weight[k], LEAST_WEIGHT);
    }

    invert_basis(table, inverse);
    for (size_t c = 0; c < n_joint; c++) {
        TslClassLaw law;
        double pull[SQUARE_SIZE];
        if (!tsl_model_class_law(model, noise, c, &law)) {
            table->coefficients[c * table->n_features] = -1e30F;
            continue;
        }
        tsl_matrix_multiply(TSL_AB, d, d, d, law.precision, inverse, pull);
        fill_coefficients(d, &law, inverse, pull, table->coefficients + c * table->n_features);
        for (size_t j = 0; j < model->n_sources; j++)
            fill_readout(model, &law, pull, j,
                         table->readout + (j * n_joint + c) * (1 + table->n_terms));
    }
    return table;
}

void tsl_class_table_free(TslClassTable *table)
{
    g_free(table->basis);
    g_free(table->coefficients);
    g_free(table->readout);
    g_free(table);
}

TslClassSums *tsl_class_sums_new(const TslClassTable *table, const double *feature_sums)
{
    const size_t d = table->n_dims;
    TslClassSums *sums = g_new(TslClassSums, 1);
    double inverse[SQUARE_SIZE];

    *sums =
        (TslClassSums){d, table->n_joint, tsl_matrix_new(table->n_joint, 1),
                       tsl_matrix_new(table->n_joint, d), tsl_matrix_new(table->n_joint, d * d)};
    invert_basis(table, inverse);
    for (size_t c = 0; c < table->n_joint; c++) {
        const double *features = feature_sums + c * table->n_features;
        const double *product = features + 1 + d;
        const double count = features[0];
        double mean[TSL_MAX_DIMS];
        double covariance[SQUARE_SIZE];
        double half[SQUARE_SIZE];
        if (count < 1e-6)
            continue;
        for (size_t a = 0; a < d; a++) {
            mean[a] = features[1 + a] / count;
            for (size_t b = 0; b <= a; b++)
                covariance[a * d + b] = covariance[b * d + a] =
                    *product++ / count - mean[a] * mean[b];
        }
        sums->counts[c] = count;
        tsl_matrix_multiply(TSL_AB, d, d, 1, inverse, mean, sums->means + c * d);
        tsl_matrix_multiply(TSL_AB, d, d, d, inverse, covariance, half);
        tsl_matrix_multiply(TSL_ABT, d, d, d, half, inverse, sums->covariances + c * d * d);
    }
    return sums;
}

void tsl_class_sums_free(TslClassSums *sums)
{
    g_free(sums->counts);
    g_free(sums->means);
    g_free(sums->covariances);
    g_free(sums);
}
