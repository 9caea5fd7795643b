#include "plot/figure/tsl-row-export.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-write.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-figure.h"
#include "plot/pictures/tsl-overlays.h"
#include "plot/pictures/tsl-tile.h"
#include "plot/scene/tsl-fold.h"

#define LONGEST_STEM 48
#define PATCH ((size_t)4096)

static const TslExport exports[] = {
    {"source", N_("_Sources…"), .row = TSL_ROW_SOURCES},
    {"labels", N_("_Label Maps…"), .row = TSL_ROW_LABELS},
    {"contours", N_("_Contours…"), .row = TSL_ROW_CONTOURS},
    {"variances", N_("_Hidden Variances…"), .row = TSL_ROW_VARIANCES},
    {"spectrogram", N_("Spectro_grams…"), .row = TSL_ROW_SPECTROGRAMS},
    {"deviations", N_("Standard _Deviations…"), .row = TSL_ROW_DEVIATIONS},
    {"entropy", N_("Label _Entropy…"), .row = TSL_ROW_ENTROPIES},
};

/* One plane, with its title, axes and colour bar. */
static bool write_alone(const TslScene *scene, const TslTheme *theme, TslPlaneId id,
                        const char *path, GCancellable *cancellable, GError **error)
{
    TslScene alone = *scene;

    alone.view.has_solo = true;
    alone.view.solo = id;
    alone.view.pin.is_set = alone.view.probe.is_fixed = false;

    g_autoptr(TslPanel) panel = tsl_scene_panel_new(&alone, &tsl_plot_pictures);
    g_autoptr(TslPanel) sheet = tsl_sheet_compose(&panel, 1, (TslSheetStyle){0});
    return tsl_figure_write(&(TslFigure){sheet, *theme, .format = TSL_FIGURE_PNG}, path,
                            cancellable, error);
}

bool tsl_export_write(const TslExport *export, const TslScene *scene, const TslTheme *theme,
                      size_t source, const char *path, GCancellable *cancellable, GError **error)
{
    const TslPlane plane = tsl_row(export->row)->plane(scene, source);
    g_autofree char *settings = tsl_describe_settings(tsl_scene_result(scene));
    TslScene whole = *scene;

    whole.view.zoom = 1;
    tsl_view_show_row(&whole.view, TSL_ROW_LABELS, false);
    if (tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL ||
        (plane.values && plane.shading != TSL_SHADING_GREY))
        return write_alone(&whole, theme, (TslPlaneId){export->row, source}, path, cancellable,
                           error);
    return tsl_write_png(path,
                         &(TslPng){plane.grid, plane.values, plane.labels, .settings = settings},
                         cancellable, error);
}

/* A part of it, since Cairo's images are of limited size. */
static void paint_picture(const TslScene *scene, TslPlaneId id, TslRect part, uint32_t *colours)
{
    const TslGrid grid = tsl_scene_dataset(scene)->grid;
    const TslTheme theme = tsl_theme_default(false);
    const TslPlane plane = tsl_row_tile(scene, id);
    const TslLayout layout = {tsl_grid_slice(grid), tsl_view_slice(&scene->view, grid),
                              .window = part};
    const TslTile cell = {id, {0, 0, part.width, part.height}};
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create_for_data(
        (unsigned char *)(colours + (size_t)part.y * grid.width + (size_t)part.x),
        CAIRO_FORMAT_RGB24, (int)part.width, (int)part.height, (int)(grid.width * sizeof *colours));
    g_autoptr(cairo_t) cr = cairo_create(image);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new(cr, &theme);

    tsl_tile_draw_slice(canvas, &plane, layout.slice, part, cell.rect, 1);
    if (id.row == TSL_ROW_LABELS)
        tsl_blend_draw(canvas, scene, &layout, &cell);
    cairo_surface_flush(image);
}

bool tsl_export_picture(const TslScene *scene, const char *path, GCancellable *cancellable,
                        GError **error)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const TslGrid grid = tsl_grid_slice(dataset->grid);
    const TslTheme theme = tsl_theme_default(false);

    if (grid.kind == TSL_KIND_SIGNAL)
        return write_alone(scene, &theme, scene->view.solo, path, cancellable, error);

    g_autofree char *settings = tsl_describe_settings(tsl_scene_result(scene));
    g_autofree uint32_t *colours = g_new0(uint32_t, tsl_grid_sites(grid));
    for (size_t top = 0; top < grid.height; top += PATCH)
        for (size_t left = 0; left < grid.width; left += PATCH)
            paint_picture(scene, scene->view.solo,
                          (TslRect){(double)left, (double)top,
                                    (double)MIN(PATCH, grid.width - left),
                                    (double)MIN(PATCH, grid.height - top)},
                          colours);
    return tsl_write_png(path,
                         &(TslPng){grid, .colours = colours, .settings = settings,
                                   .pixel_size = dataset->pixel_size},
                         cancellable, error);
}

bool tsl_has_picture_to_export(const TslScene *scene)
{
    const TslPlaneId solo = scene->view.solo;

    if (!scene->view.has_solo || scene->view.plot ||
        solo.index >= tsl_row_count_tiles(scene, solo.row))
        return false;

    const TslPlane plane = tsl_row_tile(scene, solo);
    return !tsl_plane_is_empty(&plane);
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
    const TslPlane plane = tsl_row(export->row)->plane(scene, 0);

    return plane.values || plane.labels;
}

char *tsl_file_stem(const char *name)
{
    const char *suffix = strrchr(name, '.');
    const glong length = g_utf8_strlen(name, suffix && suffix != name ? suffix - name : -1);

    return g_strdelimit(g_utf8_substring(name, 0, MIN(length, LONGEST_STEM)), "/ ", '-');
}

char *tsl_export_stem(const TslScene *scene)
{
    return tsl_file_stem(tsl_scene_dataset(scene)->name);
}

char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source)
{
    g_autofree char *stem = tsl_export_stem(scene);

    return g_strdup_printf("%s-%s-%zu.png", stem, export->name, source + 1);
}
