/* An input is the JSON text, a NUL, then the arrays; the target adds the header and the checksum,
 * which random changes would never get right. One that does not start with a brace is the file
 * itself, and JSON alone is a recipe. */
#include <glib/gstdio.h>
#include <string.h>

#include "project/tsl-container.h"
#include "project/tsl-recipe-json.h"
#include "project/tsl-saved-work.h"
#include "solver/tsl-solver.h"
#include "tsl-fuzz.h"

#define N_CHANNELS 3
#define SIDE 8
#define N_SITES ((size_t)SIDE * SIDE)

/* Two square waves, mixed. */
static TslDataset *make_dataset(TslKind kind)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float values[N_CHANNELS * N_SITES];

    for (size_t channel = 0; channel < N_CHANNELS; channel++)
        for (size_t site = 0; site < N_SITES; site++)
            values[channel * N_SITES + site] =
                (float)(site / 16 % 2 * (1 + channel) + site / 4 % 2 * (3 - channel)) +
                (float)g_rand_double_range(random, -0.1, 0.1);
    const size_t height = kind == TSL_KIND_IMAGE ? SIDE : 1;
    return tsl_make_dataset((TslGrid){kind, height, N_SITES / height}, N_CHANNELS, values);
}

static const char *write_project(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, '\0', size);
    const char *path = tsl_fuzz_write("input.teasel", bytes, size);

    if (end && bytes[0] == '{') {
        const TslBlock arrays = {end + 1, size - (size_t)(end + 1 - bytes), false};

        g_unlink(path);
        g_assert_true(tsl_container_write(path, (const char *)bytes, &arrays, 1, NULL, NULL));
    }
    return path;
}

static bool feed_recipe(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup((const char *)bytes, size);
    g_autoptr(GError) error = NULL;
    TslRecipe recipe = {0};
    const bool is_read = tsl_recipe_parse(&recipe, text, ".", &error);

    tsl_fuzz_check_outcome(is_read, error);
    if (is_read) {
        g_autofree char *again = tsl_recipe_to_json(&recipe, tsl_scratch_path("a.recipe"));
        g_assert_true(tsl_recipe_parse(&recipe, again, ".", NULL));
    }
    return is_read;
}

/* The files that a project names are never opened: the seeds' data stand in for them. */
static bool feed_project(const uint8_t *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TslProject) project = tsl_project_load(write_project(bytes, size), NULL, &error);

    tsl_fuzz_check_outcome(project, error);
    if (!project)
        return false;
    project->request.preparation.mask = NULL;

    g_autoptr(TslDataset) dataset = make_dataset(project->saved->result->dataset->grid.kind);
    g_autoptr(TslResult) applied = tsl_project_apply(project, dataset, 0, NULL, &error);
    tsl_fuzz_check_outcome(applied, error);
    g_clear_error(&error);

    const bool is_restored = tsl_project_restore(project, dataset, NULL, &error);
    tsl_fuzz_check_outcome(is_restored, error);
    return is_restored;
}

static bool feed(const uint8_t *bytes, size_t size)
{
    const bool is_recipe = size > 0 && bytes[0] == '{' && !memchr(bytes, '\0', size);

    return is_recipe ? feed_recipe(bytes, size) : feed_project(bytes, size);
}

static GString *make_seed(TslKind kind, TslPrior prior, TslDomain domain)
{
    g_autoptr(TslDataset) dataset = make_dataset(kind);
    g_autoptr(TslProject) project = tsl_project_new();
    const char *path = tsl_scratch_path("seed.teasel");
    g_auto(TslContainer) container = {0};
    g_autoptr(GError) error = NULL;

    project->request.paths = g_strdupv((char *[]){(char *)tsl_fuzz_write("data", "", 1), NULL});
    project->request.reading.exclude = "9";
    project->choices[0].name = "first";
    project->request.settings.n_sources = 2;
    project->request.settings.prior = prior;
    project->request.settings.domain = domain;
    g_autoptr(TslSolver) solver = tsl_solver_new(dataset, &project->request.settings, NULL, &error);
    g_assert_no_error(error);
    tsl_solver_iterate(solver);
    g_ptr_array_add(project->history, tsl_solver_estimate(solver));
    project->result = tsl_solver_result(solver, TSL_DETAIL_UNCERTAINTY);
    g_assert_true(tsl_project_save(project, path, NULL, NULL));
    g_assert_true(tsl_container_open(&container, path, NULL, NULL));

    g_autofree char *text = g_strndup(container.text, container.text_size);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    g_autofree char *compact = json_to_string(root, FALSE);
    GString *seed = g_string_append_c(g_string_new(compact), '\0');
    return g_string_append_len(seed, (const char *)container.next, (gssize)container.n_left);
}

static void add_seeds(GPtrArray *seeds)
{
    const TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_PICTURES);
    g_autofree char *text = tsl_recipe_to_json(&recipe, tsl_scratch_path("a.recipe"));

    tsl_fuzz_add_seed(seeds, g_string_new(text));
    tsl_fuzz_add_seed(seeds, make_seed(TSL_KIND_IMAGE, TSL_PRIOR_CGM, TSL_DOMAIN_VALUES));
    tsl_fuzz_add_seed(seeds, make_seed(TSL_KIND_SIGNAL, TSL_PRIOR_IGM, TSL_DOMAIN_DIFFERENCES));
    tsl_fuzz_add_seed(seeds, make_seed(TSL_KIND_SIGNAL, TSL_PRIOR_AR, TSL_DOMAIN_VALUES));
    tsl_fuzz_add_seed(seeds, make_seed(TSL_KIND_IMAGE, TSL_PRIOR_STUDENT, TSL_DOMAIN_VALUES));
}

const TslFuzzTarget tsl_fuzz_project = {"project", feed, add_seeds};
