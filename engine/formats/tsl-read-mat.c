/* MATLAB files of versions 5 to 7.3. One array is read; single numbers beside it may give its
 * sample rate, or the shape of the image that it holds flattened. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <matio.h>
#include <string.h>

#include "core/tsl-error.h"
#include "core/tsl-limits.h"
#include "formats/tsl-array.h"
#include "formats/tsl-mat-check.h"

/* An array with this many times the values of any other is beyond doubt the data. */
#define CLEAR_LEAD 10

#define RATE_NAMES "fs|srate|sfreq|sampl(e|ing)_?(rate|frequency)"
#define HEIGHT_NAMES "h|height|n_?rows?|rows|lines"
#define WIDTH_NAMES "w|width|n_?cols?|cols|columns|samples"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(mat_t, Mat_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

/* A struct's field is named "struct.field". */
typedef struct {
    GPtrArray *arrays, *scalars; /* names */
    size_t largest;              /* an index into `arrays` */
    double largest_size, second_size;
    size_t largest_item_size; /* in bytes */
} Contents;

static void contents_clear(Contents *contents)
{
    g_ptr_array_unref(contents->arrays);
    g_ptr_array_unref(contents->scalars);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

static void ignore_message(G_GNUC_UNUSED int level, G_GNUC_UNUSED const char *message)
{
}

static double count_values(const matvar_t *variable)
{
    double count = variable->dims ? 1 : 0;

    for (int axis = 0; variable->dims && axis < variable->rank; axis++)
        count *= (double)variable->dims[axis];
    return count;
}

static bool is_numeric(const matvar_t *variable)
{
    return variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
}

static void note_variable(Contents *contents, const matvar_t *variable, const char *name)
{
    const double size = variable && is_numeric(variable) ? count_values(variable) : 0;

    if (size == 0 || *name == '\0' || !g_utf8_validate(name, -1, NULL))
        return;
    g_ptr_array_add(size == 1 ? contents->scalars : contents->arrays, g_strdup(name));
    if (size == 1)
        return;
    contents->second_size = fmax(contents->second_size, fmin(size, contents->largest_size));
    if (size > contents->largest_size) {
        contents->largest = contents->arrays->len - 1;
        contents->largest_size = size;
        contents->largest_item_size = Mat_SizeOfClass((int)variable->class_type);
    }
}

static Contents list_contents(mat_t *file)
{
    Contents contents = {.arrays = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                         .scalars = g_ptr_array_new_with_free_func(g_free)};

    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(file)); Mat_VarFree(variable)) {
        const bool is_record =
            variable->class_type == MAT_C_STRUCT && variable->data && count_values(variable) == 1;
        char *const *fields = is_record ? Mat_VarGetStructFieldnames(variable) : NULL;

        if (!variable->name)
            continue;
        note_variable(&contents, variable, variable->name);
        for (size_t i = 0; fields && i < Mat_VarGetNumberOfFields(variable); i++) {
            g_autofree char *name = g_strjoin(".", variable->name, fields[i], NULL);
            note_variable(&contents, Mat_VarGetStructFieldByIndex(variable, i, 0), name);
        }
    }
    return contents;
}

/* Loads a variable into `owner`, and describes it or its field as an array. */
static bool load_array(mat_t *file, const char *name, matvar_t **owner, TslArray *array,
                       size_t *size, GError **error)
{
    g_auto(GStrv) path = g_strsplit(name, ".", 2);

    *owner = Mat_VarRead(file, path[0]);
    const matvar_t *variable =
        *owner && path[1] ? Mat_VarGetStructFieldByName(*owner, path[1], 0) : *owner;
    if (!variable || !variable->data || !is_numeric(variable) ||
        variable->rank > TSL_ARRAY_MAX_AXES)
        return tsl_refuse_damaged(error, NULL);
    if (variable->isComplex)
        return tsl_refuse(error, _("It holds complex numbers; save their real parts or sizes."));

    /* After the two kinds of float, the classes alternate between signed and unsigned. */
    const enum matio_classes class = variable->class_type;
    *array = (TslArray){.data = variable->data,
                        .type = {class <= MAT_C_SINGLE           ? TSL_SAMPLE_FLOAT
                                 : (class - MAT_C_INT8) % 2 == 0 ? TSL_SAMPLE_SIGNED
                                                                 : TSL_SAMPLE_UNSIGNED,
                                 .size = Mat_SizeOfClass((int)class)},
                        .n_axes = (size_t)variable->rank,
                        .column_major = true,
                        .is_matlab = true};
    memcpy(array->shape, variable->dims, array->n_axes * sizeof *array->shape);
    *size = variable->nbytes;
    return true;
}

