/* Looking along one column hides its source, and leaves the other. So without noise, the
 * log-likelihood of n sites is h(first) + h(second) + n ln |sin(first - second)|, where h is that
 * of one projection. The noise that the two projections share is added from a coarse copy of the
 * cloud.
 */
#include "diagnostics/tsl-landscape.h"

#include <math.h>
#include <string.h>

#include "core/tsl-matrix.h"
#include "diagnostics/tsl-projection-law.h"

#define MOST_CHANNELS 32
#define MOST_SITES ((size_t)16384)
#define NODES TSL_LANDSCAPE_NODES
#define DEGREE (G_PI / 180)

/* Of the plane, so that the principal axes, where starts often lie, are not at the map's edges. */
#define TURN (-20 * DEGREE)

/* The coarse copy: so many cells a side, within so many standard deviations. */
#define N_CELLS ((size_t)32)
#define CELL_REACH 4.0

/* The noise is rounded to powers of this, so that a landscape serves many iterations. */
#define NOISE_STEP 1.2
/* Of the narrowest class's variance. */
#define MOST_NOISE 0.98

/* A mode is the highest within so many nodes. */
#define MODE_REACH ((size_t)4)
#define CLOSE_UP_DEVIATIONS 4.5
#define WIDEST_CLOSE_UP 30.0

struct TslLandscape {
    TslDataset *dataset;
    TslPlan *plan;
    TslLawFamily family;
    size_t n_channels;
    double mean[MOST_CHANNELS], noise[MOST_CHANNELS];
    double whitening[2][MOST_CHANNELS], lifting[2][MOST_CHANNELS];
    size_t n_points;
    double *points; /* points x 2 */
    double heights[NODES * NODES];
    GArray *modes;
};

typedef struct {
    double point[2];
    double count;
} Cell;

/* The cloud as it is seen along a column. */
typedef struct {
    double normal[2];
    TslProjectionLaw law;
} Sight;

static size_t count_classes(const TslResult *result)
{
    const TslPriorParts *prior = &result->plan->prior;
    const int asked = MAX(result->settings.n_classes[0], result->settings.n_classes[1]);

    if (!tsl_prior_has_classes(prior))
        return 0;
    return prior->n_classes > 0 ? prior->n_classes : (size_t)CLAMP(asked, 1, TSL_MAX_CLASSES);
}

bool tsl_has_landscape(const TslResult *result)
{
    const TslPriorParts *prior = &result->plan->prior;

    return result->estimate->n_sources == 2 && result->plan->rank >= 2 &&
           result->estimate->n_channels <= MOST_CHANNELS && !prior->is_convolutive &&
           !prior->shares_labels && (result->domain_points || tsl_prior_has_means(prior)) &&
           (tsl_prior_has_classes(prior) ||
            (tsl_prior_has_potential(prior) && !tsl_potential_info(prior->potential)->is_bounded));
}

static double round_noise(const TslResult *result, size_t channel)
{
    const double noise = result->estimate->noise[channel];

    return noise > 0 && count_classes(result) > 0
               ? pow(NOISE_STEP, round(log(noise) / log(NOISE_STEP)))
               : 0;
}

/* Newly allocated: `n_points` x channels, centred, and without the sites that miss a value. */
static double *pick_sites(TslLandscape *self, const TslResult *result)
{
    const TslDataset *dataset = tsl_result_corrected(result);
    const GArray *given = result->domain_points;
    const size_t m = self->n_channels;
    const size_t total = given ? given->len / MAX(m, 1) : tsl_grid_sites(dataset->grid);
    const size_t count = MIN(total, MOST_SITES);
    const size_t stretch = MAX(total / MOST_SITES, 1);
    double *sites = tsl_matrix_new(count + 1, m);

    for (size_t i = 0; i < count; i++) {
        /* One of each stretch, at a place that does not repeat with the rows or a period. */
        const size_t site = i * total / count + i * 2654435761U % 1021 % stretch;
        double *values = sites + self->n_points * m;
        double sum = 0;

        for (size_t row = 0; row < m; row++) {
            values[row] =
                given ? (double)g_array_index(given, float, site *m + row)
                      : dataset->data[row]->origin + (double)dataset->data[row]->values[site];
            sum += values[row];
        }
        self->n_points += isfinite(sum) != 0;
    }
    for (size_t i = 0; i < self->n_points * m && !given; i++)
        self->mean[i % m] += sites[i] / (double)self->n_points;
    for (size_t i = 0; i < self->n_points * m; i++)
        sites[i] -= self->mean[i % m];
    return sites;
}

