#include "separate/tsl-part-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "plot/explain/tsl-part-text.h"

struct _TslPartBar {
    AdwBin parent_instance;
    GtkLabel *parameters, *hidden, *sources;
    GtkLabel *formula, *meaning;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslPartBar, tsl_part_bar, ADW_TYPE_BIN)

static void update(TslPartBar *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));
    GtkLabel *const names[] = {[TSL_PART_PARAMETERS] = self->parameters,
                               [TSL_PART_HIDDEN] = self->hidden,
                               [TSL_PART_SOURCES] = self->sources};
    TslPart shown = tsl_document_get_timeline(self->document).part;

    gtk_widget_set_visible(GTK_WIDGET(self), shown != TSL_PART_NONE);
    if (shown == TSL_PART_NONE)
        return;
    if (!tsl_part_text(result, shown).formula)
        shown = TSL_PART_PARAMETERS;

    gtk_label_set_text(self->hidden, result->sources[0].labels ? _("Labels") : _("Variances"));
    for (TslPart part = TSL_PART_PARAMETERS; part <= TSL_PART_SOURCES; part++) {
        gtk_widget_set_visible(GTK_WIDGET(names[part]),
                               tsl_part_text(result, part).formula != NULL);
        gtk_widget_set_css_classes(
            GTK_WIDGET(names[part]),
            (const char *[]){"part", part == shown ? "present" : "dim-label", NULL});
    }
    gtk_label_set_markup(self->formula, tsl_part_text(result, shown).formula);
    gtk_label_set_text(self->meaning, _(tsl_part_text(result, shown).meaning));
}

static void tsl_part_bar_class_init(TslPartBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-part-bar"));
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, parameters);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, hidden);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, sources);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, formula);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, meaning);
}

static void tsl_part_bar_init(TslPartBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tsl_part_bar_bind(TslPartBar *self, TslDocument *document)
{
    self->document = document;
    tsl_document_watch(document, G_CALLBACK(update), self);
}
