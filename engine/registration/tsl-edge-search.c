#include "registration/tsl-edge-search.h"

/* After complex.h, so that it uses that type. */
#include <fftw3.h>
#include <float.h>
#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"

#define TURN (0.9 * G_PI / 180)
#define N_TURNS 5
#define SCALING 0.025

/* Gradients from which the usual one is taken. */
#define N_SAMPLED ((size_t)509)

typedef struct {
    size_t height, width;
    float *shades;         /* with a margin of one pixel */
    float complex *wanted; /* the references' spectrum */
    float complex *field;
    fftwf_plan forward, backward;
} Search;

static void search_clear(Search *search)
{
    fftwf_destroy_plan(search->forward);
    fftwf_destroy_plan(search->backward);
    tsl_buffer_free(search->shades);
    tsl_buffer_free(search->wanted);
    tsl_buffer_free(search->field);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* The gradient squared, as a complex number; zero where a pixel is missing. */
static float complex square_gradient(const Search *search, size_t site)
{
    const size_t stride = search->width + 2;
    const float *at =
        search->shades + (site / search->width + 1) * stride + site % search->width + 1;
    const float across = at[1] - at[-1];
    const float down = at[stride] - *(at - stride);

    return isnan(across + down) ? 0 : (across * across - down * down) + 2 * across * down * I;
}

static float magnitude(float complex value)
{
    return sqrtf(crealf(value) * crealf(value) + cimagf(value) * cimagf(value));
}

/* Falls to zero over the outer quarters, since the correlation wraps round. */
static float taper(size_t index, size_t length)
{
    return MIN(4 * ((float)MIN(index, length - 1 - index) + 0.5F) / (float)length, 1);
}

/* Every edge that stands out from the usual gradient counts alike, a faint ghost's too. */
static void add_edges(const Search *search, const TslLevel *level, TslWarp warp)
{
    const size_t n_sites = search->height * search->width;
    const double complex corner =
        -tsl_point((double)search->width + 1, (double)search->height + 1) / 2;
    const double complex first = tsl_level_place(level, warp, corner);
    const double complex across = tsl_level_place(level, warp, corner + 1) - first;
    const double complex down = tsl_level_place(level, warp, corner + tsl_point(0, 1)) - first;
    const TslGrid grid = {TSL_KIND_IMAGE, level->height, level->width};
    float *shade = search->shades;
    float sample[N_SAMPLED];
    float mean = FLT_MIN;

    for (size_t row = 0; row < search->height + 2; row++)
        for (size_t column = 0; column < search->width + 2; column++)
            *shade++ = tsl_interpolate(grid, level->values,
                                       first + (double)row * down + (double)column * across);
    for (size_t i = 0; i < N_SAMPLED; i++) {
        sample[i] = magnitude(square_gradient(search, i * n_sites / N_SAMPLED));
        mean += sample[i] / N_SAMPLED;
    }

    const float usual = 2 * (float)gsl_stats_float_median(sample, 1, N_SAMPLED) + mean / 100;
    for (size_t row = 0, site = 0; row < search->height; row++) {
        for (size_t column = 0; column < search->width; column++, site++) {
            const float complex edge = square_gradient(search, site) / (usual + FLT_MIN);

            search->field[site] += edge * (taper(row, search->height) *
                                           taper(column, search->width) / (magnitude(edge) + 1));
        }
    }
}

static TslEdgeMatch try_warp(const Search *search, const TslLevel *level, TslWarp warp)
{
    const size_t n_sites = search->height * search->width;
    double squares = DBL_MIN;
    size_t peak = 0;

    memset(search->field, 0, n_sites * sizeof *search->field);
    add_edges(search, level, warp);
    fftwf_execute(search->forward);
    /* Half whitened, or else rows of text would match any others. */
    for (size_t i = 0; i < n_sites; i++) {
        const float complex product = search->field[i] * conjf(search->wanted[i]);

        search->field[i] = product / sqrtf(magnitude(product) + FLT_MIN);
    }
    fftwf_execute(search->backward);
    for (size_t i = 0; i < n_sites; i++) {
        squares += (double)(crealf(search->field[i]) * crealf(search->field[i]));
        peak = crealf(search->field[i]) > crealf(search->field[peak]) ? i : peak;
    }

    const size_t row = peak / search->width;
    const double complex lag =
        tsl_point(remainder((double)(peak - row * search->width), (double)search->width),
                  remainder((double)row, (double)search->height));
    warp.shift = tsl_warp_point(warp, lag * level->pitch);
    return (TslEdgeMatch){warp, .height = (double)crealf(search->field[peak]) /
                                          sqrt(squares / (double)n_sites)};
}

/* A multiple of 16, which is quick to transform. */
static size_t choose_side(size_t length)
{
    return CLAMP(length / 16 * 16, 16, TSL_SEARCH_SIDE);
}

TslEdgeMatch tsl_search_edges(const TslReferences *references, TslPyramid *picture, size_t level,
                              TslWarp origin, bool turns)
{
    const TslLevel own = tsl_pyramid_level(picture, level);
    const size_t height = choose_side(own.height);
    const size_t width = choose_side(own.width);
    g_auto(Search) search = {height, width,
                             tsl_buffer_new((height + 2) * (width + 2), sizeof(float)),
                             tsl_buffer_new(height * width, sizeof(float complex)),
                             tsl_buffer_new(height * width, sizeof(float complex))};
    TslEdgeMatch best = {origin};

    search.forward = fftwf_plan_dft_2d((int)height, (int)width, search.field, search.field,
                                       FFTW_FORWARD, FFTW_ESTIMATE);
    search.backward = fftwf_plan_dft_2d((int)height, (int)width, search.field, search.field,
                                        FFTW_BACKWARD, FFTW_ESTIMATE);
    for (size_t k = 0; k < references->count; k++) {
        const TslLevel other = tsl_pyramid_level(references->pictures[k], level);

        add_edges(&search, &other, references->pictures[k]->warp);
    }
    fftwf_execute(search.forward);
    memcpy(search.wanted, search.field, height * width * sizeof *search.field);
    for (int scaling = -turns; scaling <= turns; scaling++) {
        for (int turn = -N_TURNS * turns; turn <= N_TURNS * turns; turn++) {
            TslWarp warp = origin;

            warp.twist = (1 + origin.twist) * cexp(tsl_point(scaling * SCALING, turn * TURN)) - 1;

            const TslEdgeMatch match = try_warp(&search, &own, warp);
            best = match.height > best.height ? match : best;
        }
    }
    best.level = level;
    return best;
}