static bool find_plane(TslLandscape *self, const double *sites)
{
    const size_t m = self->n_channels;
    g_autofree double *products = tsl_matrix_new(m, m);
    g_autofree double *vectors = tsl_matrix_new(m, m);
    double deviations[MOST_CHANNELS], powers[MOST_CHANNELS];

    if (self->n_points < 3)
        return false;
    tsl_matrix_multiply(TSL_ATB, m, self->n_points, m, sites, sites, products);
    for (size_t row = 0; row < m; row++)
        deviations[row] = sqrt(products[row * m + row] / (double)self->n_points);
    for (size_t row = 0; row < m; row++)
        deviations[row] = deviations[row] > 0 ? deviations[row] : 1;
    for (size_t i = 0; i < m * m; i++)
        products[i] /= (double)self->n_points * deviations[i / m] * deviations[i % m];
    tsl_matrix_eigen(m, products, powers, vectors);
    if (!(powers[1] > 1e-12))
        return false;
    for (size_t axis = 0; axis < 2; axis++) {
        const double sign = copysign(1, vectors[axis]);
        const double turn[] = {cos(TURN + G_PI / 2 * (double)axis),
                               sin(TURN + G_PI / 2 * (double)axis)};

        for (size_t i = 0; i < 2 * m; i++) {
            const size_t row = i / 2;
            const double entry = sign * vectors[row * m + axis] * turn[i % 2];

            self->whitening[i % 2][row] += entry / sqrt(powers[axis]) / deviations[row];
            self->lifting[i % 2][row] += entry * sqrt(powers[axis]) * deviations[row];
        }
    }
    return true;
}

static void whiten(const TslLandscape *self, const double *values, size_t stride, double point[2])
{
    for (size_t axis = 0; axis < 2; axis++) {
        point[axis] = 0;
        for (size_t row = 0; row < self->n_channels; row++)
            point[axis] += self->whitening[axis][row] * values[row * stride];
    }
}

static double dot(const double a[2], const double b[2])
{
    return a[0] * b[0] + a[1] * b[1];
}

static void aim(Sight *sight, double angle)
{
    sight->normal[0] = -sin(angle * DEGREE);
    sight->normal[1] = cos(angle * DEGREE);
}

static Sight fit_sight(const TslLandscape *self, double angle)
{
    g_autofree double *values = tsl_matrix_new(self->n_points, 1);
    Sight sight;

    aim(&sight, angle);
    for (size_t i = 0; i < self->n_points; i++)
        values[i] = dot(sight.normal, self->points + 2 * i);
    sight.law = tsl_projection_law_fit(&self->family, values, self->n_points);
    return sight;
}

/* The covariance that the channels' noise gives two sights. */
static double share_noise(const TslLandscape *self, const double *noise, const Sight *a,
                          const Sight *b)
{
    double sum = 0;

    for (size_t row = 0; row < self->n_channels; row++) {
        const double gain[] = {self->whitening[0][row], self->whitening[1][row]};

        sum += noise[row] * dot(a->normal, gain) * dot(b->normal, gain);
    }
    return sum;
}

static double pair_log_density(const Sight *a, const Sight *b, double covariance,
                               const double point[2])
{
    return tsl_projection_pair_log_density(
        (const TslProjectionLaw *[]){&a->law, &b->law}, covariance,
        (double[]){dot(a->normal, point), dot(b->normal, point)});
}

static double log_jacobian(const TslLandscape *self, double apart)
{
    return (double)self->n_points * log(fmax(fabs(sin(apart * DEGREE)), 0.02));
}

