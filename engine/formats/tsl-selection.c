#include "formats/tsl-selection.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"

typedef struct {
    size_t count;
    const char *names[TSL_MAX_CHANNELS];
    size_t places[TSL_MAX_CHANNELS]; /* among all the channels */
    bool is_on[TSL_MAX_CHANNELS];
} Roster;

/* The first entry with this name or number, or `count`. */
static size_t find_entry(const char *word, const char *const *names, size_t count)
{
    guint64 number = 0;

    for (size_t i = 0; names && *word != '#' && i < count; i++)
        if (g_str_equal(word, names[i]))
            return i;
    return count > 0 &&
                   g_ascii_string_to_unsigned(word + (*word == '#'), 10, 1, count, &number, NULL)
               ? number - 1
               : count;
}

/* Names may hold dashes themselves, so each dash is tried in turn. */
static bool pick_range(const char *item, const char *const *names, size_t count, bool *picked)
{
    for (const char *dash = strchr(item, '-'); dash; dash = strchr(dash + 1, '-')) {
        g_autofree char *from = g_strstrip(g_strndup(item, (size_t)(dash - item)));
        g_autofree char *to = g_strstrip(g_strdup(dash + 1));
        const size_t first = find_entry(from, names, count);
        const size_t last = find_entry(to, names, count);

        if (first <= last && last < count) {
            for (size_t i = first; i <= last; i++)
                picked[i] = true;
            return true;
        }
    }
    return false;
}

static bool pick_item(const char *item, const char *const *names, size_t count, bool *picked)
{
    const size_t first = find_entry(item, names, count);

    if (first == count)
        return pick_range(item, names, count, picked);
    picked[first] = true;
    for (size_t i = first; names && *item != '#' && i < count; i++)
        picked[i] |= g_str_equal(item, names[i]);
    return true;
}

char *tsl_list_pick(const char *list, const char *const *names, size_t count, bool *picked)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);

    for (size_t i = 0; items[i]; i++)
        if (!pick_item(g_strstrip(items[i]), names, count, picked))
            return g_strdup(items[i]);
    return NULL;
}

static Roster list_data_channels(const TslDataset *dataset)
{
    Roster roster = {0};

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->role == TSL_ROLE_DATA) {
            roster.names[roster.count] = channel->name;
            roster.places[roster.count] = i;
            roster.is_on[roster.count++] = !channel->is_off;
        }
    }
    return roster;
}

static bool pick_channels(const TslDataset *dataset, const Roster *roster, const char *list,
                          bool *picked, GError **error)
{
    g_autofree char *stray =
        list ? tsl_list_pick(list, roster->names, roster->count, picked) : NULL;

    if (stray)
        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("%s has no data channel “%s”; give names, numbers from 1 to %zu, or ranges."),
                    dataset->name, stray, roster->count);
    return !stray;
}

TslDataset *tsl_select_channels(TslDataset *dataset, const char *channels, const char *exclude,
                                GError **error)
{
    if (!channels && !exclude)
        return tsl_dataset_ref(dataset);

    const Roster roster = list_data_channels(dataset);
    bool wanted[TSL_MAX_CHANNELS] = {false};
    bool excluded[TSL_MAX_CHANNELS] = {false};
    bool is_off[TSL_MAX_CHANNELS] = {false};

    if (!pick_channels(dataset, &roster, channels, wanted, error) ||
        !pick_channels(dataset, &roster, exclude, excluded, error))
        return NULL;
    for (size_t i = 0; i < roster.count; i++)
        is_off[roster.places[i]] = excluded[i] || !(channels ? wanted[i] : roster.is_on[i]);

    g_autoptr(TslDataset) selected = tsl_dataset_switch(dataset, is_off);
    if (selected->n_data > 0)
        return g_steal_pointer(&selected);
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("That switches off every channel of %s."),
                dataset->name);
    return NULL;
}

static bool has_misleading_names(const Roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        g_autofree char *number = g_strdup_printf("%zu", i + 1);
        const char *name = roster->names[i];

        if (name[strspn(name, "0123456789-")] == '\0' && !g_str_equal(name, number))
            return true;
    }
    return false;
}

char *tsl_format_selection(const TslDataset *dataset)
{
    const Roster roster = list_data_channels(dataset);
    const char *mark = has_misleading_names(&roster) ? "#" : "";
    GString *list = g_string_new(NULL);

    for (size_t i = 0; i < roster.count; i++) {
        const bool continues = i > 0 && roster.is_on[i - 1];
        const bool ends = i + 1 == roster.count || !roster.is_on[i + 1];

        if (roster.is_on[i] && !continues)
            g_string_append_printf(list, "%s%s%zu", list->len > 0 ? "," : "", mark, i + 1);
        else if (roster.is_on[i] && ends)
            g_string_append_printf(list, "-%s%zu", mark, i + 1);
    }
    return g_string_free(list, FALSE);
}
