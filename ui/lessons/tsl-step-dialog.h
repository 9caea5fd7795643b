/* Asks for the words of a new step, and adds it to a lesson's file. */
#pragma once

#include <adwaita.h>

#include "lessons/tsl-lesson.h"

#define TSL_TYPE_STEP_DIALOG (tsl_step_dialog_get_type())
G_DECLARE_FINAL_TYPE(TslStepDialog, tsl_step_dialog, TSL, STEP_DIALOG, AdwWindow)

/* Signals:
 *   "added" (const char *path)    after which it closes. */

/* Takes `step`. `path` is the lesson that it offers first, or NULL. */
TslStepDialog *tsl_step_dialog_new(GtkWindow *parent, TslLessonStep *step, const char *path);

/* As the choice of that file does. A failure is shown, and the words stay. */
void tsl_step_dialog_add_to(TslStepDialog *self, const char *path);
