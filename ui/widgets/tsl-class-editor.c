#include "widgets/tsl-class-editor.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-dialogs.h"
#include "common/tsl-widgets.h"
#include "document/tsl-job.h"
#include "document/tsl-outcome.h"
#include "export/tsl-export-classes.h"
#include "plot/scene/tsl-names.h"

#define LONGEST_NAME 60

static size_t class_of(gpointer widget)
{
    return GPOINTER_TO_SIZE(g_object_get_data(widget, "class"));
}

static void on_named(GtkEditable *entry, TslDocument *document)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    TslSourceChoice choice = tsl_document_get_choice(document, 0);

    choice.classes[class_of(entry)].name = *name ? g_intern_string(name) : NULL;
    tsl_document_change_choice(document, 0, choice, _("Name of a class"), true);
}

static uint8_t to_byte(float light)
{
    return (uint8_t)lrintf(UINT8_MAX * light);
}

static void on_coloured(GtkColorChooser *button, TslDocument *document)
{
    TslSourceChoice choice = tsl_document_get_choice(document, 0);
    TslClassChoice *class = &choice.classes[class_of(button)];
    GdkRGBA colour;

    gtk_color_chooser_get_rgba(button, &colour);
    class->has_colour = true;
    class->colour = (TslRgb){to_byte(colour.red), to_byte(colour.green), to_byte(colour.blue)};
    tsl_document_change_choice(document, 0, choice, _("Colour of a class"), false);
}

/* The list has every class after its first entry, so a position is the class from 1. */
static void on_merged(GtkDropDown *list, GParamSpec *property G_GNUC_UNUSED, TslDocument *document)
{
    const size_t k = class_of(list);
    const size_t into = gtk_drop_down_get_selected(list);
    TslSourceChoice choice = tsl_document_get_choice(document, 0);

    if (into == choice.classes[k].merged_into || into > TSL_MAX_CLASSES)
        return;
    choice.classes[k].merged_into = 0;
    if (into > 0 && tsl_class_head(choice.classes, TSL_MAX_CLASSES, into - 1) == k) {
        gtk_drop_down_set_selected(list, 0); /* it is, or holds, that class already */
        return;
    }
    choice.classes[k].merged_into = (uint8_t)into;
    tsl_document_change_choice(document, 0, choice, _("Merging of classes"), false);
}

static GtkWidget *make_merge_list(const TslScene *scene, size_t merged_into)
{
    const size_t n_classes = tsl_scene_most_classes(scene);
    GtkStringList *words = gtk_string_list_new((const char *[]){_("Apart"), NULL});

    for (size_t k = 0; k < n_classes; k++)
        gtk_string_list_take(words, g_strdup_printf(_("Into %zu"), k + 1));

    GtkWidget *list = gtk_drop_down_new(G_LIST_MODEL(words), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(list),
                               merged_into <= n_classes ? (guint)merged_into : 0);
    return list;
}

