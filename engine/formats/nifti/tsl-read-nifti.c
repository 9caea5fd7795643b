/* NIfTI-1 and NIfTI-2 in one file. Its first three axes are a volume whose rows run upward. The
 * fourth holds the channels, unless there is a fifth for those; then it is the time. */
#include <string.h>

#include "formats/nifti/tsl-nifti.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

enum {
    X = 1,
    Y,
    Z,
    TIME,
    VECTOR,
    LAST_AXIS = 7
};

typedef struct {
    int code;
    TslSampleType type;
    size_t n_colours; /* interleaved */
} Type;

static const Type types[] = {
    {DT_UINT8, {TSL_SAMPLE_UNSIGNED, .size = 1}},    {DT_INT8, {TSL_SAMPLE_SIGNED, .size = 1}},
    {DT_UINT16, {TSL_SAMPLE_UNSIGNED, .size = 2}},   {DT_INT16, {TSL_SAMPLE_SIGNED, .size = 2}},
    {DT_UINT32, {TSL_SAMPLE_UNSIGNED, .size = 4}},   {DT_INT32, {TSL_SAMPLE_SIGNED, .size = 4}},
    {DT_UINT64, {TSL_SAMPLE_UNSIGNED, .size = 8}},   {DT_INT64, {TSL_SAMPLE_SIGNED, .size = 8}},
    {DT_FLOAT32, {TSL_SAMPLE_FLOAT, .size = 4}},     {DT_FLOAT64, {TSL_SAMPLE_FLOAT, .size = 8}},
    {DT_RGB24, {TSL_SAMPLE_UNSIGNED, .size = 1}, 3},
};

static bool has_magic(const TslInput *input, size_t header_size, size_t offset, const char *magic)
{
    return input->size >= header_size &&
           memcmp(input->bytes + offset, magic, strlen(magic) + 1) == 0;
}

static bool is_version_2(const TslInput *input)
{
    return has_magic(input, sizeof(nifti_2_header), offsetof(nifti_2_header, magic), "n+2");
}

bool tsl_is_nifti(const TslInput *input)
{
    return is_version_2(input) ||
           has_magic(input, sizeof(nifti_1_header), offsetof(nifti_1_header, magic), "n+1");
}

static const Type *find_type(int code)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (types[i].code == code)
            return &types[i];
    return NULL;
}

/* The library prints its complaints and multiplies the lengths unchecked, so it gets only a header
 * that has passed here. Both versions name their members alike. */
#define CONVERT(version)                                                                           \
    static nifti_image *convert_##version(const TslInput *input, bool *is_swapped, GError **error) \
    {                                                                                              \
        nifti_##version##_header header;                                                           \
        double lengths[LAST_AXIS + 1];                                                             \
                                                                                                   \
        memcpy(&header, input->bytes, sizeof header);                                              \
        *is_swapped = header.sizeof_hdr != sizeof header;                                          \
        if (*is_swapped)                                                                           \
            swap_nifti_header(&header, version);                                                   \
        for (size_t axis = 0; axis <= LAST_AXIS; axis++)                                           \
            lengths[axis] = (double)header.dim[axis];                                              \
        return check_header(input, header.sizeof_hdr == sizeof header, lengths, header.datatype,   \
                            (double)header.vox_offset, error)                                      \
                   ? nifti_convert_n##version##hdr2nim(header, NULL)                               \
                   : NULL;                                                                         \
    }

static bool check_header(const TslInput *input, bool has_size, const double *lengths, int code,
                         double offset, GError **error)
{
    double n_values = 1;

    if (!has_size || lengths[0] < 1 || lengths[0] > LAST_AXIS ||
        !(offset >= 0 && offset <= (double)MIN(input->size, G_MAXINT / 2)))
        return tsl_refuse_damaged(error, NULL);
    for (size_t axis = X; axis <= (size_t)lengths[0]; axis++) {
        if (lengths[axis] < 1 || (axis > VECTOR && lengths[axis] > 1))
            return tsl_refuse_key("dim", error);
        n_values *= lengths[axis];
    }
    if (code == DT_COMPLEX64 || code == DT_COMPLEX128 || code == DT_COMPLEX256)
        return tsl_refuse_complex(error);
    if (!find_type(code))
        return tsl_refuse_key("datatype", error);
    return n_values <= (double)input->size || tsl_refuse_damaged(error, NULL);
}

