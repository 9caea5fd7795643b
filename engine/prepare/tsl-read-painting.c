#include "prepare/tsl-read-painting.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "core/tsl-error.h"
#include "core/tsl-palette.h"
#include "formats/tsl-read.h"
#include "formats/tsl-reader.h"
#include "settings/tsl-painting.h"

/* Colours are compared as one number. */
#define CHANNEL_STEP 65536.0

static bool label_by_value(const TslChannel *channel, uint8_t *labels)
{
    for (size_t site = 0; site < channel->length; site++) {
        const double value = isnan(channel->values[site]) ? 0 : tsl_channel_value(channel, site);

        if (value < 0 || value > TSL_MAX_CLASSES || value != floor(value))
            return false;
        labels[site] = (uint8_t)value;
    }
    return true;
}

/* -1 where the site is transparent. */
static double colour_at(const TslDataset *picture, size_t site)
{
    double colour = 0;

    for (size_t i = 0; i < picture->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(picture, i);

        if (channel->role == TSL_ROLE_ALPHA &&
            tsl_channel_value(channel, site) < channel->white / 2)
            return -1;
        if (channel->role == TSL_ROLE_DATA && isnan(channel->values[site]))
            return -1;
        if (channel->role == TSL_ROLE_DATA)
            colour = colour * CHANNEL_STEP + tsl_channel_value(channel, site);
    }
    return colour;
}

/* The class from 1 that has this colour in an exported label map, or 0. */
static uint8_t find_class(double colour)
{
    for (size_t k = 0; k < TSL_MAX_CLASSES; k++) {
        const TslRgb own = tsl_class_colour(k);

        if (colour == (own.red * CHANNEL_STEP + own.green) * CHANNEL_STEP + own.blue)
            return (uint8_t)(k + 1);
    }
    return 0;
}

static bool label_by_colour(const TslDataset *picture, uint8_t *labels)
{
    const size_t n_sites = tsl_grid_sites(picture->grid);
    double colours[TSL_MAX_CLASSES + 1];
    size_t counts[TSL_MAX_CLASSES + 1] = {0};
    size_t n_colours = 0;
    size_t blank = 0;
    bool has_own_colours = true;

    for (size_t site = 0; site < n_sites; site++) {
        const double colour = colour_at(picture, site);
        size_t k = 0;

        while (k < n_colours && colours[k] != colour)
            k++;
        if (k > TSL_MAX_CLASSES)
            return false;
        n_colours = MAX(n_colours, k + 1);
        colours[k] = colour;
        counts[labels[site] = (uint8_t)k]++;
    }
    for (size_t k = 1; k < n_colours && colours[blank] >= 0; k++)
        blank = colours[k] < 0 || counts[k] > counts[blank] ? k : blank;
    for (size_t k = 0; k < n_colours; k++)
        has_own_colours &= k == blank || find_class(colours[k]) > 0;
    for (size_t site = 0; site < n_sites; site++)
        labels[site] = labels[site] == blank ? 0
                       : has_own_colours     ? find_class(colours[labels[site]])
                                             : (uint8_t)(labels[site] + (labels[site] < blank));
    return true;
}

/* A stroke for each run of one label in a row. */
static const char *add_runs(const char *painting, TslGrid grid, size_t map, const uint8_t *labels)
{
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(TslBrushStroke));
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TslSitePlace));

    for (size_t site = 0, end = 1; site < tsl_grid_sites(grid); site = end++) {
        while (end % grid.width != 0 && labels[end] == labels[site])
            end++;
        if (labels[site] == 0)
            continue;

        const TslBrushStroke stroke = {map, labels[site], .n_points = 2};
        const TslSitePlace ends[] = {{site % grid.width, site / grid.width},
                                     {(end - 1) % grid.width, site / grid.width}};
        g_array_append_val(strokes, stroke);
        g_array_append_vals(points, ends, 2);
    }
    for (size_t i = 0; i < strokes->len; i++)
        g_array_index(strokes, TslBrushStroke, i).points =
            &g_array_index(points, TslSitePlace, 2 * i);
    return strokes->len == 0
               ? painting
               : tsl_painting_add(painting, grid, &g_array_index(strokes, TslBrushStroke, 0),
                                  strokes->len);
}

static const char *convert(const TslDataset *picture, GError **error)
{
    const bool is_coloured = picture->data[0]->primary != TSL_PRIMARY_NONE;
    g_autofree uint8_t *labels = g_new0(uint8_t, tsl_grid_sites(picture->grid));
    const char *painting = NULL;

    for (size_t map = 0; map < (is_coloured ? 1 : picture->n_data); map++) {
        if ((is_coloured || !label_by_value(picture->data[map], labels)) &&
            ((!is_coloured && picture->n_data > 1) || !label_by_colour(picture, labels))) {
            g_set_error(error, TSL_ERROR, TSL_ERROR_DATA,
                        _("%s must hold classes from 1 to %d, or as many colours on a plain "
                          "ground. Paint with a hard pencil, and do not save as JPEG."),
                        picture->name, TSL_MAX_CLASSES);
            return NULL;
        }
        painting = add_runs(painting, picture->grid, map, labels);
    }
    if (!painting)
        g_set_error(error, TSL_ERROR, TSL_ERROR_DATA, _("%s has no strokes."), picture->name);
    return painting;
}

bool tsl_read_painting(TslSettings *settings, TslGrid grid, const char *path,
                       GCancellable *cancellable, GError **error)
{
    const bool is_picture = grid.kind == TSL_KIND_IMAGE && !tsl_grid_is_stack(grid);
    const TslReadOptions options = {.as = is_picture ? TSL_READ_AS_IMAGE : TSL_READ_AS_AUTO};
    g_autoptr(TslDataset) picture =
        tsl_read((const char *[]){path, NULL}, &options, cancellable, error);

    if (!picture)
        return false;
    if (!tsl_grid_equal(picture->grid, grid) || picture->n_data == 0) {
        g_autofree char *own = tsl_grid_describe(picture->grid);
        g_autofree char *size = tsl_grid_describe(grid);

        g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                    _("The strokes in %s have %s, but the data that are fitted have %s."),
                    picture->name, own, size);
        return false;
    }
    settings->painting = convert(picture, error);
    return settings->painting != NULL;
}
