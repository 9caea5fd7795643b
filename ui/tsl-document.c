#include "tsl-document.h"

struct _TslDocument {
    GObject parent_instance;
    TslRun *run;
    TslScene *scene;
    TslSettings settings;
    bool was_refused; /* then the settings follow those of the run, until the next change */
    bool is_paused;   /* as asked for; the run says so only after its present iteration */
};

G_DEFINE_FINAL_TYPE(TslDocument, tsl_document, G_TYPE_OBJECT)

static void on_run_changed(TslDocument *self)
{
    TslSnapshot *snapshot = tsl_run_get_snapshot(self->run);

    if (self->was_refused)
        self->settings = snapshot->requested;
    if (snapshot->result)
        tsl_scene_advance(self->scene, snapshot);
    g_signal_emit_by_name(self, "changed");
}

static void on_run_refused(TslDocument *self, const GError *error)
{
    self->was_refused = true;
    on_run_changed(self);
    g_signal_emit_by_name(self, "refused", error->message);
}

static void tsl_document_finalize(GObject *object)
{
    TslDocument *self = TSL_DOCUMENT(object);

    g_object_unref(self->run);
    tsl_scene_free(self->scene);
    G_OBJECT_CLASS(tsl_document_parent_class)->finalize(object);
}

static void tsl_document_class_init(TslDocumentClass *klass)
{
    const GType type = G_TYPE_FROM_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_document_finalize;
    g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("view-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void tsl_document_init(TslDocument *self G_GNUC_UNUSED)
{
}

TslDocument *tsl_document_new(TslRun *run, const TslSettings *settings)
{
    TslDocument *self = g_object_new(TSL_TYPE_DOCUMENT, NULL);

    self->run = g_object_ref(run);
    self->scene = tsl_scene_new(tsl_run_get_snapshot(run));
    self->settings = *settings;
    self->is_paused = true;
    g_signal_connect_object(run, "changed", G_CALLBACK(on_run_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(run, "refused", G_CALLBACK(on_run_refused), self, G_CONNECT_SWAPPED);
    return self;
}

void tsl_document_set_pace(TslDocument *self, double iterations_per_second)
{
    tsl_run_set_pace(self->run, iterations_per_second);
}

TslRunState tsl_document_get_state(TslDocument *self)
{
    const TslRunState state = tsl_run_get_snapshot(self->run)->state;

    if (state == TSL_RUN_FINISHED || state == TSL_RUN_FAILED)
        return state;
    return self->is_paused ? TSL_RUN_PAUSED : TSL_RUN_PLAYING;
}

static void set_paused(TslDocument *self, bool is_paused)
{
    self->is_paused = is_paused;
    if (is_paused)
        tsl_run_pause(self->run);
    else
        tsl_run_play(self->run);
    g_signal_emit_by_name(self, "changed");
}

void tsl_document_toggle(TslDocument *self)
{
    if (tsl_document_get_state(self) == TSL_RUN_FINISHED)
        tsl_document_restart(self);
    else
        set_paused(self, !self->is_paused);
}

void tsl_document_step(TslDocument *self)
{
    tsl_run_step(self->run);
    set_paused(self, true);
}

void tsl_document_restart(TslDocument *self)
{
    tsl_run_restart(self->run);
    set_paused(self, tsl_document_get_state(self) == TSL_RUN_PAUSED);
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

const TslSettings *tsl_document_get_settings(TslDocument *self)
{
    return &self->settings;
}

void tsl_document_set_setting(TslDocument *self, TslSettingId id, size_t source, double value)
{
    self->was_refused = false;
    tsl_settings_set(&self->settings, id, source, value);
    tsl_run_configure(self->run, &self->settings);
    set_paused(self, tsl_document_get_state(self) == TSL_RUN_PAUSED);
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
