/* What a TIFF file's tags and descriptions say of its samples, read and written. */
#include <math.h>
#include <time.h>

#include "formats/tiff/tsl-tiff-page.h"
#include "tsl-scratch.h"

#define OME(pixels, inside)                                        \
    "<?xml version=\"1.0\"?><!-- a note --><OME "                  \
    "xmlns=\"http://www.openmicroscopy.org/Schemas/OME/2016-06\">" \
    "<Image><Pixels " pixels ">" inside "</Pixels></Image></OME>"

static const TslReadOptions first_rules = {.rules = TSL_RULES_FIRST};

static const char *path(void)
{
    return tsl_scratch_path("a.tif");
}

/* Of 2 rows of 3 bytes, with a strip for each row. */
static void start_page(TIFF *tiff, int photometric, const char *description)
{
    static const uint16_t table[256] = {0, 9000, 300};

    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 2);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 3);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 1);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    if (photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, table, table, table);
    if (description)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
}

/* A pixel's value is ten times its page, plus its site. */
static void end_page(TIFF *tiff, int page, uint32_t n_rows)
{
    for (uint32_t row = 0; row < n_rows; row++) {
        const uint8_t first = (uint8_t)(10 * (uint32_t)page + 3 * row);

        g_assert_cmpint(TIFFWriteRawStrip(tiff, row, (uint8_t[]){first, first + 1, first + 2}, 3),
                        ==, 3);
    }
    g_assert_true(TIFFWriteDirectory(tiff));
}

static const char *write_pages(int n_pages, int photometric, const char *description)
{
    TIFF *tiff = TIFFOpen(path(), "w");

    for (int page = 0; page < n_pages; page++) {
        start_page(tiff, photometric, page == 0 ? description : NULL);
        end_page(tiff, page, 2);
    }
    TIFFClose(tiff);
    return path();
}

static void assert_page(const TslDataset *dataset, size_t channel, size_t slice, int page)
{
    g_assert_cmpfloat(tsl_value_at(dataset, channel, 6 * slice + 4), ==, 10 * page + 4);
}

static void test_white_is_zero(void)
{
    g_autoptr(TslDataset) scan = tsl_must_read(write_pages(1, PHOTOMETRIC_MINISWHITE, NULL), NULL);
    g_autoptr(TslDataset) stored = tsl_must_read(path(), &first_rules);
    g_autoptr(TslDataset) counts =
        tsl_must_read(write_pages(1, PHOTOMETRIC_MINISWHITE, "ImageJ=1.54\n"), NULL);

    g_assert_cmpfloat(tsl_value_at(scan, 0, 4), ==, 251);
    assert_page(stored, 0, 0, 0);
    assert_page(counts, 0, 0, 0);
}

static void test_display_table(void)
{
    g_autoptr(TslDataset) dataset = tsl_must_read(
        write_pages(3, PHOTOMETRIC_PALETTE, "ImageJ=1.54\nimages=3\nslices=3\n"), NULL);
    g_autoptr(TslDataset) stored = tsl_must_read(path(), &first_rules);

    tsl_assert_size(dataset, 3, 2, 3);
    assert_page(dataset, 2, 0, 2);
    tsl_assert_size(stored, 9, 2, 3);
}

