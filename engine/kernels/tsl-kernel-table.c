#include "kernels/tsl-kernel-table.h"

const TslKernels TSL_KERNEL(kernels) = {
    .name = G_STRINGIFY(TSL_INSTRUCTION_SET),
    .sweep_grid = TSL_KERNEL(sweep_grid),
    .sweep_chain = TSL_KERNEL(sweep_chain),
    .sweep_mean_field = TSL_KERNEL(sweep_mean_field),
    .solve_sites = TSL_KERNEL(solve_sites),
    .steer_sources = TSL_KERNEL(steer_sources),
    .factorise = TSL_KERNEL(factorise),
    .infer_fractions = TSL_KERNEL(infer_fractions),
    .transform = TSL_KERNEL(transform),
    .correlate = TSL_KERNEL(correlate),
    .square_exactly = TSL_KERNEL(square_exactly),
    .squash = TSL_KERNEL(squash),
    .sum_powers = TSL_KERNEL(sum_powers),
    .turn = TSL_KERNEL(turn),
};
