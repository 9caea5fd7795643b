/* How the data were understood, in words. Each returns a new, translated string. */
#pragma once

#include "document/tsl-inputs.h"

/* Lines for the size and rate, the channels and their rank, and what is left out or missing. */
char *tsl_describe_data(const TslInputs *inputs);

/* The format, and which array and axis were read. It works after a refusal too. */
char *tsl_describe_reading(const TslInputs *inputs);

/* A part of `scene_data`, in its sites, as the text of a crop or a time range of the whole. */
char *tsl_describe_part(const TslInputs *inputs, const TslDataset *scene_data, TslCrop part);
