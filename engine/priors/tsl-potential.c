#include "priors/tsl-potential.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_bessel.h>
#include <math.h>

/* What an outlier pays under a bounded potential, in nats. */
#define BOUND 4.0

/* Below this the entropy potential goes on as a parabola: a steep wall, which noise may cross. */
#define ENTROPY_WALL 0.1

/* Integrals run over t = NODE_SCALE sinh(u), which reaches far into heavy tails with few nodes. */
#define NODE_SCALE 0.1
#define FARTHEST 1e5
#define INTEGRAL_NODES ((size_t)200)
#define DRAWING_NODES ((size_t)4000)

/* It gives the variance a mean of 2. */
#define GAMMA_RATE 0.75

#define LEAST_VARIANCE 1e-4
#define GREATEST_VARIANCE 1e6

static double quadratic(double t, G_GNUC_UNUSED double shape)
{
    return t * t / 2;
}

static double power(double t, double exponent)
{
    return pow(fabs(t), exponent);
}

static double entropy(double t, G_GNUC_UNUSED double shape)
{
    const double inside = fmax(1 + t, ENTROPY_WALL);
    const double beyond = 1 + t - inside;

    return (1 + t) * log(inside) - inside + 1 + beyond * beyond / (2 * ENTROPY_WALL);
}

static double truncated(double t, G_GNUC_UNUSED double shape)
{
    return BOUND * fmin(t * t, 1);
}

static double rational(double t, G_GNUC_UNUSED double shape)
{
    return BOUND * t * t / (1 + t * t);
}

/* Of t ~ N(0, v) with v ~ Gamma(3/2, GAMMA_RATE), whose density goes as u K_1(u). */
static double variance_gamma(double t, G_GNUC_UNUSED double shape)
{
    const double u = sqrt(2 * GAMMA_RATE) * fabs(t);

    return u > 0 ? u - log(u * gsl_sf_bessel_K1_scaled(u)) : 0;
}

static double student(double t, double degrees)
{
    return (degrees + 1) / 2 * log1p(t * t / degrees);
}

static double draw_quadratic(G_GNUC_UNUSED double t, G_GNUC_UNUSED double shape,
                             G_GNUC_UNUSED gsl_rng *random)
{
    return 1;
}

/* From exp(-(v + t^2 / v) / 2) / sqrt(v). Then 1 / v is inverse Gaussian with mean 1 / |t|: one of
 * two roots, by Michael, Schucany and Haas. */
static double draw_inverse_gaussian(double t, gsl_rng *random)
{
    const double size = fabs(t);
    const double half_square = pow(gsl_ran_gaussian_ziggurat(random, 1), 2) / 2;
    const double root = size + half_square + sqrt(half_square * (half_square + 2 * size));

    return gsl_rng_uniform(random) * (root + size) <= root ? root : size * size / root;
}

/* From exp(-(a v + t^2 / v) / 2), by rejection from the law above with a lower a. What is taken off
 * a makes the two touch near the mean, so that most draws pass. */
static double draw_variance_gamma(double t, G_GNUC_UNUSED double shape, gsl_rng *random)
{
    const double a = 2 * GAMMA_RATE;
    const double taken = a / (2 + sqrt(a) * fabs(t));

    for (;;) {
        const double v = draw_inverse_gaussian(sqrt(a - taken) * t, random) / (a - taken);

        if (!(gsl_rng_uniform(random) > sqrt(taken * v) * exp((1 - taken * v) / 2)))
            return v;
    }
}

static double draw_student(double t, double degrees, gsl_rng *random)
{
    return (degrees + t * t) / gsl_ran_gamma(random, (degrees + 1) / 2, 2);
}

const TslPotentialInfo *tsl_potential_info(TslPotential potential)
{
    static const TslPotentialInfo infos[] = {
        [TSL_POTENTIAL_QUADRATIC] = {.cost = quadratic, .draw_variance = draw_quadratic},
        [TSL_POTENTIAL_POWER] = {power, NULL, 1.3, 1, 2, .is_bounded = false},
        [TSL_POTENTIAL_ENTROPY] = {.cost = entropy, .is_lopsided = true},
        [TSL_POTENTIAL_TRUNCATED] = {.cost = truncated, .is_bounded = true},
        [TSL_POTENTIAL_RATIONAL] = {.cost = rational, .is_bounded = true},
        [TSL_POTENTIAL_VARIANCE_GAMMA] = {.cost = variance_gamma,
                                          .draw_variance = draw_variance_gamma},
        [TSL_POTENTIAL_STUDENT] = {student, draw_student, 5, 2.2, 50, .is_bounded = false},
    };
    return &infos[potential];
}

double tsl_density_cost(const TslDensity *density, double t)
{
    return density->info->cost(density->is_folded ? fabs(t) : t, density->shape);
}

double tsl_density_at(const TslDensity *density, double t)
{
    return density->info->is_bounded && fabs(t) > TSL_BOUNDED_RANGE
               ? 0
               : exp(-tsl_density_cost(density, t) - density->log_normaliser);
}

double tsl_density_variance(const TslDensity *density, double t)
{
    const double at = copysign(fmax(fabs(t), LEAST_VARIANCE), t);
    const double rise = tsl_density_cost(density, 1.01 * at) - tsl_density_cost(density, 0.99 * at);

    return fmin(0.02 * at * at / fmax(rise, 1e-300), GREATEST_VARIANCE);
}

/* The t at a place from 0 to `n_nodes`. */
static double node(const TslDensity *density, double place, size_t n_nodes)
{
    const double reach =
        asinh((density->info->is_bounded ? TSL_BOUNDED_RANGE : FARTHEST) / NODE_SCALE);

    return NODE_SCALE * sinh(reach * (2 * place / (double)n_nodes - 1));
}

TslDensity tsl_density_make(TslPotential potential, double shape, bool is_folded)
{
    TslDensity density = {tsl_potential_info(potential), shape, .is_folded = is_folded};
    const double step = asinh(node(&density, 1, 1) / NODE_SCALE) * 2 / INTEGRAL_NODES;
    double total = 0;

    for (size_t i = 0; i < INTEGRAL_NODES; i++) {
        const double t = node(&density, (double)i + 0.5, INTEGRAL_NODES);
        const double cost = tsl_density_cost(&density, t);
        const double mass = cost < 100 ? exp(-cost) * hypot(t, NODE_SCALE) * step : 0;
        total += mass;
        density.mean += mass * t;
        density.mean_square += mass * t * t;
        density.mean_cost += mass * cost;
    }
    density.log_normaliser = log(total);
    density.mean /= total;
    density.mean_square /= total;
    density.mean_cost /= total;
    return density;
}

void tsl_density_draw(const TslDensity *density, gsl_rng *random, size_t count, float *draws)
{
    double masses[DRAWING_NODES];

    for (size_t i = 0; i < DRAWING_NODES; i++) {
        const double t = node(density, (double)i + 0.5, DRAWING_NODES);
        masses[i] = exp(-tsl_density_cost(density, t)) * hypot(t, NODE_SCALE);
    }
    gsl_ran_discrete_t *table = gsl_ran_discrete_preproc(DRAWING_NODES, masses);
    for (size_t i = 0; i < count; i++) {
        const double place = (double)gsl_ran_discrete(random, table) + gsl_rng_uniform(random);
        draws[i] = (float)node(density, place, DRAWING_NODES);
    }
    gsl_ran_discrete_free(table);
}
