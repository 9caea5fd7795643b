/* Dates and times in local spellings: 31.12.2020 23:59, 12/31/20 11:59:30 PM, 31-Dec-2020. */
#pragma once

#include "formats/table/tsl-body.h"

/* Fills in the seconds of each row's cell in a column of text. Fails unless every filled cell is
 * such a time, and the column leaves no doubt which number is the day. */
bool tsl_parse_local_times(const TslBody *body, size_t column, double *seconds);
