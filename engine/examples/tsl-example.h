/* Built-in mixtures whose truth is known. They are made by code, the same each time. */
#pragma once

#include "data/tsl-dataset.h"
#include "examples/tsl-materials.h"
#include "examples/tsl-patterns.h"
#include "examples/tsl-waveforms.h"
#include "settings/tsl-settings.h"

/* `id` is fixed. Pass `title` and `description` through gettext. */
typedef struct {
    const char *id;
    const char *title;
    const char *description;
    TslGrid grid;
    double rate; /* samples a second; 0 for an image */
    size_t n_sources;
    size_t n_classes;
    TslPattern pattern;   /* of sources made of levels; or NULL, and then */
    TslWaveform waveform; /* makes them */
    size_t n_channels;
    const double *mixing; /* channels x sources */
    double noise;         /* standard deviation in each channel */
    double echo;          /* seconds, in a room */
    double alpha;         /* 0 to have it learnt */
    size_t n_components;  /* of GMM-PARAFAC's mixture */
    TslPrior prior;
    TslDomain domain;
    TslEstimator estimator;
    bool is_sound;
    const TslMaterials *materials; /* of a cube, in place of the pattern and the mixing */
} TslExample;

size_t tsl_example_count(void);
const TslExample *tsl_example_at(size_t index);

/* The error lists the ids that exist. */
const TslExample *tsl_example_find(const char *id, GError **error);

/* The sealed mixture. Fails when memory is short. */
TslDataset *tsl_example_dataset(const TslExample *example, GError **error);

/* The same for a built-in example, made only once: the gallery's thumbnail saves its opening the
 * work. Any thread may call this. */
TslDataset *tsl_example_kept_dataset(const TslExample *example, GError **error);

TslSettings tsl_example_settings(const TslExample *example);
