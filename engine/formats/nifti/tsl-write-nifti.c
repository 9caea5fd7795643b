/* A gzipped NIfTI file, with the input's affine where that was NIfTI too. */
#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#include "formats/nifti/tsl-nifti.h"
#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define MILLIMETRE 1e-3
#define EXTENSION_SIZE 4

typedef struct {
    TslOutput *output;
    gzFile file;
} Sink;

/* Without a scanner's coordinates, only the size of a voxel is known. */
static nifti_image *make_space(const TslDataset *dataset)
{
    GBytes *header = dataset->placement[TSL_PLACEMENT_NIFTI_HEADER];

    if (header)
        return nifti_convert_n2hdr2nim(*(const nifti_2_header *)g_bytes_get_data(header, NULL),
                                       NULL);

    const TslPixelSize pixel = dataset->pixel_size;
    const TslSlices slices = dataset->grid.slices;
    const bool has_size = pixel.unit == TSL_PIXEL_METRES;
    nifti_image *space = nifti_simple_init_nim();

    space->dx = has_size ? pixel.width / MILLIMETRE : 1;
    space->dy = has_size ? pixel.height / MILLIMETRE : 1;
    space->dz = space->dx * (slices.spacing > 0 ? slices.spacing : 1);
    space->dt = slices.interval > 0 ? slices.interval : 1;
    space->xyz_units = has_size ? NIFTI_UNITS_MM : NIFTI_UNITS_UNKNOWN;
    space->time_units = slices.interval > 0 ? NIFTI_UNITS_SEC : NIFTI_UNITS_UNKNOWN;
    return space;
}

/* The channels take the fourth axis, or the fifth where there are times. */
static void set_contents(nifti_image *image, TslGrid grid, size_t n_channels, TslElement element)
{
    static const int types[] = {[TSL_ELEMENT_UINT8] = DT_UINT8,
                                [TSL_ELEMENT_FLOAT] = DT_FLOAT32,
                                [TSL_ELEMENT_DOUBLE] = DT_FLOAT64};
    const size_t n_volumes = tsl_grid_count_slices(grid) / tsl_grid_depth(grid);

    image->nx = (int64_t)grid.width;
    image->ny = (int64_t)tsl_grid_slice(grid).height;
    image->nz = (int64_t)tsl_grid_depth(grid);
    image->nt = (int64_t)(n_volumes > 1 ? n_volumes : n_channels);
    image->nu = (int64_t)(n_volumes > 1 ? n_channels : 1);
    image->nv = image->nw = 1;
    image->ndim = image->nu > 1 ? 5 : image->nt > 1 ? 4 : 3;
    image->datatype = types[element];
    image->nbyper = (int)tsl_element_size(element);
    image->scl_slope = 1;
    image->scl_inter = image->cal_min = image->cal_max = 0;
    image->intent_code = NIFTI_INTENT_NONE;
    image->descrip[0] = image->intent_name[0] = image->aux_file[0] = '\0';
}

static bool write_run(void *data, void *values, size_t size)
{
    const Sink *sink = data;

    if (gzfwrite(values, 1, size, sink->file) != size)
        tsl_output_fail(sink->output, errno);
    return tsl_output_is_good(sink->output);
}

/* Version 1, which every program reads, unless its lengths of 16 bits are too short. */
static void write_header(Sink *sink, nifti_image *image)
{
    const bool is_large = MAX(MAX(image->nx, image->ny), MAX(image->nz, image->nt)) > INT16_MAX;
    const size_t size =
        (is_large ? sizeof(nifti_2_header) : sizeof(nifti_1_header)) + EXTENSION_SIZE;
    g_autofree void *header = g_malloc0(size);

    image->nifti_type = is_large ? NIFTI_FTYPE_NIFTI2_1 : NIFTI_FTYPE_NIFTI1_1;
    image->iname_offset = (int64_t)size;
    if ((is_large ? nifti_convert_nim2n2hdr(image, header)
                  : nifti_convert_nim2n1hdr(image, header)) != 0)
        tsl_output_fail(sink->output, EINVAL);
    /* Version 3.0.1 of the library leaves the standard's test of line ends out of the signature. */
    if (is_large)
        memcpy(((nifti_2_header *)header)->magic, "n+2\0\r\n\032\n",
               sizeof((nifti_2_header *)header)->magic);
    write_run(sink, header, size);
}

bool tsl_write_nifti(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                     GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);

    if (!output)
        return false;

    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    g_autoptr(nifti_image) image = make_space(dataset);
    /* Noisy values have no repeats to search for, and labels and backgrounds come in runs. */
    Sink sink = {output, gzdopen(dup(tsl_output_descriptor(output)), "wb1R")};

    if (sink.file) {
        set_contents(image, dataset->grid, channels->len, tsl_output_element(channels));
        write_header(&sink, image);
        tsl_output_runs(channels, dataset->grid, true, write_run, &sink);
    }
    if (gzclose(sink.file) != Z_OK)
        tsl_output_fail(output, errno);
    return tsl_output_commit(output, error);
}
