#include "formats/tsl-array.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-limits.h"

#define NO_AXIS SIZE_MAX

/* An axis no longer than this is too short for the side of a picture. */
#define FEW_CHANNELS 16

typedef struct {
    size_t length, stride;
} Axis;

static Axis get_axis(const TslArray *array, size_t index)
{
    Axis axis = {array->shape[index], 1};

    for (size_t other = 0; other < array->n_axes; other++)
        if (array->column_major ? other < index : other > index)
            axis.stride *= array->shape[other];
    return axis;
}

/* Whether the shorter end axis looks as much like a side of a picture as like channels: it is about
 * as long as its neighbour, as in 83 x 86, or in 83 x 86 x 204. */
static bool is_doubtful(const TslArray *array)
{
    const size_t first = array->shape[0];
    const size_t last = array->shape[array->n_axes - 1];
    const double shorter = (double)MIN(first, last);
    const double longer = (double)MAX(first, last);
    const double middle = (double)array->shape[1];

    if (first == last)
        return first > 1;
    if (shorter <= FEW_CHANNELS || longer > TSL_MAX_CHANNELS)
        return false;
    return array->n_axes == 2 ? longer < 2 * shorter
                              : fabs(log(shorter / middle)) < fabs(log(longer / middle));
}

static bool check_channel_axis(const TslArray *array, size_t axis, GError **error)
{
    return axis < array->n_axes ||
           tsl_refuse(error, _("Its axes are 0 to %zu, so --channel-axis cannot be %zu."),
                      array->n_axes - 1, axis);
}

/* Slices and channels are both few, so the shorter end holds the channels only where it is the
 * shortest axis of all. */
static bool guess_stack_channels(const TslArray *array, size_t *axis, GError **error)
{
    const size_t *shape = array->shape;

    *axis = shape[0] < shape[3] ? 0 : 3;
    return shape[*axis] < MIN(MIN(shape[1], shape[2]), shape[3 - *axis]) ||
           tsl_refuse(error,
                      _("Its axes are %zu, %zu, %zu and %zu long; say which holds the channels "
                        "with --channel-axis."),
                      shape[0], shape[1], shape[2], shape[3]);
}

/* Sets `axis` to NO_AXIS where the whole array is a single channel. */
static bool find_channel_axis(const TslArray *array, size_t n_grid_axes,
                              const TslReadOptions *options, size_t *axis, GError **error)
{
    const size_t last = array->n_axes - 1;

    *axis = NO_AXIS;
    if (array->n_axes < n_grid_axes || array->n_axes > n_grid_axes + 1)
        return tsl_refuse(error,
                          _("It is an array of dimension %zu, but signals have 1 to 3 axes, images "
                            "2 or 3, and stacks 3 or 4."),
                          array->n_axes);
    if (array->n_axes == n_grid_axes)
        return true;
    if (options->has_channel_axis && !check_channel_axis(array, options->channel_axis, error))
        return false;
    if (options->has_channel_axis)
        *axis = options->channel_axis;
    else if (array->n_axes == 4)
        return guess_stack_channels(array, axis, error);
    else if (!is_doubtful(array))
        *axis = array->shape[0] < array->shape[last] ? 0 : last;
    else if (array->is_matlab && n_grid_axes == 2)
        *axis = last;
    else
        return tsl_refuse(error,
                          _("Its first and last axes are %zu and %zu long; say which holds the "
                            "channels with --channel-axis, or use --as image for one picture."),
                          array->shape[0], array->shape[last]);
    return true;
}

bool tsl_shape_check(TslShape shape, size_t n_sites, GError **error)
{
    return shape.height * shape.width == n_sites ||
           tsl_refuse(error, _("--shape %zux%zu makes %zu pixels, but its channels have %zu."),
                      shape.height, shape.width, shape.height * shape.width, n_sites);
}

/* The image that the array holds flattened, or zeros. It shows which axis the channels are on. */
static TslShape find_flattened_image(const TslArray *array, TslReadOptions *options)
{
    const bool is_given = options->shape.height > 0;
    const TslShape image = is_given ? options->shape : array->image;
    const size_t n_sites = image.height * image.width;

    if (n_sites == 0 ||
        (!is_given && (options->as != TSL_READ_AS_AUTO || options->has_channel_axis)))
        return (TslShape){0};
    if (!options->has_channel_axis && array->n_axes == 2 &&
        (array->shape[0] == n_sites) != (array->shape[1] == n_sites)) {
        options->has_channel_axis = true;
        options->channel_axis = array->shape[0] == n_sites;
    }
    return image;
}

