#include "run/tsl-steer.h"

#include <math.h>

#include "core/tsl-matrix.h"
#include "settings/tsl-given-mixing.h"

static size_t count_known(const TslResult *result)
{
    const TslSpectra *spectra = result->dataset->spectra;

    return spectra ? MIN(spectra->n_columns, result->estimate->n_sources) : 0;
}

size_t tsl_count_locked(const TslResult *result)
{
    const TslSettings *settings = &result->settings;
    const size_t n_held =
        tsl_settings_applies(settings, TSL_SETTING_HOLD) ? (size_t)settings->n_held : 0;

    return CLAMP(n_held, settings->locks_spectra && tsl_can_lock(result) ? count_known(result) : 0,
                 result->estimate->n_sources);
}

bool tsl_can_steer(const TslResult *result)
{
    return result->estimate->n_channels > 1 && result->estimate->step.stage != TSL_STAGE_MIXTURE &&
           tsl_settings_applies(&result->settings, TSL_SETTING_START);
}

bool tsl_can_lock(const TslResult *result)
{
    return tsl_can_steer(result) && result->plan->prior.law != TSL_LAW_NONE;
}

/* Column `source`, which may be one past the last, becomes `column` unless that is NULL. It goes
 * to `place`, and the others close up. */
static void start_from(const TslResult *result, size_t source, const double *column, size_t place,
                       TslSettings *settings)
{
    const TslEstimate *estimate = result->estimate;
    const size_t n = MAX(estimate->n_sources, source + 1);
    const TslSettings asked = *settings;
    g_autofree double *mixing = tsl_matrix_new(estimate->n_channels, n);

    for (size_t j = 0, next = 0; j < n; j++) {
        next += j != place && next == source;
        const size_t from = j == place ? source : next++;

        for (size_t row = 0; row < estimate->n_channels; row++)
            mixing[row * n + j] = from == source && column
                                      ? column[row]
                                      : estimate->mixing[row * estimate->n_sources + from];
        settings->n_classes[j] = asked.n_classes[from];
        settings->alpha[j] = asked.alpha[from];
    }
    tsl_settings_start_from(settings, estimate->n_channels, n, mixing);
    settings->n_sources = (int)n;
    settings->n_held = (int)tsl_count_locked(result);
}

void tsl_steer_move(const TslResult *result, size_t source, const double *column,
                    TslSettings *settings)
{
    start_from(result, source, column, source, settings);
}

/* Known spectra keep their places, which give them their names. */
static void lock_as(const TslResult *result, size_t source, const double *column,
                    TslSettings *settings)
{
    const size_t place =
        source < count_known(result) ? source : MAX(tsl_count_locked(result), count_known(result));

    start_from(result, source, column, place, settings);
    settings->n_held = (int)place + 1;
}

void tsl_steer_lock(const TslResult *result, size_t source, bool is_locked, TslSettings *settings)
{
    const size_t n_locked = tsl_count_locked(result);

    if (is_locked == (source < n_locked))
        return;
    if (is_locked) {
        lock_as(result, source, NULL, settings);
        return;
    }

    const size_t place = source < count_known(result) ? source : n_locked - 1;
    start_from(result, source, NULL, place, settings);
    settings->n_held = (int)place;
    settings->locks_spectra = place >= count_known(result) && settings->locks_spectra;
}

bool tsl_steer_adopt(const TslResult *result, const double *values, bool is_added,
                     TslSettings *settings)
{
    const TslEstimate *estimate = result->estimate;
    const size_t n = estimate->n_sources;
    /* Amounts count from darkness, and other sources from the mean. */
    const bool is_centred = result->plan->prior.law != TSL_LAW_NON_NEGATIVE;
    g_autofree double *column = tsl_matrix_new(estimate->n_channels, 1);
    size_t nearest = n;
    double best = -1;

    for (size_t row = 0; row < estimate->n_channels; row++)
        column[row] = values[row] - (is_centred ? estimate->offset[row] : 0);
    for (size_t j = MAX(tsl_count_locked(result), count_known(result)); j < n && !is_added; j++) {
        double product = 0;
        for (size_t row = 0; row < estimate->n_channels; row++)
            product += column[row] * estimate->mixing[row * n + j];
        product =
            fabs(product) / tsl_matrix_column_length(estimate->n_channels, n, estimate->mixing, j);
        nearest = product > best ? j : nearest;
        best = fmax(best, product);
    }
    if (!isnormal(tsl_matrix_column_length(estimate->n_channels, 1, column, 0)) ||
        (is_added ? n == TSL_MAX_SOURCES : nearest == n))
        return false;
    lock_as(result, nearest, column, settings);
    return true;
}
