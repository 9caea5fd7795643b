/* Saves a window's document as a project, and knows whether anything is unsaved. */
#pragma once

#include "common/tsl-activity.h"
#include "document/tsl-document.h"

#define TSL_TYPE_PROJECT_SAVER (tsl_project_saver_get_type())
G_DECLARE_FINAL_TYPE(TslProjectSaver, tsl_project_saver, TSL, PROJECT_SAVER, GObject)

/* Signals:
 *   "saved" (const char *)    a project has been written to this path.
 *   "settled" ()              after tsl_project_saver_settle(): the work is saved, or has been let
 * go. */

/* The widgets are borrowed. */
TslProjectSaver *tsl_project_saver_new(TslActivity *activity, AdwToastOverlay *toasts);
void tsl_project_saver_set_document(TslProjectSaver *self, TslDocument *document);

bool tsl_project_saver_has_unsaved_work(TslProjectSaver *self);

/* Asks for a path where the project has none yet. */
void tsl_project_saver_save(TslProjectSaver *self);

/* `path` is NULL to ask for one. */
void tsl_project_saver_save_as(TslProjectSaver *self, const char *path);

/* Asks what is to become of the unsaved work. */
void tsl_project_saver_settle(TslProjectSaver *self);
