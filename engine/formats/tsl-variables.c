#include "formats/tsl-variables.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"

/* An array with this many times the values of any other is beyond doubt the data. */
#define CLEAR_LEAD 10

#define RATE_NAMES "fs|srate|sfreq|sampl(e|ing)_?(rate|frequency)"
#define HEIGHT_NAMES "h|height|n_?rows?|rows|lines"
#define WIDTH_NAMES "w|width|n_?cols?|cols|columns|samples"

TslVariables tsl_variables_make(void *file, TslLoadFunc *load)
{
    return (TslVariables){file, load, g_ptr_array_new_null_terminated(1, g_free, TRUE),
                          g_ptr_array_new_with_free_func(g_free)};
}

void tsl_variables_clear(TslVariables *variables)
{
    g_ptr_array_unref(variables->arrays);
    g_ptr_array_unref(variables->scalars);
}

void tsl_variables_add(TslVariables *variables, const char *name, double n_values, size_t item_size)
{
    if (n_values == 0 || *name == '\0' || !g_utf8_validate(name, -1, NULL))
        return;
    g_ptr_array_add(n_values == 1 ? variables->scalars : variables->arrays, g_strdup(name));
    if (n_values == 1)
        return;
    variables->second_size = fmax(variables->second_size, fmin(n_values, variables->largest_size));
    if (n_values > variables->largest_size) {
        variables->largest = variables->arrays->len - 1;
        variables->largest_size = n_values;
        variables->largest_item_size = item_size;
    }
}

/* The first single number with one of these names, after a prefix that matches `scope`; or 0. */
static double find_in_scope(const TslVariables *variables, const char *scope, const char *names)
{
    g_autofree char *pattern = g_strdup_printf("^%s(%s)$", scope, names);

    for (size_t i = 0; i < variables->scalars->len; i++) {
        const char *name = variables->scalars->pdata[i];
        TslArray array = {0};
        size_t size = 0;

        if (!g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0) ||
            !variables->load(variables->file, name, &array, &size, NULL) || size < array.type.size)
            continue;

        const double value = tsl_sample_value(array.data, array.type);

        return value > 0 && value < (double)G_MAXFLOAT ? value : 0;
    }
    return 0;
}

/* A field is described by its own struct, or else by the file's top level, but never by another
 * struct. An array at the top level may have its description in any. */
static double find_scalar(const TslVariables *variables, const TslInput *input, const char *names)
{
    const char *array = input->provenance->variable;
    const char *dot = strchr(array, '.');
    g_autofree char *own = g_regex_escape_string(array, dot ? (int)(dot + 1 - array) : 0);
    const char *any = "(.*\\.)?";
    const double near =
        find_in_scope(variables, tsl_reads_as_first_release(input) ? any : own, names);

    return near > 0 ? near : find_in_scope(variables, dot ? "" : any, names);
}

static TslShape find_image(const TslVariables *variables, const TslInput *input,
                           const TslArray *array)
{
    const double height = floor(find_scalar(variables, input, HEIGHT_NAMES));
    const double width = floor(find_scalar(variables, input, WIDTH_NAMES));

    if (array->n_axes != 2 || height < 2 || width < 2 ||
        (height * width != (double)array->shape[0] && height * width != (double)array->shape[1]))
        return (TslShape){0};
    return (TslShape){(size_t)height, (size_t)width};
}

static bool choose_array(const TslVariables *variables, const TslInput *input, GError **error)
{
    const char *const *names = (const char **)variables->arrays->pdata;
    const size_t item_size = variables->largest_item_size + sizeof(float);
    size_t chosen = variables->largest;

    if (variables->arrays->len == 0)
        return tsl_refuse(error,
                          _("It holds no array of numbers, outside cells and nested structs."));
    if (!tsl_choose_variable(input, names, &chosen, error))
        return false;
    if (!input->options->variable &&
        variables->largest_size < CLEAR_LEAD * variables->second_size) {
        g_autofree char *list = g_strjoinv(", ", (GStrv)names);

        return tsl_refuse(error, _("It holds several arrays; choose one with --variable: %s."),
                          list);
    }
    if (chosen == variables->largest && variables->largest_size > (double)TSL_MAX_VALUES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %.0f values, and the limit is %zu."), variables->largest_size,
                    TSL_MAX_VALUES);
        return false;
    }
    tsl_note_variable(input, names[chosen]);
    return chosen != variables->largest ||
           tsl_memory_check(variables->largest_size * (double)item_size, TSL_MEMORY_FOR_DATA,
                            error);
}

TslDataset *tsl_variables_read(const TslVariables *variables, const TslInput *input, GError **error)
{
    TslArray array = {0};
    size_t size = 0;

    if (!choose_array(variables, input, error) ||
        !variables->load(variables->file, input->provenance->variable, &array, &size, error))
        return NULL;
    array.image = find_image(variables, input, &array);

    TslDataset *dataset = tsl_array_to_dataset(&array, size, input, error);

    if (dataset && dataset->grid.kind == TSL_KIND_SIGNAL)
        dataset->rate = find_scalar(variables, input, RATE_NAMES);
    return dataset;
}
