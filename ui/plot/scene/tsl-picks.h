/* A figure has room for only some of many channels and sources: those that the user names, or else
 * those that tell the most. */
#pragma once

#include "plot/scene/tsl-scene.h"

/* Fills `indices` with the row's tiles that are shown, in their order, and returns how many they
 * are. On screen that is all of them. */
size_t tsl_pick_tiles(const TslScene *scene, TslRowId row, size_t indices[TSL_MAX_CHANNELS]);

/* Fails where a list has an item that the scene lacks. */
bool tsl_picks_check(const TslScene *scene, TslPicks picks, GError **error);
