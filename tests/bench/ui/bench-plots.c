/* Every plot at the size that it has in the window, and every kind of figure. */
#include <glib/gstdio.h>

#include "examples/tsl-example.h"
#include "plot/charts/tsl-plots.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-figure-choices.h"
#include "plot/figure/tsl-row-export.h"
#include "plot/pictures/tsl-card.h"
#include "run/tsl-replay.h"
#include "tsl-bench-inputs.h"
#include "tsl-bench.h"

#define N_FRAMES 10

typedef struct {
    const char *input;
    const char *folder;
    TslScene *scene;
    TslPanel *panel;
    TslRect area;
    TslFigure figure;
    const TslExport *export;
    GStrv paths;
} Work;

static void draw_panel(void *data)
{
    const Work *work = data;
    g_autoptr(TslCanvas) canvas =
        tsl_canvas_new_image(work->area.width, work->area.height, 1, &work->figure.theme);

    canvas->is_draft = true;
    work->panel->draw(canvas, work->panel->data, work->area);
}

static void write_figure(void *data)
{
    const Work *work = data;
    g_autoptr(GError) error = NULL;

    tsl_figure_write_files(&work->figure, (const char *const *)work->paths, NULL, NULL, &error);
    g_assert_no_error(error);
}

static void write_row(void *data)
{
    const Work *work = data;
    g_autoptr(GError) error = NULL;

    tsl_export_write(work->export, work->scene, &work->figure.theme, 0, work->paths[0], NULL,
                     &error);
    g_assert_no_error(error);
}

static void time_plot(Work *work, const TslPlot *plot)
{
    g_autoptr(TslPanel) panel = tsl_scene_panel_new(work->scene, plot);
    g_autofree char *name = g_strconcat("plot ", plot->name, NULL);

    work->panel = panel;
    work->area = plot == &tsl_plot_pictures ? (TslRect){0, 0, 1300, 950}
                                            : (TslRect){0, 0, panel->width, panel->height};
    if (panel->height > 0)
        tsl_bench_report(name, work->input, tsl_bench_time(draw_panel, work), 0);
}

static void time_files(Work *work, const char *name, TslBenchFunc write, size_t n_files)
{
    g_auto(GStrv) paths = g_new0(char *, n_files + 1);

    for (size_t i = 0; i < n_files; i++)
        paths[i] = g_strdup_printf("%s/%zu", work->folder, i);
    work->paths = paths;
    tsl_bench_report(name, work->input, tsl_bench_time(write, work), 0);
    for (size_t i = 0; i < n_files; i++)
        g_remove(paths[i]);
}

static void time_exports(Work *work)
{
    static const char *const names[TSL_N_FIGURE_FORMATS] = {"figure png", "figure pdf",
                                                            "figure svg", "figure gif, with replay",
                                                            "figure frames, with replay"};
    const TslFigureChoices all = {.paper = tsl_papers[TSL_TWO_COLUMNS].paper, .panels = "all"};
    g_autoptr(TslPanel) sheet = tsl_figure_of_scene(&all, work->scene).sheet;

    work->figure.sheet = sheet;
    for (TslFigureFormat format = 0; format < TSL_N_FIGURE_FORMATS; format++) {
        work->figure.format = format;
        if (!tsl_figure_is_animated(&work->figure) || tsl_sheet_get_run(sheet))
            time_files(work, names[format], write_figure, tsl_figure_count_files(&work->figure));
    }
    for (size_t i = 0; i < tsl_export_count(); i++) {
        g_autofree char *name = g_strconcat("one picture of ", tsl_export_at(i)->name, NULL);

        work->export = tsl_export_at(i);
        if (tsl_export_applies(work->export, work->scene))
            time_files(work, name, write_row, 1);
    }
}

/* Takes the data set. */
static void time_input(const char *input, TslDataset *dataset, TslSettings settings,
                       const char *folder)
{

    g_autoptr(TslReplay) replay = tsl_replay_start(dataset, &settings, NULL, NULL);
    g_autoptr(TslSnapshot) snapshot = tsl_replay_seek(replay, SIZE_MAX);
    g_autoptr(TslScene) scene = tsl_scene_new(snapshot);
    Work work = {input, folder, scene,
                 .figure = {.theme = tsl_theme_default(false), .n_frames = N_FRAMES}};

    tsl_dataset_unref(dataset);
    time_plot(&work, &tsl_plot_pictures);
    time_plot(&work, &tsl_plot_glimpse);
    time_plot(&work, &tsl_plot_portrait);
    scene->view.pin.is_set = true;
    for (size_t i = 0; i < tsl_plot_count(); i++)
        time_plot(&work, tsl_plot_at(i));
    time_exports(&work);
}

static TslSettings briefly(TslPrior prior, TslEstimator estimator, int n_iterations)
{
    TslSettings settings = tsl_settings_default();

    settings.prior = prior;
    settings.estimator = estimator;
    settings.max_iterations = n_iterations;
    return settings;
}

int main(void)
{
    g_autofree char *folder = g_dir_make_tmp("teasel-XXXXXX", NULL);
    const TslExample *sound = tsl_example_find("trio", NULL);

    time_input("256 x 256 x 3", tsl_bench_image(256),
               briefly(TSL_PRIOR_CGM, TSL_ESTIMATOR_LAPLACE, 30), folder);
    time_input("4096 x 4096 x 3", tsl_bench_image(4096),
               briefly(TSL_PRIOR_CGM, TSL_ESTIMATOR_VB, 2), folder);
    time_input("5 s of stereo", tsl_example_dataset(sound, NULL), tsl_example_settings(sound),
               folder);
    time_input("1 min x 4, ar", tsl_bench_recording(4, 1),
               briefly(TSL_PRIOR_AR, TSL_ESTIMATOR_VB, 30), folder);
    time_input("1 h x 64", tsl_bench_recording(64, 60),
               briefly(TSL_PRIOR_STUDENT, TSL_ESTIMATOR_VB, 2), folder);
    g_rmdir(folder);
    return 0;
}