static void test_geotiff(void)
{
    static const uint16_t keys[] = {1, 1, 0, 3, 1024, 0, 1, 1, 3072, 0, 1, 32633, 3076, 0, 1, 9001};
    static const double tie_point[] = {0, 0, 0, 5e5, 4e6, 0};
    static const char names[] = "<GDALMetadata><Item name=\"DESCRIPTION\" sample=\"0\" "
                                "role=\"description\">a &amp;lt; b</Item></GDALMetadata>";
    TIFF *tiff = TIFFOpen(path(), "w");

    start_page(tiff, PHOTOMETRIC_MINISBLACK, NULL);
    tsl_tiff_set_private(tiff, 33550, TIFF_DOUBLE, (double[]){30, 20, 0}, 3 * sizeof(double));
    tsl_tiff_set_private(tiff, 33922, TIFF_DOUBLE, tie_point, sizeof tie_point);
    tsl_tiff_set_private(tiff, 34735, TIFF_SHORT, keys, sizeof keys);
    tsl_tiff_set_private(tiff, 42112, TIFF_ASCII, names, sizeof names);
    tsl_tiff_set_private(tiff, 42113, TIFF_ASCII, "1", sizeof "1");
    end_page(tiff, 0, 1); /* the second row is left unwritten */
    TIFFClose(tiff);

    g_autoptr(TslDataset) band = tsl_must_read(path(), NULL);
    g_autoptr(TslDataset) two = tsl_read((const char *[]){path(), path(), NULL}, NULL, NULL, NULL);
    g_autoptr(TslDataset) back = tsl_round_trip(two, TSL_FORMAT_TIFF, "b.tif");
    g_auto(TslTiffFile) file = {0};

    g_assert_cmpstr(band->data[0]->name, ==, "a < b");
    g_assert_cmpuint(back->data[1]->n_missing, ==, 4);
    g_assert_cmpfloat(back->data[1]->mean, ==, 1);
    g_assert_cmpfloat(back->pixel_size.height, ==, 20);
    for (TslPlaceRecord record = 0; record < TSL_N_PLACEMENTS; record++)
        g_assert_true(band->placement[record]
                          ? g_bytes_equal(band->placement[record], back->placement[record])
                          : !back->placement[record]);
    g_assert_true(tsl_tiff_open(&file, &(TslInput){tsl_scratch_path("b.tif")}, NULL));
    g_assert_cmpint(tsl_tiff_short(file.tiff, TIFFTAG_SAMPLESPERPIXEL, 0), ==, 2);
    g_assert_true(TIFFLastDirectory(file.tiff));
}

static const char *write_packed(const char *scale)
{
    g_autofree char *items =
        g_strdup_printf("<GDALMetadata><Item name=\"OFFSET\" sample=\"0\" role=\"offset\">-1</Item>"
                        "<Item name=\"SCALE\" sample=\"0\" role=\"scale\">%s</Item></GDALMetadata>",
                        scale);
    TIFF *tiff = TIFFOpen(path(), "w");

    start_page(tiff, PHOTOMETRIC_MINISBLACK, NULL);
    tsl_tiff_set_private(tiff, 42112, TIFF_ASCII, items, strlen(items) + 1);
    tsl_tiff_set_private(tiff, 42113, TIFF_ASCII, "1", sizeof "1");
    end_page(tiff, 0, 2);
    TIFFClose(tiff);
    return path();
}

static void test_packed_band(void)
{
    g_autoptr(TslDataset) band = tsl_must_read(write_packed("0.25"), NULL);
    g_autoptr(TslDataset) stored = tsl_must_read(path(), &first_rules);
    g_autoptr(GError) error = NULL;

    g_assert_cmpfloat(tsl_value_at(band, 0, 5), ==, 0.25);
    g_assert_true(isnan(tsl_value_at(band, 0, 1)));
    g_assert_cmpfloat(tsl_value_at(stored, 0, 5), ==, 5);
    g_assert_null(tsl_read((const char *[]){write_packed("1e300"), NULL}, NULL, NULL, &error));
    g_assert_nonnull(strstr(error->message, "SCALE"));
}

