#include "export/tsl-export-result.h"

#include <math.h>
#include <string.h>

#include "export/tsl-export-classes.h"
#include "formats/tsl-each.h"
#include "formats/tsl-write.h"
#include "model/tsl-copy.h"
#include "rebuild/tsl-ink.h"
#include "rebuild/tsl-rebuild.h"
#include "settings/tsl-prior.h"

typedef struct {
    const TslResult *result;
    TslFormat format;
    const char *folder;
    GCancellable *cancellable;
    const char *const *names;
    const TslClassChoice *const *classes;
} Job;

typedef bool PartWriter(const Job *job, TslPart part, GError **error);

static const void *get_plane(const Job *job, TslPart part, size_t source)
{
    return tsl_source_part(&job->result->sources[source], part);
}

static bool holds_floats(TslPart part)
{
    return tsl_part_info(part)->element == TSL_ELEMENT_FLOAT;
}

static bool is_time_frequency(const Job *job, TslPart part)
{
    return job->result->hop > 0 && tsl_part_info(part)->is_hidden;
}

/* Sources that share their labels have one map between them. NPY and CSV keep a plane or a column
 * for each source all the same, since programs index them by source. */
static size_t count_planes(const Job *job, TslPart part)
{
    const size_t n_sources = job->result->estimate->n_sources;

    if (holds_floats(part) || job->format == TSL_FORMAT_CSV ||
        !tsl_prior_parts(&job->result->settings).shares_labels)
        return n_sources;
    return 1;
}

/* The stem of a file for all the sources. */
static const char *name_part(TslPart part)
{
    return part == TSL_PART_VALUES ? "sources" : tsl_part_info(part)->name;
}

static char *make_path(const Job *job, const char *stem, const char *suffix)
{
    return g_strdup_printf("%s" G_DIR_SEPARATOR_S "%s.%s", job->folder, stem, suffix);
}

static char *number_plane(TslPart part, size_t source)
{
    return g_strdup_printf("%s-%zu", part == TSL_PART_VALUES ? "source" : name_part(part),
                           source + 1);
}

const char *tsl_source_name(const TslResult *result, const char *given, size_t source)
{
    const TslSpectra *spectra = result->dataset->spectra;

    if (given && *given)
        return given;
    return spectra && source < spectra->n_columns ? spectra->names[source] : NULL;
}

static char *name_plane(const Job *job, TslPart part, size_t source)
{
    const char *name = tsl_source_name(job->result, job->names ? job->names[source] : NULL, source);

    return name ? g_strdup(name) : number_plane(part, source);
}

/* Takes `dataset`, which is NULL where making it has failed. */
static bool write_dataset(const Job *job, const char *stem, TslDataset *dataset, GError **error)
{
    if (!dataset)
        return false;
    g_autofree char *path = make_path(job, stem, tsl_format_suffix(job->format, dataset));
    const bool good = tsl_export_dataset(dataset, job->format, path, job->cancellable, error);
    tsl_dataset_unref(dataset);
    return good;
}

/* The planes as channels, with the input's axes, triggers, events and place. */
static TslDataset *make_part_dataset(const Job *job, TslPart part, GError **error)
{
    const TslDataset *input = job->result->dataset;
    const size_t n_planes = count_planes(job, part);
    g_autoptr(TslDataset) dataset = tsl_dataset_new_like(input);

    g_clear_pointer(&dataset->edf_file, g_bytes_unref);
    for (size_t i = 0; i < input->channels->len; i++)
        if (tsl_dataset_channel(input, i)->role == TSL_ROLE_AXIS ||
            (job->format == TSL_FORMAT_EDF && tsl_edf_takes_trigger(tsl_dataset_channel(input, i))))
            tsl_dataset_share_channel(dataset, tsl_dataset_channel(input, i));
    for (size_t i = 0; i < n_planes; i++) {
        g_autofree char *name = n_planes < job->result->estimate->n_sources
                                    ? g_strdup(name_part(part))
                                    : name_plane(job, part, i);
        const void *plane = get_plane(job, part, i);
        TslChannel *channel = tsl_dataset_add_channel(dataset, name, NULL, TSL_ROLE_DATA, error);

        if (!channel || g_cancellable_set_error_if_cancelled(job->cancellable, error))
            return NULL;
        channel->holds_bytes = !holds_floats(part);
        if (holds_floats(part))
            memcpy(channel->values, plane, channel->length * sizeof(float));
        else
            for (size_t site = 0; site < channel->length; site++)
                channel->values[site] = ((const uint8_t *)plane)[site];
    }
    tsl_dataset_seal(dataset);
    return g_steal_pointer(&dataset);
}

static bool write_part_together(const Job *job, TslPart part, GError **error)
{
    return write_dataset(job, name_part(part), make_part_dataset(job, part, error), error);
}

