/* What Auto chose, and how the runners-up scored. */
#pragma once

#include <adwaita.h>

#include "model/tsl-result.h"

/* A small table for each choice that was left to Teasel. It does not follow later results. */
GtkWidget *tsl_trials_new(const TslResult *result);
