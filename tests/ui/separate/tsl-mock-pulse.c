#include "tsl-mock-pulse.h"

#include <glib.h>
#include <math.h>
#include <pulse/simple.h>

TslMockPulse *tsl_mock_pulse(void)
{
    static TslMockPulse mock;

    return &mock;
}

pa_simple *pa_simple_new(const char *server G_GNUC_UNUSED, const char *name G_GNUC_UNUSED,
                         pa_stream_direction_t dir G_GNUC_UNUSED, const char *dev G_GNUC_UNUSED,
                         const char *stream_name G_GNUC_UNUSED, const pa_sample_spec *ss,
                         const pa_channel_map *map G_GNUC_UNUSED,
                         const pa_buffer_attr *attr G_GNUC_UNUSED, int *error)
{
    TslMockPulse *mock = tsl_mock_pulse();

    g_assert_true(pa_sample_spec_valid(ss));
    if (!mock->has_server) {
        *error = PA_ERR_CONNECTIONREFUSED;
        return NULL;
    }
    mock->n_samples = 0;
    mock->n_open++;
    return (pa_simple *)mock;
}

int pa_simple_write(pa_simple *s, const void *data, size_t bytes, int *error)
{
    TslMockPulse *mock = (TslMockPulse *)s;
    const float *samples = data;

    for (size_t i = 0; i < bytes / sizeof *samples; i++)
        mock->peak = fmaxf(mock->peak, fabsf(samples[i]));
    mock->n_samples += bytes / sizeof *samples;
    g_main_context_wakeup(NULL);
    while (mock->is_held)
        g_usleep(1000);
    *error = PA_OK;
    return 0;
}

int pa_simple_drain(pa_simple *s G_GNUC_UNUSED, int *error)
{
    *error = PA_OK;
    return 0;
}

void pa_simple_free(pa_simple *s)
{
    ((TslMockPulse *)s)->n_open--;
    g_main_context_wakeup(NULL);
}
