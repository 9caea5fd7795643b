#include "diagnostics/tsl-traits.h"

#include <glib/gi18n-lib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "data/tsl-power.h"

#define FEWEST_ELECTRODES 6
/* The sample rates at which bodies are recorded. */
#define LOWEST_RATE 60.0
#define HIGHEST_RATE 3999.0
/* A band tells once it holds this much of the power. */
#define TELLING_SHARE 0.5
#define EYE_TOP 5.0
#define MUSCLE_FOOT 20.0
#define MAINS_REACH 1.5
/* The electrodes by the eyes lie at least this far toward the nose. */
#define FRONTAL 0.75
#define BURST_KURTOSIS 8.0
/* In seconds: of a beat, the least and most between two, and of the stretch that is searched. */
#define BEAT_LENGTH 0.04
#define SHORTEST_BEAT 0.22
#define LONGEST_BEAT 2.0
#define SEARCHED_LENGTH 120.0
#define FEWEST_BEATS 8
/* A beat keeps time within this part of the usual interval. Peaks of noise do so a third of the
 * time. */
#define BEAT_TOLERANCE 0.12
#define REGULAR_SHARE 0.65

bool tsl_has_scalp(const TslDataset *dataset)
{
    size_t count = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        count += tsl_electrode_is_known(dataset->data[row]->electrode);
    return dataset->grid.kind == TSL_KIND_SIGNAL && count >= FEWEST_ELECTRODES &&
           2 * count >= dataset->n_data;
}

static double share_between(const TslPowerSpectrum *spectrum, double rate, double low, double high)
{
    double inside = 0;
    double total = 0;

    for (size_t i = 0; i < spectrum->count; i++) {
        const double frequency = rate / 2 * (double)(i + 1) / (double)spectrum->count;
        inside += frequency >= low && frequency <= high ? spectrum->powers[i] : 0;
        total += spectrum->powers[i];
    }
    return total > 0 ? inside / total : 0;
}

/* The centre of a peak of three bins that holds most of the power; or 0. */
static double find_tone(const TslPowerSpectrum *spectrum, double rate)
{
    const double *powers = spectrum->powers;
    const double bin = rate / 2 / (double)spectrum->count;
    const size_t peak = gsl_stats_max_index(powers, 1, spectrum->count);

    /* Anything slow looks like a peak in the lowest bins. */
    if (peak < 4 || peak + 1 >= spectrum->count)
        return 0;

    const double centre = bin * ((double)peak + 1 +
                                 (powers[peak + 1] - powers[peak - 1]) /
                                     (powers[peak - 1] + powers[peak] + powers[peak + 1]));
    return share_between(spectrum, rate, bin * ((double)peak - 0.5), bin * ((double)peak + 2.5)) >=
                   TELLING_SHARE
               ? centre
               : 0;
}

static double value_or_zero(const float *values, size_t site)
{
    return isnan(values[site]) ? 0 : (double)values[site];
}

/* Newly allocated: the power of what changes within a beat's length, summed over that length. */
static double *find_envelope(const float *values, size_t length, size_t span)
{
    g_autofree double *powers = g_new0(double, length);
    double *envelope = g_new0(double, length);

    for (size_t i = span; i + span < length; i++) {
        const double peak = value_or_zero(values, i) -
                            (value_or_zero(values, i - span) + value_or_zero(values, i + span)) / 2;
        powers[i] = peak * peak;
    }
    for (size_t i = span; i < length; i++)
        envelope[i] = envelope[i - 1] + powers[i] - powers[i - span];
    return envelope;
}

/* The median of the highest values of stretches that each hold a beat. */
static double find_usual_peak(const double *envelope, size_t length, size_t stretch)
{
    const size_t count = length / stretch;
    g_autofree double *peaks = g_new(double, count);

    for (size_t i = 0; i < count; i++)
        peaks[i] = gsl_stats_max(envelope + i * stretch, 1, stretch);
    return gsl_stats_median(peaks, 1, count);
}

/* Of double: the samples between peaks that stand out. */
static GArray *list_intervals(const double *envelope, size_t length, double rate)
{
    const double usual = find_usual_peak(envelope, length, (size_t)(LONGEST_BEAT * rate));
    const size_t reach = (size_t)(SHORTEST_BEAT * rate);
    GArray *intervals = g_array_new(FALSE, FALSE, sizeof(double));
    size_t last = 0;

    for (size_t i = reach; i + reach < length; i++) {
        const double interval = (double)(i - last);

        if (envelope[i] < usual / 4 || envelope[i] <= envelope[i - 1] ||
            envelope[i] < envelope[i + 1] ||
            envelope[i] < gsl_stats_max(envelope + i - reach, 1, 2 * reach))
            continue;
        if (last > 0)
            g_array_append_val(intervals, interval);
        last = i;
    }
    return intervals;
}

static bool find_beats(const float *values, size_t length, double rate, TslTraits *traits)
{
    length = MIN(length, (size_t)(SEARCHED_LENGTH * rate));
    if ((double)length < LONGEST_BEAT * rate)
        return false;

    g_autofree double *envelope = find_envelope(values, length, (size_t)(BEAT_LENGTH * rate));
    g_autoptr(GArray) intervals = list_intervals(envelope, length, rate);
    const double usual = gsl_stats_median((double *)intervals->data, 1, intervals->len);
    double sum = 0;
    double n_regular = 0;

    for (size_t i = 0; i < intervals->len; i++) {
        const double interval = g_array_index(intervals, double, i);
        if (fabs(interval - usual) <= BEAT_TOLERANCE * usual) {
            sum += interval;
            n_regular++;
        }
    }
    if (n_regular < FEWEST_BEATS || n_regular < REGULAR_SHARE * intervals->len ||
        usual > LONGEST_BEAT * rate)
        return false;
    *traits = (TslTraits){TSL_HINT_HEART, rate * n_regular / sum, true,
                          .share = n_regular / intervals->len};
    return true;
}

