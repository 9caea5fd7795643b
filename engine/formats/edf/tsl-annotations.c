#include "formats/edf/tsl-annotations.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"

/* Adds the events of one time-stamped list, and gives its onset. */
static bool parse_list(const char *list, GArray *events, double *onset)
{
    g_auto(GStrv) parts = g_strsplit(list, TSL_EDF_TEXT_MARK, -1);
    g_auto(GStrv) times = g_strsplit(parts[0], TSL_EDF_DURATION_MARK, 2);
    double duration = 0;

    if (!parts[1] || !times[0] || !tsl_parse_double(times[0], onset) ||
        (times[1] && *times[1] && !tsl_parse_double(times[1], &duration)))
        return false;
    for (size_t i = 1; parts[i]; i++) {
        if (*parts[i] != '\0') {
            const TslEvent event = {*onset, duration, g_utf8_make_valid(parts[i], -1)};
            g_array_append_val(events, event);
        }
    }
    return true;
}

/* The onset of a record's first list is the record's own. It is NaN where there is no list. */
static bool parse_record(const TslEdf *edf, size_t record, GArray *events, double *start)
{
    *start = (double)NAN;
    for (const TslEdfSignal *signal = edf->signals; signal < edf->signals + edf->n_signals;
         signal++) {
        const char *text = (const char *)tsl_edf_record(edf, record) + signal->offset;
        const size_t size = signal->is_annotations ? signal->n_samples * edf->sample_size : 0;

        for (size_t at = 0; at < size; at++) {
            if (text[at] == '\0' || text[at] == ' ')
                continue;
            g_autofree char *list = g_strndup(text + at, strnlen(text + at, size - at));
            double onset;
            if (!parse_list(list, events, &onset))
                return false;
            *start = isnan(*start) ? onset : *start;
            at += strlen(list);
        }
    }
    return true;
}

bool tsl_annotations_read(const TslEdf *edf, TslDataset *dataset, double *delay, GError **error)
{
    g_autofree char *variant = tsl_edf_get(edf, TSL_EDF_VARIANT, 0);
    const bool may_have_gaps = g_regex_match_simple("^[EB]DF\\+D", variant, 0, 0);

    *delay = 0;
    for (size_t record = 0; record < edf->n_records; record++) {
        const double expected = (double)record * edf->duration;
        double start;

        if (!parse_record(edf, record, dataset->events, &start) || (may_have_gaps && isnan(start)))
            return tsl_refuse(error, _("Its annotations are damaged in record %zu."), record + 1);
        if (record == 0 && !isnan(start))
            *delay = start;
        if (may_have_gaps && fabs(start - *delay - expected) > 0.5 / dataset->rate)
            return tsl_refuse(error,
                              _("It is a discontinuous recording, with a gap after %g s; split it "
                                "into continuous ones."),
                              expected);
    }
    for (size_t i = 0; i < dataset->events->len; i++)
        g_array_index(dataset->events, TslEvent, i).onset -= *delay;
    return true;
}

/* To 100 ns, and without an exponent, which the standard forbids. */
static void append_seconds(GString *text, const char *prefix, double seconds)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append(text, prefix);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.7f", fabs(seconds)));
    while (text->str[text->len - 1] == '0')
        g_string_truncate(text, text->len - 1);
    if (text->str[text->len - 1] == '.')
        g_string_truncate(text, text->len - 1);
}

static void append_list(GString *text, const TslEvent *event, double delay)
{
    append_seconds(text, event->onset + delay < 0 ? "-" : "+", event->onset + delay);
    if (event->duration > 0)
        append_seconds(text, TSL_EDF_DURATION_MARK, event->duration);
    g_string_append_printf(text, TSL_EDF_TEXT_MARK "%s" TSL_EDF_TEXT_MARK,
                           event->text ? event->text : "");
    g_string_append_c(text, '\0');
}

GPtrArray *tsl_annotations_write(const TslDataset *dataset, size_t n_records, double duration)
{
    const double delay = dataset->start ? g_date_time_get_microsecond(dataset->start) * 1e-6 : 0;
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    const GArray *events = dataset->events;
    /* Rounding the duration moves the rate a little, and events must stay at their samples. */
    const double stretch =
        duration * (double)n_records * dataset->rate / (double)dataset->grid.width;
    size_t next = 0;

    for (size_t record = 0; record < n_records; record++) {
        GString *text = g_string_new(NULL);

        append_list(text, &(TslEvent){.onset = (double)record * duration}, delay);
        /* An event may stand in any record, and an even spread needs the least room. */
        for (; next * n_records < (record + 1) * events->len; next++) {
            TslEvent event = g_array_index(events, TslEvent, next);

            event.onset *= stretch;
            append_list(text, &event, delay);
        }
        g_ptr_array_add(records, g_string_free_to_bytes(text));
    }
    return records;
}
