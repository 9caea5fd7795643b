#include "solver/tsl-apply.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-matrix.h"
#include "core/tsl-parallel.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-posterior-output.h"
#include "methods/tsl-methods.h"
#include "model/tsl-copy.h"
#include "observation/tsl-observe.h"
#include "selection/tsl-checks.h"
#include "solver/tsl-maps.h"
#include "solver/tsl-notes.h"
#include "solver/tsl-room-result.h"

#define MAX_SWEEPS 30
#define SETTLED 1e-5 /* nats a site */

/* The least-squares estimate with each channel weighed by its noise, which loses nothing of the
 * sources; or the estimate's own, where the model has no noise. */
static double *find_sufficient(const TslEstimate *estimate)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    g_autofree double *weighted = tsl_matrix_new(m, n);
    double *projection = tsl_matrix_copy(n, m, estimate->unmixing);

    for (size_t i = 0; i < m * n; i++) {
        if (estimate->noise[i / n] > 0)
            weighted[i] = estimate->mixing[i] / sqrt(estimate->noise[i / n]);
        else if (estimate->mixing[i] != 0)
            return projection;
    }
    tsl_matrix_pseudo_inverse(m, n, weighted, projection);
    for (size_t i = 0; i < n * m; i++)
        projection[i] /= estimate->noise[i % m] > 0 ? sqrt(estimate->noise[i % m]) : 1;
    return projection;
}

/* Dims x data channels. With enough channels that is the linear estimate of the sources; otherwise
 * it whitens what the model says the channels' covariance is. */
static double *find_projection(const TslEstimate *estimate, bool is_linear, size_t *n_dims)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    g_autofree double *covariance = tsl_matrix_new(m, m);
    g_autofree double *powers = tsl_matrix_new(m, 1);
    g_autofree double *axes = tsl_matrix_new(m, m);
    g_autofree double *scales = tsl_matrix_new(m, 1);

    tsl_matrix_multiply(TSL_ABT, m, n, m, estimate->mixing, estimate->mixing, covariance);
    for (size_t i = 0; i < m; i++)
        scales[i] = covariance[i * m + i] > 0 ? 1 / sqrt(covariance[i * m + i]) : 0;
    for (size_t i = 0; i < m * m; i++)
        covariance[i] *= scales[i / m] * scales[i % m];
    tsl_matrix_eigen(m, covariance, powers, axes);
    for (*n_dims = 1; *n_dims < MIN(m, n) && powers[*n_dims] > 1e-12;)
        ++*n_dims;
    if (*n_dims == n)
        return is_linear ? tsl_matrix_copy(n, m, estimate->unmixing) : find_sufficient(estimate);

    double *projection = tsl_matrix_new(*n_dims, m);
    for (size_t i = 0; i < *n_dims * m; i++)
        projection[i] = axes[i % m * m + i / m] * scales[i % m] / sqrt(fmax(powers[i / m], 1e-12));
    return projection;
}

static TslWhitening *make_whitening(const TslChannels *channels, const TslEstimate *estimate,
                                    size_t n_dims, const double *projection)
{
    const size_t m = channels->n_used;
    TslWhitening *whitening = tsl_whitening_new_blank(channels, n_dims);

    whitening->noise_is_fixed = true;
    for (size_t i = 0; i < m; i++) {
        const size_t row = channels->used[i];
        const double deviation = channels->dataset->data[row]->deviation;
        whitening->noise[i] = estimate->noise[row] / (deviation * deviation);
        for (size_t d = 0; d < n_dims; d++)
            whitening->projection[d * m + i] =
                projection[d * estimate->n_channels + row] * deviation;
    }
    tsl_matrix_pseudo_inverse(n_dims, m, whitening->projection, whitening->lifting);
    return whitening;
}

