#include "inference/tsl-criterion.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"

/* Differences and coefficients are far smaller than values where a source is calm. */
#define CALM_SHARE 1e-3

/* Curvatures for each site, as high as double precision carries. Beside a class without any spread,
 * the priors pull on a source's scale in step with the sites. */
#define RIGID 1e8
#define LOCKED 1e12

double tsl_least_variance(const TslPriorParts *prior)
{
    /* The kernel's single precision cannot resolve a narrower class. */
    return tsl_prior_has_means(prior) ? 1e-4 : 1e-4 * CALM_SHARE;
}

double tsl_excess_variance(const TslPriorParts *prior, double variance)
{
    return fmax(variance - tsl_least_variance(prior), 1e-8 * tsl_least_variance(prior));
}

double tsl_variance_scale(const TslPriorParts *prior, const TslHyperparameters *hyper)
{
    return hyper->variance_scale * (tsl_prior_has_means(prior) ? 1 : CALM_SHARE);
}

double tsl_noise_scale(const TslModel *model, const TslHyperparameters *hyper, size_t channel)
{
    return hyper->noise_scale * model->whitening->uniqueness_bound[channel] *
           (tsl_prior_has_means(&model->prior) ? 1 : CALM_SHARE);
}

TslCriterion tsl_criterion_make(const TslModel *model, const TslHyperparameters *hyper,
                                TslLikelihoodFunc likelihood, const void *data, double n_sites)
{
    TslCriterion criterion = {likelihood, data, n_sites, RIGID * n_sites, .hyper = *hyper};
    size_t n_classes = 0;

    for (size_t j = 0; j < model->n_sources; j++)
        n_classes += model->sources[j].n_classes;

    const size_t n_means = n_classes > 0 || model->mixture ? n_classes : model->n_dims;
    criterion.holds_columns =
        n_classes == 0 || model->mixture || !tsl_prior_has_means(&model->prior);
    if (model->mixture)
        n_classes = model->mixture->n_joint * model->n_sources;
    criterion.first_mean = model->n_dims * model->n_sources;
    criterion.first_variance =
        criterion.first_mean + (tsl_prior_has_means(&model->prior) ? n_means : 0);
    criterion.first_noise =
        criterion.first_variance + (model->prior.has_equal_classes ? model->n_sources : n_classes);
    criterion.n_parameters =
        criterion.first_noise + (model->holds_noise ? 0 : model->whitening->n_channels);
    return criterion;
}

void tsl_criterion_pack(const TslCriterion *criterion, const TslModel *model, double *parameters)
{
    const size_t n_means = criterion->first_variance - criterion->first_mean;

    memcpy(parameters, model->mixing, criterion->first_mean * sizeof(double));
    if (!tsl_prior_has_classes(&model->prior))
        memcpy(parameters + criterion->first_mean, model->offset, n_means * sizeof(double));
    for (size_t j = 0, at = 0; j < model->n_sources; j++) {
        for (size_t k = 0; k < model->sources[j].n_classes; k++, at++) {
            if (n_means > 0)
                parameters[criterion->first_mean + at] = model->sources[j].mean[k];
            parameters[criterion->first_variance + (model->prior.has_equal_classes ? j : at)] =
                log(tsl_excess_variance(&model->prior, model->sources[j].variance[k]));
        }
    }
    for (size_t p = criterion->first_variance; model->mixture && p < criterion->first_noise; p++)
        parameters[p] = log(tsl_excess_variance(
            &model->prior, model->component_variances[p - criterion->first_variance]));
    for (size_t p = criterion->first_noise; p < criterion->n_parameters; p++)
        parameters[p] = log(model->noise[p - criterion->first_noise]);
}

void tsl_criterion_unpack(const TslCriterion *criterion, const double *parameters, TslModel *model)
{
    const size_t n_means = criterion->first_variance - criterion->first_mean;

    memcpy(model->mixing, parameters, criterion->first_mean * sizeof(double));
    if (!tsl_prior_has_classes(&model->prior))
        memcpy(model->offset, parameters + criterion->first_mean, n_means * sizeof(double));
    for (size_t j = 0, at = 0; j < model->n_sources; j++) {
        for (size_t k = 0; k < model->sources[j].n_classes; k++, at++) {
            if (n_means > 0)
                model->sources[j].mean[k] = parameters[criterion->first_mean + at];
            model->sources[j].variance[k] =
                tsl_least_variance(&model->prior) +
                exp(parameters[criterion->first_variance +
                               (model->prior.has_equal_classes ? j : at)]);
        }
    }
    for (size_t p = criterion->first_variance; model->mixture && p < criterion->first_noise; p++)
        model->component_variances[p - criterion->first_variance] =
            tsl_least_variance(&model->prior) + exp(parameters[p]);
    for (size_t p = criterion->first_noise; p < criterion->n_parameters; p++)
        model->noise[p - criterion->first_noise] = exp(parameters[p]);
}

typedef struct {
    double cost, slope, curvature;
} Penalty;

static Penalty gaussian_penalty(double value, double deviation)
{
    const double precision = 1 / (deviation * deviation);

    return (Penalty){(precision * value * value + log(2 * G_PI / precision)) / 2, precision * value,
                     precision};
}

