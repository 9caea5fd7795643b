#include "plot/scene/tsl-probe.h"

static double average(TslProbe probe, TslGrid grid, const float *values)
{
    double sum = 0;
    size_t count = 0;

    for (size_t y = 0; y < probe.height; y++) {
        const float *line = values + probe.site + y * grid.width;
        for (size_t x = 0; x < probe.width; x++) {
            sum += isnan(line[x]) ? 0 : (double)line[x];
            count += isnan(line[x]) ? 0 : 1;
        }
    }
    return count > 0 ? sum / (double)count : (double)NAN;
}

TslProbeValues tsl_probe_measure(const TslScene *scene)
{
    const TslResult *result = tsl_scene_result(scene);
    const TslDataset *dataset = tsl_result_corrected(result);
    TslProbeValues values = {0};

    for (size_t row = 0; row < dataset->n_data; row++)
        values.channels[row] =
            dataset->data[row]->origin +
            average(scene->view.probe, dataset->grid, dataset->data[row]->values);
    for (size_t source = 0; source < result->estimate->n_sources; source++)
        values.sources[source] =
            tsl_scene_has_sources(scene)
                ? average(scene->view.probe, dataset->grid, result->sources[source].values)
                : (double)NAN;
    return values;
}
