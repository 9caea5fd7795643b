#include "formats/tiff/tsl-tiff-colour.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Turns the last channel, which holds indices, into red, and adds green and blue. */
static bool expand_palette(uint16_t *const map[3], TslDataset *dataset, GError **error)
{
    const size_t first = dataset->channels->len - 1;
    TslChannel *indices = g_ptr_array_index(dataset->channels, first);

    for (size_t colour = 1; colour <= 3; colour++) {
        TslChannel *channel =
            colour == 3 ? indices : tsl_dataset_add_channel(dataset, "", "", TSL_ROLE_DATA, error);
        if (!channel)
            return false;
        channel->white = UINT16_MAX;
        for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
            channel->values[site] = isnan(indices->values[site])
                                        ? NAN
                                        : (float)map[colour % 3][(size_t)indices->values[site]];
    }
    tsl_name_colours(dataset, first, 3);
    return true;
}

bool tsl_tiff_interpret(TIFF *tiff, const TslTiffPage *page, TslDataset *dataset, size_t first,
                        GError **error)
{
    uint16_t *map[3] = {NULL};
    uint16_t n_extra = 0;
    const uint16_t *extra = NULL;

    if (page->photometric == PHOTOMETRIC_PALETTE) {
        if (page->n_samples != 1 || page->bits > 16 || page->type.class != TSL_SAMPLE_UNSIGNED ||
            !TIFFGetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
            return tsl_refuse(error, _("Its colour space cannot be read; save it as RGB or grey."));
        return expand_palette(map, dataset, error);
    }
    if (page->photometric == PHOTOMETRIC_MINISWHITE)
        tsl_channel_invert(tsl_dataset_channel(dataset, first));
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &n_extra, &extra);
    size_t n_alpha = 0;
    for (size_t i = 0; i < n_extra && n_extra < page->n_samples; i++) {
        if (extra[i] == EXTRASAMPLE_ASSOCALPHA || extra[i] == EXTRASAMPLE_UNASSALPHA) {
            tsl_name_alpha(dataset, first + page->n_samples - n_extra + i);
            n_alpha++;
        }
    }
    const size_t n_colours = page->n_samples - n_alpha;
    const bool is_rgb = page->photometric == PHOTOMETRIC_RGB && n_colours == 3;
    const bool is_cmyk = page->photometric == PHOTOMETRIC_SEPARATED && n_colours == 4;
    if (first == 0 && (is_rgb || is_cmyk))
        tsl_name_colours(dataset, first, n_colours);
    return true;
}
