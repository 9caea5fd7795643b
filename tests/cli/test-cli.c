/* The commands that read and separate, from their arguments to their files. */
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#include "formats/tsl-write.h"
#include "settings/tsl-settings.h"
#include "tsl-run-cli.h"

#define SIDE ((size_t)48)
#define N_SITES (SIDE * SIDE)
#define NPY_RESULTS "labels.npy mixing.npy sources.npy summary.json"

/* Stripes, upright in one source and level in the other. */
static float get_source(size_t source, size_t site)
{
    return (source == 0 ? site % SIDE / 8 : site / SIDE / 6) % 2 ? 1 : -1;
}

/* One mixture, as mix.npy, mix.csv, left.png with right.png, and left.wav with right.wav. */
static void write_inputs(void)
{
    const TslGrid grid = {TSL_KIND_IMAGE, SIDE, SIDE};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float channels[2][N_SITES];

    for (size_t i = 0; i < 2; i++) {
        for (size_t site = 0; site < N_SITES; site++)
            channels[i][site] = get_source(i, site) + 0.5F * get_source(1 - i, site) +
                                (float)g_rand_double_range(random, -0.1, 0.1);
        g_assert_true(tsl_write_png_values(tsl_scratch_path(i ? "right.png" : "left.png"), grid,
                                           channels[i], NULL, NULL));
        g_assert_true(tsl_write_wav(tsl_scratch_path(i ? "right.wav" : "left.wav"), channels[i],
                                    N_SITES, 8000, NULL, NULL));
    }
    const TslStack stack = {TSL_ELEMENT_FLOAT, grid, 2, (const void *[]){channels[0], channels[1]}};
    const TslColumn columns[] = {{"a", TSL_ELEMENT_FLOAT, .values = channels[0]},
                                 {"b", TSL_ELEMENT_FLOAT, .values = channels[1]}};
    g_assert_true(tsl_write_npy(tsl_scratch_path("mix.npy"), &stack, NULL, NULL));
    g_assert_true(tsl_write_csv(tsl_scratch_path("mix.csv"), columns, 2, N_SITES, NULL, NULL));
}

/* Each true source must correlate closely with one of those that were found. */
static void assert_separated(const char *first, const char *second)
{
    const char *paths[] = {tsl_scratch_path(first), second ? tsl_scratch_path(second) : NULL, NULL};
    g_autoptr(TslDataset) found = tsl_read(paths, NULL, NULL, NULL);

    g_assert_nonnull(found);
    g_assert_cmpuint(found->n_data, ==, 2);
    for (size_t source = 0; source < 2; source++) {
        double best = 0;

        for (size_t i = 0; i < 2; i++) {
            double sum = 0;
            for (size_t site = 0; site < N_SITES; site++)
                sum += tsl_value_at(found, i, site) * (double)get_source(source, site);
            best = fmax(best, fabs(sum) / N_SITES / found->data[i]->deviation);
        }
        g_assert_cmpfloat(best, >, 0.99);
    }
}

static void test_help(void)
{
    tsl_expect("--version", 0, TSL_VERSION);
    tsl_expect("--help", 0, "separate");
    tsl_expect("info --help", 0, "--channel-axis");
    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++)
        tsl_expect("separate --help", 0, tsl_setting_info(id)->name);
}

static void test_wrong_usage(void)
{
    write_inputs();
    tsl_expect("unmix", 2, "“unmix” is not a command");
    tsl_expect("info", 2, "input file");
    tsl_expect("info mix.npy --as movie", 2, "--as takes");
    tsl_expect("info mix.npy --channel-axis -1", 2, "--channel-axis takes");
    tsl_expect("separate mix.npy", 2, "--output");
    tsl_expect("separate mix.npy -o out --colour", 2, "--colour");
    tsl_expect("separate mix.npy -o out --classes 99", 2, "--classes takes");
    tsl_expect("separate mix.npy -o out --sources 2 --classes 2,2,2", 2, "lists 3");
    tsl_expect("separate mix.npy -o out --format doc", 2, "--format takes");
    tsl_expect("separate mix.npy -o out --format wav", 2, "sample rate");
    tsl_expect("separate mix.csv -o out --format png", 2, "for images");
    tsl_expect("separate mix.csv -o out --format tiff", 2, "for images");
    tsl_expect("separate mix.csv -o out --format edf", 2, "sample rate");
    tsl_expect("separate mix.csv -o out --remove 0", 2, "--remove takes");
    tsl_expect("separate mix.csv -o out --sources 2 --keep 3", 2, "from 1 to 2");
    tsl_expect("info mix.csv --exclude c", 2, "no data channel “c”");
    tsl_expect("info mix.csv --shape 48", 2, "--shape takes");
    g_assert_false(g_file_test(tsl_scratch_path("out"), G_FILE_TEST_EXISTS));
}

