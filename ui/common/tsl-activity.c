#include "common/tsl-activity.h"

#include "common/tsl-widgets.h"
#include "document/tsl-job.h"

struct _TslActivity {
    AdwBin parent_instance;
    GtkLabel *label, *news;
    GtkProgressBar *progress;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(TslActivity, tsl_activity, ADW_TYPE_BIN)

GCancellable *tsl_activity_begin(TslActivity *self, const char *text)
{
    tsl_activity_end(self);
    self->cancellable = g_cancellable_new();
    gtk_label_set_text(self->label, text);
    gtk_widget_hide(GTK_WIDGET(self->news));
    gtk_widget_hide(GTK_WIDGET(self->progress));
    gtk_widget_show(GTK_WIDGET(self));
    return self->cancellable;
}

void tsl_activity_set_progress(TslActivity *self, double fraction)
{
    gtk_progress_bar_set_fraction(self->progress, fraction);
    gtk_widget_show(GTK_WIDGET(self->progress));
}

void tsl_activity_set_news(TslActivity *self, const char *text)
{
    gtk_label_set_text(self->news, text);
    gtk_widget_show(GTK_WIDGET(self->news));
}

void tsl_activity_end(TslActivity *self)
{
    tsl_cancel(&self->cancellable);
    gtk_widget_hide(GTK_WIDGET(self));
}

static void tsl_activity_dispose(GObject *object)
{
    tsl_activity_end(TSL_ACTIVITY(object));
    G_OBJECT_CLASS(tsl_activity_parent_class)->dispose(object);
}

static void tsl_activity_class_init(TslActivityClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_activity_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-activity"));
    gtk_widget_class_bind_template_child(widget_class, TslActivity, label);
    gtk_widget_class_bind_template_child(widget_class, TslActivity, news);
    gtk_widget_class_bind_template_child(widget_class, TslActivity, progress);
    gtk_widget_class_bind_template_callback(widget_class, tsl_activity_end);
}

static void tsl_activity_init(TslActivity *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
