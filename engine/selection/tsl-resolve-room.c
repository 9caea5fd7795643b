#include "selection/tsl-resolve-room.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-parallel.h"
#include "inference/tsl-trace.h"
#include "methods/tsl-methods.h"
#include "rooms/tsl-heard.h"
#include "rooms/tsl-room-fit.h"
#include "rooms/tsl-room-survey.h"
#include "selection/tsl-checks.h"

/* An output is no source of its own where its steps follow a louder one's this closely; where its
 * level follows one as an echo does; or where it is this faint against the loudest. */
#define SAME_SOUND 0.2
#define INAUDIBLE 0.01

/* The louder an output, the more it must follow to be an echo; as loud as the loudest, it is none.
 */
static bool is_echo(double share, double correlation)
{
    return correlation > 0.1 + share * 0.9;
}

bool tsl_calls_for_room(const TslChannels *channels, const TslSettings *request)
{
    TslSettings settings = *request;

    if (request->is_room != TSL_AUTO)
        return request->is_room;
    settings.is_room = true;
    return (request->domain == TSL_DOMAIN_AUTO || request->domain == TSL_DOMAIN_TIME_FREQUENCY) &&
           request->start == TSL_START_AUTO && request->n_classes[0] == TSL_AUTO &&
           request->is_non_negative != true && request->shares_labels != true &&
           !channels->dataset->spectra && !tsl_settings_refusal(&settings, TSL_KIND_SIGNAL) &&
           tsl_sounds_like_room(channels);
}

static size_t count_own_sources(const TslRoom *room, const TslDataset *dataset,
                                GCancellable *cancellable)
{
    const size_t n = room->n_sources;
    double powers[TSL_MAX_MICROPHONES];
    TslSource outputs[TSL_MAX_MICROPHONES] = {0};
    double steps[TSL_MAX_MICROPHONES * TSL_MAX_MICROPHONES];
    double levels[TSL_MAX_MICROPHONES * TSL_MAX_MICROPHONES];
    size_t count = 0;

    tsl_hear_sources(room, dataset, outputs, cancellable);
    tsl_heard_dependences(dataset, n, outputs, TSL_HEARD_STEPS, steps, cancellable);
    tsl_heard_dependences(dataset, n, outputs, TSL_HEARD_LEVELS, levels, cancellable);
    for (size_t j = 0; j < n; j++)
        powers[j] = gsl_stats_float_tss_m(outputs[j].values, 1, dataset->grid.width, 0);
    for (size_t j = 0; j < n; j++) {
        const double share = powers[j] / gsl_stats_max(powers, 1, n);
        bool is_spare = share < INAUDIBLE;

        for (size_t k = 0; k < j; k++)
            is_spare |= fmax(steps[j * n + k], steps[k * n + j]) > SAME_SOUND ||
                        is_echo(share, levels[j * n + k]);
        count += !is_spare;
        tsl_source_clear(&outputs[j]);
    }
    return count;
}

/* From a fit with a source for each microphone. */
static size_t count_sources(const TslChannels *channels, TslSettings settings,
                            GCancellable *cancellable)
{
    settings.n_sources = (int)channels->rank;

    g_autoptr(TslRoomFit) fit = tsl_room_fit_new(channels, &settings, cancellable);
    while (!tsl_must_stop(cancellable) && !tsl_room_fit_step(fit, settings.alpha).has_ended)
        ;

    g_autoptr(TslRoom) room = tsl_room_fit_room(fit);
    return count_own_sources(room, channels->dataset, cancellable);
}

static bool check_room(const TslResolver *resolver, const TslSettings *settings, GError **error)
{
    const TslChannels *channels = resolver->channels;
    const size_t n = settings->n_sources == TSL_AUTO ? channels->rank : (size_t)settings->n_sources;

    if (!tsl_check_request(channels, settings, error))
        return false;
    if (!tsl_has_room_shape(channels)) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                    _("A room needs 2 to %d different channels of at least %zu samples, which "
                      "“%s” does not have."),
                    TSL_MAX_MICROPHONES, TSL_LEAST_ROOM_LENGTH, channels->dataset->name);
        return false;
    }

    /* A result has the sources and their spectrograms. */
    const TslMemoryEstimate need = {
        .fit = tsl_bins_size(channels->n_used, tsl_room_last_shape(channels, n)),
        .result = 2 * TSL_PLANE_BYTES * (double)(n * channels->dataset->grid.width),
        .slack = TSL_LEAST_SLACK};
    return tsl_memory_check(tsl_memory_peak(need, resolver->readout), TSL_MEMORY_FOR_RUN, error);
}

bool tsl_resolve_room(const TslResolver *resolver, TslResolution *resolution, GError **error)
{
    const TslChannels *channels = resolver->channels;
    TslSettings settings = resolution->requested;
    const bool counts = settings.n_sources == TSL_AUTO && settings.n_listed == 0;

    settings.is_room = true;
    settings.n_threads = tsl_parallel_set_threads(settings.n_threads);
    if (settings.prior == TSL_PRIOR_AUTO)
        settings.prior = TSL_PRIOR_STUDENT;
    if (settings.n_sources == TSL_AUTO && !counts)
        settings.n_sources = (int)settings.n_listed;
    if (!check_room(resolver, &settings, error))
        return false;
    if (counts) {
        resolution->n_counted = count_sources(channels, settings, resolver->cancellable);
        settings.n_sources = (int)resolution->n_counted;
    }
    settings.domain = TSL_DOMAIN_TIME_FREQUENCY;
    settings.is_non_negative = settings.shares_labels = false;

    resolution->is_anew = true;
    resolution->whitening = tsl_whitening_new(channels, channels->rank);
    resolution->values = tsl_whitening_project(resolution->whitening, resolver->cancellable);
    resolution->model = tsl_model_new(resolution->whitening, (size_t)settings.n_sources);
    resolution->model->prior = tsl_prior_parts(&settings);
    if (counts)
        tsl_trace_add_choice(resolution->trace, resolution->model, N_("the number of sources"));

    g_autoptr(TslEstimate) start = tsl_estimate_new(resolution->model);
    resolution->plan = tsl_plan_new(&(TslPlan){.settings = settings,
                                               .method = &tsl_convolutive,
                                               .prior = resolution->model->prior,
                                               .rank = channels->rank,
                                               .n_dims = resolution->whitening->n_dims,
                                               .start = start});
    return true;
}
