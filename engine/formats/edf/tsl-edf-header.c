#include "formats/edf/tsl-edf-header.h"

#include <math.h>
#include <string.h>

#include "core/tsl-parallel.h"
#include "formats/tsl-write.h"

/* How far rounding a record's duration may move the rate: less than a recorder's clock errs. */
#define RATE_TOLERANCE 1e-5

typedef double Rounding(double value);

/* With as many decimals as fit, and no exponent, which many programs do not read. */
static bool format_number(double value, Rounding *round_to_whole, char *text)
{
    for (int decimals = TSL_EDF_NUMBER_WIDTH - 2; decimals >= 0; decimals--) {
        const char form[] = {'%', '.', (char)('0' + decimals), 'f', '\0'};
        const double scale = pow(10, decimals);

        g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, form, round_to_whole(value * scale) / scale);
        if (strlen(text) <= TSL_EDF_NUMBER_WIDTH)
            return true;
    }
    return false;
}

bool tsl_edf_fit_range(uint8_t *header, size_t n_signals, size_t signal, double min, double max)
{
    char low[G_ASCII_DTOSTR_BUF_SIZE];
    char high[G_ASCII_DTOSTR_BUF_SIZE];

    if (!format_number(min, floor, low) || !format_number(min < max ? max : max + 1, ceil, high))
        return false;
    tsl_edf_set(header, n_signals, TSL_EDF_PHYSICAL_MIN, signal, low);
    tsl_edf_set(header, n_signals, TSL_EDF_PHYSICAL_MAX, signal, high);
    return true;
}

/* Less is better: an exact duration first, then one near a second. Infinite where it will not do.
 */
static double rate_record_length(size_t length, const TslDataset *dataset)
{
    const double duration = (double)length / dataset->rate;
    const double inexact_penalty = 100;
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (MAX(length, dataset->grid.width / length) >= 100000000 ||
        !format_number(duration, round, text))
        return HUGE_VAL;

    const double mismatch = fabs(g_ascii_strtod(text, NULL) / duration - 1);
    if (mismatch > RATE_TOLERANCE)
        return HUGE_VAL;
    return fabs(log(duration)) + (mismatch > 1e-12 ? inexact_penalty : 0);
}

size_t tsl_edf_choose_record_length(const TslDataset *dataset)
{
    const size_t total = dataset->grid.width;
    double best_cost = HUGE_VAL;
    size_t best = 0;

    for (size_t divisor = 1; divisor * divisor <= total; divisor++) {
        const size_t lengths[] = {divisor, total / divisor};

        for (size_t i = 0; total % divisor == 0 && i < G_N_ELEMENTS(lengths); i++) {
            const double cost = rate_record_length(lengths[i], dataset);

            if (cost < best_cost) {
                best = lengths[i];
                best_cost = cost;
            }
        }
    }
    return best;
}

static void set_whole(uint8_t *header, size_t n_signals, TslEdfField field, size_t signal,
                      long value)
{
    g_autofree char *text = g_strdup_printf("%ld", value);

    tsl_edf_set(header, n_signals, field, signal, text);
}

double tsl_edf_record_duration(const TslDataset *dataset, size_t record_length)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    format_number((double)record_length / dataset->rate, round, text);
    return g_ascii_strtod(text, NULL);
}

bool tsl_edf_keep_codes(uint8_t *header, size_t n_signals, size_t signal, const TslChannel *channel)
{
    const long limit = header[0] == '0' ? 1L << 15 : 1L << 23;

    for (size_t site = 0; site < channel->length; site++) {
        const double code = channel->origin + (double)channel->values[site];

        if (code != floor(code) || code < (double)-limit || code >= (double)limit)
            return false;
    }
    set_whole(header, n_signals, TSL_EDF_PHYSICAL_MIN, signal, -limit);
    set_whole(header, n_signals, TSL_EDF_PHYSICAL_MAX, signal, limit - 1);
    return true;
}

/* X marks what is unknown. Months are in English whatever the locale. */
static void set_start(uint8_t *header, GDateTime *start)
{
    static const char months[] = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
    g_autofree char *clock =
        start ? g_date_time_format(start, "%d.%m.%y%H.%M.%S") : g_strdup("01.01.8500.00.00");
    g_autofree char *recording =
        start ? g_strdup_printf("Startdate %02d-%.3s-%d X X X", g_date_time_get_day_of_month(start),
                                &months[(size_t)3 * (size_t)(g_date_time_get_month(start) - 1)],
                                g_date_time_get_year(start))
              : g_strdup("Startdate X X X X");

    tsl_edf_set(header, 0, TSL_EDF_PATIENT, 0, "X X X X");
    tsl_edf_set(header, 0, TSL_EDF_RECORDING, 0, recording);
    tsl_edf_set(header, 0, TSL_EDF_START, 0, clock);
}

GByteArray *tsl_edf_make_header(const TslDataset *dataset, const GPtrArray *channels,
                                size_t record_length, size_t annotations_size)
{
    const bool is_bdf = g_str_equal(tsl_edf_suffix(dataset), "bdf");
    const long digital_limit = is_bdf ? 1L << 23 : 1L << 15;
    const size_t n_signals = channels->len + 1;
    const size_t size = TSL_EDF_BLOCK_SIZE * (1 + n_signals);
    uint8_t *header = memset(g_malloc(size), ' ', size);
    char duration[G_ASCII_DTOSTR_BUF_SIZE];

    tsl_edf_set(header, 0, TSL_EDF_VERSION, 0, is_bdf ? " BIOSEMI" : "0");
    header[0] = is_bdf ? UINT8_MAX : '0';
    set_start(header, dataset->start);
    set_whole(header, 0, TSL_EDF_HEADER_SIZE, 0, (long)size);
    tsl_edf_set(header, 0, TSL_EDF_VARIANT, 0, is_bdf ? "BDF+C" : "EDF+C");
    set_whole(header, 0, TSL_EDF_N_RECORDS, 0, (long)(dataset->grid.width / record_length));
    format_number((double)record_length / dataset->rate, round, duration);
    tsl_edf_set(header, 0, TSL_EDF_DURATION, 0, duration);
    set_whole(header, 0, TSL_EDF_N_SIGNALS, 0, (long)n_signals);

    for (size_t i = 0; i < n_signals; i++) {
        const TslChannel *channel = i < channels->len ? channels->pdata[i] : NULL;
        const char *annotations_label = is_bdf ? "BDF Annotations" : "EDF Annotations";

        tsl_edf_set(header, n_signals, TSL_EDF_LABEL, i,
                    channel ? channel->name : annotations_label);
        tsl_edf_set(header, n_signals, TSL_EDF_UNIT, i, channel ? channel->unit : "");
        set_whole(header, n_signals, TSL_EDF_PHYSICAL_MIN, i, -1);
        set_whole(header, n_signals, TSL_EDF_PHYSICAL_MAX, i, 1);
        set_whole(header, n_signals, TSL_EDF_DIGITAL_MIN, i, -digital_limit);
        set_whole(header, n_signals, TSL_EDF_DIGITAL_MAX, i, digital_limit - 1);
        set_whole(
            header, n_signals, TSL_EDF_N_SAMPLES, i,
            (long)(channel ? record_length : tsl_divide_up(annotations_size, is_bdf ? 3 : 2)));
    }
    return g_byte_array_new_take(header, size);
}
