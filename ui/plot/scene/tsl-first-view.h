/* What the window shows of newly opened data. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* A readable stretch of a long recording; the composite of amounts, with the rest in the strip. */
void tsl_scene_choose_first_view(TslScene *scene);

/* What a run is after. */
typedef enum {
    TSL_SUBJECT_SOURCES,
    TSL_SUBJECT_AMOUNTS,
    TSL_SUBJECT_STAINS,
    TSL_SUBJECT_SEGMENTS,
} TslSubject;

TslSubject tsl_scene_subject(const TslScene *scene);

/* Gives the centre to the picture that shows it best. */
void tsl_scene_suit_subject(TslScene *scene);
