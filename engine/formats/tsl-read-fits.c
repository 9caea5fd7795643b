/* FITS images and cubes, in physical units and the right way up. */
#include <fitsio.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tsl-reader.h"
#include "formats/tsl-samples.h"

#define MAX_AXES 9
#define CARD_SIZE 80

/* The keywords that place the first two axes on the sky, in any of their alternative systems. */
#define SKY_KEYWORDS                                                                           \
    "^((C(TYPE|UNIT|RVAL|RPIX|DELT|ROTA)[12]|(PC|CD)[12]_[12]|P[VS][12]_\\d+|RADESYS|EQUINOX|" \
    "LONPOLE|LATPOLE|WCSNAME)[A-Z]?|PC00[12]00[12]|[AB]P?_(ORDER|\\d+_\\d+)|RADECSYS|EPOCH|"   \
    "(DATE|MJD)-(OBS|AVG)|MJDREF|TIMESYS|OBSGEO-[XYZ]|(DSUN|HGL[NT]|CRL[NT])_OBS|RSUN_REF) *="

typedef struct {
    TslGrid grid;
    size_t n_planes;
    int plane_axis; /* from 1, as the keywords count */
} Cube;

static void close_file(fitsfile *file)
{
    int status = 0;

    fits_close_file(file, &status);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(fitsfile, close_file)

static bool check_status(int status, GError **error)
{
    char text[FLEN_STATUS];

    if (status == 0)
        return true;
    fits_get_errstatus(status, text);
    return tsl_refuse_damaged(error, text);
}

/* `axis` is appended to the key unless it is 0. A new string, which is "" where the key is absent.
 */
static char *get_text(fitsfile *file, const char *key, int axis)
{
    g_autofree char *name = axis ? g_strdup_printf("%s%d", key, axis) : g_strdup(key);
    char value[FLEN_VALUE] = "";
    int status = 0;

    fits_read_key(file, TSTRING, name, value, NULL, &status);
    return g_strstrip(g_utf8_make_valid(status == 0 ? value : "", -1));
}

static double get_number(fitsfile *file, const char *key, int axis, double fallback)
{
    g_autofree char *text = g_strdelimit(get_text(file, key, axis), "Dd", 'E');

    return *text ? g_ascii_strtod(text, NULL) : fallback;
}

/* The step along an axis, from CDELT and the PC matrix, or from the CD matrix. */
static double get_step(fitsfile *file, int axis)
{
    g_autofree char *cd = g_strdup_printf("CD%d_", axis);
    g_autofree char *pc = g_strdup_printf("PC%d_", axis);

    return get_number(file, cd, axis,
                      get_number(file, "CDELT", axis, 0) * get_number(file, pc, axis, 1));
}

static TslPixelSize get_pixel_size(fitsfile *file)
{
    g_autofree char *type = get_text(file, "CTYPE", 1);
    g_autofree char *unit = get_text(file, "CUNIT", 1);
    const bool is_sky = g_regex_match_simple("^(RA--|.LON|..LN)", type, 0, 0);
    const double degrees = g_str_equal(unit, "arcsec")                      ? 1.0 / 3600
                           : g_str_equal(unit, "deg") || (is_sky && !*unit) ? 1
                                                                            : 0;
    double sides[2];

    /* A rotation leaves the length of each column of the matrix as it was. */
    for (int axis = 1; axis <= 2; axis++) {
        const double pc =
            hypot(get_number(file, "CDELT", 1, 0) * get_number(file, "PC1_", axis, axis == 1),
                  get_number(file, "CDELT", 2, 0) * get_number(file, "PC2_", axis, axis == 2));
        const double cd =
            hypot(get_number(file, "CD1_", axis, 0), get_number(file, "CD2_", axis, 0));

        sides[axis - 1] = degrees * (cd > 0 ? cd : pc);
    }
    return tsl_pixel_size(TSL_PIXEL_DEGREES, sides[0], sides[1]);
}

/* NULL where there are none. */
static GBytes *copy_sky_cards(fitsfile *file)
{
    g_autoptr(GRegex) regex = g_regex_new(SKY_KEYWORDS, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) cards = g_string_new(NULL);
    char card[FLEN_CARD];
    int status = 0;

    for (int number = 1; fits_read_record(file, number, card, &status) == 0; number++)
        if (g_regex_match(regex, card, 0, NULL))
            g_string_append_printf(cards, "%-*s", CARD_SIZE, card);
    return cards->len > 0 ? g_bytes_new(cards->str, cards->len) : NULL;
}

static void describe(fitsfile *file, const Cube *cube, TslDataset *dataset)
{
    g_autofree char *type = get_text(file, "CTYPE", cube->plane_axis);
    g_autofree char *unit = get_text(file, "CUNIT", cube->plane_axis);
    const double step = get_step(file, cube->plane_axis);
    const double first = get_number(file, "CRVAL", cube->plane_axis, 0) +
                         step * (1 - get_number(file, "CRPIX", cube->plane_axis, 0));
    const bool is_spectral = step != 0 && (g_str_equal(type, "WAVE") || g_str_equal(type, "AWAV"));

    dataset->pixel_size = get_pixel_size(file);
    dataset->placement[TSL_PLACEMENT_FITS_CARDS] = copy_sky_cards(file);
    if (is_spectral)
        dataset->wavelength_unit = g_strdup(*unit ? unit : "m");
    for (size_t i = 0; i < dataset->channels->len; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, i);

        g_free(channel->unit);
        channel->unit = get_text(file, "BUNIT", 0);
        if (is_spectral)
            tsl_name_wavelength(dataset, channel, first + step * (double)i);
    }
}

