/* Shows or hides a flap from code. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

/* AdwFlap divides by its width to animate, so one that has yet to be laid out would get a layout of
 * NaN. While unmapped it does not animate. */
static inline void tsl_flap_reveal(AdwFlap *flap, bool is_revealed)
{
    GtkWidget *widget = GTK_WIDGET(flap);
    const bool is_new = gtk_widget_get_mapped(widget) && gtk_widget_get_width(widget) == 0;

    if (is_new)
        gtk_widget_unmap(widget);
    adw_flap_set_reveal_flap(flap, is_revealed);
    if (is_new)
        gtk_widget_map(widget);
}
