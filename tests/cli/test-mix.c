/* teasel-cli mix */
#include <math.h>

#include "tsl-run-cli.h"

static void test_mix(void)
{
    tsl_expect("mix --list", 0, "laplace");
    tsl_expect("mix star rings --size 64 --mixing 1,0.5/-0.25,1/2,2 --format npy -o m", 0,
               "3 channels of 64 × 64 pixels");
    tsl_assert_folder(
        tsl_scratch_path("m"),
        "mixture.npy mixture.recipe true-labels.npy true-mixing.csv true-sources.npy");

    g_autoptr(TslDataset) mixture =
        tsl_read((const char *[]){tsl_scratch_path("m/mixture.npy"), NULL}, NULL, NULL, NULL);
    g_autoptr(TslDataset) truth =
        tsl_read((const char *[]){tsl_scratch_path("m/true-sources.npy"), NULL}, NULL, NULL, NULL);
    for (size_t site = 0; site < tsl_grid_sites(truth->grid); site++)
        g_assert_cmpfloat_with_epsilon(
            tsl_value_at(mixture, 1, site),
            tsl_value_at(truth, 1, site) - tsl_value_at(truth, 0, site) / 4, 1e-5);

    tsl_expect("mix flute bass bells --channels 2 -o m", 1, "--force");
    tsl_expect("mix flute bass bells --channels 2 -o m --force", 0, "2 channels of 40000 samples");
    tsl_assert_folder(tsl_scratch_path("m"),
                      "mixture.recipe mixture.wav true-mixing.csv true-sources.wav");
    tsl_expect("mix m/true-sources.wav sine -o m --force", 1, "is an input");
}

static void test_room(void)
{
    tsl_expect("mix low-voice high-voice --echo 0.15 -o m", 0, "2 channels");

    g_autoptr(JsonObject) summary = tsl_run_for_json(
        "separate m/mixture.wav --format npy -o first --save-project room.teasel --json");
    g_assert_cmpstr(json_object_get_string_member(summary, "method"), ==, "convolutive");
    g_assert_true(json_object_has_member(summary, "room"));
    tsl_assert_folder(tsl_scratch_path("first"), "sources.npy summary.json");
    tsl_expect("run room.teasel --saved --format npy --remove 1 -o saved", 0, "2 sources");
    tsl_expect("apply room.teasel m/mixture.wav --format npy --remove 1 -o applied", 0,
               "2 sources");

    g_autoptr(TslDataset) saved = tsl_must_read(tsl_scratch_path("saved/cleaned.npy"), NULL);
    g_autoptr(TslDataset) applied = tsl_must_read(tsl_scratch_path("applied/cleaned.npy"), NULL);
    tsl_assert_same_values(applied->data[1], saved->data[1]);
}

static void test_misaligned_pair(void)
{
    tsl_expect("mix star rings --size 128 --noise 0.05 --misalignment 3 -o m", 0, "2 channels");

    g_autoptr(JsonObject) summary = tsl_run_for_json("separate m/mixture.recipe -o r --json");
    JsonObject *shift = tsl_json_item(summary, "shifts", 1);
    g_assert_cmpfloat_with_epsilon(hypot(json_object_get_double_member(shift, "right"),
                                         json_object_get_double_member(shift, "down")),
                                   3, 0.1);
    g_assert_cmpfloat(json_object_get_double_member(summary, "angle"), <, 1);
}

static void test_mix_misuse(void)
{
    tsl_expect("mix -o m", 2, "--list");
    tsl_expect("mix star rings", 2, "--output");
    tsl_expect("mix star teapot -o m", 2, "no built-in source “teapot”");
    tsl_expect("mix star flute -o m", 2, "pictures cannot be mixed");
    tsl_expect("mix star rings --mixing 1,2/3 -o m", 2, "--mixing takes");
    tsl_expect("mix star rings --mixing 1,2/3,4 --channels 3 -o m", 2, "a row for each");
    tsl_expect("mix star rings --noise -1 -o m", 2, "--noise takes");
    tsl_expect("mix star rings --echo 0.2 -o m", 2, "Only sounds");
    tsl_expect("mix flute bass --misalignment 2 -o m", 2, "Only pictures");
    tsl_expect("mix star rings --channels 17 -o m", 2, "from 1 to 16");
    tsl_expect("mix star rings --format wav -o m", 2, "WAV is for signals");
    tsl_expect("mix star gone.png -o m", 1, "gone.png");
    tsl_assert_folder(tsl_scratch_path(""), "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/mix/files", test_mix);
    g_test_add_func("/mix/room", test_room);
    g_test_add_func("/mix/misaligned", test_misaligned_pair);
    g_test_add_func("/mix/misuse", test_mix_misuse);
    return g_test_run();
}
