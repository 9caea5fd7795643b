#include "core/tsl-memory.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>

#include "core/tsl-error.h"

#define KIBIBYTE 1024.0

/* Below this, asking costs more time than the memory is worth. */
#define LEAST_CHECKED 8e6

/* A version of control groups: where they are mounted, and what their files are called. */
typedef struct {
    const char *membership; /* in /proc/self/cgroup, before the group's path */
    const char *mount;
    const char *limit, *usage;
    const char *caches[2]; /* keys in memory.stat of what the kernel can take back */
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"0::", "sys/fs/cgroup", "memory.max", "memory.current", {"active_file ", "inactive_file "}},
    {":memory:",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_active_file ", "total_inactive_file "}},
};

/* "" where the file cannot be read. */
static char *load(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The number after `key` at the start of a line. NaN, which fmin() passes over, if there is none.
 */
static double find_number(const char *text, const char *key)
{
    const char *line = text;
    char *end = NULL;

    while (line && !g_str_has_prefix(line, key)) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    const double number = line ? g_ascii_strtod(line + strlen(key), &end) : 0;
    return line && end > line + strlen(key) ? number : (double)NAN;
}

static double load_number(const char *folder, const char *name)
{
    g_autofree char *text = load(folder, name);

    return find_number(text, "");
}

static double find_room_in_group(const Hierarchy *hierarchy, const char *folder, double room)
{
    const double unused =
        load_number(folder, hierarchy->limit) - load_number(folder, hierarchy->usage);

    if (!(unused < room))
        return room;
    g_autofree char *statistics = load(folder, "memory.stat");
    return fmin(room, unused + fmax(find_number(statistics, hierarchy->caches[0]), 0) +
                          fmax(find_number(statistics, hierarchy->caches[1]), 0));
}

/* The folders of the process's group and of all above it, since each may have a limit. */
static GPtrArray *list_groups(const char *root, const char *mount, const char *groups,
                              const char *membership)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    const char *line = strstr(groups, membership);

    if (!line)
        return folders;
    line += strlen(membership);

    g_autofree char *group = g_strndup(line, strcspn(line, "\n"));

    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_ptr_array_add(folders, g_build_filename(root, mount, group, NULL));
    }
    return folders;
}

static double find_room_in_groups(const Hierarchy *hierarchy, const char *root, const char *groups,
                                  double room)
{
    g_autoptr(GPtrArray) folders =
        list_groups(root, hierarchy->mount, groups, hierarchy->membership);

    for (size_t i = 0; i < folders->len; i++)
        room = find_room_in_group(hierarchy, folders->pdata[i], room);
    return room;
}

/* Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. No limit is "max" in the
 * one, and -1 in the other. */
static double find_quota_in_group(const char *folder)
{
    g_autofree char *both = load(folder, "cpu.max");
    const char *period = strchr(both, ' ');
    const double quota =
        period ? find_number(both, "") / find_number(period, "")
               : load_number(folder, "cpu.cfs_quota_us") / load_number(folder, "cpu.cfs_period_us");

    return quota > 0 ? quota : HUGE_VAL;
}

double tsl_processor_quota_under(const char *root)
{
    static const char *const places[][2] = {{"sys/fs/cgroup", "0::"},
                                            {"sys/fs/cgroup/cpu", ":cpu,cpuacct:"},
                                            {"sys/fs/cgroup/cpu", ":cpu:"}};
    g_autofree char *groups = load(root, "proc/self/cgroup");
    double quota = HUGE_VAL;

    for (size_t place = 0; place < G_N_ELEMENTS(places); place++) {
        g_autoptr(GPtrArray) folders =
            list_groups(root, places[place][0], groups, places[place][1]);

        for (size_t i = 0; i < folders->len; i++)
            quota = fmin(quota, find_quota_in_group(folders->pdata[i]));
    }
    return quota;
}

static double find_room_under_limit(int resource, const char *status, const char *key)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return HUGE_VAL;
    return (double)limit.rlim_cur - KIBIBYTE * find_number(status, key);
}

size_t tsl_memory_available_under(const char *root)
{
    g_autofree char *machine = load(root, "proc/meminfo");
    g_autofree char *status = load(root, "proc/self/status");
    g_autofree char *groups = load(root, "proc/self/cgroup");
    double room = fmin(HUGE_VAL, KIBIBYTE * (find_number(machine, "MemAvailable:") +
                                             find_number(machine, "SwapFree:")));

    room = fmin(room, find_room_under_limit(RLIMIT_AS, status, "VmSize:"));
    room = fmin(room, find_room_under_limit(RLIMIT_DATA, status, "VmData:"));
    for (size_t i = 0; i < G_N_ELEMENTS(hierarchies); i++)
        room = find_room_in_groups(&hierarchies[i], root, groups, room);
    return room < (double)SIZE_MAX ? (size_t)fmax(room, 0) : SIZE_MAX;
}

size_t tsl_memory_available(void)
{
    return tsl_memory_available_under("/");
}

static char *format_size(double bytes)
{
    return g_format_size(bytes < (double)G_MAXUINT64 ? (guint64)bytes : G_MAXUINT64);
}

bool tsl_memory_check(double needed, TslMemoryUse use, GError **error)
{
    const double available = needed < LEAST_CHECKED ? HUGE_VAL : (double)tsl_memory_available();

    if (needed <= available)
        return true;

    g_autofree char *needed_text = format_size(needed);
    g_autofree char *available_text = format_size(available);
    g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT,
                use == TSL_MEMORY_FOR_RUN ? _("This run needs %s more memory, and only %s is free; "
                                              "choose fewer sources, or open smaller data.")
                                          : _("It needs %s more memory, and only %s is free."),
                needed_text, available_text);
    return false;
}
