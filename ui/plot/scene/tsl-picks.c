#include "plot/scene/tsl-picks.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "plot/scene/tsl-fold.h"

#define FEW_TILES ((size_t)12)
#define FEW_TRACES ((size_t)8)
#define LEAST_BANDS ((size_t)3)
#define CHANGED_LEADS ((size_t)4)

static const char *name_of(const TslScene *scene, bool is_lead, size_t index)
{
    return is_lead ? tsl_channel_title(tsl_scene_dataset(scene)->data[index])
                   : tsl_scene_source_name(scene, index);
}

/* A name, or else a number or a range of them. */
static bool tick_item(const TslScene *scene, bool is_lead, const char *item, bool *ticks)
{
    const size_t count =
        is_lead ? tsl_scene_dataset(scene)->n_data : tsl_scene_estimate(scene)->n_sources;
    g_auto(GStrv) ends = g_strsplit(item, "-", 2);
    guint64 first = 0, last = 0;

    for (size_t i = 0; i < count; i++)
        if (name_of(scene, is_lead, i) && g_ascii_strcasecmp(item, name_of(scene, is_lead, i)) == 0)
            return ticks[i] = true;
    if (!g_ascii_string_to_unsigned(ends[0], 10, 1, count, &first, NULL) ||
        !g_ascii_string_to_unsigned(ends[1] ? ends[1] : ends[0], 10, first, count, &last, NULL))
        return false;
    while (first <= last)
        ticks[first++ - 1] = true;
    return true;
}

static bool tick_list(const TslScene *scene, bool is_lead, const char *list, bool *ticks,
                      GError **error)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", -1);

    for (GStrv item = items; *item; item++) {
        if (*g_strstrip(*item) && !tick_item(scene, is_lead, *item, ticks)) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        is_lead ? _("There is no channel “%s” to show in the figure.")
                                : _("There is no source “%s” to show in the figure."),
                        *item);
            return false;
        }
    }
    return true;
}

bool tsl_picks_check(const TslScene *scene, TslPicks picks, GError **error)
{
    bool ticks[TSL_MAX_CHANNELS];

    return tick_list(scene, true, picks.leads, ticks, error) &&
           tick_list(scene, false, picks.sources, ticks, error);
}

/* The channels in which the kept or removed sources count most. */
static void tick_changed_leads(const TslScene *scene, bool *ticks)
{
    const TslEstimate *estimate = tsl_scene_estimate(scene);
    double shares[TSL_MAX_CHANNELS] = {0};

    for (size_t i = 0; i < estimate->n_channels * estimate->n_sources; i++) {
        const TslSourceChoice choice = scene->choices[i % estimate->n_sources];
        const size_t row = i / estimate->n_sources;

        if (choice.is_removed || choice.is_kept)
            shares[row] +=
                pow(estimate->mixing[i] / tsl_scene_dataset(scene)->data[row]->deviation, 2);
    }
    for (size_t row = 0; row < estimate->n_channels; row++) {
        size_t n_above = 0;

        for (size_t other = 0; other < estimate->n_channels; other++)
            n_above += shares[other] > shares[row];
        ticks[row] = shares[row] > 0 && n_above < CHANGED_LEADS;
    }
}

static void tick_usual(const TslScene *scene, bool is_lead, size_t count, bool *ticks)
{
    const bool is_image = tsl_scene_dataset(scene)->grid.kind == TSL_KIND_IMAGE;
    const size_t few = is_image ? FEW_TILES : FEW_TRACES;
    const size_t n_sources = tsl_scene_estimate(scene)->n_sources;

    if (is_lead && !is_image && (scene->rebuilt.cleaned || scene->rebuilt.kept)) {
        tick_changed_leads(scene, ticks);
    } else if (is_lead && count > few) {
        const size_t n_shown = is_image ? CLAMP(n_sources, LEAST_BANDS, few) : few;

        for (size_t i = 0; i < n_shown; i++)
            ticks[(2 * i + 1) * count / (2 * n_shown)] = true;
    } else if (!is_lead && (count > few || (!is_image && count > CHANGED_LEADS))) {
        bool has_marks = false;

        for (size_t source = 0; source < count; source++) {
            const TslSourceChoice choice = scene->choices[source];

            has_marks |= ticks[source] = choice.name || choice.is_kept || choice.is_removed;
        }
        for (size_t source = 0; !has_marks && source < few; source++)
            ticks[source] = true;
    }
}

static size_t list_ticked(const bool *ticks, size_t count, size_t *indices)
{
    size_t n_ticked = 0;

    for (size_t i = 0; i < count; i++)
        if (!ticks || ticks[i])
            indices[n_ticked++] = i;
    return n_ticked;
}

size_t tsl_pick_tiles(const TslScene *scene, TslRowId row, size_t indices[TSL_MAX_CHANNELS])
{
    const bool is_lead = tsl_row_has_channels(row);
    const size_t count = tsl_row_count_tiles(scene, row);
    const TslPicks picks = scene->view.picks;
    bool ticks[TSL_MAX_CHANNELS] = {0};

    if (!scene->view.is_printed || count < 2 || tsl_row_is_folded(scene, row))
        return list_ticked(NULL, count, indices);
    tick_list(scene, is_lead, is_lead ? picks.leads : picks.sources, ticks, NULL);
    if (list_ticked(ticks, count, indices) == 0)
        tick_usual(scene, is_lead, count, ticks);
    return list_ticked(list_ticked(ticks, count, indices) > 0 ? ticks : NULL, count, indices);
}
