#include "formats/tsl-array.h"

#include <glib/gi18n-lib.h>

#define NO_AXIS SIZE_MAX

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

/* Sets `axis` to NO_AXIS where the whole array is a single channel. */
static bool find_channel_axis(const TslArray *array, TslKind kind, const TslReadOptions *options,
                              size_t *axis, GError **error)
{
    const size_t n_grid_axes = kind == TSL_KIND_IMAGE ? 2 : 1;
    const size_t last = array->n_axes - 1;

    *axis = NO_AXIS;
    if (array->n_axes < n_grid_axes || array->n_axes > n_grid_axes + 1)
        return tsl_refuse(error,
                          _("It is an array of dimension %zu, but signals have 1 or 2 axes and "
                            "images have 2 or 3."),
                          array->n_axes);
    if (array->n_axes == n_grid_axes)
        return true;
    if (options->has_channel_axis && options->channel_axis > last)
        return tsl_refuse(error, _("Its axes are 0 to %zu, so --channel-axis cannot be %zu."), last,
                          options->channel_axis);
    if (!options->has_channel_axis && array->shape[0] == array->shape[last] && array->shape[0] > 1)
        return tsl_refuse(error,
                          _("Its first and last axes are both %zu long; say which holds the "
                            "channels with --channel-axis, or use --as image for one picture."),
                          array->shape[0]);
    *axis = options->has_channel_axis              ? options->channel_axis
            : array->shape[0] < array->shape[last] ? 0
                                                   : last;
    return true;
}

TslDataset *tsl_array_to_dataset(const TslArray *array, size_t size, const TslInput *input,
                                 GError **error)
{
    const TslReadAs as = input->options->as;
    const bool is_image = as == TSL_READ_AS_AUTO ? array->n_axes > 2 : as == TSL_READ_AS_IMAGE;
    const TslKind kind = is_image ? TSL_KIND_IMAGE : TSL_KIND_SIGNAL;
    Axis channels = {1, 0};
    Axis rows = {1, 0};
    Axis columns = {1, 0};
    size_t channel_axis;

    if (!find_channel_axis(array, kind, input->options, &channel_axis, error))
        return NULL;
    for (size_t index = 0; index < array->n_axes; index++) {
        if (index == channel_axis) {
            channels = get_axis(array, index);
        } else {
            rows = columns;
            columns = get_axis(array, index);
        }
    }

    const TslGrid grid = {kind, rows.length, columns.length};
    if (!tsl_grid_check(grid, channels.length, error))
        return NULL;
    if (size / array->type.size < tsl_grid_sites(grid) * channels.length) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }
    const TslSamples samples = {.data = array->data,
                                .type = array->type,
                                .n_channels = channels.length,
                                .channel_stride = channels.stride,
                                .row_stride = rows.stride,
                                .column_stride = columns.stride};
    return tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);
}
