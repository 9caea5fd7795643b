/* Units as files spell them. Each gives 0 for NULL, or for a spelling that it does not know. */
#pragma once

/* In metres. */
#define TSL_INCH 0.0254
#define TSL_CENTIMETRE 0.01
#define TSL_MICROMETRE 1e-6

double tsl_metres_in(const char *unit);
double tsl_seconds_in(const char *unit);
