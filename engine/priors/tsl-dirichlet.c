#include "priors/tsl-dirichlet.h"

#include <glib.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

/* The trapezoid rule in ln x, in widths about the mode. */
#define LOWEST (-20.0)
#define SPACING 0.4
#define N_POINTS 64

static void integrate(double c, double place, double *values)
{
    const double t = 2 * sqrt(c) * place / sqrt(1 - place * place);
    const double mode = (t + sqrt(t * t + 4 * c)) / 2;
    const double width = 1 / sqrt(mode * mode + c);
    double mass = 0;
    double mean = 0;
    double square = 0;
    double logarithm = 0;

    for (int i = 0; i < N_POINTS; i++) {
        const double q = (LOWEST + SPACING * i) * width;
        const double gap = mode * expm1(q);
        const double weight = exp(c * q - gap * (gap / 2 + mode - t));

        mass += weight;
        mean += weight * gap;
        square += weight * gap * gap;
        logarithm += weight * q;
    }
    mean /= mass;
    values[TSL_SERIES_MASS] = log(mass * SPACING / sqrt(2 * G_PI));
    values[TSL_SERIES_MEAN] = mean / (mode * width * width);
    values[TSL_SERIES_VARIANCE] = (square / mass - mean * mean) / pow(mode * width, 2);
    values[TSL_SERIES_LOGARITHM] = logarithm / mass;
}

static void fit_series(double c, TslDirichletFactor *factor)
{
    for (size_t node = 0; node < TSL_SERIES_LENGTH; node++) {
        const double angle = G_PI * ((double)node + 0.5) / TSL_SERIES_LENGTH;
        double values[TSL_N_SERIES];

        integrate(c, cos(angle), values);
        for (size_t i = 0; i < TSL_SERIES_LENGTH; i++) {
            const double weight = (i > 0 ? 2 : 1) * cos((double)i * angle) / TSL_SERIES_LENGTH;

            for (size_t s = 0; s < TSL_N_SERIES; s++)
                factor->series[i][s] += (float)(weight * values[s]);
        }
    }
}

void tsl_dirichlet_tabulate(size_t n, const double *concentrations, TslDirichletClass *class)
{
    double total = 0;
    double log_normaliser = 0;

    for (size_t j = 0; j < n; j++) {
        total += concentrations[j];
        log_normaliser -= gsl_sf_lngamma(concentrations[j]);
    }
    class->log_normaliser = (float)(log_normaliser + gsl_sf_lngamma(total));
    gsl_sort_largest_index(class->order, n, concentrations, 1, n);
    for (size_t j = 0; j < n; j++) {
        class->factors[j] =
            (TslDirichletFactor){.concentration = (float)concentrations[j],
                                 (float)(gsl_sf_psi(concentrations[j]) - gsl_sf_psi(total))};
        fit_series(concentrations[j], &class->factors[j]);
    }
}
