#include <tiffio.h>

#include "tsl-scratch.h"

#define TILE 16

static TIFF *create(const char *mode)
{
    return TIFFOpen(tsl_scratch_path("a.tif"), mode);
}

static void start_page(TIFF *tiff, uint32_t height, uint32_t width, int n_samples, int bits,
                       int format)
{
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, n_samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 n_samples >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
}

/* Raw, so that the bytes reach the file in the order given. */
static void end_page(TIFF *tiff, const void *bytes, size_t size)
{
    g_assert_cmpint(TIFFWriteRawStrip(tiff, 0, (void *)bytes, (tmsize_t)size), >, 0);
    g_assert_true(TIFFWriteDirectory(tiff));
}

static TslDataset *close_and_read(TIFF *tiff)
{
    TIFFClose(tiff);
    return tsl_must_read(tsl_scratch_path("a.tif"), NULL);
}

static void test_sample_types(void)
{
    static const struct {
        const char *mode;
        int bits, format;
        char bytes[16];
        double first, second;
    } cases[] = {
        {"wl", 1, SAMPLEFORMAT_UINT, "\x40", 0, 1},
        {"wl", 4, SAMPLEFORMAT_INT, "\x7e", 7, -2},
        {"wl", 12, SAMPLEFORMAT_UINT, "\xab\xcd\xef", 0xabc, 0xdef},
        {"wb", 16, SAMPLEFORMAT_INT, "\xff\xfe\x01\x00", -2, 256},
        {"wb", 24, SAMPLEFORMAT_UINT, "\x01\x02\x03\x00\x00\x01", 0x010203, 1},
        {"wl", 24, SAMPLEFORMAT_INT, "\x01\x02\x03\xfe\xff\xff", 0x030201, -2},
        {"wb", 32, SAMPLEFORMAT_UINT, "\xff\xff\xff\xfe\xff\xff\xff\xff", 4294967294, 4294967295},
        {"wb", 16, SAMPLEFORMAT_IEEEFP, "\xc1\x00\x3c\x00", -2.5, 1},
        {"wb8", 32, SAMPLEFORMAT_IEEEFP, "\x3f\xc0", 1.5, 0},
        {"wb8", 64, SAMPLEFORMAT_IEEEFP, "\xbf\xf8", -1.5, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TIFF *tiff = create(cases[i].mode);

        start_page(tiff, 1, 2, 1, cases[i].bits, cases[i].format);
        end_page(tiff, cases[i].bytes, (size_t)(2 * cases[i].bits + 7) / 8);
        g_autoptr(TslDataset) dataset = close_and_read(tiff);
        g_assert_cmpfloat(tsl_value_at(dataset, 0, 0), ==, cases[i].first);
        g_assert_cmpfloat(tsl_value_at(dataset, 0, 1), ==, cases[i].second);
    }
}

static void test_planar_tiles(void)
{
    const uint32_t height = TILE + 3;
    const uint32_t width = TILE + 5;
    TIFF *tiff = create("w");
    uint16_t tile[TILE * TILE];

    start_page(tiff, height, width, 3, 16, SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    for (uint32_t index = 0; index < TIFFNumberOfTiles(tiff); index++) {
        const uint32_t corner = index / 2 % 2 * TILE * width + index % 2 * TILE;

        for (uint32_t i = 0; i < TILE * TILE; i++)
            tile[i] = (uint16_t)(index / 4 * 1000 + corner + i / TILE * width + i % TILE);
        TIFFWriteEncodedTile(tiff, index, tile, sizeof tile);
    }
    g_autoptr(TslDataset) dataset = close_and_read(tiff);

    tsl_assert_size(dataset, 3, height, width);
    for (size_t channel = 0; channel < 3; channel++)
        for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
            g_assert_cmpfloat(tsl_value_at(dataset, channel, site), ==, channel * 1000 + site);
}

static void test_palette_and_alpha(void)
{
    TIFF *tiff = create("w");

    start_page(tiff, 1, 2, 1, 1, SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, (uint16_t[]){100, 400}, (uint16_t[]){200, 500},
                 (uint16_t[]){300, 600});
    end_page(tiff, "\x40", 1);
    start_page(tiff, 1, 2, 4, 8, SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    end_page(tiff, "\1\2\3\4\5\6\7\10", 8);
    g_autoptr(TslDataset) dataset = close_and_read(tiff);

    tsl_assert_size(dataset, 6, 1, 2);
    for (size_t colour = 0; colour < 3; colour++)
        g_assert_cmpfloat(tsl_value_at(dataset, colour, 1), ==, 400 + 100 * colour);
    g_assert_cmpint(tsl_channel_at(dataset, 6)->role, ==, TSL_ROLE_ALPHA);
}

/* Two pages with a smaller one between them. */
static TIFF *write_stack(uint32_t type_of_smaller)
{
    TIFF *tiff = create("w");

    for (size_t page = 0; page < 3; page++) {
        start_page(tiff, page == 1 ? 1 : 2, 2, 1, 8, SAMPLEFORMAT_UINT);
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page == 1 ? type_of_smaller : 0);
        end_page(tiff, &"\1\2\3\4\5\6"[page], page == 1 ? 2 : 4);
    }
    return tiff;
}

static void test_pages(void)
{
    g_autoptr(TslDataset) dataset = close_and_read(write_stack(FILETYPE_REDUCEDIMAGE));

    tsl_assert_size(dataset, 2, 2, 2);
    g_assert_cmpfloat(tsl_value_at(dataset, 1, 3), ==, 6);
    /* The last four bytes only say that no page follows. */
    tsl_assert_cuts_refused(tsl_scratch_path("a.tif"), 4);

    TIFFClose(write_stack(0));
    tsl_assert_refused(tsl_scratch_path("a.tif"), NULL, "2 × 2 pixels and 2 × 1 pixels");
}

static void test_false_sizes(void)
{
    static const struct {
        uint32_t side;
        const char *cause;
    } cases[] = {{1000, "cut short"}, {2000000, "limit"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TIFF *tiff = create("w");

        start_page(tiff, cases[i].side, cases[i].side, 1, 8, SAMPLEFORMAT_UINT);
        end_page(tiff, "\1\2\3\4", 4);
        TIFFClose(tiff);
        tsl_assert_refused(tsl_scratch_path("a.tif"), NULL, cases[i].cause);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/tiff/sample-types", test_sample_types);
    g_test_add_func("/tiff/planar-tiles", test_planar_tiles);
    g_test_add_func("/tiff/palette-and-alpha", test_palette_and_alpha);
    g_test_add_func("/tiff/pages", test_pages);
    g_test_add_func("/tiff/false-sizes", test_false_sizes);
    return g_test_run();
}
