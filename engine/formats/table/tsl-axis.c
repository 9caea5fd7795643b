#include "formats/table/tsl-axis.h"

#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-units.h"

#define DAY 86400.0

/* Of a clock's steps, one in this many may go back. */
#define STEPS_PER_SETTING 100

/* Noise seldom keeps to one direction for this many steps. */
#define CONVINCING_STEPS 8

#define TIME_NAMES "(elapsed[ _]?)?time([ _]?stamp)?([ _][mun]?s(ec)?)?|zeit|temps|seconds?|secs?"

/* The steps between neighbouring values that are both present. */
typedef struct {
    size_t count, up, down, by_one;
} Steps;

static Steps count_steps(const TslSeries *series)
{
    Steps steps = {0};

    for (size_t i = 1; i < series->length; i++) {
        const double step = series->values[i] - series->values[i - 1];

        steps.count += isnan(step) ? 0 : 1;
        steps.up += step > 0;
        steps.down += step < 0;
        steps.by_one += step == 1;
    }
    return steps;
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

/* The step of the line through the end values, if no value is half a step off it; else 0. */
static double find_even_step(const TslSeries *series)
{
    const double *values = series->values;
    size_t first = 0;
    size_t last = series->length - 1;

    while (first < last && isnan(values[first]))
        first++;
    while (first < last && isnan(values[last]))
        last--;
    if (first == last)
        return 0;

    const double step = (values[last] - values[first]) / (double)(last - first);
    for (size_t i = first; i < last; i++)
        if (fabs(values[i] - values[first] - (double)(i - first) * step) > fabs(step) / 2)
            return 0;
    return step;
}

/* From one value to the next, where that is even but for a clock's rare steps back; else 0. */
static double find_step(const TslSeries *series)
{
    const Steps steps = count_steps(series);
    TslSeries run = {.values = series->values};
    double span = 0;
    double n_steps = 0;

    if (series->has_first_rules || steps.down == 0 || steps.down * STEPS_PER_SETTING > steps.up)
        return find_even_step(series);
    for (size_t end = 1; end <= series->length; end++) {
        if (end < series->length && !(series->values[end] < series->values[end - 1]))
            continue;
        run.length = (size_t)(series->values + end - run.values);

        const double step = find_even_step(&run);

        if (step == 0 && run.length > 1)
            return 0;
        span += step * (double)(run.length - 1);
        n_steps += (double)(run.length - 1);
        run.values += run.length;
    }
    return span / n_steps;
}

void tsl_pass_midnights(double *seconds, size_t length)
{
    double previous = NAN;
    double shift = 0;

    /* Dates leave the one day, and say for themselves which they are on. */
    for (size_t i = 0; i < length; i++)
        if (seconds[i] < 0 || seconds[i] > DAY)
            return;
    for (size_t i = 0; i < length; i++) {
        if (previous - seconds[i] > DAY / 2)
            shift += DAY;
        previous = isnan(seconds[i]) ? previous : seconds[i];
        seconds[i] += shift;
    }
}

/* A clock under any name, or one that was set back. */
static bool is_loose_clock(const TslSeries *series, Steps steps)
{
    if (series->has_first_rules || steps.up < CONVINCING_STEPS || steps.down > steps.up / 10)
        return false;
    return matches("time|clock|zeit", series->name) || (series->leads && find_step(series) > 0);
}

bool tsl_series_is_axis(const TslSeries *series)
{
    const Steps steps = count_steps(series);
    const size_t n_moves = steps.up + steps.down;
    const bool is_one_way = n_moves > 0 && MIN(steps.up, steps.down) == 0;

    if (series->is_clock || is_loose_clock(series, steps) ||
        matches("^(" TIME_NAMES "|date(time)?|(sample[ _]?)?index)$", series->name))
        return true;
    if (is_one_way &&
        matches("^(t|n|nm|id|sample|frame|wave(length|number)?|freq(uency)?)$", series->name))
        return true;
    /* Clocks that are set now and then step back, but seldom. */
    if (series->values[0] > TSL_LEAST_TIMESTAMP && steps.up >= CONVINCING_STEPS &&
        steps.down <= steps.up / 10 &&
        (is_one_way || matches("time", series->name) || steps.down <= steps.count / 100))
        return true;
    if (!series->leads || steps.count < 2)
        return false;
    /* Packet counters wrap round. */
    if (steps.by_one >= steps.count - steps.count / 10)
        return true;
    return is_one_way && ((n_moves >= CONVINCING_STEPS && n_moves > steps.count / 10) ||
                          (steps.count > 2 && find_even_step(series) != 0));
}

/* 0 where the series is not known to hold times. */
static double find_seconds_per_unit(const TslSeries *series, double step)
{
    const char *label = *series->unit ? series->unit : series->name;
    const char *word = label + strlen(label);

    if (series->is_clock)
        return 1;
    while (word > label && word[-1] != ' ' && word[-1] != '_')
        word--;
    if (tsl_seconds_in(word) > 0)
        return tsl_seconds_in(word);
    /* A time of this century since 1970 shows its unit by its size. */
    for (int n_digits = 0; !series->has_first_rules && *series->unit == '\0' && n_digits <= 9;
         n_digits += 3) {
        const double seconds = series->values[0] / pow(10, n_digits);

        if (seconds > TSL_LEAST_TIMESTAMP && seconds < 4 * TSL_LEAST_TIMESTAMP &&
            (!series->is_named || matches("time", series->name)))
            return pow(10, -n_digits);
    }
    /* With no unit given, only fractional steps are likely to be seconds. */
    const bool may_be_time =
        !series->is_named || matches("^(t|" TIME_NAMES ")$", series->name) ||
        (!series->has_first_rules && matches("^(x_value|.*time ?stamps?|times)$", series->name));
    return *series->unit == '\0' && may_be_time && step < 1 ? 1 : 0;
}

double tsl_series_rate(const TslSeries *series)
{
    const double step = find_step(series);
    const double seconds = step * find_seconds_per_unit(series, step);

    if (!isnormal(seconds) || seconds < 0)
        return 0;
    /* Times were rounded when printed, so 249.99999999 means 250. */
    return tsl_round_to_digits(1 / seconds, 6);
}
