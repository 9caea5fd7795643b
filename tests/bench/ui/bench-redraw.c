/* The pictures of 16 megapixels after a change of the view, in a window of 1920 by 1080. Nothing is
 * kept from one frame to the next. Fails where the first frame takes longer than one at 60 Hz. */
#include "plot/pictures/tsl-pictures.h"
#include "run/tsl-replay.h"
#include "tsl-bench-inputs.h"
#include "tsl-bench.h"

#define GOAL (1.0 / 60)
#define SIDE ((size_t)4096)
#define N_SLICES 4
#define CENTRE ((TslRect){0, 0, 1390, 930})

typedef struct {
    const TslScene *scene;
    bool is_first; /* or else the fine frame that follows once the view is at rest */
} Frame;

static void draw(void *data)
{
    const Frame *frame = data;
    const TslTheme theme = tsl_theme_default(false);
    g_autoptr(TslCanvas) canvas = tsl_canvas_new_image(CENTRE.width, CENTRE.height, 1, &theme);

    canvas->is_draft = true;
    canvas->is_hurried = frame->is_first;
    tsl_pictures_draw(canvas, frame->scene, CENTRE);
}

static bool time_view(const char *name, const TslScene *scene)
{
    const double first = tsl_bench_time(draw, &(Frame){scene, true});

    tsl_bench_report(name, "first frame", first, 0);
    tsl_bench_report(name, "fine frame", tsl_bench_time(draw, &(Frame){scene, false}), 0);
    return first <= GOAL;
}

static TslScene *separate(size_t n_slices)
{
    g_autoptr(TslDataset) dataset = tsl_bench_image(SIDE);
    TslSettings settings = tsl_settings_default();

    dataset->grid = tsl_grid_stack((TslGrid){TSL_KIND_IMAGE, SIDE / n_slices, SIDE}, n_slices, 1);
    settings.n_sources = 3;
    settings.estimator = TSL_ESTIMATOR_FASTICA;

    g_autoptr(TslReplay) replay = tsl_replay_start(dataset, &settings, NULL, NULL);
    g_autoptr(TslSnapshot) snapshot = tsl_replay_seek(replay, SIZE_MAX);
    TslScene *scene = tsl_scene_new(snapshot);

    scene->view.has_solo = true;
    scene->view.solo = (TslPlaneId){TSL_ROW_SOURCES, 0};
    scene->view.display.sources[0] = (TslTone){0.1, -0.2, TSL_CURVE_ASINH, .map = TSL_MAP_HEAT};
    tsl_view_show_row(&scene->view, TSL_ROW_COMPOSITE, true);
    tsl_view_show_row(&scene->view, TSL_ROW_TRUTH, false);
    return scene;
}

int main(void)
{
    TslScene *scene = separate(1);
    bool is_quick = time_view("contrast", scene);

    scene->view.solo.row = TSL_ROW_COMPOSITE;
    is_quick &= time_view("composite", scene);
    scene->view.has_solo = false;
    is_quick &= time_view("contrast, all seven tiles", scene);
    tsl_scene_free(scene);

    scene = separate(N_SLICES);
    scene->view.slice = 1;
    is_quick &= time_view("slice", scene);
    tsl_scene_free(scene);
    return is_quick ? 0 : 1;
}
