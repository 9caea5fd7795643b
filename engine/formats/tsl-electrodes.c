/* The standard positions follow Oostenveld and Praamstra's description of the 10-10 system, on a
 * sphere: steps of a tenth along the midline and around the head, and equal arcs across it. */
#include "formats/tsl-electrodes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "formats/tsl-number.h"
#include "formats/tsl-reader.h"

#define MIDLINE_STEP (G_PI / 8)
#define RING_STEP (G_PI / 10)
/* The steps from the midline to the equator, and from the top of the head to it. */
#define N_STEPS 4
/* Columns that are called c1, c2 and so on are no EEG. */
#define FEWEST_ROWS 3
#define LARGEST_FILE ((size_t)1 << 20)

/* `azimuth` runs from the nose toward the right ear. */
static TslElectrode from_angles(double from_top, double azimuth)
{
    return (TslElectrode){sin(from_top) * sin(azimuth), sin(from_top) * cos(azimuth),
                          cos(from_top)};
}

/* On the right side. `row` counts from Cz toward the nose, and `column` from the midline. */
static TslElectrode on_right(int row, int column)
{
    const double azimuth = G_PI / 2 - row * RING_STEP;
    const TslElectrode middle = from_angles(row * MIDLINE_STEP, 0);
    const TslElectrode end = from_angles(G_PI / 2 + (column > N_STEPS ? MIDLINE_STEP : 0), azimuth);

    if (column == 0)
        return middle;
    if (column >= N_STEPS || abs(row) >= N_STEPS)
        return end;

    /* The circle through both ends and the middle. `sag` leads from their chord to the middle. */
    const double front = middle.front - end.front;
    const double sag = hypot(front, middle.up);
    const double radius = (end.right * end.right + sag * sag) / (2 * sag);
    const double angle = acos(1 - sag / radius) * column / N_STEPS;
    const double drop = radius * (1 - cos(angle)) / sag;

    return (TslElectrode){radius * sin(angle), middle.front - drop * front, middle.up * (1 - drop)};
}

static bool find_row(const char *letters, int *row)
{
    static const struct {
        const char *letters;
        int row;
    } rows[] = {{"n", 5}, {"fp", 4},  {"af", 3},  {"f", 2},  {"fc", 1},  {"ft", 1}, {"c", 0},
                {"t", 0}, {"cp", -1}, {"tp", -1}, {"p", -2}, {"po", -3}, {"o", -4}, {"i", -5}};

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        *row = rows[i].row;
        if (g_str_equal(letters, rows[i].letters))
            return true;
    }
    return false;
}

/* A pair of scalp electrodes, such as "Fp1-F7", has no one place. */
static bool parse_name(const char *name, int *row, int *number)
{
    static const char *const older[][2] = {{"t3", "t7"}, {"t4", "t8"}, {"t5", "p7"}, {"t6", "p8"}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GRegex) pattern = g_regex_new(
        "^(?:eeg[ _-]*)?([a-z]{1,2})(z|[1-9]|10)[. ]*(?:-(?:ref|le|avg|[am][12]))?$", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_utf8_validate(lower, -1, NULL) || !g_regex_match(pattern, lower, 0, &match))
        return false;

    g_autofree char *letters = g_match_info_fetch(match, 1);
    g_autofree char *digits = g_match_info_fetch(match, 2);
    g_autofree char *bare = g_strconcat(letters, digits, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(older); i++)
        if (g_str_equal(bare, older[i][0]))
            return parse_name(older[i][1], row, number);
    *number = (int)g_ascii_strtoll(digits, NULL, 10);
    /* T1 and T2 lie outside the system, and its outer rows have only a few places. */
    return find_row(letters, row) && (!g_str_equal(letters, "t") || *number > 6) &&
           (abs(*row) < N_STEPS || *number <= (abs(*row) == N_STEPS ? 2 : 0));
}

TslElectrode tsl_standard_electrode(const char *name)
{
    int row = 0;
    int number = 0;

    if (!parse_name(name, &row, &number))
        return (TslElectrode){0};

    TslElectrode electrode = on_right(row, (number + 1) / 2);
    electrode.right *= number % 2 ? -1 : 1;
    return electrode;
}

