/* A log-probability on a square grid, as bands of colour by its depth below the top. */
#pragma once

#include "plot/canvas/tsl-canvas.h"

typedef struct {
    const double *heights; /* 0 at the top; rows run upward */
    size_t n_nodes;        /* along a side */
    bool repeats;          /* then the far edges are the first nodes again */
} TslRelief;

void tsl_relief_draw(TslCanvas *canvas, TslRelief relief, TslRect frame);
void tsl_relief_draw_key(TslCanvas *canvas, TslRect room);
