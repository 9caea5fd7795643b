/* Stands for one of the compared runs, and opens its settings. */
#pragma once

#include <adwaita.h>

#include "compare/tsl-run-set.h"

#define TSL_TYPE_RUN_BUTTON (tsl_run_button_get_type())
G_DECLARE_FINAL_TYPE(TslRunButton, tsl_run_button, TSL, RUN_BUTTON, AdwBin)

/* It borrows `runs`. */
GtkWidget *tsl_run_button_new(TslRunSet *runs, size_t index);

/* It hides itself where the comparison has no run for it. */
void tsl_run_button_update(TslRunButton *self, const TslComparison *comparison);
