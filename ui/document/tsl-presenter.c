#include "document/tsl-presenter.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct {
    TslSourceChoice of[TSL_MAX_SOURCES];
} Choices;

/* A snapshot with the choices that go with it. */
typedef struct {
    TslSnapshot *snapshot;
    Choices choices;
} Moment;

struct _TslPresenter {
    GObject parent_instance;
    TslScene *scene;
    Moment latest;
    /* While a run has yet to find the chosen sources again, the choices wait here. */
    TslEstimate *chosen_in;
    Choices chosen;
    bool is_flipping;
    bool is_stale;
};

G_DEFINE_FINAL_TYPE(TslPresenter, tsl_presenter, G_TYPE_OBJECT)

static void present(TslPresenter *self);

static void show(TslPresenter *self, const Choices *choices, TslSnapshot *snapshot)
{
    tsl_scene_set_choices(self->scene, choices->of);
    tsl_scene_advance(self->scene, snapshot);
    g_signal_emit_by_name(self, "changed");
}

static void moment_free(gpointer moment)
{
    tsl_snapshot_unref(((Moment *)moment)->snapshot);
    g_free(moment);
}

static void flip(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                 GCancellable *cancellable G_GNUC_UNUSED)
{
    const Moment *moment = data;

    g_task_return_pointer(task, tsl_snapshot_flip(moment->snapshot, moment->choices.of),
                          (GDestroyNotify)tsl_snapshot_unref);
}

static void on_flipped(GObject *source G_GNUC_UNUSED, GAsyncResult *result, gpointer data)
{
    g_autoptr(TslPresenter) self = data;
    g_autoptr(TslSnapshot) flipped = g_task_propagate_pointer(G_TASK(result), NULL);
    const Moment *moment = g_task_get_task_data(G_TASK(result));

    self->is_flipping = false;
    show(self, &moment->choices, flipped);
    if (self->is_stale)
        present(self);
}

static void present(TslPresenter *self)
{
    bool has_flips = false;

    self->is_stale = self->is_flipping;
    if (self->is_flipping)
        return;
    for (size_t source = 0; source < TSL_MAX_SOURCES; source++)
        has_flips |= self->latest.choices.of[source].is_flipped;
    if (!has_flips) {
        show(self, &self->latest.choices, self->latest.snapshot);
        return;
    }

    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_flipped, g_object_ref(self));
    self->is_flipping = true;
    tsl_snapshot_ref(self->latest.snapshot);
    g_task_set_task_data(task, g_memdup2(&self->latest, sizeof(Moment)), moment_free);
    g_task_run_in_thread(task, flip);
}

static void anchor_choices(TslPresenter *self)
{
    g_clear_pointer(&self->chosen_in, tsl_estimate_unref);
    self->chosen_in = tsl_estimate_ref(self->latest.snapshot->result->estimate);
    self->chosen = self->latest.choices;
}

void tsl_presenter_advance(TslPresenter *self, TslSnapshot *snapshot)
{
    G_GNUC_UNUSED g_autoptr(TslSnapshot) earlier = self->latest.snapshot; /* held till the end */
    g_autoptr(GError) error = NULL;

    self->latest = (Moment){tsl_snapshot_ref(snapshot), self->chosen};
    if (!tsl_choices_carry_over(self->latest.choices.of, self->chosen_in, snapshot->result, &error))
        self->latest.choices = (Choices){0};
    if (!error || snapshot->state == TSL_RUN_FINISHED)
        anchor_choices(self);
    if (error && snapshot->state == TSL_RUN_FINISHED)
        g_signal_emit_by_name(self, "lost", error->message);
    present(self);
}

void tsl_presenter_choose(TslPresenter *self, size_t source, TslSourceChoice choice)
{
    self->latest.choices.of[source] = choice;
    anchor_choices(self);
    present(self);
}

void tsl_presenter_inherit(TslPresenter *self, TslPresenter *earlier)
{
    bool has_choices = false;

    for (size_t source = 0; source < TSL_MAX_SOURCES; source++)
        has_choices |= tsl_choice_is_made(earlier->chosen.of[source]);
    if (earlier->chosen_in->n_channels == self->chosen_in->n_channels) {
        tsl_estimate_unref(self->chosen_in);
        self->chosen_in = tsl_estimate_ref(earlier->chosen_in);
        self->chosen = earlier->chosen;
    } else if (has_choices) {
        g_signal_emit_by_name(self, "lost",
                              _("With other channels the sources are new, so name, flip, keep or "
                                "remove them again."));
    }
}

TslSnapshot *tsl_presenter_get_snapshot(TslPresenter *self)
{
    return self->latest.snapshot;
}

const TslSourceChoice *tsl_presenter_get_choices(TslPresenter *self)
{
    return self->latest.choices.of;
}

static void tsl_presenter_finalize(GObject *object)
{
    TslPresenter *self = TSL_PRESENTER(object);

    tsl_scene_free(self->scene);
    tsl_snapshot_unref(self->latest.snapshot);
    tsl_estimate_unref(self->chosen_in);
    G_OBJECT_CLASS(tsl_presenter_parent_class)->finalize(object);
}

static void tsl_presenter_class_init(TslPresenterClass *klass)
{
    const GType type = G_TYPE_FROM_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_presenter_finalize;
    g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("lost", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void tsl_presenter_init(TslPresenter *self G_GNUC_UNUSED)
{
}

TslPresenter *tsl_presenter_new(TslScene *scene, const TslSourceChoice *choices)
{
    TslPresenter *self = g_object_new(TSL_TYPE_PRESENTER, NULL);

    self->scene = scene;
    self->latest.snapshot = tsl_snapshot_ref(scene->snapshot);
    memcpy(self->latest.choices.of, choices, sizeof(Choices));
    anchor_choices(self);
    present(self);
    return self;
}
