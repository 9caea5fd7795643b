#include "examples/tsl-resample.h"

#include <gsl/gsl_sf_trig.h>
#include <math.h>

#include "core/tsl-buffer.h"

/* Lobes to either side. More cut off more sharply, but ring at a picture's edges. */
#define PICTURE_LOBES 2.0
#define SIGNAL_LOBES 8.0

/* Parallel lines of samples within an array. */
typedef struct {
    size_t length;
    size_t stride;      /* between the samples of a line */
    size_t line_stride; /* between lines */
} Lines;

typedef struct {
    double first; /* where the first new sample lies among the old */
    double step;
    double lobes;
} Sampling;

static void resample(const float *from, Lines old, float *to, Lines new, size_t n_lines,
                     Sampling sampling)
{
    const double reach = sampling.step == 1 ? 0 : sampling.lobes * sampling.step;
    g_autofree double *weights = g_new(double, (size_t)fmin(2 * reach + 2, (double)old.length));

    for (size_t i = 0; i < new.length; i++) {
        const double centre =
            fmin(sampling.first + (double)i * sampling.step, (double)old.length - 1);
        const size_t first = (size_t)fmax(ceil(centre - reach), 0);
        const size_t count = MIN((size_t)(centre + reach) + 1, old.length) - first;
        double total = 0;

        for (size_t k = 0; k < count; k++) {
            const double x = ((double)(first + k) - centre) / sampling.step;
            weights[k] = gsl_sf_sinc(x) * gsl_sf_sinc(x / sampling.lobes);
            total += weights[k];
        }
        for (size_t line = 0; line < n_lines; line++) {
            double sum = 0;
            for (size_t k = 0; k < count; k++)
                sum += weights[k] * (double)from[line * old.line_stride + (first + k) * old.stride];
            to[line * new.line_stride + i *new.stride] = (float)(sum / total);
        }
    }
}

void tsl_resample_signal(const float *from, size_t from_length, double step, float *to,
                         size_t to_length)
{
    resample(from, (Lines){from_length, 1, 0}, to, (Lines){to_length, 1, 0}, 1,
             (Sampling){0, step, SIGNAL_LOBES});
}

/* Whole old pixels are cropped, so that a picture that keeps its scale keeps its values. */
static Sampling about_centre(size_t from, size_t to, double step)
{
    const double margin = floor(fmax((double)from - (double)to * step, 0) / 2);

    return (Sampling){margin + (step - 1) / 2, step, PICTURE_LOBES};
}

bool tsl_resample_picture(const float *from, TslGrid from_grid, float *to, TslGrid to_grid,
                          GError **error)
{
    const size_t width = to_grid.width;
    const double step = fmin((double)from_grid.width / (double)width,
                             (double)from_grid.height / (double)to_grid.height);
    g_autofree float *narrow = tsl_buffer_try_new(from_grid.height * width, sizeof(float), error);

    if (!narrow)
        return false;
    resample(from, (Lines){from_grid.width, 1, from_grid.width}, narrow, (Lines){width, 1, width},
             from_grid.height, about_centre(from_grid.width, width, step));
    resample(narrow, (Lines){from_grid.height, width, 1}, to, (Lines){to_grid.height, width, 1},
             width, about_centre(from_grid.height, to_grid.height, step));
    return true;
}
