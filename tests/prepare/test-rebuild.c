#include <math.h>

#include "rebuild/tsl-rebuild.h"
#include "tsl-scratch.h"

#define N_SITES 4

typedef struct {
    TslResult result;
    TslEstimate estimate;
    TslSource sources[2];
    double mixing[3 * 2], offset[3], noise[3];
    float values[2][N_SITES];
} Fixture;

/* a = f1 + 2 f2 + 1000, with 0.25 left over at the first site, and b = -3 f2. */
static void set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    const char *path = tsl_scratch_write("a.csv",
                                         "time,a,off,constant,b\n0,1003.25,5,7,-3\n1,999,6,7,3\n"
                                         "2,1001,2,7,-3\n3,997,,7,\n",
                                         -1);

    *fixture = (Fixture){
        .result = {.dataset = tsl_must_read(path, &(TslReadOptions){.exclude = "off"}),
                   .estimate = &fixture->estimate,
                   .sources = fixture->sources},
        .estimate = {.n_channels = 3,
                     .n_sources = 2,
                     .mixing = fixture->mixing,
                     .offset = fixture->offset,
                     .noise = fixture->noise},
        .sources = {{.values = fixture->values[0]}, {.values = fixture->values[1]}},
        .mixing = {1, 2, 0, 0, 0, -3},
        .offset = {1000, 7, 0},
        .values = {{1, 1, -1, NAN}, {1, -1, 1, NAN}},
    };
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    tsl_dataset_unref(fixture->result.dataset);
}

/* `changed` has a bit for each channel that may differ from the input's. */
static void assert_others_same(const TslDataset *dataset, const TslDataset *input, unsigned changed)
{
    g_assert_cmpuint(dataset->channels->len, ==, input->channels->len);
    g_assert_cmpfloat(dataset->rate, ==, input->rate);
    for (size_t i = 0; i < input->channels->len; i++) {
        const TslChannel *before = tsl_channel_at(input, i);
        const TslChannel *after = tsl_channel_at(dataset, i);

        g_assert_cmpstr(after->name, ==, before->name);
        g_assert_cmpint(after->is_off, ==, before->is_off);
        if (!(changed & 1U << i))
            tsl_assert_same_values(after, before);
    }
}

static void test_remove_none(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) same =
        tsl_remove_sources(&fixture->result, (const bool[2]){false}, NULL, NULL);

    assert_others_same(same, fixture->result.dataset, 0);
}

static void test_remove(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) cleaned =
        tsl_remove_sources(&fixture->result, (const bool[]){true, false}, NULL, NULL);

    assert_others_same(cleaned, fixture->result.dataset, 1U << 1);
    g_assert_cmpfloat(tsl_value_at(cleaned, 0, 0), ==, 1002.25);
    g_assert_cmpfloat(tsl_value_at(cleaned, 0, 1), ==, 998);
    /* Only a is there, 3 below its offset, and a fifth of its variance is the first source's. */
    g_assert_cmpfloat_with_epsilon(tsl_value_at(cleaned, 0, 3), 997 + 3.0 / 5, 1e-3);
}

static void test_project(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) kept =
        tsl_project_sources(&fixture->result, (const bool[]){true, false}, NULL, NULL);

    assert_others_same(kept, fixture->result.dataset, 1U << 1 | 1U << 4);
    g_assert_cmpfloat(tsl_value_at(kept, 0, 0), ==, 1001);
    g_assert_cmpfloat(tsl_value_at(kept, 2, 0), ==, 0);
}

static void test_residual(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) residual = tsl_residual(&fixture->result, NULL, NULL);

    g_assert_cmpfloat(tsl_value_at(residual, 0, 0), ==, 0.25);
    g_assert_cmpfloat(tsl_value_at(residual, 0, 1), ==, 0);
    g_assert_cmpfloat(residual->data[1]->max, ==, 0);
    g_assert_cmpfloat(residual->data[2]->deviation, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add("/rebuild/remove-none", Fixture, NULL, set_up, test_remove_none, tear_down);
    g_test_add("/rebuild/remove", Fixture, NULL, set_up, test_remove, tear_down);
    g_test_add("/rebuild/project", Fixture, NULL, set_up, test_project, tear_down);
    g_test_add("/rebuild/residual", Fixture, NULL, set_up, test_residual, tear_down);
    return g_test_run();
}