static void test_bad_input(void)
{
    tsl_scratch_write("one.csv", "a,b\n1,2\n", -1);
    tsl_expect("separate absent.png -o out", 1, "absent.png: No such file");
    tsl_expect("separate one.csv -o out", 1, "one.csv");
    tsl_expect("separate one.csv -o one.csv", 1, "one.csv cannot be written");
    tsl_assert_folder(tsl_scratch_path(""), "one.csv");
}

static void test_info(void)
{
    tsl_scratch_write("a.csv", "time,\"<\"\"&\\\",note\n0,1,x\n0.5,,y\n1,4,z\n", -1);
    g_autoptr(JsonObject) info = tsl_run_for_json("info a.csv --json");
    JsonObject *lead = tsl_json_item(info, "channels", 1);

    g_assert_cmpstr(json_object_get_string_member(info, "kind"), ==, "signal");
    g_assert_cmpfloat(json_object_get_double_member(info, "rate"), ==, 2);
    g_assert_cmpstr(json_object_get_string_member(lead, "name"), ==, "<\"&\\");
    g_assert_cmpfloat(json_object_get_double_member(lead, "mean"), ==, 2.5);
    g_assert_cmpint(json_object_get_int_member(lead, "missing"), ==, 1);
    g_assert_true(json_object_get_null_member(tsl_json_item(info, "channels", 2), "mean"));
    tsl_expect("info a.csv", 0, "1 data channel of 3 samples at 2 Hz");
}

static void test_npy_and_summary(void)
{
    write_inputs();
    g_autoptr(JsonObject) summary = tsl_run_for_json("separate mix.npy -o out --classes 2 --json");
    JsonObject *settings = json_object_get_object_member(summary, "settings");
    JsonObject *class = tsl_json_item(tsl_json_item(summary, "sources", 1), "classes", 1);

    tsl_assert_folder(tsl_scratch_path("out"), NPY_RESULTS);
    assert_separated("out/sources.npy", NULL);
    g_assert_cmpint(json_object_get_int_member(settings, "sources"), ==, 2);
    g_assert_cmpstr(json_object_get_string_member(summary, "status"), ==, "converged");
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(class, "share"), 0.5, 0.01);

    const TslReadOptions by_row = {.has_channel_axis = true};
    g_autoptr(TslDataset) mixing = tsl_must_read(tsl_scratch_path("out/mixing.npy"), &by_row);
    g_assert_cmpfloat_with_epsilon(
        fabs(tsl_value_at(mixing, 0, 0)) + fabs(tsl_value_at(mixing, 0, 1)), 1.5, 0.02);
}

static void test_default_formats(void)
{
    write_inputs();
    tsl_expect("separate left.png right.png -o png --classes 2", 0, "2 sources");
    tsl_assert_folder(
        tsl_scratch_path("png"),
        "labels-1.png labels-2.png mixing.csv source-1.png source-2.png summary.json");
    assert_separated("png/source-1.png", "png/source-2.png");

    tsl_expect("separate left.wav right.wav -o wav --classes 2", 0, "2 sources");
    assert_separated("wav/source-1.wav", "wav/source-2.wav");

    tsl_expect("separate mix.csv -o csv --estimator fastica", 0, "2 sources");
    tsl_assert_folder(tsl_scratch_path("csv"), "mixing.csv sources.csv summary.json");
    assert_separated("csv/sources.csv", NULL);
}

