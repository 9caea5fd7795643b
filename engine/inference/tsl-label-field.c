#include "inference/tsl-label-field.h"

#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"

#define MAX_COLOURS ((size_t)2)

/* A voxel lies on three times as many short loops as a pixel. Its own message comes back round them
 * and passes for support, so a learnt alpha would climb until the labels freeze where they are. */
#define VOLUME_ALPHA_LIMIT 1.2

/* The slots of one colour. */
typedef struct {
    float *values;
    int32_t *sites;
    uint32_t *sent, *sent_across;
    float *heads, *tails;
} Colour;

struct TslLabelField {
    TslFieldKind kind;
    TslGrid grid;
    size_t n_dims;
    size_t n_colours;
    /* An image's rows are padded to an odd length. Its pixels then alternate in colour right
     * through, and a slot's neighbours are the same distance away everywhere. */
    size_t row_length;
    /* A stack's slices are padded to an odd number of rows for the same reason, and a slice of
     * padding lies between one volume and the next. */
    size_t slice_rows, volume_slices;
    TslTies ties;
    size_t n_slots; /* of each colour */
    size_t margin;  /* silent slots before and after, for the neighbours of the outermost */
    size_t stride;
    size_t boundary_stride;
    Colour colours[MAX_COLOURS];
};

typedef struct {
    const TslLabelField *field;
    const TslPass *pass;
    size_t colour;
    size_t kernel_scratch;
} HalfSweep;

static size_t count_spans(const TslLabelField *field)
{
    return tsl_divide_up(field->n_slots, TSL_SPAN_LENGTH);
}

static size_t span_length(const TslLabelField *field, size_t span)
{
    return MIN(TSL_SPAN_LENGTH, field->n_slots - span * TSL_SPAN_LENGTH);
}

/* The first site of a row of the padded grid, or TSL_NO_SITE. */
static int32_t find_row_start(const TslLabelField *field, size_t padded_row)
{
    const TslGrid slice = tsl_grid_slice(field->grid);
    const size_t depth = tsl_grid_depth(field->grid);
    const size_t padded_slice = padded_row / field->slice_rows;
    const size_t level = padded_slice % field->volume_slices;
    const size_t row = (padded_slice / field->volume_slices * depth + level) * slice.height +
                       padded_row % field->slice_rows;
    const bool is_inside =
        padded_row % field->slice_rows < slice.height && level < depth && row < field->grid.height;

    return is_inside ? (int32_t)(row * slice.width) : TSL_NO_SITE;
}

static void number_pixels(const TslLabelField *field, size_t colour, size_t first, size_t length,
                          int32_t *sites)
{
    size_t row = (2 * first + colour) / field->row_length;
    size_t column = (2 * first + colour) % field->row_length;
    int32_t start = find_row_start(field, row);

    for (size_t i = 0; i < length; i++, column += 2) {
        if (column >= field->row_length) {
            column -= field->row_length;
            start = find_row_start(field, ++row);
        }
        sites[i] = start != TSL_NO_SITE && column < field->grid.width ? start + (int32_t)column
                                                                      : TSL_NO_SITE;
    }
}

static void number_samples(const TslLabelField *field, size_t colour, size_t first, size_t length,
                           int32_t *sites)
{
    for (size_t i = 0; i < length; i++) {
        const size_t segment = 2 * (first / TSL_SEGMENT_LENGTH + i % TSL_MAX_LANES) + colour;
        const size_t site = field->kind == TSL_FIELD_CHAIN
                                ? segment * TSL_SEGMENT_LENGTH + i / TSL_MAX_LANES
                                : first + i;
        sites[i] = site < tsl_grid_sites(field->grid) ? (int32_t)site : TSL_NO_SITE;
    }
}

/* As in all spans of independent labels but the last. */
static bool are_consecutive(const int32_t *sites, size_t length)
{
    return sites[0] != TSL_NO_SITE && sites[length - 1] - sites[0] == (int32_t)length - 1 &&
           sites[1] == sites[0] + 1;
}

void tsl_scatter(const float *values, const int32_t *sites, size_t length, float *plane)
{
    if (are_consecutive(sites, length)) {
        memcpy(plane + sites[0], values, length * sizeof *plane);
        return;
    }
    for (size_t i = 0; i < length; i++)
        if (sites[i] != TSL_NO_SITE)
            plane[sites[i]] = values[i];
}

