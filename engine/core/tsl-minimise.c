#include "core/tsl-minimise.h"

#include <gsl/gsl_min.h>

#define MOST_STEPS 100

double tsl_minimise(gsl_function cost, double low, double high, double tolerance)
{
    const double at_low = GSL_FN_EVAL(&cost, low);
    const double at_high = GSL_FN_EVAL(&cost, high);
    const double end = at_low < at_high ? low : high;
    double guess = (low + high) / 2;
    double at_guess = GSL_FN_EVAL(&cost, guess);

    if (!isfinite(at_low + at_high + at_guess))
        return guess;
    /* GSL starts from a point that is lower than both ends. */
    while (!(at_guess < fmin(at_low, at_high))) {
        if (fabs(guess - end) < tolerance)
            return end;
        guess = (guess + end) / 2;
        at_guess = GSL_FN_EVAL(&cost, guess);
    }

    gsl_min_fminimizer *brent = gsl_min_fminimizer_alloc(gsl_min_fminimizer_brent);
    gsl_min_fminimizer_set_with_values(brent, &cost, guess, at_guess, low, at_low, high, at_high);
    for (int step = 0; step < MOST_STEPS && brent->x_upper - brent->x_lower > tolerance; step++)
        gsl_min_fminimizer_iterate(brent);
    guess = gsl_min_fminimizer_x_minimum(brent);
    gsl_min_fminimizer_free(brent);
    return guess;
}
