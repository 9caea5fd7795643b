#include "plot/compare/tsl-comparison.h"

#include <glib/gi18n-lib.h>

#include "model/tsl-match.h"
#include "plot/charts/tsl-history.h"
#include "plot/compare/tsl-run-title.h"
#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-scene-panel.h"

static size_t count_sources(const TslScene *scene)
{
    return tsl_scene_estimate(scene)->n_sources;
}

/* Where the truth is known it gives the sign, so that no photograph is shown as a negative. */
static int shown_sign(const TslScene *reference, size_t place)
{
    return place < count_sources(reference) &&
                   tsl_scene_result(reference)->sources[place].truth_sign < 0
               ? -1
               : 1;
}

static void match_by_columns(TslComparedRun *run, const TslScene *reference)
{
    g_autofree TslPlacement *places =
        tsl_match_sources(tsl_scene_dataset(reference), tsl_scene_estimate(reference),
                          tsl_scene_estimate(run->scene), NULL);

    for (size_t place = 0; place < MAX(count_sources(run->scene), count_sources(reference));
         place++)
        run->matches[place] = (TslMatch){places[place].source,
                                         .sign = places[place].sign * shown_sign(reference, place)};
}

/* This keeps a run that succeeds in line with the truth, even where the reference fails. */
static void match_by_truth(TslComparedRun *run, const TslScene *reference)
{
    const TslSource *wanted = tsl_scene_result(reference)->sources;
    const TslSource *found = tsl_scene_result(run->scene)->sources;

    for (size_t place = 0; place < count_sources(reference); place++)
        for (size_t source = 0; source < count_sources(run->scene); source++)
            if (found[source].truth_index == wanted[place].truth_index)
                run->matches[place] = (TslMatch){source, .sign = found[source].truth_sign};
}

/* NULL where the run has no classes in that place. */
static const TslSourceEstimate *find_classes(const TslComparedRun *run, size_t place)
{
    const TslMatch *match = &run->matches[place];
    const TslSourceEstimate *source =
        match->sign ? &tsl_scene_estimate(run->scene)->sources[match->source] : NULL;

    return source && source->n_classes > 0 ? source : NULL;
}

/* Each class takes the number of the model's class that is nearest in mean and deviation. */
static void match_classes(TslComparedRun *run, const TslComparedRun *model, size_t place)
{
    const TslSourceEstimate *found = find_classes(run, place);
    const TslSourceEstimate *wanted = find_classes(model, place);
    TslPlacement placement = {.sign = run->matches[place].sign * model->matches[place].sign};

    tsl_match_classes(wanted, found, &placement);
    for (size_t k = 0; k < placement.n_classes; k++)
        run->matches[place].classes[placement.classes[k]] = (uint8_t)k;
}

/* In a spectral cube, class k stands for source k, and so follows it. */
static void match_materials(TslComparedRun *run, size_t n_places)
{
    for (size_t place = 0; place < MIN(n_places, TSL_MAX_CLASSES); place++)
        if (run->matches[place].sign && run->matches[place].source < TSL_MAX_CLASSES)
            run->matches[0].classes[run->matches[place].source] = (uint8_t)place;
}

static void match_all_classes(TslComparison *self, size_t place)
{
    const TslComparedRun *model = NULL;

    for (TslComparedRun *run = self->runs; run < self->runs + self->n_runs; run++) {
        for (uint8_t k = 0; k < TSL_MAX_CLASSES; k++)
            run->matches[place].classes[k] = k;
        if (!find_classes(run, place))
            continue;
        if (tsl_scene_prior(run->scene).law == TSL_LAW_NON_NEGATIVE)
            match_materials(run, self->n_places);
        else if (model)
            match_classes(run, model, place);
        else
            model = run;
    }
}

static void widen(TslRange *range, TslRange other)
{
    *range = (TslRange){fmin(range->low, other.low), fmax(range->high, other.high)};
}

static void share_view(TslComparison *self)
{
    self->view.deviation_range = self->view.variance_range = TSL_RANGE_EMPTY;
    for (const TslComparedRun *run = self->runs; run < self->runs + self->n_runs; run++) {
        if (!run->scene)
            continue;
        widen(&self->view.deviation_range, run->scene->view.deviation_range);
        widen(&self->view.variance_range, run->scene->view.variance_range);
    }
    for (const TslComparedRun *run = self->runs; run < self->runs + self->n_runs; run++) {
        if (!run->scene)
            continue;
        run->scene->view.deviation_range = self->view.deviation_range;
        run->scene->view.variance_range = self->view.variance_range;
        run->scene->view.shown_rows = self->view.shown_rows;
        run->scene->view.hidden_rows = ~self->view.shown_rows;
        for (size_t place = 0; place < self->n_places; place++)
            if (run->matches[place].sign)
                run->scene->view.display.sources[run->matches[place].source] =
                    self->view.display.sources[place];
    }
}

