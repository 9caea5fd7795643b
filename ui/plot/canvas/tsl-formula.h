/* Mathematics, set as real text from a small part of TeX's notation:
 *
 *     p(z) ∝ ∏_r w_{z_r} exp(−\frac{α}{2} ∑_{k = 1}^K "some words")
 *
 * A Latin or small Greek letter that stands alone is italic. Several Latin letters together, and
 * text in quotes, are upright. ∑, ∏ and ∫ are large, with their limits under and over them. Spaces
 * count. Nothing is an error: what is not understood is shown as it is. */
#pragma once

#include "plot/canvas/tsl-canvas.h"

typedef struct {
    double width;
    double ascent, descent; /* from the baseline */
} TslFormulaBox;

/* `size` is that of the type, in logical pixels. */
TslFormulaBox tsl_formula_measure(TslCanvas *canvas, const char *formula, double size);

/* `at` is the left end of the baseline. */
void tsl_formula_draw(TslCanvas *canvas, const char *formula, double size, TslPoint at,
                      TslColour colour);

/* The greatest size, up to `size`, at which it fits. */
double tsl_formula_fit(TslCanvas *canvas, const char *formula, double size, double width,
                       double height);

/* In ink, halfway up `area`, and smaller than `size` where it would not fit. */
void tsl_formula_draw_within(TslCanvas *canvas, const char *formula, double size, TslRect area,
                             TslAlign align);
