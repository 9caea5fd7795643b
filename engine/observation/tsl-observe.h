/* Infers what the instrument added to a mixture, once and for every method. */
#pragma once

#include <gio/gio.h>

#include "model/tsl-observation.h"
#include "settings/tsl-settings.h"

/* The same data and settings give the same observation. Fails when cancelled, short of memory or
 * asked for the paper of a signal. Any thread may call this. */
TslObservation *tsl_observe(TslDataset *dataset, const TslSettings *settings,
                            GCancellable *cancellable, GError **error);

/* Whether the two ask for the same observation. */
bool tsl_settings_observe_alike(const TslSettings *a, const TslSettings *b);

/* Turns every part off, as if the instrument were perfect. */
void tsl_settings_trust_instrument(TslSettings *settings);
