/* What the pointer does in the plots of the model and the posterior. */
#pragma once

#include "common/tsl-panel-view.h"
#include "document/tsl-document.h"

/* Pointing at a node lights it, and a click enlarges what shows it. */
void tsl_model_controls_attach(TslDocument *document, TslPanelView *view);

/* A click starts the run at that place. */
void tsl_posterior_controls_attach(TslDocument *document, TslPanelView *view);

/* Goes on to the next entry of A, in the plots of draws. */
GtkWidget *tsl_entry_button_new(TslDocument *document);
