/* Saves a window's document as a project, and knows whether anything is unsaved. */
#pragma once

#include "common/tsl-activity.h"
#include "document/tsl-document.h"

#define TSL_TYPE_KEEPER (tsl_keeper_get_type())
G_DECLARE_FINAL_TYPE(TslKeeper, tsl_keeper, TSL, KEEPER, GObject)

/* Signals:
 *   "saved" (const char *)    a project has been written to this path.
 *   "settled" ()              after tsl_keeper_settle(): the work is saved, or has been let go. */

/* The widgets are borrowed. */
TslKeeper *tsl_keeper_new(TslActivity *activity, AdwToastOverlay *toasts);
void tsl_keeper_set_document(TslKeeper *self, TslDocument *document);

bool tsl_keeper_has_unsaved_work(TslKeeper *self);

/* Asks for a path where the project has none yet. */
void tsl_keeper_save(TslKeeper *self);

/* `path` is NULL to ask for one. */
void tsl_keeper_save_as(TslKeeper *self, const char *path);

/* Asks what is to become of the unsaved work. */
void tsl_keeper_settle(TslKeeper *self);
