/* The colours and type of every picture and plot. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double red, green, blue, alpha;
} TslColour;

/* A plain value. */
typedef struct {
    bool dark;
    TslColour paper;
    TslColour ink;
    TslColour accent;
    const char *font_family; /* static or interned */
} TslTheme;

TslTheme tsl_theme_default(bool dark);

/* Another set than the classes have. It repeats after seven sources. */
TslColour tsl_theme_source(const TslTheme *theme, size_t source);

/* Blue at -1, near the paper's colour at 0, red at 1. */
TslColour tsl_theme_diverging(const TslTheme *theme, double value);

/* From near black at 0, through purple and orange, to pale yellow at 1. */
TslColour tsl_colour_of_heat(double part);

TslColour tsl_colour_of_class(size_t class_index);
TslColour tsl_colour_fade(TslColour colour, double opacity);
