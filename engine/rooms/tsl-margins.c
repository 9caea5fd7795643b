#include "rooms/tsl-margins.h"

#include <float.h>
#include <math.h>

#include "core/tsl-brake.h"
#include "rooms/tsl-bins.h"
#include "rooms/tsl-heard.h"

#define MOST TSL_MAX_MICROPHONES

/* Of a row's mean power. In cells below that, no source dominates. */
#define QUIET 1e-3

typedef struct {
    size_t n, width;
    const TslSource *sources;
    double *courses;     /* sources x columns, of one row: centred, and as long as its amplitude */
    double powers[MOST]; /* in that row */
} Row;

static double dot(size_t length, const double *a, const double *b)
{
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

static void standardise(size_t length, double *course, double power)
{
    double sum = 0;

    for (size_t i = 0; i < length; i++)
        sum += course[i];
    for (size_t i = 0; i < length; i++)
        course[i] -= sum / (double)length;

    const double gain = sqrt(power) / sqrt(dot(length, course, course) + DBL_MIN);
    for (size_t i = 0; i < length; i++)
        course[i] *= gain;
}

static void read_row(Row *row, size_t index)
{
    const size_t width = row->width;
    double quiet = DBL_MIN;

    for (size_t j = 0; j < row->n; j++) {
        const float *cells = row->sources[j].spectrogram + index * width;

        row->powers[j] = 0;
        for (size_t column = 0; column < width; column++)
            row->powers[j] += row->courses[j * width + column] = (double)cells[column];
        quiet += QUIET * row->powers[j] / (double)width;
    }
    for (size_t column = 0; column < width; column++) {
        double sum = quiet;

        for (size_t j = 0; j < row->n; j++)
            sum += row->courses[j * width + column];
        for (size_t j = 0; j < row->n; j++)
            row->courses[j * width + column] /= sum;
    }
    for (size_t j = 0; j < row->n; j++)
        standardise(width, row->courses + j * width, row->powers[j]);
}

/* `sums` are the courses of all rows, with their squared lengths. This row is taken out of its own.
 */
static double measure_margin(const Row *row, size_t source, const double *sums,
                             const double *squares)
{
    const double *course = row->courses + source * row->width;
    const double power = row->powers[source];
    double own = 0;
    double rival = -HUGE_VAL;

    for (size_t k = 0; k < row->n; k++) {
        const double shared = dot(row->width, course, sums + k * row->width);

        if (k == source)
            own = (shared - power) / sqrt(fmax(squares[k] - 2 * shared + power, power) + DBL_MIN);
        else
            rival = fmax(rival, shared / sqrt(squares[k] + DBL_MIN));
    }
    return (own - rival) / sqrt(power + DBL_MIN);
}

void tsl_heard_margins(const TslDataset *dataset, size_t n_sources, const TslSource *sources,
                       double *margins, GCancellable *cancellable)
{
    const TslGrid grid = tsl_heard_grid(dataset);
    const size_t n_rows = tsl_count_telling_bins(dataset, 2 * (grid.height - 1));
    const size_t count = n_sources * grid.width;
    g_autofree double *courses = g_new0(double, count);
    g_autofree double *sums = g_new0(double, count);
    Row row = {n_sources, grid.width, sources, courses};
    double squares[MOST] = {0};
    double powers[MOST] = {0};

    for (size_t index = 0; index < n_rows && !tsl_must_stop(cancellable); index++) {
        read_row(&row, index);
        for (size_t i = 0; i < count; i++)
            sums[i] += courses[i];
    }
    for (size_t j = 0; j < n_sources; j++) {
        squares[j] = dot(grid.width, sums + j * grid.width, sums + j * grid.width);
        margins[j] = 0;
    }
    for (size_t index = 0; index < n_rows && !tsl_must_stop(cancellable); index++) {
        read_row(&row, index);
        for (size_t j = 0; j < n_sources; j++) {
            margins[j] += row.powers[j] * measure_margin(&row, j, sums, squares);
            powers[j] += row.powers[j];
        }
    }
    for (size_t j = 0; j < n_sources; j++)
        margins[j] /= powers[j] + DBL_MIN;
}
