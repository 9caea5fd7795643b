#include <math.h>

#include "formats/tsl-write.h"
#include "prepare/tsl-prepare.h"
#include "tsl-scratch.h"

#define RATE 250
#define LENGTH ((size_t)40 * RATE)

static const TslGrid picture = {TSL_KIND_IMAGE, 3, 4};
static const float counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static double wave(double hertz, size_t site)
{
    return sin(2 * G_PI * hertz * (double)site / RATE + 1);
}

/* A 10 Hz wave of amplitude 1 with `extra` added, and a constant channel. */
static TslDataset *make_recording(double (*extra)(size_t site))
{
    g_autofree float *values = g_new(float, 2 * LENGTH);

    for (size_t site = 0; site < LENGTH; site++) {
        values[site] = (float)(wave(10, site) + extra(site));
        values[LENGTH + site] = 0.1F;
    }
    TslDataset *dataset = tsl_make_dataset((TslGrid){TSL_KIND_SIGNAL, 1, LENGTH}, 2, values);
    dataset->rate = RATE;
    return dataset;
}

static TslDataset *must_prepare(TslDataset *dataset, TslPreparation preparation)
{
    g_autoptr(GError) error = NULL;
    TslDataset *copy = tsl_prepare(dataset, &preparation, NULL, &error);

    g_assert_no_error(error);
    return copy;
}

/* The wave must come through in size and in phase. */
static void assert_wave(const TslDataset *copy, size_t first, size_t end, double level,
                        double tolerance)
{
    for (size_t site = first; site < end; site++)
        g_assert_cmpfloat_with_epsilon(tsl_value_at(copy, 0, site), level + wave(10, site),
                                       tolerance);
}

static double drift(size_t site)
{
    return 6000 - 50.0 * (double)site / RATE + 20 * wave(0.02, site);
}

static double drift_with_gaps(size_t site)
{
    return site < 10 || site / 100 == 50 || site == LENGTH - 1 ? (double)NAN : drift(site);
}

static double hum(size_t site)
{
    return 100 + 5 * wave(50, site);
}

static void test_high_pass(void)
{
    g_autoptr(TslDataset) dataset = make_recording(drift);
    g_autoptr(TslDataset) copy = must_prepare(dataset, (TslPreparation){.high_pass = 1});

    assert_wave(copy, 0, LENGTH, 0, 0.1);
    assert_wave(copy, (size_t)2 * RATE, LENGTH - (size_t)2 * RATE, 0, 0.002);
    g_assert_cmpfloat(copy->data[1]->deviation, ==, 0);
}

static void test_cut_off(void)
{
    g_autoptr(TslDataset) dataset = make_recording(drift);
    g_autoptr(TslDataset) copy =
        must_prepare(dataset, (TslPreparation){.high_pass = 10, .range = {10, 20}});

    g_assert_cmpfloat_with_epsilon(copy->data[0]->deviation, 0.5 / G_SQRT2, 1e-3);
}

static void test_gaps(void)
{
    g_autoptr(TslDataset) dataset = make_recording(drift_with_gaps);
    g_autoptr(TslDataset) copy = must_prepare(dataset, (TslPreparation){.high_pass = 1});

    g_assert_cmpuint(copy->data[0]->n_missing, ==, 111);
    assert_wave(copy, 10, 5000, 0, 0.6);
    assert_wave(copy, 5100, LENGTH - 1, 0, 0.6);
    assert_wave(copy, 500, 4500, 0, 0.002);
}

static void test_notch(void)
{
    g_autoptr(TslDataset) dataset = make_recording(hum);
    g_autoptr(TslDataset) copy = must_prepare(dataset, (TslPreparation){.notch = 50});

    assert_wave(copy, (size_t)2 * RATE, LENGTH - (size_t)2 * RATE, 100, 0.002);
}

static void test_tiny_signals(void)
{
    for (size_t length = 1; length <= 3; length++) {
        g_autoptr(TslDataset) dataset = tsl_make_dataset((TslGrid){TSL_KIND_SIGNAL, 1, length}, 2,
                                                         (const float[]){NAN, NAN, NAN, 4, 1, 2});

        dataset->rate = RATE;
        g_autoptr(TslDataset) copy =
            must_prepare(dataset, (TslPreparation){.high_pass = 1, .notch = 50});
        for (size_t i = 0; i < 2; i++)
            g_assert_cmpuint(copy->data[i]->n_missing, ==, dataset->data[i]->n_missing);
    }
}

