/* Lessons: steps that each set the window up, and say what to try and what to notice. They are
 * read from data/lessons or a teacher's file; docs/lessons.md describes the format. */
#pragma once

#include "compare/tsl-line-up.h"
#include "examples/tsl-example.h"
#include "priors/tsl-law-setup.h"

#define TSL_LESSON_SUFFIX ".lesson"

/* What a step's text asserts, for the tests to check. The strings are interned, or NULL. */
typedef struct {
    const char *measure;
    size_t run;          /* of those compared, from 0 */
    const char *with;    /* other settings to start with */
    const char *then;    /* settings to go on with, once the run has ended */
    const char *mixture; /* another recipe */
    double least, most;
} TslClaim;

typedef enum {
    TSL_STEP_TITLE,
    TSL_STEP_TEXT,
    TSL_STEP_TRY,
    TSL_STEP_QUESTION,
    TSL_STEP_NOTICE, /* after a question, its answer */
    TSL_N_STEP_TEXTS,
} TslStepText;

/* The names of their elements. */
extern const char *const tsl_step_text_names[TSL_N_STEP_TEXTS];

typedef struct {
    char *texts[TSL_N_STEP_TEXTS]; /* NULL for none; there is always a title */

    const char *page;   /* interned, as tsl_window_show_page() takes it */
    TslRequest request; /* the Priors page needs no data */
    TslLawSetup law;    /* for the Priors page */
    TslLineUp line_up;  /* for the Compare page */
    uint32_t rows;      /* a bit for each TslRowId; 0 for the usual ones */
    /* The names of a plot to scroll to, and of one to give the centre; interned, or NULL. */
    const char *plot, *central_plot;
    bool has_solo; /* or the centre goes to this picture */
    TslPlaneId solo;
    double zoom; /* 0 for the usual view */
    TslPoint focus;
    bool shows_settings, shows_plots;
    bool is_paused;

    GArray *claims; /* of TslClaim */
} TslLessonStep;

typedef struct {
    char *title;
    char *summary;    /* or NULL */
    char *path;       /* NULL for a built-in one */
    GPtrArray *steps; /* of TslLessonStep; never empty */
} TslLesson;

/* With the default settings, and nothing else. */
TslLessonStep *tsl_lesson_step_new(const char *page);
void tsl_lesson_step_free(TslLessonStep *step);

/* Paths are spelt from the folder of `path`, which may be NULL. An error gives the line. */
TslLesson *tsl_lesson_parse(const char *xml, const char *path, GError **error);
/* An error names the file too. */
TslLesson *tsl_lesson_load(const char *path, GError **error);
void tsl_lesson_free(TslLesson *lesson);

/* Adds the step at the end of the file, which is made where there is none. The rest stays as it was
 * written, and a failure changes nothing. */
bool tsl_lesson_append(const char *path, const TslLessonStep *step, GError **error);

/* The built-in lessons, translated and in their order. */
GPtrArray *tsl_lessons_load(void);

/* Those that a step has before its "settings" attribute is read. */
TslSettings tsl_lesson_step_usual_settings(const TslLessonStep *step);

/* Reads words such as "prior=cgm alpha=0.5" into `settings`. */
bool tsl_settings_parse_words(TslSettings *settings, const char *words, GError **error);

/* Whether the step's page shows a separation. */
bool tsl_lesson_step_needs_document(const TslLessonStep *step);

/* The built-in example that it shows, or NULL. */
const TslExample *tsl_lesson_step_example(const TslLessonStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslLessonStep, tsl_lesson_step_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslLesson, tsl_lesson_free)
