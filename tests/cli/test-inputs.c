/* Stacks from end to end, a model on other files, and the projects of release 0.1. */
#include <math.h>
#include <string.h>

#include "project/tsl-container.h"
#include "project/tsl-project.h"
#include "tsl-run-cli.h"

#define SIDE ((size_t)24)
#define DEPTH ((size_t)6)

static const double mixing[3][2] = {{1, 0.5}, {0.4, 1}, {0.7, -0.6}};

/* Blocks of two levels, which drift from slice to slice. */
static double source_at(size_t source, size_t site)
{
    const size_t shift = site / (SIDE * SIDE);

    return (double)((source == 0 ? site % SIDE + shift : site / SIDE % SIDE + shift) / 6 % 2);
}

static TslDataset *make_mixture(TslGrid grid)
{
    const size_t n_sites = tsl_grid_sites(grid);
    g_autofree float *values = g_new(float, 3 * n_sites);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (size_t i = 0; i < 3 * n_sites; i++)
        values[i] = (float)(mixing[i / n_sites][0] * source_at(0, i % n_sites) +
                            mixing[i / n_sites][1] * source_at(1, i % n_sites) +
                            g_rand_double_range(random, -0.1, 0.1));
    return tsl_make_dataset(grid, 3, values);
}

static void save(const TslDataset *dataset, TslFormat format, const char *name)
{
    g_assert_true(tsl_export_dataset(dataset, format, tsl_scratch_path(name), NULL, NULL));
}

static TslGrid save_stack(void)
{
    g_autoptr(TslDataset) stack =
        make_mixture(tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, SIDE, SIDE}, DEPTH, 1));

    save(stack, TSL_FORMAT_TIFF, "stack.tif");
    return stack->grid;
}

/* The best match of a true source among those that were found. */
static double find_likeness(const TslDataset *found, size_t source)
{
    double best = 0;

    for (size_t i = 0; i < found->n_data; i++) {
        const TslChannel *channel = found->data[i];
        double sum = 0;

        for (size_t site = 0; site < channel->length; site++)
            sum +=
                (tsl_value_at(found, i, site) - channel->mean) * (2 * source_at(source, site) - 1);
        best = fmax(best, fabs(sum) / (double)channel->length / channel->deviation);
    }
    return best;
}

static void test_stack(void)
{
    static const char *const runs[] = {"--prior cgm --classes 2",
                                       "--prior cgm --classes 2 --crop 18x20+2+1",
                                       "--prior cgm --classes 2 --mask mask.png"};
    const TslGrid grid = save_stack();
    g_autoptr(TslDataset) picture = make_mixture(tsl_grid_slice(grid));
    g_autoptr(TslDataset) mask = tsl_make_dataset(picture->grid, 1, picture->data[0]->values);

    save(mask, TSL_FORMAT_PNG, "mask.png");
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *command =
            g_strconcat("separate stack.tif --sources 2 -o out --force --save-project p.teasel ",
                        runs[i], NULL);

        tsl_expect(command, 0, "2 sources");
        tsl_expect("run p.teasel --saved --format npy -o again --force", 0, "2 sources");

        g_autoptr(TslDataset) sources = tsl_must_read(tsl_scratch_path("out/sources.tif"), NULL);
        g_autoptr(TslDataset) labels = tsl_must_read(tsl_scratch_path("out/labels.tif"), NULL);
        g_autoptr(TslDataset) array = tsl_must_read(tsl_scratch_path("again/sources.npy"), NULL);

        g_assert_true(tsl_grid_equal(sources->grid, grid) && tsl_grid_equal(array->grid, grid));
        g_assert_cmpfloat(fmin(find_likeness(sources, 0), find_likeness(sources, 1)), >, 0.98);
        g_assert_cmpfloat(labels->data[0]->white, ==, 255);
        tsl_assert_same_values(array->data[1], sources->data[1]);
    }
}