/* What Auto made of a setting may differ between runs that asked for the same. Alpha is left as it
 * was asked for, since a learnt one is a result. */
static TslSettings resolve_choices(const TslComparedRun *run)
{
    TslSettings settings = run->settings;

    for (TslSettingId id = 0; run->scene && id < TSL_N_SETTINGS; id++)
        if (tsl_setting_info(id)->on_change == TSL_CHANGE_REPLANS &&
            tsl_settings_get(&settings, id, 0) == TSL_AUTO)
            tsl_settings_take(&settings, &tsl_scene_result(run->scene)->plan->settings, id);
    settings.n_sources = run->scene ? (int)count_sources(run->scene) : settings.n_sources;
    return settings;
}

TslComparison *tsl_comparison_new(TslDataset *dataset, const TslScene *lead,
                                  const TslComparedRun *runs, size_t n_runs, const TslView *view)
{
    TslComparison *self = g_atomic_rc_box_new0(TslComparison);
    const TslSettings *all[TSL_MOST_RUNS] = {0};
    TslSettings resolved[TSL_MOST_RUNS];

    self->dataset = tsl_dataset_ref(dataset);
    self->view = *view;
    self->n_runs = n_runs;
    self->reference = self->lead = lead ? tsl_scene_copy(lead) : NULL;
    self->n_places = lead ? count_sources(lead) : 1;
    for (size_t i = 0; i < n_runs; i++) {
        resolved[i] = resolve_choices(&runs[i]);
        all[i] = &resolved[i];
    }
    for (size_t i = 0; i < n_runs; i++) {
        TslComparedRun *run = &self->runs[i];

        run->settings = runs[i].settings;
        run->problem = g_strdup(runs[i].problem);
        run->is_current = runs[i].is_current;

        g_autofree char *title = tsl_run_title(all, n_runs, i);
        /* Translators: the result that is open, and what tells it from the others. */
        run->title = g_strdup_printf(run->is_current ? _("Current: %s") : "%s", title);
        if (!runs[i].scene)
            continue;
        run->scene = tsl_scene_copy(runs[i].scene);
        self->reference = self->reference ? self->reference : run->scene;
        self->n_places = MAX(self->n_places, count_sources(run->scene));
        if (tsl_scene_has_truth(run->scene) && tsl_scene_has_truth(self->reference))
            match_by_truth(run, self->reference);
        else
            match_by_columns(run, self->reference);
    }
    if (dataset->truth && view->shown_rows & 1U << TSL_ROW_TRUTH)
        self->n_places = MAX(self->n_places, dataset->truth->n_sources);
    for (size_t place = 0; place < self->n_places; place++)
        match_all_classes(self, place);
    share_view(self);
    return self;
}

TslComparison *tsl_comparison_ref(TslComparison *comparison)
{
    return g_atomic_rc_box_acquire(comparison);
}

static void comparison_clear(gpointer data)
{
    TslComparison *self = data;

    for (TslComparedRun *run = self->runs; run < self->runs + self->n_runs; run++) {
        g_clear_pointer(&run->scene, tsl_scene_free);
        g_free(run->problem);
        g_free(run->title);
    }
    g_clear_pointer(&self->lead, tsl_scene_free);
    tsl_dataset_unref(self->dataset);
}

void tsl_comparison_unref(TslComparison *comparison)
{
    g_atomic_rc_box_release_full(comparison, comparison_clear);
}

static const TslScene *scene_of(const TslComparison *self, size_t column)
{
    return column < self->n_runs ? self->runs[column].scene : self->reference;
}

static bool column_has_row(const TslComparison *self, size_t column, TslRowId row)
{
    const TslScene *scene = scene_of(self, column);

    if (row < TSL_ROW_SOURCES || (row == TSL_ROW_TRUTH) != (column == self->n_runs))
        return false;
    return scene ? tsl_row(row)->count(scene) > 0 : row == TSL_ROW_SOURCES;
}

bool tsl_comparison_has_row(const TslComparison *comparison, TslRowId row)
{
    for (size_t column = 0; column <= comparison->n_runs; column++)
        if (column_has_row(comparison, column, row))
            return true;
    return false;
}

size_t tsl_comparison_list_rows(const TslComparison *comparison, size_t column,
                                TslRowId rows[TSL_N_ROWS])
{
    const TslScene *scene = scene_of(comparison, column);
    size_t n_rows = 0;

    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (comparison->view.shown_rows & 1U << row && column_has_row(comparison, column, row) &&
            !(scene && tsl_row_lies_behind(scene, row)))
            rows[n_rows++] = row;
    return n_rows;
}

