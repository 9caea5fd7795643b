#include "model/tsl-class-sums.h"

#include "core/tsl-matrix.h"

TslClassSums *tsl_class_sums_new(size_t n_dims, size_t n_joint)
{
    TslClassSums *sums = g_atomic_rc_box_new(TslClassSums);

    *sums =
        (TslClassSums){n_dims, n_joint, tsl_matrix_new(n_joint, 1), tsl_matrix_new(n_joint, n_dims),
                       tsl_matrix_new(n_joint, n_dims * n_dims)};
    return sums;
}

TslClassSums *tsl_class_sums_ref(TslClassSums *sums)
{
    return g_atomic_rc_box_acquire(sums);
}

static void sums_clear(gpointer data)
{
    TslClassSums *sums = data;

    g_free(sums->counts);
    g_free(sums->means);
    g_free(sums->covariances);
}

void tsl_class_sums_unref(TslClassSums *sums)
{
    g_atomic_rc_box_release_full(sums, sums_clear);
}

double tsl_class_sums_total(const TslClassSums *sums)
{
    double total = 1e-9;

    for (size_t c = 0; c < sums->n_joint; c++)
        total += sums->counts[c];
    return total;
}
