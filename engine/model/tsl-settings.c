#include "model/tsl-settings.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"

static const TslChoice priors[] = {
    [TSL_PRIOR_IGM] = {"igm", N_("Independent classes (IGM)"),
                       N_("Each site picks its class on its own")},
    [TSL_PRIOR_CGM] = {"cgm", N_("Regions (CGM)"), N_("Neighbouring sites tend to share a class")},
};

static const TslChoice estimators[] = {
    [TSL_ESTIMATOR_VB] = {"vb", N_("Variational Bayes"),
                          N_("Weighs every label by its probability")},
    [TSL_ESTIMATOR_JMAP] = {"jmap", N_("Joint MAP"), N_("Keeps only the most probable labels")},
    [TSL_ESTIMATOR_GIBBS] = {"gibbs", N_("Gibbs sampling"),
                             N_("Averages random draws from the posterior")},
    [TSL_ESTIMATOR_FASTICA] = {"fastica", N_("FastICA"),
                               N_("The classic baseline: no labels, no noise")},
};

#define FIELD(field) .offset = offsetof(TslSettings, field)
#define CHOICES(table) .type = TSL_VALUE_CHOICE, .choices = (table), .max = G_N_ELEMENTS(table) - 1
#define INTEGERS(from, to) .type = TSL_VALUE_INTEGER, .min = (from), .max = (to)
#define REALS(from, to) .type = TSL_VALUE_REAL, .min = (from), .max = (to)

static const TslSettingInfo infos[TSL_N_SETTINGS] = {
    [TSL_SETTING_SOURCES] = {"sources", N_("Sources N"), N_("How many sources were mixed"),
                             INTEGERS(1, TSL_MAX_SOURCES), FIELD(n_sources), .allows_auto = true},
    [TSL_SETTING_PRIOR] = {"prior", N_("Prior"), N_("What the sources are assumed to look like"),
                           CHOICES(priors), FIELD(prior)},
    [TSL_SETTING_CLASSES] = {"classes", N_("Classes K"), N_("How many levels a source takes"),
                             INTEGERS(1, TSL_MAX_CLASSES), FIELD(n_classes), .per_source = true},
    [TSL_SETTING_ALPHA] = {"alpha", N_("Alpha"), N_("How strongly neighbours share a label"),
                           REALS(0, 10), FIELD(alpha), .allows_auto = true, .per_source = true},
    [TSL_SETTING_ESTIMATOR] = {"estimator", N_("Estimator"), N_("How the unknowns are computed"),
                               CHOICES(estimators), FIELD(estimator)},
    [TSL_SETTING_ITERATIONS] = {"iterations", N_("Iteration limit"),
                                N_("Stop after this many iterations"), INTEGERS(1, 1000000),
                                FIELD(max_iterations), .advanced = true},
    [TSL_SETTING_SEED] = {"seed", N_("Seed"), N_("The same seed gives the same result"),
                          INTEGERS(0, G_MAXINT), FIELD(seed), .advanced = true},
    [TSL_SETTING_THREADS] = {"threads", N_("Threads"), N_("How many processor cores to use"),
                             INTEGERS(1, 1024), FIELD(n_threads), .allows_auto = true,
                             .advanced = true},
};

TslSettings tsl_settings_default(void)
{
    TslSettings settings = {
        .n_sources = TSL_AUTO,
        .prior = TSL_PRIOR_CGM,
        .estimator = TSL_ESTIMATOR_VB,
        .max_iterations = 500,
        .seed = 1,
        .n_threads = TSL_AUTO,
    };

    tsl_settings_set(&settings, TSL_SETTING_CLASSES, TSL_ALL_SOURCES, 3);
    tsl_settings_set(&settings, TSL_SETTING_ALPHA, TSL_ALL_SOURCES, TSL_AUTO);
    return settings;
}

const TslSettingInfo *tsl_setting_info(TslSettingId id)
{
    return &infos[id];
}

