/* OME-TIFF: XML in the first page's description. Only its first image is read. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "formats/tiff/tsl-hyperstack.h"
#include "formats/tsl-number.h"
#include "formats/tsl-units.h"

#define NO_PAGE SIZE_MAX

typedef struct {
    const char **names, **values;
} Attributes;

typedef struct {
    TslTiffAxes axes;
    size_t n_samples, n_pages;
    size_t n_images;
    char order[4];   /* Z, C and T, the fastest first */
    size_t n_mapped; /* planes, which bounds the work that a hostile file can ask for */
} Parser;

static const char *find(Attributes attributes, const char *name, const char *fallback)
{
    for (size_t i = 0; attributes.names[i]; i++)
        if (g_str_equal(attributes.names[i], name))
            return attributes.values[i];
    return fallback;
}

static size_t find_count(Attributes attributes, const char *name, size_t fallback)
{
    guint64 count = 0;

    return g_ascii_string_to_unsigned(find(attributes, name, ""), 10, 0, G_MAXINT, &count, NULL)
               ? count
               : fallback;
}

static double find_length(Attributes attributes, const char *name)
{
    g_autofree char *unit = g_strconcat(name, "Unit", NULL);

    return g_ascii_strtod(find(attributes, name, "0"), NULL) *
           tsl_metres_in(find(attributes, unit, "um"));
}

/* Gives `count` pages, from `page` on, to the planes from the file's `place` on. */
static void map_planes(Parser *parser, size_t place, size_t page, size_t count)
{
    for (size_t i = 0;
         i < count && place + i < parser->n_pages && parser->n_mapped < 2 * parser->n_pages;
         i++, parser->n_mapped++)
        parser->axes.pages[tsl_tiff_axes_plane(&parser->axes, parser->order, place + i)] =
            MIN(page + i, parser->n_pages - 1);
}

static void take_pixels(Parser *parser, Attributes attributes)
{
    TslTiffAxes *axes = &parser->axes;
    const char *order = find(attributes, "DimensionOrder", "");

    *axes = (TslTiffAxes){TSL_HYPERSTACK_OME,
                          MAX(find_count(attributes, "SizeC", 1) / parser->n_samples, 1),
                          MAX(find_count(attributes, "SizeZ", 1), 1),
                          MAX(find_count(attributes, "SizeT", 1), 1),
                          .names = g_ptr_array_new_with_free_func(g_free),
                          .pixel_size = tsl_pixel_size(TSL_PIXEL_METRES,
                                                       find_length(attributes, "PhysicalSizeX"),
                                                       find_length(attributes, "PhysicalSizeY")),
                          .slice_distance = find_length(attributes, "PhysicalSizeZ"),
                          .interval = g_ascii_strtod(find(attributes, "TimeIncrement", "0"), NULL) *
                                      tsl_seconds_in(find(attributes, "TimeIncrementUnit", "s"))};
    if ((double)axes->n_channels * (double)axes->depth * (double)axes->n_volumes !=
            (double)parser->n_pages ||
        !g_regex_match_simple("^XY(ZCT|ZTC|CZT|CTZ|TCZ|TZC)$", order, 0, 0))
        return;
    memcpy(parser->order, order + 2, sizeof parser->order);
    axes->pages = g_new(size_t, parser->n_pages);
    map_planes(parser, 0, 0, parser->n_pages);
}

static void take_tiff_data(Parser *parser, Attributes attributes)
{
    const size_t page = find_count(attributes, "IFD", NO_PAGE);
    size_t place = 0;

    for (size_t a = strlen(parser->order); a-- > 0;) {
        const char name[] = {'F', 'i', 'r', 's', 't', parser->order[a], '\0'};

        place = place * tsl_tiff_axes_length(&parser->axes, parser->order[a]) +
                find_count(attributes, name, 0);
    }
    if (page != NO_PAGE)
        map_planes(parser, place, page, find_count(attributes, "PlaneCount", 1));
}

