#include "mixer/tsl-source-list.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "plot/scene/tsl-axes.h"

typedef struct {
    GtkWidget *box;
    GtkMenuButton *chooser;
    GtkLabel *name;
} Row;

struct _TslSourceList {
    GtkBox parent_instance;
    TslMixing *mixing;
    Row rows[TSL_RECIPE_MAX]; /* made when first needed, then only hidden */
    size_t asked_for;         /* the source that the file chooser is open for */
};

G_DEFINE_FINAL_TYPE(TslSourceList, tsl_source_list, GTK_TYPE_BOX)

static void on_choose(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *parameter)
{
    TslMixing *mixing = TSL_SOURCE_LIST(widget)->mixing;
    TslRecipe recipe = *tsl_mixing_get_recipe(mixing);
    guint32 source = 0;
    const char *id = NULL;

    g_variant_get(parameter, "(u&s)", &source, &id);
    const TslBuiltIn *built_in = tsl_built_in_find(id, NULL);
    if (!built_in || source >= recipe.n_sources)
        return;
    recipe.sources[source] = (TslIngredient){.built_in = built_in};
    tsl_mixing_set_recipe(mixing, &recipe);
}

static void on_file_chosen(TslSourceList *self, const char *path)
{
    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);

    tsl_recipe_use_file(&recipe, MIN(self->asked_for, recipe.n_sources - 1), path);
    tsl_mixing_set_recipe(self->mixing, &recipe);
}

static void on_choose_file(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *source)
{
    TSL_SOURCE_LIST(widget)->asked_for = g_variant_get_uint32(source);
    tsl_ask_for_file(
        widget, (TslFileQuestion){_("Choose a Source"), .action = GTK_FILE_CHOOSER_ACTION_OPEN},
        G_CALLBACK(on_file_chosen), widget);
}

/* As many channels as sources stay so. */
static void set_count(TslSourceList *self, TslRecipe *recipe, size_t n_sources)
{
    tsl_recipe_resize(recipe,
                      recipe->n_channels == recipe->n_sources ? n_sources : recipe->n_channels,
                      n_sources);
    tsl_mixing_set_recipe(self->mixing, recipe);
}

static void on_add(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                   GVariant *parameter G_GNUC_UNUSED)
{
    TslRecipe recipe = *tsl_mixing_get_recipe(TSL_SOURCE_LIST(widget)->mixing);

    set_count(TSL_SOURCE_LIST(widget), &recipe, recipe.n_sources + 1);
}

static void on_remove(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *index)
{
    TslRecipe recipe = *tsl_mixing_get_recipe(TSL_SOURCE_LIST(widget)->mixing);

    for (size_t source = g_variant_get_uint32(index); source + 1 < recipe.n_sources; source++)
        recipe.sources[source] = recipe.sources[source + 1];
    set_count(TSL_SOURCE_LIST(widget), &recipe, recipe.n_sources - 1);
}

static void make_menu(GtkMenuButton *chooser, gpointer data)
{
    TslSourceList *self = data;
    const TslMedium medium = tsl_mixing_get_recipe(self->mixing)->medium;
    g_autoptr(GMenu) menu = g_menu_new();
    g_autoptr(GMenu) figures = g_menu_new();
    g_autoptr(GMenu) draws = g_menu_new();
    g_autoptr(GMenuItem) file = g_menu_item_new(_("From a _File…"), NULL);
    guint32 source = 0;

    while (self->rows[source].chooser != chooser)
        source++;
    for (size_t i = 0; i < tsl_built_in_count(); i++) {
        const TslBuiltIn *built_in = tsl_built_in_at(i);
        const bool suits_any = built_in->media == (1U << TSL_N_MEDIA) - 1;
        g_autoptr(GMenuItem) item = g_menu_item_new(_(built_in->title), NULL);

        g_menu_item_set_action_and_target(item, "sources.choose", "(us)", source, built_in->id);
        if (tsl_built_in_suits(built_in, medium))
            g_menu_append_item(suits_any ? draws : figures, item);
    }
    g_menu_item_set_action_and_target(file, "sources.choose-file", "u", source);
    g_menu_append_item(menu, file);
    g_menu_append_section(menu, NULL, G_MENU_MODEL(figures));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(draws));
    gtk_menu_button_set_menu_model(chooser, G_MENU_MODEL(menu));
}

static void add_row(TslSourceList *self, size_t source)
{
    Row *row = &self->rows[source];
    g_autofree char *symbol = g_strdup_printf("f%zu", source + 1);
    g_autofree char *choosing = g_strdup_printf(_("Choose Source %zu"), source + 1);
    g_autofree char *removing = g_strdup_printf(_("Remove Source %zu"), source + 1);
    GtkWidget *remove = g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic",
                                     "has-frame", FALSE, "tooltip-text", removing, NULL);

    row->box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    row->name = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                             "max-width-chars", 1, "hexpand", TRUE, NULL);
    row->chooser = g_object_new(GTK_TYPE_MENU_BUTTON, "child", row->name, "always-show-arrow", TRUE,
                                "hexpand", TRUE, "tooltip-text", choosing, NULL);
    gtk_widget_set_halign(gtk_widget_get_parent(GTK_WIDGET(row->name)), GTK_ALIGN_FILL);
    gtk_menu_button_set_create_popup_func(row->chooser, make_menu, self, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(remove), "u", (guint32)source);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(remove), "sources.remove");
    tsl_widget_set_label(row->chooser, choosing);
    tsl_widget_set_label(remove, removing);

    gtk_box_append(GTK_BOX(row->box), tsl_label_new(symbol, "numeric"));
    gtk_box_append(GTK_BOX(row->box), GTK_WIDGET(row->chooser));
    gtk_box_append(GTK_BOX(row->box), remove);
    gtk_box_insert_child_after(GTK_BOX(self), row->box, source > 0 ? row[-1].box : NULL);
}

static void update(TslSourceList *self)
{
    const TslRecipe *recipe = tsl_mixing_get_recipe(self->mixing);

    for (size_t source = 0; source < recipe->n_sources; source++) {
        g_autofree char *name = tsl_ingredient_name(recipe->sources[source]);

        if (!self->rows[source].box)
            add_row(self, source);
        gtk_label_set_text(self->rows[source].name, name);
    }
    for (size_t source = 0; source < TSL_RECIPE_MAX && self->rows[source].box; source++)
        gtk_widget_set_visible(self->rows[source].box, source < recipe->n_sources);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sources.add",
                                  recipe->n_sources < TSL_RECIPE_MAX);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "sources.remove",
                                  recipe->n_sources > TSL_MIXER_MIN);
}

void tsl_source_list_bind(TslSourceList *self, TslMixing *mixing)
{
    self->mixing = mixing;
    g_signal_connect_object(mixing, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void tsl_source_list_class_init(TslSourceListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    gtk_widget_class_install_action(widget_class, "sources.choose", "(us)", on_choose);
    gtk_widget_class_install_action(widget_class, "sources.choose-file", "u", on_choose_file);
    gtk_widget_class_install_action(widget_class, "sources.remove", "u", on_remove);
    gtk_widget_class_install_action(widget_class, "sources.add", NULL, on_add);
}

static void tsl_source_list_init(TslSourceList *self G_GNUC_UNUSED)
{
}
