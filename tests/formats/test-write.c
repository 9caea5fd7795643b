#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/tsl-palette.h"
#include "core/tsl-parallel.h"
#include "formats/tsl-each.h"
#include "formats/tsl-write.h"
#include "tsl-scratch.h"

#define N_NOISY 20000

static const TslGrid small = {TSL_KIND_IMAGE, 2, 3};
static const float values[] = {-1, 0, 3, NAN, 1, 2};
static const uint8_t labels[] = {0, 1, 2, 2, 1, 0};

static void assert_values(const TslChannel *channel, const float *expected)
{
    for (size_t site = 0; site < tsl_grid_sites(small); site++)
        g_assert_true(isnan(expected[site]) ? isnan(channel->values[site])
                                            : channel->values[site] == expected[site]);
}

static void test_png_values(void)
{
    const char *path = tsl_scratch_path("a.png");

    g_assert_true(tsl_write_png_values(path, small, values, NULL, NULL));
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    tsl_assert_size(dataset, 1, 2, 3);
    const float expected[] = {0, 16384, 65535, 0, 32768, 49151};
    assert_values(dataset->data[0], expected);
}

static void test_png_labels(void)
{
    const char *path = tsl_scratch_path("a.png");

    g_assert_true(tsl_write_png(path, &(TslPng){small, .labels = labels}, NULL, NULL));
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    for (size_t site = 0; site < G_N_ELEMENTS(labels); site++)
        g_assert_cmpfloat(tsl_value_at(dataset, 1, site), ==, tsl_class_colour(labels[site]).green);
}

static void test_npy(void)
{
    const char *path = tsl_scratch_path("a.npy");
    const TslStack stack = {TSL_ELEMENT_FLOAT, small, 2, (const void *[]){values, values}};

    g_assert_true(tsl_write_npy(path, &stack, NULL, NULL));
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    tsl_assert_size(dataset, 2, 2, 3);
    assert_values(dataset->data[1], values);
}

static void test_csv(void)
{
    const char *path = tsl_scratch_path("a.csv");
    const TslColumn columns[] = {
        {"=SUM(A1)", .texts = (const char *[]){"a, \"b\"", "<&>", "-c"}},
        {"float", TSL_ELEMENT_FLOAT, .values = (const float[]){0.004F, NAN, 16777215}},
        {"far", TSL_ELEMENT_UINT8, labels, .origin = 1e12},
    };

    g_assert_true(tsl_write_csv(path, columns, G_N_ELEMENTS(columns), 3, NULL, NULL));
    g_autofree char *text = tsl_scratch_load(path);
    g_assert_cmpstr(text, ==,
                    "'=SUM(A1),float,far\n"
                    "\"a, \"\"b\"\"\",0.004,1000000000000\n"
                    "<&>,,1000000000001\n"
                    "'-c,16777215,1000000000002\n");
}

static void test_wav(void)
{
    const char *path = tsl_scratch_path("a.wav");

    g_assert_true(tsl_write_wav(path, values, G_N_ELEMENTS(values), 250, NULL, NULL));
    g_autoptr(TslDataset) dataset = tsl_must_read(path, NULL);
    tsl_assert_size(dataset, 1, 1, 6);
    g_assert_cmpfloat(dataset->rate, ==, 250);
    g_assert_cmpfloat_with_epsilon(tsl_value_at(dataset, 0, 0), -0.33, 1e-6);
    g_assert_cmpfloat(tsl_value_at(dataset, 0, 3), ==, 0);
}

/* Every writer must fail on `path`, with `cause` in its message. */
static void assert_writers_fail(const char *path, GCancellable *cancellable, const char *cause)
{
    const TslGrid grid = {TSL_KIND_IMAGE, 1, N_NOISY};
    g_autofree float *noise = g_new(float, N_NOISY);
    GError *errors[5] = {NULL};

    for (size_t i = 0; i < N_NOISY; i++)
        noise[i] = (float)g_test_rand_double();
    const TslStack stack = {TSL_ELEMENT_FLOAT, grid, 1, (const void *[]){noise}};
    const TslColumn column = {"a", TSL_ELEMENT_FLOAT, .values = noise};

    g_assert_false(tsl_write_bytes(path, noise, N_NOISY, cancellable, &errors[0]));
    g_assert_false(tsl_write_png_values(path, grid, noise, cancellable, &errors[1]));
    g_assert_false(tsl_write_npy(path, &stack, cancellable, &errors[2]));
    g_assert_false(tsl_write_csv(path, &column, 1, N_NOISY, cancellable, &errors[3]));
    g_assert_false(tsl_write_wav(path, noise, N_NOISY, 8000, cancellable, &errors[4]));
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        tsl_assert_contains(errors[i]->message, cause);
        g_error_free(errors[i]);
    }

    g_autoptr(TslDataset) dataset = tsl_make_dataset(grid, 1, noise);
    for (TslFormat format = 0; format < TSL_N_FORMATS; format++) {
        const bool is_timed = format == TSL_FORMAT_WAV || format == TSL_FORMAT_EDF;
        GError *error = NULL;

        dataset->grid.kind = is_timed ? TSL_KIND_SIGNAL : TSL_KIND_IMAGE;
        dataset->rate = is_timed ? 8000 : 0;
        g_assert_false(tsl_export_dataset(dataset, format, path, cancellable, &error));
        tsl_assert_failure(&error, cause);
    }
}