CONVERT(1)
CONVERT(2)

static size_t length_of(const nifti_image *image, int axis)
{
    return axis <= image->dim[0] ? (size_t)image->dim[axis] : 1;
}

static void describe(nifti_image *image, bool has_times, TslDataset *dataset)
{
    /* Scanners that name no unit mean millimetres and seconds. */
    const double metres = image->xyz_units == NIFTI_UNITS_METER    ? 1
                          : image->xyz_units == NIFTI_UNITS_MICRON ? 1e-6
                                                                   : 1e-3;
    const double seconds = image->time_units == NIFTI_UNITS_MSEC   ? 1e-3
                           : image->time_units == NIFTI_UNITS_USEC ? 1e-6
                                                                   : 1;
    nifti_2_header header;

    dataset->pixel_size =
        tsl_pixel_size(TSL_PIXEL_METRES, metres * fabs(image->dx), metres * fabs(image->dy));
    tsl_set_spacing(dataset, metres * image->dz, has_times ? seconds * image->dt : 0);
    image->nifti_type = NIFTI_FTYPE_NIFTI2_1;
    if (nifti_convert_nim2n2hdr(image, &header) == 0)
        dataset->placement[TSL_PLACEMENT_NIFTI_HEADER] = g_bytes_new(&header, sizeof header);
}

static TslDataset *read_voxels(const TslInput *input, nifti_image *image, bool is_swapped,
                               GError **error)
{
    const Type *type = find_type(image->datatype);
    const bool has_times = length_of(image, VECTOR) > 1 || type->n_colours > 0 ||
                           input->options->as == TSL_READ_AS_STACK;
    const TslGrid grid =
        tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, length_of(image, Y), length_of(image, X)},
                       length_of(image, Z), has_times ? length_of(image, TIME) : 1);
    const size_t n_channels =
        type->n_colours > 0 ? type->n_colours : length_of(image, has_times ? VECTOR : TIME);
    const size_t header_size =
        is_version_2(input) ? sizeof(nifti_2_header) : sizeof(nifti_1_header);
    /* Four bytes after the header say whether it has extensions. */
    const size_t offset = MAX((size_t)image->iname_offset, header_size + 4);
    TslSamples samples = tsl_samples_interleaved(NULL, type->type, grid, MAX(type->n_colours, 1));

    if (!tsl_grid_check(grid, n_channels, error))
        return NULL;
    if (offset + tsl_grid_sites(grid) * n_channels * type->type.size > input->size) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }
    samples.data = input->bytes + offset;
    samples.is_bottom_up = true;
    samples.type.swapped = is_swapped;
    if (type->n_colours == 0) {
        samples.n_channels = n_channels;
        samples.channel_stride = tsl_grid_sites(grid);
        samples.type.gain = image->scl_slope == 1 && image->scl_inter == 0 ? 0 : image->scl_slope;
        samples.type.offset = image->scl_inter;
    }

    TslDataset *dataset =
        tsl_samples_to_dataset(&samples, input->name, grid, input->cancellable, error);

    if (dataset) {
        tsl_name_colours(dataset, 0, type->n_colours);
        describe(image, has_times, dataset);
    }
    return dataset;
}

TslDataset *tsl_read_nifti(const TslInput *input, GError **error)
{
    bool is_swapped = false;

    if (!tsl_is_nifti(input)) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }

    g_autoptr(nifti_image) image =
        (is_version_2(input) ? convert_2 : convert_1)(input, &is_swapped, error);

    return image ? read_voxels(input, image, is_swapped, error) : NULL;
}
