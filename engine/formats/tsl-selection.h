/* Lists that pick channels or sources: "Fp1,3,5-8,O1-O2".
 *
 * An item is a name, a number from 1, or two of those with a dash between. A name wins over a
 * number that is spelt the same; "#3" is always the third. */
#pragma once

#include "data/tsl-dataset.h"

/* Sets the entries of `picked` that `list` mentions, out of `count`. `names` may be NULL. On
 * failure, returns the first item that matches nothing, as a new string; otherwise NULL. */
char *tsl_list_pick(const char *list, const char *const *names, size_t count, bool *picked);

/* The data set with just `channels` on, less those in `exclude`. Where `channels` is NULL, those
 * that are on stay on. Numbers count the data channels, on or off. No values are copied. */
TslDataset *tsl_select_channels(TslDataset *dataset, const char *channels, const char *exclude,
                                GError **error);

/* The channels that are on, as a new list for tsl_select_channels(). */
char *tsl_format_selection(const TslDataset *dataset);
