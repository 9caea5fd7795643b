/* Questions to the user. `widget` is any widget of the window that they are for. */
#pragma once

#include <adwaita.h>

typedef struct {
    const char *title;
    GtkFileChooserAction action;
    const char *name; /* suggested for a new file, or NULL */
} TslFileQuestion;

/* Calls `chosen(owner, const char *path)` unless the user declines. The chooser goes with `owner`,
 * which is a GObject. */
void tsl_ask_for_file(gpointer widget, TslFileQuestion question, GCallback chosen, gpointer owner);

/* Shows plain text and Cancel. The caller adds the other responses. */
AdwMessageDialog *tsl_ask(gpointer widget, const char *heading, const char *body);

/* Adds a response that calls `chosen(owner)`, if `owner` is still there. */
void tsl_offer(AdwMessageDialog *dialog, const char *id, const char *label,
               AdwResponseAppearance appearance, GCallback chosen, gpointer owner);
