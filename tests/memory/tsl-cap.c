#include "tsl-cap.h"

#include <glib.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static double read_status(const char *key)
{
    g_autofree char *text = NULL;

    g_assert_true(g_file_get_contents("/proc/self/status", &text, NULL, NULL));
    return 1024 * g_ascii_strtod(strstr(text, key) + strlen(key), NULL);
}

static void set_limit(rlim_t size)
{
    struct rlimit limit;

    g_assert_cmpint(getrlimit(RLIMIT_AS, &limit), ==, 0);
    limit.rlim_cur = MIN(size, limit.rlim_max);
    g_assert_cmpint(setrlimit(RLIMIT_AS, &limit), ==, 0);
}

void tsl_test_cap(double room)
{
    set_limit((rlim_t)(read_status("VmSize:") + room));
}

void tsl_test_uncap(void)
{
    set_limit(RLIM_INFINITY);
}

double tsl_test_reset_peak(void)
{
    FILE *file = fopen("/proc/self/clear_refs", "we");

    g_assert_nonnull(file);
    malloc_trim(0);
    fputs("5", file);
    g_assert_cmpint(fclose(file), ==, 0);
    return tsl_test_peak();
}

double tsl_test_peak(void)
{
    return read_status("VmHWM:");
}
