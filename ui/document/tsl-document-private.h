/* What the files of TslDocument share. */
#pragma once

#include "document/tsl-document.h"
#include "document/tsl-presenter.h"

struct _TslDocument {
    GObject parent_instance;
    TslInputs *inputs;
    TslRun *run; /* NULL while a saved result is all there is */
    TslPresenter *presenter;
    TslScene *scene; /* the presenter's, unless the document is a still */
    TslSettings settings;
    double pace;
    bool pace_rises;
    TslUndoStack undo;
    TslFigurePlan figure;
    size_t n_edits;
    bool continues;
    bool follows_run; /* after a refusal or a move in time: the settings are the run's own */
    bool shows_draws;
    bool is_seeking;
    bool has_left_end; /* so the last snapshot may wrongly say that the run is finished */
    size_t sought;
    bool is_paused; /* as asked for; the run says so only after its present iteration */
};

void tsl_document_emit_changed(TslDocument *self);
/* Takes `marks`. */
TslDocument *tsl_document_new_showing(TslInputs *inputs, TslSnapshot *snapshot, GPtrArray *marks);

/* tsl-document-run.c */
/* A saved result holds no solver, so going on from it means starting again. After an undo the run
 * is made again from its changes. */
TslRun *tsl_document_need_run(TslDocument *self);
void tsl_document_hold_run(TslDocument *self, TslRun *run);

/* tsl-document-undo.c */
/* Call it before every change. `burst` is as for tsl_undo_stack_push(). */
void tsl_document_remember(TslDocument *self, const char *label, bool with_run, const char *burst);
void tsl_document_remember_restart(TslDocument *self);
/* A change that the run has refused is nothing to undo. */
void tsl_document_forget_refused(TslDocument *self);
