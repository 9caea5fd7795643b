#include "model/tsl-known-spectra.h"

#include <string.h>

#include "core/tsl-matrix.h"
#include "model/tsl-arrangement.h"

size_t tsl_place_known_spectra(TslModel *model)
{
    const TslWhitening *whitening = model->whitening;
    const TslDataset *dataset = whitening->channels->dataset;
    const size_t d = model->n_dims;
    const size_t n = model->n_sources;
    const size_t n_known = dataset->spectra ? MIN(dataset->spectra->n_columns, n) : 0;

    g_autoptr(TslModel) known = tsl_model_new(whitening, n);

    if (n_known == 0)
        return 0;
    tsl_whiten_columns(whitening, dataset->spectra->n_columns, dataset->spectra->columns, n,
                       known->mixing);
    tsl_arrange_like(model, known);
    for (size_t j = 0; j < n_known; j++) {
        const double length = tsl_matrix_column_length(d, n, known->mixing, j);
        for (size_t a = 0; a < d && length > 0; a++)
            model->mixing[a * n + j] = known->mixing[a * n + j] / length;
    }
    return n_known;
}
