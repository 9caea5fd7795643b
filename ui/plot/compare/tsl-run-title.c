#include "plot/compare/tsl-run-title.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-scene.h"

/* More values than this are given as a range. */
#define MOST_LISTED 3

static size_t count_values(const TslSettings *settings, TslSettingId id)
{
    size_t count = tsl_setting_info(id)->per_source ? (size_t)MAX(settings->n_sources, 1) : 1;

    while (count > 1 &&
           tsl_settings_get(settings, id, count - 1) == tsl_settings_get(settings, id, count - 2))
        count--;
    return count > 1 ? (size_t)settings->n_sources : 1;
}

/* NULL for a switch that is off. */
static char *name_value(const TslSettings *settings, TslSettingId id)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    const double value = tsl_settings_get(settings, id, 0);

    if (value == TSL_AUTO && count_values(settings, id) == 1)
        /* Translators: %s is the name of a setting, such as “Alpha”. */
        return g_strdup_printf(_("%s auto"), _(info->label));
    if (id == TSL_SETTING_TEXTBOOK)
        /* Translators: short for “Textbook updates”; about ten letters. */
        return value != 0 ? g_strdup(C_("run", "Textbook")) : NULL;
    if (info->type == TSL_VALUE_SWITCH)
        return value != 0 ? g_strdup(_(info->label)) : NULL;
    if (info->type == TSL_VALUE_CHOICE)
        return g_strdup(tsl_choice_short_name(id, (size_t)value));

    TslRange range = TSL_RANGE_EMPTY;
    for (size_t j = 0; j < count_values(settings, id); j++)
        tsl_range_include(&range, tsl_settings_get(settings, id, j));
    if (count_values(settings, id) > MOST_LISTED && range.low != TSL_AUTO)
        return g_strdup_printf("%s %.10g–%.10g", _(info->label), range.low, range.high);

    GString *text = g_string_new(_(info->label));
    for (size_t j = 0; j < count_values(settings, id); j++) {
        const double own = tsl_settings_get(settings, id, j);

        g_string_append_c(text, j > 0 ? '/' : ' ');
        if (own == TSL_AUTO)
            g_string_append(text, "auto");
        else
            g_string_append_printf(text, "%.10g", own);
    }
    return g_string_free(text, FALSE);
}

static bool tells_apart(const TslSettings *own, const TslSettings *other, TslSettingId id)
{
    bool differs = false;

    /* A run that takes no domain works on the values, or where its prior does. */
    if (id == TSL_SETTING_DOMAIN)
        return tsl_settings_applies(own, id) &&
               tsl_prior_parts(own).domain != tsl_prior_parts(other).domain;
    for (size_t j = 0; j < MAX(count_values(own, id), count_values(other, id)); j++)
        differs |= tsl_settings_get(own, id, j) != tsl_settings_get(other, id, j);
    return differs && tsl_settings_applies(own, id) && tsl_settings_applies(other, id);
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
        g_string_append(title,
                        tsl_choice_short_name(TSL_SETTING_ESTIMATOR, runs[index]->estimator));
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
