#include "observation/tsl-shifts.h"

#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "registration/tsl-register.h"

/* More are the bands of one instrument, unless registration is asked for. */
#define MOST_CHANNELS ((size_t)16)

/* In pixels. Resampling costs more than a smaller shift does; and most lenses leave fringes between
 * the colours of one picture. */
#define LEAST_SHIFT 0.15
#define LEAST_FRINGE 0.6

/* A warp this near to a shift by whole pixels is one, and loses nothing. */
#define NEARLY_WHOLE 0.08

/* Between the pixels, the finest detail is lost or aliased, and in each channel differently. So the
 * fit sees only this share of the frequencies, which they have alike. */
#define COMMON_BAND 0.6

/* In standard errors, where registration is asked for. */
#define FAIR_EVIDENCE 2.0

/* The first picture, and the latest ones, whose blends are the most alike in a spectrum. */
static void add_reference(TslReferences *references, TslPyramid *picture)
{
    if (references->count == TSL_MAX_REFERENCES) {
        tsl_pyramid_clear(references->pictures[1]);
        references->count--;
        for (size_t k = 1; k < references->count; k++)
            references->pictures[k] = references->pictures[k + 1];
    }
    references->pictures[references->count++] = picture;
}

typedef struct {
    TslDraft *draft;
    TslPyramid *pictures; /* one for each row */
    TslReferences references;
    bool may_turn;
} Stack;

static TslWarp make_whole(TslWarp warp)
{
    return (TslWarp){tsl_point(round(creal(warp.shift)), round(cimag(warp.shift)))};
}

/* Returns whether it is known where the picture lies. */
static bool place(Stack *stack, size_t row)
{
    TslDraft *draft = stack->draft;
    const bool is_asked = draft->settings->registers == true;
    TslPyramid *picture = &stack->pictures[row];
    TslWarp *warps = draft->made->channels[row].warps;
    const bool is_colour = tsl_draft_channel(draft, row)->primary > TSL_PRIMARY_RED;

    /* The colours of one picture lie together, as a rule. */
    if (is_colour)
        memcpy(warps, draft->made->channels[row - 1].warps, TSL_N_WARP_STEPS * sizeof *warps);

    const TslRegistration found = tsl_register(&stack->references, picture, warps[TSL_WARP_FOUND],
                                               stack->may_turn || is_asked, draft->cancellable);
    const double distance = tsl_warp_distance(found.warp, warps[TSL_WARP_FOUND], picture->grid);
    const bool moves = is_asked ? found.evidence > FAIR_EVIDENCE
                                : found.evidence > TSL_SURE_EVIDENCE &&
                                      distance > (is_colour ? LEAST_FRINGE : LEAST_SHIFT);

    stack->may_turn &= !found.is_lost;
    if (moves) {
        warps[TSL_WARP_GUESSED] = found.guess;
        warps[TSL_WARP_FOUND] =
            tsl_warp_distance(found.warp, make_whole(found.warp), picture->grid) < NEARLY_WHOLE
                ? make_whole(found.warp)
                : found.warp;
    }
    picture->warp = warps[TSL_WARP_FOUND];
    if (!moves && (found.is_lost || distance > 1)) {
        tsl_pyramid_clear(picture);
        return false;
    }
    add_reference(&stack->references, picture);
    return true;
}

void tsl_find_shifts(TslDraft *draft)
{
    const TslGrid grid = draft->input->grid;
    const size_t n_rows = draft->input->n_data;

    if (!draft->settings->registers || grid.kind != TSL_KIND_IMAGE || tsl_grid_is_stack(grid) ||
        MIN(grid.height, grid.width) < TSL_LEAST_REGISTERED_SIDE ||
        (draft->n_varying > MOST_CHANNELS && draft->settings->registers == TSL_AUTO))
        return;

    g_autofree TslPyramid *pictures = g_new0(TslPyramid, n_rows);
    g_autofree bool *is_placed = g_new0(bool, n_rows);
    Stack stack = {draft, pictures, .may_turn = true};
    size_t end = n_rows;

    /* A picture that has too little in common with those before it may have more with later ones.
     */
    for (int pass = 0; pass < 2; pass++) {
        const size_t count = end;

        end = 0;
        for (size_t row = 0; row < count && !tsl_draft_has_ended(draft); row++) {
            if (is_placed[row] || !(tsl_draft_channel(draft, row)->deviation > 0))
                continue;
            pictures[row] = (TslPyramid){grid, tsl_draft_channel(draft, row)->values};
            if (stack.references.count == 0)
                add_reference(&stack.references, &pictures[row]);
            is_placed[row] = stack.references.pictures[0] == &pictures[row] || place(&stack, row);
            end = is_placed[row] ? row : end;
        }
    }
    for (size_t row = 0; row < n_rows; row++) {
        draft->made->n_shifted += tsl_warp_moves(pictures[row].warp);
        tsl_pyramid_clear(&pictures[row]);
    }
}

/* `own` is the channel as it lay. */
static void keep_detail(TslDraft *draft, size_t row, const float *own)
{
    const TslWarp warp = tsl_observation_shift(draft->made, row);
    const float *fitted = tsl_draft_channel(draft, row)->values;
    float *detail = draft->made->channels[row].detail = tsl_draft_new_plane(draft, sizeof *detail);

    if (detail && tsl_warp_moves(warp))
        tsl_warp_resample(warp, draft->input->grid, TSL_WHOLE_BAND, own, detail,
                          draft->cancellable);
    for (size_t site = 0; detail && site < draft->n_sites; site++)
        detail[site] = (tsl_warp_moves(warp) ? detail : own)[site] - fitted[site];
}

void tsl_undo_shifts(TslDraft *draft)
{
    const TslGrid grid = draft->input->grid;
    float *own = draft->made->n_shifted > 0 ? tsl_draft_new_plane(draft, sizeof *own) : NULL;
    TslResampling how = TSL_WHOLE_BAND;

    for (size_t row = 0; row < draft->input->n_data; row++) {
        const TslWarp warp = tsl_observation_shift(draft->made, row);

        how.band = tsl_warp_distance(warp, make_whole(warp), grid) > 0 ? COMMON_BAND : how.band;
    }
    for (size_t row = 0; own && row < draft->input->n_data && !tsl_draft_has_ended(draft); row++) {
        const TslWarp warp = tsl_observation_shift(draft->made, row);
        const bool changes =
            tsl_draft_channel(draft, row)->deviation > 0 && (tsl_warp_moves(warp) || how.band < 1);
        float *values = changes ? tsl_draft_edit(draft, row) : NULL;

        if (values)
            tsl_warp_resample(warp, grid, how, memcpy(own, values, draft->n_sites * sizeof *own),
                              values, draft->cancellable);
        if (values && how.band < 1)
            keep_detail(draft, row, own);
    }
    tsl_buffer_free(own);
    tsl_draft_seal(draft);
}
