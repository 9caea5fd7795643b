/* The window: Home, with the gallery, the Mixer and the Priors; and the views of what is open. */
#pragma once

#include <adwaita.h>

#include "examples/tsl-example.h"
#include "export/tsl-export-menu.h"
#include "shell/tsl-opener.h"
#include "shell/tsl-project-saver.h"
#include "shell/tsl-tutor.h"

#define TSL_TYPE_WINDOW (tsl_window_get_type())
G_DECLARE_FINAL_TYPE(TslWindow, tsl_window, TSL, WINDOW, AdwApplicationWindow)

/* What opens, saves, exports and teaches for a window. */
typedef struct {
    TslOpener *opener;
    TslProjectSaver *saver;
    TslExportMenu *export_menu;
    GMenu *recent_menu; /* empty, for tsl_recent_attach() */
    TslTutor *tutor;
} TslWindowParts;

TslWindow *tsl_window_new(GtkApplication *application);

/* These return at once, and ask about unsaved work. What is open stays so until the new data are
 * ready to run. */
void tsl_window_open_files(TslWindow *self, GListModel *files);
void tsl_window_open_inputs(TslWindow *self, TslInputs *inputs);
void tsl_window_open_example(TslWindow *self, const TslExample *example);

/* `name` is "gallery", "mixer" or "priors", or, once something is open, "separate", "review" or
 * "compare". The property "page" and the action "win.page" hold the same name. */
void tsl_window_show_page(TslWindow *self, const char *name);

/* The widget of such a page, or with NULL of the one that is shown. NULL where it needs something
 * to be open. */
GtkWidget *tsl_window_get_page(TslWindow *self, const char *name);

/* The action "win.present" switches it. */
bool tsl_window_is_presenting(TslWindow *self);

/* NULL until something has been opened. */
TslDocument *tsl_window_get_document(TslWindow *self);

const TslWindowParts *tsl_window_get_parts(TslWindow *self);
