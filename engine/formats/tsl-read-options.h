/* What a file may leave in doubt, and one table that sets and spells it by name. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/tsl-option.h"

typedef enum {
    TSL_READ_AS_AUTO, /* two axes are signals, three are images, four are a stack */
    TSL_READ_AS_SIGNAL,
    TSL_READ_AS_IMAGE,
    TSL_READ_AS_STACK,
} TslReadAs;

/* Release 0.1 took some files for other values than they mean. Its projects need those values, so
 * each rule that has since changed what a file gives asks tsl_reads_as_first_release(). */
typedef enum {
    TSL_RULES_CURRENT,
    TSL_RULES_FIRST,
} TslRules;

typedef enum {
    TSL_DECIMAL_AUTO,
    TSL_DECIMAL_POINT,
    TSL_DECIMAL_COMMA,
} TslDecimalMark;

typedef struct {
    size_t height, width;
} TslShape;

/* All zeros give the defaults. It owns no memory, since parsed strings are interned: copy it by
 * assignment. */
typedef struct {
    TslReadAs as;
    bool has_channel_axis; /* if not, the shorter end axis holds the channels */
    size_t channel_axis;   /* from 0; a table's rows are axis 0 */
    const char *variable;  /* of a MAT file, or an extension of a FITS file */
    TslShape shape;        /* of the image that each channel holds flattened */
    TslDecimalMark decimal;
    char separator; /* of a table's cells: ' ' for runs of blanks, '\n' for none, 0 to detect */
    const char *encoding; /* of a table, as iconv names it; NULL for UTF-8 */
    bool has_skip_rows;
    size_t skip_rows;       /* lines at the top of a table that hold no samples */
    const char *roles;      /* of a table's columns, as "1=axis,4=off"; or NULL */
    double rate;            /* samples a second; 0 to leave it to the file */
    const char *electrodes; /* the absolute path of a file with their positions; or NULL */
    TslRules rules;
    const char *channels; /* these two are as tsl_select_channels() takes them */
    const char *exclude;
} TslReadOptions;

typedef enum {
    TSL_READ_OPTION_AS,
    TSL_READ_OPTION_CHANNEL_AXIS,
    TSL_READ_OPTION_VARIABLE,
    TSL_READ_OPTION_SHAPE,
    TSL_READ_OPTION_SEPARATOR,
    TSL_READ_OPTION_DECIMAL,
    TSL_READ_OPTION_ENCODING,
    TSL_READ_OPTION_SKIP_ROWS,
    TSL_READ_OPTION_ROLES,
    TSL_READ_OPTION_RATE,
    TSL_READ_OPTION_ELECTRODES,
    TSL_READ_OPTION_RULES,
    TSL_READ_OPTION_CHANNELS,
    TSL_READ_OPTION_EXCLUDE,
    TSL_N_READ_OPTIONS,
} TslReadOption;

/* What --roles can make of a column. */
typedef enum {
    TSL_COLUMN_AUTO,
    TSL_COLUMN_DATA,
    TSL_COLUMN_OFF,
    TSL_COLUMN_AXIS,
} TslColumnRole;

/* `roles` may be NULL. Columns count from 1, and the last word on one holds. */
TslColumnRole tsl_column_role(const char *roles, size_t column);

/* A new list like `roles`, which may be NULL, with this role for `column`. */
char *tsl_column_role_set(const char *roles, size_t column, TslColumnRole role);

/* The highest column that `roles` mentions, or 0. */
size_t tsl_column_role_last(const char *roles);

const TslOptionInfo *tsl_read_option_info(TslReadOption option);

/* NULL or "" gives the default, as does the first of any choices. A failure changes nothing. */
bool tsl_read_options_parse(TslReadOptions *options, TslReadOption option, const char *text,
                            GError **error);

/* A new string that parses back to the same, or NULL for the default. */
char *tsl_read_options_format(const TslReadOptions *options, TslReadOption option);

/* `provenance` may be NULL, as it is for made-up data. */
static inline bool tsl_read_option_applies(const TslProvenance *provenance, TslReadOption option)
{
    return provenance && provenance->options & 1U << option;
}
