/* Stands in for libpulse-simple, so that no test reaches a real sound server. */
#pragma once

#include <stdatomic.h>

typedef struct {
    atomic_bool has_server;
    atomic_bool is_held; /* while it is, a write waits, as it does for a full buffer */
    atomic_int n_open;
    atomic_size_t n_samples;
    _Atomic float peak;
} TslMockPulse;

TslMockPulse *tsl_mock_pulse(void);
