#include "registration/tsl-register.h"

#include <math.h>

#include "core/tsl-brake.h"
#include "registration/tsl-edge-search.h"

#define FEW_BLOCKS ((size_t)128)
#define MANY_BLOCKS ((size_t)1500)
#define MOST_STEPS ((size_t)12)

/* Levels that are searched, from the one that holds the whole picture. */
#define N_SEARCHED ((size_t)3)

/* A peak that no other level or turn need be tried against. */
#define CLEAR_PEAK 11.0

/* Rows of unrelated text match by less. */
#define LEAST_PEAK 8.0

/* In pixels. The first is as good as in register; the second spoils any fit. */
#define NEGLIGIBLE 0.06
#define ASIDE tsl_point(3, 2)

static double measure_peak(TslBlocks *blocks, TslWarp warp, double pitch)
{
    TslWarp aside = warp;

    aside.shift += pitch * ASIDE;
    return tsl_blocks_compare(blocks, warp, aside);
}

/* What pictures that are in register cost: a look at a few blocks. */
static bool plainly_holds(const TslReferences *references, TslPyramid *picture, TslWarp warp)
{
    g_autoptr(TslBlocks) blocks = tsl_blocks_new(references, picture, 0, HUGE_VAL, FEW_BLOCKS);

    if (measure_peak(blocks, warp, 1) < TSL_SURE_EVIDENCE)
        return false;

    const TslWarp better = tsl_blocks_refine(blocks, warp, 2);
    const double distance = tsl_warp_distance(better, warp, picture->grid);
    /* Evidence grows with the root of the blocks, so many would not make less than this sure. */
    const double hint = TSL_SURE_EVIDENCE * sqrt((double)FEW_BLOCKS / (double)MANY_BLOCKS);

    return distance < NEGLIGIBLE ||
           (distance < 4 * NEGLIGIBLE && tsl_blocks_compare(blocks, better, warp) < hint);
}

static TslEdgeMatch search(const TslReferences *references, TslPyramid *picture, TslWarp origin,
                           bool may_turn, GCancellable *cancellable)
{
    const TslGrid grid = picture->grid;
    TslEdgeMatch best = {origin};
    size_t top = 0;

    while (MAX(grid.height, grid.width) >> top > TSL_SEARCH_SIDE &&
           MIN(grid.height, grid.width) >> (top + 1) >= TSL_LEAST_REGISTERED_SIDE)
        top++;
    for (int turns = 0; turns <= may_turn; turns++) {
        for (size_t i = 0; i < MIN(N_SEARCHED, top + 1) && best.height < CLEAR_PEAK &&
                           !tsl_must_stop(cancellable);
             i++) {
            const TslEdgeMatch match =
                tsl_search_edges(references, picture, top - i, origin, turns);

            best = match.height > best.height ? match : best;
        }
    }
    return best;
}

TslRegistration tsl_register(const TslReferences *references, TslPyramid *picture, TslWarp origin,
                             bool may_turn, GCancellable *cancellable)
{
    if (!origin.is_mirrored && plainly_holds(references, picture, origin))
        return (TslRegistration){origin, origin};

    const TslEdgeMatch match = search(references, picture, origin, may_turn, cancellable);
    const size_t side = MAX(picture->grid.height, picture->grid.width) >> match.level;
    TslRegistration found = {match.warp, match.warp, .is_lost = true};

    if (match.height < LEAST_PEAK)
        return found;
    /* The guess holds near the centre, and each fit for twice as far. */
    for (size_t reach = MIN(side, TSL_SEARCH_SIDE) / 4; 2 * reach < side; reach *= 2) {
        g_autoptr(TslBlocks) blocks =
            tsl_blocks_new(references, picture, match.level, (double)reach, MANY_BLOCKS / 2);

        found.warp = tsl_blocks_refine(blocks, found.warp, MOST_STEPS / 2);
    }
    for (size_t level = match.level + 1; level-- > 0 && !tsl_must_stop(cancellable);) {
        g_autoptr(TslBlocks) blocks =
            tsl_blocks_new(references, picture, level, HUGE_VAL, MANY_BLOCKS);

        found.warp = tsl_blocks_refine(blocks, found.warp, MOST_STEPS);
        found.is_lost &= measure_peak(blocks, found.warp, exp2((double)level)) < TSL_SURE_EVIDENCE;
        if (found.is_lost)
            break;

        /* In a pattern that repeats, coarse blocks count the same chance likeness many times over.
         */
        const double evidence = tsl_blocks_compare(blocks, found.warp, origin);
        if (evidence < -TSL_SURE_EVIDENCE)
            return (TslRegistration){origin, origin};
        found.evidence = fmax(found.evidence, evidence);
    }
    return found;
}
