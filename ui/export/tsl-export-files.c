#include "export/tsl-export-files.h"

#include "plot/figure/tsl-animation.h"
#include "plot/scene/tsl-rows.h"

static bool write_figure(gconstpointer figure, const char *const *paths, int *progress,
                         GCancellable *cancellable, GError **error)
{
    return tsl_figure_write_files(figure, paths, progress, cancellable, error);
}

TslFiles tsl_files_of_figure(const TslFigure *figure)
{
    const size_t count = tsl_figure_count_files(figure);
    const bool is_numbered = figure->format == TSL_FIGURE_FRAMES;
    const char *suffix = tsl_figure_suffix(figure->format);
    g_autofree char *stem = tsl_file_stem(*figure->sheet->title ? figure->sheet->title : "teasel");
    GStrv names = g_new0(char *, count + 1);

    for (size_t i = 0; i < count; i++)
        names[i] = is_numbered ? g_strdup_printf("%s-frame-%04zu%s", stem, i + 1, suffix)
                               : g_strconcat(stem, "-figure", suffix, NULL);
    return (TslFiles){names, is_numbered, write_figure, tsl_figure_copy(figure),
                      (GDestroyNotify)tsl_figure_free};
}

typedef struct {
    const TslExport *export;
    TslScene *scene;
    size_t count;
} Row;

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the atomic store */
static bool write_row(gconstpointer data, const char *const *paths, int *progress,
                      GCancellable *cancellable, GError **error)
{
    const Row *row = data;
    const TslTheme theme = tsl_theme_default(false);

    for (size_t source = 0; source < row->count; source++) {
        g_atomic_int_set(progress, (int)(1000 * source / row->count));
        if (!tsl_export_write(row->export, row->scene, &theme, source, paths[source], cancellable,
                              error))
            return false;
    }
    return true;
}

static void row_free(gpointer data)
{
    Row *row = data;

    tsl_scene_free(row->scene);
    g_free(row);
}

TslFiles tsl_files_of_row(const TslExport *export, const TslScene *scene)
{
    const Row row = {export, tsl_scene_copy(scene), tsl_row(export->row)->count(scene)};
    GStrv names = g_new0(char *, row.count + 1);

    for (size_t source = 0; source < row.count; source++)
        names[source] = tsl_export_file_name(export, scene, source);
    return (TslFiles){names, true, write_row, g_memdup2(&row, sizeof row), row_free};
}

/* NOLINTNEXTLINE(readability-non-const-parameter): its type is fixed */
static bool write_picture(gconstpointer scene, const char *const *paths,
                          int *progress G_GNUC_UNUSED, GCancellable *cancellable, GError **error)
{
    return tsl_export_picture(scene, paths[0], cancellable, error);
}

TslFiles tsl_files_of_picture(const TslScene *scene)
{
    const TslPlaneId solo = scene->view.solo;
    GStrv names = g_new0(char *, 2);

    names[0] =
        tsl_export_file_name(&(TslExport){.name = tsl_row(solo.row)->name}, scene, solo.index);
    return (TslFiles){names, false, write_picture, tsl_scene_copy(scene),
                      (GDestroyNotify)tsl_scene_free};
}
