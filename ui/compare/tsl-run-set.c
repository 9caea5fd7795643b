#include "compare/tsl-run-set.h"

#include "common/tsl-option-words.h"

typedef struct {
    TslRunSet *set;
    TslSettings settings; /* that it was started with */
    TslRun *starting;     /* until its first result; then the document has it */
    TslDocument *document;
    TslScene *earlier; /* stays on screen while it starts again */
    char *problem;
    bool is_current; /* it is the model's result */
} Member;

struct _TslRunSet {
    GObject parent_instance;
    TslDocument *model;
    TslEstimate *origin; /* the model's, when it was last taken over; NULL after a load */
    bool is_arranged;    /* by the user, whose runs are to stay */
    GPtrArray *members;
    bool is_paused;
};

G_DEFINE_FINAL_TYPE(TslRunSet, tsl_run_set, G_TYPE_OBJECT)

static void emit_changed(TslRunSet *self)
{
    g_signal_emit_by_name(self, "changed");
}

static Member *member_at(TslRunSet *self, size_t index)
{
    return self->members->pdata[index];
}

static const TslSettings *settings_of(const Member *member)
{
    return member->document ? tsl_document_get_settings(member->document) : &member->settings;
}

static TslRunState state_of(const Member *member)
{
    if (member->document && !member->problem)
        return tsl_document_get_state(member->document);
    return member->starting ? TSL_RUN_PAUSED : TSL_RUN_FAILED;
}

static bool can_go_on(const Member *member)
{
    return state_of(member) == TSL_RUN_PAUSED || state_of(member) == TSL_RUN_PLAYING;
}

static bool is_out_of_line(const Member *member)
{
    return member->document &&
           state_of(member) == (member->set->is_paused ? TSL_RUN_PLAYING : TSL_RUN_PAUSED);
}

static void follow_set(const Member *member)
{
    if (is_out_of_line(member))
        tsl_document_set_paused(member->document, member->set->is_paused);
}

/* A finished run plays again when its settings are edited, but not while the others wait. */
static void on_document_changed(Member *member)
{
    if (tsl_document_count_edits(member->document) > 0) {
        g_clear_pointer(&member->problem, g_free);
        member->is_current = false;
        member->set->is_arranged = true;
    }
    if (member->set->is_paused)
        follow_set(member);
    emit_changed(member->set);
}

static void on_edit_refused(const Member *member, const char *reason)
{
    g_signal_emit_by_name(member->set->model, "refused", reason);
}

/* Takes `document`. */
static void attach(Member *member, TslDocument *document)
{
    member->document = document;
    tsl_document_share_marks(document, member->set->model);
    g_signal_connect_swapped(document, "changed", G_CALLBACK(on_document_changed), member);
    g_signal_connect_swapped(document, "refused", G_CALLBACK(on_edit_refused), member);
    follow_set(member);
}

static void stop_waiting(Member *member)
{
    if (member->starting)
        g_signal_handlers_disconnect_by_data(member->starting, member);
    g_clear_object(&member->starting);
    g_clear_pointer(&member->earlier, tsl_scene_free);
}

static void stop(Member *member)
{
    stop_waiting(member);
    if (member->document)
        g_signal_handlers_disconnect_by_data(member->document, member);
    g_clear_object(&member->document);
    g_clear_pointer(&member->problem, g_free);
}

static void member_free(gpointer member)
{
    stop(member);
    g_free(member);
}

/* The same data, with no choices and other settings. */
static TslInputs *vary_inputs(const TslInputs *model, const TslSettings *settings)
{
    TslInputs *inputs = tsl_inputs_new(tsl_project_new_for(&model->project->request));

    inputs->project->request.settings = *settings;
    inputs->whole = tsl_dataset_ref(model->whole);
    inputs->copy = tsl_dataset_ref(model->copy);
    inputs->rank = model->rank;
    inputs->powers = g_array_ref(model->powers);
    inputs->contrasts = g_array_ref(model->contrasts);
    return inputs;
}

static void on_started(TslRun *run, Member *member)
{
    if (!tsl_run_get_snapshot(run)->result)
        return;

    g_autoptr(TslInputs) inputs =
        vary_inputs(tsl_document_get_inputs(member->set->model), &member->settings);
    TslDocument *document = tsl_document_new(inputs, run);
    stop_waiting(member);
    attach(member, document);
    emit_changed(member->set);
}