static void place_by_names(TslDataset *dataset)
{
    unsigned rows = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);
        int row = 0;
        int number = 0;

        if (tsl_electrode_is_known(channel->electrode))
            return;
        rows |= parse_name(channel->name, &row, &number) ? 1U << (row + N_STEPS + 1) : 0;
    }
    for (size_t i = 0; __builtin_popcount(rows) >= FEWEST_ROWS && i < dataset->channels->len; i++)
        tsl_dataset_channel(dataset, i)->electrode =
            tsl_standard_electrode(tsl_dataset_channel(dataset, i)->name);
}

typedef struct {
    const char *name; /* interned */
    TslElectrode electrode;
} Entry;

/* A .locs line is a number, an angle, a radius that is 0.5 at the equator, and a name. A table has
 * a name, and then right, front and up; or without the last, their stereographic projection. */
static bool parse_line(const char *line, bool is_polar, Entry *entry)
{
    g_autofree char *copy = g_utf8_make_valid(line, -1);
    g_auto(GStrv) cells = g_regex_split_simple(
        is_polar || !strpbrk(copy, "\t,") ? "\\s+" : " *[\t,] *", g_strstrip(copy), 0, 0);
    const guint count = g_strv_length(cells);
    double x = 0, y = 0, z = 0;

    if (count < (is_polar ? 4U : 3U) || !tsl_parse_double(cells[1], &x) ||
        !tsl_parse_double(cells[2], &y) || !isfinite(x + y))
        return false;
    entry->name = g_intern_string(g_strchomp(g_strdelimit(cells[is_polar ? 3 : 0], ".", ' ')));
    if (is_polar)
        entry->electrode = from_angles(y * G_PI, x * G_PI / 180);
    else if (count > 3 && tsl_parse_double(cells[3], &z))
        entry->electrode = tsl_electrode(x, y, z);
    else
        entry->electrode = tsl_electrode(2 * x, 2 * y, 1 - x * x - y * y);
    return true;
}

static GArray *read_entries(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);

    if (!file)
        return NULL;

    g_autofree char *text = g_strndup(g_mapped_file_get_contents(file),
                                      MIN(g_mapped_file_get_length(file), LARGEST_FILE));
    g_auto(GStrv) lines = g_strsplit_set(text ? text : "", "\r\n", -1);
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (GStrv line = lines; *line; line++) {
        Entry entry;
        if (parse_line(*line, g_str_has_suffix(path, ".locs") || g_str_has_suffix(path, ".loc"),
                       &entry))
            g_array_append_val(entries, entry);
    }
    return entries;
}

/* Returns how many were found. */
static size_t place_by_entries(TslDataset *dataset, const GArray *entries)
{
    size_t n_placed = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);
        const char *name = channel->name + (g_str_has_prefix(channel->name, "EEG ") ? 4 : 0);

        for (size_t e = 0; e < entries->len; e++) {
            if (g_ascii_strcasecmp(name, g_array_index(entries, Entry, e).name) == 0) {
                channel->electrode = g_array_index(entries, Entry, e).electrode;
                n_placed++;
            }
        }
    }
    return n_placed;
}

static bool place_in_order(TslDataset *dataset, const GArray *entries)
{
    size_t count = 0;

    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->role != TSL_ROLE_DATA || channel->is_off)
            continue;
        if (count < entries->len)
            channel->electrode = g_array_index(entries, Entry, count).electrode;
        count++;
    }
    return count == entries->len;
}

bool tsl_place_electrodes(TslDataset *dataset, const char *path, GError **error)
{
    if (!path) {
        if (dataset->grid.kind == TSL_KIND_SIGNAL)
            place_by_names(dataset);
        return true;
    }

    g_autoptr(GArray) entries = read_entries(path, error);
    g_autofree char *name = g_filename_display_basename(path);
    return entries && (place_by_entries(dataset, entries) > 0 || place_in_order(dataset, entries) ||
                       tsl_refuse(error,
                                  _("The positions in %s fit neither the names nor the number of "
                                    "the channels in %s."),
                                  name, dataset->name));
}
