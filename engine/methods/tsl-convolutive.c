/* Convolutive mixtures: independent vector analysis (IVA), its low-rank form (ILRMA), and then
 * bands of neighbouring frequencies. The model's own real matrix is not used. */

#include <math.h>

#include "methods/tsl-formulas.h"
#include "methods/tsl-methods.h"
#include "rooms/tsl-room-fit.h"

#define TIED "s_{ωt}^2 = e^{−α} + (1 − e^{−α}) "

static const struct {
    const char *detail;
    TslFormula hidden;
} steps[TSL_N_ROOM_STEPS] = {
    [TSL_ROOM_SHARED] = {N_("one variance for all frequencies"),
                         {TIED "⟨|f|^2⟩_t",
                          N_("A source is loud or quiet at all its frequencies together.")}},
    [TSL_ROOM_LOW_RANK] =
        {N_("a few spectra for each source"),
         {"s_{ωt}^2 = e^{−α} + ∑_k b_{ωk} h_{kt}",
          N_("A source’s power is a few spectra, each active at its own times.")}},
    [TSL_ROOM_BANDS] = {N_("a variance for each band"),
                        {TIED "⟨|f|^2⟩_{ωt}",
                         N_("A source’s scale follows its power at the frequencies nearby.")}},
    [TSL_ROOM_ORDER] = {N_("the frequencies are put in one order")},
    [TSL_ROOM_LENGTHEN] = {N_("the frames are doubled, to hold more of the echo")},
};

static bool convolutive_suits(const TslProblemShape *shape)
{
    return shape->prior.is_convolutive;
}

static const char *convolutive_refuse(const TslProblemShape *shape)
{
    const TslSettings *settings = shape->settings;

    if (settings->estimator != TSL_ESTIMATOR_VB && settings->estimator != TSL_ESTIMATOR_JMAP)
        return N_("A room is fitted by Variational EM or Joint MAP; choose one of those.");
    if (settings->prior != TSL_PRIOR_AUTO && settings->prior != TSL_PRIOR_STUDENT &&
        settings->prior != TSL_PRIOR_ENERGY)
        return N_("A room needs hidden variances to tie its frequencies together; choose heavy "
                  "tails or varying energy as the prior.");
    return NULL;
}

static const char *convolutive_refuse_more(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return N_("The sounds reach the microphones with delays and echoes, and a room needs a "
              "microphone for each source. Ask for fewer sources, or record with more microphones. "
              "If the sounds were only panned, turn “Room” off.");
}

/* The bins do not grow with the recording; tsl_resolve_room() checks for them. */
static TslMemoryEstimate convolutive_measure(G_GNUC_UNUSED const TslProblemShape *shape)
{
    return (TslMemoryEstimate){0};
}

static void publish(TslHidden *hidden)
{
    TslModel *model = hidden->model;

    g_clear_pointer(&model->room, tsl_room_unref);
    model->room = tsl_room_fit_room(hidden->state);
    for (size_t j = 0; j < model->n_sources; j++) {
        const double alpha = hidden->settings.alpha[j];

        model->sources[j].alpha = alpha == TSL_AUTO ? TSL_ROOM_ALPHA : alpha;
        model->sources[j].power = model->sources[j].gain = 1;
        model->sources[j].shape =
            model->prior.potential == TSL_POTENTIAL_STUDENT ? (double)TSL_ROOM_DEGREES : 0;
    }
}

static void convolutive_begin(TslHidden *hidden, G_GNUC_UNUSED TslPlanes *planes)
{
    hidden->state = tsl_room_fit_new(hidden->model->whitening->channels, &hidden->settings,
                                     hidden->cancellable);
    publish(hidden);
}

static void convolutive_end(TslHidden *hidden)
{
    tsl_room_fit_free(hidden->state);
}

static TslProgress convolutive_step(TslHidden *hidden, G_GNUC_UNUSED TslStep step)
{
    const TslRoomProgress progress = tsl_room_fit_step(hidden->state, hidden->settings.alpha);

    publish(hidden);
    return (TslProgress){progress.objective, N_("Log-likelihood"), .is_likelihood = true,
                         .gain = progress.has_ended ? 0 : HUGE_VAL,
                         .detail = steps[progress.step].detail};
}

static TslIterationText convolutive_describe(const TslStepRecord *step)
{
    TslIterationText text = {
        N_("Source steering"),
        {"W_ω ← argmax ln |det W_ω|^2 + ∑_j ⟨ln p(f_{jωt} | s_{jωt})⟩_ω",
         N_("At each frequency ω, every source is taken out of the others where those are quiet.")},
        steps[TSL_ROOM_BANDS].hidden,
        {"f_{ωt} = W_ω g_{ωt}", N_("Each frequency is unmixed by its own complex matrix. A source "
                                   "is then given as the first microphone heard it.")},
    };

    for (TslRoomStep each = 0; each < TSL_N_ROOM_STEPS; each++)
        if (step->detail == steps[each].detail)
            text.hidden = steps[each].hidden;
    if (step->detail == steps[TSL_ROOM_ORDER].detail)
        text.parameters = (TslFormula){
            "W_ω ← P_ω W_ω", N_("At each frequency the sources swap places, so that each one "
                                "dominates at the same times as at the other frequencies.")};
    else if (step->detail == steps[TSL_ROOM_LENGTHEN].detail)
        text.parameters = (TslFormula){"W_{2k}, W_{2k+1} ← W_k",
                                       N_("Each frequency is split in two, with the same matrix.")};
    return text;
}

const TslMethod tsl_convolutive = {
    .name = "convolutive",
    .label = N_("A mixing matrix for each frequency"),
    .suits = convolutive_suits,
    .refuse = convolutive_refuse,
    .refuse_more_sources = convolutive_refuse_more,
    .starts = TSL_TRIES_NO_START,
    .measure = convolutive_measure,
    .gives_only_values = true,
    .follows_changes = true,
    .begin = convolutive_begin,
    .end = convolutive_end,
    .step = convolutive_step,
    .describe = convolutive_describe,
};
