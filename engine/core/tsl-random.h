/* Random numbers that follow from a seed. */
#pragma once

#include <glib.h>
#include <gsl/gsl_rng.h>

/* A generator for one of several tasks that run at once. */
gsl_rng *tsl_random_new(unsigned long seed, size_t task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)