static void assert_survives(const TslDataset *stack)
{
    g_autoptr(TslDataset) back = tsl_round_trip(stack, tsl_format_default(stack), "b.tif");

    g_assert_true(tsl_grid_equal(back->grid, stack->grid));
    g_assert_cmpuint(back->grid.slices.depth, ==, stack->grid.slices.depth);
    g_assert_cmpfloat_with_epsilon(back->grid.slices.spacing, stack->grid.slices.spacing, 1e-5);
    g_assert_cmpfloat(back->grid.slices.interval, ==, stack->grid.slices.interval);
    g_assert_cmpfloat_with_epsilon(back->pixel_size.width, stack->pixel_size.width, 1e-12);
    g_assert_cmpint(back->hyperstack, ==, stack->hyperstack);
    for (size_t i = 0; i < stack->n_data; i++) {
        tsl_assert_same_values(back->data[i], stack->data[i]);
        g_assert_cmpstr(back->data[i]->name, ==, stack->data[i]->name);
    }
}

static void test_imagej_stack(void)
{
    TIFF *tiff = TIFFOpen(path(), "w");

    for (int page = 0; page < 12; page++) {
        start_page(tiff, PHOTOMETRIC_MINISBLACK,
                   "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=micron\nspacing=1."
                   "5\nfinterval=4\n");
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
        end_page(tiff, page, 2);
    }
    TIFFClose(tiff);

    g_autoptr(TslDataset) stack = tsl_must_read(path(), NULL);
    g_autoptr(TslDataset) pages = tsl_must_read(path(), &(TslReadOptions){TSL_READ_AS_IMAGE});
    g_auto(TslTiffFile) file = {0};

    tsl_assert_size(stack, 2, 12, 3);
    assert_page(stack, 1, 4, 9);
    g_assert_cmpuint(stack->grid.slices.depth, ==, 3);
    g_assert_cmpfloat_with_epsilon(stack->grid.slices.spacing, 3, 1e-9);
    g_assert_cmpfloat(stack->grid.slices.interval, ==, 4);
    tsl_assert_size(pages, 12, 2, 3);
    tsl_channel_take_name(tsl_dataset_channel(stack, 0), "α-tubulin");
    assert_survives(stack);

    /* ImageJ reads on from the first plane. */
    g_assert_true(tsl_tiff_open(&file, &(TslInput){tsl_scratch_path("b.tif")}, NULL));
    for (uint64_t start = TIFFGetStrileOffset(file.tiff, 0); TIFFReadDirectory(file.tiff);)
        g_assert_cmpuint(TIFFGetStrileOffset(file.tiff, 0), ==, start += 6 * sizeof(float));
}

static void test_imagej_one_directory(void)
{
    static const uint8_t planes[] = {0, 1, 0, 2, 1, 0, 0, 4};
    TIFF *tiff = TIFFOpen(path(), "wb");

    start_page(tiff, PHOTOMETRIC_MINISBLACK, "ImageJ=1.54\nimages=2\nchannels=2\n");
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
    TIFFWriteRawStrip(tiff, 0, (void *)planes, sizeof planes);
    TIFFClose(tiff);

    g_autoptr(TslDataset) dataset = tsl_must_read(path(), NULL);

    tsl_assert_size(dataset, 2, 1, 2);
    g_assert_cmpfloat(tsl_value_at(dataset, 1, 0), ==, 256);
    tsl_assert_refused(
        write_pages(1, PHOTOMETRIC_MINISBLACK, "ImageJ=1.54\nimages=400\nchannels=400\n"), NULL,
        "cut short");
}

