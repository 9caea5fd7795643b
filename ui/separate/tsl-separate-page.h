/* The Separate page: settings, pictures and plots over the run bar. It owns its document, and
 * holds the "run" and "view" actions. */
#pragma once

#include <adwaita.h>

#include "document/tsl-document.h"

#define TSL_TYPE_SEPARATE_PAGE (tsl_separate_page_get_type())
G_DECLARE_FINAL_TYPE(TslSeparatePage, tsl_separate_page, TSL, SEPARATE_PAGE, GtkBox)

GtkWidget *tsl_separate_page_new(TslDocument *document);
TslDocument *tsl_separate_page_get_document(TslSeparatePage *self);
GtkWidget *tsl_separate_page_get_view_bar(TslSeparatePage *self);

void tsl_separate_page_show_panes(TslSeparatePage *self, bool shows_settings, bool shows_plots);
void tsl_separate_page_get_panes(TslSeparatePage *self, bool *shows_settings, bool *shows_plots);
void tsl_separate_page_scroll_to_plot(TslSeparatePage *self, const char *plot_name);

/* As a new text for a crop or a time range of the whole input. */
char *tsl_separate_page_describe_view(TslSeparatePage *self);
