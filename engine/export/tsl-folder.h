/* The output folder. A result is written to a hidden folder inside it and moved up when whole, so
 * that a failure leaves an earlier result as it was. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct TslFolder TslFolder;

/* Makes the folder if need be. Fails where it cannot be written, where it holds results and
 * `replace` is false, or where a result would take the place of one of the `inputs`,
 * which may be NULL. The last two are G_IO_ERROR_EXISTS. */
TslFolder *tsl_folder_open(const char *path, bool replace, const char *const *inputs,
                           GError **error);

/* The same for another kind of result, whose files' names match the static pattern `names`. */
TslFolder *tsl_folder_open_for(const char *names, const char *path, bool replace,
                               const char *const *inputs, GError **error);

/* A new list, for a user, of the files in a folder that an export would replace or delete. */
char *tsl_folder_name_results(const char *path);

/* Removes what was not published, and the folder too if it was made for nothing. */
void tsl_folder_free(TslFolder *folder);

/* Where to write the result's files. */
const char *tsl_folder_stage(const TslFolder *folder);

/* Puts the staged files in the place of all earlier results. An earlier file stays until the moment
 * that its successor takes the name. */
bool tsl_folder_publish(TslFolder *folder, GError **error);

/* Fails with G_IO_ERROR_EXISTS if one of the NULL-terminated `inputs` is the same file. */
bool tsl_path_check_not_input(const char *path, const char *const *inputs, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslFolder, tsl_folder_free)
