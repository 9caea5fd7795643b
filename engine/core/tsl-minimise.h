/* The least of a function of one variable. */
#pragma once

#include <gsl/gsl_math.h>

/* Where it lies between `low` and `high`, to within `tolerance`, by Brent's method. The function
 * should have one dip there, or none. */
double tsl_minimise(gsl_function cost, double low, double high, double tolerance);
