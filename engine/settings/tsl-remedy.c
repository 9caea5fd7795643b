#include "settings/tsl-remedy.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "settings/tsl-estimator-table.h"

const char *const tsl_remedy_names[] = {
    [TSL_REMEDY_NONE] = "none",
    [TSL_REMEDY_AUTO_PRIOR] = "auto-prior",
    [TSL_REMEDY_AUTO_SOURCES] = "auto-sources",
    [TSL_REMEDY_ONE_MORE_SOURCE] = "one-more-source",
    [TSL_REMEDY_AUTO_START] = "auto-start",
    [TSL_REMEDY_USUAL_ESTIMATOR] = "usual-estimator",
    [TSL_REMEDY_MORE_ITERATIONS] = "more-iterations",
    [TSL_REMEDY_OTHER_SEED] = "other-seed",
    [TSL_REMEDY_ROOM] = "room",
    [TSL_REMEDY_REGISTER] = "register",
    NULL,
};

const char *tsl_remedy_label(TslRemedy remedy)
{
    static const char *const labels[] = {
        [TSL_REMEDY_AUTO_PRIOR] = N_("Let Teasel Choose the Prior"),
        [TSL_REMEDY_AUTO_SOURCES] = N_("Let Teasel Count the Sources"),
        [TSL_REMEDY_ONE_MORE_SOURCE] = N_("Try One More Source"),
        [TSL_REMEDY_AUTO_START] = N_("Try Several Starts"),
        [TSL_REMEDY_USUAL_ESTIMATOR] = N_("Use Variational EM"),
        [TSL_REMEDY_MORE_ITERATIONS] = N_("Allow More Iterations"),
        [TSL_REMEDY_OTHER_SEED] = N_("Try Another Seed"),
        [TSL_REMEDY_ROOM] = N_("Treat It as a Room"),
        [TSL_REMEDY_REGISTER] = N_("Register the Pictures"),
    };

    return labels[remedy] ? _(labels[remedy]) : NULL;
}

static void reset(TslSettings *settings, const TslSettingId *ids, size_t count)
{
    const TslSettings usual = tsl_settings_default();

    for (size_t i = 0; i < count; i++)
        tsl_settings_take(settings, &usual, ids[i]);
}

#define RESET(settings, ...)                       \
    reset(settings, (TslSettingId[]){__VA_ARGS__}, \
          sizeof((TslSettingId[]){__VA_ARGS__}) / sizeof(TslSettingId))

void tsl_remedy_apply(TslRemedy remedy, size_t n_sources, TslSettings *settings)
{
    switch (remedy) {
    case TSL_REMEDY_NONE:
        break;
    case TSL_REMEDY_AUTO_PRIOR:
        RESET(settings, TSL_SETTING_PRIOR, TSL_SETTING_DOMAIN, TSL_SETTING_CLASSES,
              TSL_SETTING_ALPHA, TSL_SETTING_TEXTBOOK);
        if (tsl_estimator_info(settings)->ignores_prior)
            RESET(settings, TSL_SETTING_ESTIMATOR);
        settings->n_listed = 0;
        break;
    case TSL_REMEDY_AUTO_SOURCES:
        RESET(settings, TSL_SETTING_SOURCES);
        break;
    case TSL_REMEDY_ONE_MORE_SOURCE:
        settings->n_sources = (int)n_sources + 1;
        break;
    case TSL_REMEDY_AUTO_START:
        RESET(settings, TSL_SETTING_START);
        break;
    case TSL_REMEDY_USUAL_ESTIMATOR:
        RESET(settings, TSL_SETTING_ESTIMATOR, TSL_SETTING_TEXTBOOK);
        break;
    case TSL_REMEDY_MORE_ITERATIONS:
        settings->max_iterations = (int)fmin(4.0 * settings->max_iterations,
                                             tsl_setting_info(TSL_SETTING_ITERATIONS)->max);
        break;
    case TSL_REMEDY_OTHER_SEED:
        settings->seed = settings->seed % (int)tsl_setting_info(TSL_SETTING_SEED)->max + 1;
        break;
    case TSL_REMEDY_ROOM:
        RESET(settings, TSL_SETTING_PRIOR, TSL_SETTING_DOMAIN, TSL_SETTING_CLASSES,
              TSL_SETTING_ALPHA, TSL_SETTING_TEXTBOOK, TSL_SETTING_ESTIMATOR);
        settings->n_listed = 0;
        settings->is_room = true;
        break;
    case TSL_REMEDY_REGISTER:
        settings->registers = true;
        break;
    }
}
