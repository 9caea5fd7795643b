/* The labels of all sources on one grid, kept as the messages that neighbours send each other,
 * beside a copy of the data in the order that the kernels read. */
#pragma once

#include <gio/gio.h>

#include "priors/tsl-label-prior.h"

/* Takes one span's outputs and marginals, in planes of TSL_SPAN_LENGTH. `sites` gives each slot's
 * site or TSL_NO_SITE. It is called from several threads, never twice for one site. */
typedef void (*TslOutputFunc)(void *data, const int32_t *sites, size_t length,
                              const float *outputs);

/* Puts one plane of a span's outputs at its sites. */
void tsl_scatter(const float *values, const int32_t *sites, size_t length, float *plane);

typedef struct {
    TslSweep sweep;
    TslOutputFunc take_outputs; /* may be NULL */
    void *data;
    const TslKernels *kernels; /* NULL for the fastest */
    GCancellable *cancellable;
    const uint8_t *held; /* as in a TslSpan */
} TslPass;

typedef struct TslLabelField TslLabelField;

/* On `n_dims` of the planes, from `first` on. Nothing is known about the labels yet. */
TslLabelField *tsl_label_field_new(const TslPlanes *planes, size_t first, size_t n_dims,
                                   TslFieldKind kind, GCancellable *cancellable);

/* Takes other data of the same shape, and keeps the labels. */
void tsl_label_field_load(TslLabelField *field, const TslPlanes *planes, size_t first,
                          GCancellable *cancellable);
void tsl_label_field_free(TslLabelField *field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TslLabelField, tsl_label_field_free)

TslFieldKind tsl_label_field_kind(const TslLabelField *field);

/* Updates every site once. The tables of all passes over a field must have the same classes.
 * Returns newly allocated totals, or NULL for a read-only pass. */
TslSweepTotals *tsl_label_field_sweep(TslLabelField *field, const TslPass *pass);
