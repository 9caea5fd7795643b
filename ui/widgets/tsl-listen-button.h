/* Plays the part in view of a channel or a source. It shows itself only for a signal with an audio
 * rate, and holds the actions "listen.channel", "listen.source" and "listen.stop". */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"
#include "plot/compare/tsl-comparison.h"

#define TSL_TYPE_LISTEN_BUTTON (tsl_listen_button_get_type())
G_DECLARE_FINAL_TYPE(TslListenButton, tsl_listen_button, TSL, LISTEN_BUTTON, GtkBox)

/* Signals:
 *   "moved" (double)    the sample that is being heard, or NaN once none is. */

void tsl_listen_button_bind(TslListenButton *self, TslDocument *document);

/* In place of a document: the channels and true sources of a made-up mixture. */
void tsl_listen_button_set_mixture(TslListenButton *self, TslDataset *mixture);

/* Or else the sources of each run of a comparison. */
void tsl_listen_button_set_comparison(TslListenButton *self, TslComparison *comparison);

/* Without a menu: it plays that source at once. */
GtkWidget *tsl_listen_button_new_for_source(TslDocument *document, size_t source);
