#include <glib/gi18n-lib.h>

#include "core/tsl-buffer.h"
#include "core/tsl-installation.h"
#include "formats/decoder/tsl-decoder.h"

static GSubprocess *start_decoder(const TslInput *input, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add_many(builder, tsl_installed_path(TSL_INSTALLED_DECODER),
                            input->provenance->format, input->path, NULL);
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++) {
        g_autofree char *text = tsl_read_options_format(input->options, option);
        g_strv_builder_add(builder, text ? text : "");
    }
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return g_subprocess_newv((const char **)argv, G_SUBPROCESS_FLAGS_STDOUT_PIPE, error);
}

/* The output ends early only where the decoder has crashed. */
static bool receive(GSubprocess *decoder, const TslInput *input, void *bytes, size_t size,
                    GError **error)
{
    size_t n_read = 0;

    return g_input_stream_read_all(g_subprocess_get_stdout_pipe(decoder), bytes, size, &n_read,
                                   input->cancellable, error) &&
           (n_read == size ||
            tsl_refuse(error, _("It is damaged, and the library for %s files failed on it."),
                       input->provenance->format));
}

static TslDataset *receive_dataset(GSubprocess *decoder, const TslInput *input, GError **error)
{
    size_t size = 0;

    if (!receive(decoder, input, &size, sizeof size, error))
        return NULL;
    g_autofree void *bytes = tsl_buffer_try_new(size, 1, error);
    if (!bytes || !receive(decoder, input, bytes, size, error))
        return NULL;

    g_autoptr(GBytes) report = g_bytes_new_take(g_steal_pointer(&bytes), size);
    g_autoptr(TslDataset) dataset = tsl_report_read(report, input, error);
    for (size_t i = 0; dataset && i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (!receive(decoder, input, channel->values, channel->length * sizeof(float), error))
            return NULL;
    }
    return g_steal_pointer(&dataset);
}

TslDataset *tsl_read_apart(const TslInput *input, GError **error)
{
    g_autoptr(GSubprocess) decoder = start_decoder(input, error);

    if (!decoder)
        return NULL;

    TslDataset *dataset = receive_dataset(decoder, input, error);
    if (!dataset)
        g_subprocess_force_exit(decoder);
    g_subprocess_wait(decoder, NULL, NULL);
    return dataset;
}
