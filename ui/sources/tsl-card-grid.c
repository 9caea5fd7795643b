#include "sources/tsl-card-grid.h"

#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "document/tsl-outcome.h"
#include "sources/tsl-source-card.h"

#define MOST_COLUMNS 8
/* More would hold up a frame. */
#define CARDS_A_FRAME 8

struct _TslCardGrid {
    AdwBin parent_instance;
    GtkFlowBox *box;
    TslSourceCard *cards[TSL_MAX_SOURCES];
    size_t n_cards;
    bool is_dealing; /* a tick callback adds the cards that are missing */
    TslTraits traits[TSL_MAX_SOURCES];

    TslDocument *document;
    TslCardOrder order;
    size_t highlighted;
    TslEstimate *described; /* whose traits the cards have, or are about to; or NULL */
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(TslCardGrid, tsl_card_grid, ADW_TYPE_BIN)

/* The lower goes first. */
static double rank(TslCardGrid *self, GtkFlowBoxChild *place)
{
    TslSourceCard *card = TSL_SOURCE_CARD(gtk_flow_box_child_get_child(place));
    const size_t source = tsl_source_card_get_source(card);
    const TslSourceEstimate *estimate =
        &tsl_scene_estimate(tsl_document_get_scene(self->document))->sources[source];
    const TslSourceChoice choice = tsl_document_get_choice(self->document, source);
    const TslTraits traits = self->traits[source];

    switch (self->order) {
    case TSL_ORDER_SHARE:
        return -estimate->explained;
    case TSL_ORDER_RELIABILITY:
        if (!estimate->reliability.is_known)
            return 0;
        return isnan(estimate->reliability.agreement) ? estimate->reliability.dependence
                                                      : -estimate->reliability.agreement;
    case TSL_ORDER_HINT:
        return traits.hint ? (double)traits.hint - traits.share : HUGE_VAL;
    case TSL_ORDER_MARKS:
        return choice.is_removed ? 0 : choice.is_kept || choice.is_ink ? 1 : 2;
    default:
        return 0;
    }
}

static size_t source_in(GtkFlowBoxChild *place)
{
    return tsl_source_card_get_source(TSL_SOURCE_CARD(gtk_flow_box_child_get_child(place)));
}

static int compare(GtkFlowBoxChild *a, GtkFlowBoxChild *b, gpointer self)
{
    const double first = rank(self, a);
    const double second = rank(self, b);

    if (islessgreater(first, second))
        return first < second ? -1 : 1;
    return source_in(a) < source_in(b) ? -1 : 1;
}

typedef struct {
    TslResult *result;
    TslTraits traits[TSL_MAX_SOURCES];
} Description;

static void description_free(gpointer description)
{
    tsl_result_unref(((Description *)description)->result);
    g_free(description);
}

static bool find_traits(gpointer data, GCancellable *cancellable, GError **error)
{
    Description *description = data;

    for (size_t j = 0; j < description->result->estimate->n_sources; j++) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return false;
        description->traits[j] = tsl_find_traits(description->result, j);
    }
    return true;
}

/* NULL for none. */
static void show_traits(TslCardGrid *self, const TslTraits *traits)
{
    for (size_t j = 0; j < TSL_MAX_SOURCES; j++)
        self->traits[j] = traits ? traits[j] : (TslTraits){0};
    for (size_t j = 0; j < self->n_cards; j++)
        tsl_source_card_set_traits(self->cards[j], self->traits[j]);
    gtk_flow_box_invalidate_sort(self->box);
    g_signal_emit_by_name(self, "described");
}

static void on_traits_found(gpointer self, gpointer description, const GError *error G_GNUC_UNUSED)
{
    show_traits(self, ((const Description *)description)->traits);
}

static void forget_traits(TslCardGrid *self)
{
    tsl_cancel(&self->cancellable);
    g_clear_pointer(&self->described, tsl_estimate_unref);
}