static void test_range(void)
{
    g_autoptr(TslDataset) dataset = make_recording(hum);
    g_autoptr(TslDataset) copy = must_prepare(dataset, (TslPreparation){.range = {0.028, 40}});
    g_autoptr(TslDataset) same = must_prepare(dataset, (TslPreparation){0});

    tsl_assert_size(copy, 2, 1, LENGTH - 7);
    g_assert_cmpfloat(tsl_value_at(copy, 0, 0), ==, tsl_value_at(dataset, 0, 7));
    g_assert_true(same == dataset);
}

static void test_crop_and_mask(void)
{
    const float lit[] = {1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1};
    const char *mask = tsl_scratch_path("mask.png");
    g_autoptr(TslDataset) dataset = tsl_make_dataset(picture, 1, counting);

    g_assert_true(tsl_write_png_values(mask, picture, lit, NULL, NULL));
    g_autoptr(TslDataset) copy =
        must_prepare(dataset, (TslPreparation){.crop = {1, 1, 3, 2}, .mask = mask});
    tsl_assert_size(copy, 1, 2, 3);
    g_assert_cmpfloat(tsl_value_at(copy, 0, 0), ==, 5);
    g_assert_true(isnan(tsl_value_at(copy, 0, 1)));
    g_assert_cmpfloat(tsl_value_at(copy, 0, 5), ==, 11);
    g_assert_cmpuint(dataset->data[0]->n_missing, ==, 0);
}

static void assert_unfit(TslDataset *dataset, TslPreparation preparation, const char *cause)
{
    GError *error = NULL;

    g_assert_null(tsl_prepare(dataset, &preparation, NULL, &error));
    tsl_assert_failure(&error, cause);
}

static void test_refusals(void)
{
    g_autoptr(TslDataset) image = tsl_make_dataset(picture, 1, counting);
    g_autoptr(TslDataset) recording = make_recording(hum);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();

    assert_unfit(image, (TslPreparation){.crop = {2, 0, 3, 1}}, "4 × 3 pixels");
    assert_unfit(image, (TslPreparation){.high_pass = 1}, "is for signals");
    assert_unfit(image, (TslPreparation){.mask = tsl_scratch_write("m.csv", "1,0\n0,1\n", -1)},
                 "2 × 2 pixels");
    assert_unfit(recording, (TslPreparation){.crop = {0, 0, 1, 1}}, "is for images");
    assert_unfit(recording, (TslPreparation){.range = {30, 41}}, "outside");
    assert_unfit(recording, (TslPreparation){.notch = 125}, "125 Hz");
    g_cancellable_cancel(cancellable);
    g_assert_null(tsl_prepare(recording, &(TslPreparation){.notch = 50}, cancellable, NULL));
    recording->rate = 0;
    assert_unfit(recording, (TslPreparation){.notch = 50}, "needs a sample rate");
}

static void test_parse_and_format(void)
{
    static const char *const good[TSL_N_PREPARE_STEPS] = {"30x20+5+0", "a b.png", "0.1:12",
                                                          "1:2,5:7.5", "0.5",     "50"};
    static const char *const bad[TSL_N_PREPARE_STEPS] = {"0x20+5+0", NULL, "12:3",
                                                         "1:2,,",    "-1", "nan"};
    TslPreparation preparation = {0};

    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++) {
        g_assert_null(tsl_preparation_format(&preparation, step));
        g_assert_true(tsl_preparation_parse(&preparation, step, good[step], NULL));
        g_assert_true(!bad[step] || !tsl_preparation_parse(&preparation, step, bad[step], NULL));
        g_autofree char *text = tsl_preparation_format(&preparation, step);
        g_assert_cmpstr(text, ==, good[step]);
    }
    g_assert_cmpuint(preparation.crop.left, ==, 5);
    g_assert_cmpuint(preparation.crop.height, ==, 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/prepare/high-pass", test_high_pass);
    g_test_add_func("/prepare/cut-off", test_cut_off);
    g_test_add_func("/prepare/gaps", test_gaps);
    g_test_add_func("/prepare/notch", test_notch);
    g_test_add_func("/prepare/tiny-signals", test_tiny_signals);
    g_test_add_func("/prepare/range", test_range);
    g_test_add_func("/prepare/crop-and-mask", test_crop_and_mask);
    g_test_add_func("/prepare/refusals", test_refusals);
    g_test_add_func("/prepare/parse-and-format", test_parse_and_format);
    return g_test_run();
}