static void test_ome(void)
{
    g_autoptr(TslDataset) stack = tsl_must_read(
        write_pages(6, PHOTOMETRIC_MINISBLACK,
                    OME("DimensionOrder=\"XYZCT\" SizeC=\"2\" SizeZ=\"3\" SizeT=\"1\" "
                        "PhysicalSizeX=\"200\" PhysicalSizeXUnit=\"nm\" PhysicalSizeY=\"0.2\" "
                        "PhysicalSizeZ=\"1\"",
                        "<Channel Name=\"A &amp; B\"/><Channel Name=\"GFP\"/><TiffData/>")),
        NULL);
    g_autoptr(TslDataset) mapped = tsl_must_read(
        write_pages(2, PHOTOMETRIC_MINISBLACK,
                    OME("DimensionOrder=\"XYZCT\" SizeC=\"2\" SizeZ=\"1\" SizeT=\"1\"",
                        "<TiffData IFD=\"1\" FirstC=\"0\"/><TiffData IFD=\"0\" FirstC=\"1\"/>")),
        NULL);

    tsl_assert_size(stack, 2, 6, 3);
    assert_page(stack, 1, 1, 4);
    g_assert_cmpstr(stack->data[0]->name, ==, "A & B");
    g_assert_cmpfloat_with_epsilon(stack->grid.slices.spacing, 5, 1e-9);
    assert_survives(stack);
    assert_page(mapped, 0, 0, 1);
    tsl_assert_refused(write_pages(4, PHOTOMETRIC_MINISBLACK,
                                   OME("DimensionOrder=\"XYZCT\" SizeC=\"2\" SizeZ=\"3\"", "")),
                       NULL, "describes 6 pages but has 4");
}

static void test_tifffile(void)
{
    g_autoptr(TslDataset) stack = tsl_must_read(
        write_pages(6, PHOTOMETRIC_MINISBLACK, "{\"shape\": [2, 3, 2, 3], \"axes\": \"CZYX\"}"),
        NULL);
    g_autoptr(TslDataset) plain =
        tsl_must_read(write_pages(6, PHOTOMETRIC_MINISBLACK, "{\"shape\": [6, 2, 3]}"), NULL);

    tsl_assert_size(stack, 2, 6, 3);
    assert_page(stack, 1, 1, 4);
    tsl_assert_size(plain, 6, 2, 3);
}

/* The first pixel is transparent, and GDAL's mask hides the second. */
static void test_map_masks(void)
{
    TIFF *tiff = TIFFOpen(path(), "w");

    start_page(tiff, PHOTOMETRIC_MINISBLACK, NULL);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 2);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    tsl_tiff_set_private(tiff, 33922, TIFF_DOUBLE, (double[6]){0}, 6 * sizeof(double));
    TIFFWriteRawStrip(tiff, 0, (uint8_t[]){5, 0, 6, 255, 7, 255}, 6);
    TIFFWriteDirectory(tiff);
    start_page(tiff, PHOTOMETRIC_MASK, NULL);
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    TIFFWriteRawStrip(tiff, 0, (uint8_t[]){0xa0}, 1);
    TIFFClose(tiff);

    g_autoptr(TslDataset) map = tsl_must_read(path(), NULL);

    g_assert_cmpuint(map->data[0]->n_missing, ==, 2);
    g_assert_cmpfloat(map->data[0]->mean, ==, 7);
}

static void test_lsm(void)
{
    const struct {
        uint32_t words[10];
        double voxel[3];
    } info = {{0x0400494c, sizeof info, 3, 2, 2, 1, 2}, {1e-6, 1e-6, 4e-6}};
    TIFF *tiff = TIFFOpen(path(), "w");

    for (int page = 0; page < 4; page++) {
        start_page(tiff, PHOTOMETRIC_MINISBLACK, NULL);
        if (page == 0)
            tsl_tiff_set_private(tiff, 34412, TIFF_BYTE, &info, sizeof info);
        end_page(tiff, page, 2);
    }
    TIFFClose(tiff);

    g_autoptr(TslDataset) stack = tsl_must_read(path(), NULL);

    tsl_assert_size(stack, 1, 8, 3);
    g_assert_cmpuint(stack->grid.slices.depth, ==, 2);
    g_assert_cmpfloat_with_epsilon(stack->grid.slices.spacing, 4, 1e-9);
}

