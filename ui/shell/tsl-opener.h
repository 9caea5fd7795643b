/* Opens inputs for a window, and helps when that fails: with the Data panel where reading options
 * or a smaller copy may, and by locating a project's file that has gone or changed. */
#pragma once

#include "common/tsl-activity.h"
#include "document/tsl-document.h"

#define TSL_TYPE_OPENER (tsl_opener_get_type())
G_DECLARE_FINAL_TYPE(TslOpener, tsl_opener, TSL, OPENER, GObject)

/* Signals:
 *   "opened" (TslDocument *) */

/* The widgets are borrowed. */
TslOpener *tsl_opener_new(TslActivity *activity, AdwToastOverlay *toasts);

/* Abandons whatever was being opened. */
void tsl_opener_open(TslOpener *self, TslInputs *inputs);

/* Shows the Data panel for `document`. `part_in_view` is as tsl_data_panel_new() takes it. */
void tsl_opener_revise(TslOpener *self, TslDocument *document, const char *part_in_view);

/* Tries the project that has just failed again, with one of its files at `path`. */
void tsl_opener_locate(TslOpener *self, const char *path);

/* Opens the same data again, with one more part left out of the fit. `part` is in the sites shown.
 */
void tsl_opener_leave_out(TslOpener *self, TslDocument *document, TslCrop part);
