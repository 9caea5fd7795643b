#include "project/tsl-result-json.h"

#include <math.h>

#include "data/tsl-factors.h"
#include "methods/tsl-methods.h"
#include "project/tsl-room-json.h"
#include "project/tsl-settings-json.h"
#include "project/tsl-shifts-json.h"

/* Numbers that a history may take. */
#define HISTORY_BUDGET ((size_t)50000)

#define MAX_COMPONENTS ((size_t)1024)

static const char *const statuses[] = {[TSL_STATUS_RUNNING] = "running",
                                       [TSL_STATUS_CONVERGED] = "converged",
                                       [TSL_STATUS_STALLED] = "stalled",
                                       [TSL_STATUS_LIMIT] = "iteration-limit",
                                       NULL};
static const char *const stages[] = {[TSL_STAGE_MAIN] = "main",
                                     [TSL_STAGE_GUESS] = "start",
                                     [TSL_STAGE_MIXTURE] = "mixture",
                                     [TSL_STAGE_DIRECTIONS] = "directions",
                                     [TSL_STAGE_CHOOSING] = "choosing",
                                     [TSL_STAGE_TRIAL] = "trial",
                                     [TSL_STAGE_SAMPLE] = "sample",
                                     [TSL_STAGE_READY] = "ready",
                                     [TSL_STAGE_SETTLING] = "settling",
                                     [TSL_STAGE_BURN_IN] = "burn-in",
                                     [TSL_STAGE_INSTRUMENT] = "instrument",
                                     NULL};

static const char *const verdicts[] = {[TSL_VERDICT_UNCHECKED] = "unchecked",
                                       [TSL_VERDICT_SOUND] = "sound",
                                       [TSL_VERDICT_DOUBTFUL] = "doubtful",
                                       [TSL_VERDICT_UNSEPARATED] = "not-separated",
                                       NULL};

static void code_interval(TslCodec *codec, const char *key, TslInterval *interval)
{
    tsl_codec_begin_array(codec, key, 2);
    tsl_codec_real(codec, NULL, &interval->low);
    tsl_codec_real(codec, NULL, &interval->high);
    tsl_codec_end_array(codec);
}

static void code_optional_interval(TslCodec *codec, const char *key, TslInterval *interval)
{
    if (tsl_codec_has(codec, key, !isnan(interval->low) || !isnan(interval->high)))
        code_interval(codec, key, interval);
    else if (tsl_codec_reads(codec))
        *interval = (TslInterval){NAN, NAN};
}

static void code_correlations(TslCodec *codec, TslClass *class, size_t n_sources)
{
    const size_t n = MIN(n_sources, TSL_MAX_CORRELATED);
    double values[TSL_MAX_CORRELATED];
    bool has_any = false;

    for (size_t j = 0; j < n; j++) {
        values[j] = (double)class->correlations[j];
        has_any |= values[j] != 0;
    }
    if (!tsl_codec_has(codec, "correlations", has_any))
        return;
    tsl_codec_reals(codec, "correlations", values, n, 1);
    for (size_t j = 0; tsl_codec_reads(codec) && j < n; j++)
        class->correlations[j] = (float)values[j];
}

