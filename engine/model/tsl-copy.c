#include "model/tsl-copy.h"

#include <string.h>

#include "core/tsl-parallel.h"

#define PLANE(field, type, hidden)                                     \
    {                                                                  \
#field, offsetof(TslSource, field), TSL_ELEMENT_##type, hidden \
    }

static const TslPartInfo infos[TSL_N_PARTS] = {
    [TSL_PART_VALUES] = PLANE(values, FLOAT, false),
    [TSL_PART_DEVIATIONS] = PLANE(deviations, FLOAT, false),
    [TSL_PART_LABELS] = PLANE(labels, UINT8, true),
    [TSL_PART_PROBABILITIES] = PLANE(probabilities, UINT8, true),
    [TSL_PART_ENTROPIES] = PLANE(entropies, FLOAT, true),
    [TSL_PART_CONTOURS] = PLANE(contours, UINT8, true),
    [TSL_PART_VARIANCES] = PLANE(variances, FLOAT, true),
    [TSL_PART_SPECTROGRAM] = PLANE(spectrogram, FLOAT, true),
};

const TslPartInfo *tsl_part_info(TslPart id)
{
    return &infos[id];
}

const void *tsl_source_part(const TslSource *source, TslPart id)
{
    const void *plane;

    memcpy(&plane, (const char *)source + infos[id].offset, sizeof plane);
    return plane;
}

void tsl_source_set_part(TslSource *source, TslPart id, void *plane)
{
    memcpy((char *)source + infos[id].offset, &plane, sizeof plane);
}

size_t tsl_part_size(const TslResult *result, size_t source, TslPart id)
{
    const TslGrid grid = infos[id].is_hidden ? result->hidden_grid : result->dataset->grid;
    const size_t n_layers =
        id == TSL_PART_PROBABILITIES ? result->estimate->sources[source].n_classes : 1;

    return n_layers * tsl_grid_sites(grid) *
           (infos[id].element == TSL_ELEMENT_FLOAT ? sizeof(float) : 1);
}

/* An array of `n_blocks` x channels x items of `size` bytes, with its channels in a new order. */
static void *copy_by_channel(const void *array, size_t n_blocks, size_t n_channels, size_t size,
                             const size_t *rows)
{
    char *copy = array ? g_malloc_n(n_blocks * n_channels, size) : NULL;

    for (size_t block = 0; copy && block < n_blocks * n_channels; block += n_channels)
        for (size_t i = 0; i < n_channels; i++)
            memcpy(copy + (block + i) * size,
                   (const char *)array + (block + (rows ? rows[i] : i)) * size, size);
    return copy;
}

TslEstimate *tsl_estimate_copy(const TslEstimate *estimate, const size_t *rows)
{
    const size_t m = estimate->n_channels;
    const size_t n = estimate->n_sources;
    const size_t real = sizeof(double);
    const TslComponents *mixture = &estimate->mixture;
    g_autofree double *covariances =
        copy_by_channel(mixture->covariances, mixture->n_components, m, m * real, rows);
    TslEstimate *copy = g_atomic_rc_box_dup(sizeof *estimate, (TslEstimate *)estimate);

    copy->mixing = copy_by_channel(estimate->mixing, 1, m, n * real, rows);
    copy->draws = copy_by_channel(estimate->draws, estimate->n_draws, m, n * real, rows);
    copy->unmixing = copy_by_channel(estimate->unmixing, n, m, real, rows);
    copy->offset = copy_by_channel(estimate->offset, 1, m, real, rows);
    copy->noise = copy_by_channel(estimate->noise, 1, m, real, rows);
    copy->sources = g_memdup2(estimate->sources, n * sizeof *estimate->sources);
    copy->mixing_intervals =
        copy_by_channel(estimate->mixing_intervals, 1, m, n * sizeof(TslInterval), rows);
    copy->room = estimate->room && rows ? tsl_room_reorder(estimate->room, rows, NULL)
                                        : tsl_room_ref(estimate->room);
    copy->mixture.weights = g_memdup2(mixture->weights, mixture->n_components * real);
    copy->mixture.means = copy_by_channel(mixture->means, mixture->n_components, m, real, rows);
    copy->mixture.covariances =
        copy_by_channel(covariances, mixture->n_components * m, m, real, rows);
    return copy;
}

void tsl_result_copy_record(TslResult *result, const TslResult *model)
{
    result->status = model->status;
    result->verdict = model->verdict;
    result->remedy = model->remedy;

    g_array_set_size(result->trials, 0);
    g_array_append_vals(result->trials, model->trials->data, model->trials->len);
    g_strfreev(result->warnings);
    result->warnings = g_strdupv(model->warnings);
    g_strfreev(result->notes);
    result->notes = g_strdupv(model->notes);
}

TslResult *tsl_result_copy(const TslResult *result)
{
    const size_t n_sources = result->estimate->n_sources;
    TslResult *copy =
        tsl_result_new(result->dataset, result->plan, tsl_estimate_copy(result->estimate, NULL),
                       g_memdup2(result->sources, n_sources * sizeof(TslSource)));

    for (size_t source = 0; source < n_sources; source++) {
        for (TslPart id = 0; id < TSL_N_PARTS; id++) {
            const void *plane = tsl_source_part(&result->sources[source], id);
            const size_t size = tsl_part_size(result, source, id);

            if (plane)
                tsl_source_set_part(&copy->sources[source], id,
                                    memcpy(tsl_buffer_new(size, 1), plane, size));
        }
    }
    copy->settings = result->settings;
    copy->observation = tsl_observation_ref(result->observation);
    copy->hidden_grid = result->hidden_grid;
    copy->hop = result->hop;
    copy->domain_points = result->domain_points ? g_array_ref(result->domain_points) : NULL;
    tsl_result_copy_record(copy, result);
    return copy;
}
