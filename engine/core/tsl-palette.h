/* The colours of classes, shared by the screen and by exported label maps. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t red, green, blue;
} TslRgb;

/* Colour-blind viewers can tell these apart. They repeat after TSL_MAX_CLASSES. */
TslRgb tsl_class_colour(size_t class_index);
