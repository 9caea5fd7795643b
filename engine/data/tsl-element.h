/* The types that planes and columns hold. */
#pragma once

typedef enum {
    TSL_ELEMENT_UINT8,
    TSL_ELEMENT_FLOAT,
    TSL_ELEMENT_DOUBLE,
} TslElement;
