#include "document/tsl-document.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "document/tsl-document-private.h"
#include "plot/scene/tsl-first-view.h"

G_DEFINE_FINAL_TYPE(TslDocument, tsl_document, G_TYPE_OBJECT)

void tsl_document_emit_changed(TslDocument *self)
{
    g_signal_emit_by_name(self, "changed");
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

TslDocument *tsl_document_new_showing(TslInputs *inputs, TslSnapshot *snapshot, GPtrArray *marks)
{
    TslDocument *self = g_object_new(TSL_TYPE_DOCUMENT, NULL);

    self->inputs = tsl_inputs_ref(inputs);
    self->scene = tsl_scene_new_measured(snapshot, inputs->contrasts);
    self->scene->powers = g_array_ref(inputs->powers);
    if (snapshot->result->dataset != inputs->whole)
        tsl_scene_set_events(self->scene, inputs->whole,
                             inputs->project->request.preparation.range.start);
    tsl_scene_choose_first_view(self->scene);
    self->presenter = tsl_presenter_new(self->scene, marks);
    self->settings = inputs->project->request.settings;
    self->is_paused = snapshot->state == TSL_RUN_PAUSED;
    g_signal_connect_object(self->presenter, "changed", G_CALLBACK(tsl_document_emit_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}

TslDocument *tsl_document_new(TslInputs *inputs, TslRun *run)
{
    g_autoptr(TslSnapshot) snapshot = run ? tsl_snapshot_ref(tsl_run_get_snapshot(run))
                                          : tsl_snapshot_of_project(inputs->project);
    g_autoptr(GPtrArray) marks = tsl_marks_new(snapshot->result, inputs->project->choices);
    TslDocument *self =
        tsl_document_new_showing(inputs, snapshot, tsl_marks_join(inputs->project->dormant, marks));

    tsl_looks_read(inputs->project->looks, self->scene, &self->figure);
    self->is_paused |= run != NULL;
    if (run)
        tsl_document_hold_run(self, run);
    return self;
}

TslDocument *tsl_document_fork(TslDocument *model, const TslSettings *settings)
{
    TslDocument *self =
        tsl_document_new_showing(model->inputs, tsl_presenter_get_snapshot(model->presenter),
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
    tsl_document_emit_changed(self);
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
    tsl_document_remember(self, label, false, is_typed ? g_intern_string(label) : NULL);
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

void tsl_document_watch(TslDocument *self, GCallback update, gpointer object)
{
    g_signal_connect_object(self, "changed", update, object, G_CONNECT_SWAPPED);
    ((void (*)(gpointer))update)(object);
}
