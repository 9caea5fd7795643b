#include "tsl-foreign.h"

#include <sndfile.h>
#include <stdio.h>
/* It needs stdio.h first. */
#include <jpeglib.h>

#ifdef TSL_HAVE_FITS
#include <fitsio.h>
#endif
#ifdef TSL_HAVE_MAT
#include <matio.h>
#endif

#include "formats/tsl-write.h"

static size_t count_values(const TslDataset *dataset)
{
    return dataset->n_data * tsl_grid_sites(dataset->grid);
}

/* The channels of each site together. */
static double *interleave(const TslDataset *dataset)
{
    double *values = g_new(double, count_values(dataset));

    for (size_t i = 0; i < count_values(dataset); i++)
        values[i] = tsl_value_at(dataset, i % dataset->n_data, i / dataset->n_data);
    return values;
}

void tsl_foreign_envi(const char *path, const TslDataset *dataset)
{
    const TslGrid grid = dataset->grid;
    g_autofree uint16_t *values = g_new(uint16_t, count_values(dataset));
    g_autofree char *header_path = g_strconcat(path, ".hdr", NULL);
    g_autofree char *header =
        g_strdup_printf("ENVI\nsamples = %zu\nlines = %zu\nbands = %zu\ndata type = 12\n"
                        "interleave = bil\nbyte order = %d\n",
                        grid.width, grid.height, dataset->n_data, G_BYTE_ORDER == G_BIG_ENDIAN);

    for (size_t line = 0; line < grid.height * dataset->n_data; line++)
        for (size_t x = 0; x < grid.width; x++)
            values[line * grid.width + x] = (uint16_t)tsl_value_at(
                dataset, line % dataset->n_data, line / dataset->n_data * grid.width + x);
    g_assert_true(g_file_set_contents(header_path, header, -1, NULL));
    g_assert_true(
        tsl_write_bytes(path, values, count_values(dataset) * sizeof *values, NULL, NULL));
}

#ifdef TSL_HAVE_FITS
void tsl_foreign_fits(const char *path, const TslDataset *dataset)
{
    long lengths[] = {(long)dataset->grid.width, (long)dataset->grid.height, (long)dataset->n_data};
    const LONGLONG n_sites = lengths[0] * lengths[1];
    fitsfile *file = NULL;
    int status = 0;

    fits_create_diskfile(&file, path, &status);
    fits_create_img(file, FLOAT_IMG, G_N_ELEMENTS(lengths), lengths, &status);
    for (long i = 0; i < lengths[2]; i++)
        fits_write_img(file, TFLOAT, 1 + i * n_sites, n_sites, dataset->data[i]->values, &status);
    g_assert_cmpint(fits_close_file(file, &status), ==, 0);
}
#endif

void tsl_foreign_flac(const char *path, const TslDataset *dataset)
{
    g_autofree double *values = interleave(dataset);
    SF_INFO info = {.samplerate = 8000,
                    .channels = (int)dataset->n_data,
                    .format = SF_FORMAT_FLAC | SF_FORMAT_PCM_16};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);

    sf_command(file, SFC_SET_NORM_DOUBLE, NULL, SF_FALSE);
    sf_writef_double(file, values, (sf_count_t)dataset->grid.width);
    g_assert_cmpint(sf_close(file), ==, 0);
}

void tsl_foreign_jpeg(const char *path, const TslDataset *dataset)
{
    const size_t width = dataset->grid.width;
    g_autofree uint8_t *row = g_malloc_n(width, 3);
    FILE *file = fopen(path, "wb");
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};

    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file);
    jpeg.image_width = (JDIMENSION)width;
    jpeg.image_height = (JDIMENSION)dataset->grid.height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < dataset->grid.height; y++) {
        for (size_t i = 0; i < 3 * width; i++)
            row[i] = (uint8_t)tsl_value_at(dataset, i % 3, y * width + i / 3);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    g_assert_cmpint(fclose(file), ==, 0);
}

#ifdef TSL_HAVE_MAT
void tsl_foreign_mat(const char *path, const TslDataset *dataset)
{
    g_autofree double *values = interleave(dataset);
    mat_t *file = Mat_CreateVer(path, NULL, MAT_FT_MAT5);
    matvar_t *array = Mat_VarCreate("data", MAT_C_DOUBLE, MAT_T_DOUBLE, 2,
                                    (size_t[]){dataset->n_data, dataset->grid.width}, values, 0);

    g_assert_cmpint(Mat_VarWrite(file, array, MAT_COMPRESSION_ZLIB), ==, 0);
    Mat_VarFree(array);
    Mat_Close(file);
}
#endif

void tsl_foreign_npy(const char *path, const TslDataset *dataset)
{
    const TslGrid row = {TSL_KIND_IMAGE, dataset->grid.width, dataset->n_data};
    g_autofree double *values = interleave(dataset);
    g_autofree const void **rows = g_new(const void *, dataset->grid.height);

    for (size_t y = 0; y < dataset->grid.height; y++)
        rows[y] = values + y * tsl_grid_sites(row);
    g_assert_true(tsl_write_npy(
        path, &(TslStack){TSL_ELEMENT_DOUBLE, row, dataset->grid.height, rows}, NULL, NULL));
}
