#include "project/tsl-export-mixture.h"

#include <string.h>

#include "export/tsl-folder.h"
#include "formats/tsl-write.h"
#include "project/tsl-recipe-json.h"

#define RECIPE_NAME "mixture" TSL_RECIPE_SUFFIX
#define NAMES                                                                           \
    "^((mixture|true-sources)(\\.(npy|csv|tif|wav|png|edf|fits|nii\\.gz)|-\\d+\\.png)|" \
    "true-mixing\\.csv|true-labels\\.npy|mixture\\" TSL_RECIPE_SUFFIX ")\\z"

typedef struct {
    const TslRecipe *recipe;
    const TslDataset *mixture;
    TslFormat format;
    const char *stage;
    GCancellable *cancellable;
} Export;

static bool write_dataset(const Export *export, const char *stem, const TslDataset *dataset,
                          GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.%s", export->stage, stem,
                                            tsl_format_suffix(export->format, dataset));

    return tsl_export_dataset(dataset, export->format, path, export->cancellable, error);
}

static TslDataset *gather_sources(const Export *export, GError **error)
{
    const TslTruth *truth = export->mixture->truth;
    const size_t n_sites = tsl_grid_sites(export->mixture->grid);
    g_autoptr(TslDataset) sources = tsl_dataset_new_like(export->mixture);

    for (size_t source = 0; source < truth->n_sources; source++) {
        g_autofree char *name = tsl_ingredient_name(export->recipe->sources[source]);
        TslChannel *channel = tsl_dataset_add_channel(sources, name, NULL, TSL_ROLE_DATA, error);

        if (!channel)
            return NULL;
        memcpy(channel->values, truth->sources + source * n_sites, n_sites * sizeof(float));
    }
    tsl_dataset_seal(sources);
    return g_steal_pointer(&sources);
}

static bool write_mixing(const Export *export, const TslDataset *sources, GError **error)
{
    g_autofree char *path = g_build_filename(export->stage, "true-mixing.csv", NULL);
    double values[TSL_RECIPE_MAX][TSL_RECIPE_MAX];
    TslColumn columns[TSL_RECIPE_MAX];

    for (size_t source = 0; source < sources->n_data; source++) {
        for (size_t row = 0; row < export->recipe->n_channels; row++)
            values[source][row] = export->recipe->mixing[row][source];
        columns[source] =
            (TslColumn){sources->data[source]->name, TSL_ELEMENT_DOUBLE, .values = values[source]};
    }
    return tsl_write_csv(path, columns, sources->n_data, export->recipe->n_channels,
                         export->cancellable, error);
}

static bool write_labels(const Export *export, GError **error)
{
    const TslTruth *truth = export->mixture->truth;
    g_autofree char *path = g_build_filename(export->stage, "true-labels.npy", NULL);
    const void *planes[TSL_RECIPE_MAX];
    const TslStack stack = {TSL_ELEMENT_UINT8, export->mixture->grid, truth->n_sources, planes};

    for (size_t source = 0; source < truth->n_sources; source++)
        planes[source] = truth->labels + source * tsl_grid_sites(stack.grid);
    return tsl_write_npy(path, &stack, export->cancellable, error);
}

static bool write_recipe(const Export *export, const char *folder_path, GError **error)
{
    g_autofree char *home = g_build_filename(folder_path, RECIPE_NAME, NULL);
    g_autofree char *path = g_build_filename(export->stage, RECIPE_NAME, NULL);
    g_autofree char *text = tsl_recipe_to_json(export->recipe, home);

    return tsl_write_bytes(path, text, strlen(text), export->cancellable, error);
}

bool tsl_export_mixture(const TslRecipe *recipe, const TslDataset *mixture, TslFormat format,
                        const char *folder_path, bool replaces, GCancellable *cancellable,
                        GError **error)
{
    const char *inputs[TSL_RECIPE_MAX + 1] = {NULL};
    size_t n_inputs = 0;

    for (size_t source = 0; source < recipe->n_sources; source++)
        if (recipe->sources[source].path)
            inputs[n_inputs++] = recipe->sources[source].path;

    g_autoptr(TslFolder) folder = tsl_folder_open_for(NAMES, folder_path, replaces, inputs, error);
    if (!folder)
        return false;

    const Export export = {recipe, mixture, format, tsl_folder_stage(folder), cancellable};
    g_autoptr(TslDataset) sources = gather_sources(&export, error);
    return sources && write_dataset(&export, "mixture", mixture, error) &&
           write_dataset(&export, "true-sources", sources, error) &&
           write_mixing(&export, sources, error) &&
           (!mixture->truth->labels || write_labels(&export, error)) &&
           write_recipe(&export, folder_path, error) && tsl_folder_publish(folder, error);
}
