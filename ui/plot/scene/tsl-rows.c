#include "plot/scene/tsl-rows.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "plot/scene/tsl-names.h"
#include "plot/scene/tsl-stains.h"

/* Standard deviations from an image's mean to black or white. */
#define IMAGE_REACH 3.0
#define TRUTH_SAMPLES ((size_t)1024)

/* An error of this many of the source's standard deviations has the full colour. */
#define ERROR_REACH 0.5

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
        .tint = {1, 1, 1, 1},
    };
    /* Beside an axis, a bare number would read as a tick. */
    const bool is_number = channel->name[strspn(channel->name, "0123456789")] == '\0';
    g_autofree char *title =
        g_strdup_printf(is_number ? _("Channel %s") : "%s", tsl_channel_title(channel));

    copy_text(plane.title, sizeof plane.title, title);
    copy_text(plane.note, sizeof plane.note, channel->unit);
    return plane;
}

static size_t count_channels(const TslScene *scene)
{
    return tsl_scene_dataset(scene)->n_data;
}

static TslChannelFlaws flaws_at(const TslScene *scene, size_t index)
{
    return tsl_observation_flaws(tsl_scene_result(scene)->observation, index);
}

static TslPlane corrected_plane(const TslScene *scene, size_t index)
{
    return tsl_plane_of_channel(tsl_result_corrected(tsl_scene_result(scene)), index);
}

/* The three primaries of a photograph share one scale, so that its colours are true. */
static TslRange find_colour_range(const TslDataset *dataset, size_t index)
{
    const TslChannel *channel = dataset->data[index];
    double top = channel->white == UINT8_MAX ? UINT8_MAX : channel->max;

    for (size_t row = 0; row < dataset->n_data; row++)
        top = dataset->data[row]->primary == TSL_PRIMARY_NONE ? top
                                                              : fmax(top, dataset->data[row]->max);
    return tsl_range_pad((TslRange){-channel->origin, top - channel->origin}, 0);
}

static void tone_input(const TslScene *scene, size_t index, TslPlane *plane)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    const TslContrast contrast = g_array_index(scene->contrasts, TslContrast, index);
    const bool is_primary = dataset->data[index]->primary != TSL_PRIMARY_NONE;
    const bool is_dark = contrast.is_dark && !dataset->truth && !is_primary;

    if (is_primary)
        plane->range = find_colour_range(dataset, index);
    else if (is_dark)
        plane->range = contrast.range;
    tsl_plane_set_tone(plane, scene->view.display.input, is_dark);
}

static TslPlane observed_plane(const TslScene *scene, size_t index)
{
    const TslChannelFlaws flaws = flaws_at(scene, index);
    TslPlane plane = tsl_plane_of_channel(tsl_scene_dataset(scene), index);

    /* Glitches would flatten all else. */
    if (flaws.flags) {
        const TslRange usual = corrected_plane(scene, index).range;

        plane.flags = flaws.flags;
        if (isfinite(usual.low + usual.high))
            plane.range = (TslRange){usual.low + (double)flaws.least_offset,
                                     usual.high + (double)flaws.most_offset};
    }
    if (plane.grid.kind == TSL_KIND_IMAGE)
        tone_input(scene, index, &plane);
    return plane;
}

static size_t count_offsets(const TslScene *scene)
{
    return tsl_observation_has_offset(tsl_scene_result(scene)->observation) ? count_channels(scene)
                                                                            : 0;
}

/* A channel that does not vary is its own offset. */
static TslPlane offset_plane(const TslScene *scene, size_t index)
{
    const TslChannelFlaws flaws = flaws_at(scene, index);
    TslPlane plane = corrected_plane(scene, index);

    if (flaws.offset) {
        plane.values = flaws.offset;
        plane.origin = tsl_scene_estimate(scene)->offset[index];
        plane.range =
            tsl_range_pad((TslRange){(double)flaws.least_offset, (double)flaws.most_offset}, 0);
    }
    return plane;
}

static size_t count_registered(const TslScene *scene)
{
    const TslObservation *observation = tsl_scene_result(scene)->observation;

    return observation && observation->n_shifted > 0 ? count_channels(scene) : 0;
}

