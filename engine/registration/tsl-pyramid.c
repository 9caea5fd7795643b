#include "registration/tsl-pyramid.h"

#include "core/tsl-buffer.h"

void tsl_pyramid_clear(TslPyramid *pyramid)
{
    for (size_t i = 0; i < TSL_MAX_LEVELS; i++)
        g_clear_pointer(&pyramid->halves[i], tsl_buffer_free);
}

static float *halve(TslLevel level)
{
    const size_t width = level.width / 2;
    float *half = tsl_buffer_new(level.height / 2 * width + 1, sizeof *half);

    for (size_t row = 0; row < level.height / 2; row++) {
        const float *upper = level.values + 2 * row * level.width;
        const float *lower = upper + level.width;

        for (size_t i = 0; i < width; i++)
            half[row * width + i] =
                (upper[2 * i] + upper[2 * i + 1] + lower[2 * i] + lower[2 * i + 1]) / 4;
    }
    return half;
}

TslLevel tsl_pyramid_level(TslPyramid *pyramid, size_t level)
{
    const TslGrid grid = pyramid->grid;
    TslLevel made = {grid.height, grid.width, pyramid->values, 1, tsl_grid_centre(grid)};

    for (size_t i = 0; i < level; i++) {
        if (!pyramid->halves[i])
            pyramid->halves[i] = halve(made);
        made = (TslLevel){made.height / 2, made.width / 2, pyramid->halves[i], 2 * made.pitch,
                          (made.centre - tsl_point(0.5, 0.5)) / 2};
    }
    return made;
}
