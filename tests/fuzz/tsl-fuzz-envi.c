/* An input is the header, a NUL, then the raw values. */
#include <string.h>

#include "tsl-fuzz.h"

static bool feed(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, '\0', size);

    if (!end)
        return false;
    const size_t text_size = (size_t)(end - bytes);
    const size_t raw_size = size - text_size - 1;
    const char *header_path = tsl_fuzz_write("cube.hdr", bytes, text_size);
    const char *raw_path = tsl_fuzz_write("cube.img", end + 1, raw_size);
    g_autoptr(TslDataset) by_header =
        tsl_fuzz_read(tsl_read_envi_header, header_path, bytes, text_size, NULL);
    g_autoptr(TslDataset) by_raw =
        by_header ? tsl_fuzz_read(tsl_read_envi_raw, raw_path, end + 1, raw_size, NULL) : NULL;

    if (by_raw)
        tsl_fuzz_export(by_raw, TSL_FORMAT_TIFF);
    return by_raw != NULL;
}

static void add_seeds(GPtrArray *seeds)
{
    static const struct {
        const char *keys;
        int size;
    } cases[] = {
        {"data type = 1\ninterleave = bsq\nheader offset = 4\nband names = {a,\n b}\n", 16},
        {"data type = 2\ninterleave = bil\nbyte order = 1\ndata ignore value = 16192\n"
         "bbl = {1, 0}\n",
         24},
        {"data type = 4\r\ninterleave = BIP\r\nbyte order = 0\r\nwavelength = {400.5, 5e2}\r\n"
         "wavelength units = Nanometers\r\n",
         48},
        {"data type = 15\ninterleave = bsq\nbyte order = 0\n"
         "map info = {UTM, 1, 1, 5e5, 4e6, 30, 30, 11, North, units=Meters}\n",
         96},
        {"data type = 5\ninterleave = bip\nbyte order = 1\n; a comment\ndescription = {a = b}\n"
         "pixel size = {2, 2, units=Meters}\n",
         96},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GString *seed = g_string_new("ENVI\nsamples = 3\nlines = 2\nbands = 2\n");

        g_string_append(seed, cases[i].keys);
        g_string_append_c(seed, '\0');
        for (int byte = 0; byte < cases[i].size; byte++)
            g_string_append_c(seed, (char)(0x3f + byte % 3));
        tsl_fuzz_add_seed(seeds, seed);
    }
}

const TslFuzzTarget tsl_fuzz_envi = {"envi", feed, add_seeds};
