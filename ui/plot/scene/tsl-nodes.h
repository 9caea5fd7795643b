/* Ties the nodes of the graphical model to the pictures and plots that show them. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Whether it is pointed at; or, where none is, whether the last part of an iteration updated it. */
bool tsl_node_is_lit(const TslScene *scene, TslNode node);

/* A node is shown by a row, or else by the plot of this name. The other is TSL_N_ROWS, or NULL. */
TslRowId tsl_node_row(const TslScene *scene, TslNode node);
const char *tsl_node_plot(TslNode node);

bool tsl_row_is_lit(const TslScene *scene, TslRowId row);
bool tsl_plot_is_lit(const TslScene *scene, const char *name);
