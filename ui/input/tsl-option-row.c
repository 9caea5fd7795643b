#include "input/tsl-option-row.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-option-words.h"
#include "common/tsl-widgets.h"

struct _TslOptionRow {
    AdwActionRow parent_instance;
    GtkBox *controls;
    GtkWidget *control;
    GStrv choices; /* or NULL */
    char *suggestion;
};

G_DEFINE_FINAL_TYPE(TslOptionRow, tsl_option_row, ADW_TYPE_ACTION_ROW)

static void on_changed(TslOptionRow *self)
{
    g_signal_emit_by_name(self, "changed");
}

static GtkWidget *make_menu(TslOptionRow *self, const TslOptionInfo *info, const char *text)
{
    GtkStringList *labels = gtk_string_list_new(NULL);
    GtkWidget *menu = gtk_drop_down_new(G_LIST_MODEL(labels), NULL);

    self->choices = g_strdupv((GStrv)info->choices);
    for (guint i = 0; info->choices[i]; i++) {
        gtk_string_list_append(labels, tsl_option_get_choice_label(info, i));
        if (g_strcmp0(text, info->choices[i]) == 0)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(menu), i);
    }
    g_signal_connect_swapped(menu, "notify::selected", G_CALLBACK(on_changed), self);
    return menu;
}

static GtkWidget *make_entry(TslOptionRow *self, const TslOptionInfo *info, const char *text)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text ? text : "", "placeholder-text",
                                    tsl_option_get_placeholder(info), "width-chars", 18,
                                    "max-width-chars", 18, "activates-default", TRUE, NULL);

    g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_changed), self);
    return entry;
}

TslOptionRow *tsl_option_row_new(const TslOptionInfo *info, const char *text)
{
    TslOptionRow *self =
        g_object_new(TSL_TYPE_OPTION_ROW, "title", _(info->label), "subtitle", _(info->help), NULL);

    self->control = info->choices ? make_menu(self, info, text) : make_entry(self, info, text);

    gtk_widget_set_name(self->control, info->name);
    tsl_widget_set_label(self->control, _(info->label));
    gtk_box_append(self->controls, self->control);
    return self;
}

const char *tsl_option_row_get_text(TslOptionRow *self)
{
    if (GTK_IS_EDITABLE(self->control))
        return gtk_editable_get_text(GTK_EDITABLE(self->control));

    const guint selected = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control));
    return selected == 0 ? "" : self->choices[selected];
}

void tsl_option_row_set_text(TslOptionRow *self, const char *text)
{
    gtk_editable_set_text(GTK_EDITABLE(self->control), text);
}

static void add_button(TslOptionRow *self, const char *label, GCallback clicked)
{
    GtkWidget *button = gtk_button_new_with_label(label);

    g_signal_connect_swapped(button, "clicked", clicked, self);
    gtk_box_prepend(self->controls, button);
}

static void take_suggestion(TslOptionRow *self)
{
    tsl_option_row_set_text(self, self->suggestion);
}

void tsl_option_row_suggest(TslOptionRow *self, const char *label, const char *text)
{
    self->suggestion = g_strdup(text);
    add_button(self, label, G_CALLBACK(take_suggestion));
}

static void choose_file(TslOptionRow *self)
{
    const char *title = adw_preferences_row_get_title(ADW_PREFERENCES_ROW(self));

    tsl_ask_for_file(self, (TslFileQuestion){title, .action = GTK_FILE_CHOOSER_ACTION_OPEN},
                     G_CALLBACK(tsl_option_row_set_text), self);
}

void tsl_option_row_offer_files(TslOptionRow *self)
{
    add_button(self, _("Choose…"), G_CALLBACK(choose_file));
}

static void tsl_option_row_finalize(GObject *object)
{
    g_strfreev(TSL_OPTION_ROW(object)->choices);
    g_free(TSL_OPTION_ROW(object)->suggestion);
    G_OBJECT_CLASS(tsl_option_row_parent_class)->finalize(object);
}

static void tsl_option_row_class_init(TslOptionRowClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_option_row_finalize;
    g_signal_new("changed", TSL_TYPE_OPTION_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_option_row_init(TslOptionRow *self)
{
    self->controls = g_object_new(GTK_TYPE_BOX, "spacing", 6, "valign", GTK_ALIGN_CENTER, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), GTK_WIDGET(self->controls));
    /* Tab goes straight from one control to the next. */
    gtk_widget_set_focusable(GTK_WIDGET(self), FALSE);
}
