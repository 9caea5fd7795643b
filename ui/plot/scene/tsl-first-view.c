#include "plot/scene/tsl-first-view.h"

#include "plot/scene/tsl-fold.h"

#define RECORDING_SECONDS 10.0
#define SOUND_SECONDS 30.0
#define READABLE_SAMPLES 2500.0
#define LABEL_TRANSPARENCY 0.4

static double count_readable_samples(const TslDataset *dataset)
{
    if (tsl_is_audible(dataset))
        return SOUND_SECONDS * dataset->rate;
    return fmax(RECORDING_SECONDS * dataset->rate, dataset->rate >= 100 ? 0 : READABLE_SAMPLES);
}

void tsl_scene_choose_first_view(TslScene *scene)
{
    const TslDataset *dataset = tsl_scene_dataset(scene);
    TslView *view = &scene->view;

    /* A made-up mixture is there to be seen whole, beside its truth. */
    if (dataset->truth)
        return;
    /* The results get the room. A sound's variances are its spectrograms, and stay. */
    if (!tsl_is_audible(dataset))
        tsl_view_show_row(view, TSL_ROW_VARIANCES, false);
    if (dataset->grid.kind == TSL_KIND_SIGNAL) {
        /* Behind dozens of thin lanes, bands of classes hide the traces. */
        if (tsl_channels_can_fold(dataset))
            tsl_view_show_row(view, TSL_ROW_LABELS, false);
        view->zoom = fmax((double)dataset->grid.width / count_readable_samples(dataset), 1);
        view->centre.x = 0.5 / view->zoom;
        return;
    }
    /* Neighbouring bands would put every column on one line. */
    if (tsl_channels_can_fold(dataset)) {
        view->scatter_channels[0] = tsl_false_colour_band(dataset, TSL_PRIMARY_BLUE);
        view->scatter_channels[1] = tsl_false_colour_band(dataset, TSL_PRIMARY_GREEN);
    }
    view->display.label_transparency = LABEL_TRANSPARENCY;
    view->has_solo =
        tsl_row_is_shown(scene, TSL_ROW_COMPOSITE) && tsl_row(TSL_ROW_COMPOSITE)->count(scene) > 0;
    view->solo = (TslPlaneId){TSL_ROW_COMPOSITE, 0};
}
