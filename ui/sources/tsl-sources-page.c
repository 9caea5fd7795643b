#include "sources/tsl-sources-page.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "rebuild/tsl-ink.h"
#include "sources/tsl-source-card.h"

#define MOST_COLUMNS 4

/* Ink, ghost and paper. */
#define N_SHADES 3

struct _TslSourcesPage {
    AdwBin parent_instance;
    GtkWidget *ink_bar;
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

    gtk_widget_set_visible(
        self->ink_bar, tsl_may_be_scan(result->dataset) &&
                           (!tsl_result_shows_ink(result) ||
                            tsl_document_get_settings(self->document)->n_classes[0] == TSL_AUTO));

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

static void find_ink(TslSourcesPage *self)
{
    static const struct {
        TslSettingId id;
        double value;
    } changes[] = {
        {TSL_SETTING_SOURCES, 1},
        {TSL_SETTING_NON_NEGATIVE, false},
        {TSL_SETTING_ESTIMATOR, TSL_ESTIMATOR_VB},
        {TSL_SETTING_PRIOR, TSL_PRIOR_CGM},
        {TSL_SETTING_DOMAIN, TSL_DOMAIN_VALUES},
        {TSL_SETTING_CLASSES, N_SHADES},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        tsl_document_set_setting(self->document, changes[i].id, TSL_ALL_SOURCES, changes[i].value);
    tsl_document_restart(self->document);
    if (tsl_document_get_state(self->document) == TSL_RUN_PAUSED)
        tsl_document_toggle(self->document);
}

static GtkWidget *make_ink_bar(TslSourcesPage *self)
{
    GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *text = tsl_label_new(
        _("Is this a page that shows through? Sort it into ink, ghost and paper, then press Ink."),
        NULL);
    GtkWidget *button = gtk_button_new_with_label(_("Find the Ink"));

    g_object_set(text, "wrap", TRUE, "hexpand", TRUE, "margin-start", 12, NULL);
    gtk_widget_set_name(button, "find-ink");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(find_ink), self);
    gtk_widget_add_css_class(bar, "toolbar");
    gtk_box_append(GTK_BOX(bar), text);
    gtk_box_append(GTK_BOX(bar), button);
    return bar;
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
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 0));

    self->ink_bar = make_ink_bar(self);
    self->cards = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                               "homogeneous", TRUE, "valign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->cards), "cards");
    gtk_box_append(box,
                   g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                "vexpand", TRUE, "child", self->cards, NULL));
    gtk_box_append(box, self->ink_bar);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(box));
}

GtkWidget *tsl_sources_page_new(TslDocument *document)
{
    TslSourcesPage *self = g_object_new(TSL_TYPE_SOURCES_PAGE, NULL);

    self->document = g_object_ref(document);
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
