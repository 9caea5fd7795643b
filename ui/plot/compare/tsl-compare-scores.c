#include "plot/compare/tsl-compare-panels.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-history.h"
#include "plot/scene/tsl-table.h"
#include "scores/tsl-scores.h"

#define MARGIN 12.0
#define SECTION_GAP 8.0
#define LOWEST_PLOT 90.0
#define TALLEST_PLOT 280.0

/* The most points of a run's curve; each costs a matching of the columns. */
#define MOST_POINTS 100

static bool has_scores(const TslComparison *comparison)
{
    for (size_t i = 0; i < comparison->n_runs; i++)
        if (comparison->runs[i].scene && tsl_scene_has_truth(comparison->runs[i].scene))
            return true;
    return false;
}

static TslTableRow make_header(const char *second, const char *third, const char *fourth)
{
    return (TslTableRow){{NULL, g_strdup(second), g_strdup(third), g_strdup(fourth)},
                         .role = TSL_TEXT_DIM};
}

static TslTableRow make_row(const TslComparison *comparison, size_t run, const TslTheme *theme)
{
    return (TslTableRow){{g_strdup(comparison->runs[run].title)},
                         .ink = tsl_comparison_colour(comparison, run, theme)};
}

static double angle_between(const TslEstimate *first, const TslEstimate *second)
{
    if (first->n_sources != second->n_sources || first->step.stage == TSL_STAGE_MIXTURE ||
        second->step.stage == TSL_STAGE_MIXTURE || first->room || second->room)
        return NAN;
    return tsl_column_angle(first->n_channels, first->n_sources, first->mixing, second->mixing);
}

static TslTable tabulate_scores(const TslComparison *comparison, const TslTheme *theme)
{
    TslTable table = tsl_table_make(0.54, 0.77, 1);

    /* Translators: the heads of narrow columns: the error in A, the signal-to-distortion ratio, and
     * the share of wrong labels. Keep each to about eight letters. */
    tsl_table_add(&table,
                  make_header(C_("column", "Angle"), C_("column", "SDR"), C_("column", "Wrong")));
    for (size_t i = 0; i < comparison->n_runs; i++) {
        const TslScene *scene = comparison->runs[i].scene;
        TslTableRow row = make_row(comparison, i, theme);

        if (scene) {
            const TslMeanScores scores = tsl_mean_scores(tsl_scene_result(scene));

            row.cells[1] = tsl_format_score(tsl_scene_estimate(scene)->angle, 2, "°");
            row.cells[2] = tsl_format_score(scores.sdr, 1, " dB");
            row.cells[3] = tsl_format_score(100 * scores.label_error, 2, "%");
        }
        tsl_table_add(&table, row);
    }
    return table;
}

static TslTable tabulate_agreement(const TslComparison *comparison, const TslTheme *theme)
{
    TslTable table = tsl_table_make(0, 0, 1);

    tsl_table_add(&table, make_header(NULL, NULL,
                                      comparison->lead ? _("Angle from the current columns of A")
                                                       : _("Angle from the first run’s columns")));
    for (size_t i = 0; i < comparison->n_runs; i++) {
        const TslScene *scene = comparison->runs[i].scene;
        TslTableRow row = make_row(comparison, i, theme);

        if (scene && scene != comparison->reference && !comparison->runs[i].is_current)
            row.cells[3] = tsl_format_score(
                angle_between(tsl_scene_estimate(comparison->reference), tsl_scene_estimate(scene)),
                2, "°");
        else
            row.cells[3] = tsl_format_score(NAN, 0, "");
        tsl_table_add(&table, row);
    }
    return table;
}

static const char *name_status(const TslComparedRun *run)
{
    if (run->problem)
        return C_("run", "refused");
    if (!run->scene)
        return C_("run", "starting");

    const TslResult *result = tsl_scene_result(run->scene);
    switch (result->status) {
    case TSL_STATUS_CONVERGED:
        return result->verdict == TSL_VERDICT_UNSEPARATED ? C_("run", "not separated")
               : result->warnings[0]                      ? C_("run", "doubtful")
                                                          : C_("run", "converged");
    case TSL_STATUS_STALLED:
        return C_("run", "stalled");
    case TSL_STATUS_LIMIT:
        return C_("run", "at the limit");
    default:
        return "…";
    }
}

/* The estimator's own. */
static size_t count_iterations(const TslEstimate *estimate)
{
    return estimate->step.is_start ? 0 : estimate->step.count;
}

static TslTable tabulate_work(const TslComparison *comparison, const TslTheme *theme)
{
    TslTable table = tsl_table_make(0.48, 0.68, 1);

    tsl_table_add(
        &table, make_header(C_("column", "Iterations"), C_("column", "Time"), C_("column", "End")));
    for (size_t i = 0; i < comparison->n_runs; i++) {
        const TslComparedRun *run = &comparison->runs[i];
        TslTableRow row = make_row(comparison, i, theme);

        if (run->scene) {
            const double seconds = run->scene->snapshot->seconds;

            row.cells[1] = g_strdup_printf("%zu", count_iterations(tsl_scene_estimate(run->scene)));
            row.cells[2] = tsl_format_score(seconds, seconds < 10 ? 2 : 0, " s");
        }
        row.cells[3] = g_strdup(name_status(run));
        tsl_table_add(&table, row);
    }
    return table;
}

