/* The graphical model under Bayes' rule. A wide area has the key too, or what a lit node is. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Where tsl_plot_model puts a node in `area`, and back. */
TslPoint tsl_model_place(TslRect area, TslNode node);
TslNode tsl_model_node_at(const TslScene *scene, TslRect area, TslPoint point);
