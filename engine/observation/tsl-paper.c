#include "observation/tsl-paper.h"

#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "data/tsl-line-filter.h"
#include "data/tsl-otsu.h"

#define N_ROWS ((size_t)96)
#define SURVEY_RADIUS ((size_t)60)

/* Marks are closed up to so many strokes' widths from their middle, for headings and crossings. */
#define STROKES ((size_t)3)
#define LEAST_RADIUS ((size_t)12)

/* On a page the marks cover at most this share, are thin, and stand out from the ground's own
 * variation, and from its slow changes, by these factors. */
#define MOST_MARKED 0.3
#define WIDEST_STROKE ((size_t)20)
#define LEAST_CONTRAST 5.5
#define LEAST_EVENNESS 5.0

/* What a few rows from all over the image show. */
typedef struct {
    size_t stroke; /* the median length of a run of marked pixels */
    double marked; /* their share */
    double depth;  /* their mean, below the ground */
    double grain;  /* the deviation of the other pixels about the ground */
    double swell;  /* the ground's own median deviation */
} Survey;

/* Morphological closing, after a slight blur so that the grain does not raise it. */
static void close_marks(TslGrid grid, size_t radius, float *shades)
{
    const TslLineFilter filters[] = {tsl_line_filter_blur(1),
                                     tsl_line_filter_extreme(TSL_LINE_MAX, radius),
                                     tsl_line_filter_extreme(TSL_LINE_MIN, radius)};

    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        tsl_line_filter_run(&filters[i], grid, shades);
}

static void add_shades(const TslChannel *channel, size_t first, size_t count, float *shades)
{
    const float mean = (float)(channel->mean - channel->origin);

    for (size_t i = 0; channel->deviation > 0 && i < count; i++)
        shades[i] += isnan(channel->values[first + i]) ? mean : channel->values[first + i];
}

static double find_median_deviation(float *values, size_t count)
{
    const float median = tsl_quantile(values, count, 0.5);

    for (size_t i = 0; i < count; i++)
        values[i] = fabsf(values[i] - median);
    return (double)tsl_quantile(values, count, 0.5);
}

static Survey survey_rows(const TslDataset *dataset, size_t first, size_t end)
{
    const size_t width = dataset->grid.width;
    const size_t n_rows = MIN(N_ROWS, dataset->grid.height);
    const size_t count = n_rows * width;
    g_autofree float *depths = g_new0(float, count);
    g_autofree float *ground = g_new(float, count);
    g_autofree float *runs = g_new0(float, count);
    double sums[2] = {0}, counts[2] = {0}, squares = 0;
    size_t n_runs = 0;

    for (size_t row = 0; row < n_rows; row++) {
        float *line = depths + row * width;

        for (size_t i = first; i < end; i++)
            add_shades(dataset->data[i], row * dataset->grid.height / n_rows * width, width, line);
        close_marks((TslGrid){TSL_KIND_IMAGE, 1, width}, SURVEY_RADIUS,
                    memcpy(ground + row * width, line, width * sizeof *line));
    }
    for (size_t i = 0; i < count; i++)
        depths[i] = ground[i] - depths[i];

    const float threshold = tsl_otsu_threshold(depths, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_marked = depths[i] > threshold;

        sums[is_marked] += (double)depths[i];
        counts[is_marked]++;
        squares += is_marked ? 0 : pow((double)depths[i], 2);
        n_runs += is_marked && (i % MAX(width, 1) == 0 || depths[i - 1] <= threshold);
        if (is_marked)
            runs[n_runs - 1]++;
    }

    const double level = sums[false] / counts[false];
    return (Survey){n_runs > 0 ? (size_t)tsl_quantile(runs, n_runs, 0.5) : 0,
                    counts[true] / (double)count, sums[true] / counts[true] - level,
                    sqrt(squares / counts[false] - level * level),
                    find_median_deviation(ground, count)};
}

static bool is_page(Survey survey)
{
    return survey.marked < MOST_MARKED && survey.stroke <= WIDEST_STROKE &&
           survey.depth > LEAST_CONTRAST * survey.grain &&
           survey.depth > LEAST_EVENNESS * survey.swell;
}

/* The two sides of a leaf have too many marks between them, so the first channel is tried alone. */
bool tsl_looks_like_page(const TslDataset *dataset)
{
    return dataset->grid.kind == TSL_KIND_IMAGE &&
           (is_page(survey_rows(dataset, 0, dataset->n_data)) ||
            (dataset->n_data > 1 && is_page(survey_rows(dataset, 0, 1))));
}

void tsl_find_paper(TslDraft *draft, size_t first, size_t end)
{
    const TslGrid grid = draft->input->grid;
    const size_t stroke = survey_rows(draft->made->corrected, first, end).stroke;
    const size_t radius = MAX(STROKES * stroke, LEAST_RADIUS);
    const TslLineFilter blur = tsl_line_filter_blur(g_bit_storage(radius));
    float *blurred = tsl_draft_new_plane(draft, sizeof *blurred);

    for (size_t row = first; row < end && !tsl_draft_has_ended(draft); row++) {
        const TslChannel *channel = tsl_draft_channel(draft, row);
        float *paper = channel->deviation > 0 ? tsl_draft_new_plane(draft, sizeof *paper) : NULL;

        draft->made->channels[row].stroke = stroke;
        if (!paper)
            continue;
        add_shades(channel, 0, draft->n_sites, paper);
        close_marks(grid, radius, paper);
        tsl_line_filter_run(&blur, grid, memcpy(blurred, paper, draft->n_sites * sizeof *paper));
        /* The blur must not carry light paper over the edge of a stain, which would then be ink. */
        for (size_t site = 0; site < draft->n_sites; site++)
            paper[site] = MIN(paper[site], blurred[site]);
        tsl_draft_take_offset(draft, row, paper);
    }
    tsl_buffer_free(blurred);
    draft->made->paper_span = MAX(2 * radius, first > 0 ? draft->made->paper_span : 0);
    tsl_draft_seal(draft);
}
