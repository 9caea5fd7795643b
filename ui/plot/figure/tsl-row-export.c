#include "plot/figure/tsl-row-export.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/tsl-write.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-figure.h"
#include "plot/scene/tsl-rows.h"

#define LONGEST_STEM 48

static const TslExport exports[] = {
    {"source", N_("_Sources…"), .row = TSL_ROW_SOURCES},
    {"labels", N_("_Label Maps…"), .row = TSL_ROW_LABELS},
    {"contours", N_("_Contours…"), .row = TSL_ROW_CONTOURS},
    {"variances", N_("_Hidden Variances…"), .row = TSL_ROW_VARIANCES},
    {"spectrogram", N_("Spectro_grams…"), .row = TSL_ROW_SPECTROGRAMS},
    {"deviations", N_("Standard _Deviations…"), .row = TSL_ROW_DEVIATIONS},
    {"entropy", N_("Label _Entropy…"), .row = TSL_ROW_ENTROPIES},
};

/* The whole of one plane, with its title, axes and colour bar. */
static bool write_alone(const TslScene *scene, const TslTheme *theme, TslPlaneId id,
                        const char *path, GCancellable *cancellable, GError **error)
{
    TslScene alone = *scene;

    alone.view.zoom = 1;
    alone.view.has_solo = true;
    alone.view.solo = id;
    alone.view.pin.is_set = alone.view.probe.is_fixed = false;
    tsl_view_show_row(&alone.view, TSL_ROW_LABELS, false);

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

    if (tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL ||
        (plane.values && plane.shading != TSL_SHADING_GREY))
        return write_alone(scene, theme, (TslPlaneId){export->row, source}, path, cancellable,
                           error);
    return tsl_write_png(path,
                         &(TslPng){plane.grid, plane.values, plane.labels, .settings = settings},
                         cancellable, error);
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
