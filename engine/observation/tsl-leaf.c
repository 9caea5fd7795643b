#include "observation/tsl-leaf.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "core/tsl-error.h"
#include "observation/tsl-ghost.h"
#include "observation/tsl-paper.h"
#include "registration/tsl-register.h"

/* Each side's ghost is first taken from a side that still has its own. */
#define N_ROUNDS 3

/* Pictures that correlate so much show the same marks, even if those are symmetric. */
#define SAME_SIDE 0.5

/* Where the paper has less than this share of its usual light, its marks are mostly noise. */
#define DARKEST_PAPER 0.3F

typedef struct {
    size_t first, end; /* of its rows */
    float *depths;     /* the share of its paper's light that it lacks; the mean of its channels */
    float *ghost;      /* the share that the other side's ink takes */
} Side;

typedef struct {
    Side sides[2];
    float *own; /* one side's depths without its ghost */
    float *work[TSL_GHOST_PLANES];
} Leaf;

static void leaf_clear(Leaf *leaf)
{
    for (size_t i = 0; i < 2; i++) {
        tsl_buffer_free(leaf->sides[i].depths);
        tsl_buffer_free(leaf->sides[i].ghost);
    }
    tsl_buffer_free(leaf->own);
    for (size_t i = 0; i < TSL_GHOST_PLANES; i++)
        tsl_buffer_free(leaf->work[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Leaf, leaf_clear)

/* The rows of the first picture, where the data are just two; otherwise 0. */
static size_t count_front_rows(const TslDataset *dataset)
{
    size_t starts[3] = {0};
    size_t count = 0;

    for (size_t row = 0; row < dataset->n_data && count < G_N_ELEMENTS(starts); row++)
        if (row == 0 || dataset->data[row]->primary <= TSL_PRIMARY_RED)
            starts[count++] = row;
    return count == 2 && !tsl_grid_is_stack(dataset->grid) &&
                   MIN(dataset->grid.height, dataset->grid.width) >= TSL_LEAST_REGISTERED_SIDE
               ? starts[1]
               : 0;
}

/* Most of a page is paper. */
static float find_paper(const TslDraft *draft, size_t row)
{
    float sample[TSL_DRAFT_SAMPLE];

    return tsl_quantile(sample, tsl_draft_sample(draft, row, sample), 0.6);
}

/* The value that stands for no light. Where values can be negative, it is the least one. */
static float find_black(const TslDraft *draft, size_t row)
{
    const TslChannel *channel = draft->input->data[row];

    return (float)(fmin(channel->min, 0) - channel->origin);
}

static void measure_depths(const TslDraft *draft, Side *side)
{
    for (size_t row = side->first; row < side->end; row++) {
        const float *values = tsl_draft_channel(draft, row)->values;
        const float *offset = draft->made->channels[row].offset;
        const float paper = find_paper(draft, row);
        const float light = paper - find_black(draft, row);

        for (size_t site = 0; offset && light > 0 && site < draft->n_sites; site++)
            side->depths[site] += (paper - values[site]) /
                                  MAX(light + offset[site], DARKEST_PAPER * light) /
                                  (float)(side->end - side->first);
    }
}

/* As they lie. */
static double correlate_sides(const Leaf *leaf, size_t n_sites)
{
    double count = 0, sums[2] = {0}, squares[2] = {0}, shared = 0;

    for (size_t site = 0; site < n_sites; site++) {
        const double depths[] = {(double)leaf->sides[0].depths[site],
                                 (double)leaf->sides[1].depths[site]};

        if (isnan(depths[0] + depths[1]))
            continue;
        count++;
        shared += depths[0] * depths[1];
        for (size_t i = 0; i < 2; i++) {
            sums[i] += depths[i];
            squares[i] += depths[i] * depths[i];
        }
    }
    return (count * shared - sums[0] * sums[1]) / sqrt((count * squares[0] - sums[0] * sums[0]) *
                                                       (count * squares[1] - sums[1] * sums[1]));
}

/* Two views of one side are in register without a mirror. */
static bool register_back(TslDraft *draft, const Leaf *leaf, TslRegistration *found)
{
    g_auto(TslPyramid) front = {draft->input->grid, leaf->sides[0].depths};
    g_auto(TslPyramid) back = {draft->input->grid, leaf->sides[1].depths};
    const TslReferences references = {1, {&front}};
    const TslWarp mirror = {.is_mirrored = true};

    if (draft->settings->is_two_sided != true && correlate_sides(leaf, draft->n_sites) > SAME_SIDE)
        return false;
    *found = tsl_register(&references, &back, mirror, true, draft->cancellable);
    if (draft->settings->is_two_sided == true) {
        *found = found->is_lost ? (TslRegistration){mirror, mirror} : *found;
        return true;
    }
    if (found->is_lost)
        return false;

    const TslRegistration straight =
        tsl_register(&references, &back, (TslWarp){0}, false, draft->cancellable);
    g_autoptr(TslBlocks) blocks = tsl_blocks_new(&references, &back, 0, HUGE_VAL, 1024);
    return straight.is_lost || tsl_blocks_compare(blocks, found->warp, straight.warp) > 0;
}

/* A channel has the ghost in the measure in which it has the side's own marks. */
static float measure_share(const TslDraft *draft, const Side *side, size_t row, float *work)
{
    Side alone = {row, row + 1, memset(work, 0, draft->n_sites * sizeof *work)};
    double shared = 0, squares = 0;

    measure_depths(draft, &alone);
    for (size_t site = 0; site < draft->n_sites; site++) {
        if (!isnan(side->depths[site])) {
            shared += (double)(alone.depths[site] * side->ghost[site]);
            squares += (double)(side->depths[site] * side->ghost[site]);
        }
    }
    return squares > 0 ? (float)(shared / squares) : 0;
}

/* Makes the ghost the channel's offset, in place of the paper. */
static void take_ghost(TslDraft *draft, const Side *side, size_t row, float *work)
{
    const float share = measure_share(draft, side, row, work);
    const float black = find_black(draft, row);
    float *offset = g_steal_pointer(&draft->made->channels[row].offset);
    float *values = offset ? tsl_draft_edit(draft, row) : NULL;

    for (size_t site = 0; values && site < draft->n_sites; site++) {
        const float ghost = MIN(share * side->ghost[site], TSL_DARKEST_GHOST);

        values[site] += offset[site];
        offset[site] = isnan(values[site]) ? 0 : (black - values[site]) * ghost / (1 - ghost);
    }
    if (offset)
        tsl_draft_take_offset(draft, row, offset);
}

/* A gap in one side must not cost the other its labels. */
static void fill_gaps(TslDraft *draft, size_t row)
{
    const float paper = find_paper(draft, row);
    float *values = draft->made->channels[row].offset ? tsl_draft_edit(draft, row) : NULL;

    for (size_t site = 0; values && site < draft->n_sites; site++)
        values[site] = isnan(values[site]) ? paper : values[site];
}

static float *find_own(const Side *side, size_t n_sites, float *own)
{
    for (size_t site = 0; site < n_sites; site++)
        own[site] = isnan(side->depths[site])
                        ? 0
                        : (side->depths[site] - side->ghost[site]) / (1 - side->ghost[site]);
    return own;
}

/* It begins with the ghost of the darker ink, which the other ghost spoils least. */
static void fit_ghosts(TslDraft *draft, Leaf *leaf, TslWarp warp)
{
    const TslGrid grid = draft->input->grid;
    const size_t n_sites = draft->n_sites;
    float darkness[2];

    for (size_t i = 0; i < 2; i++)
        darkness[i] = tsl_dark_ink(find_own(&leaf->sides[i], n_sites, leaf->own), n_sites);
    for (size_t turn = 0; turn < (size_t)2 * N_ROUNDS && !tsl_draft_has_ended(draft); turn++) {
        const size_t i = (turn + (darkness[0] > darkness[1])) % 2;
        const Side *side = &leaf->sides[i];
        const TslGhostSide page = {grid, side->depths, find_own(side, n_sites, leaf->own),
                                   draft->made->channels[side->first].stroke, draft->cancellable};

        tsl_warp_resample(i == 0 ? warp : tsl_warp_invert(warp), grid, TSL_WHOLE_BAND,
                          find_own(&leaf->sides[1 - i], n_sites, leaf->work[0]), side->ghost,
                          draft->cancellable);
        draft->made->ghosts[i] = tsl_fit_ghost(&page, side->ghost, leaf->work);
    }
}

/* Without its ghost, each side is a page of its own, with its own paper. */
static void take_ghosts(TslDraft *draft, const Leaf *leaf)
{
    for (const Side *side = leaf->sides; side < leaf->sides + 2; side++) {
        for (size_t row = side->first; row < side->end; row++)
            take_ghost(draft, side, row, leaf->own);
        tsl_draft_seal(draft);
        tsl_find_paper(draft, side->first, side->end);
        for (size_t row = side->first; row < side->end; row++)
            fill_gaps(draft, row);
    }
}

void tsl_find_leaf(TslDraft *draft)
{
    const size_t n_rows = draft->input->n_data;
    const size_t n_front = draft->settings->is_two_sided ? count_front_rows(draft->input) : 0;
    g_auto(Leaf) leaf = {{{0, n_front}, {n_front, n_rows}}};
    TslRegistration found;

    if (n_front == 0 && draft->settings->is_two_sided == true && !draft->error)
        g_set_error(&draft->error, TSL_ERROR, TSL_ERROR_DATA,
                    _("The two sides of a leaf are two pictures, which “%s” does not hold."),
                    draft->input->name);
    for (size_t i = 0; i < 2; i++) {
        if (n_front == 0 || !(leaf.sides[i].depths = tsl_draft_new_plane(draft, sizeof(float))))
            return;
        measure_depths(draft, &leaf.sides[i]);
    }
    if (tsl_draft_has_ended(draft) || !register_back(draft, &leaf, &found))
        return;

    for (size_t i = 0; i < 2; i++)
        leaf.sides[i].ghost = tsl_draft_new_plane(draft, sizeof(float));
    for (size_t i = 0; i < TSL_GHOST_PLANES; i++)
        leaf.work[i] = tsl_draft_new_plane(draft, sizeof(float));
    leaf.own = tsl_draft_new_plane(draft, sizeof(float));
    if (!draft->error)
        fit_ghosts(draft, &leaf, found.warp);
    if (tsl_draft_has_ended(draft))
        return;
    take_ghosts(draft, &leaf);
    for (size_t row = n_front; row < n_rows; row++) {
        draft->made->channels[row].warps[TSL_WARP_GUESSED] = found.guess;
        draft->made->channels[row].warps[TSL_WARP_FOUND] = found.warp;
    }
    draft->made->n_front = n_front;
    tsl_draft_seal(draft);
}
