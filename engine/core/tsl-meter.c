#include "core/tsl-meter.h"

#include <glib/gi18n-lib.h>

#define KEY "tsl-meter"
#define INTERVAL (G_USEC_PER_SEC / 3)

struct TslMeter {
    TslMeterFunc tell;
    void *data;
    GThread *owner;
    size_t iteration, pass;
    gint64 due;
};

static TslMeter *find_meter(GCancellable *cancellable)
{
    TslMeter *meter = cancellable ? g_object_get_data(G_OBJECT(cancellable), KEY) : NULL;

    return meter && meter->owner == g_thread_self() ? meter : NULL;
}

void tsl_meter_attach(GCancellable *cancellable, TslMeterFunc tell, void *data)
{
    const TslMeter meter = {tell, data, g_thread_self(), .due = g_get_monotonic_time() + INTERVAL};

    g_object_set_data_full(G_OBJECT(cancellable), KEY, g_memdup2(&meter, sizeof meter), g_free);
}

void tsl_meter_detach(GCancellable *cancellable)
{
    g_object_set_data(G_OBJECT(cancellable), KEY, NULL);
}

void tsl_meter_begin(GCancellable *cancellable, size_t iteration)
{
    TslMeter *meter = find_meter(cancellable);

    if (meter) {
        meter->iteration = iteration;
        meter->pass = 0;
    }
}

void tsl_meter_hush(GCancellable *cancellable)
{
    TslMeter *meter = find_meter(cancellable);

    if (meter)
        meter->due = g_get_monotonic_time() + INTERVAL;
}

TslMeter *tsl_meter_count_pass(GCancellable *cancellable)
{
    TslMeter *meter = find_meter(cancellable);

    if (meter)
        meter->pass++;
    return meter;
}

void tsl_meter_advance(TslMeter *meter, double share)
{
    if (g_get_monotonic_time() < meter->due)
        return;

    g_autofree char *text =
        meter->iteration > 0
            ? g_strdup_printf(_("Iteration %zu · pass %zu, %.0f%%"), meter->iteration, meter->pass,
                              100 * share)
            : g_strdup_printf(_("Working · pass %zu, %.0f%%"), meter->pass, 100 * share);
    meter->tell(text, meter->data);
    meter->due = g_get_monotonic_time() + INTERVAL;
}