static void test_remove_and_keep(void)
{
    write_inputs();
    tsl_expect(
        "separate left.wav right.wav -o out --sources 2 --remove 1 --keep 1 --residual --format "
        "edf",
        0, "2 sources");
    g_autoptr(TslDataset) cleaned = tsl_must_read(tsl_scratch_path("out/cleaned.edf"), NULL);
    g_autoptr(TslDataset) kept = tsl_must_read(tsl_scratch_path("out/kept.edf"), NULL);
    g_autoptr(TslDataset) residual = tsl_must_read(tsl_scratch_path("out/residual.edf"), NULL);
    g_autoptr(TslDataset) left = tsl_must_read(tsl_scratch_path("left.wav"), NULL);

    assert_separated("out/sources.edf", NULL);
    g_assert_cmpstr(cleaned->data[0]->name, ==, "left");
    g_assert_cmpfloat(cleaned->rate, ==, 8000);
    g_assert_cmpfloat(kept->data[0]->deviation, >, 0.2);
    g_assert_cmpfloat(residual->data[0]->deviation, <, 0.1);
    /* Both hold the channel's offset, which is about its mean. */
    for (size_t site = 0; site < N_SITES; site++)
        g_assert_cmpfloat_with_epsilon(tsl_value_at(cleaned, 0, site) + tsl_value_at(kept, 0, site),
                                       tsl_value_at(left, 0, site) + left->data[0]->mean, 0.01);
}

static void test_channels_off(void)
{
    write_inputs();
    g_autoptr(JsonObject) info = tsl_run_for_json("info mix.npy left.png --exclude left --json");
    g_assert_true(json_object_get_boolean_member(tsl_json_item(info, "channels", 2), "off"));
    g_assert_cmpint(json_object_get_int_member(info, "rank"), ==, 2);

    tsl_expect(
        "separate mix.npy left.png -o out --channels 1-2 --sources 2 --remove 1,2 --format tiff", 0,
        "2 sources");
    g_autoptr(TslDataset) cleaned = tsl_must_read(tsl_scratch_path("out/cleaned.tif"), NULL);
    g_autoptr(TslDataset) left = tsl_must_read(tsl_scratch_path("left.png"), NULL);
    assert_separated("out/sources.tif", NULL);
    g_assert_cmpfloat(cleaned->data[0]->deviation, <, 0.1);
    tsl_assert_same_values(cleaned->data[2], left->data[0]);
}

static void test_switches_and_choices(void)
{
    write_inputs();
    g_autoptr(JsonObject) summary =
        tsl_run_for_json("separate mix.npy -o out --prior cgm --textbook --iterations 3 --json");
    JsonObject *settings = json_object_get_object_member(summary, "settings");

    g_assert_true(json_object_get_boolean_member(settings, "textbook"));
    g_assert_true(json_object_has_member(tsl_json_item(summary, "trials", 0), "score"));

    g_autoptr(GSubprocess) process = tsl_start_cli("separate mix.npy -o auto", NULL);
    g_autofree char *told = NULL;
    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, NULL, &told, NULL));
    tsl_assert_contains(told, "chose sources 2; prior ");
    tsl_assert_contains(told, "runner-up");
}

static void test_uncertainty(void)
{
    write_inputs();
    g_autoptr(JsonObject) summary =
        tsl_run_for_json("separate mix.npy -o out --prior igm --classes 2 --domain values "
                         "--estimator laplace --uncertainty --format tiff --json");
    g_autoptr(TslDataset) deviations = tsl_must_read(tsl_scratch_path("out/deviations.tif"), NULL);

    tsl_assert_folder(
        tsl_scratch_path("out"),
        "deviations.tif entropies.tif labels.tif mixing.csv sources.tif summary.json");
    g_assert_cmpfloat(deviations->data[1]->min, >, 0);
    g_assert_cmpfloat(deviations->data[1]->mean, <, 0.2);
    g_assert_true(
        json_object_has_member(tsl_json_item(summary, "channels", 1), "mixing_intervals"));
    g_assert_false(json_object_get_null_member(summary, "log_evidence"));

    tsl_expect("separate mix.npy -o out --force --prior gauss-markov --iterations 3", 0, "out");
    tsl_assert_folder(tsl_scratch_path("out"), "contours.npy " NPY_RESULTS);
    tsl_expect("separate left.wav right.wav -o out --force --prior student --domain time-frequency",
               0, "out");
    tsl_assert_folder(tsl_scratch_path("out"), "mixing.csv source-1.wav source-2.wav summary.json");
    tsl_expect("separate left.wav right.wav -o out --force --prior student --domain time-frequency "
               "--format npy",
               0, "out");
    tsl_assert_folder(tsl_scratch_path("out"),
                      "mixing.npy sources.npy summary.json variances-time-frequency.npy");
}

