/* A dialog that shows how the input was understood, and takes corrections: reading options,
 * channels, the preparation of the copy that is fitted, and known spectra. */
#pragma once

#include <adwaita.h>

#include "document/tsl-inputs.h"

#define TSL_TYPE_DATA_PANEL (tsl_data_panel_get_type())
G_DECLARE_FINAL_TYPE(TslDataPanel, tsl_data_panel, TSL, DATA_PANEL, AdwWindow)

/* Signals:
 *   "apply" (TslInputs *)    new inputs, to be loaded. The panel waits for a problem or its end. */

/* `inputs` may have been refused. `part_in_view` is the text of a crop or range, or NULL. */
TslDataPanel *tsl_data_panel_new(GtkWindow *parent, TslInputs *inputs, const TslSettings *settings,
                                 const char *part_in_view);

void tsl_data_panel_show_problem(TslDataPanel *self, const char *text);
