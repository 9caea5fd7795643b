#include "plot/scene/tsl-stains.h"

#define N_PRIMARIES 3

/* In a stain's strongest channel: densities at which its lines stand out from the paper. */
#define DENSITY_ON_LIGHT 0.85
#define DENSITY_ON_DARK 0.38

bool tsl_scene_is_stained(const TslScene *scene)
{
    const TslResult *result = tsl_scene_result(scene);

    return result->settings.takes_density && result->plan->prior.law == TSL_LAW_NON_NEGATIVE &&
           result->dataset->n_data == N_PRIMARIES &&
           result->dataset->data[0]->primary == TSL_PRIMARY_RED &&
           result->estimate->n_sources <= TSL_MOST_STAINS;
}

static double density_of(const TslScene *scene, size_t source, size_t primary)
{
    const TslEstimate *estimate = tsl_scene_amounts(scene)->estimate;

    return fabs(estimate->mixing[primary * estimate->n_sources + source]);
}

TslColour tsl_stain_colour(const TslScene *scene, size_t source, double amount)
{
    double light[N_PRIMARIES];

    for (size_t i = 0; i < N_PRIMARIES; i++)
        light[i] = pow(10, -density_of(scene, source, i) * fabs(amount));
    return (TslColour){light[0], light[1], light[2], 1};
}

void tsl_theme_take_stains(TslTheme *theme, const TslScene *scene)
{
    theme->n_stains = tsl_scene_is_stained(scene) ? tsl_scene_estimate(scene)->n_sources : 0;
    for (size_t source = 0; source < theme->n_stains; source++) {
        double most = 1e-30;

        for (size_t i = 0; i < N_PRIMARIES; i++)
            most = fmax(most, density_of(scene, source, i));
        theme->stains[source] = tsl_stain_colour(
            scene, source, (theme->dark ? DENSITY_ON_DARK : DENSITY_ON_LIGHT) / most);
    }
}
