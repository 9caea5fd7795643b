/* What every panel view offers by its context menu and by keys: Copy, and Export. A view that is
 * not focusable offers neither. */
#pragma once

#include <gtk/gtk.h>

/* For the panel view's class, and for each instance. */
void tsl_panel_menu_install(GtkWidgetClass *widget_class);
void tsl_panel_menu_attach(GtkWidget *view);

/* The popover that is the view's only child, or NULL before it is first shown. */
static inline GtkWidget *tsl_panel_menu_of(GtkWidget *view)
{
    return gtk_widget_get_first_child(view);
}
