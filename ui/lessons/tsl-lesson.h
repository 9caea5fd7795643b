/* Lessons: steps that each set the window up, and say what to try and what to notice. They are
 * read from data/lessons, whose format docs/lessons.md describes. Pass all text through gettext. */
#pragma once

#include "compare/tsl-line-up.h"
#include "examples/tsl-example.h"
#include "examples/tsl-recipe.h"

/* What a step's text asserts, for the tests to check. The strings are interned, or NULL. */
typedef struct {
    const char *measure;
    size_t run;          /* of those compared, from 0 */
    const char *with;    /* other settings to start with */
    const char *then;    /* settings to go on with, once the run has ended */
    const char *mixture; /* another recipe */
    double least, most;
} TslClaim;

typedef struct {
    char *title;
    char *text, *to_try, *to_notice;

    const char *page; /* interned, as tsl_window_show_page() takes it */
    /* The data are the example, or else the recipe. The Priors page needs neither. */
    const TslExample *example;
    TslRecipe recipe;
    TslSettings settings;
    TslLineUp line_up; /* for the Compare page */
    uint32_t rows;     /* a bit for each TslRowId; 0 for the usual ones */
    const char *plot;  /* the name of one to scroll to; interned, or NULL */
    bool shows_settings, shows_plots;
    bool is_paused;

    GArray *claims; /* of TslClaim */
} TslLessonStep;

typedef struct {
    char *title;
    char *summary;
    GPtrArray *steps; /* of TslLessonStep; never empty */
} TslLesson;

/* An error gives the line and the cause. */
TslLesson *tsl_lesson_parse(const char *xml, GError **error);
void tsl_lesson_free(TslLesson *lesson);

/* The built-in lessons, in their order. */
GPtrArray *tsl_lessons_load(void);

/* Reads words such as "prior=cgm alpha=0.5" into `settings`. */
bool tsl_settings_parse_words(TslSettings *settings, const char *words, GError **error);

/* Whether the step's page shows a separation. */
bool tsl_lesson_step_needs_document(const TslLessonStep *step);

/* A new project of the step's data and settings. */
TslProject *tsl_lesson_step_to_project(const TslLessonStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslLesson, tsl_lesson_free)