static void test_lsm_wavelengths(void)
{
    const uint32_t start = 4096;
    const uint32_t count = 2;
    const double ends[] = {417.8e-9, 427.8e-9, 427.8e-9, 437.8e-9};
    const uint32_t info[52] = {0x0400494c, sizeof info, 3, 2, 1, count, 1, [51] = start};
    TIFF *tiff = TIFFOpen(path(), "wl");

    for (int page = 0; page < 2; page++) {
        start_page(tiff, PHOTOMETRIC_MINISBLACK, NULL);
        if (page == 0)
            tsl_tiff_set_private(tiff, 34412, TIFF_BYTE, info, sizeof info);
        end_page(tiff, page, 2);
    }
    TIFFClose(tiff);

    g_autoptr(TslDataset) cut = tsl_must_read(path(), NULL);
    FILE *file = fopen(path(), "r+b");

    g_assert_cmpfloat(cut->data[0]->wavelength, ==, 0);
    g_assert_cmpint(fseek(file, start, SEEK_SET), ==, 0);
    g_assert_cmpuint(fwrite(&count, sizeof count, 1, file), ==, 1);
    g_assert_cmpuint(fwrite(ends, sizeof ends, 1, file), ==, 1);
    g_assert_cmpint(fclose(file), ==, 0);

    g_autoptr(TslDataset) scan = tsl_must_read(path(), NULL);

    g_assert_cmpfloat(scan->data[0]->wavelength, ==, 423);
    g_assert_cmpfloat(scan->data[1]->wavelength, ==, 433);
    g_assert_cmpstr(scan->wavelength_unit, ==, "nm");
}

static void test_plain_pages(void)
{
    const TslReadOptions as_stack = {TSL_READ_AS_STACK};
    g_autoptr(TslDataset) channels =
        tsl_must_read(write_pages(3, PHOTOMETRIC_MINISBLACK, NULL), NULL);
    g_autoptr(TslDataset) stack = tsl_must_read(path(), &as_stack);
    g_autoptr(GError) error = NULL;

    tsl_assert_size(channels, 3, 2, 3);
    tsl_assert_size(stack, 1, 6, 3);
    assert_page(stack, 0, 2, 2);
    g_assert_false(tsl_format_check(TSL_FORMAT_PNG, stack, &error));
    tsl_assert_failure(&error, "slices");
    tsl_assert_refused(write_pages(1, PHOTOMETRIC_MINISBLACK, NULL), &as_stack, "no slices");
}

/* Seeking each page from the first would take minutes. */
static void test_many_slices(void)
{
    const TslGrid grid = tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, 2, 2}, 10000, 1);
    g_autofree float *values = g_new(float, tsl_grid_sites(grid));

    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        values[site] = (float)site;

    g_autoptr(TslDataset) stack = tsl_make_dataset(grid, 1, values);
    const clock_t start = clock();
    g_autoptr(TslDataset) back = tsl_round_trip(stack, TSL_FORMAT_TIFF, "deep.tif");

    g_assert_cmpint((clock() - start) / CLOCKS_PER_SEC, <, 30);
    tsl_assert_same_values(back->data[0], stack->data[0]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/tiff-meaning/white-is-zero", test_white_is_zero);
    g_test_add_func("/tiff-meaning/display-table", test_display_table);
    g_test_add_func("/tiff-meaning/geotiff", test_geotiff);
    g_test_add_func("/tiff-meaning/imagej-stack", test_imagej_stack);
    g_test_add_func("/tiff-meaning/imagej-one-directory", test_imagej_one_directory);
    g_test_add_func("/tiff-meaning/ome", test_ome);
    g_test_add_func("/tiff-meaning/tifffile", test_tifffile);
    g_test_add_func("/tiff-meaning/packed-band", test_packed_band);
    g_test_add_func("/tiff-meaning/map-masks", test_map_masks);
    g_test_add_func("/tiff-meaning/lsm", test_lsm);
    g_test_add_func("/tiff-meaning/lsm-wavelengths", test_lsm_wavelengths);
    g_test_add_func("/tiff-meaning/plain-pages", test_plain_pages);
    g_test_add_func("/tiff-meaning/many-slices", test_many_slices);
    return g_test_run();
}
