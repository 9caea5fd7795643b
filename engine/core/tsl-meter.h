/* News from within long steps: which pass over the data is under way, and how far it has come. A
 * meter rides on the work's cancellable, since that already reaches every pass. It belongs to the
 * thread that attached it; on any other, these functions do nothing. */
#pragma once

#include <gio/gio.h>

typedef struct TslMeter TslMeter;

/* Takes a line of translated text, a few times a second. */
typedef void (*TslMeterFunc)(const char *text, void *data);

void tsl_meter_attach(GCancellable *cancellable, TslMeterFunc tell, void *data);
void tsl_meter_detach(GCancellable *cancellable);

/* Passes are counted anew. `iteration` is 0 for work outside the iterations. */
void tsl_meter_begin(GCancellable *cancellable, size_t iteration);

/* The user has had other news, so none is due for a while. */
void tsl_meter_hush(GCancellable *cancellable);

/* Returns the meter, or NULL. */
TslMeter *tsl_meter_count_pass(GCancellable *cancellable);
void tsl_meter_advance(TslMeter *meter, double share);
