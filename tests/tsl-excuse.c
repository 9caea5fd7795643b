#include "tsl-excuse.h"

#include <glib.h>

static GPtrArray *patterns;
static GLogFunc test_handler;

static gboolean is_fatal(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                         const char *message, gpointer data G_GNUC_UNUSED)
{
    return !g_ptr_array_find_with_equal_func(patterns, message, (GEqualFunc)g_pattern_match_simple,
                                             NULL);
}

/* The test framework's handler would say "Bail out!" even where nothing aborts. */
static void pass_on(const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
    if (is_fatal(domain, level, message, data))
        test_handler(domain, level, message, data);
}

static void stop_excusing(gpointer data G_GNUC_UNUSED)
{
    g_log_set_default_handler(test_handler, NULL);
    g_test_log_set_fatal_handler(NULL, NULL);
    g_clear_pointer(&patterns, g_ptr_array_unref);
}

void tsl_test_excuse(const char *pattern)
{
    if (!patterns) {
        patterns = g_ptr_array_new();
        test_handler = g_log_set_default_handler(pass_on, NULL);
        g_test_log_set_fatal_handler(is_fatal, NULL);
        g_test_queue_destroy(stop_excusing, NULL);
    }
    g_ptr_array_add(patterns, (gpointer)pattern);
}
