#include "document/tsl-document.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "document/tsl-presenter.h"
#include "methods/tsl-methods.h"
#include "plot/scene/tsl-first-view.h"
#include "settings/tsl-given-mixing.h"

/* Iterations after which a rising pace has doubled. */
#define DOUBLING_ITERATIONS 40.0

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

G_DEFINE_FINAL_TYPE(TslDocument, tsl_document, G_TYPE_OBJECT)

static void emit_changed(TslDocument *self)
{
    g_signal_emit_by_name(self, "changed");
}

static void emit_refused(TslDocument *self, const char *reason)
{
    g_signal_emit_by_name(self, "refused", reason);
}

static void on_run_progressed(TslDocument *self, const char *text)
{
    g_signal_emit_by_name(self, "progressed", text);
}

static void raise_pace(TslDocument *self, const TslSnapshot *snapshot)
{
    const size_t now = snapshot->result->estimate->iteration;
    const size_t changed =
        g_array_index(snapshot->changes, TslChange, snapshot->changes->len - 1).iteration;
    const double age = (double)(now < changed ? now : now - changed) / DOUBLING_ITERATIONS;

    tsl_run_set_pace(self->run, self->pace * (1 + age * age));
}

static void on_run_changed(TslDocument *self)
{
    TslSnapshot *snapshot = tsl_run_get_snapshot(self->run);

    if (self->pace_rises && snapshot->result && snapshot->changes &&
        snapshot->state == TSL_RUN_PLAYING)
        raise_pace(self, snapshot);

    if (self->follows_run && snapshot->result)
        self->settings = snapshot->requested;
    if (!snapshot->result || snapshot->result->estimate->iteration == self->sought)
        self->is_seeking = false;
    self->has_left_end = self->is_seeking;
    if (snapshot->result)
        tsl_presenter_advance(self->presenter, snapshot);
    else
        emit_changed(self);
}

static bool settings_agree(const TslSettings *a, const TslSettings *b)
{
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (!tsl_settings_agree(a, b, id))
            return false;
    return a->painting == b->painting;
}

static void on_run_refused(TslDocument *self, const GError *error)
{
    const TslWorkState *before = tsl_undo_stack_peek(&self->undo, TSL_UNDO);

    /* A change that never happened is nothing to undo. */
    if (before && before->snapshot && before->inputs == self->inputs &&
        before->snapshot->changes == tsl_run_get_snapshot(self->run)->changes)
        tsl_work_state_free(tsl_undo_stack_swap(&self->undo, TSL_UNDO, NULL));
    self->follows_run = true;
    on_run_changed(self);
    emit_refused(self, error->message);
}