/* Of Cell, each at the mean of its points. */
static GArray *coarsen(const TslLandscape *self)
{
    g_autofree Cell *grid = g_new0(Cell, N_CELLS * N_CELLS);
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(Cell));

    for (const double *point = self->points; point < self->points + 2 * self->n_points;
         point += 2) {
        size_t index = 0;

        for (size_t axis = 0; axis < 2; axis++)
            index = index * N_CELLS +
                    (size_t)CLAMP((point[axis] / CELL_REACH + 1) / 2 * N_CELLS, 0, N_CELLS - 1);
        grid[index].count++;
        for (size_t axis = 0; axis < 2; axis++)
            grid[index].point[axis] += (point[axis] - grid[index].point[axis]) / grid[index].count;
    }
    for (size_t i = 0; i < N_CELLS * N_CELLS; i++)
        if (grid[i].count > 0)
            g_array_append_val(cells, grid[i]);
    return cells;
}

/* The share of the run's noise that fits within the sight's classes. */
static double find_room(const TslLandscape *self, const Sight *sight)
{
    const double noise = share_noise(self, self->noise, sight, sight);
    double room = 1;

    for (size_t k = 0; k < sight->law.n_classes; k++)
        room = fmin(room, MOST_NOISE * sight->law.variance[k] / noise);
    return room;
}

static void lower_to_zero(double *heights, size_t count)
{
    double top = -HUGE_VAL;

    for (size_t i = 0; i < count; i++)
        top = fmax(top, heights[i]);
    for (size_t i = 0; i < count; i++)
        heights[i] -= top;
}

static double angle_of_node(size_t node)
{
    return 180.0 * (double)node / NODES;
}

static void survey(TslLandscape *self)
{
    g_autofree Sight *sights = g_new(Sight, NODES);
    g_autoptr(GArray) coarse = coarsen(self);
    const Cell *cells = (const Cell *)coarse->data;
    double alone[NODES] = {0};

    for (size_t i = 0; i < NODES; i++) {
        sights[i] = fit_sight(self, angle_of_node(i));
        for (const Cell *cell = cells; cell < cells + coarse->len; cell++)
            alone[i] += cell->count * tsl_projection_log_density(
                                          &sights[i].law, dot(sights[i].normal, cell->point));
    }
    for (size_t i = 0; i < NODES; i++) {
        for (size_t j = 0; j <= i; j++) {
            const Sight *a = &sights[i], *b = &sights[j];
            const double covariance =
                fmin(find_room(self, a), find_room(self, b)) * share_noise(self, self->noise, a, b);
            const double apart =
                a->law.height + b->law.height + log_jacobian(self, angle_of_node(i - j));
            double gain = covariance != 0 ? -alone[i] - alone[j] : 0;

            for (const Cell *cell = cells; covariance != 0 && cell < cells + coarse->len; cell++)
                gain += cell->count * pair_log_density(a, b, covariance, cell->point);
            self->heights[i * NODES + j] = self->heights[j * NODES + i] = apart + gain;
        }
    }
    lower_to_zero(self->heights, NODES * NODES);
}

/* A level ridge has none. */
static bool is_mode(const TslLandscape *self, size_t i, size_t j)
{
    const double height = self->heights[i * NODES + j] - 1e-6 * (double)self->n_points;

    for (size_t k = i + NODES - MODE_REACH; k <= i + NODES + MODE_REACH; k++)
        for (size_t l = j + NODES - MODE_REACH; l <= j + NODES + MODE_REACH; l++)
            if ((k % NODES != i || l % NODES != j) &&
                self->heights[k % NODES * NODES + l % NODES] >= height)
                return false;
    return true;
}

static int compare_modes(gconstpointer first, gconstpointer second)
{
    const double rise = ((const TslMode *)second)->height - ((const TslMode *)first)->height;

    return (rise > 0) - (rise < 0);
}

static void find_modes(TslLandscape *self)
{
    for (size_t i = 0; i < NODES; i++) {
        for (size_t j = 0; j < i; j++) {
            const TslMode mode = {{angle_of_node(j), angle_of_node(i)},
                                  self->heights[i * NODES + j]};

            if (is_mode(self, i, j))
                g_array_append_val(self->modes, mode);
        }
    }
    g_array_sort(self->modes, compare_modes);
}

