#include "prepare/tsl-prepare.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-error.h"
#include "formats/tsl-each.h"
#include "formats/tsl-read.h"
#include "observation/tsl-observe.h"
#include "prepare/tsl-filter.h"

/* In cycles a sample. Slower filters are lost in the rounding of their coefficients. */
#define LEAST_FREQUENCY 1e-7

/* Times that were meant to fall on a sample may be this much of one late. */
#define TIME_TOLERANCE 1e-6

typedef struct {
    TslCrop window; /* for a signal, one row */
    TslFilter filter;
    const uint8_t *hidden;          /* for each site of the input; or NULL */
    const TslObservation *glitches; /* that a filter must not smear; or NULL */
} Plan;

/* Counts the steps that are asked for, and fails at one that does not apply. */
static bool check_steps(const TslDataset *dataset, const TslPreparation *preparation,
                        size_t *n_steps, GError **error)
{
    *n_steps = 0;
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++) {
        g_autofree char *text = tsl_preparation_format(preparation, step);

        *n_steps += text != NULL;
        if (text && !tsl_prepare_step_applies(step, dataset)) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                        step == TSL_PREPARE_CROP || step == TSL_PREPARE_MASK
                            ? _("“%s” is for images, but %s holds signals.")
                        : dataset->grid.kind == TSL_KIND_IMAGE
                            ? _("“%s” is for signals, but %s holds images.")
                            : _("“%s” needs a sample rate, but %s has none."),
                        _(tsl_prepare_step_info(step)->label), dataset->name);
            return false;
        }
    }
    return true;
}

static bool find_window(const TslDataset *dataset, const TslPreparation *preparation,
                        bool is_left_out, TslCrop *window, GError **error)
{
    const TslGrid grid = tsl_grid_slice(dataset->grid);
    const double rate = dataset->rate > 0 ? dataset->rate : 1;

    *window =
        preparation->crop.width > 0 ? preparation->crop : (TslCrop){0, 0, grid.width, grid.height};
    if (preparation->range.end > 0) {
        const double beyond = (double)grid.width + 1;
        const double start = ceil(preparation->range.start * rate - TIME_TOLERANCE);
        const double end = ceil(preparation->range.end * rate - TIME_TOLERANCE);

        window->left = (size_t)CLAMP(start, 0, beyond);
        window->width = (size_t)CLAMP(end - start, 0, beyond);
    }
    if (window->width > 0 && window->height > 0 && window->left + window->width <= grid.width &&
        window->top + window->height <= grid.height)
        return true;

    g_autofree char *size = tsl_grid_describe(grid);
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                is_left_out ? _("A part to leave out is empty or reaches outside %s, which has %s.")
                            : _("The part to fit on is empty or reaches outside %s, which has %s."),
                dataset->name, size);
    return false;
}

static bool convert_frequency(const TslDataset *dataset, double hertz, double *cycles,
                              GError **error)
{
    *cycles = hertz > 0 ? hertz / dataset->rate : 0;
    if (hertz <= 0 || (*cycles >= LEAST_FREQUENCY && *cycles < 0.5))
        return true;
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                _("A filter for %s must lie between %g and %g Hz, not at %g Hz."), dataset->name,
                LEAST_FREQUENCY * dataset->rate, dataset->rate / 2, hertz);
    return false;
}

static TslDataset *read_mask(const char *path, const TslDataset *dataset, GCancellable *cancellable,
                             GError **error)
{
    /* One picture masks every slice of a stack, and a stack each its own. */
    const TslReadOptions options = {
        .as = tsl_grid_is_stack(dataset->grid) ? TSL_READ_AS_AUTO : TSL_READ_AS_IMAGE,
        .rules = dataset->provenance && dataset->provenance->has_first_rules ? TSL_RULES_FIRST
                                                                             : TSL_RULES_CURRENT};
    g_autoptr(TslDataset) mask =
        tsl_read((const char *[]){path, NULL}, &options, cancellable, error);

    if (!mask || tsl_grid_equal(mask->grid, dataset->grid) ||
        tsl_grid_equal(mask->grid, tsl_grid_slice(dataset->grid)))
        return g_steal_pointer(&mask);

    g_autofree char *mask_size = tsl_grid_describe(mask->grid);
    g_autofree char *size = tsl_grid_describe(dataset->grid);
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS, _("The mask %s has %s, but %s has %s."),
                mask->name, mask_size, dataset->name, size);
    return NULL;
}

