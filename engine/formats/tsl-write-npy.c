#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define MAGIC "\x93NUMPY\x01\x00"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define HEADER_ALIGNMENT 64

static void write_header(TslOutput *output, const TslStack *stack)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu, ",
                    G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>',
                    stack->element == TSL_ELEMENT_UINT8 ? 'u' : 'f',
                    tsl_element_size(stack->element), stack->n_planes);
    if (tsl_grid_is_stack(stack->grid))
        g_string_append_printf(text, "%zu, ", tsl_grid_count_slices(stack->grid));
    if (stack->grid.kind == TSL_KIND_IMAGE)
        g_string_append_printf(text, "%zu, ", tsl_grid_slice(stack->grid).height);
    g_string_append_printf(text, "%zu), }", stack->grid.width);
    while ((MAGIC_SIZE + sizeof(uint16_t) + text->len + 1) % HEADER_ALIGNMENT != 0)
        g_string_append_c(text, ' ');
    g_string_append_c(text, '\n');

    const uint16_t length = GUINT16_TO_LE((uint16_t)text->len);
    tsl_output_write(output, MAGIC, MAGIC_SIZE);
    tsl_output_write(output, &length, sizeof length);
    tsl_output_write(output, text->str, text->len);
}

bool tsl_write_npy(const char *path, const TslStack *stack, GCancellable *cancellable,
                   GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    const TslGrid grid = stack->grid;
    const size_t row_size = grid.width * tsl_element_size(stack->element);
    const size_t n_together = stack->is_bottom_up ? 1 : grid.height;

    if (!output)
        return false;
    write_header(output, stack);
    for (size_t i = 0; i < stack->n_planes; i++)
        for (size_t row = 0; row < grid.height; row += n_together)
            tsl_output_write(output,
                             (const uint8_t *)stack->planes[i] +
                                 (stack->is_bottom_up ? tsl_grid_flip_row(grid, row) : row) *
                                     row_size,
                             n_together * row_size);
    return tsl_output_commit(output, error);
}

static bool write_run(void *output, void *values, size_t size)
{
    return tsl_output_write(output, values, size);
}

bool tsl_write_npy_dataset(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);

    if (!output)
        return false;
    write_header(output, &(TslStack){tsl_output_element(channels), dataset->grid, channels->len});
    tsl_output_runs(channels, dataset->grid, dataset->is_bottom_up, write_run, output);
    return tsl_output_commit(output, error);
}