bool tsl_settings_applies(const TslSettings *settings, TslSettingId id)
{
    const bool has_prior = settings->estimator != TSL_ESTIMATOR_FASTICA;

    switch (id) {
    case TSL_SETTING_PRIOR:
    case TSL_SETTING_CLASSES:
        return has_prior;
    case TSL_SETTING_ALPHA:
        return has_prior && settings->prior == TSL_PRIOR_CGM;
    default:
        return true;
    }
}

double tsl_settings_get(const TslSettings *settings, TslSettingId id, size_t source)
{
    const TslSettingInfo *info = &infos[id];
    const void *field = (const char *)settings + info->offset;
    const size_t index = info->per_source && source != TSL_ALL_SOURCES ? source : 0;

    return info->type == TSL_VALUE_REAL ? ((const double *)field)[index]
                                        : ((const int *)field)[index];
}

void tsl_settings_set(TslSettings *settings, TslSettingId id, size_t source, double value)
{
    const TslSettingInfo *info = &infos[id];
    void *field = (char *)settings + info->offset;
    const size_t length = info->per_source ? TSL_MAX_SOURCES : 1;

    for (size_t index = 0; index < length; index++) {
        if (info->per_source && source != TSL_ALL_SOURCES && source != index)
            continue;
        if (info->type == TSL_VALUE_REAL)
            ((double *)field)[index] = value;
        else
            ((int *)field)[index] = (int)value;
    }
}

static bool parse_value(const TslSettingInfo *info, const char *text, double *value)
{
    if (info->allows_auto && g_str_equal(text, "auto")) {
        *value = TSL_AUTO;
        return true;
    }
    if (info->type == TSL_VALUE_CHOICE) {
        for (int choice = 0; choice <= (int)info->max; choice++) {
            *value = choice;
            if (g_str_equal(text, info->choices[choice].name))
                return true;
        }
        return false;
    }
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0' && *value >= info->min && *value <= info->max &&
           (info->type == TSL_VALUE_REAL || *value == floor(*value));
}

static char *describe_values(const TslSettingInfo *info)
{
    GString *text = g_string_new(info->allows_auto ? _("auto or ") : NULL);

    if (info->type == TSL_VALUE_CHOICE) {
        for (int choice = 0; choice <= (int)info->max; choice++)
            g_string_append_printf(text, "%s%s", choice ? ", " : "", info->choices[choice].name);
    } else if (info->type == TSL_VALUE_INTEGER) {
        g_string_append_printf(text, _("a whole number from %.0f to %.0f"), info->min, info->max);
    } else {
        g_string_append_printf(text, _("a number from %g to %g"), info->min, info->max);
    }
    return g_string_free(text, FALSE);
}

bool tsl_settings_parse(TslSettings *settings, TslSettingId id, const char *text, GError **error)
{
    const TslSettingInfo *info = &infos[id];
    g_auto(GStrv) items = g_strsplit(text, ",", info->per_source ? TSL_MAX_SOURCES : 1);
    const size_t n_items = g_strv_length(items);
    TslSettings parsed = *settings;
    bool valid = n_items > 0;

    for (size_t i = 0; valid && i < n_items; i++) {
        double value = 0;
        valid = parse_value(info, g_strstrip(items[i]), &value);
        if (valid)
            tsl_settings_set(&parsed, id, n_items == 1 ? TSL_ALL_SOURCES : i, value);
    }
    if (!valid) {
        g_autofree char *values = describe_values(info);
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("--%s takes %s, not “%s”."), info->name,
                    values, text);
        return false;
    }
    if (n_items > 1 && parsed.n_listed > 0 && parsed.n_listed != n_items) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("--%s lists %zu sources, but another option lists %zu."), info->name, n_items,
                    parsed.n_listed);
        return false;
    }
    if (n_items > 1)
        parsed.n_listed = n_items;
    *settings = parsed;
    return true;
}

double tsl_critical_alpha(size_t n_classes)
{
    return log1p(sqrt((double)n_classes));
}