/* Shared labels have one plane, which stands in the first place. */
static bool is_shared(const TslScene *scene, TslRowId row)
{
    return tsl_row(row)->count(scene) < count_sources(scene);
}

bool tsl_comparison_has_plane(const TslComparison *comparison, size_t column, TslPlaneId place)
{
    const TslScene *scene = scene_of(comparison, column);

    if (!scene)
        return true;
    if (place.row == TSL_ROW_TRUTH || is_shared(scene, place.row))
        return place.index < tsl_row(place.row)->count(scene);
    return comparison->runs[column].matches[place.index].sign != 0;
}

/* Shows `sign` times the plane's values, in the contrast of the reference. */
static TslPlane orient(TslPlane plane, const TslScene *reference, size_t place, int sign)
{
    const TslRange own = reference->view.source_ranges[place];
    const TslRange shown = shown_sign(reference, place) < 0 ? (TslRange){-own.high, -own.low} : own;

    if (place < count_sources(reference)) {
        const TslRange toned = tsl_tone_range(reference->view.display.sources[place], shown);

        plane.gain = sign;

        plane.range = (TslRange){sign * toned.low, sign * toned.high};
    }
    return plane;
}

/* NULL where it has only its number. */
static const char *find_name(const TslComparison *comparison, size_t place)
{
    if (comparison->reference && place < count_sources(comparison->reference) &&
        tsl_scene_source_name(comparison->reference, place))
        return tsl_scene_source_name(comparison->reference, place);
    for (const TslComparedRun *run = comparison->runs; run < comparison->runs + comparison->n_runs;
         run++)
        if (run->matches[place].sign &&
            tsl_scene_source_name(run->scene, run->matches[place].source))
            return tsl_scene_source_name(run->scene, run->matches[place].source);
    return NULL;
}

char *tsl_comparison_name_place(const TslComparison *comparison, size_t place)
{
    const char *name = find_name(comparison, place);

    return name ? g_strdup(name) : g_strdup_printf(_("Source %zu"), place + 1);
}

TslPlane tsl_comparison_plane(const TslComparison *comparison, size_t column, TslPlaneId place)
{
    const TslScene *scene = scene_of(comparison, column);
    const TslScene *reference = comparison->reference;

    if (!scene)
        return (TslPlane){.grid = comparison->dataset->grid};
    if (place.row == TSL_ROW_TRUTH && tsl_scene_has_truth(scene))
        return orient(tsl_row(place.row)->plane(scene, place.index), reference, place.index, 1);
    if (place.row == TSL_ROW_TRUTH || is_shared(scene, place.row)) {
        TslPlane whole = tsl_row(place.row)->plane(scene, place.index);

        /* Classes that stand for sources are put in their places too. */
        if (whole.palette && tsl_classes_are_sources(scene) && tsl_classes_are_sources(reference))
            whole.palette = reference;
        return whole;
    }

    const TslMatch match = comparison->runs[column].matches[place.index];
    TslPlane plane = tsl_row(place.row)->plane(scene, match.source);
    g_autofree char *name = tsl_comparison_name_place(comparison, place.index);

    g_utf8_strncpy(plane.title, name, sizeof plane.title / 4 - 1);
    plane.tint = tsl_colour_of_source(place.index);
    if (*plane.symbol)
        g_snprintf(plane.symbol, sizeof plane.symbol, "%zu", place.index + 1);
    return place.row == TSL_ROW_SOURCES ? orient(plane, reference, place.index, match.sign) : plane;
}

const char *tsl_comparison_title(const TslComparison *comparison, size_t column)
{
    return column < comparison->n_runs ? comparison->runs[column].title : _("Truth");
}

TslColour tsl_comparison_colour(const TslComparison *comparison, size_t column,
                                const TslTheme *theme)
{
    return column < comparison->n_runs ? tsl_colour_of_run(theme, column) : theme->ink;
}

char *tsl_comparison_list_settings(const TslComparison *comparison)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < comparison->n_runs; i++) {
        const TslComparedRun *run = &comparison->runs[i];
        g_autofree char *own =
            run->scene ? tsl_describe_settings(tsl_scene_result(run->scene)) : g_strdup("");

        g_string_append_printf(text, "run=%s\n%s", run->title, own);
    }
    return g_string_free(text, FALSE);
}

TslMeanScores tsl_mean_scores(const TslResult *result)
{
    const size_t n = result->estimate->n_sources;
    TslMeanScores mean = {0};

    for (size_t source = 0; source < n; source++) {
        mean.sdr += result->sources[source].sdr / (double)n;
        mean.label_error += result->sources[source].label_error / (double)n;
    }
    return mean;
}
