/* The open step of a lesson: a pane beside the page, or in a presentation a banner above it. Its
 * buttons use the "lesson" actions of the window. */
#pragma once

#include <adwaita.h>

#include "lessons/tsl-lesson.h"

#define TSL_TYPE_LESSON_PANE (tsl_lesson_pane_get_type())
G_DECLARE_FINAL_TYPE(TslLessonPane, tsl_lesson_pane, TSL, LESSON_PANE, GtkBox)

/* Both indexes count from 0. */
void tsl_lesson_pane_show_step(TslLessonPane *self, const GPtrArray *lessons, size_t lesson_index,
                               size_t step_index);

/* Shows the answer to the step's question. False where none was waiting. */
bool tsl_lesson_pane_answer(TslLessonPane *self);

/* A banner leaves the step's text to the lecturer. */
void tsl_lesson_pane_set_banner(TslLessonPane *self, bool is_banner);
