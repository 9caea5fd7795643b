#include "tsl-cli-progress.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

#include "core/tsl-meter.h"

#define BAR "##############################"
#define BAR_LENGTH (sizeof BAR - 1)
#define REDRAW_INTERVAL (G_USEC_PER_SEC / 10)
#define ERASE_LINE "\r\033[K"

static void draw(const char *text, void *data)
{
    TslProgressBar *progress = data;

    fprintf(stderr, ERASE_LINE "[%-*.*s] %s", (int)BAR_LENGTH, (int)progress->n_filled, BAR, text);
    progress->is_drawn = true;
}

void tsl_progress_bar_start(TslProgressBar *progress, GCancellable *cancellable)
{
    *progress = (TslProgressBar){.is_wanted = isatty(STDERR_FILENO), .cancellable = cancellable};
    if (progress->is_wanted)
        tsl_meter_attach(cancellable, draw, progress);
}

void tsl_progress_bar_update(TslProgressBar *progress, size_t iteration, size_t limit)
{
    if (!progress->is_wanted || g_get_monotonic_time() < progress->next_time)
        return;

    g_autofree char *text = g_strdup_printf(_("Iteration %zu of at most %zu"), iteration, limit);
    progress->n_filled = MIN(iteration, limit) * BAR_LENGTH / limit;
    draw(text, progress);
    tsl_meter_hush(progress->cancellable);
    progress->next_time = g_get_monotonic_time() + REDRAW_INTERVAL;
}

void tsl_progress_bar_clear(TslProgressBar *progress)
{
    if (progress->is_wanted)
        tsl_meter_detach(progress->cancellable);
    if (progress->is_drawn)
        fputs(ERASE_LINE, stderr);
    progress->is_drawn = false;
}
