/* Files to a data set. The format is told from a file's first bytes, never from its name. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-dataset.h"

typedef enum {
    TSL_READ_AS_AUTO, /* two axes are signals, three are images */
    TSL_READ_AS_SIGNAL,
    TSL_READ_AS_IMAGE,
} TslReadAs;

typedef enum {
    TSL_DECIMAL_AUTO,
    TSL_DECIMAL_POINT,
    TSL_DECIMAL_COMMA,
} TslDecimalMark;

/* What an array or a table may leave in doubt. All zeros give the defaults. */
typedef struct {
    TslReadAs as;
    bool has_channel_axis; /* if not, the shorter end axis holds the channels */
    size_t channel_axis;   /* from 0; a table's rows are axis 0 */
    TslDecimalMark decimal;
    char separator; /* of a table's cells: ' ' for runs of blanks, '\n' for none, 0 to detect */
    const char *encoding; /* of a table, as iconv names it; NULL for UTF-8 */
} TslReadOptions;

/* Reads the NULL-terminated `paths` as the channels of one sealed data set. `options` and
 * `cancellable` may be NULL. An error names the file and the cause. Any thread may call this. */
TslDataset *tsl_read(const char *const *paths, const TslReadOptions *options,
                     GCancellable *cancellable, GError **error);

/* The usual suffixes of readable files, in lower case and without the dot. Free with
 * g_strfreev(). */
GStrv tsl_read_suffixes(void);
