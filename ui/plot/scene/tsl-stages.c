#include "plot/scene/tsl-stages.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "methods/tsl-methods.h"

#define INSET 3.0

/* Translators: the stages of a run. They stand in narrow bands, so keep them short. */
static const char *const names[TSL_N_STAGES] = {
    [TSL_STAGE_MAIN] = NC_("stage", "Estimator"),
    [TSL_STAGE_GUESS] = NC_("stage", "First guess"),
    [TSL_STAGE_MIXTURE] = NC_("stage", "Mixture"),
    [TSL_STAGE_DIRECTIONS] = NC_("stage", "Directions"),
    [TSL_STAGE_CHOOSING] = NC_("stage", "Choosing"),
    [TSL_STAGE_TRIAL] = NC_("stage", "Trying starts"),
    [TSL_STAGE_SAMPLE] = NC_("stage", "Fit on a sample"),
    [TSL_STAGE_READY] = NC_("stage", "Ready"),
    [TSL_STAGE_SETTLING] = NC_("stage", "Settling"),
    [TSL_STAGE_BURN_IN] = NC_("stage", "Burn-in"),
    [TSL_STAGE_INSTRUMENT] = NC_("stage", "Instrument"),
};

static const char *name_stage(TslStage stage)
{
    return g_dpgettext2(GETTEXT_PACKAGE, "stage", names[stage]);
}

char *tsl_step_caption(const TslEstimate *estimate)
{
    const TslStepRecord *step = &estimate->step;
    const char *method = tsl_step_text(step).name;
    GString *text = g_string_new(NULL);

    if (step->stage != TSL_STAGE_MAIN || !method)
        /* Translators: a stage of a run, before what was done in it. */
        g_string_printf(text, _("%s: "), name_stage(step->stage));
    if (step->detail)
        g_string_append_printf(text, "%s%s", _(step->detail), method ? " · " : "");
    if (method)
        g_string_append(text, _(method));
    else if (!step->detail)
        g_string_append(text, _("where the estimator begins"));
    if (method && step->count > 0)
        g_string_append_printf(text, step->is_start ? _(", step %zu") : _(", iteration %zu"),
                               step->count);
    return g_string_free(text, FALSE);
}

void tsl_stages_draw(TslCanvas *canvas, const GArray *stages, TslRange steps, TslRect frame)
{
    for (size_t i = 0; i < stages->len; i++) {
        const TslStageSpan *span = &g_array_index(stages, TslStageSpan, i);
        /* A step leads from the one before it. */
        const double left = frame.width * fmax(tsl_range_part(steps, (double)span->first - 1), 0);
        const double right = frame.width * fmin(tsl_range_part(steps, (double)span->last), 1);
        const TslRect band = {frame.x + left, frame.y, right - left, frame.height};
        const TslTextStyle style = {.role = TSL_TEXT_SMALL};

        if (!(band.width > 0))
            continue;
        tsl_canvas_fill(canvas, band,
                        span->stage == TSL_STAGE_MAIN
                            ? tsl_colour_fade(canvas->theme.accent, 0.08)
                            : tsl_colour_fade(canvas->theme.ink, i % 2 ? 0.04 : 0.08));
        if (left > 0)
            tsl_canvas_fill(canvas, (TslRect){band.x - 0.5, band.y, 1, band.height},
                            tsl_colour_fade(canvas->theme.ink, 0.25));
        if (tsl_canvas_measure(canvas, style, name_stage(span->stage)) <= band.width - 2 * INSET)
            tsl_canvas_text(canvas,
                            (TslPoint){band.x + INSET, band.y + fmin(TSL_LINE, band.height) / 2},
                            style, name_stage(span->stage));
    }
}

char *tsl_stages_describe(const GArray *stages)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < stages->len; i++) {
        const TslStageSpan *span = &g_array_index(stages, TslStageSpan, i);

        g_string_append_printf(text, "%s%zu", i > 0 ? "\n" : "", span->first);
        if (span->last > span->first)
            g_string_append_printf(text, "–%zu", span->last);
        g_string_append_printf(text, "\t%s", name_stage(span->stage));
    }
    return g_string_free(text, FALSE);
}