/* Of an inverse-gamma variable's logarithm. */
static Penalty inverse_gamma_penalty(double logarithm, double shape, double scale)
{
    const double push = scale * exp(-logarithm);

    return (Penalty){shape * (logarithm - log(scale)) + push + gsl_sf_lngamma(shape), shape - push,
                     fmax(push, shape)};
}

static Penalty penalty(const TslCriterion *criterion, const TslModel *model, size_t p, double value)
{
    const TslHyperparameters *hyper = &criterion->hyper;

    if (p < criterion->first_mean)
        return gaussian_penalty(value, hyper->mixing_deviation);
    if (p < criterion->first_variance)
        return gaussian_penalty(value, hyper->mean_deviation);
    if (p < criterion->first_noise)
        return inverse_gamma_penalty(value, hyper->variance_shape,
                                     tsl_variance_scale(&model->prior, hyper));
    return inverse_gamma_penalty(value, hyper->noise_shape,
                                 tsl_noise_scale(model, hyper, p - criterion->first_noise));
}

double tsl_criterion_add_priors(const TslCriterion *criterion, const TslModel *model,
                                double *gradient, double *information)
{
    const size_t count = criterion->n_parameters;
    const size_t first = criterion->first_noise;
    g_autofree double *parameters = tsl_matrix_new(count, 1);
    double typical_noise = 0;
    double cost = 0;

    tsl_criterion_pack(criterion, model, parameters);
    for (size_t p = first; p < count; p++)
        typical_noise += parameters[p] / (double)(count - first);
    for (size_t p = 0; p < count; p++) {
        const Penalty own = penalty(criterion, model, p, parameters[p]);
        /* Where the data cannot tell whose noise it is, the channels share it. */
        const Penalty tie = p < first ? (Penalty){0}
                                      : gaussian_penalty(parameters[p] - typical_noise,
                                                         criterion->hyper.noise_spread);
        cost += own.cost + tie.slope * (parameters[p] - typical_noise) / 2;
        if (!gradient)
            continue;
        gradient[p] += own.slope + tie.slope;
        information[p * count + p] += own.curvature + tie.curvature;
        for (size_t q = first; q <= p; q++)
            information[p * count + q] -= tie.curvature / (double)(count - first);
    }
    return cost;
}

/* The gradient of the logarithm of column j's length. */
static void slope_of_column(const TslModel *model, size_t j, double *slope)
{
    const size_t n = model->n_sources;
    const double length = tsl_matrix_column_length(model->n_dims, n, model->mixing, j);

    for (size_t p = j; p < model->n_dims * n; p += n)
        slope[p] = model->mixing[p] / (length * length + 1e-12);
}

/* The same of source j's standard deviation. Its classes begin at `first`. */
static void slope_of_source(const TslCriterion *criterion, const TslModel *model, size_t j,
                            size_t first, double *slope)
{
    const TslSourceModel *source = &model->sources[j];
    const double mean = cblas_ddot((int)source->n_classes, source->share, 1, source->mean, 1);
    const double variance = tsl_source_power(source) - mean * mean + 1e-12;

    for (size_t k = 0; k < source->n_classes; k++) {
        const double weight = source->share[k] / variance;

        slope[criterion->first_mean + first + k] = weight * (source->mean[k] - mean);
        slope[criterion->first_variance + (model->prior.has_equal_classes ? j : first + k)] +=
            weight * tsl_excess_variance(&model->prior, source->variance[k]) / 2;
    }
}

/* Classes keep their source's deviation, to which their least variance is relative. If its column
 * kept its length instead, two columns could close up, and so blow up a source of flat regions. */
static void stiffen_scales(const TslCriterion *criterion, const TslModel *model,
                           double *information)
{
    const size_t n = model->n_sources;
    const size_t count = criterion->n_parameters;

    for (size_t j = 0, first = 0; j < n; first += model->sources[j++].n_classes) {
        g_autofree double *slope = tsl_matrix_new(count, 1);

        for (size_t p = j; j < model->n_locked && p < criterion->first_mean; p += n)
            information[p * count + p] += LOCKED * criterion->n_sites;
        if (j >= model->n_locked && !criterion->holds_columns)
            slope_of_source(criterion, model, j, first, slope);
        else
            slope_of_column(model, j, slope);
        cblas_dsyr(CblasRowMajor, CblasLower, (int)count, criterion->stiffness, slope, 1,
                   information, (int)count);
    }
}

double tsl_criterion_evaluate(const TslCriterion *criterion, const TslModel *model,
                              double *gradient, double *information)
{
    if (gradient) {
        memset(gradient, 0, criterion->n_parameters * sizeof(double));
        memset(information, 0, criterion->n_parameters * criterion->n_parameters * sizeof(double));
    }
    const double cost = criterion->likelihood(criterion, model, gradient, information) +
                        tsl_criterion_add_priors(criterion, model, gradient, information);
    if (gradient)
        stiffen_scales(criterion, model, information);
    return isfinite(cost) ? cost : HUGE_VAL;
}
