/* Volumes and their place: NIfTI, arrays of four axes, FITS's sky and ENVI's map. */
#include "formats/nifti/tsl-nifti.h"
#include "tsl-scratch.h"

#define N_VOXELS 48

/* Three by two by two voxels of 2 x 2 x 5 mm that count up, through four volumes. */
static const char *write_nifti(short n_times, short n_components, bool is_swapped)
{
    struct {
        nifti_1_header header;
        char extension[4];
        uint16_t voxels[N_VOXELS];
    } file = {{.sizeof_hdr = sizeof file.header,
               .dim = {5, 3, 2, 2, n_times, n_components, 1, 1},
               .datatype = DT_INT16,
               .bitpix = 16,
               .pixdim = {1, 2, 2, 5, 3},
               .vox_offset = 352,
               .scl_slope = 0.5F,
               .scl_inter = 1,
               .sform_code = NIFTI_XFORM_MNI_152,
               .srow_x = {-2, 0, 0, 90},
               .srow_y = {0, 2, 0, -126},
               .srow_z = {0, 0, 5, -72},
               .magic = "n+1"}};

    for (uint16_t i = 0; i < N_VOXELS; i++)
        file.voxels[i] = is_swapped ? GUINT16_SWAP_LE_BE(i) : i;
    if (is_swapped)
        swap_nifti_header(&file.header, 1);
    return tsl_scratch_write("a.nii", &file, sizeof file);
}

static void test_read(void)
{
    for (int is_swapped = 0; is_swapped < 2; is_swapped++) {
        g_autoptr(TslDataset) volume = tsl_must_read(write_nifti(4, 1, is_swapped), NULL);

        tsl_assert_size(volume, 4, 4, 3);
        g_assert_cmpfloat_with_epsilon(volume->grid.slices.spacing, 2.5, 1e-9);
        g_assert_cmpfloat(volume->pixel_size.width, ==, 0.002);
        /* The second slice's top left is in the file's last row of that slice. */
        g_assert_cmpfloat(tsl_value_at(volume, 1, 6), ==, 1 + 0.5 * (12 + 9));
    }
    tsl_assert_cuts_refused(write_nifti(4, 1, false), 0);
}

static void test_times(void)
{
    g_autoptr(TslDataset) both = tsl_must_read(write_nifti(2, 2, false), NULL);
    g_autoptr(TslDataset) back = tsl_round_trip(both, TSL_FORMAT_NIFTI, "b.nii.gz");
    g_autoptr(TslDataset) series =
        tsl_must_read(write_nifti(4, 1, false), &(TslReadOptions){TSL_READ_AS_STACK});

    tsl_assert_size(back, 2, 8, 3);
    g_assert_cmpuint(back->grid.slices.depth, ==, 2);
    g_assert_cmpfloat(back->grid.slices.interval, ==, 3);
    g_assert_cmpfloat(tsl_value_at(back, 1, 7), ==, tsl_value_at(both, 1, 7));
    tsl_assert_size(series, 1, 16, 3);
}

static void test_write(void)
{
    g_autoptr(TslDataset) volume = tsl_must_read(write_nifti(4, 1, false), NULL);

    g_assert_cmpint(tsl_format_default(volume), ==, TSL_FORMAT_NIFTI);
    g_assert_true(
        tsl_export_dataset(volume, TSL_FORMAT_NIFTI, tsl_scratch_path("b.nii.gz"), NULL, NULL));

    g_autoptr(nifti_image) image = nifti_image_read(tsl_scratch_path("b.nii.gz"), true);

    g_assert_cmpint(image->ndim, ==, 4);
    g_assert_cmpint(image->sform_code, ==, NIFTI_XFORM_MNI_152);
    g_assert_cmpfloat(image->sto_xyz.m[0][0], ==, -2);
    g_assert_cmpfloat(image->sto_xyz.m[1][3], ==, -126);
    g_assert_cmpint(image->datatype, ==, DT_FLOAT64);
    for (int i = 0; i < N_VOXELS; i++)
        g_assert_cmpfloat(((double *)image->data)[i], ==, 1 + 0.5 * i);
}

static void test_long_rows(void)
{
    g_autofree float *values = g_new0(float, 40000);

    values[39999] = 7;

    g_autoptr(TslDataset) line = tsl_make_dataset((TslGrid){TSL_KIND_IMAGE, 1, 40000}, 1, values);
    g_autoptr(TslDataset) back = tsl_round_trip(line, TSL_FORMAT_NIFTI, "b.nii.gz");

    tsl_assert_same_values(back->data[0], line->data[0]);
}

