/* Removing a source touches nothing else, unless mending is asked for. */
#include <math.h>

#include "observation/tsl-observe.h"
#include "prepare/tsl-prepare.h"
#include "prepare/tsl-whole.h"
#include "project/tsl-project.h"
#include "rebuild/tsl-mend.h"
#include "rebuild/tsl-rebuild.h"
#include "tsl-flaws.h"

#define LENGTH ((size_t)8000)
#define RATE 250.0
#define SPIKE ((size_t)3000)
#define N_CHANNELS ((size_t)4)

static const TslProblem problem = {{TSL_KIND_SIGNAL, 1, LENGTH}, N_CHANNELS, 3, 0, 0, 50, 5};
static const bool first[] = {true, false, false};

static double drift_at(size_t row, size_t site)
{
    return 100 * (double)row + 40 * cos((double)((row + 1) * site) * 2 / LENGTH + (double)row);
}

static TslDataset *make_recording(bool is_flawed)
{
    TslDataset *dataset = tsl_test_mix_of(problem, tsl_test_white_source);

    dataset->rate = RATE;
    for (size_t i = 0; is_flawed && i < N_CHANNELS * LENGTH; i++)
        tsl_test_values(dataset, i / LENGTH)[i % LENGTH] += (float)drift_at(i / LENGTH, i % LENGTH);
    tsl_test_values(dataset, 1)[SPIKE] += is_flawed ? 900 : 0;
    tsl_dataset_seal(dataset);
    return dataset;
}

/* The largest mean of a - b over a tenth of the record. */
static double largest_shift(const TslDataset *a, const TslDataset *b)
{
    double largest = 0;

    for (size_t i = 0; i < 10 * N_CHANNELS; i++) {
        double sum = 0;

        for (size_t site = i % 10 * LENGTH / 10; site < (i % 10 + 1) * LENGTH / 10; site++)
            sum += (double)(a->data[i / 10]->values[site] - b->data[i / 10]->values[site]);
        largest = fmax(largest, fabs(sum) / (LENGTH / 10.0));
    }
    return largest;
}

static void test_flaws_stay(gconstpointer high_pass)
{
    const TslPreparation preparation = {.high_pass = GPOINTER_TO_INT(high_pass)};
    g_autoptr(TslDataset) dataset = make_recording(true);
    g_autoptr(TslDataset) copy = tsl_prepare(dataset, &preparation, NULL, NULL);
    g_autoptr(TslResult) fitted = tsl_test_fit(problem, copy);
    g_autoptr(TslResult) result =
        tsl_result_for_whole(fitted, dataset, &preparation, TSL_DETAIL_NONE, NULL, NULL);
    g_autoptr(TslDataset) cleaned = tsl_remove_sources(result, first, NULL, NULL);
    g_autoptr(TslDataset) residual = tsl_residual(result, NULL, NULL);

    g_assert_cmpfloat(largest_shift(cleaned, dataset), <, 0.15);
    g_assert_cmpfloat(cleaned->data[1]->values[SPIKE], ==, dataset->data[1]->values[SPIKE]);
    g_assert_cmpfloat(cleaned->data[1]->values[SPIKE + 1], !=, dataset->data[1]->values[SPIKE + 1]);
    g_assert_cmpfloat(cleaned->data[0]->values[SPIKE], !=, dataset->data[0]->values[SPIKE]);
    g_assert_cmpfloat(residual->data[0]->deviation, <, 0.05);
}

static void test_mending(void)
{
    g_autoptr(TslDataset) sound = make_recording(false);
    g_autoptr(TslDataset) dataset = make_recording(true);
    g_autoptr(TslResult) result = tsl_test_fit(problem, dataset);
    g_autoptr(TslResult) repaired =
        tsl_result_mend(result, (TslMending){.repairs = true}, NULL, NULL);
    g_autoptr(TslResult) filtered =
        tsl_result_mend(result, (TslMending){.filters = true}, NULL, NULL);

    g_assert_cmpfloat_with_epsilon((double)repaired->dataset->data[1]->values[SPIKE],
                                   (double)sound->data[1]->values[SPIKE] + drift_at(1, SPIKE), 0.5);
    g_assert_true(repaired->dataset->data[0]->values == dataset->data[0]->values);
    g_assert_cmpfloat(filtered->dataset->data[1]->values[SPIKE], ==,
                      dataset->data[1]->values[SPIKE]);
    g_assert_cmpfloat_with_epsilon(filtered->dataset->data[0]->deviation, sound->data[0]->deviation,
                                   0.02);

    g_autoptr(TslDataset) residual = tsl_residual(filtered, NULL, NULL);
    g_assert_cmpfloat(residual->data[0]->deviation, <, 0.05);
}

