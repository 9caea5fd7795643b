#include "data/tsl-scale.h"

#include <math.h>

/* Programs write these resolutions where they know none. */
bool tsl_has_scale(const TslDataset *dataset)
{
    static const double placeholders[] = {1, 72, 96};
    const double dots_an_inch = 0.0254 / dataset->pixel_size.width;

    for (size_t i = 0; i < G_N_ELEMENTS(placeholders); i++)
        if (dataset->pixel_size.unit == TSL_PIXEL_METRES &&
            fabs(dots_an_inch / placeholders[i] - 1) < 1e-3)
            return false;
    return dataset->pixel_size.unit != TSL_PIXEL_UNKNOWN;
}
