#include "run/tsl-result-cache.h"

/* Room for a reading at its peak, and for the results that are being shown. */
#define RESULTS_OF_ROOM 6

static size_t iteration_of(gconstpointer result)
{
    return ((const TslResult *)result)->estimate->iteration;
}

static int compare_iterations(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return (iteration_of(a) > iteration_of(b)) - (iteration_of(a) < iteration_of(b));
}

static void drop(TslResultCache *cache, TslResult *result)
{
    cache->size -= tsl_result_size(result);
    tsl_result_unref(result);
}

TslResult *tsl_result_cache_find(const TslResultCache *cache, size_t iteration)
{
    for (const GList *link = cache->results.tail; link; link = link->prev)
        if (iteration_of(link->data) == iteration)
            return link->data;
    return NULL;
}

void tsl_result_cache_add(TslResultCache *cache, TslResult *result)
{
    GQueue *results = &cache->results;
    const size_t iteration = iteration_of(result);
    /* The run comes first: where memory is getting short, no more is kept. */
    const bool may_grow =
        tsl_memory_available() > TSL_HISTORY_BUDGET + RESULTS_OF_ROOM * tsl_result_size(result);
    const size_t budget = may_grow ? cache->budget : cache->size;

    g_queue_insert_sorted(results, tsl_result_ref(result), compare_iterations, NULL);
    cache->size += tsl_result_size(result);
    while (cache->size > budget)
        drop(cache, iteration - iteration_of(results->head->data) >=
                            iteration_of(results->tail->data) - iteration
                        ? g_queue_pop_head(results)
                        : g_queue_pop_tail(results));
}

void tsl_result_cache_forget(TslResultCache *cache, size_t iteration)
{
    while (cache->results.tail && iteration_of(cache->results.tail->data) >= iteration)
        drop(cache, g_queue_pop_tail(&cache->results));
}
