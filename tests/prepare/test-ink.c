#include "core/tsl-error.h"
#include "rebuild/tsl-ink.h"
#include "tsl-scratch.h"

#define N_SITES 4

typedef struct {
    TslResult result;
    TslEstimate estimate;
    TslSource sources[2];
    uint8_t labels[2][N_SITES];
} Fixture;

/* Paper, ink, a ghost and more ink. Only the first channel states its white. */
static void set_up(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    static const float pixels[2][N_SITES] = {{200, 20, 150, 40}, {180, 10, 120, 30}};
    TslDataset *scan = tsl_dataset_new("scan", (TslGrid){TSL_KIND_IMAGE, 2, 2});

    for (size_t i = 0; i < 2; i++) {
        TslChannel *channel = tsl_dataset_add_channel(scan, "grey", NULL, TSL_ROLE_DATA, NULL);

        channel->white = i == 0 ? 255 : 0;
        memcpy(channel->values, pixels[i], sizeof pixels[i]);
    }
    tsl_dataset_seal(scan);
    *fixture = (Fixture){
        .result = {.dataset = scan,
                   .settings.domain = TSL_DOMAIN_VALUES,
                   .estimate = &fixture->estimate,
                   .sources = fixture->sources},
        .estimate = {.n_channels = 2, .n_sources = 2},
        .sources = {{.labels = fixture->labels[0]}, {.labels = fixture->labels[1]}},
        .labels = {{1, 3, 2, 3}, {1, 1, 0, 0}},
    };
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    tsl_dataset_unref(fixture->result.dataset);
}

static void assert_pixels(const TslDataset *dataset, size_t channel, const double *expected)
{
    for (size_t site = 0; site < N_SITES; site++)
        g_assert_cmpfloat(tsl_value_at(dataset, channel, site), ==, expected[site]);
}

static void test_on_white(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) page =
        tsl_clean(&fixture->result, NULL, (const bool[]){true, false}, NULL, NULL);

    assert_pixels(page, 0, (const double[]){255, 20, 255, 40});
    assert_pixels(page, 1, (const double[]){180, 10, 180, 30});
}

static void test_two_inks(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(TslDataset) mask =
        tsl_ink_mask(&fixture->result, (const bool[]){true, true}, NULL, NULL);

    assert_pixels(mask, 0, (const double[]){255, 0, 0, 0});
}

static void test_soft_edge(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    /* The last pixel is in the ghost's class, but is dark and touches the ink. */
    fixture->labels[0][3] = 2;

    g_autoptr(TslDataset) mask =
        tsl_ink_mask(&fixture->result, (const bool[]){true, false}, NULL, NULL);
    assert_pixels(mask, 0, (const double[]){255, 0, 255, 0});
}

static void test_edges_are_not_ink(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(GError) error = NULL;

    fixture->result.settings.domain = TSL_DOMAIN_DIFFERENCES;
    g_assert_null(tsl_clean(&fixture->result, NULL, (const bool[]){true, false}, NULL, &error));
    g_assert_error(error, TSL_ERROR, TSL_ERROR_SETTINGS);
}

static void test_cancelled(Fixture *fixture, G_GNUC_UNUSED const void *data)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_null(
        tsl_clean(&fixture->result, NULL, (const bool[]){true, false}, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/ink/on-white", Fixture, NULL, set_up, test_on_white, tear_down);
    g_test_add("/ink/two-inks", Fixture, NULL, set_up, test_two_inks, tear_down);
    g_test_add("/ink/soft-edge", Fixture, NULL, set_up, test_soft_edge, tear_down);
    g_test_add("/ink/edges", Fixture, NULL, set_up, test_edges_are_not_ink, tear_down);
    g_test_add("/ink/cancelled", Fixture, NULL, set_up, test_cancelled, tear_down);
    return g_test_run();
}