TslLandscape *tsl_landscape_new(const TslResult *result)
{
    g_autoptr(TslLandscape) self = g_atomic_rc_box_new0(TslLandscape);

    self->dataset = tsl_dataset_ref(result->dataset);
    self->plan = tsl_plan_ref(result->plan);
    self->family =
        tsl_law_family_make(&result->plan->prior, &result->settings.hyper, count_classes(result));
    self->n_channels = result->estimate->n_channels;
    self->modes = g_array_new(FALSE, FALSE, sizeof(TslMode));
    for (size_t row = 0; row < self->n_channels; row++)
        self->noise[row] = round_noise(result, row);

    g_autofree double *sites = pick_sites(self, result);
    if (!find_plane(self, sites))
        return NULL;
    self->points = tsl_matrix_new(self->n_points, 2);
    for (size_t i = 0; i < self->n_points; i++)
        whiten(self, sites + i * self->n_channels, 1, self->points + 2 * i);
    survey(self);
    find_modes(self);
    return g_steal_pointer(&self);
}

TslLandscape *tsl_landscape_ref(TslLandscape *landscape)
{
    return g_atomic_rc_box_acquire(landscape);
}

static void landscape_clear(gpointer data)
{
    TslLandscape *self = data;

    tsl_dataset_unref(self->dataset);
    tsl_plan_unref(self->plan);
    g_array_unref(self->modes);
    g_free(self->points);
}

void tsl_landscape_unref(TslLandscape *landscape)
{
    g_atomic_rc_box_release_full(landscape, landscape_clear);
}

bool tsl_landscape_suits(const TslLandscape *landscape, const TslResult *result)
{
    bool suits = landscape->dataset == result->dataset && landscape->plan == result->plan &&
                 landscape->family.n_classes == count_classes(result);

    for (size_t row = 0; suits && row < landscape->n_channels; row++)
        suits = landscape->noise[row] == round_noise(result, row);
    return suits;
}

size_t tsl_landscape_count_sites(const TslLandscape *landscape)
{
    return landscape->n_points;
}

const double *tsl_landscape_heights(const TslLandscape *landscape)
{
    return landscape->heights;
}

double tsl_landscape_height_at(const TslLandscape *landscape, TslAngles angles)
{
    const size_t i = (size_t)lround(angles.second / angle_of_node(1)) % NODES;
    const size_t j = (size_t)lround(angles.first / angle_of_node(1)) % NODES;

    return landscape->heights[i * NODES + j];
}

const GArray *tsl_landscape_modes(const TslLandscape *landscape)
{
    return landscape->modes;
}

TslAngles tsl_landscape_locate(const TslLandscape *landscape, const double *mixing)
{
    double angles[2];

    for (size_t j = 0; j < 2; j++) {
        double column[2];

        whiten(landscape, mixing + j, 2, column);
        angles[j] = fmod(atan2(column[1], column[0]) / DEGREE + 360, 180);
    }
    return (TslAngles){angles[0], angles[1]};
}

void tsl_landscape_mixing_at(const TslLandscape *landscape, TslAngles angles, double *mixing)
{
    for (size_t i = 0; i < 2 * landscape->n_channels; i++) {
        const double angle = (i % 2 ? angles.second : angles.first) * DEGREE;

        mixing[i] =
            landscape->lifting[0][i / 2] * cos(angle) + landscape->lifting[1][i / 2] * sin(angle);
    }
}