static void on_refused(TslRun *run G_GNUC_UNUSED, const GError *error, Member *member)
{
    member->problem = tsl_message_for_window(error->message);
    stop_waiting(member);
    attach(member, tsl_document_fork(member->set->model, &member->settings));
    emit_changed(member->set);
}

static const TslScene *scene_of(const Member *member)
{
    return member->document && !member->problem ? tsl_document_get_scene(member->document)
                                                : member->earlier;
}

static void start(Member *member)
{
    TslScene *earlier = scene_of(member) ? tsl_scene_copy(scene_of(member)) : NULL;

    member->settings = *settings_of(member);
    stop(member);
    member->earlier = earlier;
    member->starting =
        tsl_run_new(tsl_document_get_inputs(member->set->model)->copy, &member->settings);
    g_signal_connect(member->starting, "changed", G_CALLBACK(on_started), member);
    g_signal_connect(member->starting, "refused", G_CALLBACK(on_refused), member);
}

static void add_member(TslRunSet *self, const TslSettings *settings)
{
    Member *member = g_new0(Member, 1);

    member->set = self;
    member->settings = *settings;
    g_ptr_array_add(self->members, member);
    start(member);
}

void tsl_run_set_load(TslRunSet *self, const TslLineUp *line_up, bool is_paused)
{
    g_ptr_array_set_size(self->members, 0);
    g_clear_pointer(&self->origin, tsl_estimate_unref);
    self->is_paused = is_paused;
    for (size_t i = 0; i < line_up->n_runs; i++)
        add_member(self, &line_up->runs[i]);
    emit_changed(self);
}

static TslEstimate *get_model_estimate(TslRunSet *self)
{
    return tsl_document_get_snapshot(self->model)->result->estimate;
}

static void note_origin(TslRunSet *self)
{
    g_clear_pointer(&self->origin, tsl_estimate_unref);
    self->origin = tsl_estimate_ref(get_model_estimate(self));
}

void tsl_run_set_catch_up(TslRunSet *self)
{
    if (self->members->len > 0 && (!self->origin || self->origin == get_model_estimate(self)))
        return;
    note_origin(self);
    if (!self->is_arranged) {
        const TslSettings rival = tsl_line_up_rival(tsl_document_get_snapshot(self->model));

        g_ptr_array_set_size(self->members, 0);
        self->is_paused = false;
        add_member(self, &rival);
    } else if (member_at(self, 0)->is_current) {
        g_ptr_array_remove_index(self->members, 0);
    }
    if (self->members->len < TSL_MOST_RUNS) {
        Member *member = g_new(Member, 1);

        *member = (Member){self, .is_current = true};
        g_ptr_array_insert(self->members, 0, member);
        attach(member, tsl_document_fork(self->model, NULL));
    }
    emit_changed(self);
}

void tsl_run_set_reset(TslRunSet *self)
{
    g_ptr_array_set_size(self->members, 0);
    self->is_arranged = false;
    tsl_run_set_catch_up(self);
}

bool tsl_run_set_can_promote(TslRunSet *self, size_t index)
{
    return tsl_run_set_get_document(self, index) && !member_at(self, index)->problem &&
           !member_at(self, index)->is_current;
}

void tsl_run_set_promote(TslRunSet *self, size_t index)
{
    Member *member = g_ptr_array_steal_index(self->members, (guint)index);

    g_clear_pointer(&self->origin, tsl_estimate_unref);
    member_at(self, 0)->is_current = false;
    g_ptr_array_insert(self->members, 0, member);
    tsl_document_adopt(self->model, member->document);
    stop(member);
    note_origin(self);
    member->is_current = self->is_arranged = true;
    attach(member, tsl_document_fork(self->model, NULL));
    emit_changed(self);
}

void tsl_run_set_add(TslRunSet *self)
{
    g_return_if_fail(self->members->len > 0 && self->members->len < TSL_MOST_RUNS);

    self->is_arranged = true;
    add_member(self, settings_of(member_at(self, self->members->len - 1)));
    emit_changed(self);
}

void tsl_run_set_remove(TslRunSet *self, size_t index)
{
    self->is_arranged = true;
    g_ptr_array_remove_index(self->members, (guint)index);
    emit_changed(self);
}

size_t tsl_run_set_count(TslRunSet *self)
{
    return self->members->len;
}