static void test_array_keeps_the_files_rows(void)
{
    g_autoptr(TslDataset) volume = tsl_must_read(write_nifti(1, 1, false), NULL);

    g_assert_true(
        tsl_export_dataset(volume, TSL_FORMAT_NPY, tsl_scratch_path("b.npy"), NULL, NULL));

    g_autoptr(TslDataset) array = tsl_must_read(tsl_scratch_path("b.npy"), NULL);

    g_assert_true(tsl_grid_equal(array->grid, volume->grid));
    for (size_t site = 0; site < 12; site++)
        g_assert_cmpfloat(tsl_value_at(array, 0, site), ==, 1 + 0.5 * (double)site);
}

static void test_envi_map(void)
{
    tsl_scratch_write("a.camera", "\1\2", 2);

    g_autoptr(TslDataset) cube = tsl_must_read(
        tsl_scratch_write(
            "a.hdr",
            "ENVI\nsamples = 2\nlines = 1\nbands = 1\ndata type = 1\n"
            "map info = {UTM, 1.5, 2, 5e5, 4e6, 30, 20, 33, South, WGS-84, units=Meters}\n",
            -1),
        NULL);
    g_autoptr(TslDataset) back = tsl_round_trip(cube, tsl_format_default(cube), "b.tif");
    const double *tie_point = g_bytes_get_data(back->placement[TSL_PLACEMENT_GEO_TIE_POINTS], NULL);
    const uint16_t *keys = g_bytes_get_data(back->placement[TSL_PLACEMENT_GEO_KEYS], NULL);

    g_assert_cmpfloat(tie_point[3], ==, 5e5 - 15);
    g_assert_cmpfloat(tie_point[4], ==, 4e6 + 20);
    g_assert_cmpuint(keys[12], ==, 3072);
    g_assert_cmpuint(keys[15], ==, 32733);
}

static void test_rounded_mark(void)
{
    tsl_scratch_write("a.img", (float[]){-G_MAXFLOAT, -3e20F}, 2 * sizeof(float));

    g_autoptr(TslDataset) cube =
        tsl_must_read(tsl_scratch_write("a.hdr",
                                        "ENVI\nsamples = 2\nlines = 1\nbands = 1\ndata type = "
                                        "4\nbyte order = 0\ndata ignore value = -3.4e38\n",
                                        -1),
                      NULL);

    g_assert_cmpuint(cube->data[0]->n_missing, ==, 1);
}

#ifdef TSL_HAVE_FITS
static void test_fits_sky(void)
{
    static const char *const cards[] = {
        "CTYPE1  = 'RA---TAN'", "CDELT1  = -1E-4",           "CDELT2  = 3E-4", "PC1_1   = 0.0",
        "PC1_2   = 3.0",        "PC2_1   = -0.333333333333", "PC2_2   = 0.0"};
    g_autoptr(TslDataset) made =
        tsl_make_dataset((TslGrid){TSL_KIND_IMAGE, 2, 1}, 2, (float[]){1, 2, -3, 4});
    GString *sky = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cards); i++)
        g_string_append_printf(sky, "%-80s", cards[i]);
    made->placement[TSL_PLACEMENT_FITS_CARDS] = g_string_free_to_bytes(sky);

    g_autoptr(TslDataset) back = tsl_round_trip(made, TSL_FORMAT_FITS, "b.fits");

    tsl_assert_same_values(back->data[1], made->data[1]);
    g_assert_true(back->is_bottom_up);
    g_assert_true(g_bytes_equal(back->placement[TSL_PLACEMENT_FITS_CARDS],
                                made->placement[TSL_PLACEMENT_FITS_CARDS]));
    g_assert_cmpfloat_with_epsilon(back->pixel_size.width, 1e-4, 1e-12);
    g_assert_cmpfloat_with_epsilon(back->pixel_size.height, 3e-4, 1e-12);
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/nifti/read", test_read);
    g_test_add_func("/nifti/times", test_times);
    g_test_add_func("/nifti/write", test_write);
    g_test_add_func("/nifti/long-rows", test_long_rows);
    g_test_add_func("/nifti/array", test_array_keeps_the_files_rows);
    g_test_add_func("/nifti/envi-map", test_envi_map);
    g_test_add_func("/nifti/envi-rounded-mark", test_rounded_mark);
#ifdef TSL_HAVE_FITS
    g_test_add_func("/nifti/fits-sky", test_fits_sky);
#endif
    return g_test_run();
}
