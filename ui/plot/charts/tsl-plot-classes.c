/* Each class's size, and its mean in each channel. */
#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-columns.h"
#include "plot/charts/tsl-plots.h"

#define N_PER_LINE ((size_t)TSL_TABLE_COLUMNS - 1)
#define ROW_HEIGHT (TSL_LINE + 3)
#define CHART_HEIGHT 170.0
#define KEY_SIZE 10.0
#define WIDEST_TABLE 520.0

/* More channels' means are drawn as lines. */
#define MOST_LISTED ((size_t)6)

static size_t count_mean_tables(const TslScene *scene)
{
    const size_t m = tsl_scene_dataset(scene)->n_data;

    return m <= MOST_LISTED ? (m + N_PER_LINE - 1) / N_PER_LINE : 0;
}

static double classes_height(const TslScene *scene)
{
    const size_t n_tables = count_mean_tables(scene);
    size_t heads[TSL_MAX_CLASSES];

    if (!tsl_scene_has_one_map(scene))
        return 0;
    return ROW_HEIGHT * (double)((1 + tsl_list_classes(scene, heads)) * (1 + n_tables)) +
           (n_tables > 0 ? 0 : CHART_HEIGHT);
}

/* The largest unit of which there is at least one in `whole`, and its size. */
static const char *choose_unit(const char *base, double whole, double *size)
{
    static const struct {
        const char *base, *name;
        double size;
    } units[] = {
        {"m²", "nm²", 1e-18}, {"m²", "µm²", 1e-12}, {"m²", "mm²", 1e-6},
        {"m²", "m²", 1},      {"m²", "km²", 1e6},   {"m³", "µm³", 1e-18},
        {"m³", "mm³", 1e-9},  {"m³", "cm³", 1e-6},  {"m³", "m³", 1},
    };
    const char *name = base;

    *size = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_equal(units[i].base, base) && units[i].size <= whole) {
            name = units[i].name;
            *size = units[i].size;
        }
    }
    return name;
}

/* Takes the cells. Returns the rest of `area`. */
static TslRect draw_table(TslCanvas *canvas, const TslScene *scene, TslTable *table, TslRect area)
{
    const double indent = KEY_SIZE + 5;
    size_t heads[TSL_MAX_CLASSES];
    const size_t n_heads = tsl_list_classes(scene, heads);
    const double height = tsl_table_height(table);

    for (size_t i = 0; i < n_heads; i++) {
        g_array_index(table->rows, TslTableRow, i + 1).cells[0] = tsl_class_label(scene, heads[i]);
        tsl_canvas_fill(canvas,
                        (TslRect){area.x, area.y + ROW_HEIGHT * ((double)i + 1.5) - KEY_SIZE / 2,
                                  KEY_SIZE, KEY_SIZE},
                        tsl_scene_class_colour(scene, heads[i]));
    }
    tsl_table_draw(
        canvas, table,
        (TslRect){area.x + indent, area.y, fmin(area.width, WIDEST_TABLE) - indent, height});
    return (TslRect){area.x, area.y + height, area.width, area.height - height};
}

static TslRect draw_sizes(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const char *base = NULL;
    const double site_size = tsl_site_size(dataset, &base);
    double unit_size = 1;
    const char *unit =
        choose_unit(base, site_size * (double)tsl_grid_sites(dataset->grid), &unit_size);
    g_auto(TslTable) table = tsl_table_make(0.7, 0.7, 1);
    size_t heads[TSL_MAX_CLASSES];
    const size_t n_heads = tsl_list_classes(scene, heads);
    size_t counts[TSL_MAX_CLASSES];
    double total = 1e-9;

    tsl_count_classes(tsl_scene_result(scene), 0, counts);
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        total += (double)counts[k];
    tsl_table_add(&table, (TslTableRow){{g_strdup(_("Class")), g_strdup(_("Sites")), NULL,
                                         g_strdup(site_size > 0 ? unit : _("Share"))},
                                        .role = TSL_TEXT_DIM});
    for (size_t i = 0; i < n_heads; i++) {
        const double count = (double)counts[heads[i]];
        char *size = site_size > 0 ? tsl_format_number(count * site_size / unit_size)
                                   : g_strdup_printf(_("%.1f%%"), 100 * count / total);

        tsl_table_add(&table,
                      (TslTableRow){.cells = {NULL, g_strdup_printf("%.0f", count), NULL, size}});
    }
    return draw_table(canvas, scene, &table, area);
}

static TslRect list_means(TslCanvas *canvas, const TslScene *scene, size_t first, TslRect area)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const size_t count = MIN(dataset->n_data - first, N_PER_LINE);
    g_auto(TslTable) table = tsl_table_make(0.52, count < N_PER_LINE ? 0.66 : 0.76, 1);
    size_t heads[TSL_MAX_CLASSES];
    const size_t n_heads = tsl_list_classes(scene, heads);

    tsl_table_add(&table, (TslTableRow){{g_strdup(_("Mean"))}, .role = TSL_TEXT_DIM});
    for (size_t i = 0; i < n_heads; i++)
        tsl_table_add(&table, (TslTableRow){0});
    for (size_t row = first; row < first + count; row++) {
        TslTableRow *lines = (TslTableRow *)table.rows->data;
        const size_t column = TSL_TABLE_COLUMNS - count + row - first;
        double means[TSL_MAX_CLASSES];

        tsl_average_classes(tsl_scene_result(scene), 0, row, means);
        lines[0].cells[column] = g_strdup(tsl_channel_title(dataset->data[row]));
        for (size_t i = 0; i < n_heads; i++)
            lines[i + 1].cells[column] = tsl_format_number(means[heads[i]]);
    }
    return draw_table(canvas, scene, &table, area);
}

static void chart_means(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    const size_t m = tsl_scene_dataset(scene)->n_data;
    g_autofree double *lines = g_new(double, m *TSL_MAX_CLASSES);
    TslRange range = TSL_RANGE_EMPTY;
    TslBands bands;

    for (size_t row = 0; row < m; row++) {
        double means[TSL_MAX_CLASSES];

        tsl_average_classes(tsl_scene_result(scene), 0, row, means);
        for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
            tsl_range_include(&range, lines[k * m + row] = means[k]);
    }
    tsl_bands_draw_axes(canvas, tsl_scene_dataset(scene), area,
                        (TslAxis){tsl_range_pad(range, 0.04), .title = _("Mean")}, &bands);
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        tsl_bands_draw_line(canvas, &bands, lines + k * m, tsl_scene_class_colour(scene, k), 1.5);
}

static void draw_classes(TslCanvas *canvas, const TslScene *scene, TslRect area)
{
    if (!tsl_scene_has_one_map(scene))
        return;
    area = draw_sizes(canvas, scene, area);
    for (size_t i = 0; i < count_mean_tables(scene); i++)
        area = list_means(canvas, scene, i * N_PER_LINE, area);
    if (count_mean_tables(scene) == 0)
        chart_means(canvas, scene, area);
}

const TslPlot tsl_plot_classes = {
    .name = "classes",
    .title = N_("Classes"),
    .help = N_("How large each class is, and its mean in each channel"),
    .height = classes_height,
    .draw = draw_classes,
};
