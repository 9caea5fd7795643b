#include "export/tsl-export-classes.h"

#include "core/tsl-matrix.h"
#include "formats/tsl-write.h"

typedef enum {
    COLUMN_SOURCE,
    COLUMN_LABEL,
    COLUMN_SITES,
    COLUMN_SIZE,
    COLUMN_MEANS, /* and one more for each channel after the first */
} Numbers;

typedef struct {
    size_t room, n_rows;
    double *numbers; /* columns x room */
    GPtrArray *names, *colours;
} Table;

static void add_map(const TslResult *result, size_t map, const TslClassChoice *choices,
                    double site_size, Table *table, GCancellable *cancellable)
{
    const size_t n_classes = result->estimate->sources[map].n_classes;
    const size_t m = result->dataset->n_data;
    g_autofree double *means = tsl_matrix_new(m, TSL_MAX_CLASSES);
    size_t counts[TSL_MAX_CLASSES];

    tsl_count_classes(result, map, counts);
#pragma omp parallel for
    for (size_t row = 0; row < m; row++)
        if (!g_cancellable_is_cancelled(cancellable))
            tsl_average_classes(result, map, row, means + row * TSL_MAX_CLASSES);
    for (size_t k = 0; k < n_classes; k++) {
        if (tsl_class_head(choices, n_classes, k) != k)
            continue;

        const TslRgb colour = tsl_class_choice_colour(choices, k);
        double *cell = table->numbers + table->n_rows++;

        cell[COLUMN_SOURCE * table->room] = (double)map + 1;
        cell[COLUMN_LABEL * table->room] = (double)k;
        cell[COLUMN_SITES * table->room] = (double)counts[k];
        cell[COLUMN_SIZE * table->room] = (double)counts[k] * site_size;
        for (size_t row = 0; row < m; row++)
            cell[(COLUMN_MEANS + row) * table->room] = means[row * TSL_MAX_CLASSES + k];
        g_ptr_array_add(table->names, choices[k].name ? g_strdup(choices[k].name)
                                                      : g_strdup_printf("class-%zu", k + 1));
        g_ptr_array_add(table->colours,
                        g_strdup_printf("#%02x%02x%02x", colour.red, colour.green, colour.blue));
    }
}

static TslColumn column_of(const Table *table, const char *name, size_t index)
{
    return (TslColumn){name, TSL_ELEMENT_DOUBLE, .values = table->numbers + index * table->room};
}

bool tsl_export_classes(const TslResult *result, const TslClassChoice *const *choices,
                        const char *path, GCancellable *cancellable, GError **error)
{
    const TslDataset *dataset = result->dataset;
    const size_t n_maps = tsl_count_label_maps(result);
    const char *unit = NULL;
    const double site_size = tsl_site_size(dataset, &unit);
    g_autofree char *size_name = g_strdup_printf("size [%s]", unit);
    g_autofree double *numbers =
        tsl_matrix_new(COLUMN_MEANS + dataset->n_data, n_maps * TSL_MAX_CLASSES);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) colours = g_ptr_array_new_with_free_func(g_free);
    g_autofree TslColumn *columns = g_new(TslColumn, COLUMN_MEANS + 2 + dataset->n_data);
    Table table = {n_maps * TSL_MAX_CLASSES, 0, numbers, names, colours};
    size_t count = 0;

    for (size_t map = 0; map < n_maps && !g_cancellable_is_cancelled(cancellable); map++)
        add_map(result, map, choices[map], site_size, &table, cancellable);
    if (n_maps > 1)
        columns[count++] = column_of(&table, "source", COLUMN_SOURCE);
    columns[count++] = column_of(&table, "label", COLUMN_LABEL);
    columns[count++] = (TslColumn){.name = "name", .texts = (const char **)names->pdata};
    columns[count++] = (TslColumn){.name = "colour", .texts = (const char **)colours->pdata};
    columns[count++] = column_of(&table, "sites", COLUMN_SITES);
    if (site_size > 0)
        columns[count++] = column_of(&table, size_name, COLUMN_SIZE);
    for (size_t row = 0; row < dataset->n_data; row++)
        columns[count++] = column_of(&table, dataset->data[row]->name, COLUMN_MEANS + row);
    return tsl_write_csv(path, columns, count, table.n_rows, cancellable, error);
}
