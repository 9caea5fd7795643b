/* Leads a window through the lessons. It gives the window the actions "lesson.open" (with a
 * lesson's index), "lesson.next", "lesson.previous", "lesson.reload", "lesson.answer",
 * "lesson.close" and "lesson.add-step". */
#pragma once

#include "document/tsl-document.h"
#include "lessons/tsl-lesson-pane.h"

typedef struct _TslWindow TslWindow;
typedef struct TslTutor TslTutor;

/* The widgets are borrowed. */
TslTutor *tsl_tutor_new(TslWindow *window, TslLessonPane *pane, AdwToastOverlay *toasts);
void tsl_tutor_free(TslTutor *tutor);

/* A damaged one gets a message, and what is open stays. */
void tsl_tutor_open_file(TslTutor *tutor, const char *path);

/* As tsl_lesson_pane_answer(). */
bool tsl_tutor_answer(TslTutor *tutor);

/* Borrowed; NULL where no lesson is open. */
const TslLessonStep *tsl_tutor_get_step(const TslTutor *tutor);

/* Whether the open lesson loaded this document, which may be NULL, for the user to play with. */
bool tsl_tutor_has_loaded(const TslTutor *tutor, TslDocument *document);

/* From now on the document that is open counts as the user's own. */
void tsl_tutor_let_go(TslTutor *tutor);

/* Call it once the window shows a document that the lesson has loaded. */
void tsl_tutor_arrange(TslTutor *tutor);
