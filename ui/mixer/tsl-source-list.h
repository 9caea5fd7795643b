/* A row for each source of a recipe, to choose it or take it away, and a button to add one. It
 * holds the actions "sources.choose" (source, built-in id), "sources.choose-file" (source),
 * "sources.remove" (source) and "sources.add". */
#pragma once

#include <adwaita.h>

#include "mixer/tsl-mixing.h"

/* Of sources, and of channels: fewer would be no mixture to look at. */
#define TSL_MIXER_MIN 2

#define TSL_TYPE_SOURCE_LIST (tsl_source_list_get_type())
G_DECLARE_FINAL_TYPE(TslSourceList, tsl_source_list, TSL, SOURCE_LIST, GtkBox)

void tsl_source_list_bind(TslSourceList *self, TslMixing *mixing);
