/* Linear denoising without a parameter: the mix of a plane and its blurred copies that has the
 * least risk by Stein's unbiased estimate (SURE-LET; Blu and Luisier, 2007). */
#pragma once

#include "data/tsl-planes.h"

/* Filters one of the planes in place, given the mean variance of its white noise. Returns the share
 * of that variance which is left as error; 1 where neighbours tell nothing. */
double tsl_denoise(TslPlanes *planes, size_t index, double noise);