static bool write_part_npy(const Job *job, TslPart part, GError **error)
{
    const bool is_apart = is_time_frequency(job, part);
    g_autofree char *stem = g_strconcat(name_part(part), is_apart ? "-time-frequency" : "", NULL);
    g_autofree char *path = make_path(job, stem, "npy");
    const void *planes[TSL_MAX_SOURCES];
    const TslStack stack = {tsl_part_info(part)->element,
                            is_apart ? job->result->hidden_grid : job->result->dataset->grid,
                            job->result->estimate->n_sources, planes,
                            job->result->dataset->is_bottom_up};

    for (size_t i = 0; i < stack.n_planes; i++)
        planes[i] = get_plane(job, part, i);
    return tsl_write_npy(path, &stack, job->cancellable, error);
}

static bool write_labels(const Job *job, const char *path, size_t source, const uint8_t *labels,
                         GError **error)
{
    TslRgb palette[TSL_MAX_CLASSES];

    for (size_t k = 0; k < TSL_MAX_CLASSES; k++)
        palette[k] =
            job->classes ? tsl_class_choice_colour(job->classes[source], k) : tsl_class_colour(k);
    return tsl_write_png(
        path, &(TslPng){job->result->dataset->grid, .labels = labels, .palette = palette},
        job->cancellable, error);
}

typedef struct {
    const Job *job;
    TslPart part;
} Planes;

static bool write_plane(const void *data, size_t source, GError **error)
{
    const Job *job = ((const Planes *)data)->job;
    const TslPart part = ((const Planes *)data)->part;
    const TslDataset *dataset = job->result->dataset;
    const bool is_sound = job->format == TSL_FORMAT_WAV;
    g_autofree char *stem = number_plane(part, source);
    g_autofree char *path = make_path(job, stem, is_sound ? "wav" : "png");
    const void *plane = get_plane(job, part, source);

    if (is_sound)
        return tsl_write_wav(path, plane, dataset->grid.width, dataset->rate, job->cancellable,
                             error);
    if (holds_floats(part))
        return tsl_write_png_values(path, dataset->grid, plane, job->cancellable, error);
    return write_labels(job, path, source, plane, error);
}

/* A picture or a sound for each source, to look at or listen to. */
static bool write_part_apart(const Job *job, TslPart part, GError **error)
{
    return tsl_do_each(write_plane, &(Planes){job, part}, count_planes(job, part), 0, error);
}

static bool write_mixing_table(const Job *job, const char *path, GError **error)
{
    const TslResult *result = job->result;
    const TslDataset *dataset = result->dataset;
    const size_t n_sources = result->estimate->n_sources;
    const char *unit = dataset->wavelength_unit;
    g_autofree char *heading =
        unit ? g_strdup_printf("wavelength [%s]", unit) : g_strdup("wavelength");
    g_autoptr(GPtrArray) source_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *by_column = g_new(double, (dataset->n_data * n_sources));
    const char *names[TSL_MAX_CHANNELS];
    const char *units[TSL_MAX_CHANNELS];
    double wavelengths[TSL_MAX_CHANNELS];
    TslColumn columns[3 + TSL_MAX_SOURCES] = {{.name = "channel", .texts = names}};
    size_t n_columns = 1;
    bool has_wavelengths = false;
    bool has_units = false;

    for (size_t row = 0; row < dataset->n_data; row++) {
        const TslChannel *channel = dataset->data[row];

        names[row] = channel->name;
        units[row] = channel->unit;
        wavelengths[row] = channel->wavelength != 0 ? channel->wavelength : (double)NAN;
        has_wavelengths |= channel->wavelength != 0;
        has_units |= *channel->unit != '\0';
    }
    if (has_wavelengths)
        columns[n_columns++] = (TslColumn){heading, TSL_ELEMENT_DOUBLE, .values = wavelengths};
    if (has_units)
        columns[n_columns++] = (TslColumn){.name = "unit", .texts = units};
    for (size_t i = 0; i < n_sources; i++) {
        double *weights = by_column + i * dataset->n_data;

        for (size_t row = 0; row < dataset->n_data; row++)
            weights[row] = result->estimate->mixing[row * n_sources + i];
        g_ptr_array_add(source_names, name_plane(job, TSL_PART_VALUES, i));
        columns[n_columns++] =
            (TslColumn){source_names->pdata[i], TSL_ELEMENT_DOUBLE, .values = weights};
    }
    return tsl_write_csv(path, columns, n_columns, dataset->n_data, job->cancellable, error);
}

