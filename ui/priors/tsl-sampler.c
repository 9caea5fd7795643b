#include "priors/tsl-sampler.h"

#include <gio/gio.h>

#include "document/tsl-job.h"

/* Milliseconds between specimens, and how many of them follow a change. */
#define INTERVAL 33
#define N_STEPS 300

struct _TslSampler {
    GObject parent_instance;
    TslLawSetup setup;
    TslPriorSample *sample;
    guint timer;
    size_t n_steps_left;
    bool is_stale; /* the set-up has changed since the last drawing began */
    bool is_drawing, is_paused, is_shown;
};

G_DEFINE_FINAL_TYPE(TslSampler, tsl_sampler, G_TYPE_OBJECT)

typedef struct {
    TslLawSetup setup;
    TslPriorSample *earlier, *drawn;
} Order;

static void carry_on(TslSampler *self);

static void order_free(gpointer data)
{
    Order *order = data;

    g_clear_pointer(&order->earlier, tsl_prior_sample_unref);
    g_clear_pointer(&order->drawn, tsl_prior_sample_unref);
    g_free(order);
}

static bool draw(gpointer data, GCancellable *cancellable G_GNUC_UNUSED,
                 GError **error G_GNUC_UNUSED)
{
    Order *order = data;

    order->drawn = tsl_prior_sample_draw(&order->setup, order->earlier);
    return true;
}

static void on_drawn(gpointer owner, gpointer order, const GError *error G_GNUC_UNUSED)
{
    TslSampler *self = owner;

    g_clear_pointer(&self->sample, tsl_prior_sample_unref);
    self->sample = g_steal_pointer(&((Order *)order)->drawn);
    self->is_drawing = false;
    if (self->n_steps_left > 0)
        self->n_steps_left--;
    carry_on(self);
    g_signal_emit_by_name(self, "moved");
}

static gboolean on_timer(gpointer data)
{
    TSL_SAMPLER(data)->timer = 0;
    carry_on(data);
    return G_SOURCE_REMOVE;
}

static bool has_work(TslSampler *self)
{
    return self->is_shown && (self->is_stale || tsl_sampler_get_state(self) == TSL_SAMPLER_RUNNING);
}

/* The next drawing waits both for the last and for the timer that began with it. */
static void carry_on(TslSampler *self)
{
    if (self->is_drawing || self->timer || !has_work(self))
        return;

    static const TslJob drawing = {draw, on_drawn, order_free};
    const Order order = {self->setup, self->sample ? tsl_prior_sample_ref(self->sample) : NULL};

    self->is_stale = false;
    self->is_drawing = true;
    self->timer = g_timeout_add(INTERVAL, on_timer, self);
    tsl_job_start(&drawing, g_memdup2(&order, sizeof order), NULL, self);
}

const TslLawSetup *tsl_sampler_get_setup(TslSampler *self)
{
    return &self->setup;
}

void tsl_sampler_set_setup(TslSampler *self, const TslLawSetup *setup)
{
    self->setup = *setup;
    self->is_stale = true;
    self->n_steps_left = N_STEPS;
    carry_on(self);
    g_signal_emit_by_name(self, "changed");
}

TslPriorSample *tsl_sampler_get_sample(TslSampler *self)
{
    return self->sample;
}

TslSamplerState tsl_sampler_get_state(TslSampler *self)
{
    if (!tsl_law_setup_is_chain(&self->setup))
        return TSL_SAMPLER_STILL;
    if (self->is_paused)
        return TSL_SAMPLER_PAUSED;
    return self->n_steps_left > 0 ? TSL_SAMPLER_RUNNING : TSL_SAMPLER_RESTING;
}

void tsl_sampler_set_paused(TslSampler *self, bool is_paused)
{
    self->is_paused = is_paused;
    self->n_steps_left = N_STEPS;
    carry_on(self);
    g_signal_emit_by_name(self, "moved");
}

void tsl_sampler_set_shown(TslSampler *self, bool is_shown)
{
    self->is_shown = is_shown;
    carry_on(self);
}

bool tsl_sampler_is_busy(TslSampler *self)
{
    return self->is_drawing || self->timer;
}

static void tsl_sampler_finalize(GObject *object)
{
    TslSampler *self = TSL_SAMPLER(object);

    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->sample, tsl_prior_sample_unref);
    G_OBJECT_CLASS(tsl_sampler_parent_class)->finalize(object);
}

static void tsl_sampler_class_init(TslSamplerClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = tsl_sampler_finalize;
    g_signal_new("changed", TSL_TYPE_SAMPLER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("moved", TSL_TYPE_SAMPLER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tsl_sampler_init(TslSampler *self G_GNUC_UNUSED)
{
}

TslSampler *tsl_sampler_new(void)
{
    return g_object_new(TSL_TYPE_SAMPLER, NULL);
}
