/* Factor analysis: the part of each channel's variance that no other channel shares. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the covariance alone fixes each channel's noise, with equations to spare. */
bool tsl_factors_fix_noise(size_t n_channels, size_t n_factors);

/* Fits covariance = L L' + diag(noise) by EM, from the noise that is passed in. The covariance must
 * have full rank, and `uniqueness_bound` holds 1 / diag(covariance^-1), which no noise can exceed.
 */
void tsl_factors_fit(size_t n_channels, size_t n_factors, const double *covariance,
                     const double *uniqueness_bound, double *noise);
