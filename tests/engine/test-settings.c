#include "core/tsl-error.h"
#include "settings/tsl-settings.h"

static void test_parse(void)
{
    TslSettings settings = tsl_settings_default();

    g_assert_true(tsl_settings_parse(&settings, TSL_SETTING_ESTIMATOR, "gibbs", NULL));
    g_assert_true(tsl_settings_parse(&settings, TSL_SETTING_CLASSES, "2, 4,3", NULL));
    g_assert_true(tsl_settings_parse(&settings, TSL_SETTING_ALPHA, "0.5,auto,1", NULL));
    g_assert_cmpint(settings.estimator, ==, TSL_ESTIMATOR_GIBBS);
    g_assert_cmpint(settings.n_classes[1], ==, 4);
    g_assert_cmpfloat(settings.alpha[0], ==, 0.5);
    g_assert_cmpfloat(tsl_settings_get(&settings, TSL_SETTING_ALPHA, 1), ==, TSL_AUTO);
    g_assert_cmpuint(settings.n_listed, ==, 3);
}

static void test_refusals(void)
{
    static const struct {
        TslSettingId id;
        const char *text;
    } wrong[] = {
        {TSL_SETTING_PRIOR, "potts"}, {TSL_SETTING_SOURCES, "2.5"}, {TSL_SETTING_SOURCES, ""},
        {TSL_SETTING_CLASSES, "2,0"}, {TSL_SETTING_ALPHA, "nan"},   {TSL_SETTING_ALPHA, "-1"},
        {TSL_SETTING_SEED, "auto"},
    };
    const TslSettings defaults = tsl_settings_default();

    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autoptr(GError) error = NULL;
        TslSettings settings = defaults;
        g_assert_false(tsl_settings_parse(&settings, wrong[i].id, wrong[i].text, &error));
        g_assert_error(error, TSL_ERROR, TSL_ERROR_SETTINGS);
        g_assert_nonnull(strstr(error->message, tsl_setting_info(wrong[i].id)->name));
        g_assert_cmpfloat(tsl_settings_get(&settings, wrong[i].id, 0), ==,
                          tsl_settings_get(&defaults, wrong[i].id, 0));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/parse", test_parse);
    g_test_add_func("/settings/refusals", test_refusals);
    return g_test_run();
}
