/* The colours and type of every picture and plot. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double red, green, blue, alpha;
} TslColour;

#define TSL_MOST_STAINS 3

/* A plain value. */
typedef struct {
    bool dark;
    TslColour paper;
    TslColour ink;
    TslColour accent;
    const char *font_family; /* static or interned */
    /* Stains have colours of their own, which those of the first sources then follow. */
    TslColour stains[TSL_MOST_STAINS];
    size_t n_stains;
} TslTheme;

TslTheme tsl_theme_default(bool dark);

/* Another set than the classes have. It repeats after eight sources. */
TslColour tsl_theme_source(const TslTheme *theme, size_t source);

/* The same hue as light on black, for pictures. */
TslColour tsl_colour_of_source(size_t source);

#define TSL_N_STOPS 5

/* `part`, from 0 to 1, of the way through colours that are given as 0xRRGGBB. */
TslColour tsl_colour_between(const uint32_t stops[TSL_N_STOPS], double part);

/* Blue at -1, near the paper's colour at 0, red at 1. */
TslColour tsl_theme_diverging(const TslTheme *theme, double value);

/* From near black at 0, through purple and orange, to pale yellow at 1. */
TslColour tsl_colour_of_heat(double part);

TslColour tsl_colour_of_class(size_t class_index);
TslColour tsl_colour_fade(TslColour colour, double opacity);

/* As 0xRRGGBB. */
uint32_t tsl_colour_to_pixel(TslColour colour);
