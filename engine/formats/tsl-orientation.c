#include "formats/tsl-orientation.h"

#include <libexif/exif-data.h>
#include <string.h>

#include "core/tsl-buffer.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)

/* From upright to stored: rows and columns change places, and then run the other way. */
typedef struct {
    bool transposes, reverses_rows, reverses_columns;
} Turn;

static const Turn turns[] = {
    [2] = {false, false, true}, [3] = {false, true, true}, [4] = {false, true, false},
    [5] = {true, false, false}, [6] = {true, true, false}, [7] = {true, true, true},
    [8] = {true, false, true},
};

unsigned tsl_exif_orientation(const uint8_t *bytes, size_t size)
{
    g_autoptr(ExifData) exif = exif_data_new_from_data(bytes, (unsigned)size);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;

    return entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort)
               ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
               : 0;
}

static void turn_values(Turn turn, TslGrid from, const float *stored, TslGrid to, float *upright)
{
    for (size_t y = 0; y < to.height; y++) {
        for (size_t x = 0; x < to.width; x++) {
            const size_t row = turn.transposes ? x : y;
            const size_t column = turn.transposes ? y : x;

            *upright++ = stored[(turn.reverses_rows ? from.height - 1 - row : row) * from.width +
                                (turn.reverses_columns ? from.width - 1 - column : column)];
        }
    }
}

bool tsl_turn_upright(TslDataset *dataset, unsigned orientation, GError **error)
{
    if (orientation < 2 || orientation >= G_N_ELEMENTS(turns))
        return true;

    const TslGrid from = dataset->grid;
    const TslPixelSize pixel = dataset->pixel_size;
    g_autofree float *stored = tsl_buffer_try_new(tsl_grid_sites(from), sizeof *stored, error);

    if (!stored)
        return false;
    if (turns[orientation].transposes) {
        dataset->grid = (TslGrid){from.kind, from.width, from.height};
        dataset->pixel_size = (TslPixelSize){pixel.unit, pixel.height, pixel.width};
    }
    for (size_t i = 0; i < dataset->channels->len; i++) {
        float *values = tsl_dataset_channel(dataset, i)->values;

        memcpy(stored, values, tsl_grid_sites(from) * sizeof *stored);
        turn_values(turns[orientation], from, stored, dataset->grid, values);
    }
    return true;
}
