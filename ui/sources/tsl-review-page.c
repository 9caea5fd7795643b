#include "sources/tsl-review-page.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "sources/tsl-card-grid.h"
#include "sources/tsl-effect-view.h"
#include "sources/tsl-inspector.h"
#include "widgets/tsl-verdict-bar.h"

/* Of the page, for the cards at first: where they are few, and many. */
#define NARROW_SHARE 0.25
#define WIDE_SHARE 0.4
#define FEW_SOURCES 3

struct _TslReviewPage {
    GtkBox parent_instance;
    TslVerdictBar *verdict;
    GtkPaned *paned;
    GtkDropDown *order;
    TslCardGrid *cards;
    GtkLabel *dormant, *unfinished;
    GtkToggleButton *source_tab, *effect_tab;
    GtkStack *stack;
    TslInspector *inspector;
    GtkWidget *effect;

    TslDocument *document;
    size_t source; /* that is inspected */
};

G_DEFINE_FINAL_TYPE(TslReviewPage, tsl_review_page, GTK_TYPE_BOX)

static void show_source(TslReviewPage *self)
{
    const bool shows_effect = gtk_toggle_button_get_active(self->effect_tab);

    self->source = MIN(self->source,
                       tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources - 1);
    tsl_inspector_show(self->inspector, self->source,
                       tsl_card_grid_get_traits(self->cards, self->source));
    tsl_card_grid_highlight(self->cards, shows_effect ? SIZE_MAX : self->source);
}

static void on_tab_toggled(TslReviewPage *self)
{
    gtk_stack_set_visible_child(self->stack, gtk_toggle_button_get_active(self->effect_tab)
                                                 ? self->effect
                                                 : GTK_WIDGET(self->inspector));
    show_source(self);
}

static void on_action(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *source)
{
    TslReviewPage *self = TSL_REVIEW_PAGE(widget);

    self->source = source ? g_variant_get_uint32(source) : self->source;
    gtk_toggle_button_set_active(source ? self->source_tab : self->effect_tab, TRUE);
    show_source(self);
}

static void on_order_chosen(TslReviewPage *self)
{
    tsl_card_grid_sort(self->cards, gtk_drop_down_get_selected(self->order));
}

static void show_state(TslReviewPage *self)
{
    const TslRunState state = tsl_document_get_state(self->document);

    gtk_label_set_text(self->unfinished,
                       state == TSL_RUN_PLAYING
                           ? _("The run goes on, so the sources may still change.")
                           : _("The run is paused before its end."));
    gtk_widget_set_visible(GTK_WIDGET(self->unfinished),
                           state == TSL_RUN_PLAYING || state == TSL_RUN_PAUSED);
}

static void update(TslReviewPage *self)
{
    g_autoptr(GPtrArray) dormant = tsl_document_list_dormant(self->document);
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < dormant->len; i++) {
        const char *name = ((const TslMark *)dormant->pdata[i])->choice.name;
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "",
                               name ? name : _("a source without a name"));
    }

    g_autofree char *text = g_strdup_printf(
        _("Not in this result: %s. Names and marks return with their sources."), names->str);
    show_state(self);
    gtk_label_set_text(self->dormant, text);
    gtk_widget_set_visible(GTK_WIDGET(self->dormant),
                           dormant->len > 0 &&
                               tsl_document_get_state(self->document) == TSL_RUN_FINISHED);
}

static void on_mapped(TslReviewPage *self)
{
    const bool has_few =
        tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources <= FEW_SOURCES;
    GtkWidget *around = gtk_widget_get_ancestor(GTK_WIDGET(self), ADW_TYPE_TOAST_OVERLAY);
    gboolean is_placed = FALSE;

    g_object_get(self->paned, "position-set", &is_placed, NULL);
    if (!is_placed && around)
        gtk_paned_set_position(self->paned, (int)(gtk_widget_get_width(around) *
                                                  (has_few ? NARROW_SHARE : WIDE_SHARE)));
}

static gboolean tsl_review_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TSL_REVIEW_PAGE(widget)->cards));
}

/* The widgets that borrow the document are gone by now. */
static void tsl_review_page_finalize(GObject *object)
{
    g_object_unref(TSL_REVIEW_PAGE(object)->document);
    G_OBJECT_CLASS(tsl_review_page_parent_class)->finalize(object);
}

static void tsl_review_page_class_init(TslReviewPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_review_page_finalize;
    widget_class->grab_focus = tsl_review_page_grab_focus;
    gtk_widget_class_install_action(widget_class, "review.inspect", "u", on_action);
    gtk_widget_class_install_action(widget_class, "review.effect", NULL, on_action);
    g_type_ensure(TSL_TYPE_CARD_GRID);
    g_type_ensure(TSL_TYPE_INSPECTOR);
    g_type_ensure(TSL_TYPE_VERDICT_BAR);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-review-page"));
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, verdict);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, paned);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, order);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, cards);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, dormant);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, unfinished);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, source_tab);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, effect_tab);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, stack);
    gtk_widget_class_bind_template_child(widget_class, TslReviewPage, inspector);
    gtk_widget_class_bind_template_callback(widget_class, show_source);
    gtk_widget_class_bind_template_callback(widget_class, on_tab_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_order_chosen);
}

static void tsl_review_page_init(TslReviewPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tsl_widget_set_label(self->paned, _("Review"));
    tsl_widget_set_label(self->order, _("Order of the Sources"));
    g_signal_connect(self, "map", G_CALLBACK(on_mapped), NULL);
}

static bool has_effect(TslDocument *document)
{
    for (size_t source = 0; source < TSL_MAX_SOURCES; source++) {
        const TslSourceChoice choice = tsl_document_get_choice(document, source);
        if (choice.is_removed || choice.is_kept || choice.is_ink)
            return true;
    }
    return false;
}

GtkWidget *tsl_review_page_new(TslDocument *document)
{
    TslReviewPage *self = g_object_new(TSL_TYPE_REVIEW_PAGE, NULL);

    self->document = g_object_ref(document);
    self->effect = tsl_effect_view_new(document);
    gtk_stack_add_child(self->stack, self->effect);
    tsl_verdict_bar_bind(self->verdict, document);
    tsl_inspector_bind(self->inspector, document);
    tsl_card_grid_bind(self->cards, document);
    show_source(self);
    gtk_toggle_button_set_active(self->effect_tab, has_effect(document));
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
