/* The Dirichlet law of a class's fractions, as the fraction kernel reads it. */
#pragma once

#include "kernels/tsl-fraction-pass.h"

/* For `n` concentrations, none below 1. */
void tsl_dirichlet_tabulate(size_t n, const double *concentrations, TslDirichletClass *class);
