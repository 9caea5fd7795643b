/* Why channels start switched off, in translated words. */
#pragma once

#include "data/tsl-dataset.h"

const char *tsl_doubt_describe(TslDoubt doubt);

/* A new sentence that names the columns which Teasel itself switched off, or NULL. */
char *tsl_describe_doubts(const TslDataset *dataset);
