#include "project/tsl-marks.h"

#include <math.h>

#include "scores/tsl-scores.h"

/* Columns of A within about 5 degrees are taken for one, unless the values have little in common.
 */
#define LEAST_COSINE 0.996
#define DENYING_CORRELATION 0.5
/* No two uncorrelated sources can both reach this. */
#define LEAST_CORRELATION 0.8
#define N_SAMPLES ((size_t)4096)

static void mark_clear(gpointer data)
{
    const TslMark *mark = data;

    g_array_unref(mark->entries);
    g_array_unref(mark->samples);
}

static void mark_unref(gpointer mark)
{
    g_atomic_rc_box_release_full(mark, mark_clear);
}

GPtrArray *tsl_marks_new_empty(void)
{
    return g_ptr_array_new_with_free_func(mark_unref);
}

TslMark *tsl_marks_add_blank(GPtrArray *marks)
{
    TslMark *mark = g_atomic_rc_box_new0(TslMark);

    mark->entries = g_array_new(FALSE, TRUE, sizeof(TslMarkEntry));
    mark->samples = g_array_new(FALSE, FALSE, sizeof(float));
    mark->is_settled = true;
    g_ptr_array_add(marks, mark);
    return mark;
}

/* The golden ratio keeps the sites out of step with any rhythm or row. */
static void spread_sites(TslGrid grid, size_t *sites)
{
    for (size_t i = 0; i < N_SAMPLES; i++) {
        const double turns = (double)i * 0.6180339887498949;

        sites[i] = (size_t)((turns - floor(turns)) * (double)tsl_grid_sites(grid));
    }
}

static void sample_source(const TslResult *result, size_t source, float *samples)
{
    size_t sites[N_SAMPLES];

    spread_sites(result->dataset->grid, sites);
    for (size_t i = 0; i < N_SAMPLES; i++)
        samples[i] = result->sources[source].values[sites[i]];
}

static void add_mark(GPtrArray *marks, const TslResult *result, size_t source,
                     TslSourceChoice choice)
{
    const TslEstimate *estimate = result->estimate;
    TslMark *mark = tsl_marks_add_blank(marks);

    mark->choice = choice;
    mark->grid = result->dataset->grid;
    mark->is_settled = result->status != TSL_STATUS_RUNNING;
    for (size_t row = 0; row < estimate->n_channels; row++) {
        const TslMarkEntry entry = {g_intern_string(result->dataset->data[row]->name),
                                    estimate->mixing[row * estimate->n_sources + source],
                                    estimate->unmixing[source * estimate->n_channels + row]};
        g_array_append_val(mark->entries, entry);
    }
    sample_source(result, source, (float *)g_array_set_size(mark->samples, N_SAMPLES)->data);
}

GPtrArray *tsl_marks_new(const TslResult *result, const TslSourceChoice *choices)
{
    GPtrArray *marks = tsl_marks_new_empty();

    for (size_t source = 0; source < result->estimate->n_sources; source++)
        if (tsl_choice_is_made(choices[source]))
            add_mark(marks, result, source, choices[source]);
    return marks;
}

/* A mark as it would look in other data. */
typedef struct {
    double column[TSL_MAX_CHANNELS]; /* NaN for a channel that the mark does not know */
    float unmixed[N_SAMPLES];        /* by the mark's weights; NaN if one of its channels is gone */
} Likeness;

static void find_likeness(const TslMark *mark, const TslDataset *dataset, Likeness *likeness)
{
    size_t sites[N_SAMPLES];

    spread_sites(dataset->grid, sites);
    for (size_t row = 0; row < dataset->n_data; row++)
        likeness->column[row] = NAN;
    memset(likeness->unmixed, 0, sizeof likeness->unmixed);
    for (size_t e = 0; e < mark->entries->len; e++) {
        const TslMarkEntry *entry = &g_array_index(mark->entries, TslMarkEntry, e);
        size_t row = 0;

        while (row < dataset->n_data && !(isnan(likeness->column[row]) &&
                                          g_str_equal(dataset->data[row]->name, entry->channel)))
            row++;
        const float *values = row < dataset->n_data ? dataset->data[row]->values : NULL;
        if (values)
            likeness->column[row] = entry->mixing;
        for (size_t i = 0; i < N_SAMPLES && entry->unmixing != 0; i++)
            likeness->unmixed[i] += values ? (float)entry->unmixing * values[sites[i]] : NAN;
    }
}

/* Over the channels that both have, each on one scale. */
static double find_cosine(const Likeness *likeness, const TslResult *result, size_t source)
{
    const TslEstimate *estimate = result->estimate;
    double aa = 0, bb = 0, ab = 0;

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const double deviation = tsl_result_corrected(result)->data[row]->deviation;
        const double a = likeness->column[row] / deviation;
        const double b = estimate->mixing[row * estimate->n_sources + source] / deviation;
        if (!isfinite(a + b))
            continue;
        aa += a * a;
        bb += b * b;
        ab += a * b;
    }
    return ab / sqrt(aa * bb);
}

