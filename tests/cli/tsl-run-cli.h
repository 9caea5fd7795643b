/* Runs the built teasel-cli in each test's own folder. Spaces part the arguments. */
#pragma once

#include <json-glib/json-glib.h>

#include "tsl-scratch.h"

GSubprocess *tsl_start_cli(const char *arguments, GSpawnChildSetupFunc set_up);

/* Returns standard output after a success, and standard error after a failure. */
char *tsl_finish_cli(GSubprocess *process, int status);

/* Both of those, where the text must contain `part`. */
void tsl_expect(const char *arguments, int status, const char *part);

JsonObject *tsl_run_for_json(const char *arguments);
JsonObject *tsl_json_item(JsonObject *object, const char *key, unsigned index);
