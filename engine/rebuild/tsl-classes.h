/* What a user made of the classes of a label map, and their sizes and means. */
#pragma once

#include "core/tsl-palette.h"
#include "model/tsl-result.h"

/* A plain value; all zeros leave the class as it was found. */
typedef struct {
    const char *name; /* interned; or NULL */
    bool has_colour;
    TslRgb colour;
    uint8_t merged_into; /* another class, from 1; or 0 */
} TslClassChoice;

/* These take an array with a choice for each class. */

static inline TslRgb tsl_class_choice_colour(const TslClassChoice *choices, size_t k)
{
    return choices[k].has_colour ? choices[k].colour : tsl_class_colour(k);
}

/* The class that stands for class k. */
size_t tsl_class_head(const TslClassChoice *choices, size_t n_classes, size_t k);

bool tsl_classes_are_chosen(const TslClassChoice *choices);
bool tsl_classes_are_merged(const TslClassChoice *choices, size_t n_classes);

/* Gives the sites of merged classes to their heads, in a result that nobody else has seen yet. */
void tsl_merge_classes(const TslClassChoice *choices, size_t source, TslResult *result);

/* 1 where the sources share their labels; 0 where there are none on the data set's grid. */
size_t tsl_count_label_maps(const TslResult *result);

/* The size of one site, or 0 where the file does not tell it. `unit` receives a static string, such
 * as "s" or "m²". */
double tsl_site_size(const TslDataset *dataset, const char **unit);

/* Counts each class's observed sites. */
void tsl_count_classes(const TslResult *result, size_t source, size_t *counts);

/* Each class's mean in one of the input's data channels; NaN for an empty class. */
void tsl_average_classes(const TslResult *result, size_t source, size_t row, double *means);