static size_t count_grid_axes(const TslArray *array, TslReadAs as)
{
    static const size_t counts[] = {
        [TSL_READ_AS_SIGNAL] = 1, [TSL_READ_AS_IMAGE] = 2, [TSL_READ_AS_STACK] = 3};

    return as == TSL_READ_AS_AUTO ? CLAMP(array->n_axes, 2, 4) - 1 : counts[as];
}

static TslDataset *read_samples(const TslArray *array, size_t size, TslGrid grid,
                                const TslSamples *samples, const TslInput *input, GError **error)
{
    if (!tsl_grid_check(grid, samples->n_channels, error))
        return NULL;
    if (size / array->type.size < tsl_grid_sites(grid) * samples->n_channels) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }
    return tsl_samples_to_dataset(samples, input->name, grid, input->cancellable, error);
}

/* MATLAB's programs keep channels x times x epochs, and Python's epochs x channels x times. */
static TslDataset *read_epochs(const TslArray *array, size_t size, const TslInput *input,
                               GError **error)
{
    const size_t axis =
        input->options->has_channel_axis ? input->options->channel_axis : !array->is_matlab;

    if (!check_channel_axis(array, axis, error))
        return NULL;

    const Axis channels = get_axis(array, axis);
    const Axis others[] = {get_axis(array, axis == 0), get_axis(array, axis == 2 ? 1 : 2)};
    const Axis epochs = others[array->is_matlab];
    const Axis times = others[!array->is_matlab];
    const TslSamples samples = {array->data,     array->type,   channels.length,
                                channels.stride, epochs.stride, times.stride};
    TslDataset *dataset =
        read_samples(array, size, (TslGrid){TSL_KIND_IMAGE, epochs.length, times.length}, &samples,
                     input, error);

    input->provenance->has_channel_axis = true;
    input->provenance->channel_axis = axis;
    if (dataset)
        dataset->grid = (TslGrid){TSL_KIND_SIGNAL, 1, epochs.length * times.length};
    return dataset;
}

TslDataset *tsl_array_to_dataset(const TslArray *array, size_t size, const TslInput *input,
                                 GError **error)
{
    TslReadOptions options = *input->options;
    const TslShape image = find_flattened_image(array, &options);
    const bool is_flattened = image.height > 0;
    const size_t n_grid_axes = is_flattened ? 1 : count_grid_axes(array, options.as);
    Axis channels = {1, 0};
    Axis slices = {1, 0};
    Axis rows = {1, 0};
    Axis columns = {1, 0};
    size_t channel_axis;

    input->provenance->n_axes = array->n_axes;
    if (is_flattened && array->n_axes > 2) {
        tsl_refuse(error, _("It has %zu axes already, so --shape does not apply."), array->n_axes);
        return NULL;
    }
    if (options.as == TSL_READ_AS_SIGNAL && array->n_axes == 3)
        return read_epochs(array, size, input, error);
    if (!find_channel_axis(array, n_grid_axes, &options, &channel_axis, error))
        return NULL;
    input->provenance->has_channel_axis = channel_axis != NO_AXIS;
    input->provenance->channel_axis = channel_axis;
    for (size_t index = 0; index < array->n_axes; index++) {
        if (index == channel_axis) {
            channels = get_axis(array, index);
        } else if (array->is_matlab && n_grid_axes == 3 && index == (channel_axis < 3 ? 3 : 2)) {
            slices = get_axis(array, index);
        } else {
            slices = rows;
            rows = columns;
            columns = get_axis(array, index);
        }
    }
    if (is_flattened) {
        if (!tsl_shape_check(image, columns.length, error))
            return NULL;
        const size_t stride = columns.stride;
        rows = (Axis){image.height, array->is_matlab ? stride : stride * image.width};
        columns = (Axis){image.width, array->is_matlab ? stride * image.height : stride};
    }

    const TslKind kind = is_flattened || n_grid_axes > 1 ? TSL_KIND_IMAGE : TSL_KIND_SIGNAL;
    const TslGrid grid =
        tsl_grid_stack((TslGrid){kind, rows.length, columns.length}, slices.length, 1);
    const TslSamples samples = {.data = array->data,
                                .type = array->type,
                                .n_channels = channels.length,
                                .channel_stride = channels.stride,
                                .row_stride = rows.stride,
                                .column_stride = columns.stride,
                                .slice_stride = slices.stride};

    return read_samples(array, size, grid, &samples, input, error);
}
