#include "formats/envi/tsl-envi-map.h"

#include <math.h>
#include <string.h>

#include "formats/tiff/tsl-geotiff.h"
#include "formats/tsl-number.h"

/* The items of "map info". The reference pixel counts from 1, at a pixel's upper left corner. */
enum {
    PROJECTION,
    PIXEL_X,
    PIXEL_Y,
    EAST,
    NORTH,
    WIDTH,
    HEIGHT,
    ZONE,
    HEMISPHERE,
    N_UTM_ITEMS
};

/* EPSG's codes; a zone's is the datum's base plus its number. */
typedef struct {
    const char *name;
    uint16_t geographic, north_base, south_base, last_zone;
} Datum;

static const Datum datums[] = {
    {"WGS-84", 4326, 32600, 32700, 60},
    {"WGS-72", 4322, 32200, 32300, 60},
    {"North America 1983", 4269, 26900, 0, 23},
    {"North America 1927", 4267, 26700, 0, 22},
};

/* What follows `key` in an item key=value, or `fallback`. */
static const char *find_setting(GStrv map, const char *key, const char *fallback)
{
    for (; *map; map++)
        if (g_ascii_strncasecmp(*map, key, strlen(key)) == 0 && strchr(*map, '='))
            return strchr(*map, '=') + 1 + strspn(strchr(*map, '=') + 1, " ");
    return fallback;
}

/* 0 where the map's own words do not settle it. */
static uint16_t find_code(GStrv map, bool is_geographic)
{
    const bool is_utm = g_ascii_strcasecmp(map[PROJECTION], "UTM") == 0 &&
                        g_strv_length(map) >= N_UTM_ITEMS &&
                        g_ascii_strcasecmp(find_setting(map, "units", "meters"), "meters") == 0;
    guint64 zone = 0;

    for (const Datum *datum = datums; datum < datums + G_N_ELEMENTS(datums); datum++) {
        if (!g_strv_contains((const char **)map, datum->name))
            continue;
        if (is_geographic)
            return datum->geographic;
        if (!is_utm || !g_ascii_string_to_unsigned(map[ZONE], 10, 1, datum->last_zone, &zone, NULL))
            return 0;

        const uint16_t base =
            g_ascii_tolower(*map[HEMISPHERE]) == 's' ? datum->south_base : datum->north_base;

        return base ? (uint16_t)(base + zone) : 0;
    }
    return 0;
}

/* A header that ends in the number of keys, then the keys in rising order. */
typedef struct {
    uint16_t rows[5][4];
} Keys;

static void add_key(Keys *keys, uint16_t id, uint16_t tag, uint16_t count, uint16_t value)
{
    memcpy(keys->rows[++keys->rows[0][3]], (uint16_t[]){id, tag, count, value},
           sizeof keys->rows[0]);
}

/* A system without a code goes as its text, in the way that GDAL and ArcGIS agree on. */
static void set_system(GStrv map, GStrv system, TslDataset *dataset)
{
    const bool is_geographic =
        g_ascii_strncasecmp(map[PROJECTION], "Geographic", strlen("Geographic")) == 0;
    const uint16_t code = find_code(map, is_geographic);
    g_autofree char *text = system ? g_strjoinv(",", system) : g_strdup("");
    g_autofree char *citation = g_strconcat("ESRI PE String = ", text, "|", NULL);
    const size_t length = strlen(citation);
    const bool is_cited = code == 0 && *text != '\0' && length <= UINT16_MAX;
    const bool is_in_metres = dataset->pixel_size.unit == TSL_PIXEL_METRES;
    Keys keys = {{{1, 1, 0, 0}}};

    if (code == 0 && !is_cited && !is_geographic && !is_in_metres)
        return;
    add_key(&keys, TSL_GEO_KEY_MODEL, 0, 1,
            is_cited        ? TSL_GEO_USER_DEFINED
            : is_geographic ? TSL_GEO_MODEL_GEOGRAPHIC
                            : TSL_GEO_MODEL_PROJECTED);
    add_key(&keys, TSL_GEO_KEY_RASTER, 0, 1, TSL_GEO_RASTER_AREA);
    if (code != 0)
        add_key(&keys, is_geographic ? TSL_GEO_KEY_GEOGRAPHIC : TSL_GEO_KEY_PROJECTED, 0, 1, code);
    if (is_cited) {
        add_key(&keys, TSL_GEO_KEY_PROJECTED_CITATION, TSL_GEO_TEXT_TAG, (uint16_t)length, 0);
        dataset->placement[TSL_PLACEMENT_GEO_TEXT] = g_bytes_new(citation, length + 1);
    }
    if (is_in_metres)
        add_key(&keys, TSL_GEO_KEY_LINEAR_UNIT, 0, 1, TSL_GEO_METRE);
    dataset->placement[TSL_PLACEMENT_GEO_KEYS] =
        g_bytes_new(keys.rows, (1U + keys.rows[0][3]) * sizeof keys.rows[0]);
}

void tsl_envi_place(GHashTable *header, TslDataset *dataset)
{
    GStrv map = g_hash_table_lookup(header, "map info");
    double n[HEIGHT + 1];

    if (!map || g_strv_length(map) <= HEIGHT)
        return;
    for (size_t i = PIXEL_X; i <= HEIGHT; i++)
        if (!tsl_parse_double(map[i], &n[i]))
            return;

    /* Counter-clockwise, about the reference pixel. */
    const double angle = g_ascii_strtod(find_setting(map, "rotation", "0"), NULL) * G_PI / 180;
    const double across[] = {cos(angle) * n[WIDTH], sin(angle) * n[WIDTH]};
    const double down[] = {sin(angle) * n[HEIGHT], -cos(angle) * n[HEIGHT]};
    const double east = n[EAST] - (n[PIXEL_X] - 1) * across[0] - (n[PIXEL_Y] - 1) * down[0];
    const double north = n[NORTH] - (n[PIXEL_X] - 1) * across[1] - (n[PIXEL_Y] - 1) * down[1];
    const double scale[] = {n[WIDTH], n[HEIGHT], 0};
    const double tie_point[] = {0, 0, 0, east, north, 0};
    const double matrix[4][4] = {
        {across[0], down[0], 0, east}, {across[1], down[1], 0, north}, {0}, {0, 0, 0, 1}};

    if (angle == 0 && n[WIDTH] > 0 && n[HEIGHT] > 0) {
        dataset->placement[TSL_PLACEMENT_GEO_SCALE] = g_bytes_new(scale, sizeof scale);
        dataset->placement[TSL_PLACEMENT_GEO_TIE_POINTS] = g_bytes_new(tie_point, sizeof tie_point);
    } else {
        dataset->placement[TSL_PLACEMENT_GEO_MATRIX] = g_bytes_new(matrix, sizeof matrix);
    }
    set_system(map, g_hash_table_lookup(header, "coordinate system string"), dataset);
}
