/* Every seed must be read, and every input that once made a fuzzer stop must now pass. */
#include "tsl-fuzz.h"

static bool feed(const TslFuzzTarget *target, GBytes *input)
{
    return target->feed(g_bytes_get_data(input, NULL), g_bytes_get_size(input));
}

static void test_seeds(const void *target)
{
    g_autoptr(GPtrArray) seeds = tsl_fuzz_seeds(target);

    g_assert_cmpuint(seeds->len, >, 0);
    for (size_t i = 0; i < seeds->len; i++) {
        g_test_message("Seed %zu", i);
        g_assert_true(feed(target, seeds->pdata[i]));
    }
}

static void test_finding(const void *target)
{
    g_autofree char *name = g_path_get_basename(g_test_get_path());
    g_autoptr(GFile) file =
        g_file_new_for_path(g_test_get_filename(G_TEST_DIST, "fuzz", "findings", name, NULL));
    g_autoptr(GBytes) input = g_file_load_bytes(file, NULL, NULL, NULL);

    g_assert_nonnull(input);
    feed(target, input);
}

/* A finding's name starts with its target's. */
static void add_tests(const TslFuzzTarget *target)
{
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "fuzz", "findings", NULL);
    g_autofree char *seeds = g_strdup_printf("/fuzz/%s-seeds", target->name);
    g_autoptr(GDir) findings = g_dir_open(folder, 0, NULL);

    g_assert_nonnull(findings);
    g_test_add_data_func(seeds, target, test_seeds);
    for (const char *name; (name = g_dir_read_name(findings));) {
        g_autofree char *path = g_strconcat("/fuzz/", name, NULL);

        if (g_str_has_prefix(name, target->name))
            g_test_add_data_func(path, target, test_finding);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    add_tests(&tsl_fuzz_brainvision);
    add_tests(&tsl_fuzz_edf);
    add_tests(&tsl_fuzz_envi);
    add_tests(&tsl_fuzz_framing);
    add_tests(&tsl_fuzz_nifti);
    add_tests(&tsl_fuzz_npy);
    add_tests(&tsl_fuzz_options);
    add_tests(&tsl_fuzz_project);
    add_tests(&tsl_fuzz_table);
    add_tests(&tsl_fuzz_tiff);
    add_tests(&tsl_fuzz_wfdb);
    return g_test_run();
}
