#include "inference/tsl-class-table.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

#define SQUARE_SIZE (TSL_MAX_DIMS * TSL_MAX_DIMS)

/* Below this a weight's logarithm and its products leave the range of a float. */
#define LEAST_WEIGHT 1e-12

/* Added to the variances of a free component, in sites, so that none collapses onto one point. */
#define FREE_RIDGE 0.01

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
static void invert_basis(size_t d, const float *floats, double *inverse)
{
    double basis[SQUARE_SIZE];

    tsl_matrix_identity(d, d, basis);
    for (size_t i = 0; floats && i < d * d; i++)
        basis[i] = (double)floats[i];
    tsl_matrix_pseudo_inverse(d, d, basis, inverse);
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
                         size_t j, float *means, float *squares)
{
    const size_t d = model->n_dims;
    const double *column = model->mixing + j;
    const double mean = law->source_means[j];
    const double variance = law->source_variances[j];
    double slopes[TSL_MAX_DIMS] = {0};
    double constant = mean;
    double spread = variance;

    for (size_t b = 0; b < d; b++) {
        for (size_t a = 0; a < d; a++) {
            const double gain = variance * column[a * model->n_sources];
            slopes[b] += gain * pull[a * d + b];
            constant -= gain * law->precision[a * d + b] * law->mean[b];
            spread -= gain * law->precision[a * d + b] * variance * column[b * model->n_sources];
        }
        means[2 + b] = (float)slopes[b];
    }
    means[0] = (float)mean;
    means[1] = (float)(constant - mean);
    if (!squares)
        return;

    float *product = squares + 2 + d;
    squares[0] = (float)(mean * mean + variance);
    squares[1] = (float)(constant * constant + spread - mean * mean - variance);
    for (size_t a = 0; a < d; a++) {
        squares[2 + a] = (float)(2 * constant * slopes[a]);
        for (size_t b = 0; b <= a; b++)
            *product++ = (float)(slopes[a] * slopes[b] * (a == b ? 1 : 2));
    }
}

static TslClassTable *begin_table(size_t n_dims)
{
    TslClassTable *table = g_new0(TslClassTable, 1);

    table->n_dims = n_dims;
    table->n_features = tsl_count_features(n_dims);
    table->n_joint = 1;
    return table;
}

static void add_labels(TslClassTable *table, size_t n_classes, const double *weights, double total,
                       double alpha)
{
    table->n_joint *= table->n_classes[table->n_sources] = n_classes;
    table->coupling[table->n_sources++] = (float)expm1(alpha);
    for (size_t k = 0; k < n_classes; k++)
        table->weights[table->n_marginals++] = (float)fmax(weights[k] / total, LEAST_WEIGHT);
}

static void allocate(TslClassTable *table, size_t n_sources, TslOutputs outputs)
{
    table->n_outputs = (1 + outputs) * n_sources;
    table->n_terms = outputs == TSL_OUTPUT_MEANS ? 1 + table->n_dims : table->n_features;
    table->coefficients = g_malloc0_n(table->n_joint * table->n_features, sizeof(float));
    table->readout =
        g_malloc0_n(table->n_outputs * table->n_joint * (1 + table->n_terms), sizeof(float));
}

static float *readout_of(const TslClassTable *table, size_t output, size_t joint_class)
{
    const size_t at = (output * table->n_joint + joint_class) * (1 + table->n_terms);

    return output < table->n_outputs ? table->readout + at : NULL;
}

static TslClassTable *fill_table(TslClassTable *table, const TslModel *model, TslOutputs outputs)
{
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    g_autofree double *noise = tsl_model_noise_covariance(model);
    double inverse[SQUARE_SIZE];

    allocate(table, n, outputs);
    table->basis = choose_basis(model);
    invert_basis(d, table->basis, inverse);
    for (size_t c = 0; c < table->n_joint; c++) {
        TslClassLaw law;
        double pull[SQUARE_SIZE];
        if (!tsl_model_class_law(model, noise, c, &law)) {
            table->coefficients[c * table->n_features] = -1e30F;
            continue;
        }
        tsl_matrix_multiply(TSL_AB, d, d, d, law.precision, inverse, pull);
        fill_coefficients(d, &law, inverse, pull, table->coefficients + c * table->n_features);
        for (size_t j = 0; j < n; j++)
            fill_readout(model, &law, pull, j, readout_of(table, j, c),
                         readout_of(table, n + j, c));
        for (size_t j = 0; outputs == TSL_OUTPUT_VARIANCES && j < n; j++)
            *readout_of(table, 2 * n + j, c) = (float)log(law.source_variances[j]);
    }
    return table;
}

