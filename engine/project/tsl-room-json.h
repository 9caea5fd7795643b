/* A room in summaries and projects. Its matrices are among a project's arrays. */
#pragma once

#include "formats/json/tsl-codec.h"
#include "model/tsl-result.h"
#include "project/tsl-container.h"

/* For a summary: each source's delay and level at each microphone. Nothing without a room. */
void tsl_room_summarise(TslCodec *writer, const TslResult *result);

/* Notes the room in the text, and appends its matrices to an array of TslBlock. */
void tsl_room_encode(TslCodec *writer, const TslRoom *room, GArray *blocks);

/* Gives a result its room, if its plan calls for one. */
void tsl_room_decode(TslCodec *reader, TslContainer *container, TslResult *result);