static void on_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                       const char **names, const char **values, void *data,
                       G_GNUC_UNUSED GError **error)
{
    Parser *parser = data;
    const Attributes attributes = {names, values};
    const char *name = strchr(element, ':') ? strchr(element, ':') + 1 : element;

    if (g_str_equal(name, "Pixels") && parser->n_images++ == 0)
        take_pixels(parser, attributes);
    else if (g_str_equal(name, "Channel") && parser->n_images == 1 && parser->n_samples == 1)
        g_ptr_array_add(parser->axes.names, g_strdup(find(attributes, "Name", NULL)));
    else if (g_str_equal(name, "TiffData") && parser->n_images == 1 && parser->axes.pages)
        take_tiff_data(parser, attributes);
}

bool tsl_ome_read(const char *description, size_t n_samples, size_t n_pages, TslTiffAxes *axes)
{
    static const GMarkupParser callbacks = {on_element};
    Parser parser = {.n_samples = MAX(n_samples, 1), .n_pages = n_pages};

    if (!strstr(description, "openmicroscopy.org"))
        return false;

    g_autofree char *text = g_utf8_make_valid(description, -1);
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&callbacks, 0, &parser, NULL);

    g_markup_parse_context_parse(context, text, -1, NULL);
    if (parser.n_images > 0)
        *axes = parser.axes;
    return parser.n_images > 0;
}

static void append_number(GString *text, const char *name, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (value > 0) {
        tsl_format_digits(value, DBL_DIG - 3, digits);
        g_string_append_printf(text, " %s=\"%s\"", name, digits);
    }
}

void tsl_ome_write(TIFF *tiff, const TslDataset *dataset, const GPtrArray *channels,
                   TslElement element)
{
    static const char *const types[] = {[TSL_ELEMENT_UINT8] = "uint8",
                                        [TSL_ELEMENT_FLOAT] = "float",
                                        [TSL_ELEMENT_DOUBLE] = "double"};
    const TslGrid grid = dataset->grid;
    const TslPixelSize pixel =
        dataset->pixel_size.unit == TSL_PIXEL_METRES ? dataset->pixel_size : (TslPixelSize){0};
    const size_t n_slices = tsl_grid_count_slices(grid);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(
        text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"
        "<OME xmlns=\"http://www.openmicroscopy.org/Schemas/OME/2016-06\" Creator=\"Teasel\">"
        "<Image ID=\"Image:0\"><Pixels ID=\"Pixels:0\" DimensionOrder=\"XYCZT\" Type=\"%s\" "
        "SizeX=\"%zu\" SizeY=\"%zu\" SizeC=\"%u\" SizeZ=\"%zu\" SizeT=\"%zu\"",
        types[element], grid.width, tsl_grid_slice(grid).height, channels->len,
        tsl_grid_depth(grid), n_slices / tsl_grid_depth(grid));
    append_number(text, "PhysicalSizeX", pixel.width / TSL_MICROMETRE);
    append_number(text, "PhysicalSizeY", pixel.height / TSL_MICROMETRE);
    append_number(text, "PhysicalSizeZ", grid.slices.spacing * pixel.width / TSL_MICROMETRE);
    append_number(text, "TimeIncrement", grid.slices.interval);
    g_string_append_c(text, '>');
    for (size_t i = 0; i < channels->len; i++) {
        g_autofree char *name =
            g_markup_escape_text(((const TslChannel *)channels->pdata[i])->name, -1);

        g_string_append_printf(
            text, "<Channel ID=\"Channel:0:%zu\" SamplesPerPixel=\"1\" Name=\"%s\"/>", i, name);
    }
    g_string_append_printf(text, "<TiffData IFD=\"0\" PlaneCount=\"%zu\"/></Pixels></Image></OME>",
                           n_slices * channels->len);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, text->str);
}
