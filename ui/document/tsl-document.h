/* What is open in a window: a run, the settings that were asked of it, and the scene on screen.
 * Widgets watch it and change it, and need not know of each other. A page owns its document, and
 * the widgets inside the page borrow it. Main thread only. */
#pragma once

#include "document/tsl-inputs.h"
#include "document/tsl-undo.h"
#include "plot/figure/tsl-looks.h"

#define TSL_TYPE_DOCUMENT (tsl_document_get_type())
G_DECLARE_FINAL_TYPE(TslDocument, tsl_document, TSL, DOCUMENT, GObject)

/* Signals:
 *   "changed" ()                 the snapshot, the state or the settings are new.
 *   "view-changed" ()            only the view is.
 *   "pointed" ()                 only the view's probe is, as it follows the pointer.
 *   "progressed" (const char *)  how far the run has come since the snapshot.
 *   "refused" (const char *)     why the settings went back. */

/* `run` was made from the loaded `inputs`, is paused, and has a result. It is NULL where they come
 * from a saved project, whose result is then shown. */
TslDocument *tsl_document_new(TslInputs *inputs, TslRun *run);

/* The same data, result and marks, to go on from in another way. `settings` are those to go on with
 * once one is changed; NULL for the result's own. */
TslDocument *tsl_document_fork(TslDocument *model, const TslSettings *settings);

/* Takes the run of `other`, which has the same data, in place of its own. That can be undone. */
void tsl_document_adopt(TslDocument *self, TslDocument *other);

/* A still has only a scene and its view: no inputs, run, settings or choices. These take `scene`.
 */
TslDocument *tsl_document_new_still(TslScene *scene);
void tsl_document_replace_scene(TslDocument *self, TslScene *scene);

/* Borrowed. */
TslInputs *tsl_document_get_inputs(TslDocument *self);

/* A new project of the work as it stands. */
TslProject *tsl_document_to_project(TslDocument *self);

/* Borrowed, and for the figure's dialog to change. A project keeps it. */
TslFigurePlan *tsl_document_get_figure(TslDocument *self);

/* How often a setting or a choice has been changed. */
size_t tsl_document_count_edits(TslDocument *self);

TslSourceChoice tsl_document_get_choice(TslDocument *self, size_t source);
void tsl_document_set_choice(TslDocument *self, size_t source, TslSourceChoice choice);
/* The same, with a translated label for Undo, which takes back what `is_typed` in one piece. */
void tsl_document_change_choice(TslDocument *self, size_t source, TslSourceChoice choice,
                                const char *label, bool is_typed);

/* A new array of the TslMark whose sources are gone. */
GPtrArray *tsl_document_list_dormant(TslDocument *self);
void tsl_document_share_marks(TslDocument *self, TslDocument *model);

/* For revised data: takes over the marks of `earlier` and what can be undone, itself included. */
void tsl_document_continue(TslDocument *self, TslDocument *earlier);
bool tsl_document_continues(TslDocument *self);

/* What would be undone or redone, translated; NULL for nothing. */
const char *tsl_document_get_undo_label(TslDocument *self, TslUndoWay way);
/* Returns a new reference to the document to show: itself, unless the change was of the data. */
TslDocument *tsl_document_undo(TslDocument *self, TslUndoWay way);

/* Playing or paused as soon as that is asked for, however long an iteration takes. */
TslRunState tsl_document_get_state(TslDocument *self);

/* Plays, or halts the engine where it is. A finished run is played again from its beginning, and
 * keeps its timeline. */
void tsl_document_toggle(TslDocument *self);
/* A pause that lets the engine finish what it was asked for. */
void tsl_document_set_paused(TslDocument *self, bool is_paused);
void tsl_document_step(TslDocument *self);
void tsl_document_step_part(TslDocument *self);
void tsl_document_restart(TslDocument *self);
void tsl_document_set_pace(TslDocument *self, double iterations_per_second);
/* That pace at the start and after each change, and then ever faster, so that what happens is seen
 * and a long run is not waited for. */
void tsl_document_set_rising_pace(TslDocument *self, double iterations_per_second);

/* As asked for, however long the run takes to get there. */
typedef struct {
    size_t iteration, last;
    TslIterationPart part;
    bool can_move; /* a saved result has no earlier moments */
    bool is_seeking;
    bool shows_draws;
} TslTimelineState;

TslTimelineState tsl_document_get_timeline(TslDocument *self);

/* These pause, and the settings become what they were at that iteration. */
void tsl_document_seek(TslDocument *self, size_t iteration);
void tsl_document_back(TslDocument *self);

/* For Gibbs sampling: the present draw instead of the running mean. */
void tsl_document_show_draws(TslDocument *self, bool shows_draws);

/* These are borrowed until the next signal. The snapshot is the latest, without flips. */
const TslSnapshot *tsl_document_get_snapshot(TslDocument *self);
const TslScene *tsl_document_get_scene(TslDocument *self);
void tsl_document_set_view(TslDocument *self, const TslView *view);
/* Moves the view's probe there, unless that is fixed. */
void tsl_document_point_at(TslDocument *self, size_t site);

/* As asked for, so they may hold TSL_AUTO. */
const TslSettings *tsl_document_get_settings(TslDocument *self);
void tsl_document_set_settings(TslDocument *self, const TslSettings *settings);
/* The same, with a translated label for Undo. */
void tsl_document_change_settings(TslDocument *self, const TslSettings *settings,
                                  const char *label);

/* The start TSL_START_GIVEN is given the A that is on screen. */
void tsl_document_set_setting(TslDocument *self, TslSettingId id, size_t source, double value);

/* The value in force: for TSL_AUTO, what was chosen; for TSL_ALL_SOURCES, the mean of that. */
double tsl_document_resolve_setting(TslDocument *self, TslSettingId id, size_t source);

/* The same for a choice; NULL where none of those on offer is in force. */
const TslChoice *tsl_document_resolve_choice(TslDocument *self, TslSettingId id);

/* Whether the setting has any effect under the prior in force, which Auto may have chosen. */
bool tsl_document_setting_applies(TslDocument *self, TslSettingId id);

/* Why this value does not go with the other settings, translated; NULL when it does. */
const char *tsl_document_refusal(TslDocument *self, TslSettingId id, double value);

/* Calls `update(object)` now, and on "changed" for as long as `object` lives. */
void tsl_document_watch(TslDocument *self, GCallback update, gpointer object);