static size_t count_cleaned(const TslScene *scene)
{
    return scene->rebuilt.cleaned ? count_channels(scene) : 0;
}

/* On the input's scale, so that the eye sees only what was taken out. */
static TslPlane cleaned_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = observed_plane(scene, index);

    plane.before = plane.values;
    plane.values = scene->rebuilt.cleaned->data[index]->values;
    plane.flags = NULL;
    return plane;
}

static size_t count_kept(const TslScene *scene)
{
    return scene->rebuilt.kept ? count_channels(scene) : 0;
}

static TslPlane kept_plane(const TslScene *scene, size_t index)
{
    return tsl_plane_of_channel(scene->rebuilt.kept, index);
}

static size_t count_residuals(const TslScene *scene)
{
    return scene->rebuilt.residual ? count_channels(scene) : 0;
}

static TslPlane residual_plane(const TslScene *scene, size_t index)
{
    return tsl_plane_of_channel(scene->rebuilt.residual, index);
}

static TslPlane plane_for_source(const TslScene *scene, size_t index)
{
    TslPlane plane = {
        .grid = tsl_scene_dataset(scene)->grid,
        .range = scene->view.source_ranges[index],
        .gain = 1,
        .tint = tsl_colour_of_source(index),
        .is_source = true,
    };
    g_autofree char *name = tsl_source_label(scene, index);

    copy_text(plane.title, sizeof plane.title, name);
    if (!tsl_scene_source_name(scene, index))
        g_snprintf(plane.symbol, sizeof plane.symbol, "%zu", index + 1);
    return plane;
}

static size_t count_sources(const TslScene *scene)
{
    return tsl_scene_estimate(scene)->n_sources;
}

/* It has no planes until the run has come as far as the sources. */
static TslSource source_at(const TslScene *scene, size_t index)
{
    return tsl_scene_has_sources(scene) ? tsl_scene_amounts(scene)->sources[index]
                                        : (TslSource){.sdr = NAN};
}

static bool is_signal(const TslScene *scene)
{
    return tsl_scene_dataset(scene)->grid.kind == TSL_KIND_SIGNAL;
}

static bool shows_behind(const TslScene *scene, TslRowId id)
{
    return tsl_row_is_shown(scene, id) && tsl_row_lies_behind(scene, id);
}

/* The score against the truth where that is known, and otherwise what the checks found. */
static void note_quality(double sdr, TslReliability reliability, TslPlane *plane)
{
    if (isfinite(sdr) && reliability.group > 0)
        g_snprintf(plane->note, sizeof plane->note, _("%.1f dB, group %zu"), sdr,
                   reliability.group);
    else if (isfinite(sdr))
        g_snprintf(plane->note, sizeof plane->note, _("%.1f dB"), sdr);
    else if (reliability.group > 0)
        g_snprintf(plane->note, sizeof plane->note, _("in group %zu"), reliability.group);
    else if (reliability.is_known && isnan(reliability.agreement) &&
             isfinite(reliability.dependence))
        g_snprintf(plane->note, sizeof plane->note, _("overlap %.2f"), reliability.dependence);
    else if (reliability.is_known && isnan(reliability.dependence))
        g_snprintf(plane->note, sizeof plane->note, "A ≈ %.0f dB", reliability.agreement);
    else if (reliability.is_known)
        g_snprintf(plane->note, sizeof plane->note, "≈ %.0f dB", reliability.agreement);
}

/* As the picture would be with this stain alone. */
static void stain(const TslScene *scene, size_t index, TslPlane *plane)
{
    plane->tint = tsl_stain_colour(scene, index, plane->range.high);
    plane->map = plane->map == TSL_MAP_TINT ? TSL_MAP_STAIN : plane->map;
}

static TslPlane source_plane(const TslScene *scene, size_t index)
{
    const TslSource source = source_at(scene, index);
    TslPlane plane = plane_for_source(scene, index);

    plane.values = source.values;
    if (!is_signal(scene))
        tsl_plane_set_tone(&plane, scene->view.display.sources[index], scene->view.is_dark[index]);
    if (tsl_scene_is_stained(scene))
        stain(scene, index, &plane);
    if (shows_behind(scene, TSL_ROW_LABELS))
        plane.labels = source.labels;
    plane.palette = scene;
    if (shows_behind(scene, TSL_ROW_DEVIATIONS))
        plane.deviations = source.deviations;

    TslReliability reliability = tsl_scene_estimate(scene)->sources[index].reliability;
    /* Of the checks, a figure tells only which sources are not told apart. */
    reliability.is_known &= !scene->view.is_printed;
    note_quality(source.sdr, reliability, &plane);
    return plane;
}

