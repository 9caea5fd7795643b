#include "formats/tsl-foreign.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define AT(offset, bytes) offset, bytes, sizeof(bytes) - 1
#define WIDE_PROBE_SIZE 64

#define FOR_PICTURES "PNG, TIFF"
#define FOR_VOLUMES "NIfTI, OME-TIFF"
#define FOR_ARRAYS "NPY, MAT"
#define FOR_RECORDINGS "EDF, BrainVision"

typedef struct {
    const char *name;
    size_t offset;
    const char *signature;
    size_t length;
    const char *instead; /* formats to save it in; NULL for an archive */
} Foreign;

static const Foreign foreigners[] = {
    {"HDF5", AT(0, "\x89HDF"), FOR_ARRAYS},
    {"HDF4", AT(0, "\x0e\x03\x13\x01"), "GeoTIFF, ENVI"},
    {"netCDF", AT(0, "CDF\x01"), FOR_ARRAYS},
    {"netCDF", AT(0, "CDF\x02"), FOR_ARRAYS},
    {"Parquet", AT(0, "PAR1"), "CSV, NPY"},
    {"Arrow", AT(0, "ARROW1"), "CSV, NPY"},
    {"SQLite", AT(0, "SQLite format"), "CSV"},
    {"TDMS", AT(0, "TDSm"), "CSV"},
    {"Excel", AT(0, "\xd0\xcf\x11\xe0"), "CSV"},
    {"Excel", AT(30, "[Content_Types].xml"), "CSV"},
    {"Excel", AT(30, "_rels/"), "CSV"},
    {"Excel", AT(30, "docProps/"), "CSV"},
    {"Excel", AT(30, "xl/"), "CSV"},
    {"OpenDocument", AT(30, "mimetypeapplication/vnd.oasis"), "CSV"},
    {"WebP", AT(8, "WEBP"), FOR_PICTURES},
    {"GIF", AT(0, "GIF8"), FOR_PICTURES},
    {"JPEG 2000", AT(4, "jP  "), FOR_PICTURES},
    {"JPEG 2000", AT(0, "\xff\x4f\xff\x51"), FOR_PICTURES},
    {"JPEG XL", AT(4, "JXL "), FOR_PICTURES},
    {"HEIF", AT(4, "ftyphei"), FOR_PICTURES},
    {"HEIF", AT(4, "ftypmif"), FOR_PICTURES},
    {"AVIF", AT(4, "ftypavi"), FOR_PICTURES},
    {"OpenEXR", AT(0, "v/1\x01"), "TIFF"},
    {"Photoshop", AT(0, "8BPS"), FOR_PICTURES},
    {"PDF", AT(0, "%PDF-"), FOR_PICTURES},
    {"Netpbm", AT(0, "P5\n"), FOR_PICTURES},
    {"Netpbm", AT(0, "P6\n"), FOR_PICTURES},
    {"BMP", AT(0, "BM"), FOR_PICTURES},
    {"DICOM", AT(128, "DICM"), FOR_VOLUMES},
    {"NRRD", AT(0, "NRRD000"), FOR_VOLUMES},
    {"MRC", AT(208, "MAP "), FOR_VOLUMES},
    {"Analyze", AT(0, "\x5c\x01\0\0"), "NIfTI (.nii)"},
    {"CZI", AT(0, "ZISRAWFILE"), "OME-TIFF"},
    {"ND2", AT(0, "\xda\xce\xbe\x0a"), "OME-TIFF"},
    {"LIF", AT(0, "p\0\0\0"), "OME-TIFF"},
    {"FIF", AT(0, "\0\0\0\x64\0\0\0\x1f"), FOR_RECORDINGS},
    {"XDF", AT(0, "XDF:"), FOR_RECORDINGS},
    {"GDF", AT(0, "GDF "), FOR_RECORDINGS},
    {"ABF", AT(0, "ABF"), "EDF, CSV"},
    {"MPEG-4", AT(4, "ftyp"), "WAV, FLAC"},
    {"Matroska", AT(0, "\x1a\x45\xdf\xa3"), "WAV, FLAC"},
    {"AVI", AT(8, "AVI "), "WAV, TIFF"},
    {"ZIP", AT(0, "PK\x03\x04")},
    {"tar", AT(257, "ustar")},
    {"7z", AT(0, "7z\xbc\xaf")},
    {"bzip2", AT(0, "BZh")},
    {"xz", AT(0, "\3757zXZ")},
    {"Zstandard", AT(0, "\x28\xb5\x2f\xfd")},
};

static const Foreign *identify(const TslInput *input)
{
    for (const Foreign *format = foreigners; format < foreigners + G_N_ELEMENTS(foreigners);
         format++)
        if (input->size >= format->offset + format->length &&
            memcmp(input->bytes + format->offset, format->signature, format->length) == 0)
            return format;
    return NULL;
}

/* The table reader says what such a file needs: its --encoding. */
static bool is_wide_text(const TslInput *input)
{
    const size_t size = MIN(input->size, WIDE_PROBE_SIZE);
    size_t n_letters = 0;

    if (size >= 2 && input->bytes[0] + input->bytes[1] == 0xff + 0xfe)
        return true;
    for (size_t i = 0; i + 1 < size; i += 2)
        n_letters += (input->bytes[i] == 0) != (input->bytes[i + 1] == 0) &&
                     (g_ascii_isprint(input->bytes[i] | input->bytes[i + 1]) ||
                      g_ascii_isspace(input->bytes[i] | input->bytes[i + 1]));
    return size >= 2 && n_letters == size / 2;
}

bool tsl_is_foreign(const TslInput *input)
{
    const Foreign *format = identify(input);
    /* Some start with a long header of text. */
    const bool is_binary = !tsl_starts_as_text(input) || (format && format->length > 4);

    return !input->options->encoding && is_binary && !is_wide_text(input) &&
           !g_utf8_validate_len((const char *)input->bytes, input->size, NULL);
}

TslDataset *tsl_refuse_foreign(const TslInput *input, GError **error)
{
    const Foreign *format = identify(input);

    input->provenance->format = format ? format->name : N_("Unknown");
    if (!format)
        tsl_refuse(error, _("It is not text, nor in any format that Teasel reads."));
    else if (format->instead)
        tsl_refuse(error,
                   _("Its format is %s, which Teasel does not read; save it in one of these: %s."),
                   format->name, format->instead);
    else
        tsl_refuse(error, _("It is a %s archive; unpack it first."), format->name);
    return NULL;
}
