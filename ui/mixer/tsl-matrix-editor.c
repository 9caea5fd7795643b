#include "mixer/tsl-matrix-editor.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "common/tsl-widgets.h"
#include "formats/tsl-number.h"
#include "plot/scene/tsl-axes.h"

#define STEP 0.05
#define DIGITS 2

/* Half the last digit shown. A cell that only rounds its entry has not been edited. */
#define UNSEEN 0.00501

/* With more sources than this, the cells have no room for their buttons. */
#define MOST_WITH_BUTTONS 2

/* The grid's first row and column are headings. */
struct _TslMatrixEditor {
    GtkGrid parent_instance;
    TslMixing *mixing;
    size_t n_channels, n_sources;
};

G_DEFINE_FINAL_TYPE(TslMatrixEditor, tsl_matrix_editor, GTK_TYPE_GRID)

static void on_edited(GtkSpinButton *cell, TslMatrixEditor *self)
{
    TslRecipe recipe = *tsl_mixing_get_recipe(self->mixing);
    int column = 0;
    int row = 0;

    gtk_grid_query_child(GTK_GRID(self), GTK_WIDGET(cell), &column, &row, NULL, NULL);
    double *entry = &recipe.mixing[row - 1][column - 1];
    if (fabs(gtk_spin_button_get_value(cell) - *entry) < UNSEEN)
        return;
    *entry = round(100 * gtk_spin_button_get_value(cell)) / 100;
    tsl_mixing_set_recipe(self->mixing, &recipe);
}

/* With a real minus sign, as in the plots. */
static gboolean on_output(GtkSpinButton *cell)
{
    const double value = gtk_spin_button_get_value(cell);
    g_autofree char *text = g_strdup_printf("%s%.*f", value < 0 ? "−" : "", DIGITS, fabs(value));

    gtk_editable_set_text(GTK_EDITABLE(cell), text);
    return TRUE;
}

/* What is no number leaves the entry as it was. */
static int on_input(GtkSpinButton *cell, double *value)
{
    g_autoptr(GString) text = g_string_new(gtk_editable_get_text(GTK_EDITABLE(cell)));

    g_string_replace(text, "−", "-", 1);
    g_string_replace(text, ",", ".", 1);
    if (!tsl_parse_double(text->str, value))
        *value = gtk_spin_button_get_value(cell);
    return TRUE;
}

static GtkWidget *make_cell(TslMatrixEditor *self, size_t row, size_t source)
{
    GtkWidget *cell =
        gtk_spin_button_new_with_range(-TSL_RECIPE_MAX_WEIGHT, TSL_RECIPE_MAX_WEIGHT, STEP);
    g_autofree char *label =
        g_strdup_printf(_("Weight of Source %zu in Channel %zu"), source + 1, row + 1);
    g_autofree char *name = g_strdup_printf("a-%zu-%zu", row + 1, source + 1);

    g_object_set(cell, "numeric", FALSE, "digits", DIGITS, "width-chars", 5, "max-width-chars", 5,
                 "xalign", 1.0, "hexpand", TRUE, "tooltip-text", label, "name", name, NULL);
    tsl_widget_set_label(cell, label);
    tsl_widget_ignore_wheel(cell);
    g_signal_connect(cell, "output", G_CALLBACK(on_output), NULL);
    g_signal_connect(cell, "input", G_CALLBACK(on_input), NULL);
    g_signal_connect(cell, "value-changed", G_CALLBACK(on_edited), self);
    return cell;
}

static void colour_headings(TslMatrixEditor *self)
{
    const TslTheme theme = tsl_widget_theme(GTK_WIDGET(self));

    for (size_t source = 0; source < self->n_sources; source++) {
        const TslColour colour = tsl_theme_source(&theme, source);
        g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

        pango_attr_list_insert(attributes,
                               pango_attr_foreground_new((guint16)(colour.red * G_MAXUINT16),
                                                         (guint16)(colour.green * G_MAXUINT16),
                                                         (guint16)(colour.blue * G_MAXUINT16)));
        gtk_label_set_attributes(
            GTK_LABEL(gtk_grid_get_child_at(GTK_GRID(self), (int)source + 1, 0)), attributes);
    }
}

/* Rows and columns count from 1, after the headings. */
static GtkWidget *make_child(TslMatrixEditor *self, size_t row, size_t column)
{
    g_autofree char *symbol = g_strdup_printf(row == 0 ? "f%zu" : "g%zu", row + column);

    if (row > 0 && column > 0)
        return make_cell(self, row - 1, column - 1);
    return row == 0 ? gtk_label_new(symbol) : tsl_label_new(symbol, "numeric");
}

static void show_buttons(GtkWidget *cell, bool are_shown)
{
    for (GtkWidget *part = gtk_widget_get_first_child(cell); part;
         part = gtk_widget_get_next_sibling(part))
        if (GTK_IS_BUTTON(part))
            gtk_widget_set_visible(part, are_shown);
}

/* Cells are slow to make, so those that are still needed stay. */
static void resize(TslMatrixEditor *self, const TslRecipe *recipe)
{
    GtkGrid *grid = GTK_GRID(self);

    for (size_t row = 0; row <= MAX(self->n_channels, recipe->n_channels); row++) {
        for (size_t column = row == 0; column <= MAX(self->n_sources, recipe->n_sources);
             column++) {
            GtkWidget *child = gtk_grid_get_child_at(grid, (int)column, (int)row);

            if (row <= recipe->n_channels && column <= recipe->n_sources) {
                if (!child)
                    gtk_grid_attach(grid, child = make_child(self, row, column), (int)column,
                                    (int)row, 1, 1);
                show_buttons(child, recipe->n_sources <= MOST_WITH_BUTTONS);
            } else if (child) {
                /* A cell that loses the focus would send what was being typed into the new recipe.
                 */
                g_signal_handlers_disconnect_by_data(child, self);
                gtk_grid_remove(grid, child);
            }
        }
    }
    self->n_channels = recipe->n_channels;
    self->n_sources = recipe->n_sources;
    colour_headings(self);
}

static void update(TslMatrixEditor *self)
{
    const TslRecipe *recipe = tsl_mixing_get_recipe(self->mixing);

    if (recipe->n_channels != self->n_channels || recipe->n_sources != self->n_sources)
        resize(self, recipe);
    for (size_t row = 0; row < self->n_channels; row++)
        for (size_t source = 0; source < self->n_sources; source++)
            gtk_spin_button_set_value(GTK_SPIN_BUTTON(gtk_grid_get_child_at(
                                          GTK_GRID(self), (int)source + 1, (int)row + 1)),
                                      recipe->mixing[row][source]);
}

void tsl_matrix_editor_bind(TslMatrixEditor *self, TslMixing *mixing)
{
    self->mixing = mixing;
    g_signal_connect_object(mixing, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void tsl_matrix_editor_class_init(TslMatrixEditorClass *klass G_GNUC_UNUSED)
{
}

static void tsl_matrix_editor_init(TslMatrixEditor *self)
{
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                            G_CALLBACK(colour_headings), self, G_CONNECT_SWAPPED);
}