static void test_fit_on_a_copy(void)
{
    write_inputs();
    tsl_expect("separate mix.npy -o crop --crop 32x30+4+2 --prior cgm --classes 2", 0, "2 sources");
    tsl_assert_folder(tsl_scratch_path("crop"), NPY_RESULTS);
    assert_separated("crop/sources.npy", NULL);
    tsl_expect(
        "separate left.wav right.wav -o filtered --high-pass 2 --notch 50 --estimator fastica", 0,
        "2 sources");
    assert_separated("filtered/source-1.wav", "filtered/source-2.wav");
    tsl_expect("separate mix.npy -o out --crop 64x64+0+0", 2, "reaches outside");
    tsl_expect("separate mix.npy -o out --mask absent.png", 1, "absent.png");
}

static void test_preset(void)
{
    write_inputs();
    tsl_expect("separate left.png -o page --preset ink", 0, "1 source");
    g_assert_true(g_file_test(tsl_scratch_path("page/ink.png"), G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test(tsl_scratch_path("page/cleaned.png"), G_FILE_TEST_EXISTS));
    tsl_expect("separate mix.npy -o out --sources 2 --no-paper --preset ink", 0, "2 sources");
    tsl_expect("separate mix.csv -o other --preset ink", 2, "is for images");
    tsl_expect("separate mix.csv -o other --preset tea", 2, "none, eeg, ink");
}

/* The stripes cross in four kinds of patch, of which the first two are named alike. */
static void test_strokes(void)
{
    static const size_t corners[] = {0, 8, 6 * SIDE, 6 * SIDE + 8};
    float strokes[N_SITES] = {0};
    const TslStack stack = {
        TSL_ELEMENT_FLOAT, {TSL_KIND_IMAGE, SIDE, SIDE}, 1, (const void *[]){strokes}};

    write_inputs();
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(corners); i++)
        strokes[corners[i / 4] + 2 * SIDE + 2 + i % 4] = (float)(4 - (i >> 2));
    g_assert_true(tsl_write_npy(tsl_scratch_path("strokes.npy"), &stack, NULL, NULL));
    tsl_expect("separate mix.npy -o out --preset segment --classes 4 --strokes strokes.npy "
               "--class-names a,a,b,c",
               0, "2 sources");

    g_autoptr(TslDataset) labels = tsl_must_read(tsl_scratch_path("out/labels.npy"), NULL);
    g_autofree char *table = tsl_scratch_load(tsl_scratch_path("out/classes.csv"));

    for (size_t k = 0; k < G_N_ELEMENTS(corners); k++)
        g_assert_cmpfloat(tsl_value_at(labels, 0, corners[k] + 12 * SIDE + 16), ==,
                          k < 2 ? 3 - (double)k : 0);
    tsl_assert_contains(table, ",1152,");
    tsl_expect("separate mix.npy -o other --preset segment --strokes mix.csv", 2, "The strokes in");
}

/* A saved result is cleaned as the run's own was. */
static void test_glitch_in_a_project(void)
{
    write_inputs();
    g_autofree char *table = tsl_scratch_load(tsl_scratch_path("mix.csv"));
    g_autofree char *spoilt = g_strconcat(table, "9000,0.5\n", NULL);

    tsl_scratch_write("spike.csv", spoilt, -1);
    tsl_expect("separate spike.csv -o out --sources 2 --save-project p.teasel", 0, "2 sources");
    tsl_expect("run p.teasel --saved --remove 1 -o kept", 0, "2 sources");
    tsl_expect("run p.teasel --saved --repair -o mended", 0, "2 sources");

    g_autoptr(TslDataset) kept = tsl_must_read(tsl_scratch_path("kept/cleaned.csv"), NULL);
    g_autoptr(TslDataset) mended = tsl_must_read(tsl_scratch_path("mended/cleaned.csv"), NULL);
    g_assert_cmpfloat_with_epsilon(tsl_value_at(kept, 0, N_SITES), 9000, 1e-3);
    g_assert_cmpfloat(fabs(tsl_value_at(mended, 0, N_SITES)), <, 2);
}

