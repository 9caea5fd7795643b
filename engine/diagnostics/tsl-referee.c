#include "diagnostics/tsl-referee.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "inference/tsl-diagonaliser.h"

/* Two standard errors, squared. */
#define ERRORS_ALLOWED 4.0

/* Noise, and correlations that last all along the record, turn both halves alike. */
#define LEAST_LEEWAY 0.005

TslReferee tsl_referee_make(const TslTrialData *sample, size_t n_sources, size_t n_splits)
{
    const size_t n = n_sources;
    const size_t n_fits = 2 * n_splits;
    TslReferee referee = {tsl_matrix_new(n, n), tsl_halves_make(n)};

    tsl_matrix_identity(n, n, referee.unmixing);
    tsl_diagonalise(sample->values, n, referee.unmixing, sample->cancellable);
    referee.halves.n_splits = n_splits;
    /* Each pair takes its best angle of all, so the halves owe little to their start. */
#pragma omp parallel for schedule(dynamic)
    for (size_t fit = 0; fit < n_fits; fit++) {
        double *unmixing = referee.halves.unmixings + fit * n * n;
        g_autoptr(TslPlanes) half =
            tsl_deal_half(sample->values, &(TslPriorParts){0}, fit / 2, fit % 2);

        memcpy(unmixing, referee.unmixing, n * n * sizeof *unmixing);
        tsl_diagonalise(half, n, unmixing, sample->cancellable);
    }
    for (size_t fit = 0; fit < n_fits; fit++) {
        double unexplained[TSL_MAX_SOURCES];

        tsl_compare_unmixings(n, referee.unmixing, referee.halves.unmixings + fit * n * n,
                              unexplained, NULL);
        for (size_t j = 0; j < n; j++)
            referee.leeway[j] += (LEAST_LEEWAY + ERRORS_ALLOWED * unexplained[j]) / (double)n_fits;
    }
    return referee;
}

void tsl_referee_clear(TslReferee *referee)
{
    g_clear_pointer(&referee->unmixing, g_free);
    g_clear_pointer(&referee->halves.unmixings, g_free);
}

void tsl_referee_object(const TslReferee *referee, const double *unmixing, double *objections)
{
    const size_t n = referee->halves.n_sources;
    size_t matches[TSL_MAX_SOURCES];

    tsl_compare_unmixings(n, unmixing, referee->unmixing, objections, matches);
    for (size_t j = 0; j < n; j++)
        objections[j] = fmax(objections[j] - referee->leeway[matches[j]], 0);
}

double tsl_referee_object_to_halves(const TslReferee *referee, const TslHalves *halves)
{
    const size_t n = halves->n_sources;
    double unexplained[2 * TSL_MAX_SPLITS][TSL_MAX_SOURCES];
    double largest = 0;

    for (size_t fit = 0; fit < 2 * halves->n_splits; fit++)
        tsl_compare_unmixings(n, referee->unmixing, halves->unmixings + fit * n * n,
                              unexplained[fit], NULL);
    for (size_t j = 0; j < n; j++)
        largest = fmax(largest,
                       gsl_stats_median(&unexplained[0][j], TSL_MAX_SOURCES, 2 * halves->n_splits) -
                           referee->leeway[j]);
    return largest;
}