/* What must be added to sources that are read from centred data. */
static void find_levels(const TslModel *model, const TslEstimate *estimate,
                        const double *projection, double *levels)
{
    const TslChannels *channels = model->whitening->channels;
    g_autofree double *shift = tsl_matrix_new(estimate->n_channels, 1);
    g_autofree double *projected = tsl_matrix_new(model->n_dims, 1);
    g_autofree double *unmixing = tsl_model_unmixing(model);

    for (size_t row = 0; row < estimate->n_channels; row++)
        if (channels->dataset->data[row]->deviation > 0)
            shift[row] = channels->dataset->data[row]->mean - estimate->offset[row];
    for (size_t i = 0; i < channels->n_used; i++)
        shift[channels->used[i]] +=
            channels->mean[i] * channels->dataset->data[channels->used[i]]->deviation;
    tsl_matrix_multiply(TSL_AB, model->n_dims, estimate->n_channels, 1, projection, shift,
                        projected);
    tsl_matrix_multiply(TSL_AB, model->n_sources, model->n_dims, 1, unmixing, projected, levels);
}

/* Moves the laws so that they describe the sources less `levels`. A law without classes is centred
 * by the offset instead, which then counts toward its level. */
static void centre_laws(TslModel *model, double *levels)
{
    for (size_t j = 0; j < model->n_sources && tsl_prior_has_means(&model->prior); j++) {
        TslSourceModel *source = &model->sources[j];
        for (size_t k = 0; k < source->n_classes; k++)
            source->mean[k] -= levels[j];
        if (source->n_classes > 0)
            continue;
        for (size_t d = 0; d < model->n_dims; d++)
            model->offset[d] +=
                model->mixing[d * model->n_sources + j] * (source->location - levels[j]);
        levels[j] = source->location;
    }
}

static void infer(TslPlanes *values, TslModel *model, const TslResult *fitted, TslDetail detail,
                  TslReturn *way, TslSource *sources)
{
    TslSettings settings = fitted->settings;
    g_autoptr(TslPlanes) planes = tsl_domain_enter(&model->prior, values, way->cancellable);
    double objective = -HUGE_VAL;

    settings.estimator = TSL_ESTIMATOR_VB;
    settings.start = TSL_START_GIVEN;
    settings.n_classes[0] =
        model->prior.shares_labels ? (int)model->sources[0].n_classes : settings.n_classes[0];

    settings.order = TSL_AUTO;

    g_autoptr(TslHidden) hidden =
        tsl_hidden_new(model->prior.law == TSL_LAW_NON_NEGATIVE
                           ? tsl_method_for_model(model, &settings, planes->grid.kind)
                           : fitted->plan->method->applier,
                       planes, model, &settings, 0, way->cancellable);
    for (int sweep = 0; sweep < MAX_SWEEPS && !tsl_must_stop(way->cancellable); sweep++) {
        const double before = objective;
        objective = tsl_hidden_step(hidden, (TslStep){0}).objective;
        if (fabs(objective - before) < SETTLED)
            break;
    }
    hidden->method->read(hidden,
                         tsl_estimator_info(&fitted->settings)->decision == TSL_LABELS_BEST
                             ? TSL_LABELS_BEST
                             : TSL_LABELS_WEIGHED,
                         detail, sources);
    way->grid = planes->grid;
    tsl_domain_leave(way, sources);
}

static bool check(const TslSettings *settings, const TslChannels *channels, GError **error)
{
    const TslDataset *dataset = channels->dataset;
    const char *refusal = tsl_settings_refusal(settings, dataset->grid.kind);

    if (channels->n_used == 0)
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("“%s” has no channel that varies, so there is nothing to separate."),
                    dataset->name);
    else if (refusal)
        g_set_error_literal(error, TSL_ERROR, TSL_ERROR_SETTINGS, refusal);
    else
        return true;
    return false;
}