static void test_flat_channel_in_new_data(void)
{
    g_autoptr(TslDataset) dataset = make_recording(false);
    g_autoptr(TslDataset) later = make_recording(false);
    g_autoptr(TslResult) fitted = tsl_test_fit(problem, dataset);

    for (size_t site = 0; site < LENGTH; site++)
        tsl_test_values(later, 2)[site] = 77;
    tsl_dataset_seal(later);

    g_autoptr(TslResult) result =
        tsl_apply_prepared(fitted, NULL, later, &(TslPreparation){0}, TSL_DETAIL_NONE, NULL, NULL);
    g_autoptr(TslDataset) cleaned = tsl_remove_sources(result, first, NULL, NULL);
    g_assert_true(cleaned->data[2]->values == later->data[2]->values);
    for (size_t j = 0; j < 3; j++)
        g_assert_cmpfloat(result->sources[j].sdr, >, 20);
}

static void test_notch_takes_harmonics(void)
{
    g_autoptr(TslDataset) hum = tsl_dataset_new("hum", TSL_SIGNAL(LENGTH));

    hum->rate = 500;
    tsl_dataset_add_channels(hum, 2, NULL);
    for (size_t site = 0; site < LENGTH; site++) {
        const double turn = 2 * G_PI * (double)site / hum->rate;

        tsl_test_values(hum, 0)[site] = (float)(sin(50 * turn) + sin(100 * turn) + sin(200 * turn));
        tsl_test_values(hum, 1)[site] = (float)(G_SQRT2 * sin(190 * turn));
    }
    tsl_dataset_seal(hum);

    TslPreparation preparation = {.notch = 50, .range = {2, 14}};
    g_autoptr(TslDataset) copy = tsl_prepare(hum, &preparation, NULL, NULL);
    g_assert_cmpfloat(copy->data[0]->deviation, <, 0.01);
    g_assert_cmpfloat(copy->data[1]->deviation, >, 0.98);

    preparation.has_plain_filters = true;
    g_autoptr(TslDataset) plain = tsl_prepare(hum, &preparation, NULL, NULL);
    g_assert_cmpfloat(plain->data[0]->deviation, >, 0.98);
}

static void test_leave_out(void)
{
    g_autoptr(TslDataset) recording = make_recording(false);
    g_autoptr(TslDataset) page = tsl_test_page(TSL_IMAGE(50, 60), 1, NULL);
    TslPreparation stretches = {0};
    TslPreparation regions = {0};

    g_assert_true(tsl_preparation_leave_out(&stretches, "1:2", NULL));
    g_assert_true(tsl_preparation_leave_out(&stretches, "10:14", NULL));
    g_assert_true(tsl_preparation_leave_out(&regions, "10x5+20+30", NULL));

    g_autoptr(TslDataset) copy = tsl_prepare(recording, &stretches, NULL, NULL);
    g_autoptr(TslDataset) holed = tsl_prepare(page, &regions, NULL, NULL);
    g_assert_cmpuint(copy->data[3]->n_missing, ==, 1250);
    g_assert_true(isnan(copy->data[0]->values[250]) && !isnan(copy->data[0]->values[500]));
    g_assert_cmpuint(holed->data[0]->n_missing, ==, 50);
    g_assert_true(isnan(holed->data[0]->values[30 * 60 + 20]));
    g_assert_null(tsl_prepare(recording, &regions, NULL, NULL));
    g_assert_true(tsl_preparation_leave_out(&stretches, "30:40", NULL));
    g_assert_null(tsl_prepare(recording, &stretches, NULL, NULL));
}

static void test_earlier_project(void)
{
    g_autofree char *path =
        g_test_build_filename(G_TEST_DIST, "../../shared/data/projects-1/ecg.teasel", NULL);
    TslSettings trusting = tsl_settings_default();

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip("The public data are absent.");
        return;
    }

    g_autoptr(TslProject) project = tsl_project_load(path, NULL, NULL);
    const TslPreparation *preparation = &project->request.preparation;
    tsl_settings_trust_instrument(&trusting);
    g_assert_true(tsl_settings_observe_alike(&project->request.settings, &trusting));
    g_assert_cmpint(preparation->has_plain_filters, ==, tsl_preparation_filters(preparation));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/cleaning/flaws-stay", GINT_TO_POINTER(0), test_flaws_stay);
    g_test_add_data_func("/cleaning/after-high-pass", GINT_TO_POINTER(1), test_flaws_stay);
    g_test_add_func("/cleaning/mending", test_mending);
    g_test_add_func("/cleaning/flat-channel", test_flat_channel_in_new_data);
    g_test_add_func("/cleaning/harmonics", test_notch_takes_harmonics);
    g_test_add_func("/cleaning/leave-out", test_leave_out);
    g_test_add_func("/cleaning/earlier-project", test_earlier_project);
    return g_test_run();
}