/* How well they agree, with the sign between them; 0 where they are not the same source. */
static double judge(const TslMark *mark, const Likeness *likeness, const TslResult *result,
                    size_t source, const float *samples)
{
    const bool has_samples =
        mark->samples->len > 0 && tsl_grid_equal(mark->grid, result->dataset->grid);
    const double kept =
        has_samples ? tsl_correlation(N_SAMPLES, (const float *)mark->samples->data, samples)
                    : (double)NAN;
    const double unmixed = tsl_correlation(N_SAMPLES, likeness->unmixed, samples);
    const double correlation = isnan(kept) || fabs(unmixed) > fabs(kept) ? unmixed : kept;
    const double cosine = find_cosine(likeness, result, source);

    if (fabs(correlation) >= LEAST_CORRELATION)
        return correlation;
    if (fabs(cosine) >= LEAST_COSINE && !(fabs(correlation) < DENYING_CORRELATION))
        return cosine * LEAST_CORRELATION;
    return 0;
}

/* Newly allocated: marks x sources. */
static double *judge_all(const GPtrArray *marks, const TslResult *result)
{
    const size_t n = result->estimate->n_sources;
    double *scores = g_new(double, marks->len *n);
    g_autofree float *samples = g_new(float, n *N_SAMPLES);
    g_autofree Likeness *likeness = g_new0(Likeness, 1);

    for (size_t source = 0; source < n; source++)
        sample_source(result, source, samples + source * N_SAMPLES);
    for (size_t m = 0; m < marks->len; m++) {
        find_likeness(marks->pdata[m], tsl_result_corrected(result), likeness);
        for (size_t source = 0; source < n; source++)
            scores[m * n + source] =
                judge(marks->pdata[m], likeness, result, source, samples + source * N_SAMPLES);
    }
    return scores;
}

TslPlacedMarks tsl_marks_place(const GPtrArray *marks, const TslResult *result)
{
    const size_t n = result->estimate->n_sources;
    g_autofree double *scores = marks->len > 0 && n > 0 ? judge_all(marks, result) : NULL;
    TslPlacedMarks placed = {0};

    while (scores) {
        size_t best = 0;
        for (size_t i = 0; i < marks->len * n; i++)
            best = fabs(scores[i]) >= fabs(scores[best]) ? i : best;
        if (scores[best] == 0)
            break;

        const size_t source = best % n;
        placed.marks[source] = marks->pdata[best / n];
        placed.choices[source] = placed.marks[source]->choice;
        placed.choices[source].is_flipped ^= scores[best] < 0;
        for (size_t i = 0; i < marks->len * n; i++)
            scores[i] = i / n == best / n || i % n == source ? 0 : scores[i];
    }
    return placed;
}

static void keep(GPtrArray *marks, gpointer mark)
{
    g_ptr_array_add(marks, g_atomic_rc_box_acquire(mark));
}

/* TSL_MAX_SOURCES where it has no place. */
static size_t find_place(const TslPlacedMarks *placed, const TslMark *mark)
{
    size_t source = 0;

    while (source < TSL_MAX_SOURCES && placed->marks[source] != mark)
        source++;
    return source;
}

GPtrArray *tsl_marks_choose(const GPtrArray *marks, const TslPlacedMarks *placed,
                            const TslResult *result, size_t source, TslSourceChoice choice)
{
    GPtrArray *chosen = tsl_marks_new_empty();

    for (size_t m = 0; m < marks->len; m++)
        if (marks->pdata[m] != placed->marks[source])
            keep(chosen, marks->pdata[m]);
    /* Even an empty choice holds its place, which a dormant one would else take. */
    add_mark(chosen, result, source, choice);
    return chosen;
}

GPtrArray *tsl_marks_follow(const GPtrArray *marks, const TslPlacedMarks *placed,
                            const TslResult *result)
{
    GPtrArray *followed = tsl_marks_new_empty();

    for (size_t m = 0; m < marks->len; m++) {
        const TslMark *mark = marks->pdata[m];
        const size_t source = find_place(placed, mark);
        if (mark->is_settled || source == TSL_MAX_SOURCES)
            keep(followed, marks->pdata[m]);
        else
            add_mark(followed, result, source, placed->choices[source]);
    }
    return followed;
}

GPtrArray *tsl_marks_list_dormant(const GPtrArray *marks, const TslPlacedMarks *placed)
{
    GPtrArray *dormant = tsl_marks_new_empty();

    for (size_t m = 0; m < marks->len; m++) {
        const TslMark *mark = marks->pdata[m];
        if (tsl_choice_is_made(mark->choice) && find_place(placed, mark) == TSL_MAX_SOURCES)
            keep(dormant, marks->pdata[m]);
    }
    return dormant;
}

GPtrArray *tsl_marks_join(const GPtrArray *first, const GPtrArray *second)
{
    GPtrArray *all = tsl_marks_new_empty();

    for (size_t m = 0; m < first->len; m++)
        keep(all, first->pdata[m]);
    for (size_t m = 0; second && m < second->len; m++)
        keep(all, second->pdata[m]);
    return all;
}
