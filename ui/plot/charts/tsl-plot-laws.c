/* The parameters of each source's law, as a table. */
#include "plot/charts/tsl-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "plot/scene/tsl-axes.h"

#define MOST_SOURCES 16

/* Coefficients of a filter on one line. */
#define N_PER_LINE (TSL_TABLE_COLUMNS - 1)

static void add_header(TslTable *table, const char *second, const char *third, const char *fourth)
{
    tsl_table_add(table, (TslTableRow){{g_strdup(_("Source")), g_strdup(second), g_strdup(third),
                                        g_strdup(fourth)},
                                       .role = TSL_TEXT_DIM});
}

static void add_classes(TslTable *table, const TslScene *scene, size_t index)
{
    const TslSourceEstimate *source = &tsl_scene_estimate(scene)->sources[index];
    for (size_t k = 0; k < source->n_classes; k++) {
        const TslClass *class = &source->classes[k];

        tsl_table_add(table, (TslTableRow){{k == 0 ? tsl_source_brief_label(scene, index) : NULL,
                                            tsl_format_number(class->mean),
                                            tsl_format_number(class->variance),
                                            g_strdup_printf(_("%.1f%%"), 100 * class->share)},
                                           .source_number = index + 1,
                                           .key = tsl_scene_class_colour(scene, k)});
        if (isfinite(class->variance_interval.low))
            tsl_table_add(table, (TslTableRow){{NULL, tsl_format_interval(class->mean_interval),
                                                tsl_format_interval(class->variance_interval)},
                                               .role = TSL_TEXT_SMALL});
    }
}

static void add_potential(TslTable *table, const TslScene *scene, size_t index)
{
    const TslSourceEstimate *source = &tsl_scene_estimate(scene)->sources[index];
    tsl_table_add(table,
                  (TslTableRow){{tsl_source_brief_label(scene, index),
                                 tsl_format_number(source->shape > 0 ? source->shape : (double)NAN),
                                 tsl_format_number(sqrt(source->gain * source->power)),
                                 tsl_format_number(source->alpha)},
                                .source_number = index + 1});
}

static void add_filter(TslTable *table, const TslScene *scene, size_t index, size_t axis,
                       const char *arrow)
{
    const TslSourceEstimate *source = &tsl_scene_estimate(scene)->sources[index];
    g_autofree char *symbol = tsl_source_brief_label(scene, index);

    for (size_t first = 0; first < source->order; first += N_PER_LINE) {
        TslTableRow row = {{first == 0 ? g_strconcat(symbol, arrow, NULL) : NULL},
                           .source_number = index + 1};

        for (size_t i = first; i < MIN(first + N_PER_LINE, source->order); i++)
            row.cells[1 + i - first] = tsl_format_number(source->filter[axis][i]);
        tsl_table_add(table, row);
    }
}

static TslTable tabulate_laws(const TslScene *scene)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    const TslSourceEstimate *first = &estimate->sources[0];
    const bool is_image = tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE;
    TslTable table = tsl_table_make(0.46, 0.76, 1);

    if (first->n_classes > 0)
        add_header(&table, _("Mean"), _("Variance"), _("Share"));
    else if (first->order > 0)
        add_header(&table, NULL, NULL, _("Filter: c₁, c₂, …"));
    else if (first->power > 0 && !tsl_scene_is_room(scene))
        add_header(&table, _("Shape"), _("Scale"), _("Alpha"));
    else
        return table;

    for (size_t i = 0; i < MIN(estimate->n_sources, MOST_SOURCES); i++) {

        if (first->n_classes > 0)
            add_classes(&table, scene, i);
        else if (first->order == 0)
            add_potential(&table, scene, i);
        for (size_t axis = 0; axis < (is_image ? 2 : 1); axis++)
            add_filter(&table, scene, i, axis, !is_image ? "" : axis ? " ↓" : " →");
    }
    return table;
}

const TslPlot tsl_plot_laws = {
    .name = "laws",
    .title = N_("Fitted Parameters"),
    /* xgettext:no-c-format */
    .help = N_("Each source’s classes, potential or filter; ± is half the width of a 90% interval"),
    .tabulate = tabulate_laws,
};
