#include "widgets/tsl-choice-list.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

#define REASON_WIDTH 44

struct _TslChoiceList {
    AdwBin parent_instance;
    GtkDropDown *list;
    GtkStringList *names;
    GPtrArray *entries; /* the GtkListItems of the popup that are in use; borrowed */
    TslDocument *document;
    TslSettingId id;
    bool is_updating; /* changes that come from the document are not sent back to it */
};

G_DEFINE_FINAL_TYPE(TslChoiceList, tsl_choice_list, ADW_TYPE_BIN)

/* TSL_AUTO is the value just before the first choice. */
static double first_value(TslChoiceList *self)
{
    return tsl_setting_info(self->id)->allows_auto ? TSL_AUTO : 0;
}

static const char *refusal_at(TslChoiceList *self, guint position)
{
    return tsl_document_refusal(self->document, self->id, first_value(self) + position);
}

static void name_automatic(TslChoiceList *self, bool is_selected)
{
    const TslChoice *chosen = tsl_document_resolve_choice(self->document, self->id);
    g_autofree char *name = is_selected && chosen ? g_strdup_printf(_("Auto: %s"), _(chosen->label))
                                                  : g_strdup(_("Auto"));

    if (!g_str_equal(name, gtk_string_list_get_string(self->names, 0)))
        gtk_string_list_splice(self->names, 0, 1, (const char *[]){name, NULL});
}

static void explain_entry(TslChoiceList *self, GtkListItem *item)
{
    GtkWidget *entry = gtk_list_item_get_child(item);
    GtkWidget *reason = gtk_widget_get_last_child(entry);
    const guint position = gtk_list_item_get_position(item);
    const char *refusal = refusal_at(self, position);
    const bool is_current = position == gtk_drop_down_get_selected(self->list);

    gtk_widget_set_css_classes(gtk_widget_get_first_child(entry),
                               (const char *[]){is_current ? "heading" : NULL, NULL});
    gtk_label_set_text(GTK_LABEL(reason), refusal ? refusal : "");
    gtk_widget_set_visible(reason, refusal != NULL);
    gtk_widget_set_sensitive(entry, !refusal);
    gtk_list_item_set_activatable(item, !refusal);
    gtk_list_item_set_selectable(item, !refusal);
}

static void update(TslChoiceList *self)
{
    const double asked = tsl_settings_get(tsl_document_get_settings(self->document), self->id, 0);

    self->is_updating = true;
    if (tsl_setting_info(self->id)->allows_auto)
        name_automatic(self, asked == TSL_AUTO);
    gtk_drop_down_set_selected(self->list, (guint)(asked - first_value(self)));
    for (guint i = 0; i < self->entries->len; i++)
        explain_entry(self, self->entries->pdata[i]);
    self->is_updating = false;
}

static void on_chosen(TslChoiceList *self)
{
    const guint position = gtk_drop_down_get_selected(self->list);

    if (self->is_updating)
        return;
    if (refusal_at(self, position))
        update(self);
    else
        tsl_document_set_setting(self->document, self->id, TSL_ALL_SOURCES,
                                 first_value(self) + position);
}

static GtkWidget *make_name(GtkListItem *item)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);

    gtk_expression_bind(
        gtk_property_expression_new(GTK_TYPE_STRING_OBJECT,
                                    gtk_property_expression_new(GTK_TYPE_LIST_ITEM, NULL, "item"),
                                    "string"),
        label, "label", item);
    return label;
}

static void set_up_button(TslChoiceList *self G_GNUC_UNUSED, GtkListItem *item)
{
    GtkWidget *name = make_name(item);

    g_object_set(name, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand", TRUE,
                 NULL);
    gtk_list_item_set_child(item, name);
}

static void set_up_entry(TslChoiceList *self G_GNUC_UNUSED, GtkListItem *item)
{
    GtkWidget *entry = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *reason =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "width-chars", REASON_WIDTH,
                     "max-width-chars", REASON_WIDTH, "visible", FALSE, NULL);

    gtk_widget_add_css_class(reason, "caption");
    gtk_box_append(GTK_BOX(entry), make_name(item));
    gtk_box_append(GTK_BOX(entry), reason);
    gtk_list_item_set_child(item, entry);
}

static void bind_entry(TslChoiceList *self, GtkListItem *item)
{
    g_ptr_array_add(self->entries, item);
    explain_entry(self, item);
}

static void unbind_entry(TslChoiceList *self, GtkListItem *item)
{
    g_ptr_array_remove_fast(self->entries, item);
}

static void tsl_choice_list_finalize(GObject *object)
{
    g_ptr_array_unref(TSL_CHOICE_LIST(object)->entries);
    G_OBJECT_CLASS(tsl_choice_list_parent_class)->finalize(object);
}

static void tsl_choice_list_class_init(TslChoiceListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_choice_list_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-choice-list"));
    gtk_widget_class_bind_template_child(widget_class, TslChoiceList, list);
    gtk_widget_class_bind_template_child(widget_class, TslChoiceList, names);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
    gtk_widget_class_bind_template_callback(widget_class, set_up_button);
    gtk_widget_class_bind_template_callback(widget_class, set_up_entry);
    gtk_widget_class_bind_template_callback(widget_class, bind_entry);
    gtk_widget_class_bind_template_callback(widget_class, unbind_entry);
}

static void tsl_choice_list_init(TslChoiceList *self)
{
    self->is_updating = true;
    self->entries = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tsl_choice_list_new(TslDocument *document, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    TslChoiceList *self = g_object_new(TSL_TYPE_CHOICE_LIST, NULL);

    self->document = document;
    self->id = id;
    if (info->allows_auto)
        gtk_string_list_append(self->names, _("Auto"));
    for (size_t i = 0; i <= (size_t)info->max; i++)
        gtk_string_list_append(self->names, _(info->choices[i].label));
    gtk_widget_set_name(GTK_WIDGET(self->list), info->name);
    tsl_widget_set_label(self->list, _(info->label));
    tsl_document_watch(document, G_CALLBACK(update), self);
    return GTK_WIDGET(self);
}
