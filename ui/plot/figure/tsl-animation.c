#include "plot/figure/tsl-animation.h"

#include "plot/figure/tsl-aligned-replay.h"
#include "plot/figure/tsl-gif.h"

#define USUAL_LENGTH 60

/* In seconds. A loop pauses at each end, so that the eye finds them. */
#define USUAL_DURATION 6.0
#define SHORTEST_FRAME 0.04
#define LONGEST_FRAME 0.4
#define FIRST_FRAME 0.8
#define LAST_FRAME 2.5

typedef struct {
    const TslFigure *figure;
    TslReplay *replay;
    size_t n_frames;
    int *progress;
    GCancellable *cancellable;
} Film;

size_t tsl_animation_greatest_length(const TslFigure *figure)
{
    return tsl_sheet_get_run(figure->sheet)->history->len;
}

size_t tsl_animation_usual_length(const TslFigure *figure)
{
    return MIN(tsl_animation_greatest_length(figure), USUAL_LENGTH);
}

static size_t count_frames(const TslFigure *figure)
{
    return figure->n_frames > 0 ? CLAMP(figure->n_frames, 2, tsl_animation_greatest_length(figure))
                                : tsl_animation_usual_length(figure);
}

size_t tsl_figure_count_files(const TslFigure *figure)
{
    return figure->format == TSL_FIGURE_FRAMES ? count_frames(figure) : 1;
}

static TslPanel *make_sheet(const Film *film, size_t frame, GError **error)
{
    TslSnapshot *run = tsl_sheet_get_run(film->figure->sheet);
    const size_t iteration = frame * (run->history->len - 1) / (film->n_frames - 1);

    if (film->progress)
        g_atomic_int_set(film->progress, (int)(1000 * frame / film->n_frames));

    g_autoptr(TslSnapshot) snapshot =
        frame + 1 < film->n_frames ? tsl_aligned_replay_seek(film->replay, iteration, run->history,
                                                             film->cancellable, error)
                                   : tsl_snapshot_ref(run);
    return snapshot ? tsl_sheet_rewind(film->figure->sheet, snapshot) : NULL;
}

static cairo_surface_t *render_frame(const Film *film, size_t frame, GError **error)
{
    g_autoptr(TslPanel) sheet = make_sheet(film, frame, error);
    TslFigure still = *film->figure;

    still.sheet = sheet;
    return sheet ? tsl_figure_render(&still, error) : NULL;
}

static bool write_frames(const Film *film, const char *const *paths, GError **error)
{
    for (size_t frame = 0; frame < film->n_frames; frame++) {
        g_autoptr(TslPanel) sheet = make_sheet(film, frame, error);
        TslFigure still = *film->figure;

        still.sheet = sheet;
        if (!sheet || !tsl_figure_write(&still, paths[frame], film->cancellable, error))
            return false;
    }
    return true;
}

static bool write_gif(const Film *film, const char *path, GError **error)
{
    const double pace =
        CLAMP(USUAL_DURATION / (double)film->n_frames, SHORTEST_FRAME, LONGEST_FRAME);
    g_autoptr(cairo_surface_t) last = tsl_figure_render(film->figure, error);
    g_autoptr(cairo_surface_t) first = last ? render_frame(film, 0, error) : NULL;
    g_autoptr(TslGif) gif =
        first ? tsl_gif_new(path, (cairo_surface_t *[]){first, last}, 2, film->cancellable, error)
              : NULL;

    if (!gif)
        return false;

    bool is_good = tsl_gif_add(gif, first, FIRST_FRAME);
    for (size_t frame = 1; is_good && frame < film->n_frames; frame++) {
        g_autoptr(cairo_surface_t) image = render_frame(film, frame, error);

        if (!image)
            return false;
        is_good = tsl_gif_add(gif, image, frame + 1 < film->n_frames ? pace : LAST_FRAME);
    }
    return tsl_gif_finish(gif, film->figure->sheet->settings, error);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it misses the atomic store */
bool tsl_figure_write_files(const TslFigure *figure, const char *const *paths, int *progress,
                            GCancellable *cancellable, GError **error)
{
    if (!tsl_figure_is_animated(figure))
        return tsl_figure_write(figure, paths[0], cancellable, error);

    g_autoptr(TslReplay) replay = tsl_replay_new(tsl_sheet_get_run(figure->sheet), cancellable);
    const Film film = {figure, replay, count_frames(figure), progress, cancellable};

    return figure->format == TSL_FIGURE_GIF ? write_gif(&film, paths[0], error)
                                            : write_frames(&film, paths, error);
}
