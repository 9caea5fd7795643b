#include "formats/table/tsl-doubts.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* A shorter column shows no habits. */
#define LEAST_LENGTH 32

/* A marker has no more levels than the first, and a measurement more than the second. */
#define FEW_LEVELS 8
#define MANY_LEVELS 24

#define MARKER_NAMES "marker|trigger|^trig\\b|^events?(\\b|_)|^stim|annotation|^labels?$|^status$"

typedef struct {
    size_t n_present, n_zeros;
    size_t n_levels; /* counted until they are many */
    size_t n_changes;
    size_t n_uncounted; /* steps that a counter would not make */
    double least, most;
    bool is_whole, is_ramp;
} Habits;

static void count_levels(const TslChannel *channel, Habits *habits)
{
    double levels[MANY_LEVELS + 1];

    for (size_t site = 0; site < channel->length; site++) {
        const double value = tsl_channel_value(channel, site);
        size_t level = 0;

        if (isnan(value))
            continue;
        habits->n_present++;
        habits->n_zeros += value == 0;
        habits->is_whole &= value == floor(value);
        habits->least = MIN(habits->least, value);
        habits->most = MAX(habits->most, value);
        if (habits->n_levels > MANY_LEVELS)
            continue;
        while (level < habits->n_levels && levels[level] != value)
            level++;
        levels[level] = value;
        habits->n_levels += level == habits->n_levels;
    }
}

static Habits observe(const TslChannel *channel)
{
    const double first = tsl_channel_value(channel, 0);
    const double pace = (tsl_channel_value(channel, channel->length - 1) - first) /
                        (double)MAX(channel->length - 1, 1);
    Habits habits = {.least = HUGE_VAL, .most = -HUGE_VAL, .is_whole = true, .is_ramp = pace > 0};

    count_levels(channel, &habits);
    for (size_t site = 1; site < channel->length; site++) {
        const double value = tsl_channel_value(channel, site);
        const double step = value - tsl_channel_value(channel, site - 1);

        habits.n_changes += fabs(step) > 0;
        habits.n_uncounted +=
            fabs(step) > 0 && step != 1 && !(value == habits.least && value - step == habits.most);
        habits.is_ramp &= fabs(value - first - (double)site * pace) <= pace / 2;
    }
    return habits;
}

static bool is_measurement(const Habits *habits)
{
    return habits->n_levels > MANY_LEVELS && 2 * habits->n_zeros < habits->n_present;
}

/* What the table's columns are like, taken together. */
typedef struct {
    size_t n_fullest;
    bool has_measurements, has_fractions;
} Company;

/* A faint channel of photon counts has few levels too, but it flickers, among whole numbers. */
static bool is_marker(const TslChannel *channel, const Habits *habits, Company company)
{
    if (habits->is_whole && g_regex_match_simple(MARKER_NAMES, channel->name, G_REGEX_CASELESS, 0))
        return true;
    if (!habits->is_whole || habits->n_levels < 2 || !company.has_measurements)
        return false;
    if (habits->n_levels <= FEW_LEVELS)
        return habits->n_levels == 2 || company.has_fractions ||
               10 * habits->n_changes < habits->n_present;
    return company.has_fractions && 10 * habits->n_zeros > 9 * habits->n_present;
}

static TslDoubt judge(const TslChannel *channel, const Habits *habits, Company company)
{
    if (2 * habits->n_present < company.n_fullest)
        return TSL_DOUBT_MOSTLY_EMPTY;
    if (channel->length < LEAST_LENGTH)
        return TSL_DOUBT_NONE;
    if (habits->is_whole && habits->n_levels > 2 && habits->n_uncounted <= habits->n_changes / 50)
        return TSL_DOUBT_COUNTER;
    if (is_marker(channel, habits, company))
        return TSL_DOUBT_MARKER;
    return habits->is_ramp ? TSL_DOUBT_CLOCK : TSL_DOUBT_NONE;
}

