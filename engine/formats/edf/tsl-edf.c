#include "formats/edf/tsl-edf.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"

static const size_t widths[] = {
    [TSL_EDF_VERSION] = 8,      [TSL_EDF_PATIENT] = 80,     [TSL_EDF_RECORDING] = 80,
    [TSL_EDF_START] = 16,       [TSL_EDF_HEADER_SIZE] = 8,  [TSL_EDF_VARIANT] = 44,
    [TSL_EDF_N_RECORDS] = 8,    [TSL_EDF_DURATION] = 8,     [TSL_EDF_N_SIGNALS] = 4,
    [TSL_EDF_LABEL] = 16,       [TSL_EDF_TRANSDUCER] = 80,  [TSL_EDF_UNIT] = 8,
    [TSL_EDF_PHYSICAL_MIN] = 8, [TSL_EDF_PHYSICAL_MAX] = 8, [TSL_EDF_DIGITAL_MIN] = 8,
    [TSL_EDF_DIGITAL_MAX] = 8,  [TSL_EDF_FILTERS] = 80,     [TSL_EDF_N_SAMPLES] = 8,
};

static size_t locate(size_t n_signals, TslEdfField field, size_t signal)
{
    size_t offset = field >= TSL_EDF_LABEL ? signal * widths[field] : 0;

    for (TslEdfField before = 0; before < field; before++)
        offset += widths[before] * (before >= TSL_EDF_LABEL ? n_signals : 1);
    return offset;
}

char *tsl_edf_get(const TslEdf *edf, TslEdfField field, size_t signal)
{
    const char *start = (const char *)edf->bytes + locate(edf->n_signals, field, signal);

    /* The standard asks for ASCII, but recorders write a micro sign or an accent as Latin-1. */
    return g_strstrip(
        g_convert(start, (gssize)widths[field], "UTF-8", "ISO-8859-1", NULL, NULL, NULL));
}

/* With the standard's own spellings of the signs in units. */
static char *spell_in_ascii(const char *text)
{
    static const char *const signs[][2] = {{"\u00b5", "u"},   {"\u03bc", "u"}, {"\u03a9", "Ohm"},
                                           {"\u2126", "Ohm"}, {"°", "deg"},    {"²", "^2"}};
    g_autoptr(GString) spelt = g_string_new(text);

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        g_string_replace(spelt, signs[i][0], signs[i][1], 0);
    return g_str_to_ascii(spelt->str, "C");
}

void tsl_edf_set(uint8_t *header, size_t n_signals, TslEdfField field, size_t signal,
                 const char *text)
{
    uint8_t *start = header + locate(n_signals, field, signal);
    g_autofree char *ascii = spell_in_ascii(text);
    const size_t length = strlen(ascii);

    for (size_t i = 0; i < widths[field]; i++)
        start[i] = i < length && g_ascii_isprint(ascii[i]) ? (uint8_t)ascii[i] : ' ';
}

/* NaN where the field is not a number. Some recorders follow their locale's decimal comma. */
static double get_number(const TslEdf *edf, TslEdfField field, size_t signal)
{
    g_autofree char *text = g_strdelimit(tsl_edf_get(edf, field, signal), ",", '.');
    double value;

    return tsl_parse_double(text, &value) ? value : (double)NAN;
}

/* 0 unless the field is a positive whole number. */
static size_t get_count(const TslEdf *edf, TslEdfField field, size_t signal)
{
    const double value = get_number(edf, field, signal);

    return value >= 1 && value <= G_MAXINT && value == floor(value) ? (size_t)value : 0;
}

bool tsl_is_edf(const TslInput *input)
{
    const TslEdf edf = {.bytes = input->bytes};
    const size_t size = MIN(input->size, TSL_EDF_BLOCK_SIZE);

    /* A table too may begin with a zero and blanks. */
    if (memchr(input->bytes, '\n', size) || memchr(input->bytes, '\r', size))
        return false;
    if (size < TSL_EDF_BLOCK_SIZE)
        return true;
    g_autofree char *start = tsl_edf_get(&edf, TSL_EDF_START, 0);
    return g_regex_match_simple("^\\d\\d[[:punct:]]\\d\\d[[:punct:]]", start, 0, 0) ||
           get_count(&edf, TSL_EDF_HEADER_SIZE, 0) ==
               TSL_EDF_BLOCK_SIZE * (1 + get_count(&edf, TSL_EDF_N_SIGNALS, 0));
}