static void adopt_run(TslDocument *self, TslRun *run)
{
    self->run = g_object_ref(run);
    g_signal_connect_object(run, "changed", G_CALLBACK(on_run_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "progressed", G_CALLBACK(on_run_progressed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "refused", G_CALLBACK(on_run_refused), self, G_CONNECT_SWAPPED);
}

/* Takes `run`. */
static void start_run(TslDocument *self, TslRun *run)
{
    adopt_run(self, run);
    tsl_run_set_pace(run, self->pace);
    g_object_unref(run);
}

/* A saved result holds no solver, so going on from it means starting again. After an undo the run
 * is made again from its changes. */
static TslRun *need_run(TslDocument *self)
{
    TslSnapshot *snapshot = tsl_presenter_get_snapshot(self->presenter);

    if (!self->run)
        start_run(self, snapshot->changes ? tsl_run_resume(snapshot)
                                          : tsl_run_new(self->inputs->copy, &self->settings));
    return self->run;
}

static TslWorkState *capture(TslDocument *self, const char *label, bool with_run)
{
    const TslWorkState state = {
        g_intern_string(label),
        tsl_inputs_ref(self->inputs),
        g_ptr_array_ref(tsl_presenter_get_marks(self->presenter)),
        self->settings,
        with_run ? tsl_snapshot_ref(tsl_presenter_get_snapshot(self->presenter)) : NULL,
        self->is_paused,
    };

    return g_memdup2(&state, sizeof state);
}

/* Call it before every change. `burst` is as for tsl_undo_stack_push(). */
static void remember(TslDocument *self, const char *label, bool with_run, const char *burst)
{
    self->n_edits++;
    tsl_undo_stack_push(&self->undo, capture(self, label, with_run), burst);
}

static void tsl_document_finalize(GObject *object)
{
    TslDocument *self = TSL_DOCUMENT(object);

    g_clear_object(&self->run);
    if (!self->presenter)
        tsl_scene_free(self->scene);
    g_clear_object(&self->presenter);
    tsl_undo_stack_clear(&self->undo);
    g_clear_pointer(&self->inputs, tsl_inputs_unref);
    G_OBJECT_CLASS(tsl_document_parent_class)->finalize(object);
}

static void tsl_document_class_init(TslDocumentClass *klass)
{
    const GType type = G_TYPE_FROM_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_document_finalize;
    g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("view-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("pointed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("progressed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
    g_signal_new("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void tsl_document_init(TslDocument *self G_GNUC_UNUSED)
{
}

/* Takes `marks`. */
static TslDocument *document_new(TslInputs *inputs, TslSnapshot *snapshot, GPtrArray *marks)
{
    TslDocument *self = g_object_new(TSL_TYPE_DOCUMENT, NULL);

    self->inputs = tsl_inputs_ref(inputs);
    self->scene = tsl_scene_new(snapshot);
    self->scene->powers = g_array_ref(inputs->powers);
    if (snapshot->result->dataset != inputs->whole)
        tsl_scene_set_events(self->scene, inputs->whole,
                             inputs->project->request.preparation.range.start);
    tsl_scene_choose_first_view(self->scene);
    self->presenter = tsl_presenter_new(self->scene, marks);
    self->settings = inputs->project->request.settings;
    self->is_paused = snapshot->state == TSL_RUN_PAUSED;
    g_signal_connect_object(self->presenter, "changed", G_CALLBACK(emit_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}

TslDocument *tsl_document_new(TslInputs *inputs, TslRun *run)
{
    g_autoptr(TslSnapshot) snapshot = run ? tsl_snapshot_ref(tsl_run_get_snapshot(run))
                                          : tsl_snapshot_of_project(inputs->project);
    g_autoptr(GPtrArray) marks = tsl_marks_new(snapshot->result, inputs->project->choices);
    TslDocument *self =
        document_new(inputs, snapshot, tsl_marks_join(inputs->project->dormant, marks));

    tsl_looks_read(inputs->project->looks, self->scene, &self->figure);
    self->is_paused |= run != NULL;
    if (run)
        adopt_run(self, run);
    return self;
}

TslDocument *tsl_document_fork(TslDocument *model, const TslSettings *settings)
{
    TslDocument *self = document_new(model->inputs, tsl_presenter_get_snapshot(model->presenter),
                                     g_ptr_array_ref(tsl_presenter_get_marks(model->presenter)));

    self->settings = settings ? *settings : tsl_presenter_get_snapshot(model->presenter)->requested;
    self->is_paused = tsl_document_get_state(model) != TSL_RUN_FINISHED;
    return self;
}

TslDocument *tsl_document_new_still(TslScene *scene)
{
    TslDocument *self = g_object_new(TSL_TYPE_DOCUMENT, NULL);

    self->scene = scene;
    return self;
}

void tsl_document_replace_scene(TslDocument *self, TslScene *scene)
{
    g_return_if_fail(!self->presenter);

    tsl_scene_free(self->scene);
    self->scene = scene;
    emit_changed(self);
}

TslInputs *tsl_document_get_inputs(TslDocument *self)
{
    return self->inputs;
}

TslProject *tsl_document_to_project(TslDocument *self)
{
    const TslSnapshot *snapshot = tsl_presenter_get_snapshot(self->presenter);
    TslProject *project = tsl_project_new_for(&self->inputs->project->request);

    project->request.settings = self->settings;
    project->result = tsl_result_ref(snapshot->result);
    project->is_on_copy = snapshot->result->dataset != self->inputs->whole;
    for (size_t i = 0; i < snapshot->history->len; i++)
        g_ptr_array_add(project->history, tsl_estimate_ref(snapshot->history->pdata[i]));
    memcpy(project->choices, tsl_presenter_get_choices(self->presenter), sizeof project->choices);
    g_ptr_array_unref(project->dormant);
    project->dormant = tsl_document_list_dormant(self);
    project->looks = tsl_looks_write(&self->scene->view, &self->figure);
    return project;
}

TslFigurePlan *tsl_document_get_figure(TslDocument *self)
{
    return &self->figure;
}

size_t tsl_document_count_edits(TslDocument *self)
{
    return self->n_edits;
}

TslSourceChoice tsl_document_get_choice(TslDocument *self, size_t source)
{
    return tsl_presenter_get_choices(self->presenter)[source];
}

void tsl_document_set_choice(TslDocument *self, size_t source, TslSourceChoice choice)
{
    const bool renames = choice.name != tsl_document_get_choice(self, source).name;
    g_autofree char *label =
        g_strdup_printf(renames ? _("Name of source %zu") : _("Mark on source %zu"), source + 1);

    tsl_document_change_choice(self, source, choice, label, renames);
}

void tsl_document_change_choice(TslDocument *self, size_t source, TslSourceChoice choice,
                                const char *label, bool is_typed)
{
    remember(self, label, false, is_typed ? g_intern_string(label) : NULL);
    tsl_presenter_choose(self->presenter, source, choice);
}

GPtrArray *tsl_document_list_dormant(TslDocument *self)
{
    return tsl_presenter_list_dormant(self->presenter);
}

void tsl_document_share_marks(TslDocument *self, TslDocument *model)
{
    GPtrArray *marks = tsl_presenter_get_marks(model->presenter);

    if (marks != tsl_presenter_get_marks(self->presenter))
        tsl_presenter_set_marks(self->presenter, g_ptr_array_ref(marks));
}

static void take_over(TslDocument *self, TslDocument *earlier)
{
    self->undo = earlier->undo;
    earlier->undo = (TslUndoStack){0};
    self->n_edits = earlier->n_edits;
    self->figure = earlier->figure;
    self->continues = true;
}

void tsl_document_continue(TslDocument *self, TslDocument *earlier)
{
    remember(earlier, _("Data"), true, NULL);
    take_over(self, earlier);
    tsl_document_share_marks(self, earlier);
}

bool tsl_document_continues(TslDocument *self)
{
    return self->continues;
}

void tsl_document_set_pace(TslDocument *self, double iterations_per_second)
{
    self->pace = iterations_per_second;
    self->pace_rises = false;
    if (self->run)
        tsl_run_set_pace(self->run, iterations_per_second);
}

void tsl_document_set_rising_pace(TslDocument *self, double iterations_per_second)
{
    tsl_document_set_pace(self, iterations_per_second);
    self->pace_rises = true;
}

TslRunState tsl_document_get_state(TslDocument *self)
{
    const TslRunState state =
        (self->run ? tsl_run_get_snapshot(self->run) : tsl_presenter_get_snapshot(self->presenter))
            ->state;

    if ((state == TSL_RUN_FINISHED && !self->has_left_end) || state == TSL_RUN_FAILED)
        return state;
    return self->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
}

static void set_paused(TslDocument *self, bool is_paused)
{
    self->is_paused = is_paused;
    self->is_seeking = false;
    if (is_paused)
        tsl_run_pause(need_run(self));
    else
        tsl_run_play(need_run(self));
    emit_changed(self);
}

void tsl_document_toggle(TslDocument *self)
{
    if (tsl_document_get_state(self) != TSL_RUN_FINISHED) {
        set_paused(self, !self->is_paused);
    } else if (tsl_document_get_timeline(self).can_move) {
        tsl_document_seek(self, 0);
        set_paused(self, false);
    } else {
        tsl_document_restart(self);
    }
}

const char *tsl_document_get_undo_label(TslDocument *self, TslUndoWay way)
{
    const TslWorkState *state = tsl_undo_stack_peek(&self->undo, way);

    return state ? state->label : NULL;
}

/* Shows the earlier result at once. Its run is made again only when it is to go on. */
static void restore_run(TslDocument *self, const TslWorkState *state)
{
    if (self->run)
        g_signal_handlers_disconnect_by_data(self->run, self);
    g_clear_object(&self->run);
    self->settings = state->settings;
    self->is_paused = state->is_paused;
    self->follows_run = self->is_seeking = self->has_left_end = self->shows_draws = false;
    tsl_presenter_advance(self->presenter, state->snapshot);

    const bool is_answered = settings_agree(&state->settings, &state->snapshot->requested);
    if (!is_answered)
        tsl_run_configure(need_run(self), &self->settings);
    if (!is_answered || tsl_document_get_state(self) == TSL_RUN_PLAYING)
        set_paused(self, state->is_paused);
}

void tsl_document_adopt(TslDocument *self, TslDocument *other)
{
    g_autoptr(TslWorkState) state = capture(other, NULL, true);

    remember(self, _("Result from Compare"), true, NULL);
    restore_run(self, state);
}

TslDocument *tsl_document_undo(TslDocument *self, TslUndoWay way)
{
    const TslWorkState *next = tsl_undo_stack_peek(&self->undo, way);

    if (!next)
        return g_object_ref(self);

    g_autoptr(TslWorkState) state =
        tsl_undo_stack_swap(&self->undo, way, capture(self, next->label, next->snapshot != NULL));
    TslDocument *shown = state->inputs == self->inputs || !state->snapshot
                             ? g_object_ref(self)
                             : document_new(state->inputs, state->snapshot, tsl_marks_new_empty());

    self->n_edits++;
    if (shown != self)
        take_over(shown, self);
    if (state->snapshot)
        restore_run(shown, state);
    tsl_presenter_set_marks(shown->presenter, g_ptr_array_ref(state->marks));
    return shown;
}

void tsl_document_step(TslDocument *self)
{
    tsl_run_step(need_run(self));
    set_paused(self, true);
}

void tsl_document_step_part(TslDocument *self)
{
    tsl_run_step_part(need_run(self));
    set_paused(self, true);
}

void tsl_document_back(TslDocument *self)
{
    tsl_document_seek(self, MAX(tsl_document_get_timeline(self).iteration, 1) - 1);
}

void tsl_document_seek(TslDocument *self, size_t iteration)
{
    const TslTimelineState timeline = tsl_document_get_timeline(self);

    if (!timeline.can_move)
        return;
    self->sought = MIN(iteration, timeline.last);
    self->is_paused = self->is_seeking = self->has_left_end = self->follows_run = true;
    tsl_run_seek(need_run(self), self->sought);
    emit_changed(self);
}

TslTimelineState tsl_document_get_timeline(TslDocument *self)
{
    const TslSnapshot *snapshot = tsl_presenter_get_snapshot(self->presenter);

    return (TslTimelineState){
        .iteration = self->is_seeking ? self->sought : snapshot->result->estimate->iteration,
        .last = snapshot->last_iteration,
        .part = snapshot->part,
        .can_move = snapshot->changes != NULL,
        .is_seeking = self->is_seeking,
        .shows_draws = self->shows_draws,
    };
}

void tsl_document_show_draws(TslDocument *self, bool shows_draws)
{
    self->shows_draws = shows_draws;
    tsl_run_show_draws(need_run(self), shows_draws);
    emit_changed(self);
}

void tsl_document_restart(TslDocument *self)
{
    const bool is_paused = tsl_document_get_state(self) == TSL_RUN_PAUSED;
    const TslWorkState *before = tsl_undo_stack_peek(&self->undo, TSL_UNDO);

    /* Straight after a change of the settings, the two are one. */
    if (!before || before->snapshot != tsl_presenter_get_snapshot(self->presenter))
        tsl_undo_stack_push(&self->undo, capture(self, _("Restart"), true), NULL);
    if (self->run)
        tsl_run_restart(self->run);
    else
        start_run(self, tsl_run_new(self->inputs->copy, &self->settings));
    set_paused(self, is_paused);
}

const TslSnapshot *tsl_document_get_snapshot(TslDocument *self)
{
    return tsl_presenter_get_snapshot(self->presenter);
}

const TslScene *tsl_document_get_scene(TslDocument *self)
{
    return self->scene;
}

void tsl_document_set_view(TslDocument *self, const TslView *view)
{
    self->scene->view = *view;
    g_signal_emit_by_name(self, "view-changed");
}

void tsl_document_point_at(TslDocument *self, size_t site)
{
    if (self->scene->view.probe.is_fixed ||
        (self->scene->view.probe.width > 0 && site == self->scene->view.probe.site))
        return;
    self->scene->view.probe = (TslProbe){site, 1, .height = 1};
    g_signal_emit_by_name(self, "pointed");
}

const TslSettings *tsl_document_get_settings(TslDocument *self)
{
    return &self->settings;
}

static void configure(TslDocument *self, const TslSettings *settings)
{
    const bool is_paused = tsl_document_get_state(self) == TSL_RUN_PAUSED;
    TslRun *run = need_run(self);

    self->follows_run = false;
    self->settings = *settings;
    tsl_run_configure(run, &self->settings);
    set_paused(self, is_paused);
}

void tsl_document_change_settings(TslDocument *self, const TslSettings *settings, const char *label)
{
    remember(self, label, true, NULL);
    configure(self, settings);
}

void tsl_document_set_settings(TslDocument *self, const TslSettings *settings)
{
    tsl_document_change_settings(self, settings, _("Settings"));
}

/* Another K finds other classes, unless strokes hold them, so their names would mislead. */
static void forget_classes(TslDocument *self)
{
    TslSourceChoice choice = tsl_document_get_choice(self, 0);

    if (!tsl_classes_are_chosen(choice.classes))
        return;
    memset(choice.classes, 0, sizeof choice.classes);
    tsl_presenter_choose(self->presenter, 0, choice);
}

void tsl_document_set_setting(TslDocument *self, TslSettingId id, size_t source, double value)
{
    const TslEstimate *shown = tsl_scene_estimate(self->scene);
    TslSettings settings = self->settings;

    tsl_settings_set(&settings, id, source, value);
    if (id == TSL_SETTING_START && settings.start == TSL_START_GIVEN)
        tsl_settings_start_from(&settings, shown->n_channels, shown->n_sources, shown->mixing);
    /* A given A is for one number of sources. */
    if (id == TSL_SETTING_SOURCES && settings.start == TSL_START_GIVEN &&
        value != (double)shown->n_sources)
        settings.start = TSL_START_AUTO;
    /* One slide or run of clicks is one change. */
    remember(self, _(tsl_setting_info(id)->label), true,
             tsl_setting_info(id)->choices ? NULL
                                           : g_intern_static_string(tsl_setting_info(id)->name));
    if (id == TSL_SETTING_CLASSES && !settings.painting &&
        value != tsl_document_resolve_setting(self, id, source))
        forget_classes(self);
    configure(self, &settings);
}

double tsl_document_resolve_setting(TslDocument *self, TslSettingId id, size_t source)
{
    const TslResult *result = tsl_scene_result(self->scene);
    const double asked = tsl_settings_get(&self->settings, id, source);
    double sum = 0;

    if (asked != TSL_AUTO)
        return asked;
    if (source != TSL_ALL_SOURCES)
        return tsl_settings_get(&result->settings, id, source);
    for (size_t each = 0; each < result->estimate->n_sources; each++)
        sum += tsl_settings_get(&result->settings, id, each);
    return sum / (double)result->estimate->n_sources;
}

const TslChoice *tsl_document_resolve_choice(TslDocument *self, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double value = tsl_document_resolve_setting(self, id, 0);

    return value >= 0 && value <= info->max ? &info->choices[(size_t)value] : NULL;
}

bool tsl_document_setting_applies(TslDocument *self, TslSettingId id)
{
    TslSettings settings = self->settings;

    if (id == TSL_SETTING_LOCK_SPECTRA && !self->inputs->whole->spectra)
        return false;
    /* What Auto made of these two decides which other settings count. */
    if (id != TSL_SETTING_NON_NEGATIVE)
        settings.is_non_negative =
            (int)tsl_document_resolve_setting(self, TSL_SETTING_NON_NEGATIVE, 0);
    if (id != TSL_SETTING_SHARED_LABELS)
        settings.shares_labels =
            (int)tsl_document_resolve_setting(self, TSL_SETTING_SHARED_LABELS, 0);
    if (tsl_scene_is_room(self->scene))
        settings.is_room = true;
    if (id == (self->inputs->whole->grid.kind == TSL_KIND_IMAGE ? TSL_SETTING_ROOM
                                                                : TSL_SETTING_REGISTER))
        return false;
    /* A domain that the user has set narrows Auto's choice of prior, so it stays within reach. */
    if (id != TSL_SETTING_DOMAIN || settings.domain == TSL_DOMAIN_AUTO)
        settings.prior = (TslPrior)tsl_document_resolve_setting(self, TSL_SETTING_PRIOR, 0);
    return tsl_settings_applies(&settings, id);
}

const char *tsl_document_refusal(TslDocument *self, TslSettingId id, double value)
{
    TslSettings settings = self->settings;

    tsl_settings_set(&settings, id, TSL_ALL_SOURCES, value);
    return tsl_settings_refusal(&settings, tsl_scene_dataset(self->scene)->grid.kind);
}

void tsl_document_watch(TslDocument *self, GCallback update, gpointer object)
{
    g_signal_connect_object(self, "changed", update, object, G_CONNECT_SWAPPED);
    ((void (*)(gpointer))update)(object);
}
