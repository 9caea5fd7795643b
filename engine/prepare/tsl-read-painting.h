/* Strokes from a picture, or from a table for a signal. */
#pragma once

#include <gio/gio.h>

#include "data/tsl-grid.h"
#include "settings/tsl-settings.h"

/* In grey, a site's value is its class from 1, or 0, and each channel is a source's map. In colour,
 * the commonest colour and what is transparent are not painted, and the others are the classes with
 * those colours, or else the classes in the order in which they first appear. Any thread may call
 * this. */
bool tsl_read_painting(TslSettings *settings, TslGrid grid, const char *path,
                       GCancellable *cancellable, GError **error);
