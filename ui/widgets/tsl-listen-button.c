#include "widgets/tsl-listen-button.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "plot/pictures/tsl-layout.h"
#include "widgets/tsl-speaker.h"

/* Milliseconds between moves of the playhead. */
#define TICK 33

typedef struct {
    TslScene *scene; /* one of these two owns the clip's values */
    TslDataset *mixture;
    size_t first; /* the sample at which the clip starts */
    TslClip clip;
} Playback;

struct _TslListenButton {
    GtkBox parent_instance;
    GtkMenuButton *chooser;
    GtkWidget *stop_button;
    TslDocument *document; /* or NULL, and then */
    TslDataset *mixture;   /* or */
    TslComparison *comparison;

    GCancellable *playing;    /* or NULL */
    const Playback *playback; /* the job's, until `playing` is cancelled */
    guint ticker;
};

G_DEFINE_FINAL_TYPE(TslListenButton, tsl_listen_button, GTK_TYPE_BOX)

static void playback_free(gpointer data)
{
    Playback *playback = data;

    g_clear_pointer(&playback->scene, tsl_scene_free);
    g_clear_pointer(&playback->mixture, tsl_dataset_unref);
    g_free(playback);
}

static void silence(TslListenButton *self)
{
    tsl_cancel(&self->playing);
    g_clear_handle_id(&self->ticker, g_source_remove);
}

static void stop(TslListenButton *self)
{
    silence(self);
    gtk_widget_hide(self->stop_button);
    g_signal_emit_by_name(self, "moved", (double)NAN);
}

static gboolean on_tick(gpointer data)
{
    TslListenButton *self = data;
    const Playback *playback = self->playback;

    if (g_cancellable_is_cancelled(self->playing)) {
        stop(self);
        return G_SOURCE_REMOVE;
    }

    g_signal_emit_by_name(self, "moved", (double)(playback->first + playback->clip.n_heard));
    return G_SOURCE_CONTINUE;
}

static bool play_clip(gpointer playback, GCancellable *cancellable, GError **error)
{
    return tsl_speaker_play(&((Playback *)playback)->clip, cancellable, error);
}

static void on_played(gpointer self, gpointer playback G_GNUC_UNUSED, const GError *error)
{
    stop(self);
    if (error)
        tsl_toast_show(self, error->message);
}

/* A channel or a source, or false after the last. */
static bool get_track(TslListenButton *self, TslRowId row, size_t index, TslPlane *track)
{
    const TslDataset *mixture = self->mixture;

    if (self->document) {
        const TslScene *scene = tsl_document_get_scene(self->document);
        if (index >= tsl_row(row)->count(scene))
            return false;
        *track = tsl_row(row)->plane(scene, index);
    } else if (row == TSL_ROW_OBSERVED) {
        if (index >= mixture->n_data)
            return false;
        *track = tsl_plane_of_channel(mixture, index);
    } else {
        if (row != TSL_ROW_SOURCES || index >= mixture->truth->n_sources)
            return false;
        *track = (TslPlane){.values = mixture->truth->sources + index * mixture->grid.width};
        g_snprintf(track->title, sizeof track->title, _("Source %zu"), index + 1);
    }
    return true;
}

/* `scene` is NULL for the mixture. */
static Playback *playback_new(TslListenButton *self, const TslScene *scene, const float *values)
{
    const TslRange shown = scene ? tsl_layout_samples_in_view(scene)
                                 : (TslRange){0, (double)self->mixture->grid.width};
    Playback *playback = g_new0(Playback, 1);

    playback->scene = scene ? tsl_scene_copy(scene) : NULL;
    playback->mixture = scene ? NULL : tsl_dataset_ref(self->mixture);
    playback->first = (size_t)shown.low;
    playback->clip.values = values + playback->first;
    playback->clip.length = (size_t)shown.high - playback->first;
    playback->clip.rate = (scene ? tsl_scene_dataset(scene) : self->mixture)->rate;
    return playback;
}

static void cancel_and_unref(gpointer cancellable)
{
    g_cancellable_cancel(cancellable);
    g_object_unref(cancellable);
}

static void play(TslListenButton *self, const TslScene *scene, const float *values)
{
    if (!values)
        return;

    static const TslJob playing = {play_clip, on_played, playback_free};
    Playback *playback = playback_new(self, scene, values);

    self->playing = g_cancellable_new();
    self->playback = playback;

    /* A window plays one thing at a time. */
    g_object_set_data_full(G_OBJECT(gtk_widget_get_root(GTK_WIDGET(self))), "tsl-playing",
                           g_object_ref(self->playing), cancel_and_unref);
    tsl_job_start(&playing, playback, self->playing, self);
    self->ticker = g_timeout_add(TICK, on_tick, self);
    gtk_widget_show(self->stop_button);
}

static const struct {
    const char *action;
    TslRowId row;
} tracks[] = {{"listen.channel", TSL_ROW_OBSERVED},
              {"listen.cleaned", TSL_ROW_CLEANED},
              {"listen.kept", TSL_ROW_KEPT},
              {"listen.source", TSL_ROW_SOURCES}};

static void on_action(GtkWidget *widget, const char *name, GVariant *index)
{
    TslListenButton *self = TSL_LISTEN_BUTTON(widget);
    TslPlane track;

    stop(self);
    for (size_t i = 0; i < G_N_ELEMENTS(tracks); i++)
        if (g_str_equal(name, tracks[i].action) &&
            get_track(self, tracks[i].row, g_variant_get_uint32(index), &track))
            play(self, self->document ? tsl_document_get_scene(self->document) : NULL,
                 track.values);
}