/* But never all. */
static void switch_off_doubtful(TslDataset *dataset, GCancellable *cancellable)
{
    g_autoptr(GPtrArray) channels = g_ptr_array_new();
    g_autofree Habits *habits = g_new(Habits, dataset->channels->len);
    g_autofree TslDoubt *doubts = g_new(TslDoubt, dataset->channels->len);
    Company company = {0};
    bool has_switches = false;
    bool has_data = false;

    for (size_t i = 0; i < dataset->channels->len; i++)
        if (tsl_dataset_channel(dataset, i)->role == TSL_ROLE_DATA &&
            !tsl_dataset_channel(dataset, i)->is_off)
            g_ptr_array_add(channels, tsl_dataset_channel(dataset, i));
    for (size_t i = 0; i < channels->len; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return;
        habits[i] = observe(channels->pdata[i]);
        /* Beside a counter or a marker, the measurements themselves may be mostly empty. */
        if (judge(channels->pdata[i], &habits[i], (Company){0}) != TSL_DOUBT_NONE)
            continue;
        company.n_fullest =
            MAX(company.n_fullest, habits[i].n_levels > FEW_LEVELS ? habits[i].n_present : 0);
        company.has_measurements |= is_measurement(&habits[i]);
        company.has_fractions |= is_measurement(&habits[i]) && !habits[i].is_whole;
    }
    for (size_t i = 0; i < channels->len; i++) {
        doubts[i] = judge(channels->pdata[i], &habits[i], company);
        has_switches |=
            doubts[i] == TSL_DOUBT_MARKER && habits[i].least == 0 && habits[i].most == 1;
        has_data |= doubts[i] == TSL_DOUBT_NONE && habits[i].n_levels > 1;
    }
    for (size_t i = 0; has_data && i < channels->len; i++) {
        TslChannel *channel = channels->pdata[i];
        /* Digital inputs come in banks, of which some never change. */
        const bool is_idle_switch =
            has_switches && habits[i].n_levels == 1 && (habits[i].most == 0 || habits[i].most == 1);

        channel->doubt = is_idle_switch ? TSL_DOUBT_MARKER : doubts[i];
        channel->is_off = channel->doubt != TSL_DOUBT_NONE;
    }
}

/* Recorders that state their number of channels put auxiliary sensors after those. */
static void switch_off_auxiliaries(TslDataset *dataset, size_t n_stated)
{
    size_t n_data = 0;

    for (size_t i = 0; n_stated > 0 && i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        channel->is_off = channel->role == TSL_ROLE_DATA && ++n_data > n_stated;
        channel->doubt = channel->is_off ? TSL_DOUBT_AUXILIARY : TSL_DOUBT_NONE;
    }
}

bool tsl_switch_columns(TslDataset *dataset, size_t n_stated, size_t n_columns,
                        const TslInput *input, GError **error)
{
    const TslReadOptions *options = input->options;

    switch_off_auxiliaries(dataset, n_stated);
    if (!tsl_reads_as_first_release(input) && options->shape.height == 0)
        switch_off_doubtful(dataset, input->cancellable);
    if (g_cancellable_set_error_if_cancelled(input->cancellable, error))
        return false;
    if (tsl_column_role_last(options->roles) > n_columns)
        return tsl_refuse(error, _("It has no column %zu for --roles."),
                          tsl_column_role_last(options->roles));
    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);
        const TslColumnRole role = tsl_column_role(options->roles, channel->column);

        if (role != TSL_COLUMN_AUTO && channel->role == TSL_ROLE_OTHER)
            return tsl_refuse(error,
                              _("Its column %zu holds no numbers, so --roles cannot change it."),
                              channel->column);
        if (role != TSL_COLUMN_AUTO) {
            channel->is_off = role == TSL_COLUMN_OFF;
            channel->doubt = TSL_DOUBT_NONE;
        }
    }
    return true;
}
