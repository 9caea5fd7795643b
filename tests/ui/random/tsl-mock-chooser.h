/* Stands in for GTK's file chooser, so that no test sees or writes files outside its own folder. */
#pragma once

#include <gtk/gtk.h>

/* The chooser that is waiting for an answer, or NULL. */
GtkFileChooser *tsl_mock_chooser_get_open(void);

/* NULL cancels. */
void tsl_mock_chooser_answer(GFile *file);
