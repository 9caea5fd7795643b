#include "input/tsl-table-preview.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-widgets.h"

#define CELL_WIDTH 12 /* in characters */

/* The column or the line that a control stands for, counted from 1. */
#define PLACE_KEY "place"

static size_t get_place(gpointer control)
{
    return GPOINTER_TO_SIZE(g_object_get_data(control, PLACE_KEY));
}

static void on_role_chosen(GtkDropDown *menu, G_GNUC_UNUSED GParamSpec *property,
                           TslOptionRow *roles)
{
    g_autofree char *list = tsl_column_role_set(tsl_option_row_get_text(roles), get_place(menu),
                                                TSL_COLUMN_DATA + gtk_drop_down_get_selected(menu));

    tsl_option_row_set_text(roles, list);
}

static void on_line_chosen(GtkCheckButton *button, TslOptionRow *skip_rows)
{
    g_autofree char *count = g_strdup_printf("%zu", get_place(button) - 1);

    if (gtk_check_button_get_active(button))
        tsl_option_row_set_text(skip_rows, count);
}

static GtkWidget *make_role(const TslChannel *channel, TslOptionRow *roles)
{
    if (channel->role == TSL_ROLE_OTHER)
        return tsl_label_new(_("not data"), "dim-label");

    /* In the order of TslColumnRole. */
    GtkWidget *menu = gtk_drop_down_new_from_strings(
        (const char *[]){C_("role", "Data"), C_("role", "Off"), C_("role", "Axis"), NULL});
    const TslColumnRole role = channel->role == TSL_ROLE_AXIS ? TSL_COLUMN_AXIS
                               : channel->is_off              ? TSL_COLUMN_OFF
                                                              : TSL_COLUMN_DATA;
    g_autofree char *label = g_strdup_printf(_("Role of column %zu"), channel->column);
    g_autofree char *name = g_strdup_printf("role-%zu", channel->column);

    gtk_drop_down_set_selected(GTK_DROP_DOWN(menu), role - TSL_COLUMN_DATA);
    gtk_widget_set_name(menu, name);
    tsl_widget_set_label(menu, label);
    g_object_set_data(G_OBJECT(menu), PLACE_KEY, GSIZE_TO_POINTER(channel->column));
    g_signal_connect_object(menu, "notify::selected", G_CALLBACK(on_role_chosen), roles, 0);
    return menu;
}

static GtkWidget *make_line_button(const TslPreviewLine *line, bool is_first_sample,
                                   GtkWidget *group, TslOptionRow *skip_rows)
{
    g_autofree char *number = g_strdup_printf("%zu", line->number);
    g_autofree char *name = g_strconcat("line-", number, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "label", number, "name", name, "group", group, "active",
                     is_first_sample, "tooltip-text", _("The Data Start on This Line"), NULL);

    g_object_set_data(G_OBJECT(button), PLACE_KEY, GSIZE_TO_POINTER(line->number));
    g_signal_connect_object(button, "toggled", G_CALLBACK(on_line_chosen), skip_rows, 0);
    return button;
}

/* Returns the number of columns. */
static size_t add_lines(GtkGrid *grid, const GArray *lines, TslOptionRow *skip_rows)
{
    GtkWidget *group = NULL;
    size_t n_columns = 0;
    bool has_begun = false;

    for (size_t row = 0; row < lines->len; row++) {
        const TslPreviewLine *line = &g_array_index(lines, TslPreviewLine, row);

        group = make_line_button(line, line->is_sample && !has_begun, group, skip_rows);
        has_begun |= line->is_sample;
        gtk_grid_attach(grid, group, 0, (int)row + 1, 1, 1);
        for (size_t column = 0; line->cells[column]; column++) {
            GtkWidget *cell =
                tsl_label_new(line->cells[column], line->is_sample ? "numeric" : "dim-label");

            g_object_set(cell, "ellipsize", PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, "wrap",
                         FALSE, "max-width-chars", CELL_WIDTH, NULL);
            gtk_grid_attach(grid, cell, (int)column + 1, (int)row + 1, 1, 1);
            n_columns = MAX(n_columns, column + 1);
        }
    }
    return n_columns;
}

GtkWidget *tsl_table_preview_new(const TslInputs *inputs, TslOptionRow *skip_rows,
                                 TslOptionRow *roles)
{
    const TslProvenance *provenance = inputs->provenance;
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "margin-start", 6,
                                 "margin-end", 12, "margin-top", 6, "margin-bottom", 12, NULL);
    const size_t n_columns = add_lines(grid, provenance->preview, skip_rows);
    /* Of several files, only the last is shown, and their channels cannot be told apart. */
    const bool has_roles = inputs->whole && !provenance->paths[1] && provenance->has_channel_axis &&
                           provenance->channel_axis == 1;
    GtkWidget *viewport = g_object_new(GTK_TYPE_VIEWPORT, "child", grid, "hscroll-policy",
                                       GTK_SCROLL_NATURAL, "scroll-to-focus", TRUE, NULL);
    GtkWidget *window =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "vscrollbar-policy",
                     GTK_POLICY_NEVER, "overlay-scrolling", FALSE, NULL);

    for (size_t i = 0; has_roles && i < inputs->whole->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(inputs->whole, i);

        if (channel->column <= n_columns)
            gtk_grid_attach(grid, make_role(channel, roles), (int)channel->column, 0, 1, 1);
    }
    gtk_widget_add_css_class(window, "card");
    return window;
}