/* The input is its stains' composite. */
static size_t count_composites(const TslScene *scene)
{
    return !is_signal(scene) && count_sources(scene) > 1 && !tsl_scene_is_stained(scene);
}

static TslPlane composite_plane(const TslScene *scene, size_t index G_GNUC_UNUSED)
{
    TslPlane plane = {.grid = tsl_scene_dataset(scene)->grid};

    for (size_t source = 0; source < count_sources(scene) && plane.n_layers < TSL_MOST_LAYERS;
         source++) {
        const TslPlane own = source_plane(scene, source);
        if (own.values && tsl_is_in_composite(scene, source))
            plane.layers[plane.n_layers++] = tsl_plane_to_layer(&own, own.tint);
    }
    copy_text(plane.title, sizeof plane.title, _("Composite"));
    return plane;
}

static bool has_amounts(const TslScene *scene)
{
    return tsl_scene_prior(scene).law == TSL_LAW_NON_NEGATIVE;
}

static TslPlane hidden_plane(const TslScene *scene, size_t index, TslShading shading)
{
    const TslResult *result = tsl_scene_result(scene);
    TslPlane plane = plane_for_source(scene, index);

    if (tsl_scene_prior(scene).shares_labels) {
        plane.is_source = false;
        plane.symbol[0] = '\0';
        copy_text(plane.title, sizeof plane.title, _("All sources"));
    }
    plane.grid = result->hidden_grid;
    plane.shading = shading;
    plane.hop = result->hop;
    plane.top_frequency = tsl_top_frequency(result->dataset);
    plane.spectrogram = source_at(scene, index).spectrogram;
    plane.spectrogram_range = scene->view.power_range;
    return plane;
}

static size_t count_sources_if(const TslScene *scene, bool condition)
{
    return condition ? count_sources(scene) : 0;
}

static size_t count_label_fields_if(const TslScene *scene, bool condition)
{
    return tsl_scene_prior(scene).shares_labels ? condition : count_sources_if(scene, condition);
}

/* The usual rows go by the prior, so that they are there before their first planes are. */
static size_t count_label_maps(const TslScene *scene)
{
    return count_label_fields_if(scene, tsl_scene_prior(scene).law == TSL_LAW_CLASSES ||
                                            source_at(scene, 0).labels);
}

static TslPlane label_plane(const TslScene *scene, size_t index)
{
    const TslSource source = source_at(scene, index);
    TslPlane plane = hidden_plane(scene, index, TSL_SHADING_GREY);

    plane.labels = source.labels;
    plane.palette = scene;
    plane.probabilities = source.probabilities;
    plane.n_classes = tsl_scene_estimate(scene)->sources[index].n_classes;
    if (source.labels && isfinite(source.label_error))
        g_snprintf(plane.note, sizeof plane.note, _("%.1f%% wrong"), 100 * source.label_error);
    return plane;
}

static size_t count_contour_maps(const TslScene *scene)
{
    return count_label_fields_if(scene, tsl_scene_prior(scene).follows_neighbours);
}

static TslPlane contour_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = hidden_plane(scene, index, TSL_SHADING_MARKS);

    plane.labels = source_at(scene, index).contours;
    return plane;
}

/* A room's variances lie on frames of its own, and are not kept. */
static bool has_potential(const TslScene *scene)
{
    return tsl_scene_prior(scene).law == TSL_LAW_POTENTIAL && !tsl_scene_is_room(scene);
}

static size_t count_variance_maps(const TslScene *scene)
{
    return count_sources_if(scene, has_potential(scene) || source_at(scene, 0).variances);
}

static TslPlane variance_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = hidden_plane(scene, index, TSL_SHADING_LOG_HEAT);

    plane.values = source_at(scene, index).variances;
    plane.range = scene->view.variance_range;
    return plane;
}

