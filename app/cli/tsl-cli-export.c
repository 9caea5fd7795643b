#include "tsl-cli-export.h"

#include <glib/gi18n.h>

#include "formats/tsl-write.h"
#include "tsl-cli.h"

typedef struct {
    const TslResult *result;
    const char *folder;
    GCancellable *cancellable;
} Job;

typedef enum {
    PART_SOURCES,
    PART_LABELS,
} Part;

typedef bool PartWriter(const Job *job, Part part, GError **error);

struct TslExportFormat {
    const char *name;
    PartWriter *write_sources;
    PartWriter *write_labels;
    bool (*write_mixing)(const Job *job, GError **error);
};

static const struct {
    const char *all, *one; /* the stems of a file for all sources, and of one for each */
    TslElement element;
} parts[] = {
    [PART_SOURCES] = {"sources", "source", TSL_ELEMENT_FLOAT},
    [PART_LABELS] = {"labels", "labels", TSL_ELEMENT_UINT8},
};

bool tsl_export_owns_name(const char *name)
{
    return g_str_equal(name, TSL_SUMMARY_NAME) ||
           g_regex_match_simple("^((sources|labels|mixing)\\.(npy|csv)|"
                                "source-\\d+\\.(png|wav)|labels-\\d+\\.png)\\z",
                                name, G_REGEX_RAW, 0);
}

static const void *get_plane(const Job *job, Part part, size_t source)
{
    const TslSource *planes = &job->result->sources[source];

    return part == PART_SOURCES ? (const void *)planes->values : planes->labels;
}

static char *make_path(const Job *job, const char *stem, const char *suffix)
{
    return g_strdup_printf("%s" G_DIR_SEPARATOR_S "%s.%s", job->folder, stem, suffix);
}

static char *name_plane(Part part, size_t source)
{
    return g_strdup_printf("%s-%zu", parts[part].one, source + 1);
}

static char *make_plane_path(const Job *job, Part part, size_t source, const char *suffix)
{
    g_autofree char *stem = name_plane(part, source);

    return make_path(job, stem, suffix);
}

static bool write_part_npy(const Job *job, Part part, GError **error)
{
    g_autofree char *path = make_path(job, parts[part].all, "npy");
    const void *planes[TSL_MAX_SOURCES];
    const TslStack stack = {parts[part].element, job->result->dataset->grid,
                            job->result->estimate->n_sources, planes};

    for (size_t i = 0; i < stack.n_planes; i++)
        planes[i] = get_plane(job, part, i);
    return tsl_write_npy(path, &stack, job->cancellable, error);
}

static bool write_mixing_npy(const Job *job, GError **error)
{
    const TslEstimate *estimate = job->result->estimate;
    g_autofree char *path = make_path(job, "mixing", "npy");
    const void *rows[TSL_MAX_CHANNELS];
    const TslStack stack = {
        TSL_ELEMENT_DOUBLE, {TSL_KIND_SIGNAL, 1, estimate->n_sources}, estimate->n_channels, rows};

    for (size_t i = 0; i < estimate->n_channels; i++)
        rows[i] = estimate->mixing + i * estimate->n_sources;
    return tsl_write_npy(path, &stack, job->cancellable, error);
}

static bool write_part_png(const Job *job, Part part, GError **error)
{
    const TslGrid grid = job->result->dataset->grid;

    for (size_t i = 0; i < job->result->estimate->n_sources; i++) {
        g_autofree char *path = make_plane_path(job, part, i, "png");
        const void *plane = get_plane(job, part, i);

        if (part == PART_SOURCES
                ? !tsl_write_png_values(path, grid, plane, job->cancellable, error)
                : !tsl_write_png_labels(path, grid, plane, job->cancellable, error))
            return false;
    }
    return true;
}

static bool write_sources_wav(const Job *job, Part part, GError **error)
{
    const TslDataset *dataset = job->result->dataset;

    for (size_t i = 0; i < job->result->estimate->n_sources; i++) {
        g_autofree char *path = make_plane_path(job, part, i, "wav");

        if (!tsl_write_wav(path, get_plane(job, part, i), dataset->grid.width, dataset->rate,
                           job->cancellable, error))
            return false;
    }
    return true;
}

/* The input's own axis, if it has one. Where the rate is known, `times` gets seconds from the
 * first sample instead: they keep their digits in a recording of any length. */
static bool find_axis(const TslDataset *dataset, TslColumn *column, double **times)
{
    if (dataset->rate > 0) {
        *times = g_new(double, dataset->grid.width);
        for (size_t i = 0; i < dataset->grid.width; i++)
            (*times)[i] = (double)i / dataset->rate;
        *column = (TslColumn){.name = "time (s)", .element = TSL_ELEMENT_DOUBLE, .values = *times};
        return true;
    }
    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = g_ptr_array_index(dataset->channels, i);

        if (channel->role == TSL_ROLE_AXIS) {
            *column = (TslColumn){channel->name, TSL_ELEMENT_FLOAT, channel->values,
                                  .origin = channel->origin};
            return true;
        }
    }
    return false;
}

