/* The stages of a run, in words and as bands along an axis of steps. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* What made this moment, such as "First guess: FastICA, step 3". Translated and newly allocated. */
char *tsl_step_caption(const TslEstimate *estimate);

/* Shades each TslStageSpan's part of `frame`, which spans `steps`, and names it at the top where
 * the name fits. */
void tsl_stages_draw(TslCanvas *canvas, const GArray *stages, TslRange steps, TslRect frame);

/* A line for each stage, with its steps. Translated and newly allocated. */
char *tsl_stages_describe(const GArray *stages);
