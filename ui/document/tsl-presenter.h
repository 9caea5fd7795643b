/* From a run's snapshots to the scene on screen. The user's choices follow their sources from one
 * snapshot to the next, and flips are applied off the main thread. */
#pragma once

#include "plot/scene/tsl-scene.h"
#include "project/tsl-marks.h"

#define TSL_TYPE_PRESENTER (tsl_presenter_get_type())
G_DECLARE_FINAL_TYPE(TslPresenter, tsl_presenter, TSL, PRESENTER, GObject)

/* Signals:
 *   "changed" ()             the scene has another snapshot or other choices. */

/* Takes `scene`, whose snapshot has no flips yet, and `marks`. */
TslPresenter *tsl_presenter_new(TslScene *scene, GPtrArray *marks);

void tsl_presenter_advance(TslPresenter *self, TslSnapshot *snapshot);
void tsl_presenter_choose(TslPresenter *self, size_t source, TslSourceChoice choice);

/* As in tsl-marks.h. The first are borrowed, the second taken, and the third new. */
GPtrArray *tsl_presenter_get_marks(TslPresenter *self);
void tsl_presenter_set_marks(TslPresenter *self, GPtrArray *marks);
GPtrArray *tsl_presenter_list_dormant(TslPresenter *self);

/* These are borrowed. The snapshot is the latest, without flips, and the choices go with it. */
TslSnapshot *tsl_presenter_get_snapshot(TslPresenter *self);
const TslSourceChoice *tsl_presenter_get_choices(TslPresenter *self);
