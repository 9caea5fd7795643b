/* MATLAB files of versions 4 to 7.3. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "formats/mat/tsl-mat-check.h"
#include "formats/mat/tsl-mat.h"
#include "formats/tsl-variables.h"

static void ignore_message(G_GNUC_UNUSED int level, G_GNUC_UNUSED const char *message)
{
}

double tsl_mat_count(const matvar_t *variable)
{
    double count = 1;

    if (!variable || !variable->dims)
        return 0;
    for (int axis = 0; axis < variable->rank; axis++)
        count *= (double)variable->dims[axis];
    return count;
}

static bool is_numeric(const matvar_t *variable)
{
    return variable && variable->class_type >= MAT_C_DOUBLE && variable->class_type <= MAT_C_UINT64;
}

static void note_variable(TslVariables *variables, const matvar_t *variable, const char *name)
{
    if (is_numeric(variable))
        tsl_variables_add(variables, name, tsl_mat_count(variable),
                          Mat_SizeOfClass((int)variable->class_type));
}

static void list_variables(mat_t *file, TslVariables *variables)
{
    for (matvar_t *variable; (variable = Mat_VarReadNextInfo(file)); Mat_VarFree(variable)) {
        const bool is_record =
            variable->class_type == MAT_C_STRUCT && variable->data && tsl_mat_count(variable) == 1;
        char *const *fields = is_record ? Mat_VarGetStructFieldnames(variable) : NULL;

        if (!variable->name)
            continue;
        note_variable(variables, variable, variable->name);
        for (size_t i = 0; fields && i < Mat_VarGetNumberOfFields(variable); i++) {
            g_autofree char *name = g_strjoin(".", variable->name, fields[i], NULL);

            note_variable(variables, Mat_VarGetStructFieldByIndex(variable, i, 0), name);
        }
    }
}

matvar_t *tsl_mat_load(TslMat *mat, const char *name)
{
    g_auto(GStrv) path = g_strsplit(name, ".", 2);
    matvar_t *owner = g_hash_table_lookup(mat->loaded, path[0]);

    if (!owner) {
        owner = Mat_VarRead(mat->file, path[0]);
        g_hash_table_insert(mat->loaded, g_strdup(path[0]), owner);
    }
    return owner && path[1] ? Mat_VarGetStructFieldByName(owner, path[1], 0) : owner;
}

bool tsl_mat_describe(const matvar_t *variable, TslArray *array, size_t *size, GError **error)
{
    if (!is_numeric(variable) || !variable->data || variable->rank > TSL_ARRAY_MAX_AXES)
        return tsl_refuse_damaged(error, NULL);
    if (variable->isComplex)
        return tsl_refuse_complex(error);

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

static bool load_array(void *mat, const char *name, TslArray *array, size_t *size, GError **error)
{
    return tsl_mat_describe(tsl_mat_load(mat, name), array, size, error);
}

/* EEGLAB saves its fields in a struct, or each by itself. NULL where the file is not its own. */
static const char *find_eeglab_prefix(const TslVariables *variables)
{
    static const char *const prefixes[] = {"EEG.", ""};
    static const char *const fields[] = {"nbchan", "pnts", "trials", "srate"};

    for (size_t p = 0; p < G_N_ELEMENTS(prefixes); p++) {
        bool has_all = true;

        for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
            g_autofree char *name = g_strconcat(prefixes[p], fields[i], NULL);

            has_all &=
                g_ptr_array_find_with_equal_func(variables->scalars, name, g_str_equal, NULL);
        }
        if (has_all)
            return prefixes[p];
    }
    return NULL;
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

    g_autoptr(GHashTable) loaded =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)Mat_VarFree);
    TslMat mat = {file, loaded};
    g_auto(TslVariables) variables = tsl_variables_make(&mat, load_array);

    list_variables(file, &variables);

    const char *prefix = find_eeglab_prefix(&variables);

    if (prefix && !input->options->variable && !tsl_reads_as_first_release(input))
        return tsl_read_eeglab(&mat, prefix, input, error);
    if (variables.arrays->len == 0 && Mat_GetVersion(file) == MAT_FT_MAT73) {
        tsl_refuse(error, _("It is a MAT file of version 7.3 in which no array of numbers can be "
                            "read; save it as version 7."));
        return NULL;
    }
    return tsl_variables_read(&variables, input, error);
}