static void describe(TslCardGrid *self)
{
    TslResult *result = tsl_document_get_scene(self->document)->snapshot->result;

    if (result->estimate == self->described || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    /* A flip makes another estimate of the same moment, whose traits are the same. */
    if (self->described && (self->described->objective != result->estimate->objective ||
                            self->described->iteration != result->estimate->iteration))
        show_traits(self, NULL);
    forget_traits(self);
    if (!tsl_outcome_is_ready(self->document))
        return;
    self->described = tsl_estimate_ref(result->estimate);
    self->cancellable = g_cancellable_new();

    static const TslJob describing = {find_traits, on_traits_found, description_free};
    Description *description = g_new0(Description, 1);
    description->result = tsl_result_ref(result);
    tsl_job_start(&describing, description, self->cancellable, self);
}

static size_t count_sources(TslCardGrid *self)
{
    return tsl_scene_estimate(tsl_document_get_scene(self->document))->n_sources;
}

static gboolean deal_cards(GtkWidget *widget, GdkFrameClock *clock G_GNUC_UNUSED,
                           gpointer data G_GNUC_UNUSED)
{
    TslCardGrid *self = TSL_CARD_GRID(widget);
    const size_t end = MIN(self->n_cards + CARDS_A_FRAME, count_sources(self));

    for (; self->n_cards < end; self->n_cards++) {
        GtkWidget *card = tsl_source_card_new(self->document, self->n_cards);

        self->cards[self->n_cards] = TSL_SOURCE_CARD(card);
        tsl_source_card_set_traits(TSL_SOURCE_CARD(card), self->traits[self->n_cards]);
        gtk_flow_box_append(self->box, card);
        gtk_widget_set_focusable(gtk_widget_get_parent(card), FALSE);
    }
    tsl_card_grid_highlight(self, self->highlighted);
    self->is_dealing = self->n_cards < count_sources(self);
    return self->is_dealing;
}

static void update(TslCardGrid *self)
{
    const size_t n_sources = count_sources(self);

    while (self->n_cards > n_sources)
        gtk_flow_box_remove(self->box, GTK_WIDGET(self->cards[--self->n_cards]));
    if (!self->is_dealing && deal_cards(GTK_WIDGET(self), NULL, NULL))
        gtk_widget_add_tick_callback(GTK_WIDGET(self), deal_cards, NULL, NULL);
    gtk_flow_box_set_max_children_per_line(self->box,
                                           (guint)CLAMP((n_sources + 2) / 3, 1, MOST_COLUMNS));
    describe(self);
}

/* In the first card's name, the keys that steer the run would rename a source. */
static gboolean tsl_card_grid_grab_focus(GtkWidget *widget)
{
    return tsl_source_card_focus_picture(TSL_CARD_GRID(widget)->cards[0]);
}

static void tsl_card_grid_dispose(GObject *object)
{
    forget_traits(TSL_CARD_GRID(object));
    G_OBJECT_CLASS(tsl_card_grid_parent_class)->dispose(object);
}

static void tsl_card_grid_class_init(TslCardGridClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = tsl_card_grid_dispose;
    GTK_WIDGET_CLASS(klass)->focus = tsl_page_move_focus;
    GTK_WIDGET_CLASS(klass)->grab_focus = tsl_card_grid_grab_focus;
    g_signal_new("described", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_card_grid_init(TslCardGrid *self)
{
    self->box = g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE, "homogeneous",
                             TRUE, "valign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->box), "cards");
    gtk_flow_box_set_sort_func(self->box, compare, self, NULL);
    adw_bin_set_child(ADW_BIN(self),
                      g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                                   "vexpand", TRUE, "child", self->box, NULL));
    g_signal_connect(self, "map", G_CALLBACK(describe), NULL);
}

void tsl_card_grid_bind(TslCardGrid *self, TslDocument *document)
{
    self->document = document;
    tsl_document_watch(document, G_CALLBACK(update), self);
}

void tsl_card_grid_sort(TslCardGrid *self, TslCardOrder order)
{
    self->order = order;
    gtk_flow_box_invalidate_sort(self->box);
}

void tsl_card_grid_highlight(TslCardGrid *self, size_t source)
{
    self->highlighted = source;
    for (size_t j = 0; j < self->n_cards; j++)
        tsl_widget_set_class(self->cards[j], "inspected", j == source);
}

TslTraits tsl_card_grid_get_traits(TslCardGrid *self, size_t source)
{
    return self->traits[source];
}
