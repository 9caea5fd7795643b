/* Iterative source steering (Scheibler and Ono) on weighted covariances, and the multiplicative
 * updates of Itakura-Saito NMF. */
#include "kernels/tsl-kernel-table.h"
#include "kernels/tsl-vector.h"

#define MOST TSL_MAX_MICROPHONES
#define STEERING_ROUNDS 2

/* Of a covariance's trace: what sums in single precision still resolve. */
#define RIDGE 1e-6F
#define TINY 1e-12F

#define LOG_PI 1.1447299F

typedef struct {
    Floats real, imaginary;
} Complex;

typedef struct {
    Complex at[MOST][MOST];
} Matrix;

/* One vector's worth of a block's lanes. */
typedef struct {
    const TslRoomBlock *block;
    size_t lane;
} Part;

static inline Complex get(Part part, const TslComplexLanes *from)
{
    return (Complex){load(from->real + part.lane), load(from->imaginary + part.lane)};
}

static inline void put(Part part, TslComplexLanes *to, Complex value)
{
    store(to->real + part.lane, value.real);
    store(to->imaginary + part.lane, value.imaginary);
}

static inline Complex conjugate(Complex a)
{
    return (Complex){a.real, -a.imaginary};
}

static inline Complex scale(Complex a, Floats factor)
{
    return (Complex){a.real * factor, a.imaginary * factor};
}

/* sum + a b */
static inline Complex add_product(Complex sum, Complex a, Complex b)
{
    return (Complex){sum.real + a.real * b.real - a.imaginary * b.imaginary,
                     sum.imaginary + a.real * b.imaginary + a.imaginary * b.real};
}

static inline Floats power_of(Complex a)
{
    return a.real * a.real + a.imaginary * a.imaginary;
}

/* Fills in each cell's expected precision, with a last row of ones for the rest. Returns the sum
 * of the cells' log-densities. */
static Floats weigh_cells(Part part, Floats *weights)
{
    const TslRoomBlock *block = part.block;
    const size_t n_frames = block->n_frames;
    const float half = TSL_ROOM_DEGREES / 2;
    const float n_rest = (float)(block->n_channels - block->n_sources);
    Floats sum = splat(-(float)n_frames * ((float)block->n_channels * LOG_PI + n_rest));

    for (size_t row = 0; row < block->n_sources * n_frames; row++) {
        const Floats spread = load(block->scales + row * block->stride + part.lane);
        const Floats ratio = load(block->powers + row * block->stride + part.lane) / spread;

        if (block->is_student) {
            weights[row] = reciprocal(spread * (half + ratio));
            sum -= logarithm(spread) + (half + 1) * logarithm(1 + ratio * (1 / half));
        } else {
            const Floats size = root(6 * ratio + 1e-2F);

            weights[row] = reciprocal(spread * size);
            sum -= logarithm(spread * (1.0F / 3)) + size;
        }
    }
    for (size_t frame = 0; frame < n_frames; frame++)
        weights[block->n_sources * n_frames + frame] = splat(1);
    return sum;
}

static void sum_covariances(Part part, const Floats *weights, Complex *products,
                            Matrix *covariances)
{
    const TslRoomBlock *block = part.block;
    const size_t m = block->n_channels;
    const size_t n_laws = MIN(block->n_sources + 1, m);

    for (size_t i = 0; i < m; i++) {
        for (size_t j = i; j < m; j++) {
            for (size_t frame = 0; frame < block->n_frames; frame++)
                products[frame] =
                    add_product((Complex){{0}}, get(part, block->outputs + frame * m + i),
                                conjugate(get(part, block->outputs + frame * m + j)));
            for (size_t law = 0; law < n_laws; law++) {
                Complex sum = {{0}};

                for (size_t frame = 0; frame < block->n_frames; frame++) {
                    const Floats weight = weights[law * block->n_frames + frame];

                    sum.real += weight * products[frame].real;
                    sum.imaginary += weight * products[frame].imaginary;
                }
                covariances[law].at[j][i] = conjugate(sum);
                covariances[law].at[i][j] = sum;
            }
        }
    }
    for (size_t law = 0; law < n_laws; law++)
        for (size_t i = 0; i < m; i++)
            covariances[law].at[i][i].real += RIDGE * covariances[law].at[i][i].real + TINY;
}

