#include "solver/tsl-warnings.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-matrix.h"
#include "priors/tsl-site-law.h"

#define BAD_R_HAT 1.1

/* Sites times the variance of two spectra's log-ratio: about the information on their rotation. */
#define LEAST_SPECTRAL_CONTRAST 30.0
#define N_FREQUENCIES ((size_t)64)

#define WARN(warnings, ...) g_ptr_array_add(warnings, g_strdup_printf(__VA_ARGS__))

static double spectral_contrast(TslLaw law, const TslSourceEstimate *a, const TslSourceEstimate *b)
{
    double contrast = 0;

    for (size_t axis = 0; axis < 2; axis++) {
        double spectra[2][N_FREQUENCIES];
        tsl_filter_spectrum(law, a->order, a->filter[axis], N_FREQUENCIES, spectra[0]);
        tsl_filter_spectrum(law, b->order, b->filter[axis], N_FREQUENCIES, spectra[1]);
        for (size_t i = 0; i < N_FREQUENCIES; i++)
            contrast += pow(log(spectra[0][i] / spectra[1][i]), 2) / N_FREQUENCIES;
    }
    return contrast;
}

static void warn_of_request(const TslResolution *resolved, GPtrArray *warnings)
{
    const TslPriorScore *score = &resolved->score;
    const TslSettings *settings = &resolved->plan->settings;
    const TslPriorParts prior = resolved->plan->prior;
    const size_t n = (size_t)settings->n_sources;

    if (resolved->has_delays)
        WARN(warnings,
             _("The channels seem to hear the sources with delays, as microphones in a room do. "
               "The model assumes instantaneous mixing, so expect little separation."));
    if (n > 1 && tsl_prior_is_white_gaussian(&prior))
        WARN(warnings,
             _("A is not identifiable: under a Gaussian prior every rotation of the sources fits "
               "equally well. Choose another prior."));
    else if (n > 1 && score->n_sources > 0 &&
             score->savings[n <= score->n_sources ? n - 2 : 0] <= 0)
        WARN(warnings,
             _("A is not identifiable: two or more sources look like white Gaussian noise, "
               "so any rotation of them fits as well. Try fewer sources or another prior."));
}

static void warn_of_spectra(const TslResult *result, GPtrArray *warnings)
{
    const TslEstimate *estimate = result->estimate;
    const TslPriorParts prior = result->plan->prior;
    const size_t n = estimate->n_sources;

    for (size_t a = 0; tsl_prior_has_filter(&prior) && a < n; a++)
        for (size_t b = a + 1; b < n; b++)
            if (spectral_contrast(prior.law, &estimate->sources[a], &estimate->sources[b]) *
                    (double)tsl_grid_sites(result->dataset->grid) <
                LEAST_SPECTRAL_CONTRAST)
                WARN(warnings,
                     _("A is not identifiable: sources %zu and %zu have the same spectrum. "
                       "Try a prior that is not Gaussian."),
                     a + 1, b + 1);
}

static void warn_of_run(const TslResult *result, GPtrArray *warnings)
{
    const TslEstimate *estimate = result->estimate;

    if (result->status == TSL_STATUS_STALLED && result->plan->prior.is_textbook)
        WARN(warnings,
             _("The run stalled, as the textbook updates do at low noise. Use Variational EM."));
    else if (result->status == TSL_STATUS_STALLED)
        WARN(warnings, _("The run stalled before it converged. Try another seed or prior."));
    if (estimate->r_hat > BAD_R_HAT)
        WARN(warnings,
             _("The chains disagree (R-hat %.2f), so the intervals cannot be trusted. "
               "Allow more iterations, or try fewer classes."),
             estimate->r_hat);
    else if (result->status == TSL_STATUS_LIMIT)
        WARN(warnings, _("The iteration limit came before convergence. Allow more iterations."));
}

GStrv tsl_list_warnings(const TslResolution *resolved, const TslResult *result)
{
    GPtrArray *warnings = g_ptr_array_new();

    warn_of_request(resolved, warnings);
    if (result && result->status != TSL_STATUS_RUNNING) {
        warn_of_spectra(result, warnings);
        warn_of_run(result, warnings);
    }
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}