/* The first single number with one of these names, or 0. */
static double find_scalar(mat_t *file, const Contents *contents, const char *names)
{
    g_autofree char *pattern = g_strdup_printf("(^|\\.)(%s)$", names);

    for (size_t i = 0; i < contents->scalars->len; i++) {
        const TslGrid grid = {TSL_KIND_SIGNAL, 1, 1};
        g_autoptr(matvar_t) owner = NULL;
        TslArray array = {0};
        size_t size = 0;

        if (!g_regex_match_simple(pattern, contents->scalars->pdata[i], G_REGEX_CASELESS, 0) ||
            !load_array(file, contents->scalars->pdata[i], &owner, &array, &size, NULL))
            continue;
        const TslSamples samples = tsl_samples_interleaved(array.data, array.type, grid, 1);
        g_autoptr(TslDataset) single = tsl_samples_to_dataset(&samples, "", grid, NULL, NULL);
        const TslChannel *channel = single ? tsl_dataset_channel(single, 0) : NULL;
        const double value = channel ? channel->origin + (double)channel->values[0] : 0;
        return value > 0 && isfinite(value) ? value : 0;
    }
    return 0;
}

static TslShape find_image(mat_t *file, const Contents *contents, const TslArray *array)
{
    const double height = floor(find_scalar(file, contents, HEIGHT_NAMES));
    const double width = floor(find_scalar(file, contents, WIDTH_NAMES));

    if (array->n_axes != 2 || height < 2 || width < 2 ||
        (height * width != (double)array->shape[0] && height * width != (double)array->shape[1]))
        return (TslShape){0};
    return (TslShape){(size_t)height, (size_t)width};
}

static const char *choose_array(const Contents *contents, const TslInput *input, GError **error)
{
    const char *const *names = (const char **)contents->arrays->pdata;
    size_t chosen = contents->largest;

    if (contents->arrays->len == 0) {
        tsl_refuse(error, _("It holds no array of numbers, outside cells and nested structs."));
        return NULL;
    }
    if (!tsl_choose_variable(input, names, &chosen, error))
        return NULL;
    if (!input->options->variable && contents->largest_size < CLEAR_LEAD * contents->second_size) {
        g_autofree char *list = g_strjoinv(", ", (GStrv)names);
        tsl_refuse(error, _("It holds several arrays; choose one with --variable: %s."), list);
        return NULL;
    }
    if (chosen == contents->largest && contents->largest_size > (double)TSL_MAX_VALUES) {
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                    _("It has %.0f values, and the limit is %zu."), contents->largest_size,
                    TSL_MAX_VALUES);
        return NULL;
    }
    const size_t item_size = contents->largest_item_size + sizeof(float);
    if (chosen == contents->largest &&
        !tsl_memory_check(contents->largest_size * (double)item_size, TSL_MEMORY_FOR_DATA, error))
        return NULL;
    tsl_note_variable(input, names[chosen]);
    return names[chosen];
}

TslDataset *tsl_read_mat(const TslInput *input, GError **error)
{
    if (!tsl_mat_check(input, error))
        return NULL;

    /* This also keeps HDF5 from printing its stack of errors. Older matio has no `const` there. */
    Mat_LogInitFunc(GETTEXT_PACKAGE, (void *)ignore_message);
    g_autoptr(mat_t) file = Mat_Open(input->path, MAT_ACC_RDONLY);
    if (!file) {
        tsl_refuse_damaged(error, NULL);
        return NULL;
    }
    g_auto(Contents) contents = list_contents(file);
    const char *name = choose_array(&contents, input, error);
    g_autoptr(matvar_t) owner = NULL;
    TslArray array = {0};
    size_t size = 0;
    if (!name || !load_array(file, name, &owner, &array, &size, error))
        return NULL;

    array.image = find_image(file, &contents, &array);
    TslDataset *dataset = tsl_array_to_dataset(&array, size, input, error);
    if (dataset && dataset->grid.kind == TSL_KIND_SIGNAL)
        dataset->rate = find_scalar(file, &contents, RATE_NAMES);
    return dataset;
}