/* It has no values where that run has no source in the place. */
static TslPlane get_compared_track(const TslComparison *comparison, size_t run, size_t place)
{
    const TslPlaneId id = {TSL_ROW_SOURCES, place};

    return run < comparison->n_runs && tsl_comparison_has_plane(comparison, run, id)
               ? tsl_comparison_plane(comparison, run, id)
               : (TslPlane){0};
}

static void on_run_action(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *index)
{
    TslListenButton *self = TSL_LISTEN_BUTTON(widget);
    const size_t run = g_variant_get_uint32(index) / TSL_MAX_SOURCES;
    const TslPlane track =
        get_compared_track(self->comparison, run, g_variant_get_uint32(index) % TSL_MAX_SOURCES);

    stop(self);
    if (!track.values)
        return;

    TslScene scene = *self->comparison->runs[run].scene;
    scene.view = self->comparison->view;
    play(self, &scene, track.values);
}

static void add_track(GMenu *section, const TslPlane *plane, const char *action, size_t index)
{
    g_autoptr(GString) label = g_string_new(plane->title);

    g_string_replace(label, "_", "__", 0); /* or it would mark a mnemonic */

    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);

    g_menu_item_set_action_and_target(item, action, "u", (guint32)index);
    if (plane->values)
        g_menu_append_item(section, item);
}

static void add_runs(const TslComparison *comparison, GMenu *menu)
{
    for (size_t run = 0; run < comparison->n_runs; run++) {
        g_autoptr(GMenu) section = g_menu_new();

        for (size_t place = 0; place < comparison->n_places; place++) {
            const TslPlane plane = get_compared_track(comparison, run, place);
            add_track(section, &plane, "listen.run", run * TSL_MAX_SOURCES + place);
        }
        g_menu_append_section(menu, comparison->runs[run].title, G_MENU_MODEL(section));
    }
}

static void add_section(TslListenButton *self, GMenu *menu, TslRowId row, const char *action)
{
    g_autoptr(GMenu) section = g_menu_new();
    TslPlane plane;

    for (size_t index = 0; get_track(self, row, index, &plane); index++)
        add_track(section, &plane, action, index);
    if (g_menu_model_get_n_items(G_MENU_MODEL(section)) > 0)
        g_menu_append_section(menu, _(tsl_row(row)->title), G_MENU_MODEL(section));
}

static void make_menu(GtkMenuButton *chooser, gpointer data)
{
    const TslComparison *comparison = TSL_LISTEN_BUTTON(data)->comparison;
    g_autoptr(GMenu) menu = g_menu_new();

    if (comparison)
        add_runs(comparison, menu);
    for (size_t i = 0; i < G_N_ELEMENTS(tracks) && !comparison; i++)
        add_section(data, menu, tracks[i].row, tracks[i].action);
    gtk_menu_button_set_menu_model(chooser, G_MENU_MODEL(menu));
}

static void tsl_listen_button_dispose(GObject *object)
{
    silence(TSL_LISTEN_BUTTON(object));
    g_clear_pointer(&TSL_LISTEN_BUTTON(object)->mixture, tsl_dataset_unref);
    g_clear_pointer(&TSL_LISTEN_BUTTON(object)->comparison, tsl_comparison_unref);
    G_OBJECT_CLASS(tsl_listen_button_parent_class)->dispose(object);
}

static void tsl_listen_button_class_init(TslListenButtonClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_listen_button_dispose;
    for (size_t i = 0; i < G_N_ELEMENTS(tracks); i++)
        gtk_widget_class_install_action(widget_class, tracks[i].action, "u", on_action);
    gtk_widget_class_install_action(widget_class, "listen.run", "u", on_run_action);
    gtk_widget_class_install_action(widget_class, "listen.stop", NULL, on_action);
    g_signal_new("moved", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_DOUBLE);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-listen-button"));
    gtk_widget_class_bind_template_child(widget_class, TslListenButton, chooser);
    gtk_widget_class_bind_template_child(widget_class, TslListenButton, stop_button);
}

static void tsl_listen_button_init(TslListenButton *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_create_popup_func(self->chooser, make_menu, self, NULL);
}

static void show_for(TslListenButton *self, const TslDataset *dataset)
{
    gtk_widget_set_visible(GTK_WIDGET(self), tsl_is_audible(dataset));
}

void tsl_listen_button_bind(TslListenButton *self, TslDocument *document)
{
    self->document = document;
    show_for(self, tsl_scene_dataset(tsl_document_get_scene(document)));
}

void tsl_listen_button_set_comparison(TslListenButton *self, TslComparison *comparison)
{
    tsl_comparison_ref(comparison);
    g_clear_pointer(&self->comparison, tsl_comparison_unref);
    self->comparison = comparison;
    show_for(self, comparison->dataset);
}

GtkWidget *tsl_listen_button_new_for_source(TslDocument *document, size_t source)
{
    TslListenButton *self = g_object_new(TSL_TYPE_LISTEN_BUTTON, NULL);
    g_autofree char *label = g_strdup_printf(_("Listen to source %zu"), source + 1);
    GtkWidget *button = tsl_icon_button_new(GTK_TYPE_BUTTON, "audio-volume-high-symbolic", label);

    tsl_listen_button_bind(self, document);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", (guint32)source);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "listen.source");
    g_object_bind_property(self->stop_button, "visible", button, "visible",
                           G_BINDING_INVERT_BOOLEAN);
    gtk_widget_hide(GTK_WIDGET(self->chooser));
    gtk_box_append(GTK_BOX(self), button);
    return GTK_WIDGET(self);
}

void tsl_listen_button_set_mixture(TslListenButton *self, TslDataset *mixture)
{
    tsl_dataset_ref(mixture);
    g_clear_pointer(&self->mixture, tsl_dataset_unref);
    self->mixture = mixture;
    if (self->playing)
        stop(self);
    show_for(self, mixture);
}
