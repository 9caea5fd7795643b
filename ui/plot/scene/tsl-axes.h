/* Axes with round ticks, and legends. */
#pragma once

#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-scene.h"

/* The room that tsl_axes_draw_x() needs under the frame. */
#define TSL_X_AXIS_HEIGHT (2 * TSL_LINE + 4)

typedef struct {
    TslRange range;
    const char *title;   /* with its unit; may be NULL */
    bool whole;          /* ticks only at whole numbers */
    bool is_logarithmic; /* its range and its points are powers of ten */
    bool is_bare;        /* across only: the caller labels it */
} TslAxis;

typedef struct {
    TslAxis x, y;
    TslRect frame; /* where the data go */
} TslAxes;

/* Multiples of 1, 2 or 5 times a power of ten. */
typedef struct {
    double first, step;
    size_t count;
} TslTicks;

TslTicks tsl_axis_ticks(const TslAxis *axis, double most);
double tsl_ticks_value(TslTicks ticks, size_t index);

/* With just the digits that tell it from the next tick. */
char *tsl_ticks_label(TslTicks ticks, size_t index);

/* Three significant digits and a real minus sign. */
char *tsl_format_number(double value);

/* A dash for NaN. */
char *tsl_format_score(double value, int decimals, const char *unit);

/* Half the width, as "±0.012". */
char *tsl_format_interval(TslInterval interval);

/* Fits both axes and their titles into `area`, and draws them. */
TslAxes tsl_axes_draw(TslCanvas *canvas, TslRect area, TslAxis x, TslAxis y);

/* Only the ticks and title under a frame that the caller has placed. */
void tsl_axes_draw_x(TslCanvas *canvas, const TslAxes *axes);

TslPoint tsl_axes_point(const TslAxes *axes, double x, double y);

/* A dot for each pair of doubles, or for a few thousand of them. */
void tsl_axes_draw_points(TslCanvas *canvas, const TslAxes *axes, const GArray *x, const GArray *y);

typedef enum {
    TSL_KEY_LINE,
    TSL_KEY_TRUE_LINE,
    TSL_KEY_PATCH,
    TSL_KEY_DOT,
} TslKeyShape;

/* Draws one entry of a legend at the left of `room`, if it fits, and takes its width off `room`. */
void tsl_legend_add(TslCanvas *canvas, TslRect *room, TslKeyShape shape, TslColour colour,
                    const char *text);

/* A line of legend for the sources' colours. Returns the rest of `area`. `room`, if not NULL, is
 * set to what is left of the line. */
TslRect tsl_legend_draw_sources(TslCanvas *canvas, const TslScene *scene, TslRect area,
                                TslRect *room);

/* An entry for the dashes of true values, where those are known. */
void tsl_legend_add_truth(TslCanvas *canvas, const TslScene *scene, TslRect *room);

/* Entries for as many classes as any source has. */
void tsl_legend_add_classes(TslCanvas *canvas, const TslScene *scene, TslRect *room);

/* A logarithmic axis for A's errors, in degrees: a value on it, and the axis that holds some. */
double tsl_angle_on_axis(double degrees);
TslAxis tsl_angle_axis(TslRange values);

/* For an axis from 0 to tsl_top_frequency(). Translated. */
const char *tsl_frequency_title(const TslDataset *dataset);