/* Black, missing and transparent pixels hide what is under them. */
static bool is_hidden(const TslDataset *mask, size_t site)
{
    bool is_lit = false;

    for (size_t i = 0; i < mask->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(mask, i);
        const bool is_set = fabs(channel->origin + (double)channel->values[site]) > 0;

        if (channel->role == TSL_ROLE_ALPHA && !is_set)
            return true;
        is_lit |= channel->role == TSL_ROLE_DATA && is_set;
    }
    return !is_lit;
}

static bool check_shows_any(const TslDataset *mask, GError **error)
{
    for (size_t site = 0; site < tsl_grid_sites(mask->grid); site++)
        if (!is_hidden(mask, site))
            return true;
    g_set_error(error, TSL_ERROR, TSL_ERROR_DATA, _("The mask %s hides every pixel."), mask->name);
    return false;
}

static bool hide_masked(const char *path, const TslDataset *dataset, uint8_t *hidden,
                        GCancellable *cancellable, GError **error)
{
    g_autoptr(TslDataset) mask = read_mask(path, dataset, cancellable, error);

    if (!mask || !check_shows_any(mask, error))
        return false;

    const size_t n_masked = tsl_grid_sites(mask->grid);

#pragma omp parallel for
    for (size_t site = 0; site < n_masked; site++)
        hidden[site] = is_hidden(mask, site);
    for (size_t site = n_masked; site < tsl_grid_sites(dataset->grid); site += n_masked)
        memcpy(hidden + site, hidden, n_masked);
    return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static bool hide_left_out(const TslPreparation *preparation, const TslDataset *dataset,
                          uint8_t *hidden, GError **error)
{
    g_autoptr(GArray) parts = tsl_preparation_list_left_out(preparation);

    for (size_t i = 0; i < parts->len; i++) {
        const TslPreparation *part = &g_array_index(parts, TslPreparation, i);
        size_t n_steps;
        TslCrop window;

        if (!check_steps(dataset, part, &n_steps, error) ||
            !find_window(dataset, part, true, &window, error))
            return false;
        for (size_t row = 0; row < dataset->grid.height; row++)
            if (row % tsl_grid_slice(dataset->grid).height - window.top < window.height)
                memset(hidden + row * dataset->grid.width + window.left, true, window.width);
    }
    return true;
}

static bool is_filtered(const Plan *plan)
{
    return plan->filter.high_pass > 0 || plan->filter.notch > 0;
}

static TslObservation *find_glitches(TslDataset *dataset, GCancellable *cancellable, GError **error)
{
    TslSettings settings = tsl_settings_default();

    tsl_settings_trust_instrument(&settings);
    settings.finds_glitches = TSL_AUTO;
    return tsl_observe(dataset, &settings, cancellable, error);
}

/* The whole signal is filtered, so that the window's ends are not the filter's. The filter passes
 * over glitches and over what is left out. A glitch keeps its height above the mean. */
static bool filter_channel(const Plan *plan, const TslDataset *dataset, size_t index,
                           float *filtered, GCancellable *cancellable, GError **error)
{
    const TslChannel *input = dataset->data[index];
    const uint8_t *flags = tsl_observation_flaws(plan->glitches, index).flags;
    const double level = flags && plan->filter.high_pass > 0
                             ? plan->glitches->corrected->data[index]->mean - input->origin
                             : 0;

    for (size_t site = 0; site < input->length; site++)
        filtered[site] = (flags && flags[site]) || (plan->hidden && plan->hidden[site])
                             ? NAN
                             : input->values[site];
    if (!tsl_filter_run(plan->filter, filtered, input->length, filtered, cancellable, error))
        return false;
    for (size_t site = 0; flags && site < input->length; site++)
        if (flags[site])
            filtered[site] = (float)((double)input->values[site] - level);
    return true;
}

typedef struct {
    const Plan *plan;
    const TslDataset *dataset;
    TslDataset *copy; /* has its channels already */
    GCancellable *cancellable;
} Copying;

static bool fill_channel(const void *data, size_t index, GError **error)
{
    const Copying *copying = data;
    const Plan *plan = copying->plan;
    const TslDataset *dataset = copying->dataset;
    const TslChannel *input = dataset->data[index];
    const TslGrid slice = tsl_grid_slice(dataset->grid);
    /* A constant must stay one, or the filter's rounding would be fitted as a signal. */
    const bool uses_filtered =
        is_filtered(plan) &&
        (plan->glitches ? plan->glitches->corrected : dataset)->data[index]->deviation > 0;
    g_autofree float *filtered =
        uses_filtered ? tsl_buffer_try_new(input->length, sizeof(float), error) : NULL;

    if (uses_filtered &&
        (!filtered || !filter_channel(plan, dataset, index, filtered, copying->cancellable, error)))
        return false;

    TslChannel *channel = tsl_dataset_channel(copying->copy, index);
    const float *values = uses_filtered ? filtered : input->values;
    float *next = channel->values;
    if (uses_filtered && plan->filter.high_pass > 0)
        channel->origin = 0;
    for (size_t row = 0; row < copying->copy->grid.height; row++) {
        const size_t first = (row / plan->window.height * slice.height + plan->window.top +
                              row % plan->window.height) *
                                 slice.width +
                             plan->window.left;

        for (size_t site = first; site < first + plan->window.width; site++)
            *next++ = plan->hidden && plan->hidden[site] ? NAN : values[site];
    }
    return !g_cancellable_set_error_if_cancelled(copying->cancellable, error);
}

static bool copy_channels(const Copying *copying, GError **error)
{
    const TslDataset *dataset = copying->dataset;
    /* The filter holds a channel as floats, and as doubles between margins that may be as long. */
    const size_t room = is_filtered(copying->plan)
                            ? tsl_grid_sites(dataset->grid) * (sizeof(float) + 3 * sizeof(double))
                            : 0;

    for (size_t i = 0; i < dataset->n_data; i++)
        if (g_cancellable_set_error_if_cancelled(copying->cancellable, error) ||
            !tsl_dataset_add_channel_like(copying->copy, dataset->data[i], error))
            return false;
    return tsl_do_each(fill_channel, copying, dataset->n_data, room, error);
}

TslDataset *tsl_prepare(TslDataset *dataset, const TslPreparation *preparation,
                        GCancellable *cancellable, GError **error)
{
    size_t n_steps;
    Plan plan = {.filter.has_harmonics = !preparation->has_plain_filters};

    if (!check_steps(dataset, preparation, &n_steps, error))
        return NULL;
    if (n_steps == 0)
        return tsl_dataset_ref(dataset);
    if (!find_window(dataset, preparation, false, &plan.window, error) ||
        !convert_frequency(dataset, preparation->high_pass, &plan.filter.high_pass, error) ||
        !convert_frequency(dataset, preparation->notch, &plan.filter.notch, error))
        return NULL;

    const bool hides = preparation->mask || preparation->left_out;
    g_autofree uint8_t *hidden =
        hides ? tsl_buffer_try_new(tsl_grid_sites(dataset->grid), 1, error) : NULL;
    if (hides && (!hidden ||
                  (preparation->mask &&
                   !hide_masked(preparation->mask, dataset, hidden, cancellable, error)) ||
                  !hide_left_out(preparation, dataset, hidden, error)))
        return NULL;
    plan.hidden = hidden;

    const bool spares_glitches = is_filtered(&plan) && !preparation->has_plain_filters;
    g_autoptr(TslObservation) glitches =
        spares_glitches ? find_glitches(dataset, cancellable, error) : NULL;
    if (spares_glitches && !glitches)
        return NULL;
    plan.glitches = glitches;

    g_autoptr(TslDataset) copy = tsl_dataset_new_like(dataset);
    copy->grid = tsl_grid_resize(dataset->grid, plan.window.height, plan.window.width);
    g_array_set_size(copy->events, 0);
    g_clear_pointer(&copy->start, g_date_time_unref);
    g_clear_pointer(&copy->edf_file, g_bytes_unref);
    if (!copy_channels(&(Copying){&plan, dataset, copy, cancellable}, error))
        return NULL;
    tsl_dataset_seal(copy);
    return g_steal_pointer(&copy);
}
