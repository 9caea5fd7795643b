#include "plot/tsl-export.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-write.h"
#include "plot/tsl-pictures.h"
#include "plot/tsl-sheet.h"

#define LONGEST_STEM 48

static const TslExport exports[] = {
    {"view", N_("Whole _View…"), .ending = "view.png"},
    {"view-pdf", N_("Whole View as _PDF…"), .ending = "view.pdf"},
    {"view-svg", N_("Whole View as SV_G…"), .ending = "view.svg"},
    {"source", N_("_Sources…"), .row = TSL_ROW_SOURCES},
    {"labels", N_("_Label Maps…"), .row = TSL_ROW_LABELS},
    {"contours", N_("_Contours…"), .row = TSL_ROW_CONTOURS},
    {"variances", N_("_Hidden Variances…"), .row = TSL_ROW_VARIANCES},
    {"spectrogram", N_("Spec_trograms…"), .row = TSL_ROW_SPECTROGRAMS},
    {"deviations", N_("Standard _Deviations…"), .row = TSL_ROW_DEVIATIONS},
    {"entropy", N_("Label _Entropy…"), .row = TSL_ROW_ENTROPIES},
};

/* The whole of one plane, with its title, axes and colour bar. */
static bool write_alone(const TslScene *scene, const TslTheme *theme, TslPlaneId id,
                        const char *path, GCancellable *cancellable, GError **error)
{
    const TslGrid grid = tsl_scene_dataset(scene)->grid;
    const double shape = (double)grid.height / (double)grid.width;
    const TslRect tile = {0, 0, 800, 60 + 776 * MIN(shape, 2)};
    const TslRect lane = {0, 0, 1200, tsl_row_is_time_frequency(scene, id.row) ? 480 : 240};
    TslScene alone = *scene;

    alone.view.zoom = 1;
    alone.view.has_solo = true;
    alone.view.solo = id;
    tsl_view_show_row(&alone.view, TSL_ROW_LABELS, false);
    return tsl_figure_write(
        &(TslFigure){&alone, theme, tsl_pictures_draw, grid.kind == TSL_KIND_IMAGE ? tile : lane},
        path, cancellable, error);
}

bool tsl_export_write(const TslExport *export, const TslScene *scene, const TslTheme *theme,
                      size_t source, const char *path, GCancellable *cancellable, GError **error)
{
    if (!tsl_export_is_per_source(export))
        return tsl_sheet_write(scene, theme, path, cancellable, error);

    const TslPlane plane = tsl_row(export->row)->plane(scene, source);
    if (tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL ||
        (plane.values && plane.shading != TSL_SHADING_GREY))
        return write_alone(scene, theme, (TslPlaneId){export->row, source}, path, cancellable,
                           error);
    if (plane.values)
        return tsl_write_png_values(path, plane.grid, plane.values, cancellable, error);
    return tsl_write_png_labels(path, plane.grid, plane.labels, cancellable, error);
}

size_t tsl_export_count(void)
{
    return G_N_ELEMENTS(exports);
}

const TslExport *tsl_export_at(size_t index)
{
    return &exports[index];
}

const TslExport *tsl_export_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++)
        if (g_str_equal(name, exports[i].name))
            return &exports[i];
    return NULL;
}

bool tsl_export_applies(const TslExport *export, const TslScene *scene)
{
    if (!tsl_export_is_per_source(export))
        return true;

    const TslPlane plane = tsl_row(export->row)->plane(scene, 0);
    return plane.values || plane.labels;
}

char *tsl_export_stem(const TslScene *scene)
{
    const char *name = tsl_scene_dataset(scene)->name;
    const char *suffix = strrchr(name, '.');
    const glong length = g_utf8_strlen(name, suffix && suffix != name ? suffix - name : -1);

    return g_strdelimit(g_utf8_substring(name, 0, MIN(length, LONGEST_STEM)), "/ ", '-');
}

char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source)
{
    g_autofree char *stem = tsl_export_stem(scene);

    return tsl_export_is_per_source(export)
               ? g_strdup_printf("%s-%s-%zu.png", stem, export->name, source + 1)
               : g_strdup_printf("%s-%s", stem, export->ending);
}
