#include "project/tsl-choices.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "model/tsl-copy.h"
#include "project/tsl-result-json.h"

/* Columns of A within about 5 degrees belong to the same source. */
#define LEAST_COSINE 0.996

static TslInterval negate(TslInterval interval)
{
    return (TslInterval){-interval.high, -interval.low};
}

static void flip_parameters(TslEstimate *estimate, size_t source)
{
    TslSourceEstimate *law = &estimate->sources[source];

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const size_t cell = row * estimate->n_sources + source;

        estimate->mixing[cell] *= -1;
        estimate->unmixing[source * estimate->n_channels + row] *= -1;
        if (estimate->mixing_intervals)
            estimate->mixing_intervals[cell] = negate(estimate->mixing_intervals[cell]);
    }
    for (size_t k = 0; k < law->n_classes; k++) {
        law->classes[k].mean *= -1;
        law->classes[k].mean_interval = negate(law->classes[k].mean_interval);
    }
    law->location *= -1;
    law->is_mirrored = !law->is_mirrored;
}

TslResult *tsl_result_flip(TslResult *result, const TslSourceChoice *choices)
{
    TslResult *flipped = NULL;

    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        if (!choices[source].is_flipped)
            continue;
        flipped = flipped ? flipped : tsl_result_copy(result);
        flip_parameters(flipped->estimate, source);
        flipped->sources[source].truth_sign *= -1;
        for (size_t site = 0; site < tsl_grid_sites(result->dataset->grid); site++)
            flipped->sources[source].values[site] *= -1;
    }
    return flipped ? flipped : tsl_result_ref(result);
}

/* Between two columns, with every channel on the same scale. */
static double find_cosine(const TslEstimate *earlier, size_t first, const TslResult *result,
                          size_t second)
{
    double product = 0;
    double squares[2] = {0};

    for (size_t row = 0; row < earlier->n_channels; row++) {
        const double deviation = result->dataset->data[row]->deviation;
        const double scale = deviation > 0 ? 1 / deviation : 0;
        const double a = scale * earlier->mixing[row * earlier->n_sources + first];
        const double b =
            scale * result->estimate->mixing[row * result->estimate->n_sources + second];

        product += a * b;
        squares[0] += a * a;
        squares[1] += b * b;
    }
    return product / sqrt(squares[0] * squares[1]);
}

/* The source of `result` whose column is nearest, either way up; `cosine` says how near. */
static size_t find_match(const TslEstimate *earlier, size_t source, const TslResult *result,
                         double *cosine)
{
    size_t match = 0;

    *cosine = 0;
    for (size_t other = 0; other < result->estimate->n_sources; other++) {
        const double candidate = find_cosine(earlier, source, result, other);

        if (fabs(candidate) > fabs(*cosine)) {
            *cosine = candidate;
            match = other;
        }
    }
    return match;
}

static TslEstimate *rearrange(const TslEstimate *estimate, const size_t *places,
                              const double *cosines)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    TslEstimate *copy = tsl_estimate_copy(estimate, NULL);

    g_clear_pointer(&copy->mixing_intervals, g_free);
    for (size_t source = 0; source < n; source++) {
        const size_t place = places[source];

        copy->sources[place] = estimate->sources[source];
        memcpy(copy->unmixing + place * m, estimate->unmixing + source * m, m * sizeof(double));
        for (size_t row = 0; row < m; row++)
            copy->mixing[row * n + place] = estimate->mixing[row * n + source];
        if (cosines[source] < 0)
            flip_parameters(copy, place);
    }
    return copy;
}

void tsl_history_align(GPtrArray *history, const TslResult *result)
{
    const size_t n_sources = result->estimate->n_sources;
    const TslEstimate *last = history->len > 0 ? history->pdata[history->len - 1] : NULL;
    size_t places[TSL_MAX_SOURCES];
    double cosines[TSL_MAX_SOURCES];
    bool is_taken[TSL_MAX_SOURCES] = {0};

    if (!last || last->n_sources != n_sources)
        return;
    for (size_t source = 0; source < n_sources; source++) {
        places[source] = find_match(last, source, result, &cosines[source]);
        if (is_taken[places[source]])
            return;
        is_taken[places[source]] = true;
    }
    for (size_t i = 0; i < history->len; i++) {
        TslEstimate *estimate = history->pdata[i];

        if (estimate->n_sources == n_sources) {
            history->pdata[i] = rearrange(estimate, places, cosines);
            tsl_estimate_unref(estimate);
        }
    }
}

bool tsl_choice_is_made(TslSourceChoice choice)
{
    return choice.name || choice.is_flipped || choice.is_removed || choice.is_kept || choice.is_ink;
}

bool tsl_choices_carry_over(TslSourceChoice *choices, const TslEstimate *earlier,
                            const TslResult *result, GError **error)
{
    TslSourceChoice moved[TSL_MAX_SOURCES] = {0};

    g_return_val_if_fail(earlier->n_channels == result->estimate->n_channels, false);

    for (size_t source = 0; source < earlier->n_sources; source++) {
        if (!tsl_choice_is_made(choices[source]))
            continue;

        double best;
        const size_t match = find_match(earlier, source, result, &best);
        if (fabs(best) < LEAST_COSINE || tsl_choice_is_made(moved[match])) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("Source %zu was named, flipped, removed or kept, but this run did not "
                          "find it again."),
                        source + 1);
            return false;
        }
        moved[match] = choices[source];
        moved[match].is_flipped ^= best < 0;
    }
    memcpy(choices, moved, MAX(earlier->n_sources, result->estimate->n_sources) * sizeof *moved);
    return true;
}

char *tsl_summary_to_json(const TslResult *result, const TslSourceChoice *choices)
{
    g_autoptr(TslEstimate) estimate = tsl_estimate_copy(result->estimate, NULL);
    g_auto(TslCodec) codec = tsl_codec_writer();
    const char *names[TSL_MAX_SOURCES];
    TslResult shown = *result;

    for (size_t source = 0; source < estimate->n_sources; source++) {
        names[source] = tsl_source_name(result, choices[source].name, source);
        if (choices[source].is_flipped)
            flip_parameters(estimate, source);
    }
    shown.estimate = estimate;
    tsl_json_add_text(codec.builder, "version", TSL_VERSION);
    tsl_result_summarise(&codec, &shown, names);
    return tsl_codec_finish(&codec);
}

bool tsl_export_with_choices(TslResult *result, const TslSourceChoice *choices, TslFormat format,
                             bool with_residual, TslFolder *folder, GCancellable *cancellable,
                             GError **error)
{
    g_autoptr(TslResult) flipped = tsl_result_flip(result, choices);
    g_autofree char *summary = tsl_summary_to_json(result, choices);
    const char *names[TSL_MAX_SOURCES];
    bool removed[TSL_MAX_SOURCES];
    bool kept[TSL_MAX_SOURCES];
    bool inked[TSL_MAX_SOURCES];
    TslExportRequest request = {format, .with_residual = with_residual, .names = names,
                                .summary = summary};

    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        names[source] = choices[source].name;
        removed[source] = choices[source].is_removed;
        kept[source] = choices[source].is_kept;
        inked[source] = choices[source].is_ink;
        request.inked = inked[source] ? inked : request.inked;
        request.removed = removed[source] ? removed : request.removed;
        request.kept = kept[source] ? kept : request.kept;
    }
    return tsl_export_result(flipped, &request, folder, cancellable, error);
}
