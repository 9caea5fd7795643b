#include "separate/tsl-part-bar.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "methods/tsl-methods.h"
#include "plot/canvas/tsl-formula.h"

#define TYPE_SIZE 18
#define FORMULA_HEIGHT 42
#define FORMULA_WIDTH 640

struct _TslPartBar {
    AdwBin parent_instance;
    GtkLabel *parameters, *hidden, *sources;
    TslPanelView *formula;
    GtkLabel *meaning;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslPartBar, tsl_part_bar, ADW_TYPE_BIN)

static void draw_formula(TslCanvas *canvas, gconstpointer formula, TslRect area)
{
    tsl_formula_draw_within(canvas, formula, TYPE_SIZE, area, TSL_ALIGN_START);
}

static void show_formula(TslPartBar *self, const char *formula)
{
    g_autoptr(TslPanel) panel =
        tsl_panel_new((TslPanel){_("Formula"), draw_formula, g_strdup(formula), g_free,
                                 FORMULA_WIDTH, FORMULA_HEIGHT, .has_headings = true});

    tsl_panel_view_set_panel(self->formula, panel);
}

static void on_magnified(TslPanelView *view)
{
    gtk_widget_set_size_request(GTK_WIDGET(view), -1,
                                (int)(FORMULA_HEIGHT * tsl_panel_view_get_magnification(view)));
}

static void update(TslPartBar *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));
    GtkLabel *const names[] = {[TSL_PART_PARAMETERS] = self->parameters,
                               [TSL_PART_HIDDEN] = self->hidden,
                               [TSL_PART_SOURCES] = self->sources};
    const TslIterationText text = tsl_step_text(&result->estimate->step);
    const bool has_maps = result->sources[0].labels || result->sources[0].variances;
    TslFormula parts[] = {[TSL_PART_PARAMETERS] = text.parameters,
                          [TSL_PART_HIDDEN] = has_maps ? text.hidden : (TslFormula){0},
                          [TSL_PART_SOURCES] = text.sources};
    TslIterationPart shown = tsl_document_get_timeline(self->document).part;

    gtk_widget_set_visible(GTK_WIDGET(self), shown != TSL_PART_NONE);
    if (shown == TSL_PART_NONE)
        return;
    if (!text.name)
        parts[TSL_PART_PARAMETERS] =
            (TslFormula){"", N_("This step is no update of the model, so it has no formula.")};
    if (!parts[shown].text)
        shown = TSL_PART_PARAMETERS;

    gtk_label_set_text(self->hidden, result->sources[0].labels ? _("Labels") : _("Variances"));
    for (TslIterationPart part = TSL_PART_PARAMETERS; part <= TSL_PART_SOURCES; part++) {
        gtk_widget_set_visible(GTK_WIDGET(names[part]), parts[part].text != NULL);
        gtk_widget_set_css_classes(
            GTK_WIDGET(names[part]),
            (const char *[]){"part", part == shown ? "present" : "dim-label", NULL});
    }
    show_formula(self, parts[shown].text);
    gtk_label_set_text(self->meaning, _(parts[shown].meaning));
}

static void tsl_part_bar_class_init(TslPartBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-part-bar"));
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, parameters);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, hidden);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, sources);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, formula);
    gtk_widget_class_bind_template_child(widget_class, TslPartBar, meaning);
    gtk_widget_class_bind_template_callback(widget_class, on_magnified);
}

static void tsl_part_bar_init(TslPartBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    on_magnified(self->formula);
}

void tsl_part_bar_bind(TslPartBar *self, TslDocument *document)
{
    self->document = document;
    tsl_document_watch(document, G_CALLBACK(update), self);
}