static bool write_part_csv(const Job *job, Part part, GError **error)
{
    const TslDataset *dataset = job->result->dataset;
    g_autofree char *path = make_path(job, parts[part].all, "csv");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *times = NULL;
    TslColumn columns[1 + TSL_MAX_SOURCES];
    size_t n_columns = find_axis(dataset, &columns[0], &times) ? 1 : 0;

    for (size_t i = 0; i < job->result->estimate->n_sources; i++) {
        g_ptr_array_add(names, name_plane(part, i));
        columns[n_columns++] = (TslColumn){.name = names->pdata[i],
                                           .element = parts[part].element,
                                           .values = get_plane(job, part, i)};
    }
    return tsl_write_csv(path, columns, n_columns, tsl_grid_sites(dataset->grid), job->cancellable,
                         error);
}

static bool write_mixing_csv(const Job *job, GError **error)
{
    const size_t n_channels = job->result->estimate->n_channels;
    const size_t n_sources = job->result->estimate->n_sources;
    g_autofree char *path = make_path(job, "mixing", "csv");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *by_column = g_new(double, (n_channels * n_sources));
    const char *channel_names[TSL_MAX_CHANNELS];
    TslColumn columns[1 + TSL_MAX_SOURCES] = {{.name = "channel", .texts = channel_names}};

    for (size_t row = 0; row < n_channels; row++)
        channel_names[row] = job->result->dataset->data[row]->name;
    for (size_t i = 0; i < n_sources; i++) {
        double *weights = by_column + i * n_channels;

        for (size_t row = 0; row < n_channels; row++)
            weights[row] = job->result->estimate->mixing[row * n_sources + i];
        g_ptr_array_add(names, name_plane(PART_SOURCES, i));
        columns[1 + i] =
            (TslColumn){.name = names->pdata[i], .element = TSL_ELEMENT_DOUBLE, .values = weights};
    }
    return tsl_write_csv(path, columns, 1 + n_sources, n_channels, job->cancellable, error);
}

enum {
    FORMAT_NPY,
    FORMAT_PNG,
    FORMAT_CSV,
    FORMAT_WAV,
};

static const TslExportFormat formats[] = {
    [FORMAT_NPY] = {"npy", write_part_npy, write_part_npy, write_mixing_npy},
    [FORMAT_PNG] = {"png", write_part_png, write_part_png, write_mixing_csv},
    [FORMAT_CSV] = {"csv", write_part_csv, write_part_csv, write_mixing_csv},
    [FORMAT_WAV] = {"wav", write_sources_wav, write_part_npy, write_mixing_csv},
};

GStrv tsl_export_format_names(void)
{
    GStrv names = g_new0(char *, G_N_ELEMENTS(formats) + 1);

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        names[i] = g_strdup(formats[i].name);
    return names;
}

const TslExportFormat *tsl_export_format_get(size_t index)
{
    return &formats[index];
}

const TslExportFormat *tsl_export_format_default(const TslDataset *dataset, const char *path)
{
    if (g_str_has_suffix(path, ".npy"))
        return &formats[FORMAT_NPY];
    if (dataset->grid.kind == TSL_KIND_IMAGE)
        return &formats[FORMAT_PNG];
    return &formats[dataset->is_sound ? FORMAT_WAV : FORMAT_CSV];
}

bool tsl_export_check(const TslExportFormat *format, const TslDataset *dataset, GError **error)
{
    if (format == &formats[FORMAT_PNG] && dataset->grid.kind != TSL_KIND_IMAGE)
        return tsl_cli_misuse(error, _("--format png is for images, but %s holds signals."),
                              dataset->name);
    if (format == &formats[FORMAT_WAV] && (dataset->rate < 1 || dataset->rate > G_MAXINT / 8))
        return tsl_cli_misuse(error, _("--format wav needs a sample rate, but %s has none to fit."),
                              dataset->name);
    return true;
}

bool tsl_export(const TslExportFormat *format, const TslResult *result, const char *folder,
                GCancellable *cancellable, GError **error)
{
    const Job job = {result, folder, cancellable};
    bool has_labels = true;

    for (size_t i = 0; i < result->estimate->n_sources; i++)
        has_labels = has_labels && result->sources[i].labels;
    return format->write_sources(&job, PART_SOURCES, error) &&
           (!has_labels || format->write_labels(&job, PART_LABELS, error)) &&
           format->write_mixing(&job, error);
}