static void code_law(TslCodec *codec, TslSourceEstimate *source, size_t n_sources)
{
    const size_t n_classes = tsl_codec_length(codec, "classes", source->n_classes, TSL_MAX_CLASSES);

    tsl_codec_real(codec, "explained", &source->explained);
    tsl_codec_real(codec, "noise", &source->noise);
    tsl_codec_real(codec, "alpha", &source->alpha);
    tsl_codec_real(codec, "smoothness", &source->smoothness);
    tsl_codec_real(codec, "isolation", &source->isolation);
    if (tsl_codec_has(codec, "walk", source->is_walk))
        tsl_codec_flag(codec, "walk", &source->is_walk);
    tsl_codec_real(codec, "power", &source->power);
    tsl_codec_real(codec, "gain", &source->gain);
    tsl_codec_real(codec, "location", &source->location);
    tsl_codec_real(codec, "shape", &source->shape);
    tsl_codec_flag(codec, "mirrored", &source->is_mirrored);
    tsl_codec_count(codec, "order", &source->order, TSL_MAX_ORDER);
    tsl_codec_begin_array(codec, "filter", G_N_ELEMENTS(source->filter));
    for (size_t axis = 0; axis < G_N_ELEMENTS(source->filter); axis++)
        tsl_codec_reals(codec, NULL, source->filter[axis], source->order, 1);
    tsl_codec_end_array(codec);

    if (tsl_codec_reads(codec))
        source->n_classes = n_classes;
    tsl_codec_begin_array(codec, "classes", n_classes);
    for (TslClass *class = source->classes; class < source->classes + n_classes; class ++) {
        tsl_codec_begin_object(codec, NULL);
        tsl_codec_real(codec, "mean", &class->mean);
        tsl_codec_real(codec, "variance", &class->variance);
        tsl_codec_real(codec, "share", &class->share);
        tsl_codec_real(codec, "weight", &class->weight);
        if (tsl_codec_has(codec, "concentration", class->concentration > 0))
            tsl_codec_real(codec, "concentration", &class->concentration);
        code_correlations(codec, class, n_sources);
        code_optional_interval(codec, "mean_interval", &class->mean_interval);
        code_optional_interval(codec, "variance_interval", &class->variance_interval);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
}

static void code_reliability(TslCodec *codec, TslReliability *reliability, size_t n_sources)
{
    if (!tsl_codec_has(codec, "agreement", reliability->is_known))
        return;
    if (tsl_codec_reads(codec))
        reliability->is_known = true;
    tsl_codec_real(codec, "agreement", &reliability->agreement);
    tsl_codec_real(codec, "dependence", &reliability->dependence);
    tsl_codec_count(codec, "group", &reliability->group, n_sources);
}

static void code_truth(TslCodec *codec, TslSource *source, size_t n_sources)
{
    bool is_flipped = source->truth_sign < 0;
    const bool is_known = tsl_codec_has(codec, "truth", source->truth_sign != 0);

    if (tsl_codec_reads(codec))
        source->sdr = source->label_error = NAN;
    if (!is_known)
        return;
    tsl_codec_begin_object(codec, "truth");
    tsl_codec_count(codec, "index", &source->truth_index, n_sources - 1);
    tsl_codec_flag(codec, "flipped", &is_flipped);
    tsl_codec_real(codec, "sdr", &source->sdr);
    tsl_codec_real(codec, "label_error", &source->label_error);
    tsl_codec_end_object(codec);
    if (tsl_codec_reads(codec))
        source->truth_sign = is_flipped ? -1 : 1;
}

static void code_channel(TslCodec *codec, TslEstimate *estimate, size_t row,
                         TslChannelOutline *outline)
{
    const size_t n = estimate->n_sources;

    tsl_codec_begin_object(codec, NULL);
    tsl_codec_text(codec, "name", &outline->name);
    tsl_codec_text(codec, "unit", &outline->unit);
    tsl_codec_real(codec, "mean", &outline->mean);
    tsl_codec_real(codec, "deviation", &outline->deviation);
    tsl_codec_real(codec, "offset", &estimate->offset[row]);
    tsl_codec_real(codec, "noise", &estimate->noise[row]);
    tsl_codec_reals(codec, "mixing", estimate->mixing + row * n, n, 1);
    tsl_codec_reals(codec, "unmixing", estimate->unmixing + row, n, estimate->n_channels);
    if (row == 0 && tsl_codec_has(codec, "mixing_intervals", false))
        estimate->mixing_intervals = g_new0(TslInterval, (estimate->n_channels * n));
    if (estimate->mixing_intervals) {
        tsl_codec_begin_array(codec, "mixing_intervals", n);
        for (size_t source = 0; source < n; source++)
            code_interval(codec, NULL, &estimate->mixing_intervals[row * n + source]);
        tsl_codec_end_array(codec);
    }
    tsl_codec_end_object(codec);
}

/* A reader allocates what the document really holds, so a false length claims no memory. */
static void code_block(TslCodec *codec, const char *key, double **values, size_t count)
{
    if (tsl_codec_length(codec, key, count, count) != count) {
        tsl_codec_fail(codec, key);
        return;
    }
    if (tsl_codec_reads(codec))
        *values = g_new0(double, count);
    tsl_codec_reals(codec, key, *values, count, 1);
}

static void code_mixture(TslCodec *codec, TslComponents *mixture, size_t n_channels)
{
    if (!tsl_codec_has(codec, "mixture", mixture->n_components > 0))
        return;
    tsl_codec_begin_object(codec, "mixture");
    tsl_codec_count(codec, "components", &mixture->n_components, MAX_COMPONENTS);
    code_block(codec, "weights", &mixture->weights, mixture->n_components);
    code_block(codec, "means", &mixture->means, mixture->n_components * n_channels);
    code_block(codec, "covariances", &mixture->covariances,
               mixture->n_components * n_channels * n_channels);
    tsl_codec_end_object(codec);
}

static void code_progress(TslCodec *codec, TslEstimate *estimate)
{
    TslStepRecord *step = &estimate->step;

    tsl_codec_count(codec, "iterations", &step->count, G_MAXINT);
    tsl_codec_choice(codec, "stage", &step->stage, stages);
    if (tsl_codec_has(codec, "step", true)) {
        tsl_codec_count(codec, "step", &estimate->iteration, G_MAXINT);
        tsl_codec_flag(codec, "in_start", &step->is_start);
    } else {
        estimate->iteration = step->count;
        step->is_start = step->stage == TSL_STAGE_GUESS;
    }
    tsl_codec_real(codec, "objective", &estimate->objective);
    tsl_codec_optional_text(codec, "objective_name", &estimate->objective_name);
    if (tsl_codec_has(codec, "amari", !isnan(estimate->amari)))
        tsl_codec_real(codec, "amari", &estimate->amari);
    if (tsl_codec_has(codec, "angle", !isnan(estimate->angle)))
        tsl_codec_real(codec, "angle", &estimate->angle);
}

static void code_sentences(TslCodec *codec, const char *key, GStrv *sentences)
{
    const bool reads = tsl_codec_reads(codec);
    const size_t length =
        tsl_codec_length(codec, key, reads ? 0 : g_strv_length(*sentences), G_MAXUINT);

    if (reads)
        *sentences = g_new0(char *, length + 1);
    tsl_codec_begin_array(codec, key, length);
    for (size_t i = 0; i < length; i++) {
        const char *text = (*sentences)[i];

        tsl_codec_text(codec, NULL, &text);
        if (reads)
            (*sentences)[i] = g_strdup(text);
    }
    tsl_codec_end_array(codec);
}

static void code_input(TslCodec *codec, TslResult *result)
{
    const char *name = result->dataset->name;

    tsl_codec_begin_object(codec, "input");
    tsl_codec_text(codec, "name", &name);
    tsl_codec_grid(codec, &result->dataset->grid, &result->dataset->rate);
    tsl_codec_count(codec, "rank", &result->plan->rank, TSL_MAX_CHANNELS);
    tsl_codec_end_object(codec);
    if (tsl_codec_reads(codec)) {
        result->dataset->name = g_strdup(name);
        result->hidden_grid = result->dataset->grid;
    }
    if (!tsl_codec_has(codec, "time_frequency", result->hop > 0))
        return;

    tsl_codec_begin_object(codec, "time_frequency");
    tsl_codec_count(codec, "hop", &result->hop, TSL_MAX_VALUES);
    tsl_codec_count(codec, "frequencies", &result->hidden_grid.height, TSL_MAX_VALUES);
    tsl_codec_count(codec, "times", &result->hidden_grid.width, TSL_MAX_VALUES);
    tsl_codec_end_object(codec);
    if (result->hop == 0)
        tsl_codec_fail(codec, "hop");
    result->hidden_grid.kind = TSL_KIND_IMAGE;
}

/* A file without a method is from before results held theirs, when signals too had smooth regions.
 */
static void code_plan(TslCodec *codec, TslResult *result)
{
    TslPlan *plan = result->plan;
    const size_t n = result->estimate->n_sources;
    const char *name = tsl_codec_reads(codec) ? NULL : plan->method->name;

    tsl_codec_optional_text(codec, "method", &name);
    if (!tsl_codec_reads(codec) || codec->fault)
        return;
    plan->settings = result->settings;
    plan->prior = tsl_prior_parts(&plan->settings);
    plan->n_dims = tsl_factors_fix_noise(plan->rank, n) ? n : plan->rank;

    const TslProblemShape shape =
        tsl_problem_shape(&plan->settings, result->dataset->grid.kind, plan->n_dims, 2);
    plan->method = name                             ? tsl_method_named(name)
                   : plan->prior.follows_neighbours ? &tsl_smooth_regions
                                                    : tsl_method_for(&shape);
    if (!plan->method || !plan->method->suits(&shape))
        tsl_codec_fail(codec, "method");
}

/* The last step of a saved run was its estimator's. */
static void recall_step(const TslResult *result)
{
    const TslPlan *plan = result->plan;
    TslStepRecord *step = &result->estimate->step;

    step->method = step->count > 0 ? plan->method : NULL;
    step->prior = plan->prior;
    step->kind = result->hidden_grid.kind;
    step->readout = tsl_estimator_info(&plan->settings)->decision;
    step->made = (TslStep){step->readout, true, true};
}

/* `names` is NULL except in a summary. */
static void code_result(TslCodec *codec, TslResult *result, TslChannelOutline *outlines,
                        const char *const *names)
{
    TslEstimate *estimate = result->estimate;

    code_input(codec, result);
    if (names)
        tsl_settings_summarise(codec, &result->settings, estimate->n_sources);
    else
        tsl_settings_code(codec, &result->settings);
    code_plan(codec, result);
    tsl_codec_choice(codec, "status", &result->status, statuses);
    if (tsl_codec_has(codec, "verdict", true)) {
        tsl_codec_choice(codec, "verdict", &result->verdict, verdicts);
        tsl_codec_choice(codec, "remedy", &result->remedy, tsl_remedy_names);
    }
    code_progress(codec, estimate);
    if (tsl_codec_reads(codec) && !codec->fault && !estimate->step.is_start)
        recall_step(result);
    tsl_codec_real(codec, "r_hat", &estimate->r_hat);
    tsl_codec_real(codec, "effective_size", &estimate->effective_size);
    tsl_codec_real(codec, "log_evidence", &estimate->log_evidence);
    if (tsl_codec_has(codec, "photon_share", estimate->photon_share > 0))
        tsl_codec_real(codec, "photon_share", &estimate->photon_share);
    code_sentences(codec, "warnings", &result->warnings);
    if (tsl_codec_has(codec, "notes", true))
        code_sentences(codec, "notes", &result->notes);
    else
        result->notes = g_new0(char *, 1);

    tsl_codec_begin_array(codec, "channels", estimate->n_channels);
    for (size_t row = 0; row < estimate->n_channels; row++)
        code_channel(codec, estimate, row, &outlines[row]);
    tsl_codec_end_array(codec);
    tsl_codec_begin_array(codec, "sources", estimate->n_sources);
    for (size_t source = 0; source < estimate->n_sources; source++) {
        tsl_codec_begin_object(codec, NULL);
        if (names)
            tsl_json_add_text(codec->builder, "name", names[source]);
        code_law(codec, &estimate->sources[source], estimate->n_sources);
        code_reliability(codec, &estimate->sources[source].reliability, estimate->n_sources);
        code_truth(codec, &result->sources[source], estimate->n_sources);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
    code_mixture(codec, &estimate->mixture, estimate->n_channels);
    if (names) {
        tsl_shifts_summarise(codec, result->observation);
        tsl_room_summarise(codec, result);
    }
    tsl_trials_code(codec, result->trials, estimate->n_sources);
}

TslChannelOutline *tsl_outline_channels(const TslDataset *dataset)
{
    TslChannelOutline *outlines = g_new0(TslChannelOutline, MAX(dataset->n_data, 1));

    for (size_t row = 0; row < dataset->n_data; row++) {
        const TslChannel *channel = dataset->data[row];

        outlines[row] =
            (TslChannelOutline){channel->name, channel->unit, channel->mean, channel->deviation};
    }
    return outlines;
}

void tsl_result_summarise(TslCodec *writer, const TslResult *result, const char *const *names)
{
    g_autofree TslChannelOutline *outlines = tsl_outline_channels(result->dataset);
    TslResult copy = *result;

    code_result(writer, &copy, outlines, names);
}

void tsl_result_encode(TslCodec *writer, const TslResult *result)
{
    tsl_result_summarise(writer, result, NULL);
}

/* The length of an array that may not be empty. */
static size_t read_length(TslCodec *reader, const char *key, size_t limit)
{
    const size_t length = tsl_codec_length(reader, key, 0, limit);

    if (length == 0)
        tsl_codec_fail(reader, key);
    return length;
}

TslResult *tsl_result_decode(TslCodec *reader, TslChannelOutline **outlines)
{
    const size_t n_channels = read_length(reader, "channels", TSL_MAX_CHANNELS);
    const size_t n_sources = read_length(reader, "sources", TSL_MAX_SOURCES);

    if (reader->fault)
        return NULL;

    g_autoptr(TslDataset) dataset = tsl_dataset_new(NULL, (TslGrid){0});
    g_autoptr(TslPlan) plan = tsl_plan_new(&(TslPlan){.start = NULL});
    g_autoptr(TslResult) result = tsl_result_new(
        dataset, plan, tsl_estimate_new_blank(n_channels, n_sources), g_new0(TslSource, n_sources));
    *outlines = g_new0(TslChannelOutline, n_channels);
    code_result(reader, result, *outlines, NULL);
    if (!tsl_grid_check(dataset->grid, 1, NULL) || !tsl_grid_check(result->hidden_grid, 1, NULL))
        tsl_codec_fail(reader, "shape");
    return reader->fault ? NULL : g_steal_pointer(&result);
}

void tsl_history_code(TslCodec *codec, GPtrArray *history, size_t n_channels)
{
    const bool reads = tsl_codec_reads(codec);
    size_t n_numbers = 0;

    for (size_t i = 0; i < history->len; i++)
        n_numbers += n_channels * ((const TslEstimate *)history->pdata[i])->n_sources;

    const size_t step = 1 + n_numbers / HISTORY_BUDGET;
    const size_t length =
        tsl_codec_length(codec, "history", (history->len + step - 1) / step, G_MAXUINT);
    tsl_codec_begin_array(codec, "history", length);
    for (size_t i = 0; i < length && !codec->fault; i++) {
        TslEstimate *estimate =
            reads ? NULL : history->pdata[history->len - 1 - (length - 1 - i) * step];

        tsl_codec_begin_object(codec, NULL);
        if (reads) {
            const size_t n_cells = read_length(codec, "mixing", n_channels * TSL_MAX_SOURCES);

            estimate = tsl_estimate_new_blank(n_channels, MAX(n_cells / n_channels, 1));
            g_ptr_array_add(history, estimate);
        }
        code_progress(codec, estimate);
        tsl_codec_reals(codec, "mixing", estimate->mixing, n_channels * estimate->n_sources, 1);
        tsl_codec_end_object(codec);
    }
    tsl_codec_end_array(codec);
}
