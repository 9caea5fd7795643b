/* What the system says is free, and reading under a cap. */
#include "formats/tsl-write.h"
#include "tsl-cap.h"
#include "tsl-scratch.h"

#define SIDE ((size_t)2000)

static void put(const char *name, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(tsl_scratch_path(name));

    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    tsl_scratch_write(name, text, -1);
}

static size_t ask(void)
{
    return tsl_memory_available_under(tsl_scratch_path(""));
}

static void test_machine(void)
{
    g_assert_cmpuint(ask(), ==, SIZE_MAX);
    put("proc/meminfo", "MemTotal: 90 kB\nMemFree: 1 kB\nMemAvailable:  7 kB\nSwapFree: 3 kB\n");
    g_assert_cmpuint(ask(), ==, 10240);
}

static void test_groups(void)
{
    put("proc/self/cgroup", "0::/user/app\n");
    put("sys/fs/cgroup/user/app/memory.max", "max\n");
    put("sys/fs/cgroup/user/app/memory.current", "100\n");
    g_assert_cmpuint(ask(), ==, SIZE_MAX);
    put("sys/fs/cgroup/user/memory.max", "1000\n");
    put("sys/fs/cgroup/user/memory.current", "900\n");
    put("sys/fs/cgroup/user/memory.stat", "anon 850\ninactive_file 30\nactive_file 20\n");
    g_assert_cmpuint(ask(), ==, 150);
    put("sys/fs/cgroup/user/app/memory.max", "90\n");
    g_assert_cmpuint(ask(), ==, 0);
}

static void test_processor_quota(void)
{
    g_assert_cmpfloat(tsl_processor_quota_under(tsl_scratch_path("")), >, 1e9);
    put("proc/self/cgroup", "3:cpu,cpuacct:/old\n0::/user/app\n");
    put("sys/fs/cgroup/user/app/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "1000\n");
    g_assert_cmpfloat(tsl_processor_quota_under(tsl_scratch_path("")), >, 1e9);
    put("sys/fs/cgroup/user/cpu.max", "250000 100000\n");
    g_assert_cmpfloat(tsl_processor_quota_under(tsl_scratch_path("")), ==, 2.5);
    put("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "500\n");
    g_assert_cmpfloat(tsl_processor_quota_under(tsl_scratch_path("")), ==, 0.5);
}

/* In a container, the group's own folder is the top one. */
static void test_older_groups(void)
{
    put("proc/self/cgroup", "5:devices:/other\n4:memory:/docker/1\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "700\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 5\n");
    g_assert_cmpuint(ask(), ==, 305);
}

static void assert_refused_under(double room, const char *path, const char *cause)
{
    tsl_test_cap(room);
    tsl_assert_refused(path, NULL, cause);
    tsl_test_uncap();
}

static void test_pictures(void)
{
    const TslGrid grid = {TSL_KIND_IMAGE, SIDE, SIDE};
    g_autofree float *zeros = g_new0(float, (3 * SIDE * SIDE));
    g_autoptr(TslDataset) dataset = tsl_make_dataset(grid, 3, zeros);
    const char *npy = tsl_scratch_path("a.npy");
    const char *png = tsl_scratch_path("a.png");

    g_assert_true(tsl_write_npy_dataset(npy, dataset, NULL, NULL));
    g_assert_true(tsl_write_tiff(tsl_scratch_path("a.tif"), dataset, NULL, NULL));
    g_assert_true(tsl_write_png_values(png, grid, zeros, NULL, NULL));
    assert_refused_under(20e6, npy, "It needs 48.0"); /* to map the file */
    assert_refused_under(70e6, npy, "It needs 48.0");
    assert_refused_under(110e6, tsl_scratch_path("a.tif"), "It needs 64.0");
    assert_refused_under(20e6, png, "It needs 24.0");

    tsl_test_cap(110e6);
    tsl_dataset_unref(tsl_must_read(npy, NULL));
    tsl_test_uncap();
}

/* The cells of 16 MB of text need 192 MB. */
static void test_table(void)
{
    g_autoptr(GString) text = g_string_new(NULL);

    while (text->len < 16000000)
        g_string_append(text, "1,5,2,7\n");
    assert_refused_under(150e6, tsl_scratch_write("a.csv", text->str, -1), "It needs 192.0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/available/machine", test_machine);
    g_test_add_func("/available/groups", test_groups);
    g_test_add_func("/available/older-groups", test_older_groups);
    g_test_add_func("/available/processor-quota", test_processor_quota);
    g_test_add_func("/available/pictures", test_pictures);
    g_test_add_func("/available/table", test_table);
    return g_test_run();
}
