#include "plot/scene/tsl-first-view.h"

#include "plot/scene/tsl-fold.h"
#include "plot/scene/tsl-rows.h"
#include "plot/scene/tsl-stains.h"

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

TslSubject tsl_scene_subject(const TslScene *scene)
{
    if (tsl_scene_prior(scene).has_full_covariance)
        return TSL_SUBJECT_SEGMENTS;
    if (tsl_scene_is_stained(scene))
        return TSL_SUBJECT_STAINS;
    return tsl_scene_prior(scene).law == TSL_LAW_NON_NEGATIVE ? TSL_SUBJECT_AMOUNTS
                                                              : TSL_SUBJECT_SOURCES;
}

void tsl_scene_suit_subject(TslScene *scene)
{
    const TslSubject subject = tsl_scene_subject(scene);
    const TslRowId row = subject == TSL_SUBJECT_SEGMENTS ? TSL_ROW_LABELS : TSL_ROW_COMPOSITE;
    TslView *view = &scene->view;

    if (tsl_scene_dataset(scene)->grid.kind != TSL_KIND_IMAGE || tsl_scene_dataset(scene)->truth)
        return;
    view->has_solo = tsl_row_is_shown(scene, row) && tsl_row(row)->count(scene) > 0;
    view->solo = (TslPlaneId){row, 0};
    for (size_t source = 0; source < TSL_MOST_STAINS; source++)
        view->display.sources[source].map =
            subject == TSL_SUBJECT_STAINS ? TSL_MAP_TINT : TSL_MAP_GREY;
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
    tsl_scene_suit_subject(scene);
}
