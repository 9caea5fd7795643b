/* What a user decides about a figure. The window and the command line both make it from these. */
#pragma once

#include "plot/figure/tsl-figure.h"

#define TSL_LEAST_MILLIMETRES 25.0
#define TSL_MOST_MILLIMETRES 4300.0
#define TSL_LEAST_TYPE 4.0
#define TSL_MOST_TYPE 200.0
#define TSL_MILLIMETRES_A_PIXEL (25.4 / TSL_PIXELS_AN_INCH)

typedef struct {
    double width;  /* in millimetres */
    double type;   /* of labels, in points */
    bool is_slide; /* the height is 9/16 of the width, instead of what the panels need */
} TslPaper;

/* Pass `label` through gettext. */
typedef struct {
    const char *name, *label;
    TslPaper paper;
} TslPaperPreset;

enum {
    TSL_ONE_COLUMN,
    TSL_TWO_COLUMNS,
    TSL_SLIDE,
    TSL_N_PAPERS
};
extern const TslPaperPreset tsl_papers[TSL_N_PAPERS];

/* A plain value. The strings are interned, or NULL. */
typedef struct {
    TslFigureFormat format;
    TslPaper paper;
    double pixels; /* across a picture; 0 for those that suit the paper */
    bool is_dark, has_caption, has_letters;

    /* These belong to one set of data. */
    const char *title;
    const char *panels; /* their plots' names with commas between, or "all"; NULL for the usual */
    TslPicks picks;
} TslFigureChoices;

TslFigureChoices tsl_figure_choices_default(void);

/* A new array of all the panels that have something to show of the scene. */
GPtrArray *tsl_figure_offer(const TslScene *scene);

/* Whether `choices` name this panel of the offer. The usual ones are the result as it is arranged:
 * what has the centre, and beside the pictures their scalp maps or spectra. */
bool tsl_figure_takes(const TslFigureChoices *choices, const TslPanel *panel);

/* Of at least one panel. The caller owns its sheet. */
TslFigure tsl_figure_compose(const TslFigureChoices *choices, TslPanel *const *panels,
                             size_t n_panels);

/* Of the scene's chosen panels. Its sheet is NULL where none has anything to show. */
TslFigure tsl_figure_of_scene(const TslFigureChoices *choices, const TslScene *scene);

/* The size that its labels came to, in points. */
double tsl_figure_type(const TslFigure *figure);
