#include "common/tsl-dialogs.h"

#include <glib/gi18n-lib.h>

static GtkWindow *window_of(gpointer widget)
{
    return GTK_WINDOW(gtk_widget_get_root(widget));
}

static void on_file_chosen(GtkFileChooser *chooser, int response, gpointer owner)
{
    g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);
    const GCallback *chosen = g_object_get_data(G_OBJECT(chooser), "tsl-chosen");

    if (response != GTK_RESPONSE_ACCEPT || !file)
        return;
    if (g_file_peek_path(file))
        ((void (*)(gpointer, const char *)) * chosen)(owner, g_file_peek_path(file));
    else
        tsl_ask(gtk_native_dialog_get_transient_for(GTK_NATIVE_DIALOG(chooser)),
                _("Not a Local File"), _("Teasel can use only local files and folders."));
}

void tsl_ask_for_file(gpointer widget, TslFileQuestion question, GCallback chosen, gpointer owner)
{
    GtkFileChooserNative *chooser = gtk_file_chooser_native_new(
        question.title, window_of(widget), question.action,
        question.action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER ? _("_Select") : NULL, NULL);

    if (question.name)
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(chooser), question.name);
    g_object_set_data_full(G_OBJECT(chooser), "tsl-chosen", g_memdup2(&chosen, sizeof chosen),
                           g_free);
    g_object_set_data_full(owner, "tsl-chooser", chooser, g_object_unref);
    g_signal_connect_object(chooser, "response", G_CALLBACK(on_file_chosen), owner, 0);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

/* A response may destroy the parent, and GTK would leave the dialog pointing at it. */
static void leave_parent(GtkWindow *dialog)
{
    gtk_window_set_transient_for(dialog, NULL);
}

AdwMessageDialog *tsl_ask(gpointer widget, const char *heading, const char *body)
{
    AdwMessageDialog *dialog =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(window_of(widget), heading, body));

    adw_message_dialog_add_response(dialog, "cancel", _("_Cancel"));
    adw_message_dialog_set_default_response(dialog, "cancel");
    gtk_window_set_destroy_with_parent(GTK_WINDOW(dialog), TRUE);
    g_signal_connect(dialog, "response", G_CALLBACK(leave_parent), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
    return dialog;
}

void tsl_offer(AdwMessageDialog *dialog, const char *id, const char *label,
               AdwResponseAppearance appearance, GCallback chosen, gpointer owner)
{
    g_autofree char *signal = g_strconcat("response::", id, NULL);

    adw_message_dialog_add_response(dialog, id, label);
    adw_message_dialog_set_response_appearance(dialog, id, appearance);
    if (appearance == ADW_RESPONSE_SUGGESTED)
        adw_message_dialog_set_default_response(dialog, id);
    g_signal_connect_object(dialog, signal, chosen, owner, G_CONNECT_SWAPPED);
}