static void pack_span(const TslLabelField *field, const TslPlanes *planes, size_t first_plane,
                      size_t colour, size_t span)
{
    const size_t first = span * TSL_SPAN_LENGTH;
    const size_t length = span_length(field, span);
    const int32_t *sites = field->colours[colour].sites + first;

    for (size_t d = 0; d < field->n_dims; d++) {
        const float *from = tsl_plane(planes, first_plane + d);
        float *to = field->colours[colour].values + d * field->stride + first;
        if (!planes->missing && are_consecutive(sites, length)) {
            memcpy(to, from + sites[0], length * sizeof *to);
            continue;
        }
        for (size_t i = 0; i < length; i++) {
            const bool is_observed =
                sites[i] != TSL_NO_SITE && tsl_planes_observes(planes, (size_t)sites[i]);
            to[i] = is_observed ? from[sites[i]] : NAN;
        }
    }
}

void tsl_label_field_load(TslLabelField *field, const TslPlanes *planes, size_t first,
                          GCancellable *cancellable)
{
#pragma omp parallel for schedule(dynamic, 4)
    for (size_t i = 0; i < count_spans(field) * field->n_colours; i++)
        if (!tsl_must_stop(cancellable))
            pack_span(field, planes, first, i % field->n_colours, i / field->n_colours);
}

static void lay_out_pixels(TslLabelField *field)
{
    const TslGrid grid = field->grid;
    const size_t depth = tsl_grid_depth(grid);

    field->ties = tsl_grid_ties(grid);
    field->row_length = (grid.width + 1) | 1;
    field->slice_rows = tsl_grid_is_stack(grid) ? (grid.slices.height + 1) | 1 : grid.height;
    field->volume_slices = depth + (field->ties.across > 0);

    const size_t n_slices =
        (tsl_grid_count_slices(grid) / depth - 1) * field->volume_slices + depth;
    const size_t slice_length = field->slice_rows * field->row_length;

    field->n_slots = tsl_divide_up(n_slices * slice_length, 2);
    field->margin = tsl_round_up(
        (field->ties.across > 0 ? slice_length : field->row_length) / 2 + 1, TSL_PADDING);
}

static void lay_out(TslLabelField *field)
{
    const size_t n_sites = tsl_grid_sites(field->grid);

    field->n_colours = field->kind == TSL_FIELD_INDEPENDENT ? 1 : MAX_COLOURS;
    switch (field->kind) {
    case TSL_FIELD_INDEPENDENT:
        field->n_slots = n_sites;
        break;
    case TSL_FIELD_POTTS:
        lay_out_pixels(field);
        break;
    case TSL_FIELD_CHAIN:
        field->n_slots = tsl_divide_up(n_sites, 2 * TSL_SPAN_LENGTH) * TSL_SPAN_LENGTH;
        field->margin = TSL_PADDING;
        field->boundary_stride = field->n_slots / TSL_SEGMENT_LENGTH + 2 * field->margin;
        break;
    }
    field->n_slots = tsl_round_up(field->n_slots, TSL_PADDING);
    field->stride = ((field->n_slots + 2 * field->margin) / TSL_PADDING | 1) * TSL_PADDING;
}

TslLabelField *tsl_label_field_new(const TslPlanes *planes, size_t first, size_t n_dims,
                                   TslFieldKind kind, GCancellable *cancellable)
{
    TslLabelField *field = g_new0(TslLabelField, 1);

    field->kind = kind;
    field->grid = planes->grid;
    field->n_dims = n_dims;
    lay_out(field);
    for (size_t c = 0; c < field->n_colours; c++) {
        Colour *colour = &field->colours[c];
        colour->values = tsl_buffer_new(n_dims * field->stride, sizeof(float));
        colour->sites = tsl_buffer_new(field->stride, sizeof(int32_t));
#pragma omp parallel for
        for (size_t span = 0; span < count_spans(field); span++)
            if (!tsl_must_stop(cancellable))
                (kind == TSL_FIELD_POTTS ? number_pixels : number_samples)(
                    field, c, span * TSL_SPAN_LENGTH, span_length(field, span),
                    colour->sites + span * TSL_SPAN_LENGTH);
    }
    tsl_label_field_load(field, planes, first, cancellable);
    return field;
}

void tsl_label_field_free(TslLabelField *field)
{
    for (size_t colour = 0; colour < field->n_colours; colour++) {
        tsl_buffer_free(field->colours[colour].values);
        tsl_buffer_free(field->colours[colour].sites);
        tsl_buffer_free(field->colours[colour].sent);
        tsl_buffer_free(field->colours[colour].sent_across);
        tsl_buffer_free(field->colours[colour].heads);
        tsl_buffer_free(field->colours[colour].tails);
    }
    g_free(field);
}

TslFieldKind tsl_label_field_kind(const TslLabelField *field)
{
    return field->kind;
}

static float *new_boundary(size_t count)
{
    float *boundary = tsl_buffer_new(count, sizeof(float));

    for (size_t i = 0; i < count; i++)
        boundary[i] = 1;
    return boundary;
}