/* With slices that are all alike, a prior that works slice by slice finds them all alike. */
static void test_slice_by_slice(void)
{
    static const char *const priors[] = {"--prior student --domain differences", "--prior ar",
                                         "--prior igm"};
    const TslGrid slice = {TSL_KIND_IMAGE, SIDE, SIDE};
    g_autoptr(TslDataset) picture = make_mixture(slice);
    g_autofree float *values = g_new(float, 9 * SIDE * SIDE);

    for (size_t i = 0; i < 9; i++)
        memcpy(values + i * SIDE * SIDE, picture->data[i / 3]->values,
               SIDE * SIDE * sizeof *values);

    g_autoptr(TslDataset) stack = tsl_make_dataset(tsl_grid_stack(slice, 3, 1), 3, values);

    save(stack, TSL_FORMAT_TIFF, "stack.tif");
    for (size_t i = 0; i < G_N_ELEMENTS(priors); i++) {
        g_autofree char *command =
            g_strconcat("separate stack.tif --sources 2 -o out --force ", priors[i], NULL);

        tsl_expect(command, 0, "2 sources");

        g_autoptr(TslDataset) sources = tsl_must_read(tsl_scratch_path("out/sources.tif"), NULL);

        for (size_t site = SIDE * SIDE; site < 3 * SIDE * SIDE; site++)
            g_assert_cmpfloat_with_epsilon(tsl_value_at(sources, 0, site),
                                           tsl_value_at(sources, 0, site % (SIDE * SIDE)), 2e-3);
    }
}

static void save_channels(const TslDataset *dataset, const char *const *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mixing); i++) {
        g_autoptr(TslDataset) single = tsl_make_dataset(dataset->grid, 1, dataset->data[i]->values);

        save(single, TSL_FORMAT_TIFF, names[i]);
    }
}

static void assert_same_sources(const char *folder, const char *other_folder)
{
    g_autofree char *path = g_build_filename(tsl_scratch_path(folder), "sources.tif", NULL);
    g_autofree char *other_path =
        g_build_filename(tsl_scratch_path(other_folder), "sources.tif", NULL);
    g_autoptr(TslDataset) sources = tsl_must_read(path, NULL);
    g_autoptr(TslDataset) other = tsl_must_read(other_path, NULL);

    for (size_t site = 0; site < tsl_grid_sites(sources->grid); site++)
        g_assert_cmpfloat_with_epsilon(tsl_value_at(sources, 0, site), tsl_value_at(other, 0, site),
                                       1e-3);
}

static void test_apply_knows_its_files(void)
{
    g_autoptr(TslDataset) picture = make_mixture((TslGrid){TSL_KIND_IMAGE, SIDE, SIDE});

    save_channels(picture, (const char *[]){"j.tif", "h.tif", "k.tif"});
    save_channels(picture, (const char *[]){"j2.tif", "h2.tif", "k2.tif"});
    tsl_expect("separate j.tif h.tif k.tif --sources 2 -o fit --save-project p.teasel", 0,
               "2 sources");
    tsl_expect("apply p.teasel j2.tif h2.tif k2.tif -o renamed", 0, "2 sources");
    tsl_expect("apply p.teasel h.tif k.tif j.tif -o shuffled", 0, "2 sources");
    assert_same_sources("renamed", "shuffled");
    tsl_expect("apply p.teasel h.tif j2.tif k2.tif -o mixed", 1, "needs the channel “j”");
}

static void test_dead_channel(void)
{
    g_autoptr(TslDataset) picture = make_mixture((TslGrid){TSL_KIND_IMAGE, SIDE, SIDE});

    save(picture, TSL_FORMAT_TIFF, "alive.tif");
    memset(tsl_dataset_channel(picture, 1)->values, 0, SIDE * SIDE * sizeof(float));
    save(picture, TSL_FORMAT_TIFF, "dead.tif");
    tsl_expect("separate alive.tif --sources 2 -o fit --save-project p.teasel", 0, "2 sources");
    tsl_expect("apply p.teasel dead.tif --remove 1 -o out", 0, "2 sources");

    g_autoptr(TslDataset) cleaned = tsl_must_read(tsl_scratch_path("out/cleaned.tif"), NULL);
    g_autoptr(TslDataset) sources = tsl_must_read(tsl_scratch_path("out/sources.tif"), NULL);

    g_assert_cmpfloat(cleaned->data[1]->deviation, ==, 0);
    g_assert_cmpfloat(fmin(find_likeness(sources, 0), find_likeness(sources, 1)), >, 0.95);
}

