/* From a lesson's step to the state of the window, and back. */
#pragma once

#include "lessons/tsl-lesson.h"

typedef struct _TslWindow TslWindow;

/* The window must show the step's data already. */
void tsl_stage_step(TslWindow *window, const TslLessonStep *step);

/* A new step without words, of the page on screen; NULL for the gallery. */
TslLessonStep *tsl_capture_step(TslWindow *window);
