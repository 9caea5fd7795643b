/* From a run's snapshots to the scene on screen. The user's choices follow their sources from one
 * snapshot to the next, and flips are applied off the main thread. */
#pragma once

#include "plot/scene/tsl-scene.h"

#define TSL_TYPE_PRESENTER (tsl_presenter_get_type())
G_DECLARE_FINAL_TYPE(TslPresenter, tsl_presenter, TSL, PRESENTER, GObject)

/* Signals:
 *   "changed" ()             the scene has another snapshot or other choices.
 *   "lost" (const char *)    why the choices were dropped. */

/* Takes `scene`, whose snapshot has no flips yet. */
TslPresenter *tsl_presenter_new(TslScene *scene, const TslSourceChoice *choices);

void tsl_presenter_advance(TslPresenter *self, TslSnapshot *snapshot);
void tsl_presenter_choose(TslPresenter *self, size_t source, TslSourceChoice choice);

/* Takes over the choices of a run on other data, to give them to the sources that come back. */
void tsl_presenter_inherit(TslPresenter *self, TslPresenter *earlier);

/* These are borrowed. The snapshot is the latest, without flips, and the choices go with it. */
TslSnapshot *tsl_presenter_get_snapshot(TslPresenter *self);
const TslSourceChoice *tsl_presenter_get_choices(TslPresenter *self);