/* How much of output `k` there is in output `j`, by j's own weights. */
static Complex find_leak(size_t m, const Matrix *covariance, const Matrix *turn, size_t j, size_t k)
{
    Complex shared = {{0}};
    Complex own = {{0}};

    for (size_t a = 0; a < m; a++) {
        Complex pull = {{0}};

        for (size_t b = 0; b < m; b++)
            pull = add_product(pull, covariance->at[a][b], conjugate(turn->at[k][b]));
        shared = add_product(shared, turn->at[j][a], pull);
        own = add_product(own, turn->at[k][a], pull);
    }
    return scale(shared, keep(own.real > 0, 1 / own.real));
}

/* Takes output `k` out of output `j`, which leaves the determinant as it is. */
static void take_out(Part part, const Matrix *covariances, size_t k, size_t j, Matrix *turn)
{
    const TslRoomBlock *block = part.block;
    const size_t m = block->n_channels;

    const Complex leak = find_leak(m, &covariances[MIN(j, block->n_sources)], turn, j, k);
    const Complex less = scale(leak, splat(-1));
    for (size_t i = 0; i < m; i++) {
        TslComplexLanes *mixing = block->mixing + i * m;
        TslComplexLanes *unmixing = block->unmixing + i;

        turn->at[j][i] = add_product(turn->at[j][i], less, turn->at[k][i]);
        put(part, unmixing + j * m,
            add_product(get(part, unmixing + j * m), less, get(part, unmixing + k * m)));
        put(part, mixing + k, add_product(get(part, mixing + k), leak, get(part, mixing + j)));
    }
}

static void steer(Part part, const Matrix *covariances, Matrix *turn)
{
    for (int round = 0; round < STEERING_ROUNDS; round++)
        for (size_t k = 0; k < part.block->n_channels; k++)
            for (size_t j = 0; j < part.block->n_channels; j++)
                if (j != k)
                    take_out(part, covariances, k, j, turn);
}

static void turn_outputs(Part part, const Matrix *turn)
{
    const size_t m = part.block->n_channels;

    for (size_t frame = 0; frame < part.block->n_frames; frame++) {
        TslComplexLanes *outputs = part.block->outputs + frame * m;
        Complex before[MOST];

        for (size_t i = 0; i < m; i++)
            before[i] = get(part, outputs + i);
        for (size_t j = 0; j < m; j++) {
            Complex sum = {{0}};

            for (size_t i = 0; i < m; i++)
                sum = add_product(sum, turn->at[j][i], before[i]);
            put(part, outputs + j, sum);
        }
    }
}

/* To a mean power of 1, unless it is silent. */
static void normalise_output(Part part, size_t j)
{
    const TslRoomBlock *block = part.block;
    const size_t m = block->n_channels;
    Floats mean = {0};

    for (size_t frame = 0; frame < block->n_frames; frame++)
        mean += power_of(get(part, block->outputs + frame * m + j));
    mean /= (float)block->n_frames;
    mean = choose(mean > TINY, mean, splat(1));

    const Floats size = root(mean);
    const Floats gain = 1 / size;
    for (size_t frame = 0; frame < block->n_frames; frame++) {
        const Complex output = scale(get(part, block->outputs + frame * m + j), gain);

        put(part, block->outputs + frame * m + j, output);
        if (j < block->n_sources)
            store(block->powers + (j * block->n_frames + frame) * block->stride + part.lane,
                  power_of(output));
    }
    for (size_t i = 0; i < m; i++) {
        put(part, block->unmixing + j * m + i, scale(get(part, block->unmixing + j * m + i), gain));
        put(part, block->mixing + i * m + j, scale(get(part, block->mixing + i * m + j), size));
    }
    store(block->log_determinants + part.lane,
          load(block->log_determinants + part.lane) - logarithm(mean));
}

