#include "input/tsl-option-row.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"

struct _TslOptionRow {
    AdwActionRow parent_instance;
    GtkWidget *control;
    char *suggestion;
};

G_DEFINE_FINAL_TYPE(TslOptionRow, tsl_option_row, ADW_TYPE_ACTION_ROW)

static void on_changed(TslOptionRow *self)
{
    g_signal_emit_by_name(self, "changed");
}

static GtkWidget *make_menu(TslOptionRow *self, const char *const *choices, const char *text)
{
    GtkWidget *menu = gtk_drop_down_new_from_strings(choices);

    for (guint i = 0; choices[i]; i++)
        if (g_strcmp0(text, choices[i]) == 0)
            gtk_drop_down_set_selected(GTK_DROP_DOWN(menu), i);
    g_signal_connect_swapped(menu, "notify::selected", G_CALLBACK(on_changed), self);
    return menu;
}

static GtkWidget *make_entry(TslOptionRow *self, const char *hint, const char *text)
{
    GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text ? text : "", "placeholder-text",
                                    hint, "tooltip-text", hint, "width-chars", 14,
                                    "max-width-chars", 14, "activates-default", TRUE, NULL);

    g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_changed), self);
    return entry;
}

TslOptionRow *tsl_option_row_new(const TslOptionInfo *info, const char *text)
{
    TslOptionRow *self =
        g_object_new(TSL_TYPE_OPTION_ROW, "title", _(info->label), "subtitle", _(info->help), NULL);

    self->control = info->choices ? make_menu(self, info->choices, text)
                                  : make_entry(self, _(info->argument), text);
    gtk_widget_set_valign(self->control, GTK_ALIGN_CENTER);
    gtk_widget_set_name(self->control, info->name);
    tsl_widget_set_label(self->control, _(info->label));
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), self->control);
    return self;
}

const char *tsl_option_row_get_text(TslOptionRow *self)
{
    if (GTK_IS_EDITABLE(self->control))
        return gtk_editable_get_text(GTK_EDITABLE(self->control));

    GtkDropDown *menu = GTK_DROP_DOWN(self->control);
    return gtk_drop_down_get_selected(menu) == 0
               ? ""
               : gtk_string_object_get_string(gtk_drop_down_get_selected_item(menu));
}

void tsl_option_row_set_text(TslOptionRow *self, const char *text)
{
    gtk_editable_set_text(GTK_EDITABLE(self->control), text);
}

static void add_button(TslOptionRow *self, const char *label, GCallback clicked)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, NULL);

    g_signal_connect_swapped(button, "clicked", clicked, self);
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), button);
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
    g_free(TSL_OPTION_ROW(object)->suggestion);
    G_OBJECT_CLASS(tsl_option_row_parent_class)->finalize(object);
}

static void tsl_option_row_class_init(TslOptionRowClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_option_row_finalize;
    g_signal_new("changed", TSL_TYPE_OPTION_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tsl_option_row_init(TslOptionRow *self G_GNUC_UNUSED)
{
}
