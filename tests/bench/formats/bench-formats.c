/* Every reader and every writer of values, on a small and a large input. Files stay in the page
 * cache, so the times are the processor's and not the disk's. Arguments pick cases by name. */
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "tsl-bench.h"
#include "tsl-foreign.h"

typedef struct {
    const char *name;
    TslGrid grid;
    size_t n_channels;
} Input;

typedef struct {
    const char *name;
    const char *file_name;
    TslKind kind;
    TslFormat format;
    TslForeignWriter *make; /* where Teasel only reads this kind of file */
} Case;

typedef struct {
    TslDataset *dataset;
    TslFormat format;
    const char *path;
} Job;

static const Input inputs[] = {
    {"256 x 256 x 3", {TSL_KIND_IMAGE, 256, 256}, 3},
    {"2048 x 2048 x 3", {TSL_KIND_IMAGE, 2048, 2048}, 3},
    {"2500 x 8", {TSL_KIND_SIGNAL, 1, 2500}, 8},
    {"500,000 x 8", {TSL_KIND_SIGNAL, 1, 500000}, 8},
};

static const Case cases[] = {
    {"NPY", "a.npy", TSL_KIND_IMAGE, .format = TSL_FORMAT_NPY},
    {"NPY, doubles by pixel", "a.npy", TSL_KIND_IMAGE, .make = tsl_foreign_npy},
    {"PNG", "a.png", TSL_KIND_IMAGE, .format = TSL_FORMAT_PNG},
    {"JPEG", "a.jpg", TSL_KIND_IMAGE, .make = tsl_foreign_jpeg},
    {"TIFF", "a.tif", TSL_KIND_IMAGE, .format = TSL_FORMAT_TIFF},
    {"ENVI", "a.bil", TSL_KIND_IMAGE, .make = tsl_foreign_envi},
#ifdef TSL_HAVE_FITS
    {"FITS", "a.fits", TSL_KIND_IMAGE, .make = tsl_foreign_fits},
#endif
#ifdef TSL_HAVE_MAT
    {"MAT", "a.mat", TSL_KIND_SIGNAL, .make = tsl_foreign_mat},
#endif
    {"CSV", "a.csv", TSL_KIND_SIGNAL, .format = TSL_FORMAT_CSV},
    {"EDF", "a.edf", TSL_KIND_SIGNAL, .format = TSL_FORMAT_EDF},
    {"WAV", "a.wav", TSL_KIND_SIGNAL, .format = TSL_FORMAT_WAV},
    {"FLAC", "a.flac", TSL_KIND_SIGNAL, .make = tsl_foreign_flac},
};

/* Waves and noise from 0 to 255, with all the digits of a float. */
static TslDataset *make_dataset(const Input *input)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TslDataset *dataset = tsl_dataset_new("waves", input->grid);
    const bool is_image = input->grid.kind == TSL_KIND_IMAGE;

    dataset->rate = is_image ? 0 : 250;
    for (size_t i = 0; i < input->n_channels; i++) {
        TslChannel *channel = tsl_dataset_add_channel(dataset, "wave", NULL, TSL_ROLE_DATA, NULL);

        channel->white = is_image ? UINT8_MAX : 0;
        channel->primary = is_image ? (TslPrimary)(TSL_PRIMARY_RED + i) : TSL_PRIMARY_NONE;
        for (size_t site = 0; site < channel->length; site++)
            channel->values[site] = 120 + 100 * sinf((float)(site % 4099) / (float)(20 + i)) +
                                    (float)g_rand_double_range(random, 0, 8);
    }
    tsl_dataset_seal(dataset);
    return dataset;
}

static void write_file(void *data)
{
    const Job *job = data;

    g_unlink(job->path);
    g_assert_true(tsl_export_dataset(job->dataset, job->format, job->path, NULL, NULL));
}

static void read_file(void *data)
{
    const Job *job = data;
    g_autoptr(TslDataset) dataset = tsl_must_read(job->path, NULL);

    g_assert_cmpuint(dataset->n_data, ==, job->dataset->n_data);
}

static void seal(void *data)
{
    tsl_dataset_seal(((Job *)data)->dataset);
}

static void report(const char *verb, const char *name, const Input *input, TslBenchFunc work,
                   Job *job)
{
    g_autofree char *title = g_strjoin(" ", verb, name, NULL);

    tsl_bench_report(title, input->name, tsl_bench_time(work, job),
                     input->n_channels * tsl_grid_sites(input->grid));
}

static void empty_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_unlink(file);
    }
}

static void time_case(const Case *row, const Input *input, TslDataset *dataset, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, row->file_name, NULL);
    Job job = {dataset, row->format, path};

    if (row->make)
        row->make(path, dataset);
    else
        report("Write", row->name, input, write_file, &job);
    report("Read", row->name, input, read_file, &job);
    empty_folder(folder);
}

int main(int argc, char **argv)
{
    g_autofree char *folder = g_dir_make_tmp("teasel-bench-XXXXXX", NULL);

    for (const Input *input = inputs; input < inputs + G_N_ELEMENTS(inputs); input++) {
        g_autoptr(TslDataset) dataset = make_dataset(input);

        report("Seal", NULL, input, seal, &(Job){.dataset = dataset});
        for (const Case *row = cases; row < cases + G_N_ELEMENTS(cases); row++)
            if (row->kind == input->grid.kind &&
                (argc == 1 || g_strv_contains((const char **)argv + 1, row->name)))
                time_case(row, input, dataset, folder);
    }
    return g_rmdir(folder);
}