static void add_row(GtkGrid *grid, TslDocument *document, size_t k)
{
    const TslScene *scene = tsl_document_get_scene(document);
    const TslClassChoice choice = tsl_document_get_choice(document, 0).classes[k];
    const TslColour colour = tsl_scene_class_colour(scene, k);
    g_autofree char *number = g_strdup_printf("%zu", k + 1);
    g_autofree char *label = tsl_class_label(scene, k);
    const struct {
        GtkWidget *widget;
        const char *name, *spoken, *signal;
        GCallback changed;
    } cells[] = {
        {gtk_color_button_new_with_rgba(
             &(GdkRGBA){(float)colour.red, (float)colour.green, (float)colour.blue, 1}),
         "class-colour", _("Colour of a class"), "color-set", G_CALLBACK(on_coloured)},
        {g_object_new(GTK_TYPE_ENTRY, "text", choice.name ? choice.name : "", "placeholder-text",
                      label, "max-length", LONGEST_NAME, NULL),
         "class-name", _("Name of a class"), "changed", G_CALLBACK(on_named)},
        {make_merge_list(scene, choice.merged_into), "class-merge", _("Merging of classes"),
         "notify::selected", G_CALLBACK(on_merged)},
    };

    gtk_grid_attach(grid, tsl_label_new(number, "numeric"), 0, (int)k, 1, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        g_autofree char *name = g_strdup_printf("%s-%s", cells[i].name, number);
        g_autofree char *spoken = g_strdup_printf("%s: %s", cells[i].spoken, number);

        gtk_widget_set_name(cells[i].widget, name);
        tsl_widget_set_label(cells[i].widget, spoken);
        g_object_set_data(G_OBJECT(cells[i].widget), "class", GSIZE_TO_POINTER(k));
        g_signal_connect_object(cells[i].widget, cells[i].signal, cells[i].changed, document, 0);
        gtk_grid_attach(grid, cells[i].widget, (int)i + 1, (int)k, 1, 1);
    }
}

typedef struct {
    TslOutcome *outcome;
    char *path;
} Job;

static void job_free(gpointer data)
{
    Job *job = data;

    tsl_outcome_free(job->outcome);
    g_free(job->path);
    g_free(job);
}

static bool write_table(gpointer data, GCancellable *cancellable, GError **error)
{
    const Job *job = data;
    const TslProject *project = job->outcome->project;

    if (!tsl_outcome_cover(job->outcome, TSL_DETAIL_NONE, cancellable, error))
        return false;

    g_autoptr(TslResult) merged = tsl_result_flip(project->result, project->choices);
    return tsl_export_classes(merged, (const TslClassChoice *[]){project->choices[0].classes},
                              job->path, cancellable, error);
}

static void on_written(gpointer document, gpointer job G_GNUC_UNUSED, const GError *error)
{
    if (error)
        g_signal_emit_by_name(document, "refused", error->message);
}

static void save_table(TslDocument *document, const char *path)
{
    static const TslJob writing = {write_table, on_written, job_free};

    if (!tsl_scene_has_one_map(tsl_document_get_scene(document)))
        return;

    const Job job = {tsl_outcome_new(document), g_strdup(path)};
    tsl_job_start(&writing, g_memdup2(&job, sizeof job), NULL, document);
}

static void on_save(GtkWidget *button, TslDocument *document)
{
    gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_ancestor(button, GTK_TYPE_POPOVER)));
    tsl_ask_for_file(
        button,
        (TslFileQuestion){_("Export the Table"), GTK_FILE_CHOOSER_ACTION_SAVE, "classes.csv"},
        G_CALLBACK(save_table), document);
}

/* Made afresh each time, so that it need not follow the document. */
static void fill_menu(GtkMenuButton *button, gpointer document)
{
    const size_t n_classes = tsl_scene_most_classes(tsl_document_get_scene(document));
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 6, NULL);
    GtkWidget *save = g_object_new(GTK_TYPE_BUTTON, "name", "export-classes", "label",
                                   _("Export the Table as CSV…"), NULL);

    for (size_t k = 0; k < n_classes; k++)
        add_row(grid, document, k);
    g_signal_connect_object(save, "clicked", G_CALLBACK(on_save), document, 0);
    gtk_grid_attach(grid, save, 0, (int)n_classes, 4, 1);
    gtk_popover_set_child(gtk_menu_button_get_popover(button), GTK_WIDGET(grid));
}

GtkWidget *tsl_class_editor_new(TslDocument *document)
{
    GtkWidget *button = tsl_icon_button_new(GTK_TYPE_MENU_BUTTON, "document-edit-symbolic",
                                            _("Name, Colour, Merge or Export the Classes"));

    gtk_widget_set_name(button, "edit-classes");
    gtk_menu_button_set_popover(GTK_MENU_BUTTON(button), gtk_popover_new());
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_menu, document, NULL);
    return button;
}