double TSL_KERNEL(steer_sources)(const TslRoomBlock *block, void *scratch)
{
    const size_t m = block->n_channels;
    Complex *products = scratch;
    Floats *weights = (Floats *)(products + block->n_frames);
    double sum = 0;

    for (Part part = {block, 0}; part.lane < block->n_bins; part.lane += LANES) {
        Matrix turn;

        for (size_t j = 0; j < m; j++)
            for (size_t i = 0; i < m; i++)
                turn.at[j][i] = block->scales ? (Complex){splat(i == j)}
                                              : get(part, block->unmixing + j * m + i);
        if (block->scales) {
            Matrix covariances[MOST];
            const Floats densities =
                weigh_cells(part, weights) +
                (float)block->n_frames * load(block->log_determinants + part.lane);

            for (size_t lane = 0; lane < MIN(LANES, block->n_bins - part.lane); lane++)
                sum += (double)densities[lane];
            sum_covariances(part, weights, products, covariances);
            steer(part, covariances, &turn);
        }
        turn_outputs(part, &turn);
        for (size_t j = 0; j < m; j++)
            normalise_output(part, j);
    }
    return sum;
}

/* The two sums whose ratio multiplies each factor. */
typedef struct {
    Floats up[TSL_ROOM_RANK], down[TSL_ROOM_RANK];
} Pulls;

static inline Floats fit_cell(const TslFactorisation *model, size_t frame, size_t bin)
{
    Floats fitted = splat(model->floor);

    for (size_t k = 0; k < TSL_ROOM_RANK; k++)
        fitted += model->activations[frame * TSL_ROOM_RANK + k] *
                  load(model->spectra + k * model->stride + bin);
    return fitted;
}

static inline void add_pull(Pulls *pulls, size_t k, Floats other, Floats power, Floats precision)
{
    pulls->up[k] += other * (power * precision * precision);
    pulls->down[k] += other * precision;
}

static void update_spectra(const TslFactorisation *model, size_t bin)
{
    Pulls pulls = {{{0}}};

    for (size_t frame = 0; frame < model->n_frames; frame++) {
        const Floats precision = reciprocal(fit_cell(model, frame, bin));
        const Floats power = load(model->powers + frame * model->stride + bin) + model->floor;

        for (size_t k = 0; k < TSL_ROOM_RANK; k++)
            add_pull(&pulls, k, splat(model->activations[frame * TSL_ROOM_RANK + k]), power,
                     precision);
    }
    for (size_t k = 0; k < TSL_ROOM_RANK; k++) {
        float *spectrum = model->spectra + k * model->stride + bin;

        store(spectrum, load(spectrum) * root(pulls.up[k] / (pulls.down[k] + TINY)));
    }
}

static void update_activations(const TslFactorisation *model, size_t frame)
{
    Pulls pulls = {{{0}}};

    for (size_t bin = 0; bin < model->n_bins; bin += LANES) {
        const Floats precision = reciprocal(fit_cell(model, frame, bin));
        const Floats power = load(model->powers + frame * model->stride + bin) + model->floor;

        for (size_t k = 0; k < TSL_ROOM_RANK; k++)
            add_pull(&pulls, k, load(model->spectra + k * model->stride + bin), power, precision);
    }
    for (size_t k = 0; k < TSL_ROOM_RANK; k++) {
        float *activation = model->activations + frame * TSL_ROOM_RANK + k;
        const double ratio = sum_lanes(pulls.up[k]) / (sum_lanes(pulls.down[k]) + (double)TINY);

        *activation = MAX(*activation * (float)__builtin_sqrt(ratio), TINY);
    }
}

void TSL_KERNEL(factorise)(const TslFactorisation *model, size_t n_rounds)
{
    for (size_t round = 0; round < n_rounds; round++) {
        for (size_t bin = 0; bin < model->n_bins; bin += LANES)
            update_spectra(model, bin);
        for (size_t frame = 0; frame < model->n_frames; frame++)
            update_activations(model, frame);
    }
    for (size_t frame = 0; frame < model->n_frames; frame++)
        for (size_t bin = 0; bin < model->stride; bin += LANES)
            store(model->fitted + frame * model->stride + bin, fit_cell(model, frame, bin));
}