static bool parse_signal(TslEdf *edf, size_t index, GError **error)
{
    g_autofree char *label = tsl_edf_get(edf, TSL_EDF_LABEL, index);
    TslEdfSignal *signal = &edf->signals[index];

    *signal = (TslEdfSignal){
        .is_annotations =
            g_str_equal(label, "EDF Annotations") || g_str_equal(label, "BDF Annotations"),
        .n_samples = get_count(edf, TSL_EDF_N_SAMPLES, index),
        .offset = edf->record_size,
        .physical_min = get_number(edf, TSL_EDF_PHYSICAL_MIN, index),
        .physical_max = get_number(edf, TSL_EDF_PHYSICAL_MAX, index),
        .digital_min = get_number(edf, TSL_EDF_DIGITAL_MIN, index),
        .digital_max = get_number(edf, TSL_EDF_DIGITAL_MAX, index),
    };
    edf->record_size += signal->n_samples * edf->sample_size;
    if (signal->n_samples == 0)
        return tsl_refuse(error, _("Its header gives signal “%s” no number of samples."), label);
    if (!signal->is_annotations && !tsl_edf_is_blank(signal) && !isfinite(tsl_edf_gain(signal)))
        return tsl_refuse(error, _("Its header gives signal “%s” no usable range of values."),
                          label);
    return true;
}

static bool parse_header(TslEdf *edf, size_t size, GError **error)
{
    if (size < TSL_EDF_BLOCK_SIZE)
        return tsl_refuse_damaged(error, NULL);
    edf->n_signals = get_count(edf, TSL_EDF_N_SIGNALS, 0);
    edf->header_size = TSL_EDF_BLOCK_SIZE * (1 + edf->n_signals);
    edf->sample_size = edf->bytes[0] == '0' ? 2 : 3;
    edf->n_records = get_count(edf, TSL_EDF_N_RECORDS, 0);
    edf->duration = get_number(edf, TSL_EDF_DURATION, 0);
    if (edf->n_signals == 0 || size < edf->header_size || !(edf->duration >= 0) ||
        isnan(get_number(edf, TSL_EDF_N_RECORDS, 0)))
        return tsl_refuse_damaged(error, NULL);
    if (get_count(edf, TSL_EDF_HEADER_SIZE, 0) != edf->header_size)
        return tsl_refuse(error, _("The size that its header gives does not fit its %zu signals."),
                          edf->n_signals);

    edf->signals = g_new(TslEdfSignal, edf->n_signals);
    for (size_t i = 0; i < edf->n_signals; i++)
        if (!parse_signal(edf, i, error))
            return false;
    return true;
}

TslEdf *tsl_edf_new(const uint8_t *bytes, size_t size, GError **error)
{
    g_autoptr(TslEdf) edf = g_new0(TslEdf, 1);

    edf->bytes = bytes;
    return parse_header(edf, size, error) ? g_steal_pointer(&edf) : NULL;
}

void tsl_edf_free(TslEdf *edf)
{
    g_free(edf->signals);
    g_free(edf);
}

bool tsl_edf_count_records(TslEdf *edf, size_t size, GError **error)
{
    const size_t n_whole = (size - edf->header_size) / edf->record_size;

    if (edf->n_records == 0 && (size - edf->header_size) % edf->record_size != 0)
        return tsl_refuse(error, _("It is cut short in the middle of record %zu."), n_whole + 1);
    if (edf->n_records > n_whole)
        return tsl_refuse(error, _("It is cut short: it holds %zu of its %zu records."), n_whole,
                          edf->n_records);
    if (edf->n_records > 0 && edf->n_records < n_whole)
        return tsl_refuse(error, _("It holds %zu records, but its header says %zu."), n_whole,
                          edf->n_records);
    edf->n_records = n_whole;
    return true;
}
