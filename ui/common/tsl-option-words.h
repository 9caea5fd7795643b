/* What the window shows in place of the command line's words. The results are translated. */
#pragma once

#include "formats/tsl-option.h"

/* For an empty entry: what the value looks like, or what holds without one. */
const char *tsl_option_get_placeholder(const TslOptionInfo *info);

/* Names that come from a file stay as they are. */
const char *tsl_option_get_choice_label(const TslOptionInfo *info, size_t index);

/* A copy of one of the engine's messages, with each "--option" called as its control is. */
char *tsl_message_for_window(const char *message);
