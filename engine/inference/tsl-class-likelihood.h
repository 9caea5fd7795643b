/* The criterion under a prior with classes. It reads only the class sums, so its cost does not
 * depend on the number of sites. */
#pragma once

#include "inference/tsl-class-table.h"
#include "inference/tsl-criterion.h"

/* Steps of Fisher scoring that are worth taking on one set of sums. */
#define TSL_CLASS_STEPS 6

/* It borrows `sums`. */
TslCriterion tsl_class_criterion(const TslModel *model, const TslClassSums *sums,
                                 const TslHyperparameters *hyper);
