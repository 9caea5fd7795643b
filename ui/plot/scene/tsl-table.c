#include "plot/scene/tsl-table.h"

#define KEY_INDENT 30.0
#define KEY_SIZE 10.0

static void row_clear(gpointer data)
{
    TslTableRow *row = data;

    for (size_t i = 0; i < TSL_TABLE_COLUMNS; i++)
        g_free(row->cells[i]);
}

TslTable tsl_table_make(double second, double third, double fourth)
{
    const TslTable table = {g_array_new(FALSE, FALSE, sizeof(TslTableRow)),
                            {second, third, fourth}};

    g_array_set_clear_func(table.rows, row_clear);
    return table;
}

void tsl_table_clear(TslTable *table)
{
    g_array_unref(table->rows);
}

void tsl_table_add(TslTable *table, TslTableRow row)
{
    g_array_append_val(table->rows, row);
}

void tsl_table_add_value(TslTable *table, const char *name, char *value)
{
    tsl_table_add(table, (TslTableRow){.cells = {g_strdup(name), [TSL_TABLE_COLUMNS - 1] = value}});
}

static double height_of(const TslTableRow *row)
{
    return row->role == TSL_TEXT_SMALL ? TSL_LINE - 3 : TSL_LINE + 3;
}

double tsl_table_height(const TslTable *table)
{
    double height = 0;

    for (size_t i = 0; i < table->rows->len; i++)
        height += height_of(&g_array_index(table->rows, TslTableRow, i));
    return height;
}

/* The width that the later cells leave for the first. */
static double room_for_name(TslCanvas *canvas, const TslTable *table, const TslTableRow *row,
                            double width)
{
    for (size_t i = 1; i < TSL_TABLE_COLUMNS; i++)
        if (row->cells[i])
            return fmax(
                table->edges[i - 1] * width - tsl_canvas_text_width(canvas, row->cells[i]) - 4, 1);
    return width;
}

static void draw_row(TslCanvas *canvas, const TslTable *table, const TslTableRow *row, TslRect line)
{
    const double y = tsl_rect_centre(line).y;
    const TslColour colour =
        row->source_number ? tsl_theme_source(&canvas->theme, row->source_number - 1) : row->ink;

    if (row->cells[0])
        tsl_canvas_text(canvas, (TslPoint){line.x, y},
                        (TslTextStyle){row->role,
                                       .max_width = room_for_name(canvas, table, row, line.width),
                                       .colour = colour.alpha > 0 ? &colour : NULL},
                        row->cells[0]);
    if (row->key.alpha > 0)
        tsl_canvas_fill(
            canvas, (TslRect){line.x + KEY_INDENT, y - KEY_SIZE / 2, KEY_SIZE, KEY_SIZE}, row->key);
    for (size_t i = 1; i < TSL_TABLE_COLUMNS; i++) {
        /* A header is cut short before it runs into its neighbour. */
        const bool is_hemmed = row->role == TSL_TEXT_DIM && i > 1 && row->cells[i - 1];
        const double room =
            is_hemmed ? (table->edges[i - 1] - table->edges[i - 2]) * line.width - 3 : 0;

        if (row->cells[i])
            tsl_canvas_text(canvas, (TslPoint){line.x + table->edges[i - 1] * line.width, y},
                            (TslTextStyle){row->role, .align = TSL_ALIGN_END, .max_width = room},
                            row->cells[i]);
    }
}

void tsl_table_draw(TslCanvas *canvas, const TslTable *table, TslRect area)
{
    for (size_t i = 0; i < table->rows->len; i++) {
        const TslTableRow *row = &g_array_index(table->rows, TslTableRow, i);

        area.height = height_of(row);
        /* A dim row is a header. */
        if (row->role == TSL_TEXT_DIM)
            tsl_canvas_fill(canvas, (TslRect){area.x, area.y + area.height - 1, area.width, 1},
                            tsl_colour_fade(canvas->theme.ink, 0.12));
        draw_row(canvas, table, row, area);
        area.y += area.height;
    }
}
