/* One description of a JSON document that both writes and reads it.
 *
 * Each call takes the place of a value. A writer only looks at it; a reader fills it in. Where
 * `key` is NULL, the value is the next item of an array. After a reader's first fault, calls change
 * nothing and lengths are 0, so a description need not check its steps. */
#pragma once

#include "data/tsl-dataset.h"
#include "formats/json/tsl-json.h"

typedef struct {
    JsonBuilder *builder; /* a writer's; NULL in a reader */
    GArray *open;         /* a reader's objects and arrays, outermost first */
    GError *fault;
} TslCodec;

/* Both begin inside the outermost object. A reader borrows `root`. */
TslCodec tsl_codec_writer(void);
TslCodec tsl_codec_reader(JsonNode *root);
void tsl_codec_clear(TslCodec *codec);

/* Closes a writer's outermost object and returns the text. */
char *tsl_codec_finish(TslCodec *codec);

static inline bool tsl_codec_reads(const TslCodec *codec)
{
    return !codec->builder;
}

/* Notes that the value at `key` is not what it must be, unless there is a fault already. */
void tsl_codec_fail(TslCodec *codec, const char *key);

/* A reader looks at the document; a writer hands back what it is given. */
bool tsl_codec_has(TslCodec *codec, const char *key, bool is_present);
size_t tsl_codec_length(TslCodec *codec, const char *key, size_t length, size_t limit);

void tsl_codec_begin_object(TslCodec *codec, const char *key);
void tsl_codec_end_object(TslCodec *codec);
void tsl_codec_begin_array(TslCodec *codec, const char *key, size_t length);
void tsl_codec_end_array(TslCodec *codec);

void tsl_codec_real(TslCodec *codec, const char *key, double *value);
void tsl_codec_reals(TslCodec *codec, const char *key, double *values, size_t count, size_t stride);
void tsl_codec_count(TslCodec *codec, const char *key, size_t *value, size_t limit);
void tsl_codec_flag(TslCodec *codec, const char *key, bool *value);

/* What is read is interned. Only the second allows NULL. */
void tsl_codec_text(TslCodec *codec, const char *key, const char **text);
void tsl_codec_optional_text(TslCodec *codec, const char *key, const char **text);

/* An index into the NULL-terminated `names`, spelt as the name. */
void tsl_codec_choice(TslCodec *codec, const char *key, unsigned *index, const char *const *names);

/* The members "kind", "shape" and "rate", and a stack's "volume". */
void tsl_codec_grid(TslCodec *codec, TslGrid *grid, double *rate);

/* For a reader: the value itself, or NULL after a fault. */
JsonNode *tsl_codec_take(TslCodec *codec, const char *key);

/* For a reader: the keys of the present object. Free the list, but not its strings. */
GList *tsl_codec_keys(const TslCodec *codec);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslCodec, tsl_codec_clear)
