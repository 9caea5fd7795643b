/* Small things that several widgets need. */
#pragma once

#include <adwaita.h>

#include "plot/canvas/tsl-canvas.h"

#define TSL_TEMPLATE(name) "/app/teasel/Teasel/ui/" name ".ui"

/* The plots' theme that matches the desktop's style and the widget's font. */
TslTheme tsl_widget_theme(GtkWidget *widget);

/* Sets the accessible label. */
void tsl_widget_set_label(gpointer widget, const char *label);

void tsl_widget_set_class(gpointer widget, const char *css_class, bool is_set);
void tsl_box_clear(GtkBox *box);
void tsl_action_set_enabled(GSimpleActionGroup *actions, const char *name, bool is_enabled);

/* For a slider or a number in a pane that scrolls, which would else change as it passes by. */
void tsl_widget_ignore_wheel(gpointer widget);

/* Plain text, aligned to the start. `css_class` may be NULL. */
GtkWidget *tsl_label_new(const char *text, const char *css_class);

/* Shows plain text, in the window's words and wrapped so that none of it is lost. `widget` is a
 * toast overlay, or lies in one. */
void tsl_toast_show(gpointer widget, const char *message);

/* Nothing may be drawn on the image afterwards. NULL if Cairo could not make it. Any thread may
 * call this. */
GdkTexture *tsl_texture_from_image(cairo_surface_t *image);

/* The focus() of an AdwBin that has its own grab_focus(). Without it, Tab would go by way of that,
 * and pass over all that comes before the chosen control. */
gboolean tsl_page_move_focus(GtkWidget *page, GtkDirectionType direction);

/* A flat button that leaves the focus where it is. `label` is its tooltip and its spoken name. */
GtkWidget *tsl_icon_button_new(GType type, const char *icon, const char *label);
