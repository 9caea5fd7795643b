#include "input/tsl-channel-list.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"
#include "data/tsl-doubt.h"
#include "formats/tsl-selection.h"

struct _TslChannelList {
    AdwBin parent_instance;
    TslDataset *dataset; /* as the file has it, before any selection */
    TslOptionRow *channels, *exclude;
    GPtrArray *checks; /* for each channel */
    bool is_syncing;
};

G_DEFINE_FINAL_TYPE(TslChannelList, tsl_channel_list, ADW_TYPE_BIN)

static const char *list_in(TslOptionRow *row)
{
    const char *text = tsl_option_row_get_text(row);

    return *text ? text : NULL;
}

/* A list that is still being typed leaves the boxes as they are. */
static void follow_lists(TslChannelList *self)
{
    if (self->is_syncing)
        return;

    g_autoptr(TslDataset) selected =
        tsl_select_channels(self->dataset, list_in(self->channels), list_in(self->exclude), NULL);
    self->is_syncing = true;
    for (size_t i = 0; selected && i < self->checks->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(selected, i);

        gtk_check_button_set_active(self->checks->pdata[i],
                                    channel->role == TSL_ROLE_DATA && !channel->is_off);
    }
    self->is_syncing = false;
}

static void on_toggled(TslChannelList *self)
{
    if (self->is_syncing)
        return;

    g_autofree bool *is_off = g_new(bool, self->checks->len);
    for (size_t i = 0; i < self->checks->len; i++)
        is_off[i] = !gtk_check_button_get_active(self->checks->pdata[i]);

    g_autoptr(TslDataset) switched = tsl_dataset_switch(self->dataset, is_off);
    g_autofree char *list = tsl_format_selection(switched);
    /* An empty list would mean every channel, so the last one stays on. */
    if (switched->n_data > 0) {
        self->is_syncing = true;
        tsl_option_row_set_text(self->exclude, "");
        tsl_option_row_set_text(self->channels, list);
        self->is_syncing = false;
    }
    follow_lists(self);
}

static char *describe(const TslDataset *dataset, const TslChannel *channel, size_t number)
{
    static const char *const roles[] = {[TSL_ROLE_AXIS] = N_("axis"),
                                        [TSL_ROLE_ALPHA] = N_("opacity"),
                                        [TSL_ROLE_OTHER] = N_("not data")};
    GString *text = g_string_new(NULL);

    if (channel->role != TSL_ROLE_DATA) {
        g_string_append(text, channel->is_time ? _("time") : _(roles[channel->role]));
        return g_string_free(text, FALSE);
    }
    if (channel->doubt != TSL_DOUBT_NONE)
        g_string_append_printf(text, "%s · ", tsl_doubt_describe(channel->doubt));
    if (channel->n_missing > 0)
        g_string_append_printf(
            text,
            g_dngettext(GETTEXT_PACKAGE, "%zu missing · ", "%zu missing · ", channel->n_missing),
            channel->n_missing);
    if (channel->deviation == 0)
        g_string_append(text, _("constant · "));
    if (channel->wavelength > 0)
        g_string_append_printf(text, "%g %s · ", channel->wavelength,
                               dataset->wavelength_unit ? dataset->wavelength_unit : "");
    if (*channel->unit)
        g_string_append_printf(text, "%s · ", channel->unit);
    g_string_append_printf(text, "#%zu", number);
    return g_string_free(text, FALSE);
}

static GtkWidget *make_line(TslChannelList *self, const TslChannel *channel, size_t number)
{
    g_autofree char *note = describe(self->dataset, channel, number);
    GtkWidget *check =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "sensitive", channel->role == TSL_ROLE_DATA, NULL);
    GtkBox *line = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6));
    GtkWidget *name = tsl_label_new(tsl_channel_title(channel), NULL);

    g_object_set(name, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "margin-start", 4, NULL);
    gtk_box_append(line, name);
    gtk_box_append(line, tsl_label_new(note, "dim-label"));
    gtk_check_button_set_child(GTK_CHECK_BUTTON(check), GTK_WIDGET(line));
    tsl_widget_set_label(check, tsl_channel_title(channel));
    g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_toggled), self);
    g_ptr_array_add(self->checks, check);
    return check;
}

static void tsl_channel_list_finalize(GObject *object)
{
    TslChannelList *self = TSL_CHANNEL_LIST(object);

    tsl_dataset_unref(self->dataset);
    g_ptr_array_unref(self->checks);
    G_OBJECT_CLASS(tsl_channel_list_parent_class)->finalize(object);
}

static void tsl_channel_list_class_init(TslChannelListClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_channel_list_finalize;
}

static void tsl_channel_list_init(TslChannelList *self)
{
    self->checks = g_ptr_array_new();
}

GtkWidget *tsl_channel_list_new(TslDataset *dataset, TslOptionRow *channels, TslOptionRow *exclude)
{
    TslChannelList *self = g_object_new(TSL_TYPE_CHANNEL_LIST, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    self->dataset = tsl_dataset_ref(dataset->unswitched ? dataset->unswitched : dataset);
    self->channels = channels;
    self->exclude = exclude;
    for (size_t i = 0, number = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        number += channel->role == TSL_ROLE_DATA;
        gtk_box_append(GTK_BOX(box), make_line(self, channel, number));
    }
    adw_bin_set_child(ADW_BIN(self), box);
    g_signal_connect_object(channels, "changed", G_CALLBACK(follow_lists), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(exclude, "changed", G_CALLBACK(follow_lists), self, G_CONNECT_SWAPPED);
    follow_lists(self);
    return GTK_WIDGET(self);
}