static bool write_mixing(const Job *job, GError **error)
{
    const TslEstimate *estimate = job->result->estimate;
    g_autofree char *path = make_path(job, "mixing", job->format == TSL_FORMAT_NPY ? "npy" : "csv");
    const void *rows[TSL_MAX_CHANNELS];
    const TslStack stack = {
        TSL_ELEMENT_DOUBLE, {TSL_KIND_SIGNAL, 1, estimate->n_sources}, estimate->n_channels, rows};

    if (job->format != TSL_FORMAT_NPY)
        return write_mixing_table(job, path, error);
    for (size_t i = 0; i < estimate->n_channels; i++)
        rows[i] = estimate->mixing + i * estimate->n_sources;
    return tsl_write_npy(path, &stack, job->cancellable, error);
}

bool tsl_export_mixing(const TslResult *result, const char *const *names, const char *path,
                       GCancellable *cancellable, GError **error)
{
    return write_mixing_table(&(Job){result, .cancellable = cancellable, .names = names}, path,
                              error);
}

/* NULL for a part that the format has no room for. A result has an uncertainty only where that was
 * asked for, so NPY then takes it. */
static PartWriter *choose_writer(const Job *job, TslPart part)
{
    PartWriter *spare =
        part == TSL_PART_DEVIATIONS || part == TSL_PART_ENTROPIES ? write_part_npy : NULL;

    if (job->format == TSL_FORMAT_NPY)
        return write_part_npy;
    if (is_time_frequency(job, part))
        return spare;
    switch (job->format) {
    case TSL_FORMAT_PNG:
        return write_part_apart;
    case TSL_FORMAT_WAV:
        return part == TSL_PART_VALUES ? write_part_apart : spare;
    case TSL_FORMAT_EDF:
        return holds_floats(part) ? write_part_together : spare;
    default:
        return write_part_together;
    }
}

static bool write_model(const Job *job, GError **error)
{
    static const TslPart parts[] = {TSL_PART_VALUES,    TSL_PART_DEVIATIONS, TSL_PART_LABELS,
                                    TSL_PART_ENTROPIES, TSL_PART_CONTOURS,   TSL_PART_VARIANCES};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        PartWriter *write = choose_writer(job, parts[i]);
        bool is_there = write != NULL;

        for (size_t source = 0; source < job->result->estimate->n_sources; source++)
            is_there = is_there && get_plane(job, parts[i], source);
        if (is_there && !write(job, parts[i], error))
            return false;
    }
    return job->result->estimate->room || write_mixing(job, error);
}

/* The picture as each stain alone would have made it. */
static bool write_stains(const Job *job, GError **error)
{
    const TslResult *result = job->result;
    bool good = true;

    if (job->format != TSL_FORMAT_PNG || !result->settings.takes_density ||
        result->dataset->data[0]->primary != TSL_PRIMARY_RED)
        return true;
    for (size_t j = 0; good && j < result->estimate->n_sources; j++) {
        g_autofree char *stem = g_strdup_printf("stain-%zu", j + 1);
        bool kept[TSL_MAX_SOURCES] = {false};

        kept[j] = true;
        good = write_dataset(job, stem, tsl_project_sources(result, kept, job->cancellable, error),
                             error);
    }
    return good;
}

static bool write_cleaned(const Job *job, const TslExportRequest *request, GError **error)
{
    g_autoptr(TslDataset) ink =
        request->inked ? tsl_ink_mask(job->result, request->inked, job->cancellable, error) : NULL;

    if (request->inked && !write_dataset(job, "ink", ink ? tsl_dataset_ref(ink) : NULL, error))
        return false;
    return write_dataset(
        job, "cleaned",
        tsl_clean_with_mask(job->result, request->removed, ink, job->cancellable, error), error);
}

bool tsl_export_result(const TslResult *result, const TslExportRequest *request, TslFolder *folder,
                       GCancellable *cancellable, GError **error)
{
    const Job job = {result,      request->format, tsl_folder_stage(folder),
                     cancellable, request->names,  request->classes};
    g_autofree char *classes_path = make_path(&job, "classes", "csv");
    g_autofree char *summary_path = make_path(&job, "summary", "json");

    Job shown = job;

    shown.result = request->shown ? request->shown : result;
    if (!tsl_format_check(job.format, result->dataset, error) || !write_model(&shown, error) ||
        !write_stains(&job, error))
        return false;
    if (job.classes && !tsl_export_classes(result, job.classes, classes_path, cancellable, error))
        return false;
    if ((request->removed || request->inked) && !write_cleaned(&job, request, error))
        return false;
    if (request->kept &&
        !write_dataset(&job, "kept", tsl_project_sources(result, request->kept, cancellable, error),
                       error))
        return false;
    if (request->with_residual &&
        !write_dataset(&job, "residual", tsl_residual(result, cancellable, error), error))
        return false;
    if (request->summary && !tsl_write_bytes(summary_path, request->summary,
                                             strlen(request->summary), cancellable, error))
        return false;
    return tsl_folder_publish(folder, error);
}