static void test_spectra(void)
{
    write_inputs();
    tsl_scratch_write("known.csv", "channel,upright\nb,0.5\na,1\n", -1);
    tsl_expect("separate mix.csv -o out --spectra known.csv --sources 2", 0, "2 sources");
    g_autofree char *mixing = tsl_scratch_load(tsl_scratch_path("out/mixing.csv"));
    tsl_assert_contains(mixing, "channel,upright,source-2");
    tsl_expect("separate mix.npy -o other --spectra known.csv", 1, "known.csv: It has no row");
}

static void assert_same_text(const char *first, const char *second)
{
    g_autofree char *text = tsl_scratch_load(tsl_scratch_path(first));
    g_autofree char *other = tsl_scratch_load(tsl_scratch_path(second));

    g_assert_true(g_str_equal(text, other));
}

static void test_projects(void)
{
    write_inputs();
    tsl_expect("separate mix.csv -o out --remove 2 --save-project out/a.teasel", 0, "out");
    tsl_expect("separate mix.csv -o new --save-project out/a.teasel", 1, "--force");
    tsl_expect("separate mix.csv -o new --force --save-project mix.csv", 1, "is an input");
    tsl_expect("run out/a.teasel -o again", 0, "2 sources");
    assert_same_text("again/summary.json", "out/summary.json");
    assert_same_text("again/cleaned.csv", "out/cleaned.csv");

    g_assert_cmpint(g_rename(tsl_scratch_path("mix.csv"), tsl_scratch_path("moved.csv")), ==, 0);
    tsl_expect("run out/a.teasel -o saved --saved", 1, "mix.csv, which has been moved");
    tsl_expect("run out/a.teasel moved.csv -o saved --saved", 0, "2 sources");
    assert_same_text("saved/sources.csv", "out/sources.csv");

    tsl_expect("apply out/a.teasel moved.csv -o applied --keep 1", 0, "2 sources");
    assert_separated("applied/sources.csv", NULL);
    g_assert_true(g_file_test(tsl_scratch_path("applied/cleaned.csv"), G_FILE_TEST_EXISTS));
    tsl_expect("apply out/a.teasel mix.npy -o new", 1, "is for signals");
    tsl_expect("apply out/a.teasel left.wav -o new", 1, "left.wav");
    tsl_expect("apply out/a.teasel -o new", 2, "input file");
    tsl_expect("run moved.csv -o new", 1, "not a Teasel project");
    g_assert_false(g_file_test(tsl_scratch_path("new"), G_FILE_TEST_EXISTS));
}

