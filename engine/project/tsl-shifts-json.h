/* The shifts between pictures, in a summary. A project finds them again from its data. */
#pragma once

#include "formats/json/tsl-codec.h"
#include "model/tsl-observation.h"

/* Nothing where no channel has a warp. `observation` may be NULL. */
void tsl_shifts_summarise(TslCodec *writer, const TslObservation *observation);
