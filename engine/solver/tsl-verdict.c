#include "solver/tsl-verdict.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "diagnostics/tsl-compression.h"
#include "rooms/tsl-room-survey.h"
#include "selection/tsl-underdetermined.h"
#include "selection/tsl-unmet-wishes.h"
#include "settings/tsl-presets.h"

#define BAD_R_HAT 1.1

/* Correlations. The first ties two sources; the second is enough where every source has it. */
#define STRONG 0.35
#define WIDESPREAD 0.12

#define MOST_NAMED ((size_t)12)

typedef struct {
    const TslResolution *resolved;
    const TslAssessment *assessment;
    TslResult *result;
    GPtrArray *warnings;
    TslRemedy remedy;
    bool is_flagged[TSL_MAX_SOURCES];
} Hearing;

/* The first remedy stands. */
static G_GNUC_PRINTF(3, 4) void warn(Hearing *hearing, TslRemedy remedy, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(hearing->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    hearing->remedy = hearing->remedy == TSL_REMEDY_NONE ? remedy : hearing->remedy;
}

static void warn_of_request(Hearing *hearing)
{
    const TslResolution *resolved = hearing->resolved;
    const TslPlan *plan = resolved->plan;
    const size_t n = (size_t)plan->settings.n_sources;

    if (!plan->prior.is_convolutive && tsl_sounds_like_room(resolved->whitening->channels))
        warn(hearing, TSL_REMEDY_ROOM,
             _("The channels sound like microphones in a room, but these settings leave out its "
               "delays and echoes. The sources are likely to stay mixed."));
    if (n < resolved->n_counted)
        warn(hearing,
             plan->settings.estimator == TSL_ESTIMATOR_VB ? TSL_REMEDY_AUTO_PRIOR
                                                          : TSL_REMEDY_USUAL_ESTIMATOR,
             _("The data hold %zu sources, but these settings take only %zu, so some stay mixed."),
             resolved->n_counted, n);
    tsl_list_unmet_wishes(resolved, hearing->warnings);
    if (n > 1 && tsl_prior_is_white_gaussian(&plan->prior))
        warn(hearing, TSL_REMEDY_AUTO_PRIOR,
             _("A is not identifiable: under a Gaussian prior every rotation of the sources fits "
               "equally well. Choose another prior."));
}

/* Lets Teasel decide the likeliest culprit among what the user decided. */
static TslRemedy find_remedy(const TslResolution *resolved)
{
    const TslSettings *asked = &resolved->requested;

    if (resolved->plan->prior.is_textbook)
        return TSL_REMEDY_USUAL_ESTIMATOR;
    if (asked->start != TSL_START_AUTO && tsl_settings_applies(asked, TSL_SETTING_START))
        return TSL_REMEDY_AUTO_START;
    /* A preset's model is what the user is looking for, and no slip. */
    if (tsl_preset_of(asked) != TSL_PRESET_NONE && !tsl_estimator_info(asked)->ignores_prior)
        return TSL_REMEDY_NONE;
    if (resolved->plan->prior.law != TSL_LAW_NON_NEGATIVE &&
        (asked->prior != TSL_PRIOR_AUTO || asked->domain != TSL_DOMAIN_AUTO ||
         asked->n_classes[0] != TSL_AUTO || tsl_estimator_info(asked)->ignores_prior))
        return TSL_REMEDY_AUTO_PRIOR;
    return asked->n_sources != TSL_AUTO && asked->n_listed == 0 ? TSL_REMEDY_AUTO_SOURCES
                                                                : TSL_REMEDY_NONE;
}

static const char *name_cause(TslRemedy remedy)
{
    switch (remedy) {
    case TSL_REMEDY_USUAL_ESTIMATOR:
        return _("The textbook updates may not have got there.");
    case TSL_REMEDY_AUTO_START:
        return _("This start may have led to a local optimum.");
    case TSL_REMEDY_AUTO_PRIOR:
        return _("Another prior may suit them better.");
    case TSL_REMEDY_AUTO_SOURCES:
        return _("The data may hold another number of sources.");
    default:
        return _("They may be too much alike, or the record too short or too noisy.");
    }
}

static void join(TslEstimate *estimate, size_t a, size_t b)
{
    TslReliability *first = &estimate->sources[a].reliability;
    TslReliability *second = &estimate->sources[b].reliability;
    const size_t groups[] = {first->group ? first->group : a + 1,
                             second->group ? second->group : b + 1};

    first->group = second->group = groups[0];
    for (size_t j = 0; j < estimate->n_sources; j++) {
        size_t *group = &estimate->sources[j].reliability.group;

        if (*group == groups[0] || *group == groups[1])
            *group = MIN(groups[0], groups[1]);
    }
}

/* Flags those of `is_meant` that no earlier warning named, and lists their numbers; or NULL. */
static char *flag(Hearing *hearing, const bool *is_meant, size_t *count)
{
    g_autoptr(GString) list = g_string_new(NULL);

    *count = 0;
    for (size_t j = 0; j < hearing->assessment->n_sources; j++) {
        if (!is_meant[j] || hearing->is_flagged[j])
            continue;
        hearing->is_flagged[j] = true;
        if (++*count <= MOST_NAMED)
            g_string_append_printf(list, "%s%zu", *count > 1 ? ", " : "", j + 1);
    }
    if (*count > MOST_NAMED)
        g_string_append_printf(list, _(" and %zu more"), *count - MOST_NAMED);
    return *count > 0 ? g_strdup(list->str) : NULL;
}

static bool is_widespread(const TslAssessment *assessment, TslDependence kind)
{
    size_t partner = 0;

    for (size_t j = 0; j < assessment->n_sources; j++)
        if (!(tsl_assessment_dependence(assessment, kind, j, &partner) > WIDESPREAD))
            return false;
    return true;
}

/* A source that has no column is shared out among the others, which it makes large together. */
static bool warn_of_hidden_sources(Hearing *hearing)
{
    const TslResolution *resolved = hearing->resolved;
    const size_t n = hearing->assessment->n_sources;

    if (resolved->n_counted != n || n != resolved->plan->rank ||
        !is_widespread(hearing->assessment, TSL_DEPENDENCE_SIZE))
        return false;
    warn(hearing, n < TSL_MOST_SOURCES_MEASURED ? TSL_REMEDY_ONE_MORE_SOURCE : TSL_REMEDY_NONE,
         _("The sources are all large at the same places, so they are not independent. The data "
           "may hold more sources than channels."));
    return true;
}

static bool warn_of_shifts(Hearing *hearing)
{
    const size_t n = hearing->assessment->n_sources;

    if (!is_widespread(hearing->assessment, TSL_DEPENDENCE_SHIFT))
        return false;

    for (size_t j = 0; j < n; j++) {
        hearing->is_flagged[j] = true;
        join(hearing->result->estimate, 0, j);
    }
    if (hearing->result->dataset->grid.kind == TSL_KIND_SIGNAL)
        warn(hearing,
             tsl_has_room_shape(hearing->resolved->whitening->channels) ? TSL_REMEDY_ROOM
                                                                        : TSL_REMEDY_NONE,
             _("Nothing was separated. The channels seem to hear the sources with delays, as "
               "microphones in a room do, and the model mixes them at one instant."));
    else
        warn(hearing,
             hearing->resolved->requested.registers == true ? TSL_REMEDY_NONE : TSL_REMEDY_REGISTER,
             _("Nothing was separated. The pictures seem to be out of register. Teasel can undo a "
               "shift and a small turn or change of scale, but no other distortion."));
    return true;
}

static void warn_of_noise(Hearing *hearing)
{
    const TslAssessment *assessment = hearing->assessment;
    size_t first = SIZE_MAX;
    size_t count = 0;

    for (size_t j = 0; j < assessment->n_sources; j++) {
        if (assessment->looks_like_noise[j] && count++ > 0)
            join(hearing->result->estimate, first, j);
        first = assessment->looks_like_noise[j] ? MIN(first, j) : first;
    }

    g_autofree char *list = count > 1 ? flag(hearing, assessment->looks_like_noise, &count) : NULL;
    if (list)
        warn(hearing, TSL_REMEDY_NONE,
             _("A is not identifiable: sources %s look like white Gaussian noise, which no prior "
               "can tell apart. They count only as a group."),
             list);
}

static void warn_of_disagreement(Hearing *hearing)
{
    const TslAssessment *assessment = hearing->assessment;
    const size_t n = assessment->n_sources;
    const TslRemedy remedy = find_remedy(hearing->resolved);
    TslEstimate *estimate = hearing->result->estimate;
    bool is_loose[TSL_MAX_SOURCES];
    size_t count = 0;

    for (size_t j = 0; j < n; j++) {
        const double *confusion = assessment->confusion + j * n;
        size_t partner = j;

        is_loose[j] = n > 1 && (estimate->sources[j].reliability.agreement < TSL_LEAST_AGREEMENT ||
                                assessment->is_contradicted[j]);
        for (size_t k = 0; k < n; k++)
            if (k != j && confusion[k] > (partner == j ? 0 : confusion[partner]))
                partner = k;
        if (is_loose[j])
            join(estimate, j, partner);
    }

    g_autofree char *list = flag(hearing, is_loose, &count);
    if (list)
        warn(hearing, remedy,
             g_dngettext(GETTEXT_PACKAGE,
                         "The data do not determine source %s: other fits to them give another. %s",
                         "The data do not determine sources %s: other fits to them give others. %s",
                         count),
             list, name_cause(remedy));
}

/* Returns whether there is more than a correlation, which chance can lend to slow sources. */
static bool warn_of_dependence(Hearing *hearing)
{
    const TslAssessment *assessment = hearing->assessment;
    bool is_tied[TSL_MAX_SOURCES] = {false};
    bool leaks = false;
    bool is_misfit = false;

    size_t count = 0;

    for (size_t j = 0; j < assessment->n_sources; j++) {
        for (TslDependence kind = TSL_DEPENDENCE_LEAD; kind < TSL_DEPENDENCE_SIZE; kind++) {
            size_t partner = 0;

            if (!(tsl_assessment_dependence(assessment, kind, j, &partner) >
                  (kind == TSL_DEPENDENCE_CORRELATION ? TSL_CHANCE_CORRELATION : STRONG)))
                continue;
            is_tied[j] = true;
            is_misfit |= kind != TSL_DEPENDENCE_CORRELATION;
            leaks |= kind >= TSL_DEPENDENCE_LEAK;
            join(hearing->result->estimate, j, partner);
        }
    }

    g_autofree char *list = flag(hearing, is_tied, &count);
    if (list)
        warn(hearing, leaks ? find_remedy(hearing->resolved) : TSL_REMEDY_NONE,
             g_dngettext(GETTEXT_PACKAGE,
                         "Source %s depends on another. They may still be mixed, or be sides of "
                         "one source.",
                         "Sources %s depend on others. They may still be mixed, or be sides of "
                         "one source.",
                         count),
             list);
    return is_misfit;
}

static void warn_of_run(Hearing *hearing)
{
    const TslResult *result = hearing->result;

    if (result->status == TSL_STATUS_STALLED && result->plan->prior.is_textbook)
        warn(hearing, TSL_REMEDY_USUAL_ESTIMATOR,
             _("The run stalled, as the textbook updates do at low noise. Use Variational EM."));
    else if (result->status == TSL_STATUS_STALLED)
        warn(hearing,
             find_remedy(hearing->resolved) == TSL_REMEDY_AUTO_PRIOR ? TSL_REMEDY_AUTO_PRIOR
                                                                     : TSL_REMEDY_OTHER_SEED,
             _("The run stalled before it converged. Try another seed or prior."));
    if (result->estimate->r_hat > BAD_R_HAT)
        warn(hearing, TSL_REMEDY_MORE_ITERATIONS,
             _("The chains disagree (R-hat %.2f), so the intervals cannot be trusted. "
               "Allow more iterations, or try fewer classes."),
             result->estimate->r_hat);
    else if (result->status == TSL_STATUS_LIMIT)
        warn(hearing, TSL_REMEDY_MORE_ITERATIONS,
             _("The iteration limit came before convergence. Allow more iterations."));
}

static void withhold_intervals(Hearing *hearing, const char *reason)
{
    TslEstimate *estimate = hearing->result->estimate;

    if (!estimate->mixing_intervals)
        return;
    g_clear_pointer(&estimate->mixing_intervals, g_free);
    for (size_t j = 0; j < estimate->n_sources; j++) {
        for (size_t k = 0; k < estimate->sources[j].n_classes; k++) {
            TslClass *class = &estimate->sources[j].classes[k];

            class->mean_interval = class->variance_interval = (TslInterval){NAN, NAN};
        }
    }
    warn(hearing, TSL_REMEDY_NONE, "%s", reason);
}

static void rate_sources(const TslAssessment *assessment, TslEstimate *estimate)
{
    for (size_t j = 0; j < estimate->n_sources; j++) {
        TslReliability *reliability = &estimate->sources[j].reliability;
        size_t partner = 0;

        *reliability = (TslReliability){true, -10 * log10(assessment->errors[j]), NAN, 0};
        for (TslDependence kind = 0; kind < TSL_N_DEPENDENCES; kind++)
            reliability->dependence = fmax(
                reliability->dependence, tsl_assessment_dependence(assessment, kind, j, &partner));
    }
}

/* Groups bear the number of their first source until here. */
static void number_groups(TslEstimate *estimate)
{
    size_t numbers[TSL_MAX_SOURCES + 1] = {0};
    size_t count = 0;

    for (size_t j = 0; j < estimate->n_sources; j++) {
        size_t *group = &estimate->sources[j].reliability.group;

        if (*group > 0 && numbers[*group] == 0)
            numbers[*group] = ++count;
        *group = numbers[*group];
    }
}

static TslVerdict hear(Hearing *hearing)
{
    const size_t n = hearing->assessment->n_sources;
    bool spares_one = false;

    rate_sources(hearing->assessment, hearing->result->estimate);
    warn_of_run(hearing);

    bool is_misfit = warn_of_shifts(hearing) || warn_of_hidden_sources(hearing);
    warn_of_noise(hearing);
    warn_of_disagreement(hearing);
    is_misfit |= warn_of_dependence(hearing);
    if (is_misfit)
        withhold_intervals(hearing,
                           _("The intervals assume independent sources, so they are withheld."));
    else if (hearing->result->estimate->mixing_intervals &&
             tsl_was_compressed(hearing->result->dataset))
        withhold_intervals(hearing,
                           _("The pictures show the blocks of JPEG compression. That biases A by "
                             "more than its intervals allow, so they are withheld."));
    number_groups(hearing->result->estimate);
    for (size_t j = 0; j < n; j++)
        spares_one |= !hearing->is_flagged[j];
    return !spares_one                  ? TSL_VERDICT_UNSEPARATED
           : hearing->warnings->len > 0 ? TSL_VERDICT_DOUBTFUL
                                        : TSL_VERDICT_SOUND;
}

static GStrv finish(GPtrArray *warnings)
{
    g_ptr_array_add(warnings, NULL);
    return (GStrv)g_ptr_array_free(warnings, FALSE);
}

GStrv tsl_early_warnings(const TslResolution *resolved)
{
    Hearing hearing = {resolved, .warnings = g_ptr_array_new()};

    warn_of_request(&hearing);
    return finish(hearing.warnings);
}

void tsl_judge(const TslResolution *resolved, const TslAssessment *assessment, TslResult *result)
{
    Hearing hearing = {resolved, assessment, result, .warnings = g_ptr_array_new()};

    warn_of_request(&hearing);
    result->verdict = assessment ? hear(&hearing) : TSL_VERDICT_UNCHECKED;
    result->remedy = hearing.remedy;
    result->warnings = finish(hearing.warnings);
}
