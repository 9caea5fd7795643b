#include "inference/tsl-trace.h"

#include <math.h>
#include <string.h>

static void frame_clear(gpointer frame)
{
    tsl_model_free(((TslFrame *)frame)->model);
}

GArray *tsl_trace_new(void)
{
    GArray *trace = g_array_new(FALSE, FALSE, sizeof(TslFrame));

    g_array_set_clear_func(trace, frame_clear);
    return trace;
}

void tsl_trace_add(GArray *trace, const TslModel *model, TslStepRecord step,
                   const TslProgress *progress)
{
    if (!trace)
        return;

    TslFrame frame = {tsl_model_copy(model), step, progress ? progress->objective : (double)NAN,
                      progress ? progress->objective_name : NULL};

    frame.step.is_start = true;
    tsl_model_normalise(frame.model, NULL);
    /* Classes that were fitted to a sample have no label maps to go with them. */
    if (!model->mixture) {
        memset(frame.model->sources, 0, model->n_sources * sizeof *model->sources);
        memset(frame.model->offset, 0, model->n_dims * sizeof *model->offset);
        frame.model->prior = (TslPriorParts){.law = TSL_LAW_NONE};
    }
    g_array_append_val(trace, frame);
}

void tsl_trace_add_choice(GArray *trace, const TslModel *model, const char *what)
{
    tsl_trace_add(trace, model, (TslStepRecord){TSL_STAGE_CHOOSING, .detail = what}, NULL);
}
