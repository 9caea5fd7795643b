#include "formats/tsl-output.h"
#include "formats/tsl-write.h"

#define MAGIC "\x93NUMPY\x01\x00"
#define MAGIC_SIZE (sizeof MAGIC - 1)
#define HEADER_ALIGNMENT 64
#define VALUES_PER_WRITE 4096

static const struct {
    char letter;
    size_t size;
} elements[] = {
    [TSL_ELEMENT_UINT8] = {'u', sizeof(uint8_t)},
    [TSL_ELEMENT_FLOAT] = {'f', sizeof(float)},
    [TSL_ELEMENT_DOUBLE] = {'f', sizeof(double)},
};

static void write_header(TslOutput *output, const TslStack *stack)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%zu, ",
                    G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', elements[stack->element].letter,
                    elements[stack->element].size, stack->n_planes);
    if (stack->grid.kind == TSL_KIND_IMAGE)
        g_string_append_printf(text, "%zu, ", stack->grid.height);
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
    const size_t plane_size = tsl_grid_sites(stack->grid) * elements[stack->element].size;

    if (!output)
        return false;
    write_header(output, stack);
    for (size_t i = 0; i < stack->n_planes; i++)
        tsl_output_write(output, stack->planes[i], plane_size);
    return tsl_output_commit(output, error);
}

bool tsl_write_npy_dataset(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                           GError **error)
{
    g_autoptr(TslOutput) output = tsl_output_new(path, cancellable, error);
    g_autoptr(GPtrArray) channels = tsl_output_channels(dataset);
    const size_t size = tsl_output_float_size(channels);
    const size_t n_sites = tsl_grid_sites(dataset->grid);
    double run[VALUES_PER_WRITE];

    if (!output)
        return false;
    write_header(output, &(TslStack){size == sizeof(float) ? TSL_ELEMENT_FLOAT : TSL_ELEMENT_DOUBLE,
                                     dataset->grid, .n_planes = channels->len});
    for (size_t i = 0; i < channels->len; i++) {
        for (size_t site = 0; site < n_sites && tsl_output_is_good(output);
             site += VALUES_PER_WRITE) {
            const size_t count = MIN(VALUES_PER_WRITE, n_sites - site);

            tsl_output_fill(channels->pdata[i], site, count, size, run);
            tsl_output_write(output, run, count * size);
        }
    }
    return tsl_output_commit(output, error);
}