TslDocument *tsl_run_set_get_document(TslRunSet *self, size_t index)
{
    return index < self->members->len ? member_at(self, index)->document : NULL;
}

void tsl_run_set_settle(TslRunSet *self, size_t index)
{
    TslDocument *document = tsl_run_set_get_document(self, index);

    if (!document || tsl_document_count_edits(document) == 0)
        return;
    start(member_at(self, index));
    emit_changed(self);
}

TslRunState tsl_run_set_get_state(TslRunSet *self)
{
    for (size_t i = 0; i < self->members->len; i++)
        if (can_go_on(member_at(self, i)))
            return self->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
    return TSL_RUN_FINISHED;
}

static void start_all(TslRunSet *self, bool is_paused)
{
    self->is_paused = is_paused;
    for (size_t i = 0; i < self->members->len; i++)
        start(member_at(self, i));
    emit_changed(self);
}

static void set_paused(TslRunSet *self, bool is_paused)
{
    self->is_paused = is_paused;
    for (size_t i = 0; i < self->members->len; i++)
        if (is_out_of_line(member_at(self, i)))
            tsl_document_toggle(member_at(self, i)->document);
    emit_changed(self);
}

void tsl_run_set_toggle(TslRunSet *self)
{
    if (tsl_run_set_get_state(self) == TSL_RUN_FINISHED)
        start_all(self, false);
    else
        set_paused(self, !self->is_paused);
}

void tsl_run_set_step(TslRunSet *self)
{
    set_paused(self, true);
    for (size_t i = 0; i < self->members->len; i++)
        if (member_at(self, i)->document && can_go_on(member_at(self, i)))
            tsl_document_step(member_at(self, i)->document);
}

static size_t iteration_of(const Member *member)
{
    return member->document && !member->problem ? tsl_scene_estimate(scene_of(member))->iteration
                                                : 0;
}

void tsl_run_set_step_back(TslRunSet *self)
{
    size_t furthest = 1;

    set_paused(self, true);
    for (size_t i = 0; i < self->members->len; i++)
        furthest = MAX(furthest, iteration_of(member_at(self, i)));
    for (size_t i = 0; i < self->members->len; i++)
        if (iteration_of(member_at(self, i)) == furthest)
            tsl_document_back(member_at(self, i)->document);
}

void tsl_run_set_restart(TslRunSet *self)
{
    start_all(self, true);
}

TslComparison *tsl_run_set_compare(TslRunSet *self, const TslView *view)
{
    TslComparedRun runs[TSL_MOST_RUNS] = {0};

    for (size_t i = 0; i < self->members->len; i++) {
        const Member *member = member_at(self, i);

        runs[i].settings = *settings_of(member);
        runs[i].scene = (TslScene *)scene_of(member);
        runs[i].problem = member->problem;
        runs[i].is_current = member->is_current;
    }
    /* Where the truth is known, it gives the order. */
    const TslScene *model = tsl_document_get_scene(self->model);
    const bool leads =
        model->snapshot->state == TSL_RUN_FINISHED && !tsl_scene_dataset(model)->truth;
    return tsl_comparison_new(tsl_document_get_inputs(self->model)->copy, leads ? model : NULL,
                              runs, self->members->len, view);
}

static void tsl_run_set_finalize(GObject *object)
{
    TslRunSet *self = TSL_RUN_SET(object);

    g_ptr_array_unref(self->members);
    g_clear_pointer(&self->origin, tsl_estimate_unref);
    g_object_unref(self->model);
    G_OBJECT_CLASS(tsl_run_set_parent_class)->finalize(object);
}

static void tsl_run_set_class_init(TslRunSetClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_run_set_finalize;
    g_signal_new("changed", TSL_TYPE_RUN_SET, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void tsl_run_set_init(TslRunSet *self)
{
    self->members = g_ptr_array_new_with_free_func(member_free);
}

static void share_marks(TslRunSet *self)
{
    for (size_t i = 0; i < self->members->len; i++)
        if (member_at(self, i)->document)
            tsl_document_share_marks(member_at(self, i)->document, self->model);
}

TslRunSet *tsl_run_set_new(TslDocument *model)
{
    TslRunSet *self = g_object_new(TSL_TYPE_RUN_SET, NULL);

    self->model = g_object_ref(model);
    tsl_document_watch(model, G_CALLBACK(share_marks), self);
    return self;
}
