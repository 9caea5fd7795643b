#include "tsl-mock-chooser.h"

typedef struct {
    GtkNativeDialog *open; /* weak */
    GFile *answer;
} Mock;

static Mock *get_mock(void)
{
    static Mock mock;

    return &mock;
}

void gtk_native_dialog_show(GtkNativeDialog *self)
{
    g_set_weak_pointer(&get_mock()->open, self);
}

GFile *gtk_file_chooser_get_file(GtkFileChooser *chooser G_GNUC_UNUSED)
{
    return get_mock()->answer ? g_object_ref(get_mock()->answer) : NULL;
}

GListModel *gtk_file_chooser_get_files(GtkFileChooser *chooser G_GNUC_UNUSED)
{
    GListStore *files = g_list_store_new(G_TYPE_FILE);

    if (get_mock()->answer)
        g_list_store_append(files, get_mock()->answer);
    return G_LIST_MODEL(files);
}

GtkFileChooser *tsl_mock_chooser_get_open(void)
{
    return GTK_FILE_CHOOSER(get_mock()->open);
}

void tsl_mock_chooser_answer(GFile *file)
{
    Mock *mock = get_mock();
    g_autoptr(GtkNativeDialog) chooser = g_object_ref(mock->open);

    g_clear_weak_pointer(&mock->open);
    mock->answer = file;
    g_signal_emit_by_name(chooser, "response", file ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
    mock->answer = NULL;
}