static void test_batch(void)
{
    write_inputs();
    tsl_expect("separate mix.csv -o out --remove 2 --save-project a.teasel", 0, "out");
    tsl_expect("apply a.teasel mix.csv -o one", 0, "one");

    g_autofree char *table = tsl_scratch_load(tsl_scratch_path("mix.csv"));
    g_assert_true(g_file_set_contents(tsl_scratch_path("out/out.csv"), table, -1, NULL));
    g_assert_true(g_file_set_contents(tsl_scratch_path("out/mix.csv"), table, -1, NULL));
    tsl_expect("apply a.teasel --each mix.csv left.png gone.csv out/mix.csv out/out.csv -o . "
               "--figure f.svg",
               1, "2 of 5 failed: left.png, gone.csv.");
    assert_same_text("mix/cleaned.csv", "one/cleaned.csv");
    assert_same_text("mix-2/cleaned.csv", "one/cleaned.csv");
    assert_same_text("out-2/cleaned.csv", "one/cleaned.csv"); /* "out" holds inputs */
    g_assert_true(g_file_test(tsl_scratch_path("mix-2/f.svg"), G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test(tsl_scratch_path("left"), G_FILE_TEST_EXISTS));
    tsl_expect("apply a.teasel --each mix.csv -o .", 1, "already holds results");

    tsl_expect("separate left.png right.png -o pair --save-project b.teasel", 0, "pair");
    tsl_expect("apply b.teasel --each left.png right.png right.png left.png -o pairs", 0,
               "pairs/right");
}

static void test_figures(void)
{
    write_inputs();
    tsl_expect("separate mix.npy -o out --figure a.png --figure a.pdf --save-project a.teasel", 0,
               "out");
    g_autoptr(TslDataset) picture = tsl_must_read(tsl_scratch_path("a.png"), NULL);
    g_autofree char *pdf = tsl_scratch_load(tsl_scratch_path("a.pdf"));
    g_assert_cmpfloat(picture->data[0]->deviation, >, 10);
    g_assert_true(g_str_has_prefix(pdf, "%PDF"));

    tsl_expect("run a.teasel --saved -o saved --figure saved/a.svg", 0, "saved");
    tsl_expect("apply a.teasel left.png right.png -o applied --figure applied/a.svg", 0, "applied");
    g_autofree char *svg = tsl_scratch_load(tsl_scratch_path("applied/a.svg"));
    tsl_assert_contains(svg, "</svg>");
    tsl_expect("run a.teasel --saved -o column --figure c.svg --figure-width 85mm --figure-type 9 "
               "--figure-sources 2",
               0, "column");
    g_autofree char *column = tsl_scratch_load(tsl_scratch_path("c.svg"));
    tsl_assert_contains(column, "width=\"240.944");
    tsl_assert_contains(column, "matrix(0.75 ");
    g_assert_null(strstr(column, ">Source 1<"));
    tsl_expect("separate mix.npy -o new --figure c.svg --figure-width 85km", 2,
               "--figure-width takes");
    tsl_expect("separate mix.npy -o new --figure c.svg --figure-type nan", 2,
               "--figure-type takes");
    tsl_expect("separate mix.npy -o new --figure a.doc", 2, "--figure takes");
    tsl_expect("separate left.png right.png -o new --force --figure left.png", 1, "is an input");
}

static void test_companion(void)
{
    static const char header[] = "ENVI\nsamples = 2\nlines = 2\nbands = 1\ndata type = 1\n"
                                 "interleave = bsq\nbyte order = 0\n";

    tsl_scratch_write("cube.hdr", header, -1);
    tsl_scratch_write("cube.img", "abcd", -1);
    tsl_expect("separate cube.hdr -o out --force --save-project cube.img", 1, "is an input");
    tsl_expect("separate cube.img -o out --force --save-project cube.hdr", 1, "is an input");
}

static void test_stated_channels(void)
{
    tsl_scratch_write("a.txt", "%Number of channels = 2\n5, 1, 7\n3, 8, 2\n4, 2, 9\n1, 5, 3\n", -1);
    g_autoptr(JsonObject) info = tsl_run_for_json("info a.txt --json");

    g_assert_false(json_object_get_boolean_member(tsl_json_item(info, "channels", 1), "off"));
    g_assert_true(json_object_get_boolean_member(tsl_json_item(info, "channels", 2), "off"));
}

static void test_force(void)
{
    write_inputs();
    tsl_expect("separate left.png right.png -o out", 0, "out");
    tsl_scratch_write("out/notes.txt", "mine", -1);
    tsl_expect("separate mix.npy -o out", 1, "--force");
    tsl_expect("separate out/source-1.png out/source-2.png -o ./out --force", 1, "is an input");
    tsl_expect("separate mix.npy -o out --force", 0, "out");
    tsl_assert_folder(tsl_scratch_path("out"),
                      "labels.npy mixing.npy notes.txt sources.npy summary.json");
}

static void limit_file_size(G_GNUC_UNUSED gpointer data)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){N_SITES, N_SITES});
}

