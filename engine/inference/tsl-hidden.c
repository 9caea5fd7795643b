#include "inference/tsl-hidden.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-brake.h"
#include "domains/tsl-domain.h"
#include "inference/tsl-fisher-step.h"
#include "scores/tsl-scores.h"
#include "settings/tsl-estimator-table.h"
#include "settings/tsl-painting.h"

/* Steps creep when each gains more than this share of what the last one did. */
#define CREEPING 0.4

/* A gain below this share of the last one says nothing of the next. */
#define STEADY 0.1

/* At rest, so many steps raise the objective by less than this for each source, and turn the
 * columns by less than this share of a standard error. */
#define MILESTONE_STEPS ((size_t)10)
#define RESTING_RISE 1e-4
#define RESTING_TURN 0.3
#define LEAST_RESTING_TURN 3e-4 /* in radians */

/* Neighbouring differences share a pixel's noise. That biases the columns, however many sites there
 * are, and lets them wander within the bias; so there rest allows this many times as much. */
#define OVERLAP_LATITUDE 5.0

bool tsl_hidden_learns_alpha(const TslHidden *hidden, size_t source)
{
    const TslPriorParts *prior = &hidden->model->prior;
    const bool cannot_tie = tsl_prior_has_potential(prior) &&
                            tsl_estimator_info(&hidden->settings)->decision == TSL_LABELS_DRAWN;

    return prior->ties_neighbours && hidden->settings.alpha[source] == TSL_AUTO && !cannot_tie;
}

static void take_settings(TslHidden *hidden, TslModel *model, const TslSettings *settings)
{
    hidden->model = model;
    hidden->settings = *settings;
    g_free(hidden->held);
    hidden->held =
        tsl_painting_render(tsl_has_site_labels(&model->prior) ? settings->painting : NULL,
                            hidden->grid, model->prior.shares_labels ? 1 : model->n_sources);
    g_clear_pointer(&hidden->milestone, tsl_model_free);
    g_clear_pointer(&hidden->last_step, tsl_model_free);
    for (size_t j = 0; j < model->n_sources; j++) {
        if (!tsl_hidden_learns_alpha(hidden, j))
            model->sources[j].alpha =
                model->prior.ties_neighbours ? fmax(settings->alpha[j], 0) : 0;
        if (tsl_prior_has_filter(&model->prior) && settings->order != TSL_AUTO)
            model->sources[j].order = (size_t)settings->order;
    }
}

TslHidden *tsl_hidden_new(const TslMethod *method, TslPlanes *planes, TslModel *model,
                          const TslSettings *settings, size_t stream, GCancellable *cancellable)
{
    TslHidden *hidden = g_new0(TslHidden, 1);

    hidden->method = method;
    hidden->cancellable = cancellable;
    hidden->grid = planes->grid;
    hidden->n_sites = (double)MAX(planes->n_observed, 1);
    hidden->random = tsl_random_new((unsigned long)settings->seed, stream);
    take_settings(hidden, model, settings);
    method->begin(hidden, planes);
    return hidden;
}

void tsl_hidden_free(TslHidden *hidden)
{
    hidden->method->end(hidden);
    gsl_rng_free(hidden->random);
    g_free(hidden->held);
    g_clear_pointer(&hidden->milestone, tsl_model_free);
    g_clear_pointer(&hidden->last_step, tsl_model_free);
    g_free(hidden);
}

bool tsl_hidden_adopt(TslHidden *hidden, const TslMethod *method, TslModel *model,
                      const TslSettings *settings)
{
    if (method != hidden->method || !method->follows_changes ||
        settings->prior != hidden->settings.prior ||
        model->prior.domain != hidden->model->prior.domain)
        return false;
    for (size_t j = 0; j < model->n_sources; j++)
        if (model->sources[j].n_classes != hidden->model->sources[j].n_classes)
            return false;
    take_settings(hidden, model, settings);
    return true;
}

TslProgress tsl_hidden_step(TslHidden *hidden, TslStep step)
{
    const bool is_settling = hidden->n_settling > 0;
    const TslStep made = is_settling ? (TslStep){.decision = TSL_LABELS_WEIGHED} : step;
    TslProgress progress = hidden->method->step(hidden, made);

    hidden->n_steps++;
    progress.made = made;
    if (is_settling) {
        hidden->n_settling--;
        progress.gain = HUGE_VAL;
        progress.stage = TSL_STAGE_SETTLING;
    }
    return progress;
}

TslStepRecord tsl_hidden_record(const TslHidden *hidden, TslStage stage, TslProgress progress)
{
    return (TslStepRecord){.stage = stage,
                           .count = hidden->n_steps,
                           .detail = progress.detail,
                           .method = hidden->method,
                           .prior = hidden->model->prior,
                           .kind = hidden->grid.kind,
                           .made = progress.made,
                           .readout = tsl_estimator_info(&hidden->settings)->decision};
}

/* A held-out objective is not quite what the steps climb, and they may creep on for ever after it
 * has stopped rising; about a likelihood they may swing. That is as good as converged once the
 * columns stand still too. */
