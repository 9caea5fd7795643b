/* An input is a file, for the checks that Teasel makes before a library sees it: whether a sound
 * or a MAT file is whole, and what a file is that it does not read. */
#include "formats/mat/tsl-mat-check.h"
#include "formats/tsl-foreign.h"
#include "formats/tsl-sound-check.h"
#include "tsl-fuzz.h"

#define SEED(bytes)              \
    {                            \
        bytes, sizeof(bytes) - 1 \
    }

static bool feed(const uint8_t *bytes, size_t size)
{
    const TslInput input = {.bytes = bytes, .size = size, .options = &(TslReadOptions){0}};

    if (tsl_is_foreign(&input))
        g_assert_null(tsl_fuzz_read(tsl_refuse_foreign, "input", bytes, size, NULL));
#ifdef TSL_HAVE_MAT
    if (size > 0 && bytes[0] == 'M')
        return tsl_mat_check(&input, NULL);
#endif
    return tsl_is_mat_4(&input) ? tsl_mat_4_is_whole(&input) : !tsl_sound_is_cut_short(&input);
}

static void add_seeds(GPtrArray *seeds)
{
    static const struct {
        const char *bytes;
        gssize size;
    } files[] = {
        SEED("RIFF\0\0\0\0WAVEnote\1\0\0\0x\0data\2\0\0\0ab"),
        SEED("FORM\0\0\0\0AIFFSSND\0\0\0\2ab"),
        SEED("caff\0\1\0\0data\0\0\0\0\0\0\0\2ab"),
        SEED(".snd\0\0\0\14\0\0\0\2ab"),
        SEED("OggS\0\4--------------------\1\2ab"),
        SEED("\62\0\0\0\1\0\0\0\2\0\0\0\0\0\0\0\2\0\0\0x\0ab"),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        tsl_fuzz_add_seed(seeds, g_string_new_len(files[i].bytes, files[i].size));
#ifdef TSL_HAVE_MAT
    /* Version 5: the header's end, and a matrix with its flags, lengths, name and two bytes. */
    static const char end[] = "\0\1IM\16\0\0\0\60\0\0\0"
                              "\6\0\0\0\10\0\0\0\11\0\0\0\0\0\0\0"
                              "\5\0\0\0\10\0\0\0\1\0\0\0\2\0\0\0"
                              "\1\0\1\0x\0\0\0\2\0\2\0ab\0\0";
    GString *file = g_string_new(NULL);

    g_string_printf(file, "%-124s", "MATLAB 5.0 MAT-file");
    tsl_fuzz_add_seed(seeds, g_string_append_len(file, end, sizeof end - 1));
#endif
}

const TslFuzzTarget tsl_fuzz_framing = {"framing", feed, add_seeds};