static void assert_nothing_changes(GCancellable *cancellable, const char *cause)
{
    const char *earlier = tsl_scratch_write("earlier", "whole", -1);

    assert_writers_fail(earlier, cancellable, cause);
    assert_writers_fail(tsl_scratch_path("new"), cancellable, cause);
    g_autofree char *text = tsl_scratch_load(earlier);
    g_assert_cmpstr(text, ==, "whole");
    tsl_assert_folder(tsl_scratch_path(""), "earlier");
}

static void test_cancelled(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();

    g_cancellable_cancel(cancellable);
    assert_nothing_changes(cancellable, "cancelled");
}

/* A limit on file size stands in for a full disk. It is set in a child, away from the test log. */
static void test_full_disk(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        return;
    }
    signal(SIGXFSZ, SIG_IGN);
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){N_NOISY / 2, N_NOISY / 2}), ==, 0);
    assert_nothing_changes(NULL, "cannot be written: File too large");
}

/* Permissions do not bind root, so a child that is root gives that up. */
static void test_read_only_folder(void)
{
    const uid_t nobody = 65534;

    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
        g_test_trap_assert_passed();
        return;
    }
    const char *earlier = tsl_scratch_write("earlier", "whole", -1);
    tsl_parallel_set_threads(0); /* LLVM's OpenMP cannot start under two users' rights */
    g_assert_cmpint(g_chdir(tsl_scratch_path("")), ==, 0);
    g_assert_cmpint(g_chmod(".", 0555), ==, 0);
    g_assert_cmpint(seteuid(getuid() == 0 ? nobody : getuid()), ==, 0);
    assert_writers_fail("earlier", NULL, "earlier cannot be written: Permission denied");
    g_assert_cmpint(seteuid(getuid()), ==, 0);
    g_assert_cmpint(g_chmod(".", 0700), ==, 0);

    g_autofree char *text = tsl_scratch_load(earlier);
    g_assert_cmpstr(text, ==, "whole");
}

static void test_no_folder(void)
{
    assert_writers_fail(tsl_scratch_path("absent/file"), NULL, "file cannot be written");
}

/* Marks its step as done, and fails from the fourth on. */
static bool fail_late(const void *data, size_t index, GError **error)
{
    ((bool *)data)[index] = true;
    if (index >= 3)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "Step %zu", index);
    return index < 3;
}

static void test_steps(void)
{
    g_autoptr(GError) error = NULL;
    bool is_done[1000] = {false};

    g_assert_true(tsl_do_each(fail_late, is_done, 3, 0, &error));
    g_assert_true(is_done[0] && is_done[1] && is_done[2]);
    g_assert_false(tsl_do_each(fail_late, is_done, 6, 0, &error));
    tsl_assert_failure(&error, "Step");

    /* No computer has room for two of these at once. */
    g_assert_false(tsl_do_each(fail_late, is_done, G_N_ELEMENTS(is_done), SIZE_MAX, &error));
    tsl_assert_failure(&error, "Step 3");
    g_assert_false(is_done[6]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/write/png-values", test_png_values);
    g_test_add_func("/write/png-labels", test_png_labels);
    g_test_add_func("/write/npy", test_npy);
    g_test_add_func("/write/csv", test_csv);
    g_test_add_func("/write/wav", test_wav);
    g_test_add_func("/write/cancelled", test_cancelled);
    g_test_add_func("/write/full-disk", test_full_disk);
    g_test_add_func("/write/read-only-folder", test_read_only_folder);
    g_test_add_func("/write/no-folder", test_no_folder);
    g_test_add_func("/write/steps", test_steps);
    return g_test_run();
}
