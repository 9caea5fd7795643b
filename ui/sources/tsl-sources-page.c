#include "sources/tsl-sources-page.h"

#include "common/tsl-widgets.h"
#include "sources/tsl-source-card.h"

#define MOST_COLUMNS 4

struct _TslSourcesPage {
    AdwBin parent_instance;
    GtkFlowBox *cards;
    size_t n_cards;
    TslDocument *document;
};

G_DEFINE_FINAL_TYPE(TslSourcesPage, tsl_sources_page, ADW_TYPE_BIN)

static GtkWidget *last_place(TslSourcesPage *self)
{
    return GTK_WIDGET(gtk_flow_box_get_child_at_index(self->cards, (int)self->n_cards - 1));
}

static void update(TslSourcesPage *self)
{
    const TslResult *result = tsl_scene_result(tsl_document_get_scene(self->document));
    const size_t n_sources = result->estimate->n_sources;

    for (; self->n_cards > n_sources; self->n_cards--)
        gtk_flow_box_remove(self->cards, last_place(self));
    while (self->n_cards < n_sources) {
        gtk_flow_box_append(self->cards, tsl_source_card_new(self->document, self->n_cards++));
        gtk_widget_set_focusable(last_place(self), FALSE);
    }
    /* A few sources get larger cards. */
    gtk_flow_box_set_max_children_per_line(self->cards,
                                           n_sources <= MOST_COLUMNS ? 2 : MOST_COLUMNS);
}

/* In the first card's name, the keys that steer the run would rename a source. */
static gboolean tsl_sources_page_grab_focus(GtkWidget *widget)
{
    GtkFlowBoxChild *first = gtk_flow_box_get_child_at_index(TSL_SOURCES_PAGE(widget)->cards, 0);

    return first &&
           tsl_source_card_focus_picture(TSL_SOURCE_CARD(gtk_flow_box_child_get_child(first)));
}

static void tsl_sources_page_finalize(GObject *object)
{
    g_object_unref(TSL_SOURCES_PAGE(object)->document);
    G_OBJECT_CLASS(tsl_sources_page_parent_class)->finalize(object);
}

static void tsl_sources_page_class_init(TslSourcesPageClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_sources_page_finalize;
    GTK_WIDGET_CLASS(klass)->focus = tsl_page_move_focus;
    GTK_WIDGET_CLASS(klass)->grab_focus = tsl_sources_page_grab_focus;
}

static void tsl_sources_page_init(TslSourcesPage *self)
{
    self->cards = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                               "homogeneous", TRUE, "valign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->cards), "cards");
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "vexpand", TRUE, "child", self->cards, NULL));
}

GtkWidget *tsl_sources_page_new(TslDocument *document)
{
    TslSourcesPage *self = g_object_new(TSL_TYPE_SOURCES_PAGE, NULL);

    self->document = g_object_ref(document);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