/* A source's own classes, without the noise, as they are seen along the other column. */
static Sight hold_sight(const TslLandscape *self, const TslEstimate *estimate, size_t source,
                        double other_angle)
{
    const TslSourceEstimate *law = &estimate->sources[source];
    Sight sight = {.law.n_classes = law->n_classes};
    double excess[MOST_CHANNELS], offset[2], column[2];

    if (self->family.n_classes == 0 || estimate->sources[0].n_classes == 0)
        return fit_sight(self, other_angle);
    for (size_t row = 0; row < self->n_channels; row++)
        excess[row] =
            tsl_prior_has_means(&self->family.prior) ? estimate->offset[row] - self->mean[row] : 0;
    whiten(self, excess, 1, offset);
    whiten(self, estimate->mixing + source, 2, column);
    aim(&sight, other_angle);

    const double gain = dot(sight.normal, column);
    for (size_t k = 0; k < law->n_classes; k++) {
        sight.law.mean[k] = gain * law->classes[k].mean + dot(sight.normal, offset);
        sight.law.variance[k] = gain * gain * law->classes[k].variance;
        sight.law.weight[k] = law->classes[k].share;
    }
    return sight;
}

static double measure_held(const TslLandscape *self, const TslEstimate *estimate,
                           const Sight held[2], TslAngles at)
{
    Sight sights[] = {held[0], held[1]};
    double height = log_jacobian(self, at.first - at.second);

    for (size_t j = 0; j < 2; j++) {
        aim(&sights[j], j == 0 ? at.second : at.first);
        for (size_t k = 0; k < sights[j].law.n_classes; k++)
            sights[j].law.variance[k] += share_noise(self, estimate->noise, sights + j, sights + j);
    }

    const double covariance = share_noise(self, estimate->noise, &sights[0], &sights[1]);
    for (size_t i = 0; i < self->n_points; i++)
        height += pair_log_density(&sights[0], &sights[1], covariance, self->points + 2 * i);
    return height;
}

/* The larger of the two angles' standard deviations, from the curvature; NaN off a peak. */
static double measure_deviation(const TslLandscape *self, const TslEstimate *estimate,
                                const Sight held[2], TslAngles at)
{
    const double step = 0.3 / sqrt((double)self->n_points) / DEGREE;
    const TslAngles ways[] = {{step, 0}, {0, step}, {step, step}};
    const double top = measure_held(self, estimate, held, at);
    double bends[G_N_ELEMENTS(ways)];

    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        bends[i] = 2 * top;
        for (int side = -1; side <= 1; side += 2)
            bends[i] -= measure_held(
                self, estimate, held,
                (TslAngles){at.first + side * ways[i].first, at.second + side * ways[i].second});
    }
    return step * sqrt(fmax(bends[0], bends[1]) /
                       (bends[0] * bends[1] - pow((bends[2] - bends[0] - bends[1]) / 2, 2)));
}

TslCloseUp tsl_landscape_close_up(const TslLandscape *landscape, const TslEstimate *estimate)
{
    const size_t n = TSL_CLOSE_UP_NODES;
    const TslAngles centre = tsl_landscape_locate(landscape, estimate->mixing);
    const Sight held[] = {hold_sight(landscape, estimate, 0, centre.second),
                          hold_sight(landscape, estimate, 1, centre.first)};
    const double deviation = measure_deviation(landscape, estimate, held, centre);
    /* In steps, so that it mostly holds still during a run. */
    const double reach = exp2(ceil(2 * log2(CLOSE_UP_DEVIATIONS * deviation)) / 2);
    TslCloseUp near = {centre, .reach = fmin(reach, WIDEST_CLOSE_UP)};

    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            near.heights[i * n + j] = measure_held(
                landscape, estimate, held,
                (TslAngles){centre.first + near.reach * (2 * (double)j / (double)(n - 1) - 1),
                            centre.second + near.reach * (2 * (double)i / (double)(n - 1) - 1)});
    lower_to_zero(near.heights, n * n);
    return near;
}

TslAngles tsl_angles_near(TslAngles angles, TslAngles centre)
{
    const TslAngles kept = {remainder(angles.first - centre.first, 180),
                            remainder(angles.second - centre.second, 180)};
    const TslAngles swapped = {remainder(angles.second - centre.first, 180),
                               remainder(angles.first - centre.second, 180)};
    const TslAngles move =
        hypot(kept.first, kept.second) <= hypot(swapped.first, swapped.second) ? kept : swapped;

    return (TslAngles){centre.first + move.first, centre.second + move.second};
}
