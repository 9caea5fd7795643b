/* The settings of one of the compared runs. */
#pragma once

#include <adwaita.h>

#include "compare/tsl-run-set.h"

#define TSL_TYPE_RUN_EDITOR (tsl_run_editor_get_type())
G_DECLARE_FINAL_TYPE(TslRunEditor, tsl_run_editor, TSL, RUN_EDITOR, GtkBox)

/* `document` is NULL for a run that is starting or was refused. The buttons use the page's actions
 * "compare.remove" and "compare.done". */
void tsl_run_editor_show(TslRunEditor *self, const char *title, TslDocument *document);
