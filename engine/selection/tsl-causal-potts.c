#include "selection/tsl-causal-potts.h"

#include <math.h>

/* With half the neighbours unseen, those that are seen say more than alpha gives them, by a factor
 * that depends on the picture. Each lane tries one. */
typedef float Lanes __attribute__((vector_size(4 * sizeof(float))));
static const Lanes stretches = {1, 1.4F, 1.8F, 2.3F};

#define N_LANES (sizeof(Lanes) / sizeof(float))

/* The pixel above and to the right counts this much of a direct neighbour. */
#define DIAGONAL 0.4F

typedef struct {
    size_t n_classes;
    float means[TSL_MAX_CLASSES], precisions[TSL_MAX_CLASSES], heights[TSL_MAX_CLASSES];
    float weights[TSL_MAX_CLASSES];
    Lanes direct, diagonal; /* couplings */
} Coder;

/* `beliefs` holds those of the pixel to the left, then of the one above, which it replaces, then of
 * the one above and to the right. Returns the predictive density. */
static Lanes predict(const Coder *coder, const float *value, Lanes *beliefs)
{
    const size_t n = coder->n_classes;
    Lanes prior_total = {0};
    Lanes total = {0};

    for (size_t k = 0; k < n; k++) {
        const Lanes prior = coder->weights[k] * (1 + coder->direct * beliefs[k]) *
                            (1 + coder->direct * beliefs[n + k]) *
                            (1 + coder->diagonal * beliefs[2 * n + k]);
        const float miss = value ? *value - coder->means[k] : 0;
        const float exponent = fmaxf(-coder->precisions[k] * miss * miss / 2, -30);
        prior_total += prior;
        total += beliefs[n + k] = prior * (value ? coder->heights[k] * expf(exponent) : 1);
    }
    for (size_t k = 0; k < n; k++)
        beliefs[n + k] /= total;
    return total / prior_total;
}

double tsl_causal_potts_log_density(const TslPlanes *planes, size_t plane,
                                    const TslSourceModel *source)
{
    const TslGrid grid = planes->grid;
    const size_t n = source->n_classes;
    g_autofree Lanes *beliefs = g_malloc0_n((grid.width + 2) * n, sizeof(Lanes));
    Coder coder = {.n_classes = n};
    double sums[N_LANES] = {0};
    double products[N_LANES] = {1, 1, 1, 1};
    double best = -HUGE_VAL;

    for (size_t k = 0; k < n; k++) {
        coder.means[k] = (float)source->mean[k];
        coder.precisions[k] = (float)(1 / source->variance[k]);
        coder.heights[k] = (float)(1 / sqrt(2 * G_PI * source->variance[k]));
        coder.weights[k] = (float)source->weight[k];
    }
    for (size_t lane = 0; lane < N_LANES; lane++) {
        coder.direct[lane] = expm1f(stretches[lane] * (float)source->alpha);
        coder.diagonal[lane] = expm1f(DIAGONAL * stretches[lane] * (float)source->alpha);
    }
    for (size_t row = 0, site = 0; row < grid.height; row++) {
        for (size_t column = 0; column < grid.width; column++, site++) {
            const float *value =
                tsl_planes_observes(planes, site) ? tsl_plane(planes, plane) + site : NULL;
            const Lanes density = predict(&coder, value, beliefs + column * n);
            for (size_t lane = 0; lane < N_LANES; lane++) {
                products[lane] *= (double)density[lane];
                if (products[lane] < 1e-200 || products[lane] > 1e200) {
                    sums[lane] += log(products[lane]);
                    products[lane] = 1;
                }
            }
        }
    }
    for (size_t lane = 0; lane < N_LANES; lane++)
        best = fmax(best, sums[lane] + log(products[lane]));
    return best / (double)MAX(planes->n_observed, 1);
}
