#include "document/tsl-presenter.h"

#include <string.h>

#include "plot/scene/tsl-first-view.h"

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
    GPtrArray *marks;
    TslPlacedMarks placed; /* in the latest snapshot */
    bool is_flipping;
    bool is_stale;
};

G_DEFINE_FINAL_TYPE(TslPresenter, tsl_presenter, G_TYPE_OBJECT)

static void present(TslPresenter *self);

static void show(TslPresenter *self, const Choices *choices, TslSnapshot *snapshot)
{
    const TslSubject subject = tsl_scene_subject(self->scene);

    tsl_scene_set_choices(self->scene, choices->of);
    tsl_scene_advance(self->scene, snapshot);
    if (tsl_scene_subject(self->scene) != subject)
        tsl_scene_suit_subject(self->scene);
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
        has_flips |=
            self->latest.choices.of[source].is_flipped ||
            tsl_classes_are_merged(self->latest.choices.of[source].classes, TSL_MAX_CLASSES);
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

/* Takes `marks`. */
static void place(TslPresenter *self, GPtrArray *marks)
{
    g_clear_pointer(&self->marks, g_ptr_array_unref);
    self->marks = marks;
    self->placed = tsl_marks_place(marks, self->latest.snapshot->result);
    memcpy(self->latest.choices.of, self->placed.choices, sizeof(Choices));
}

static bool has_unsettled_marks(const TslPresenter *self)
{
    for (size_t source = 0; source < TSL_MAX_SOURCES; source++)
        if (self->placed.marks[source] && !self->placed.marks[source]->is_settled)
            return true;
    return false;
}

void tsl_presenter_advance(TslPresenter *self, TslSnapshot *snapshot)
{
    G_GNUC_UNUSED g_autoptr(TslSnapshot) earlier = self->latest.snapshot; /* held till the end */

    self->latest.snapshot = tsl_snapshot_ref(snapshot);
    place(self, g_ptr_array_ref(self->marks));
    if (has_unsettled_marks(self))
        place(self, tsl_marks_follow(self->marks, &self->placed, snapshot->result));
    present(self);
}

void tsl_presenter_choose(TslPresenter *self, size_t source, TslSourceChoice choice)
{
    tsl_presenter_set_marks(self, tsl_marks_choose(self->marks, &self->placed,
                                                   self->latest.snapshot->result, source, choice));
}

GPtrArray *tsl_presenter_get_marks(TslPresenter *self)
{
    return self->marks;
}

void tsl_presenter_set_marks(TslPresenter *self, GPtrArray *marks)
{
    place(self, marks);
    present(self);
}

GPtrArray *tsl_presenter_list_dormant(TslPresenter *self)
{
    return tsl_marks_list_dormant(self->marks, &self->placed);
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
    g_ptr_array_unref(self->marks);
    G_OBJECT_CLASS(tsl_presenter_parent_class)->finalize(object);
}

static void tsl_presenter_class_init(TslPresenterClass *klass)
{
    const GType type = G_TYPE_FROM_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_presenter_finalize;
    g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tsl_presenter_init(TslPresenter *self G_GNUC_UNUSED)
{
}

TslPresenter *tsl_presenter_new(TslScene *scene, GPtrArray *marks)
{
    TslPresenter *self = g_object_new(TSL_TYPE_PRESENTER, NULL);

    self->scene = scene;
    self->latest.snapshot = tsl_snapshot_ref(scene->snapshot);
    tsl_presenter_set_marks(self, marks);
    return self;
}
