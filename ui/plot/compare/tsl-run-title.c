#include "plot/compare/tsl-run-title.h"

#include <glib/gi18n-lib.h>

static const char *const short_estimators[TSL_N_ESTIMATORS] = {
    [TSL_ESTIMATOR_VB] = "VB",
    [TSL_ESTIMATOR_JMAP] = "JMAP",
    [TSL_ESTIMATOR_GIBBS] = "Gibbs",
    [TSL_ESTIMATOR_LAPLACE] = "Laplace",
};

static const char *const short_priors[TSL_N_PRIORS] = {
    [TSL_PRIOR_IGM] = "IGM", [TSL_PRIOR_CGM] = "CGM", [TSL_PRIOR_STUDENT] = "Student",
    [TSL_PRIOR_MA] = "MA",   [TSL_PRIOR_AR] = "AR",
};

static const char *name_choice(TslSettingId id, size_t choice)
{
    if (id == TSL_SETTING_ESTIMATOR && short_estimators[choice])
        return short_estimators[choice];
    if (id == TSL_SETTING_PRIOR && short_priors[choice])
        return short_priors[choice];
    return _(tsl_setting_info(id)->choices[choice].label);
}

/* NULL for a switch that is off. */
static char *name_value(const TslSettings *settings, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double value = tsl_settings_get(settings, id, 0);

    if (value == TSL_AUTO)
        /* Translators: %s is the name of a setting, such as “Alpha”. */
        return g_strdup_printf(_("%s auto"), _(info->label));
    if (id == TSL_SETTING_TEXTBOOK)
        /* Translators: short for “Textbook updates”; about ten letters. */
        return value != 0 ? g_strdup(C_("run", "Textbook")) : NULL;
    if (info->type == TSL_VALUE_SWITCH)
        return value != 0 ? g_strdup(_(info->label)) : NULL;
    if (info->type == TSL_VALUE_CHOICE)
        return g_strdup(name_choice(id, (size_t)value));
    return g_strdup_printf("%s %.10g", _(info->label), value);
}

static bool tells_apart(const TslSettings *own, const TslSettings *other, TslSettingId id)
{
    return tsl_settings_applies(own, id) && tsl_settings_applies(other, id) &&
           tsl_settings_get(own, id, 0) != tsl_settings_get(other, id, 0);
}

static char *list_differences(const TslSettings *const *runs, size_t n_runs, size_t index)
{
    GString *title = g_string_new(NULL);

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        bool differs = false;
        size_t n_users = 0;

        for (size_t other = 0; other < n_runs; other++) {
            differs |= tells_apart(runs[index], runs[other], id);
            n_users += tsl_settings_applies(runs[other], id);
        }
        /* Beside runs that have no prior, a run's prior is what it stands for. */
        differs |= id == TSL_SETTING_PRIOR && n_users == 1 && tsl_settings_applies(runs[index], id);

        g_autofree char *name = differs ? name_value(runs[index], id) : NULL;
        if (name)
            g_string_append_printf(title, "%s%s", title->len ? ", " : "", name);
    }
    if (title->len == 0)
        g_string_append(title, name_choice(TSL_SETTING_ESTIMATOR, runs[index]->estimator));
    return g_string_free(title, FALSE);
}

char *tsl_run_title(const TslSettings *const *runs, size_t n_runs, size_t index)
{
    g_autofree char *title = list_differences(runs, n_runs, index);
    size_t n_earlier = 0;

    for (size_t other = 0; other < index; other++) {
        g_autofree char *earlier = list_differences(runs, n_runs, other);

        n_earlier += g_str_equal(earlier, title) != FALSE;
    }
    return n_earlier ? g_strdup_printf("%s (%zu)", title, n_earlier + 1) : g_steal_pointer(&title);
}