/* Of the column's squares. NaN without a map. */
static double find_frontal_share(const TslResult *result, size_t source)
{
    const TslEstimate *estimate = result->estimate;
    double frontal = 0;
    double total = 0;

    for (size_t row = 0; row < estimate->n_channels; row++) {
        const TslChannel *channel = result->dataset->data[row];
        const double weight = pow(estimate->mixing[row * estimate->n_sources + source], 2);
        frontal += channel->electrode.front >= FRONTAL || strstr(channel->name, "EOG") ? weight : 0;
        total += weight;
    }
    return tsl_has_scalp(result->dataset) ? frontal / total : (double)NAN;
}

static double find_kurtosis(const float *values, size_t length)
{
    double squares = 0;
    double fourths = 0;

    for (size_t i = 0; i < length; i++) {
        const double square = value_or_zero(values, i) * value_or_zero(values, i);
        squares += square;
        fourths += square * square;
    }
    return (double)length * fourths / (squares * squares);
}

/* Without a map, only microvolts suggest a scalp. */
static bool may_be_scalp(const TslDataset *dataset)
{
    static const char *const microvolts[] = {"uV", "µV", "μV", NULL};

    return tsl_has_scalp(dataset) || g_strv_contains(microvolts, dataset->data[0]->unit);
}

TslTraits tsl_find_traits(const TslResult *result, size_t source)
{
    const TslDataset *dataset = result->dataset;
    const float *values = result->sources[source].values;
    const double rate = dataset->rate;
    TslPowerSpectrum spectrum = {0};

    if (dataset->grid.kind == TSL_KIND_SIGNAL && rate > 0)
        tsl_power_add(&spectrum, dataset->grid, rate, values);
    if (spectrum.count == 0)
        return (TslTraits){0};

    TslTraits traits = {.rate = find_tone(&spectrum, rate)};
    if (rate < LOWEST_RATE || rate > HIGHEST_RATE || dataset->truth)
        return traits;
    for (int mains = 50; mains <= 60; mains += 10) {
        const double share =
            share_between(&spectrum, rate, mains - MAINS_REACH, mains + MAINS_REACH);
        if (share >= TELLING_SHARE)
            return (TslTraits){TSL_HINT_MAINS, mains, .share = share};
    }
    if (traits.rate > 0 || find_beats(values, dataset->grid.width, rate, &traits) ||
        !may_be_scalp(dataset))
        return traits;

    const double slow = share_between(&spectrum, rate, 0, EYE_TOP);
    const double fast = share_between(&spectrum, rate, MUSCLE_FOOT, rate);
    const double frontal = find_frontal_share(result, source);
    if (slow >= TELLING_SHARE &&
        (isnan(frontal) ? find_kurtosis(values, dataset->grid.width) >= BURST_KURTOSIS
                        : frontal >= TELLING_SHARE))
        return (TslTraits){TSL_HINT_EYE, .share = slow, .frontal_share = frontal};
    return fast >= TELLING_SHARE ? (TslTraits){TSL_HINT_MUSCLE, .share = fast} : traits;
}

const char *tsl_hint_name(TslHint hint)
{
    /* Translators: what a source of an EEG may be. "Mains" is the hum of the power line. */
    static const char *const names[] = {[TSL_HINT_EYE] = N_("Eye?"),
                                        [TSL_HINT_MUSCLE] = N_("Muscle?"),
                                        [TSL_HINT_MAINS] = N_("Mains?"),
                                        [TSL_HINT_HEART] = N_("Heart?")};

    return names[hint] ? _(names[hint]) : NULL;
}

char *tsl_traits_explain(TslTraits traits)
{
    const double percent = 100 * traits.share;

    switch (traits.hint) {
    case TSL_HINT_EYE:
        return isnan(traits.frontal_share)
                   ? g_strdup_printf(
                         _("It comes in bursts, and %.0f%% of its power lies below %g Hz."),
                         percent, EYE_TOP)
                   : g_strdup_printf(_("%.0f%% of its map lies by the eyes, and %.0f%% of its "
                                       "power below %g Hz."),
                                     100 * traits.frontal_share, percent, EYE_TOP);
    case TSL_HINT_MUSCLE:
        return g_strdup_printf(_("%.0f%% of its power lies above %g Hz."), percent, MUSCLE_FOOT);
    case TSL_HINT_MAINS:
        return g_strdup_printf(_("%.0f%% of its power lies at %g Hz."), percent, traits.rate);
    case TSL_HINT_HEART:
        return g_strdup_printf(_("It has sharp beats, and %.0f%% of them keep time."), percent);
    default:
        return NULL;
    }
}

char *tsl_traits_describe_rate(TslTraits traits)
{
    if (traits.rate == 0)
        return NULL;
    return traits.has_beats ? g_strdup_printf(_("%.0f a minute"), 60 * traits.rate)
                            : g_strdup_printf(_("%.*f Hz"), traits.rate < 100, traits.rate);
}
