/* How a result is shown and printed, as the JSON text that a project keeps. */
#pragma once

#include "plot/figure/tsl-figure-choices.h"

/* A plain value. */
typedef struct {
    bool is_made; /* or else the rest means nothing */
    TslFigureChoices choices;
    bool is_of_review; /* it shows the rebuilt data in this view, and not the Separate page */
    TslView review;
} TslFigurePlan;

char *tsl_looks_write(const TslView *view, const TslFigurePlan *plan);

/* Changes what the text holds of the scene's view, and the plan. Text that is NULL or
 * faulty changes nothing. */
void tsl_looks_read(const char *text, TslScene *scene, TslFigurePlan *plan);

/* Makes `scene`, of the rebuilt data, look as the plan's Review page did. */
void tsl_looks_show_review(const TslFigurePlan *plan, TslScene *scene);

/* The same for just those choices that suit any data. */
char *tsl_habits_write(const TslFigureChoices *choices);
void tsl_habits_read(const char *text, TslFigureChoices *choices);