static size_t count_spectrograms(const TslScene *scene)
{
    return count_sources_if(scene, tsl_scene_is_room(scene) || source_at(scene, 0).spectrogram);
}

static TslPlane spectrogram_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = hidden_plane(scene, index, TSL_SHADING_LOG_HEAT);

    plane.values = g_steal_pointer(&plane.spectrogram);
    plane.range = plane.spectrogram_range;
    return plane;
}

static size_t count_deviation_maps(const TslScene *scene)
{
    return count_sources_if(scene, source_at(scene, 0).deviations);
}

static TslPlane deviation_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = plane_for_source(scene, index);

    plane.values = source_at(scene, index).deviations;
    plane.range = scene->view.deviation_range;
    plane.shading = is_signal(scene) ? TSL_SHADING_GREY : TSL_SHADING_HEAT;
    return plane;
}

static size_t count_entropy_maps(const TslScene *scene)
{
    return count_label_fields_if(scene, source_at(scene, 0).entropies);
}

static TslPlane entropy_plane(const TslScene *scene, size_t index)
{
    TslPlane plane = hidden_plane(scene, index, TSL_SHADING_HEAT);

    plane.values = source_at(scene, index).entropies;
    plane.range = (TslRange){0, log2((double)MAX(tsl_scene_most_classes(scene), 2))};
    plane.spectrogram = NULL;
    copy_text(plane.note, sizeof plane.note, _("bits"));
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
    TslPlane plane = plane_for_source(scene, index);
    size_t truth_index = index;

    plane.is_source = tsl_scene_has_truth(scene);
    if (plane.is_source) {
        const TslSource *match = &tsl_scene_result(scene)->sources[index];
        truth_index = match->truth_index;
        plane.gain = match->truth_sign;
        if (tsl_scene_amounts(scene) != tsl_scene_result(scene))
            plane.range =
                tsl_range_pad(tsl_measure_range(dataset->grid, match->values, TRUTH_SAMPLES, 0), 0);
        plane.range = (TslRange){plane.gain * plane.range.low, plane.gain * plane.range.high};
    } else {
        plane.range = (TslRange){-IMAGE_REACH, IMAGE_REACH};
    }
    plane.values = dataset->truth->sources + truth_index * tsl_grid_sites(dataset->grid);
    return plane;
}

static size_t count_errors(const TslScene *scene)
{
    return count_sources_if(scene, tsl_scene_has_truth(scene) && !tsl_scene_is_room(scene));
}

/* The scale is fixed, so that runs compare at a glance. */
static TslPlane error_plane(const TslScene *scene, size_t index)
{
    const double reach = is_signal(scene) ? 2 * ERROR_REACH : ERROR_REACH;
    TslPlane plane = plane_for_source(scene, index);

    if (source_at(scene, index).values)
        plane.values = tsl_result_errors(tsl_scene_result(scene), index);
    plane.range = (TslRange){-reach, reach};
    plane.map = TSL_MAP_DIVERGING;
    return plane;
}

static bool never(const TslScene *scene G_GNUC_UNUSED)
{
    return false;
}

/* Under a Gaussian law every site has the same variance. */
static bool has_telling_variances(const TslScene *scene)
{
    return has_potential(scene) && tsl_scene_prior(scene).potential != TSL_POTENTIAL_QUADRATIC;
}

/* A segmentation's sources are only principal components. */
static bool separates(const TslScene *scene)
{
    return !tsl_scene_prior(scene).has_full_covariance;
}

static bool has_telling_labels(const TslScene *scene)
{
    return !tsl_scene_is_stained(scene);
}

static bool has_no_spectrograms(const TslScene *scene)
{
    return tsl_scene_prior(scene).domain != TSL_DOMAIN_TIME_FREQUENCY;
}

