#include "widgets/tsl-rows-menu.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-fold.h"

#define UNFOLD "unfold"

static GSimpleAction *find_action(gpointer actions, const char *name)
{
    return G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name));
}

static void on_toggled(GAction *action, GVariant *state, TslDocument *document)
{
    TslView view = tsl_document_get_scene(document)->view;

    view.has_solo = false;
    view.plot = NULL;
    if (g_str_equal(g_action_get_name(action), UNFOLD))
        view.display.is_unfolded = g_variant_get_boolean(state);
    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (g_str_equal(g_action_get_name(action), tsl_row(row)->name))
            tsl_view_show_row(&view, row, g_variant_get_boolean(state));
    tsl_document_set_view(document, &view);
}

static void update(TslDocument *document, GActionMap *actions)
{
    const TslScene *scene = tsl_document_get_scene(document);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        GSimpleAction *action = find_action(actions, tsl_row(row)->name);
        g_simple_action_set_enabled(action, tsl_row(row)->count(scene) > 0);
        g_simple_action_set_state(action, g_variant_new_boolean(tsl_row_is_shown(scene, row)));
    }
    g_simple_action_set_enabled(find_action(actions, UNFOLD),
                                tsl_channels_can_fold(tsl_scene_dataset(scene)));
    g_simple_action_set_state(find_action(actions, UNFOLD),
                              g_variant_new_boolean(scene->view.display.is_unfolded));
}

static void add_item(TslDocument *document, GActionMap *actions, GMenu *menu, const char *name,
                     const char *label)
{
    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful(name, NULL, g_variant_new_boolean(TRUE));
    g_autofree char *full_name = g_strconcat("rows.", name, NULL);
    g_autoptr(GMenuItem) item = g_menu_item_new(label, full_name);

    g_signal_connect_object(action, "change-state", G_CALLBACK(on_toggled), document, 0);
    g_action_map_add_action(actions, G_ACTION(action));
    g_menu_item_set_attribute(item, "hidden-when", "s", "action-disabled");
    g_menu_append_item(menu, item);
}

GtkWidget *tsl_rows_menu_new(TslDocument *document)
{
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) last = g_menu_new();
    GtkWidget *button =
        g_object_new(GTK_TYPE_MENU_BUTTON, "name", "rows", "label", _("_Show"), "use-underline",
                     TRUE, "tooltip-text", _("Choose the Rows of Pictures"), "has-frame", FALSE,
                     "focus-on-click", FALSE, NULL);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        add_item(document, G_ACTION_MAP(actions), menu, tsl_row(row)->name, _(tsl_row(row)->title));
    add_item(document, G_ACTION_MAP(actions), last, UNFOLD, _("Each Channel Apart"));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(last));
    gtk_widget_insert_action_group(button, "rows", G_ACTION_GROUP(actions));
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(button), G_MENU_MODEL(menu));
    g_signal_connect_object(document, "changed", G_CALLBACK(update), actions, 0);
    g_signal_connect_object(document, "view-changed", G_CALLBACK(update), actions, 0);
    update(document, G_ACTION_MAP(actions));
    return button;
}
