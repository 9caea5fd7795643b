/* A process that saves or exports is killed on the way into each of its system calls in turn, which
 * are all the moments at which the files can differ. Each file must then be the earlier or the new
 * one, whole. */
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/tsl-parallel.h"
#include "export/tsl-export-result.h"
#include "project/tsl-project.h"
#include "tsl-problems.h"
#include "tsl-scratch.h"

typedef struct Job Job;

struct Job {
    const char *name;
    bool (*write)(const Job *job, TslResult *result, const char *folder);
    TslFormat format;
    TslKind kind;
    const char *files[4];
};

static bool save_project(const Job *job, TslResult *result, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, job->files[0], NULL);
    g_autoptr(TslProject) project = tsl_project_new();

    project->request.example = "shapes";
    project->result = tsl_result_ref(result);
    return tsl_project_save(project, path, NULL, NULL);
}

static bool export_values(const Job *job, TslResult *result, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, job->files[0], NULL);

    return tsl_export_dataset(result->dataset, job->format, path, NULL, NULL);
}

static bool export_folder(const Job *job, TslResult *result, const char *folder)
{
    g_autoptr(TslFolder) results = tsl_folder_open(folder, true, NULL, NULL);

    return tsl_export_result(result, &(TslExportRequest){.format = job->format}, results, NULL,
                             NULL);
}

static const Job jobs[] = {
    {"project", save_project, .files = {"work.teasel"}},
    {"npy", export_values, TSL_FORMAT_NPY, .files = {"a.npy"}},
    {"csv", export_values, TSL_FORMAT_CSV, .files = {"a.csv"}},
    {"edf", export_values, TSL_FORMAT_EDF, .files = {"a.edf"}},
    {"wav", export_values, TSL_FORMAT_WAV, .files = {"a.wav"}},
    {"tiff", export_values, TSL_FORMAT_TIFF, TSL_KIND_IMAGE, {"a.tif"}},
    {"folder", export_folder, TSL_FORMAT_NPY, .files = {"sources.npy", "labels.npy", "mixing.npy"}},
    {"pictures", export_folder, TSL_FORMAT_PNG, TSL_KIND_IMAGE, {"source-1.png", "labels-2.png"}},
};

static TslResult *solve(const Job *job, unsigned seed)
{
    const TslGrid grid = job->kind == TSL_KIND_IMAGE ? TSL_IMAGE(40, 40) : TSL_SIGNAL(1200);
    const TslProblem problem = {grid, 2, 2, 2, 1, 20, seed};
    g_autoptr(TslDataset) dataset = tsl_test_dataset(problem);
    TslSettings settings = tsl_test_settings(problem);

    dataset->rate = job->kind == TSL_KIND_IMAGE ? 0 : 100;
    settings.max_iterations = settings.n_threads = 1;
    return tsl_test_solve(dataset, &settings);
}

/* NULL where the file is not there. */
static GBytes *load(const char *folder, const char *name)
{
    g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);

    return g_file_load_bytes(file, NULL, NULL, NULL);
}

/* Returns false where the job ended before that call. */
static bool kill_at(size_t call, const Job *job, TslResult *result, const char *folder)
{
    const pid_t child = fork();
    int status = 0;

    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        kill(getpid(), SIGSTOP);
        _exit(job->write(job, result, folder) ? 0 : 1);
    }
    g_assert_cmpint(waitpid(child, &status, WUNTRACED), ==, child);
    /* The child stops on its way into a call, and on its way out. */
    for (size_t stop = 0; stop <= 2 * call && WIFSTOPPED(status); stop++) {
        g_assert_cmpint(ptrace(PTRACE_SYSCALL, child, NULL, NULL), ==, 0);
        g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    }
    if (!WIFSTOPPED(status)) {
        g_assert_cmpint(status, ==, 0);
        return false;
    }
    kill(child, SIGKILL);
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    return true;
}

/* How many of the files are new. The others must be the earlier ones. */
static size_t count_new(const Job *job, const char *folder)
{
    size_t n_new = 0;

    for (const char *const *name = job->files; *name; name++) {
        g_autoptr(GBytes) found = load(folder, *name);
        g_autoptr(GBytes) earlier = load(tsl_scratch_path("earlier"), *name);
        g_autoptr(GBytes) new = load(tsl_scratch_path("new"), *name);

        g_assert_nonnull(found);
        g_assert_false(g_bytes_equal(earlier, new));
        g_assert_true(g_bytes_equal(found, earlier) || g_bytes_equal(found, new));
        n_new += (size_t)g_bytes_equal(found, new);
    }
    return n_new;
}

static const char *write_in(const char *name, const Job *job, TslResult *result)
{
    g_assert_cmpint(g_mkdir_with_parents(tsl_scratch_path(name), 0700), ==, 0);
    g_assert_true(job->write(job, result, tsl_scratch_path(name)));
    return tsl_scratch_path(name);
}

static void test_kill(const void *data)
{
    const Job *job = data;
    g_autoptr(TslResult) earlier = solve(job, 1);
    g_autoptr(TslResult) new = solve(job, 2);
    size_t n_spared = 0;

    write_in("earlier", job, earlier);
    write_in("new", job, new);
    for (size_t call = 0;; call++) {
        g_autofree char *name = g_strdup_printf("%zu", call);
        const char *folder = write_in(name, job, earlier);

        if (!kill_at(call, job, new, folder)) {
            g_assert_cmpuint(count_new(job, folder), ==, g_strv_length((GStrv)job->files));
            break;
        }
        n_spared += count_new(job, folder) == 0;
    }
    g_test_message("%zu kills came before any file was replaced", n_spared);
    g_assert_cmpuint(n_spared, >=, 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    tsl_parallel_set_threads(1); /* OpenMP's other threads would not survive a fork */
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autofree char *path = g_strconcat("/kill/", jobs[i].name, NULL);

        g_test_add_data_func(path, &jobs[i], test_kill);
    }
    return g_test_run();
}