static const TslRowInfo rows[TSL_N_ROWS] = {
    [TSL_ROW_OBSERVED] = {"observed", N_("Observed"), count_channels, .plane = observed_plane},
    [TSL_ROW_CLEANED] = {"cleaned", N_("Cleaned"), count_cleaned, .plane = cleaned_plane},
    [TSL_ROW_KEPT] = {"kept", N_("Kept Sources Alone"), count_kept, .plane = kept_plane},
    [TSL_ROW_RESIDUAL] = {"residual", N_("Residual"), count_residuals, residual_plane,
                          .is_usual = never},
    [TSL_ROW_OFFSET] = {"offset", N_("Offset"), count_offsets, offset_plane, .is_usual = never},
    [TSL_ROW_CORRECTED] = {"corrected", N_("Without the Offset"), count_offsets, corrected_plane,
                           .is_usual = never},
    [TSL_ROW_REGISTERED] = {"registered", N_("In Register"), count_registered, corrected_plane,
                            .is_usual = never},
    [TSL_ROW_COMPOSITE] = {"composite", N_("Composite"), count_composites, composite_plane,
                           .is_usual = has_amounts},
    [TSL_ROW_SOURCES] = {"sources", N_("Sources"), count_sources, source_plane,
                         .is_usual = separates},
    [TSL_ROW_LABELS] = {"labels", N_("Labels"), count_label_maps, label_plane, has_telling_labels,
                        N_("Edge Labels"), N_("Time-Frequency Labels"), .is_backdrop = true},
    [TSL_ROW_CONTOURS] = {"contours", N_("Contours"), count_contour_maps, .plane = contour_plane},
    [TSL_ROW_VARIANCES] = {"variances", N_("Hidden Variances"), count_variance_maps, variance_plane,
                           has_telling_variances, N_("Edge Variances"),
                           .point_title = N_("Time-Frequency Variances")},
    [TSL_ROW_SPECTROGRAMS] = {"spectrograms", N_("Spectrograms"), count_spectrograms,
                              spectrogram_plane, tsl_scene_is_room,
                              .point_title = N_("Spectrograms")},
    [TSL_ROW_DEVIATIONS] = {"deviations", N_("Std Deviation"), count_deviation_maps,
                            deviation_plane, is_signal, .is_backdrop = true},
    [TSL_ROW_ENTROPIES] = {"entropies", N_("Label Entropy"), count_entropy_maps, entropy_plane,
                           never, N_("Edge Entropy"), .point_title = N_("Time-Frequency Entropy")},
    /* Spectrograms need the room. */
    [TSL_ROW_TRUTH] = {"truth", N_("Truth"), count_true_sources, truth_plane,
                       .is_usual = has_no_spectrograms},
    [TSL_ROW_ERRORS] = {"errors", N_("Errors"), count_errors, error_plane, .is_usual = never},
};

bool tsl_is_in_composite(const TslScene *scene, size_t source)
{
    size_t n_before = 0;

    for (size_t other = 0; other < source; other++)
        n_before += !scene->view.display.sources[other].is_left_out;
    return !scene->view.display.sources[source].is_left_out && n_before < TSL_MOST_LAYERS;
}

const TslRowInfo *tsl_row(TslRowId id)
{
    return &rows[id];
}

bool tsl_row_is_time_frequency(const TslScene *scene, TslRowId id)
{
    return rows[id].point_title && !has_no_spectrograms(scene);
}

const char *tsl_row_title(const TslScene *scene, TslRowId id)
{
    if (rows[id].edge_title && tsl_scene_prior(scene).domain == TSL_DOMAIN_DIFFERENCES)
        return _(rows[id].edge_title);
    return _(tsl_row_is_time_frequency(scene, id) ? rows[id].point_title : rows[id].title);
}

bool tsl_row_is_shown(const TslScene *scene, TslRowId id)
{
    if ((scene->view.shown_rows | scene->view.hidden_rows) & 1U << id)
        return scene->view.shown_rows & 1U << id;
    return !rows[id].is_usual || rows[id].is_usual(scene);
}

bool tsl_row_lies_behind(const TslScene *scene, TslRowId id)
{
    return rows[id].is_backdrop && is_signal(scene) && !tsl_row_is_time_frequency(scene, id) &&
           tsl_row_is_shown(scene, TSL_ROW_SOURCES);
}

void tsl_view_show_row(TslView *view, TslRowId id, bool is_shown)
{
    *(is_shown ? &view->shown_rows : &view->hidden_rows) |= 1U << id;
    *(is_shown ? &view->hidden_rows : &view->shown_rows) &= ~(1U << id);
}
