#include "tsl-cli-solve.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#include "export/tsl-settings-text.h"
#include "formats/tsl-number.h"
#include "prepare/tsl-prepare.h"
#include "prepare/tsl-read-painting.h"
#include "prepare/tsl-whole.h"
#include "solver/tsl-solver.h"
#include "tsl-cli-progress.h"
#include "tsl-cli-settings.h"
#include "tsl-cli.h"

/* Of more sources than this, a setting's range is shown instead of each value. */
#define MAX_LISTED 8

static void append_value(GString *text, const char *before, TslSettingId id, double value)
{
    g_autofree char *spelt = tsl_spell_value(
        tsl_setting_info(id), value < 100 ? tsl_round_to_digits(value, 3) : round(value));

    g_string_append_printf(text, "%s%s", before, spelt);
}

static void append_setting(GString *text, const TslResult *result, TslSettingId id)
{
    const size_t count = tsl_setting_info(id)->per_source ? result->estimate->n_sources : 1;
    double least = G_MAXDOUBLE;
    double most = -G_MAXDOUBLE;

    for (size_t source = 0; source < count; source++) {
        least = fmin(least, tsl_settings_get(&result->settings, id, source));
        most = fmax(most, tsl_settings_get(&result->settings, id, source));
    }
    g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", tsl_setting_info(id)->name);
    if (least == most || count > MAX_LISTED) {
        append_value(text, " ", id, least);
        if (least < most)
            append_value(text, "–", id, most);
        return;
    }
    for (size_t source = 0; source < count; source++)
        append_value(text, source > 0 ? ", " : " ", id,
                     tsl_settings_get(&result->settings, id, source));
}

static void tell_runner_up(const GArray *trials)
{
    const TslTrial *chosen = NULL;
    const TslTrial *next = NULL;

    for (size_t i = 0; i < trials->len; i++)
        if (g_array_index(trials, TslTrial, i).setting == TSL_SETTING_PRIOR &&
            g_array_index(trials, TslTrial, i).is_chosen)
            chosen = &g_array_index(trials, TslTrial, i);
    for (size_t i = 0; chosen && i < trials->len; i++) {
        const TslTrial *trial = &g_array_index(trials, TslTrial, i);

        if (trial->setting == TSL_SETTING_PRIOR && trial->value != chosen->value &&
            isfinite(trial->score) && (!next || trial->score > next->score))
            next = trial;
    }
    if (next)
        fprintf(
            stderr, _("teasel-cli: that prior scored %.1f dB, and the runner-up, %s, %.1f dB.\n"),
            chosen->score, tsl_setting_info(TSL_SETTING_PRIOR)->choices[(size_t)next->value].name,
            next->score);
    if (next && next->score > chosen->score)
        fputs(_("teasel-cli: that is a tie, which the simpler wins.\n"), stderr);
}

static void tell_choices(const TslSettings *requested, const TslResult *result)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        bool was_open = false;

        for (size_t source = 0; source < result->estimate->n_sources; source++)
            was_open |= tsl_settings_get(requested, id, source) == TSL_AUTO;
        if (was_open && id != TSL_SETTING_THREADS && id != TSL_SETTING_START &&
            !tsl_setting_info(id)->is_of_instrument && tsl_settings_applies(&result->settings, id))
            append_setting(text, result, id);
    }
    if (text->len > 0)
        fprintf(stderr, _("teasel-cli: chose %s.\n"), text->str);
    tell_runner_up(result->trials);
    if (requested->n_threads > result->settings.n_threads)
        fprintf(stderr,
                _("teasel-cli: this computer has no use for %d threads, so the run took %d.\n"),
                requested->n_threads, result->settings.n_threads);
}

void tsl_cli_tell_notes(const TslResult *result)
{
    for (size_t i = 0; result->notes[i]; i++)
        fprintf(stderr, _("teasel-cli: note: %s\n"), result->notes[i]);
}

/* `history` may be NULL. */
static bool iterate(TslSolver *solver, size_t limit, GPtrArray *history, GCancellable *cancellable,
                    GError **error)
{
    g_auto(TslProgressBar) progress = {0};

    tsl_progress_bar_start(&progress, cancellable);
    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        tsl_progress_bar_update(&progress, tsl_solver_count_iterations(solver), limit);
        if (history)
            g_ptr_array_add(history, tsl_solver_estimate(solver));
        if (tsl_solver_status(solver) != TSL_STATUS_RUNNING)
            return true;
        tsl_solver_iterate(solver);
    }
    return false;
}

static TslSolver *start(TslDataset *dataset, const TslSettings *settings, GCancellable *cancellable,
                        GError **error)
{
    g_auto(TslProgressBar) progress = {0};

    tsl_progress_bar_start(&progress, cancellable);
    tsl_progress_bar_update(&progress, 0, (size_t)settings->max_iterations);
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, settings, cancellable, error);
    return solver && !g_cancellable_set_error_if_cancelled(cancellable, error)
               ? g_steal_pointer(&solver)
               : NULL;
}

static TslResult *fit(TslDataset *dataset, const TslSettings *settings, TslDetail detail,
                      GPtrArray *history, GCancellable *cancellable, GError **error)
{
    g_autoptr(TslSolver) solver = start(dataset, settings, cancellable, error);

    if (!solver)
        return NULL;

    g_auto(GStrv) early = tsl_solver_warnings(solver);
    for (size_t i = 0; early[i]; i++)
        tsl_cli_warn(early[i]);
    if (!iterate(solver, (size_t)settings->max_iterations, history, cancellable, error))
        return NULL;

    g_autoptr(TslResult) result = tsl_solver_result(solver, detail);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    tell_choices(settings, result);
    tsl_cli_tell_notes(result);
    for (size_t i = 0; result->warnings[i]; i++)
        if (!g_strv_contains((const char **)early, result->warnings[i]))
            tsl_cli_warn(result->warnings[i]);
    return g_steal_pointer(&result);
}

bool tsl_cli_solve(TslProject *project, TslDataset *dataset, const char *strokes,
                   const TslCliOutput *output, GCancellable *cancellable, GError **error)
{
    const TslDetail detail = tsl_cli_output_detail(output);
    g_autoptr(TslDataset) copy =
        tsl_prepare(dataset, &project->request.preparation, cancellable, error);

    if (!copy || (strokes && !tsl_read_painting(&project->request.settings, copy->grid, strokes,
                                                cancellable, error)))
        return false;
    g_ptr_array_set_size(project->history, 0);

    g_autoptr(TslResult) fitted =
        fit(copy, &project->request.settings, copy == dataset ? detail : TSL_DETAIL_NONE,
            output->project_path || output->figures.paths ? project->history : NULL, cancellable,
            error);
    if (!fitted)
        return false;
    if (project->history->len > 0) {
        TslEstimate *last = g_ptr_array_steal_index(project->history, project->history->len - 1);

        tsl_history_align(project->history, copy, last);
        g_ptr_array_add(project->history, last);
    }
    g_clear_pointer(&project->result, tsl_result_unref);
    project->is_on_copy = false;
    project->result = tsl_result_for_whole(fitted, dataset, &project->request.preparation, detail,
                                           cancellable, error);
    return project->result != NULL;
}
