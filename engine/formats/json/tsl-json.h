/* Small steps in building JSON. Where `key` is NULL, the value is the next item of an array. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdbool.h>

/* JSON has no NaN or infinity. NaN becomes null, as does NULL text; infinity, "inf" or "-inf". */
void tsl_json_add_real(JsonBuilder *builder, const char *key, double value);
void tsl_json_add_count(JsonBuilder *builder, const char *key, size_t value);
void tsl_json_add_flag(JsonBuilder *builder, const char *key, bool value);
void tsl_json_add_text(JsonBuilder *builder, const char *key, const char *text);

/* For a quantity that is 0 when unknown, and is then null. */
void tsl_json_add_known(JsonBuilder *builder, const char *key, double value);

void tsl_json_begin_array(JsonBuilder *builder, const char *key);
void tsl_json_begin_object(JsonBuilder *builder, const char *key);

/* A new root; NULL unless the text is JSON, nested no deeper than any of Teasel's files. */
JsonNode *tsl_json_parse(const char *text, size_t size);

/* Reads what tsl_json_add_real() wrote. `node` may be NULL. */
bool tsl_json_get_real(JsonNode *node, double *value);

/* Indented, with a final newline. */
char *tsl_json_to_text(JsonBuilder *builder);
