/* An input is the file. libtiff decompresses it, and Teasel lays out and unpacks the samples. */
#include <tiffio.h>

#include "tsl-fuzz.h"

#define TILE 16
#define MAX_BLOCK_SIZE 4096

typedef struct {
    const char *mode;
    int n_pages, n_samples, bits, format, photometric, compression;
    bool is_planar, is_tiled;
} Layout;

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset =
        tsl_fuzz_read(tsl_read_tiff, tsl_fuzz_write("input.tif", bytes, size), bytes, size, NULL);

    if (dataset)
        tsl_fuzz_export(dataset, TSL_FORMAT_TIFF);
    return dataset != NULL;
}

static void describe_page(TIFF *tiff, const Layout *layout)
{
    static const uint16_t palette[16] = {0, 1000, 65535};

    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 3);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, layout->is_tiled ? TILE + 1 : 5);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, layout->n_samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, layout->bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, layout->format);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, layout->photometric);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, layout->compression);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 layout->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
    TIFFSetField(tiff, TIFFTAG_PAGENAME, "band");
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION,
                 layout->bits == 12
                     ? "{\"shape\": [2, 1, 3, 5], \"axes\": \"ZCYX\"}"
                     : "unit=um\nwavelength=500\nwavelength_unit=nm\nvalue_unit=V\n");
    if (layout->photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, palette, palette, palette);
    if (layout->n_samples == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, layout->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                 layout->is_tiled ? TILE : 2);
    if (layout->is_tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
}

static void write_page(TIFF *tiff, const Layout *layout)
{
    uint8_t block[MAX_BLOCK_SIZE];

    describe_page(tiff, layout);
    const uint32_t n_blocks = layout->is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t index = 0; index < n_blocks; index++) {
        for (size_t byte = 0; byte < sizeof block; byte++)
            block[byte] = (uint8_t)(0x3f + byte % 3);
        if (layout->is_tiled)
            TIFFWriteEncodedTile(tiff, index, block, TIFFTileSize(tiff));
        else
            TIFFWriteEncodedStrip(tiff, index, block, TIFFStripSize(tiff));
    }
    g_assert_true(TIFFWriteDirectory(tiff));
}

/* A map, and a stack in each of the two descriptions, as Teasel writes them. */
static void add_described_seeds(GPtrArray *seeds)
{
    static const uint16_t keys[] = {1, 1, 0, 1, 1024, 0, 1, 2};
    static const double numbers[16] = {1, 2, 3, 4, 5, 6};
    static const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};

    for (TslHyperstack kind = TSL_HYPERSTACK_NONE; kind <= TSL_HYPERSTACK_OME; kind++) {
        const TslGrid grid =
            tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, 1, 2}, kind == TSL_HYPERSTACK_NONE ? 1 : 2, 1);
        g_autoptr(TslDataset) dataset = tsl_make_dataset(grid, 2, values);
        g_autoptr(GFile) file = g_file_new_for_path(tsl_scratch_path("seed.tif"));

        dataset->hyperstack = kind;
        dataset->pixel_size = tsl_pixel_size(TSL_PIXEL_METRES, 1e-6, 1e-6);
        dataset->placement[TSL_PLACEMENT_GEO_KEYS] = g_bytes_new(keys, sizeof keys);
        dataset->placement[TSL_PLACEMENT_GEO_MATRIX] = g_bytes_new(numbers, sizeof numbers);
        g_assert_true(
            tsl_export_dataset(dataset, TSL_FORMAT_TIFF, g_file_peek_path(file), NULL, NULL));
        g_ptr_array_add(seeds, g_file_load_bytes(file, NULL, NULL, NULL));
    }
}

static void add_seeds(GPtrArray *seeds)
{
    enum {
        GREY = PHOTOMETRIC_MINISBLACK,
        RAW = COMPRESSION_NONE
    };
    static const Layout layouts[] = {
        {"wl", 1, 1, 1, SAMPLEFORMAT_UINT, GREY, RAW, false, true},
        {"wl", 1, 1, 4, SAMPLEFORMAT_UINT, PHOTOMETRIC_PALETTE, RAW, false, false},
        {"wb", 1, 4, 8, SAMPLEFORMAT_UINT, PHOTOMETRIC_RGB, COMPRESSION_PACKBITS, false, false},
        {"wl", 2, 1, 12, SAMPLEFORMAT_INT, GREY, RAW, false, false},
        {"wb", 1, 3, 16, SAMPLEFORMAT_UINT, PHOTOMETRIC_RGB, COMPRESSION_LZW, true, true},
        {"wb", 1, 3, 24, SAMPLEFORMAT_INT, PHOTOMETRIC_RGB, RAW, true, false},
        {"wl8", 2, 1, 32, SAMPLEFORMAT_IEEEFP, GREY, COMPRESSION_ADOBE_DEFLATE, false, false},
        {"wb8", 1, 1, 64, SAMPLEFORMAT_IEEEFP, GREY, RAW, false, false},
    };
    const char *path = tsl_scratch_path("seed.tif");

    for (const Layout *layout = layouts; layout < layouts + G_N_ELEMENTS(layouts); layout++) {
        TIFF *tiff = TIFFOpen(path, layout->mode);
        char *bytes = NULL;
        size_t size = 0;

        for (int page = 0; page < layout->n_pages; page++)
            write_page(tiff, layout);
        TIFFClose(tiff);
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        g_ptr_array_add(seeds, g_bytes_new_take(bytes, size));
    }
    add_described_seeds(seeds);
}

const TslFuzzTarget tsl_fuzz_tiff = {"tiff", feed, add_seeds};
