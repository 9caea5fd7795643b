#include "plot/tsl-rows.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* Standard deviations from an image's mean to black or white. */
#define IMAGE_REACH 3.0

/* Shortens `text` at a whole character, where it does not fit. */
static void copy_text(char *buffer, size_t size, const char *text)
{
    const char *end = NULL;

    g_strlcpy(buffer, text, size);
    g_utf8_validate(buffer, -1, &end);
    buffer[end - buffer] = '\0';
}

TslPlane tsl_plane_of_channel(const TslDataset *dataset, size_t index)
{
    const TslChannel *channel = dataset->data[index];
    const double reach =
        dataset->grid.kind == TSL_KIND_IMAGE ? IMAGE_REACH * channel->deviation : HUGE_VAL;
    const TslRange range = {fmax(channel->min, channel->mean - reach) - channel->origin,
                            fmin(channel->max, channel->mean + reach) - channel->origin};
    TslPlane plane = {
        .grid = dataset->grid,
        .values = channel->values,
        .range = tsl_range_pad(range, 0),
        .origin = channel->origin,
        .gain = 1,
    };
    /* Beside an axis, a bare number would read as a tick. */
    const bool is_number = channel->name[strspn(channel->name, "0123456789")] == '\0';
    g_autofree char *title = g_strdup_printf(is_number ? _("Channel %s") : "%s", channel->name);

    copy_text(plane.title, sizeof plane.title, title);
    copy_text(plane.note, sizeof plane.note, channel->unit);
    return plane;
}

static size_t count_channels(const TslScene *scene)
{
    return tsl_scene_dataset(scene)->n_data;
}

static TslPlane observed_plane(const TslScene *scene, size_t index)
{
    return tsl_plane_of_channel(tsl_scene_dataset(scene), index);
}

static TslPlane plane_for_source(const TslScene *scene, size_t index, const char *title)
{
    TslPlane plane = {
        .grid = tsl_scene_dataset(scene)->grid,
        .range = scene->view.source_ranges[index],
        .gain = 1,
        .is_source = true,
    };
    g_autofree char *numbered = g_strdup_printf("%s %zu", title, index + 1);

    copy_text(plane.title, sizeof plane.title, numbered);
    return plane;
}

static size_t count_sources(const TslScene *scene)
{
    return tsl_scene_estimate(scene)->n_sources;
}

static TslPlane source_plane(const TslScene *scene, size_t index)
{
    const TslSource *source = &tsl_scene_result(scene)->sources[index];
    TslPlane plane = plane_for_source(scene, index, _("Source"));

    plane.values = source->values;
    if (tsl_view_shows_row(&scene->view, TSL_ROW_LABELS))
        plane.labels = source->labels;
    if (isfinite(source->sdr))
        g_snprintf(plane.note, sizeof plane.note, _("%.1f dB"), source->sdr);
    return plane;
}

/* By the settings, so that the row is there before the first labels are. */
static size_t count_label_maps(const TslScene *scene)
{
    const bool has_classes =
        tsl_settings_applies(&tsl_scene_result(scene)->settings, TSL_SETTING_CLASSES);

    return has_classes ? count_sources(scene) : 0;
}

static TslPlane label_plane(const TslScene *scene, size_t index)
{
    const TslSource *source = &tsl_scene_result(scene)->sources[index];
    TslPlane plane = plane_for_source(scene, index, _("Labels"));

    plane.labels = source->labels;
    plane.probabilities = source->probabilities;
    plane.n_classes = tsl_scene_estimate(scene)->sources[index].n_classes;
    if (source->labels && isfinite(source->label_error))
        g_snprintf(plane.note, sizeof plane.note, _("%.1f%% wrong"), 100 * source->label_error);
    return plane;
}

static size_t count_true_sources(const TslScene *scene)
{
    const TslTruth *truth = tsl_scene_dataset(scene)->truth;

    return truth ? truth->n_sources : 0;
}

/* A true source takes the place, sign and contrast of the estimate that it matches. */
static TslPlane truth_plane(const TslScene *scene, size_t index)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    TslPlane plane = plane_for_source(scene, index, _("Truth"));
    size_t truth_index = index;

    plane.is_source = tsl_scene_has_truth(scene);
    if (plane.is_source) {
        const TslSource *match = &tsl_scene_result(scene)->sources[index];
        truth_index = match->truth_index;
        plane.gain = match->truth_sign;
        plane.range = (TslRange){plane.gain * plane.range.low, plane.gain * plane.range.high};
    } else {
        plane.range = (TslRange){-IMAGE_REACH, IMAGE_REACH};
    }
    plane.values = dataset->truth->sources + truth_index * tsl_grid_sites(dataset->grid);
    return plane;
}

static const TslRow rows[TSL_N_ROWS] = {
    [TSL_ROW_OBSERVED] = {"observed", N_("Observed"), false, count_channels, observed_plane},
    [TSL_ROW_SOURCES] = {"sources", N_("Sources"), false, count_sources, source_plane},
    [TSL_ROW_LABELS] = {"labels", N_("Labels"), true, count_label_maps, label_plane},
    [TSL_ROW_TRUTH] = {"truth", N_("Truth"), false, count_true_sources, truth_plane},
};

const TslRow *tsl_row(TslRowId id)
{
    return &rows[id];
}

bool tsl_view_shows_row(const TslView *view, TslRowId id)
{
    return !(view->hidden_rows & 1U << id);
}
