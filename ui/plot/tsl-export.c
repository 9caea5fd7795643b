#include "plot/tsl-export.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-error.h"
#include "formats/tsl-write.h"
#include "plot/tsl-pictures.h"
#include "plot/tsl-sheet.h"

/* Pixels for each logical one: sharp on a slide and in print. */
#define FIGURE_SCALE 2.0

#define LONGEST_STEM 48

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static bool write_figure(const TslScene *scene, const TslTheme *theme, TslDrawFunc draw,
                         TslRect area, const char *path, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(area.width, area.height, FIGURE_SCALE, theme);
    g_autoptr(GByteArray) png = g_byte_array_new();

    tsl_canvas_fill(canvas, area, theme->paper);
    draw(canvas, scene, area);

    const cairo_status_t status =
        cairo_surface_write_to_png_stream(cairo_get_target(canvas->cr), append_bytes, png);
    if (status != CAIRO_STATUS_SUCCESS) {
        g_autofree char *name = g_filename_display_basename(path);
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("Cannot draw “%s”: %s."), name,
                    cairo_status_to_string(status));
        return false;
    }
    return tsl_write_bytes(path, png->data, png->len, cancellable, error);
}

/* A signal has no pixels of its own, so its picture is its whole lane with the time axis. */
static bool write_lane(const TslScene *scene, const TslTheme *theme, TslPlaneId plane,
                       const char *path, GCancellable *cancellable, GError **error)
{
    TslScene alone = *scene;

    alone.view.zoom = 1;
    alone.view.hidden_rows = 1U << TSL_ROW_LABELS;
    alone.view.has_solo = true;
    alone.view.solo = plane;
    return write_figure(&alone, theme, tsl_pictures_draw, (TslRect){0, 0, 1200, 240}, path,
                        cancellable, error);
}

static bool write_source(const TslScene *scene, const TslTheme *theme, size_t source,
                         const char *path, GCancellable *cancellable, GError **error)
{
    const TslGrid grid = tsl_scene_dataset(scene)->grid;

    if (grid.kind == TSL_KIND_SIGNAL)
        return write_lane(scene, theme, (TslPlaneId){TSL_ROW_SOURCES, source}, path, cancellable,
                          error);
    return tsl_write_png_values(path, grid, tsl_scene_result(scene)->sources[source].values,
                                cancellable, error);
}

static bool write_labels(const TslScene *scene, const TslTheme *theme, size_t source,
                         const char *path, GCancellable *cancellable, GError **error)
{
    const TslGrid grid = tsl_scene_dataset(scene)->grid;

    if (grid.kind == TSL_KIND_SIGNAL)
        return write_lane(scene, theme, (TslPlaneId){TSL_ROW_LABELS, source}, path, cancellable,
                          error);
    return tsl_write_png_labels(path, grid, tsl_scene_result(scene)->sources[source].labels,
                                cancellable, error);
}

static bool write_view(const TslScene *scene, const TslTheme *theme, size_t source G_GNUC_UNUSED,
                       const char *path, GCancellable *cancellable, GError **error)
{
    return write_figure(scene, theme, tsl_sheet_draw, tsl_sheet_measure(scene), path, cancellable,
                        error);
}

static const TslExport exports[] = {
    {"view", N_("Whole _View…"), .write = write_view},
    {"source", N_("_Sources…"), .per_source = true, .write = write_source},
    {"labels", N_("_Label Maps…"), .per_source = true, .needs_labels = true, .write = write_labels},
};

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
    return !export->needs_labels || tsl_scene_result(scene)->sources[0].labels;
}

char *tsl_export_file_name(const TslExport *export, const TslScene *scene, size_t source)
{
    const char *name = tsl_scene_dataset(scene)->name;
    const char *suffix = strrchr(name, '.');
    const glong length = g_utf8_strlen(name, suffix && suffix != name ? suffix - name : -1);
    g_autofree char *stem = g_utf8_substring(name, 0, MIN(length, LONGEST_STEM));

    g_strdelimit(stem, "/ ", '-');
    return export->per_source ? g_strdup_printf("%s-%s-%zu.png", stem, export->name, source + 1)
                              : g_strdup_printf("%s-%s.png", stem, export->name);
}
