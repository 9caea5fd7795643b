/* Rows that have the shape of samples but are none. */
#pragma once

#include "formats/table/tsl-body.h"

/* Takes a row of zeros, counts or wavelengths off the top of the body's rows. */
void tsl_body_drop_top(TslBody *body);

/* Moves the rows that hold only a time and a remark from the body's rows to its remarks. */
void tsl_body_drop_remarks(TslBody *body);
