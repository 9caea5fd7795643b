/* Every channel with its role, and a check box for each data channel. */
#pragma once

#include "data/tsl-dataset.h"
#include "input/tsl-option-row.h"

#define TSL_TYPE_CHANNEL_LIST (tsl_channel_list_get_type())
G_DECLARE_FINAL_TYPE(TslChannelList, tsl_channel_list, TSL, CHANNEL_LIST, AdwBin)

/* The boxes follow the lists in the two rows, and write to them. The rows are borrowed. */
GtkWidget *tsl_channel_list_new(TslDataset *dataset, TslOptionRow *channels, TslOptionRow *exclude);
