#include "model/tsl-observation.h"

#include "core/tsl-buffer.h"

TslObservation *tsl_observation_new(TslDataset *dataset)
{
    TslObservation *observation = g_atomic_rc_box_new0(TslObservation);

    observation->corrected = tsl_dataset_ref(dataset);
    observation->channels = g_new0(TslChannelFlaws, dataset->n_data);
    return observation;
}

TslObservation *tsl_observation_ref(TslObservation *observation)
{
    return observation ? g_atomic_rc_box_acquire(observation) : NULL;
}

static void observation_clear(gpointer data)
{
    TslObservation *observation = data;

    for (size_t row = 0; row < observation->corrected->n_data; row++) {
        tsl_buffer_free(observation->channels[row].flags);
        tsl_buffer_free(observation->channels[row].offset);
    }
    g_free(observation->channels);
    tsl_dataset_unref(observation->corrected);
}

void tsl_observation_unref(TslObservation *observation)
{
    g_atomic_rc_box_release_full(observation, observation_clear);
}