static void take_top(TslRect *area, double height)
{
    area->y += height;
    area->height -= height;
}

static void draw_title(TslCanvas *canvas, TslRect *area, const char *title)
{
    tsl_canvas_text(canvas, (TslPoint){area->x, area->y + TSL_LINE / 2},
                    (TslTextStyle){TSL_TEXT_HEADING, .max_width = area->width}, title);
    take_top(area, TSL_LINE + 2);
}

static void draw_table(TslCanvas *canvas, TslRect *area, const char *title, TslTable made)
{
    g_auto(TslTable) table = made;

    draw_title(canvas, area, title);
    tsl_table_draw(canvas, &table, *area);
    take_top(area, tsl_table_height(&table) + SECTION_GAP);
}

/* On logarithmic axes: iterations across, and up the angle from the truth or else from the run's
 * latest A. */
static GArray *trace_angle(const TslScene *scene, bool against_truth)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(TslPoint));
    const GPtrArray *history = scene->snapshot->history;

    for (size_t i = 0; i < history->len;) {
        const TslEstimate *estimate = history->pdata[i];
        const TslPoint point = {(double)count_iterations(estimate),
                                against_truth ? estimate->angle
                                              : angle_between(tsl_scene_estimate(scene), estimate)};
        /* Most happens early, so the stride grows. The last point is always there. */
        const size_t next = i + 1 + (against_truth ? 0 : 4 * i / MOST_POINTS);

        if (point.y >= 0 && !estimate->step.is_start && estimate->step.stage != TSL_STAGE_MIXTURE)
            g_array_append_vals(points, &(TslPoint){log10(point.x + 1), tsl_angle_on_axis(point.y)},
                                1);
        i = i + 1 < history->len ? MIN(next, history->len - 1) : next;
    }
    return points;
}

static void draw_curve(TslCanvas *canvas, const TslAxes *axes, const GArray *points,
                       TslColour colour)
{
    TslPoint at = {0};

    if (points->len == 0)
        return;
    for (size_t i = 0; i < points->len; i++) {
        const TslPoint point = g_array_index(points, TslPoint, i);

        at = tsl_axes_point(axes, point.x, point.y);
        cairo_line_to(canvas->cr, at.x, at.y);
    }
    tsl_canvas_stroke(canvas, colour, 1.5);
    cairo_arc(canvas->cr, at.x, at.y, 3, 0, 2 * G_PI);
    cairo_fill(canvas->cr);
}

static void draw_progress(TslCanvas *canvas, const TslComparison *comparison, TslRect area)
{
    const bool against_truth = has_scores(comparison);
    GArray *curves[TSL_MOST_RUNS] = {0};
    TslRange iterations = {0, 1};
    TslRange angles = {0, 1};

    for (size_t i = 0; i < comparison->n_runs; i++) {
        if (comparison->runs[i].scene)
            curves[i] = trace_angle(comparison->runs[i].scene, against_truth);
        for (size_t j = 0; curves[i] && j < curves[i]->len; j++) {
            tsl_range_include(&iterations, g_array_index(curves[i], TslPoint, j).x);
            tsl_range_include(&angles, g_array_index(curves[i], TslPoint, j).y);
        }
    }
    iterations.high = ceil(4 * iterations.high) / 4;
    draw_title(canvas, &area,
               against_truth ? _("A’s Way to the Truth") : _("A’s Way to Its Last Value"));
    area.height = fmin(area.height, TALLEST_PLOT);

    const TslAxes axes = tsl_axes_draw(
        canvas, area, (TslAxis){iterations, _("Iteration + 1"), .is_logarithmic = true},
        tsl_angle_axis(angles));
    for (size_t i = 0; i < comparison->n_runs; i++) {
        g_autoptr(GArray) curve = curves[i];

        if (curve)
            draw_curve(canvas, &axes, curve, tsl_comparison_colour(comparison, i, &canvas->theme));
    }
}

static void draw_scores(TslCanvas *canvas, gconstpointer data, TslRect area)
{
    const TslComparison *comparison = data;
    TslRect room = {area.x + MARGIN, area.y + MARGIN, area.width - 2 * MARGIN,
                    area.height - 1.5 * MARGIN};

    if (has_scores(comparison))
        draw_table(canvas, &room, _("Scores against the Truth"),
                   tabulate_scores(comparison, &canvas->theme));
    else
        draw_table(canvas, &room, _("Agreement"), tabulate_agreement(comparison, &canvas->theme));
    draw_table(canvas, &room, _("Work"), tabulate_work(comparison, &canvas->theme));
    if (room.height >= LOWEST_PLOT + TSL_LINE)
        draw_progress(canvas, comparison, room);
}

TslPanel *tsl_compare_scores_new(TslComparison *comparison)
{
    g_autofree char *settings = tsl_comparison_list_settings(comparison);

    return tsl_panel_new((TslPanel){_("Scores and Times"), draw_scores,
                                    tsl_comparison_ref(comparison),
                                    (GDestroyNotify)tsl_comparison_unref, .width = 400,
                                    .height = 520, .settings = settings, .has_headings = true});
}
