/* Two pictures as the two sides of a leaf. Each side's ghost is the other's ink, mirrored and
 * blurred, and joins its offset. Both stay in their own frames. */
#pragma once

#include "observation/tsl-draft.h"

/* After the paper. It leaves the draft sealed, and fails it where two sides were asked for but the
 * data are not two pictures. */
void tsl_find_leaf(TslDraft *draft);
