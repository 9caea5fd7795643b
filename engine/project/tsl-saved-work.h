/* What the parts of the project code share. */
#pragma once

#include "project/tsl-project.h"
#include "project/tsl-result-json.h"

typedef enum {
    TSL_FILE_INPUT,
    TSL_FILE_COMPANION, /* read along with an input, as an ENVI header is */
    TSL_FILE_MASK,
    TSL_FILE_SPECTRA,
    TSL_FILE_SOURCE, /* of a recipe */
} TslFileRole;

/* The strings are interned. */
typedef struct {
    TslFileRole role;
    const char *path;
    size_t size;
    const char *checksum; /* SHA-256, in hexadecimal */
} TslFileRecord;

struct TslSavedWork {
    GArray *files;               /* of TslFileRecord */
    TslResult *result;           /* its data set has no channels until it is restored */
    TslChannelOutline *outlines; /* of the result's data channels */
};

static inline bool tsl_project_has_data(const TslProject *project)
{
    return project->request.paths || project->request.example || project->request.recipe;
}

/* A TslFileRecord for each file that the project depends on, as it is now. */
GArray *tsl_project_record_files(const TslProject *project, GCancellable *cancellable,
                                 GError **error);

/* Sets a loaded project's paths from its records. */
void tsl_project_adopt_paths(TslProject *project);

/* How the project at `project_path` spells `path`, and back. Both results are interned. */
const char *tsl_path_to_stored(const char *path, const char *project_path);
const char *tsl_path_from_stored(const char *stored, const char *project_path);
