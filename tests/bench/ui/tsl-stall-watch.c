#include "tsl-stall-watch.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <time.h>

#include "tsl-bench.h"

#define MOST_DESCRIPTORS 64
#define FRAME_SECONDS 0.016

static double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* One iteration of the context, taken apart to leave the wait out. Returns the seconds of work. */
static double turn(GMainContext *context)
{
    GPollFD descriptors[MOST_DESCRIPTORS];
    gint64 began = g_get_monotonic_time();
    int priority = 0;
    int timeout = 0;

    g_main_context_prepare(context, &priority);

    const int count =
        g_main_context_query(context, priority, &timeout, descriptors, MOST_DESCRIPTORS);
    const double preparing = tsl_seconds_since(began);

    g_assert_cmpint(count, <=, MOST_DESCRIPTORS);
    g_poll(descriptors, (guint)count, timeout);
    began = g_get_monotonic_time();
    if (g_main_context_check(context, priority, descriptors, count))
        g_main_context_dispatch(context);
    return preparing + tsl_seconds_since(began);
}

TslStalls tsl_watch_stalls(gboolean (*is_done)(gpointer data), gpointer data)
{
    GMainContext *context = g_main_context_default();
    g_autoptr(GArray) turns = g_array_new(FALSE, FALSE, sizeof(double));

    double most_work = 0;
    size_t n_long = 0;

    g_main_context_acquire(context);
    do {
        const double before = thread_seconds();
        const double seconds = turn(context);

        most_work = fmax(most_work, thread_seconds() - before);
        n_long += seconds > FRAME_SECONDS;
        g_array_append_val(turns, seconds);
    } while (!is_done(data));
    g_main_context_release(context);

    double *sorted = &g_array_index(turns, double, 0);
    gsl_sort(sorted, 1, turns->len);
    return (TslStalls){turns->len, gsl_stats_quantile_from_sorted_data(sorted, 1, turns->len, 0.99),
                       sorted[turns->len - 1], most_work, n_long};
}

TslStalls tsl_stalls_join(TslStalls a, TslStalls b)
{
    return (TslStalls){a.n_turns + b.n_turns, NAN, fmax(a.longest, b.longest),
                       fmax(a.most_work, b.most_work), a.n_long + b.n_long};
}
