#include "prepare/tsl-preparation.h"

#include <glib/gi18n-lib.h>

#include "formats/tsl-number.h"

static const TslOptionInfo infos[TSL_N_PREPARE_STEPS] = {
    [TSL_PREPARE_CROP] = {"crop", N_("Crop"), N_("Fit on this rectangle of the image"),
                          .argument = N_("WIDTHxHEIGHT+LEFT+TOP")},
    [TSL_PREPARE_MASK] = {"mask", N_("Mask"), N_("Fit where this image is not zero"),
                          .argument = N_("FILE")},
    [TSL_PREPARE_RANGE] = {"range", N_("Time range"),
                           N_("Fit on these seconds, or samples where the rate is unknown"),
                           .argument = N_("START:END")},
    [TSL_PREPARE_LEAVE_OUT] = {"leave-out", N_("Leave out"),
                               N_("Do not fit on these time ranges or rectangles"),
                               .argument = N_("LIST")},
    [TSL_PREPARE_HIGH_PASS] = {"high-pass", N_("High-pass"),
                               N_("Fit on a copy without the drift below this frequency"),
                               .argument = N_("HERTZ")},
    [TSL_PREPARE_NOTCH] = {"notch", N_("Notch"),
                           N_("Fit on a copy without the hum at this frequency and its harmonics"),
                           .argument = N_("HERTZ")},
};

const TslOptionInfo *tsl_prepare_step_info(TslPrepareStep step)
{
    return &infos[step];
}

bool tsl_prepare_step_applies(TslPrepareStep step, const TslDataset *dataset)
{
    if (step == TSL_PREPARE_LEAVE_OUT)
        return true;
    if (step == TSL_PREPARE_CROP || step == TSL_PREPARE_MASK)
        return dataset->grid.kind == TSL_KIND_IMAGE;
    return dataset->grid.kind == TSL_KIND_SIGNAL &&
           (step == TSL_PREPARE_RANGE || dataset->rate > 0);
}

static bool parse_crop(const char *text, TslCrop *crop)
{
    size_t numbers[4] = {0};

    if (text &&
        !tsl_option_scan("([1-9]\\d*)(?:x|×)([1-9]\\d*)\\+(\\d+)\\+(\\d+)", text, 4, numbers))
        return false;
    *crop = (TslCrop){numbers[2], numbers[3], numbers[0], numbers[1]};
    return true;
}

static bool parse_range(const char *text, TslTimeRange *range)
{
    g_auto(GStrv) ends = text ? g_strsplit(text, ":", 2) : NULL;

    *range = (TslTimeRange){0};
    return !text || (ends[0] && ends[1] && tsl_parse_double(ends[0], &range->start) &&
                     tsl_parse_double(ends[1], &range->end) && range->start >= 0 &&
                     range->start < range->end);
}

static bool parse_frequency(const char *text, double *frequency)
{
    *frequency = 0;
    return !text || (tsl_parse_double(text, frequency) && *frequency >= 0);
}

/* NULL where a part is neither a rectangle nor a range. */
static GArray *parse_parts(const char *text)
{
    g_auto(GStrv) items = g_strsplit(text ? text : "", ",", -1);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(TslPreparation));

    for (GStrv item = items; *item; item++) {
        TslPreparation part = {0};

        if (!parse_crop(g_strstrip(*item), &part.crop) && !parse_range(*item, &part.range))
            return NULL;
        g_array_append_val(parts, part);
    }
    return g_steal_pointer(&parts);
}

static bool parse_left_out(const char *text, const char **left_out)
{
    g_autoptr(GArray) parts = parse_parts(text);

    *left_out = g_intern_string(text);
    return parts != NULL;
}

static bool parse_step(TslPreparation *preparation, TslPrepareStep step, const char *text)
{
    switch (step) {
    case TSL_PREPARE_CROP:
        return parse_crop(text, &preparation->crop);
    case TSL_PREPARE_MASK:
        preparation->mask = g_intern_string(text);
        return true;
    case TSL_PREPARE_RANGE:
        return parse_range(text, &preparation->range);
    case TSL_PREPARE_LEAVE_OUT:
        return parse_left_out(text, &preparation->left_out);
    case TSL_PREPARE_HIGH_PASS:
        return parse_frequency(text, &preparation->high_pass);
    default:
        return parse_frequency(text, &preparation->notch);
    }
}

bool tsl_preparation_parse(TslPreparation *preparation, TslPrepareStep step, const char *text,
                           GError **error)
{
    TslPreparation changed = *preparation;

    if (!parse_step(&changed, step, text && *text ? text : NULL))
        return tsl_option_refuse(&infos[step], text, error);
    *preparation = changed;
    return true;
}

char *tsl_preparation_format(const TslPreparation *preparation, TslPrepareStep step)
{
    const TslCrop crop = preparation->crop;
    const TslTimeRange range = preparation->range;
    const double frequency =
        step == TSL_PREPARE_NOTCH ? preparation->notch : preparation->high_pass;
    char digits[2][G_ASCII_DTOSTR_BUF_SIZE];

    switch (step) {
    case TSL_PREPARE_CROP:
        return crop.width > 0 ? g_strdup_printf("%zux%zu+%zu+%zu", crop.width, crop.height,
                                                crop.left, crop.top)
                              : NULL;
    case TSL_PREPARE_MASK:
        return g_strdup(preparation->mask);
    case TSL_PREPARE_LEAVE_OUT:
        return g_strdup(preparation->left_out);
    case TSL_PREPARE_RANGE:
        return range.end > 0 ? g_strconcat(tsl_format_double(range.start, digits[0]), ":",
                                           tsl_format_double(range.end, digits[1]), NULL)
                             : NULL;
    default:
        return frequency > 0 ? g_strdup(tsl_format_double(frequency, digits[0])) : NULL;
    }
}

bool tsl_preparation_leave_out(TslPreparation *preparation, const char *part, GError **error)
{
    g_autofree char *list = preparation->left_out
                                ? g_strconcat(preparation->left_out, ",", part, NULL)
                                : g_strdup(part);

    return tsl_preparation_parse(preparation, TSL_PREPARE_LEAVE_OUT, list, error);
}

GArray *tsl_preparation_list_left_out(const TslPreparation *preparation)
{
    return parse_parts(preparation->left_out);
}
