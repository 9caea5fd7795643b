/* Rows that have the shape of samples but are none, and cells that trail a row. */
#pragma once

#include "formats/table/tsl-body.h"

/* Widens the body by the columns in which some rows go on with a remark or a marker. */
void tsl_body_take_trailing_columns(TslBody *body);

/* Takes a row of zeros, counts or wavelengths off the top of the body's rows. */
void tsl_body_drop_top(TslBody *body);

/* Moves the rows that hold only a time and a remark from the body's rows to its remarks. */
void tsl_body_drop_remarks(TslBody *body);
