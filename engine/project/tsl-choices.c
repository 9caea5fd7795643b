#include "project/tsl-choices.h"

#include <string.h>

#include "model/tsl-arrangement.h"
#include "model/tsl-copy.h"
#include "project/tsl-result-json.h"
#include "rebuild/tsl-amounts.h"

/* Newly allocated; NULL where no source is flipped. */
static TslPlacement *list_flips(const TslEstimate *estimate, const TslSourceChoice *choices)
{
    g_autofree TslPlacement *flips = g_new0(TslPlacement, estimate->n_sources);
    bool has_flips = false;

    for (size_t j = 0; j < estimate->n_sources; j++) {
        flips[j] = (TslPlacement){j, choices[j].is_flipped ? -1 : 1,
                                  .n_classes = estimate->sources[j].n_classes};
        for (size_t k = 0; k < flips[j].n_classes; k++)
            flips[j].classes[k] = k;
        has_flips |= choices[j].is_flipped;
    }
    return has_flips ? g_steal_pointer(&flips) : NULL;
}

TslResult *tsl_result_flip(TslResult *result, const TslSourceChoice *choices)
{
    g_autofree TslPlacement *flips = list_flips(result->estimate, choices);

    TslResult *flipped = flips ? tsl_result_copy(result) : NULL;

    if (flips)
        tsl_arrange_result(flips, flipped);
    for (size_t j = 0; j < result->estimate->n_sources; j++) {
        const TslClassChoice *classes = choices[result->plan->prior.shares_labels ? 0 : j].classes;

        if (!tsl_classes_are_merged(classes, result->estimate->sources[j].n_classes))
            continue;
        flipped = flipped ? flipped : tsl_result_copy(result);
        tsl_merge_classes(classes, j, flipped);
    }
    return flipped ? flipped : tsl_result_ref(result);
}

bool tsl_choice_is_made(TslSourceChoice choice)
{
    return choice.name || choice.is_flipped || choice.is_removed || choice.is_kept ||
           choice.is_ink || tsl_classes_are_chosen(choice.classes);
}

char *tsl_summary_to_json(const TslResult *result, const TslSourceChoice *choices)
{
    g_autofree TslPlacement *flips = list_flips(result->estimate, choices);
    g_autoptr(TslResult) scaled = tsl_result_in_amounts((TslResult *)result);
    g_autoptr(TslEstimate) estimate =
        flips ? tsl_arrange_estimate(flips, scaled->estimate) : tsl_estimate_ref(scaled->estimate);
    g_auto(TslCodec) codec = tsl_codec_writer();
    const char *names[TSL_MAX_SOURCES];
    TslResult shown = *result;

    for (size_t source = 0; source < estimate->n_sources; source++)
        names[source] = tsl_source_name(result, choices[source].name, source);
    shown.estimate = estimate;
    tsl_json_add_text(codec.builder, "version", TSL_VERSION);
    tsl_result_summarise(&codec, &shown, names);
    return tsl_codec_finish(&codec);
}

bool tsl_export_with_choices(TslResult *result, const TslSourceChoice *choices, TslFormat format,
                             TslExportExtras extras, TslFolder *folder, GCancellable *cancellable,
                             GError **error)
{
    g_autoptr(TslResult) mended = tsl_result_mend(result, extras.mending, cancellable, error);

    if (!mended)
        return false;

    g_autoptr(TslResult) flipped = tsl_result_flip(mended, choices);
    g_autoptr(TslResult) shown = tsl_result_in_amounts(flipped);
    g_autofree char *summary = tsl_summary_to_json(result, choices);
    const TslClassChoice *classes[TSL_MAX_SOURCES];
    bool lists_classes = result->plan->prior.shares_labels || result->settings.painting;
    const char *names[TSL_MAX_SOURCES];
    bool removed[TSL_MAX_SOURCES];
    bool kept[TSL_MAX_SOURCES];
    bool inked[TSL_MAX_SOURCES];
    TslExportRequest request = {format, .with_residual = extras.with_residual, .names = names,
                                .shown = shown, .summary = summary};

    for (size_t source = 0; source < result->estimate->n_sources; source++) {
        names[source] = choices[source].name;
        classes[source] = choices[source].classes;
        lists_classes |= tsl_classes_are_chosen(classes[source]);
        removed[source] = choices[source].is_removed;
        kept[source] = choices[source].is_kept;
        inked[source] = choices[source].is_ink;
        request.inked = inked[source] ? inked : request.inked;
        request.removed = removed[source] ? removed : request.removed;
        request.kept = kept[source] ? kept : request.kept;
    }
    request.classes = lists_classes && tsl_count_label_maps(result) > 0 ? classes : NULL;
    if (extras.mending.repairs || extras.mending.filters)
        request.removed = removed;
    return tsl_export_result(flipped, &request, folder, cancellable, error);
}
