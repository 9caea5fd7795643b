/* What a user should know about a result, and what to do about it. */
#pragma once

#include "model/tsl-result.h"
#include "selection/tsl-resolve.h"

/* Newly allocated sentences; never NULL. Of the request alone without `result`. */
GStrv tsl_list_warnings(const TslResolution *resolved, const TslResult *result);