static TslResult *apply(TslEstimate *estimate, const TslResult *fitted, TslDataset *dataset,
                        TslObservation *observation, TslApplication application, TslDetail detail,
                        GCancellable *cancellable, GError **error)
{
    const size_t n = estimate->n_sources;
    const TslSettings *settings = &fitted->settings;
    const TslMethod *applier =
        application == TSL_APPLY_POSTERIOR && tsl_step_has_prior(&estimate->step)
            ? fitted->plan->method->applier
            : NULL;
    const bool is_uncentred = applier && applier->project_uncentred;
    size_t n_dims = n;

    g_autoptr(TslChannels) channels = tsl_channels_new(observation->corrected, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !check(settings, channels, error))
        return NULL;

    g_autofree double *projection = is_uncentred ? applier->project_uncentred(estimate)
                                                 : find_projection(estimate, !applier, &n_dims);
    if (!tsl_check_room_to_apply(dataset->grid, n_dims, settings, applier, detail, error))
        return NULL;
    g_autoptr(TslWhitening) whitening = make_whitening(channels, estimate, n_dims, projection);
    whitening->is_uncentred = is_uncentred;
    g_autoptr(TslPlanes) values = tsl_whitening_project(whitening, cancellable);
    g_autoptr(TslModel) model = tsl_model_new(whitening, n);
    g_autofree double *levels = tsl_matrix_new(n, 1);
    TslReturn way = {model, dataset->grid, cancellable, dataset->grid, 0};
    TslSource *sources = g_new0(TslSource, n);

    tsl_matrix_multiply(TSL_AB, n_dims, estimate->n_channels, n, projection, estimate->mixing,
                        model->mixing);
    if (!is_uncentred)
        find_levels(model, estimate, projection, levels);
    if (applier) {
        model->prior = fitted->plan->prior;
        model->prior.is_textbook = false;
        model->prior.hop = fitted->hop;

        tsl_estimate_restore_laws(estimate, model);
        if (!is_uncentred)
            centre_laws(model, levels);
        infer(values, model, fitted, detail, &way, sources);
    } else {
        tsl_read_linear(values, model, sources, cancellable);
    }
    for (size_t j = 0; j < n && !tsl_must_stop(cancellable); j++)
        for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
            sources[j].values[site] += (float)levels[j];

    g_autoptr(TslResult) result =
        tsl_result_new(dataset, fitted->plan, tsl_estimate_ref(estimate), sources);
    result->settings = *settings;
    result->status = TSL_STATUS_CONVERGED;
    tsl_finish_result(result, observation, &way, detail);
    result->warnings = g_new0(char *, 1);
    result->notes = tsl_list_notes(channels, result, false);
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&result);
}

TslResult *tsl_apply(TslEstimate *estimate, const TslResult *fitted, TslDataset *dataset,
                     TslApplication application, TslDetail detail, GCancellable *cancellable,
                     GError **error)
{
    if (dataset->n_data != estimate->n_channels) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("The model is for %zu channels, and “%s” has %zu."), estimate->n_channels,
                    dataset->name, dataset->n_data);
        return NULL;
    }
    tsl_parallel_set_threads(fitted->settings.n_threads);

    g_autoptr(TslObservation) observation =
        tsl_observe(dataset, &fitted->settings, cancellable, error);
    if (!observation)
        return NULL;

    if (estimate->room)
        return tsl_apply_room(estimate, fitted, dataset, observation, cancellable, error);

    const bool has_own_levels = tsl_observation_has_offset(observation);
    g_autoptr(TslEstimate) own =
        has_own_levels ? tsl_estimate_copy(estimate, NULL) : tsl_estimate_ref(estimate);

    /* An offset that wanders has no level to carry over, and its mean must not pass for sources. */
    for (size_t row = 0; has_own_levels && row < dataset->n_data; row++)
        if (!isnan(observation->corrected->data[row]->mean))
            own->offset[row] = observation->corrected->data[row]->mean;
    return apply(own, fitted, dataset, observation, application, detail, cancellable, error);
}
