/* An input is a name, a line feed and a text: the value of a setting or of a step of the
 * preparation, a list of channels, or a file of electrodes, of spectra or of a start. What is
 * accepted is then used on a small recording or picture. */
#include <string.h>

#include "formats/tsl-electrodes.h"
#include "formats/tsl-selection.h"
#include "prepare/tsl-prepare.h"
#include "prepare/tsl-spectra.h"
#include "tsl-fuzz.h"

#define N_CHANNELS ((size_t)3)
#define SIDE ((size_t)8)

static TslDataset *make_dataset(TslKind kind)
{
    const size_t height = kind == TSL_KIND_IMAGE ? SIDE : 1;
    float values[N_CHANNELS * SIDE * SIDE];

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (float)(i * i % 7);

    TslDataset *dataset =
        tsl_make_dataset((TslGrid){kind, height, SIDE * SIDE / height}, N_CHANNELS, values);
    dataset->rate = kind == TSL_KIND_SIGNAL ? 128 : 0;
    return dataset;
}

/* Takes `made`, which may be NULL. */
static bool is_made(TslDataset *made)
{
    G_GNUC_UNUSED g_autoptr(TslDataset) taken = made;

    return made != NULL;
}

static bool prepare(TslPrepareStep step, const char *text, GError **error)
{
    g_autoptr(TslDataset) dataset = make_dataset(
        step == TSL_PREPARE_CROP || strchr(text, 'x') ? TSL_KIND_IMAGE : TSL_KIND_SIGNAL);
    TslPreparation preparation = {0};

    if (!tsl_preparation_parse(&preparation, step, text, error))
        return false;

    g_autofree char *again = tsl_preparation_format(&preparation, step);
    g_assert_true(tsl_preparation_parse(&preparation, step, again, NULL));
    preparation.mask = NULL; /* No other file is opened. */
    return is_made(tsl_prepare(dataset, &preparation, NULL, error));
}

static bool use(const char *name, const char *text, GError **error)
{
    g_autoptr(TslDataset) dataset = make_dataset(TSL_KIND_SIGNAL);
    TslSettings settings = tsl_settings_default();

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        if (g_str_equal(name, tsl_setting_info(id)->name))
            return tsl_settings_parse(&settings, id, text, error);
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        if (g_str_equal(name, tsl_prepare_step_info(step)->name))
            return prepare(step, text, error);
    if (g_str_equal(name, "channels"))
        return is_made(tsl_select_channels(dataset, text, NULL, error));

    const char *path =
        tsl_fuzz_write(g_str_equal(name, "locs") ? "input.locs" : "input.txt", text, strlen(text));
    if (g_str_equal(name, "spectra"))
        return is_made(tsl_read_spectra(dataset, path, NULL, error));
    return g_str_equal(name, "matrix") ? tsl_read_start(&settings, dataset, path, NULL, error)
                                       : tsl_place_electrodes(dataset, path, error);
}

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autofree char *input = g_utf8_make_valid(size > 0 ? (const char *)bytes : "", (gssize)size);
    g_auto(GStrv) parts = g_strsplit(input, "\n", 2);
    g_autoptr(GError) error = NULL;

    if (g_strv_length(parts) < 2)
        return false;

    const bool is_used = use(parts[0], parts[1], &error);
    tsl_fuzz_check_outcome(is_used, error);
    return is_used;
}

static void add_seeds(GPtrArray *seeds)
{
    static const char *const inputs[] = {
        "classes\n2,3,auto",
        "alpha\n0.8",
        "prior\ncgm",
        "start\n1,0;0.5,1",
        "crop\n4x4+1+2",
        "range\n0.1:0.4",
        "leave-out\n0:0.1,0.3:0.4",
        "leave-out\n2x2+0+0,1x3+4+4",
        "high-pass\n10",
        "notch\n50",
        "channels\na,#2-c",
        "locs\n1 -18 0.5 a.\n2 18 0.5 b\n3 0 0 c\n",
        "electrodes\nname,x,y,z\na,0,1,0\nb,1,0,0\nc,0.1,0.2\n",
        "spectra\nband,one,two\na,1,0\nb,0.5,0.5\nc,0,1\n",
        "matrix\n1,0\n0.5,0.5\n0,1\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        tsl_fuzz_add_seed(seeds, g_string_new(inputs[i]));
}

const TslFuzzTarget tsl_fuzz_options = {"options", feed, add_seeds};