/* Their size is known only from the first table. */
static void ensure_messages(TslLabelField *field, const TslClassTable *table)
{
    for (Colour *colour = field->colours; colour < field->colours + field->n_colours; colour++) {
        if (field->kind == TSL_FIELD_POTTS && !colour->sent)
            colour->sent = tsl_buffer_new(table->n_marginals * field->stride, sizeof(uint32_t));
        if (field->ties.across > 0 && !colour->sent_across)
            colour->sent_across = tsl_buffer_new(
                tsl_divide_up(table->n_marginals, 2) * field->stride, sizeof(uint32_t));
        if (field->kind == TSL_FIELD_CHAIN && !colour->heads) {
            colour->heads = new_boundary(table->n_joint * field->boundary_stride);
            colour->tails = new_boundary(table->n_joint * field->boundary_stride);
        }
    }
}

static TslSpan describe_span(const TslLabelField *field, size_t colour, size_t index)
{
    const Colour *own = &field->colours[colour];
    const Colour *other = &field->colours[1 - colour];
    const size_t first = index * TSL_SPAN_LENGTH;
    TslSpan span = {
        .index = index * field->n_colours + colour,
        .length = span_length(field, index),
        .stride = field->stride,
        .values = own->values + first,
        .sites = own->sites + first,
        .n_sites = tsl_grid_sites(field->grid),
        .boundary_stride = field->boundary_stride,
    };

    /* Slot i of the first colour lies between slots i - 1 and i of the second. */
    if (field->kind == TSL_FIELD_POTTS) {
        const uint32_t *next = other->sent + field->margin + first + colour;
        span.sent = own->sent + field->margin + first;
        span.received[0] = next - 1;
        span.received[1] = next;
        span.received[2] = next - 1 - field->row_length / 2;
        span.received[3] = next + field->row_length / 2;
    } else if (field->kind == TSL_FIELD_CHAIN) {
        const size_t segment = field->margin + index * TSL_MAX_LANES;
        span.heads = own->heads + segment;
        span.tails = own->tails + segment;
        span.next_heads = other->heads + segment + colour;
        span.previous_tails = other->tails + segment + colour - 1;
    }
    if (field->ties.across > 0) {
        const uint32_t *next = other->sent_across + field->margin + first + colour;
        const size_t half_slice = field->slice_rows * field->row_length / 2;

        span.sent_across = own->sent_across + field->margin + first;
        span.received[4] = next - 1 - half_slice;
        span.received[5] = next + half_slice;
        span.ties[0] = (float)field->ties.within;
        span.ties[1] = (float)field->ties.across;
    }
    return span;
}

static void sweep_task(const void *data, size_t index, void *scratch, double *totals)
{
    const HalfSweep *half = data;
    const TslPass *pass = half->pass;
    const TslKernels *kernels = pass->kernels ? pass->kernels : tsl_kernels();
    TslSpan span = describe_span(half->field, half->colour, index);

    span.held = pass->held;
    if (pass->take_outputs)
        span.outputs = (float *)((char *)scratch + half->kernel_scratch);
    (half->field->kind == TSL_FIELD_CHAIN ? kernels->sweep_chain : kernels->sweep_grid)(
        &pass->sweep, &span, scratch, pass->sweep.read_only ? NULL : (TslSweepTotals *)totals);
    if (pass->take_outputs)
        pass->take_outputs(pass->data, span.sites, span.length, span.outputs);
}

TslSweepTotals *tsl_label_field_sweep(TslLabelField *field, const TslPass *pass)
{
    const TslClassTable *table = pass->sweep.table;
    const size_t n_totals =
        sizeof(TslSweepTotals) / sizeof(double) + table->n_joint * table->n_features;
    const size_t output_size =
        (table->n_outputs + table->n_marginals) * TSL_SPAN_LENGTH * sizeof(float);
    TslSweepTotals *totals = pass->sweep.read_only ? NULL : g_malloc0_n(n_totals, sizeof(double));
    HalfSweep half = {field, pass, 0,
                      tsl_sweep_scratch_size(table, field->kind == TSL_FIELD_CHAIN)};

    ensure_messages(field, table);
    for (; half.colour < field->n_colours; half.colour++) {
        /* Each pair of pixels has one of either colour, and only the second sees both anew. */
        if (totals && field->kind == TSL_FIELD_POTTS)
            memset(totals->agreements, 0, sizeof totals->agreements);
        tsl_parallel_run(&(TslTasks){sweep_task, &half, count_spans(field),
                                     half.kernel_scratch + (pass->take_outputs ? output_size : 0),
                                     totals ? n_totals : 0, pass->cancellable},
                         (double *)totals);
    }
    if (totals && field->ties.across > 0)
        totals->alpha_limit = VOLUME_ALPHA_LIMIT;
    return totals;
}