static void test_one_shared_map(void)
{
    g_autoptr(TslDataset) picture = make_mixture((TslGrid){TSL_KIND_IMAGE, SIDE, SIDE});

    save(picture, TSL_FORMAT_TIFF, "a.tif");
    tsl_expect("separate a.tif --sources 2 --prior cgm --shared-labels --classes 4 -o out", 0,
               "2 sources");

    g_autoptr(TslDataset) labels = tsl_must_read(tsl_scratch_path("out/labels.tif"), NULL);

    tsl_assert_size(labels, 1, SIDE, SIDE);
    g_assert_cmpfloat(labels->data[0]->max, ==, 3);
    tsl_expect("separate a.tif -o out", 1,
               "replace or delete classes.csv, labels.tif, mixing.csv, sources.tif, summary.json.");
    tsl_expect("separate a.tif --sources 2 --prior cgm --shared-labels --classes 4 -o out --force "
               "--format png",
               0, "2 sources");
    tsl_assert_folder(tsl_scratch_path("out"),
                      "classes.csv labels-1.png mixing.csv source-1.png source-2.png summary.json");
}

static void test_too_many_threads(void)
{
    save_stack();

    g_autoptr(JsonObject) summary =
        tsl_run_for_json("separate stack.tif --sources 2 --threads 1000 -o out --json");
    g_assert_cmpint(
        json_object_get_int_member(json_object_get_object_member(summary, "settings"), "threads"),
        <=, MAX(g_get_num_processors(), 4));
}

static void test_thread_limit(void)
{
    save_stack();
    g_setenv("OMP_NUM_THREADS", "1", TRUE);

    g_autoptr(JsonObject) summary =
        tsl_run_for_json("separate stack.tif --sources 2 -o out --json");

    g_unsetenv("OMP_NUM_THREADS");
    g_assert_cmpint(
        json_object_get_int_member(json_object_get_object_member(summary, "settings"), "threads"),
        ==, 1);
}

/* Release 0.1 read a stack's pages as channels, and its projects say nothing of rules. */
static void test_first_release(void)
{
    g_auto(TslContainer) container = {0};

    save_stack();
    tsl_expect("separate stack.tif --rules 0.1 --sources 2 -o fit --save-project new.teasel", 0,
               "2 sources");
    g_assert_true(tsl_container_open(&container, tsl_scratch_path("new.teasel"), NULL, NULL));

    g_autoptr(GString) text = g_string_new_len(container.text, (gssize)container.text_size);

    g_assert_cmpuint(g_string_replace(text, "\"rules\" : \"0.1\"", "", 0), ==, 1);
    g_assert_cmpuint(g_string_replace(text, "reading_edition", "unknown", 0), ==, 1);
    g_assert_true(tsl_container_write(tsl_scratch_path("old.teasel"), text->str,
                                      &(TslBlock){container.next, container.n_left}, 1, NULL,
                                      NULL));
    tsl_expect("run old.teasel --saved -o out --save-project saved.teasel", 0, "2 sources");
    tsl_expect("run saved.teasel --saved -o again", 0, "2 sources");
    assert_same_sources("fit", "again");
}

static void test_released_projects(void)
{
    const char *folder = g_test_get_filename(G_TEST_DIST, "../../shared/data/projects-1", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

#if !defined TSL_HAVE_FITS || !defined TSL_HAVE_MAT
    g_clear_pointer(&listing, g_dir_close);
#endif
    if (!listing)
        g_test_skip("The sample projects, or the libraries for their inputs, are absent");
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(name, TSL_PROJECT_SUFFIX))
            continue;

        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(TslProject) project = tsl_project_load(path, NULL, &error);
        g_autoptr(TslDataset) dataset =
            project ? tsl_project_read_inputs(project, NULL, &error) : NULL;

        g_assert_no_error(error);
        tsl_project_restore(project, dataset, NULL, &error);
        g_assert_no_error(error);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/inputs/stack", test_stack);
    g_test_add_func("/inputs/slice-by-slice", test_slice_by_slice);
    g_test_add_func("/inputs/apply-knows-its-files", test_apply_knows_its_files);
    g_test_add_func("/inputs/dead-channel", test_dead_channel);
    g_test_add_func("/inputs/one-shared-map", test_one_shared_map);
    g_test_add_func("/inputs/thread-limit", test_thread_limit);
    g_test_add_func("/inputs/too-many-threads", test_too_many_threads);
    g_test_add_func("/inputs/first-release", test_first_release);
    g_test_add_func("/inputs/released-projects", test_released_projects);
    return g_test_run();
}