static void test_full_disk(void)
{
    write_inputs();
    tsl_expect("separate mix.npy -o out --classes 2", 0, "out");
    g_autofree char *message =
        tsl_finish_cli(tsl_start_cli("separate mix.csv -o out --force", limit_file_size), 1);
    tsl_assert_contains(message, "sources.csv cannot be written");
    tsl_assert_folder(tsl_scratch_path("out"), NPY_RESULTS);
    assert_separated("out/sources.npy", NULL);
}

/* A shell ignores Ctrl+C for its background jobs, which these tests may be. */
static void heed_interrupt(G_GNUC_UNUSED gpointer data)
{
    signal(SIGINT, SIG_DFL);
}

static void test_interrupt(void)
{
    const TslGrid grid = {TSL_KIND_IMAGE, 1024, 1024};
    g_autofree float *noise = g_new(float, tsl_grid_sites(grid) + 1);

    for (size_t i = 0; i <= tsl_grid_sites(grid); i++)
        noise[i] = (float)g_test_rand_double();
    const TslStack stack = {TSL_ELEMENT_FLOAT, grid, 2, (const void *[]){noise, noise + 1}};
    g_assert_true(tsl_write_npy(tsl_scratch_path("big.npy"), &stack, NULL, NULL));

    g_autoptr(GSubprocess) process =
        tsl_start_cli("separate big.npy -o out --estimator gibbs --classes 8", heed_interrupt);
    while (g_subprocess_get_identifier(process) &&
           !g_file_test(tsl_scratch_path("out"), G_FILE_TEST_EXISTS))
        g_usleep(1000);
    g_subprocess_send_signal(process, SIGINT);
    g_assert_true(g_subprocess_wait(process, NULL, NULL));
    g_assert_true(g_subprocess_get_if_signaled(process));
    g_assert_cmpint(g_subprocess_get_term_sig(process), ==, SIGINT);
    tsl_assert_folder(tsl_scratch_path(""), "big.npy");
}

static void test_scores_against_a_recipe(void)
{
    write_inputs();
    tsl_expect("mix left.png rings --noise 0.05 -o m", 0, "48 × 48 pixels");
    tsl_expect("mix m/mixture.recipe --shuffle -o shuffled", 0, "48 × 48 pixels");
    tsl_expect("separate shuffled/mixture.recipe -o s --save-project s.teasel", 0,
               "is true source 2");

    g_autoptr(JsonObject) summary = tsl_run_for_json("run s.teasel -o again --json");
    g_assert_cmpfloat(json_object_get_double_member(summary, "amari"), <, 0.05);
    g_assert_cmpfloat(
        json_object_get_double_member(
            json_object_get_object_member(tsl_json_item(summary, "sources", 1), "truth"), "sdr"),
        >, 15);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/cli/help", test_help);
    g_test_add_func("/cli/wrong-usage", test_wrong_usage);
    g_test_add_func("/cli/bad-input", test_bad_input);
    g_test_add_func("/cli/info", test_info);
    g_test_add_func("/cli/npy-and-summary", test_npy_and_summary);
    g_test_add_func("/cli/default-formats", test_default_formats);
    g_test_add_func("/cli/remove-and-keep", test_remove_and_keep);
    g_test_add_func("/cli/channels-off", test_channels_off);
    g_test_add_func("/cli/switches-and-choices", test_switches_and_choices);
    g_test_add_func("/cli/uncertainty", test_uncertainty);
    g_test_add_func("/cli/fit-on-a-copy", test_fit_on_a_copy);
    g_test_add_func("/cli/spectra", test_spectra);
    g_test_add_func("/cli/projects", test_projects);
    g_test_add_func("/cli/batch", test_batch);
    g_test_add_func("/cli/figures", test_figures);
    g_test_add_func("/cli/companion", test_companion);
    g_test_add_func("/cli/stated-channels", test_stated_channels);
    g_test_add_func("/cli/scores", test_scores_against_a_recipe);
    g_test_add_func("/cli/force", test_force);
    g_test_add_func("/cli/preset", test_preset);
    g_test_add_func("/cli/strokes", test_strokes);
    g_test_add_func("/cli/glitch-in-a-project", test_glitch_in_a_project);
    g_test_add_func("/cli/full-disk", test_full_disk);
    g_test_add_func("/cli/interrupt", test_interrupt);
    return g_test_run();
}