static bool holds_image(fitsfile *file)
{
    int status = 0;
    int type = 0;
    int n_axes = 0;

    fits_get_hdu_type(file, &type, &status);
    return type == IMAGE_HDU && fits_get_img_dim(file, &n_axes, &status) == 0 && n_axes > 0;
}

/* Moves to the first image, or to the one that --variable names. An image goes by its EXTNAME, or
 * where it has none of its own, by its number from 0. */
static bool choose_image(fitsfile *file, const TslInput *input, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    size_t chosen = 0;
    int status = 0;

    for (int number = 1; fits_movabs_hdu(file, number, NULL, &status) == 0; number++) {
        if (!holds_image(file))
            continue;
        g_autofree char *name = get_text(file, "EXTNAME", 0);
        const bool is_own =
            *name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
        g_ptr_array_add(names, is_own ? g_steal_pointer(&name) : g_strdup_printf("%d", number - 1));
        g_array_append_val(numbers, number);
    }
    if (names->len == 0)
        return tsl_refuse(error, _("It holds no image, only tables, or else it is cut short."));
    if (!tsl_choose_variable(input, (const char **)names->pdata, &chosen, error))
        return false;
    tsl_note_variable(input, names->pdata[chosen]);
    status = 0;
    return check_status(fits_movabs_hdu(file, g_array_index(numbers, int, chosen), NULL, &status),
                        error);
}

static bool measure_cube(fitsfile *file, size_t file_size, Cube *cube, GError **error)
{
    LONGLONG lengths[MAX_AXES] = {0};
    LONGLONG end = 0;
    int n_axes = 0;
    int status = 0;

    fits_get_img_paramll(file, MAX_AXES, NULL, &n_axes, lengths, &status);
    if (!check_status(fits_get_hduaddrll(file, NULL, NULL, &end, &status), error))
        return false;
    *cube = (Cube){{n_axes > 1 ? TSL_KIND_IMAGE : TSL_KIND_SIGNAL,
                    n_axes > 1 ? (size_t)lengths[1] : 1, (size_t)lengths[0]},
                   .n_planes = 1,
                   .plane_axis = 3};
    /* Radio cubes have spare axes of length 1. */
    for (int axis = 2; axis < n_axes; axis++) {
        if (axis == MAX_AXES || (lengths[axis] != 1 && cube->n_planes != 1))
            return tsl_refuse(error, _("It has %d axes, but images have 2 or 3."), n_axes);
        if (lengths[axis] != 1) {
            cube->n_planes = (size_t)lengths[axis];
            cube->plane_axis = axis + 1;
        }
    }
    return tsl_grid_check(cube->grid, cube->n_planes, error) &&
           ((size_t)end <= file_size || tsl_refuse_damaged(error, NULL)) &&
           tsl_grid_check_room(cube->grid, cube->n_planes,
                               tsl_grid_sites(cube->grid) * sizeof(double), error);
}

static bool read_plane(fitsfile *file, TslGrid grid, size_t plane, double *values, GError **error)
{
    double blank = (double)NAN;
    int has_blanks = 0;
    int status = 0;

    fits_read_img(file, TDOUBLE, (LONGLONG)(plane * tsl_grid_sites(grid)) + 1,
                  (LONGLONG)tsl_grid_sites(grid), &blank, values, &has_blanks, &status);

    return check_status(status, error);
}

TslDataset *tsl_read_fits(const TslInput *input, GError **error)
{
    g_autoptr(fitsfile) file = NULL;
    int status = 0;
    Cube cube;

    /* The other ways to open a file read brackets in its name as a filter. */
    if (!check_status(fits_open_diskfile(&file, input->path, READONLY, &status), error) ||
        !choose_image(file, input, error) || !measure_cube(file, input->size, &cube, error))
        return NULL;

    g_autofree double *values =
        tsl_buffer_try_new(tsl_grid_sites(cube.grid), sizeof *values, error);
    g_autoptr(TslDataset) dataset = tsl_dataset_new(input->name, cube.grid);
    TslSamples samples = tsl_samples_interleaved(values, TSL_SAMPLE_DOUBLE, cube.grid, 1);

    if (!values)
        return NULL;
    samples.is_bottom_up = cube.grid.kind == TSL_KIND_IMAGE;
    for (size_t plane = 0; plane < cube.n_planes; plane++)
        if (!read_plane(file, cube.grid, plane, values, error) ||
            !tsl_samples_append(&samples, dataset, input->cancellable, error))
            return NULL;
    describe(file, &cube, dataset);
    return g_steal_pointer(&dataset);
}
