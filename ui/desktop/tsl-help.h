/* What tells the user about Teasel itself. */
#pragma once

#include <adwaita.h>

void tsl_help_show_manual(GtkWindow *parent);
void tsl_help_show_shortcuts(GtkWindow *parent);
void tsl_help_show_about(GtkWindow *parent);
