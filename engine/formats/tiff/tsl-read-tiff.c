/* TIFF and BigTIFF. Every sample of every full-size page is a channel, unless the file declares
 * slices or times as well. */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "core/tsl-buffer.h"
#include "formats/tiff/tsl-geotiff.h"
#include "formats/tiff/tsl-hyperstack.h"
#include "formats/tiff/tsl-tiff-colour.h"
#include "formats/tiff/tsl-tiff-notes.h"
#include "formats/tsl-orientation.h"

typedef struct {
    TslTiffFile file;
    GArray *pages; /* the offsets of the full-size pages' directories, as toff_t */
    toff_t mask;   /* that of GDAL's mask of the valid pixels, or 0 */
    TslGrid slice;
    size_t n_samples; /* of all pages */
    TslTiffAxes axes;
    bool is_contiguous; /* ImageJ's layout for large files: one directory, then all the planes */
} Reader;

static void reader_clear(Reader *reader)
{
    tsl_tiff_file_clear(&reader->file);
    tsl_tiff_axes_clear(&reader->axes);
    g_array_unref(reader->pages);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool check_same_size(TslGrid first, TslGrid other, GError **error)
{
    if (tsl_grid_equal(first, other))
        return true;

    g_autofree char *first_size = tsl_grid_describe(first);
    g_autofree char *other_size = tsl_grid_describe(other);

    return tsl_refuse(error, _("Its pages differ in size: %s and %s."), first_size, other_size);
}

/* Walks the pages without decoding them, so that a file past the limits is refused at once. */
static bool survey_pages(Reader *reader, GError **error)
{
    TIFF *tiff = reader->file.tiff;

    while (true) {
        const uint32_t kind =
            tsl_tiff_long(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
        const toff_t offset = TIFFCurrentDirOffset(tiff);
        TslTiffPage page;

        if (kind == FILETYPE_MASK && !reader->mask)
            reader->mask = offset;
        if (kind == 0) {
            if (!tsl_tiff_describe_page(tiff, &page, error) ||
                (reader->pages->len > 0 && !check_same_size(reader->slice, page.grid, error)))
                return false;
            reader->slice = page.grid;
            reader->n_samples += page.n_samples;
            g_array_append_val(reader->pages, offset);
        }
        if (TIFFLastDirectory(tiff))
            return tsl_grid_check(reader->slice, 1, error);
        if (!TIFFReadDirectory(tiff))
            return tsl_refuse_damaged(error, reader->file.fault);
    }
}

static bool go_to(Reader *reader, toff_t offset, TslTiffPage *page, GError **error)
{
    TIFF *tiff = reader->file.tiff;

    return (TIFFCurrentDirOffset(tiff) == offset || TIFFSetSubDirectory(tiff, offset) ||
            tsl_refuse_damaged(error, reader->file.fault)) &&
           tsl_tiff_describe_page(tiff, page, error) &&
           check_same_size(reader->slice, page->grid, error);
}

static bool go_to_plane(Reader *reader, size_t plane, TslTiffPage *page, GError **error)
{
    const size_t index = reader->is_contiguous ? 0
                         : reader->axes.pages  ? reader->axes.pages[plane]
                                               : plane;

    return go_to(reader, g_array_index(reader->pages, toff_t, index), page, error);
}

/* Settles the axes, so that their product is the number of planes. */
static bool arrange_pages(Reader *reader, GError **error)
{
    const TslInput *input = reader->file.input;
    const size_t n_pages = reader->pages->len;
    TslTiffAxes *axes = &reader->axes;
    const double n_declared =
        (double)axes->n_channels * (double)axes->depth * (double)axes->n_volumes;

    reader->is_contiguous = axes->kind == TSL_HYPERSTACK_IMAGEJ && n_pages == 1 && n_declared > 1 &&
                            n_declared <= G_MAXINT &&
                            tsl_tiff_short(reader->file.tiff, TIFFTAG_COMPRESSION,
                                           COMPRESSION_NONE) == COMPRESSION_NONE &&
                            !tsl_reads_as_first_release(input);

    const size_t n_planes = reader->is_contiguous ? (size_t)n_declared : n_pages;
    const bool fits = n_declared == (double)n_planes;
    const bool declares_stack = n_declared > (double)axes->n_channels;
    const bool wants_channels =
        input->options->as == TSL_READ_AS_IMAGE || tsl_reads_as_first_release(input);
    const bool wants_stack = input->options->as == TSL_READ_AS_STACK;

    reader->n_samples *= n_planes / n_pages;
    if (fits &&
        (declares_stack ? !wants_channels : !wants_stack && !tsl_reads_as_first_release(input)))
        return true;
    /* Other pages are other images, or are in other files; but a single one can be a channel. */
    if ((declares_stack || (axes->kind == TSL_HYPERSTACK_OME && n_declared > 1)) &&
        !wants_channels && !wants_stack && n_pages > 1)
        return tsl_refuse(error,
                          _("It describes %.0f pages but has %zu; --as image reads each as a "
                            "channel, and --as stack as a slice."),
                          n_declared, n_pages);
    g_clear_pointer(&axes->pages, g_free);
    g_clear_pointer(&axes->names, g_ptr_array_unref);
    axes->n_channels = wants_stack ? 1 : n_planes;
    axes->depth = wants_stack ? n_planes : 1;
    axes->n_volumes = 1;
    return true;
}

static bool copy_contiguous(Reader *reader, const TslTiffPage *page, size_t plane, size_t size,
                            uint8_t *pixels, GError **error)
{
    const TslInput *input = reader->file.input;
    const size_t start = TIFFGetStrileOffset(reader->file.tiff, 0);

    if (page->n_planes > 1 || page->bits != 8 * page->type.size || start > input->size ||
        (input->size - start) / size <= plane)
        return tsl_refuse_damaged(error, NULL);
    memcpy(pixels, input->bytes + start + plane * size, size);
    return true;
}

static void mark_missing(TslDataset *dataset, size_t first, const uint8_t *marks, bool mark)
{
    for (size_t i = first; marks && i < dataset->channels->len; i++)
        for (size_t site = 0; site < tsl_grid_sites(dataset->grid); site++)
            if ((marks[site] != 0) == mark)
                tsl_dataset_channel(dataset, i)->values[site] = NAN;
}

static bool is_alike(const TslTiffPage *page, const TslTiffPage *other)
{
    return page->bits == other->bits && page->type.class == other->type.class &&
           page->n_samples == other->n_samples && page->n_planes == other->n_planes;
}

/* Appends the samples that lie in one `part` of a channel's pages, through all the slices. */
static bool append_part(Reader *reader, const TslTiffPage *first, size_t channel, uint16_t part,
                        TslDataset *dataset, GError **error)
{
    const TslInput *input = reader->file.input;
    const size_t n_interleaved = first->n_samples / first->n_planes;
    const size_t n_pixels = tsl_grid_sites(reader->slice);
    const size_t size = n_pixels * n_interleaved * first->type.size;
    const size_t n_slices = tsl_grid_count_slices(dataset->grid);
    const size_t n_before = dataset->channels->len;
    const bool may_be_sparse = tsl_geotiff_is_present(reader->file.tiff);
    g_autofree uint8_t *pixels =
        tsl_buffer_try_new(n_slices, size + (may_be_sparse ? n_pixels : 0), error);

    if (!pixels)
        return false;

    uint8_t *unwritten = may_be_sparse ? pixels + n_slices * size : NULL;
    TslSamples samples = tsl_samples_interleaved(pixels, first->type, dataset->grid, n_interleaved);

    samples.bits = first->bits;
    samples.type.swapped = reader->is_contiguous && TIFFIsByteSwapped(reader->file.tiff);
    if (!tsl_reads_as_first_release(input))
        tsl_geotiff_read_no_data(reader->file.tiff, &samples.type);
    for (size_t slice = 0; slice < n_slices; slice++) {
        const size_t plane = slice * reader->axes.n_channels + channel;
        TslTiffPage page;

        if (!go_to_plane(reader, plane, &page, error))
            return false;
        if (!is_alike(&page, first))
            return tsl_refuse(error, _("Its slices hold different kinds of samples."));
        if (!(reader->is_contiguous
                  ? copy_contiguous(reader, &page, plane, size, pixels + slice * size, error)
                  : tsl_tiff_read_plane(&reader->file, &page, part, pixels + slice * size,
                                        unwritten ? unwritten + slice * n_pixels : NULL, error)))
            return false;
    }
    if (!tsl_samples_append(&samples, dataset, input->cancellable, error))
        return false;
    mark_missing(dataset, n_before, unwritten, true);
    return true;
}

static bool append_channel(Reader *reader, size_t channel, TslDataset *dataset, GError **error)
{
    const bool is_first_release = tsl_reads_as_first_release(reader->file.input);
    const size_t first = dataset->channels->len;
    TslTiffPage page;

    if (!go_to_plane(reader, channel, &page, error))
        return false;
    for (size_t part = 0; part < page.n_planes; part++)
        if (!append_part(reader, &page, channel, (uint16_t)part, dataset, error))
            return false;
    if (!go_to_plane(reader, channel, &page, error))
        return false;
    /* A microscope's palette or inverted grey is only how its measurements were displayed. */
    if (is_first_release ? page.photometric == PHOTOMETRIC_MINISWHITE
                         : dataset->hyperstack != TSL_HYPERSTACK_NONE &&
                               (page.photometric == PHOTOMETRIC_PALETTE ||
                                page.photometric == PHOTOMETRIC_MINISWHITE))
        page.photometric = PHOTOMETRIC_MINISBLACK;
    tsl_tiff_read_notes(reader->file.tiff, dataset, first);
    return tsl_tiff_interpret(reader->file.tiff, &page, dataset, first, error);
}

static bool apply_mask(Reader *reader, TslDataset *dataset, GError **error)
{
    g_autofree uint8_t *valid = tsl_buffer_try_new(tsl_grid_sites(dataset->grid), 1, error);
    TslTiffPage page;

    if (!valid || !go_to(reader, reader->mask, &page, error))
        return false;
    if (page.n_samples != 1 || page.type.size != 1)
        return tsl_refuse_damaged(error, NULL);
    if (!tsl_tiff_read_plane(&reader->file, &page, 0, valid, NULL, error))
        return false;
    mark_missing(dataset, 0, valid, false);
    return true;
}

/* On a map, what is transparent lies outside the survey. */
static void apply_opacity(TslDataset *dataset)
{
    const TslChannel *opacity = tsl_dataset_channel(dataset, dataset->channels->len - 1);

    for (size_t site = 0; opacity->role == TSL_ROLE_ALPHA && site < opacity->length; site++)
        for (size_t i = 0;
             opacity->origin + (double)opacity->values[site] == 0 && i + 1 < dataset->channels->len;
             i++)
            tsl_dataset_channel(dataset, i)->values[site] = NAN;
}

/* With what the first page says of the whole file. */
static bool describe_whole(Reader *reader, TslDataset *dataset, GError **error)
{
    const TslTiffAxes *axes = &reader->axes;
    const bool is_flat = !tsl_grid_is_stack(dataset->grid);
    TslTiffPage page;

    if (!go_to(reader, g_array_index(reader->pages, toff_t, 0), &page, error))
        return false;
    for (size_t i = 0;
         axes->names && axes->names->len == dataset->channels->len && i < axes->names->len; i++)
        tsl_channel_take_name(tsl_dataset_channel(dataset, i), axes->names->pdata[i]);
    if (axes->pixel_size.unit != TSL_PIXEL_UNKNOWN)
        dataset->pixel_size = axes->pixel_size;
    if (!tsl_geotiff_read(&reader->file, dataset, error))
        return false;
    tsl_set_spacing(dataset, axes->slice_distance, axes->interval);
    if (tsl_reads_as_first_release(reader->file.input))
        return true;
    tsl_lsm_read_wavelengths(&reader->file, dataset);
    if (!is_flat)
        return true;
    if (!tsl_is_on_map(dataset))
        return tsl_turn_upright(dataset, tsl_tiff_short(reader->file.tiff, TIFFTAG_ORIENTATION, 0),
                                error);
    apply_opacity(dataset);
    return !reader->mask || apply_mask(reader, dataset, error);
}

static TslDataset *read_pages(Reader *reader, GError **error)
{
    const TslTiffAxes *axes = &reader->axes;
    const TslGrid grid = tsl_grid_stack(reader->slice, axes->depth, axes->n_volumes);
    const size_t n_slices = axes->depth * axes->n_volumes;
    g_autoptr(TslDataset) dataset = tsl_dataset_new(reader->file.input->name, grid);
    TslTiffPage page;

    dataset->hyperstack = axes->kind;
    if (!go_to_plane(reader, 0, &page, error) ||
        !tsl_grid_check_room(grid, reader->n_samples / n_slices,
                             tsl_grid_sites(grid) * page.n_samples / page.n_planes * page.type.size,
                             error))
        return NULL;
    for (size_t channel = 0; channel < axes->n_channels; channel++)
        if (!append_channel(reader, channel, dataset, error))
            return NULL;
    return describe_whole(reader, dataset, error) ? g_steal_pointer(&dataset) : NULL;
}

TslDataset *tsl_read_tiff(const TslInput *input, GError **error)
{
    g_auto(Reader) reader = {.pages = g_array_new(FALSE, FALSE, sizeof(toff_t))};
    TslTiffPage first;

    if (!tsl_tiff_open(&reader.file, input, error) || !survey_pages(&reader, error) ||
        !go_to_plane(&reader, 0, &first, error))
        return NULL;
    tsl_tiff_axes_read(reader.file.tiff, reader.pages->len, &reader.axes);
    return arrange_pages(&reader, error) ? read_pages(&reader, error) : NULL;
}