TslClassTable *tsl_class_table_new(const TslModel *model, TslOutputs outputs)
{
    TslClassTable *table = begin_table(model->n_dims);

    for (const TslSourceModel *source = model->sources; source < model->sources + model->n_sources;
         source++)
        add_labels(table, source->n_classes, source->weight, 1, source->alpha);
    return fill_table(table, model, outputs);
}

static TslClassTable *begin_mixture(const TslClassSums *mixture)
{
    TslClassTable *table = begin_table(mixture->n_dims);

    add_labels(table, mixture->n_joint, mixture->counts, tsl_class_sums_total(mixture), 0);
    return table;
}

TslClassTable *tsl_class_table_new_tied(const TslModel *model)
{
    return fill_table(begin_mixture(model->mixture), model, TSL_OUTPUT_VARIANCES);
}

TslClassTable *tsl_class_table_new_shared(const TslModel *model, const TslSourceModel *labels,
                                          TslOutputs outputs)
{
    TslClassTable *table = begin_table(model->n_dims);

    add_labels(table, labels->n_classes, labels->weight, 1, labels->alpha);
    return fill_table(table, model, outputs);
}

TslClassTable *tsl_class_table_new_votes(const TslSourceModel *labels, float evidence)
{
    const size_t n = labels->n_classes;
    TslClassTable *table = begin_table(n);

    add_labels(table, n, labels->weight, 1, labels->alpha);
    allocate(table, 0, TSL_OUTPUT_MEANS);
    table->basis = g_malloc0_n(n * n, sizeof(float));
    for (size_t k = 0; k < n; k++) {
        table->basis[k * n + k] = 1;
        table->coefficients[k * table->n_features + 1 + k] = evidence;
    }
    return table;
}

TslClassTable *tsl_class_table_new_free(const TslClassSums *mixture)
{
    const size_t d = mixture->n_dims;
    TslClassTable *table = begin_mixture(mixture);
    double identity[SQUARE_SIZE];

    allocate(table, 0, TSL_OUTPUT_MEANS);
    tsl_matrix_identity(d, d, identity);
    table->basis = tsl_matrix_to_floats(d * d, identity);
    for (size_t c = 0; c < mixture->n_joint; c++) {
        const double ridge = FREE_RIDGE / (mixture->counts[c] + 1e-2) + 1e-5;
        TslClassLaw law;
        memcpy(law.mean, mixture->means + c * d, d * sizeof(double));
        for (size_t i = 0; i < d * d; i++)
            law.precision[i] = mixture->covariances[c * d * d + i] + ridge * identity[i];
        if (tsl_matrix_invert_symmetric(d, law.precision, &law.log_determinant))
            fill_coefficients(d, &law, identity, law.precision,
                              table->coefficients + c * table->n_features);
        else
            table->coefficients[c * table->n_features] = -1e30F;
    }
    return table;
}

TslClassTable *tsl_class_table_new_scalar(const TslSourceModel *source)
{
    const double one = 1;
    TslClassTable *table = begin_table(1);
    TslClassLaw law;

    add_labels(table, source->n_classes, source->weight, 1, source->alpha);
    allocate(table, 1, TSL_OUTPUT_MEANS);

    table->basis = tsl_matrix_to_floats(1, &one);
    for (size_t k = 0; k < source->n_classes; k++) {
        law.mean[0] = source->mean[k];
        law.precision[0] = 1 / source->variance[k];
        law.log_determinant = log(source->variance[k]);
        fill_coefficients(1, &law, &one, law.precision,
                          table->coefficients + k * table->n_features);
        readout_of(table, 0, k)[1] = (float)(-law.mean[0] * law.precision[0]);
        readout_of(table, 0, k)[2] = (float)law.precision[0];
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

TslClassSums *tsl_class_sums_from_features(size_t n_dims, size_t n_joint, const float *basis,
                                           const double *feature_sums)
{
    const size_t d = n_dims;
    TslClassSums *sums = tsl_class_sums_new(d, n_joint);
    double inverse[SQUARE_SIZE];

    invert_basis(d, basis, inverse);
    for (size_t c = 0; c < n_joint; c++) {
        const double *features = feature_sums + c * tsl_count_features(d);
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

void tsl_class_sums_share(const TslClassSums *sums, TslModel *model)
{
    const double n_sites = tsl_class_sums_total(sums);
    for (size_t j = 0; j < model->n_sources; j++)
        memset(model->sources[j].share, 0, sizeof model->sources[j].share);
    for (size_t c = 0; c < sums->n_joint; c++) {
        size_t labels[TSL_MAX_JOINT_SOURCES];
        tsl_model_split_class(model, c, labels);
        for (size_t j = 0; j < model->n_sources; j++)
            model->sources[j].share[labels[j]] += sums->counts[c] / n_sites;
    }
}
