/* Random numbers that follow from a seed. */
#pragma once

#include <glib.h>
#include <gsl/gsl_rng.h>

/* A generator for one of several tasks that run at once. */
gsl_rng *tsl_random_new(unsigned long seed, size_t task);

/* From the gamma law with unit scale, but never so near 0 that its inverse overflows. */
double tsl_draw_precision(gsl_rng *random, double shape);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)