static bool has_come_to_rest(TslHidden *hidden, TslProgress progress)
{
    const TslModel *model = hidden->model;

    /* A room has no columns, and its likelihood falls whenever its frames change. */
    if (model->prior.is_textbook || model->prior.is_convolutive ||
        hidden->n_climbs++ % MILESTONE_STEPS != 0)
        return false;

    g_autoptr(TslModel) earlier = hidden->milestone;
    const double rise = progress.objective - hidden->milestone_objective;
    const double latitude =
        tsl_domain_type(model->prior.domain)->neighbours_overlap ? OVERLAP_LATITUDE : 1;

    hidden->milestone = tsl_model_copy(model);
    hidden->milestone_objective = progress.objective;
    return earlier &&
           rise <=
               (progress.is_likelihood ? 0 : latitude * RESTING_RISE) * (double)model->n_sources &&
           tsl_column_angle(model->n_dims, model->n_sources, earlier->mixing, model->mixing) *
                   G_PI / 180 <
               fmax(RESTING_TURN / sqrt(hidden->n_sites), latitude * LEAST_RESTING_TURN);
}

/* Where the gains shrink fast and steadily, what is left of them is a geometric series. */
static bool has_little_left(const TslHidden *hidden, TslProgress progress, TslProgress last)
{
    if (hidden->model->prior.is_textbook || hidden->n_rises > 0 ||
        progress.gain <= STEADY * last.gain || progress.gain >= CREEPING * last.gain)
        return false;
    progress.gain *= progress.gain / (last.gain - progress.gain);
    return tsl_hidden_has_converged(hidden, progress);
}

TslProgress tsl_hidden_climb(TslHidden *hidden)
{
    const TslProgress last = hidden->last_progress;
    TslProgress progress = tsl_hidden_step(hidden, (TslStep){TSL_LABELS_WEIGHED, true, true});
    g_autoptr(TslModel) earlier = g_steal_pointer(&hidden->last_step);
    const bool creeps = hidden->n_rises > 0 || progress.gain > CREEPING * last.gain;

    if (has_come_to_rest(hidden, progress) || has_little_left(hidden, progress, last))
        progress.gain = 0;
    if (!hidden->method->takes_momentum || tsl_hidden_has_converged(hidden, progress))
        return progress;
    hidden->n_rises =
        earlier && creeps && isfinite(last.gain) && progress.objective >= last.objective
            ? hidden->n_rises + 1
            : 0;
    hidden->last_progress = progress;
    hidden->last_step = tsl_model_copy(hidden->model);
    if (hidden->n_rises > 0)
        tsl_model_extrapolate(hidden->model, earlier,
                              (double)hidden->n_rises / (double)(hidden->n_rises + 3));
    return progress;
}

bool tsl_hidden_has_converged(const TslHidden *hidden, TslProgress progress)
{
    /* A gain of 0.02 is a move by a fifth of a standard error. */
    return progress.gain < fmax(0.02, 2e-6 * hidden->n_sites);
}

TslProgress tsl_hidden_ascend(TslHidden *hidden, size_t limit)
{
    TslProgress progress = {.objective = -HUGE_VAL, .gain = HUGE_VAL};

    for (size_t i = 0; i < limit && !tsl_hidden_has_converged(hidden, progress) &&
                       !tsl_must_stop(hidden->cancellable);
         i++)
        progress = tsl_hidden_climb(hidden);
    return progress;
}

double tsl_learn_shared_labels(TslHidden *hidden, TslDecision decision,
                               const TslLabelCounts *counts)
{
    TslSourceModel *sources = hidden->model->sources;

    /* The best labels are smoother than the true ones, so there alpha stays as it started. */
    if (counts->kind != TSL_FIELD_INDEPENDENT && decision == TSL_LABELS_BEST)
        return 0;

    const double gain = tsl_label_prior_learn(sources, counts, tsl_hidden_learns_alpha(hidden, 0));
    for (size_t j = 1; j < hidden->model->n_sources; j++) {
        sources[j].alpha = sources[0].alpha;
        memcpy(sources[j].weight, sources[0].weight, sizeof sources[0].weight);
    }
    return gain;
}

double tsl_hidden_move(TslHidden *hidden, TslDecision decision, int max_steps)
{
    const TslCriterion criterion = hidden->method->criterion(hidden);

    if (decision != TSL_LABELS_DRAWN)
        return tsl_parameters_improve(&criterion, hidden->model, max_steps);
    tsl_parameters_draw(&criterion, hidden->model, max_steps, hidden->random);
    return HUGE_VAL;
}

TslProgress tsl_log_posterior(const TslCriterion *criterion, const TslHidden *hidden,
                              const double *agreements)
{
    const TslModel *model = hidden->model;
    const TslFieldKind kind = tsl_field_kind(&model->prior, hidden->grid);
    double sum = -tsl_criterion_evaluate(criterion, model, NULL, NULL);

    for (size_t j = 0; j < model->n_sources; j++)
        sum +=
            tsl_label_prior_log_density(&model->sources[j], kind, agreements[j], hidden->n_sites);
    return (TslProgress){.objective = sum / hidden->n_sites, .objective_name = N_("Log-posterior")};
}
