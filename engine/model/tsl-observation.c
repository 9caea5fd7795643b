#include "model/tsl-observation.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-buffer.h"

const char *const tsl_warp_step_details[TSL_N_WARP_STEPS] = {
    [TSL_WARP_GIVEN] = N_("the pictures are out of register"),
    [TSL_WARP_GUESSED] = N_("their edges are matched"),
    [TSL_WARP_FOUND] = N_("they are registered to a fraction of a pixel"),
};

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
        tsl_buffer_free(observation->channels[row].detail);
    }
    g_free(observation->channels);
    g_free(observation->white);
    g_clear_pointer(&observation->densities, tsl_dataset_unref);
    tsl_dataset_unref(observation->corrected);
}

void tsl_observation_unref(TslObservation *observation)
{
    g_atomic_rc_box_release_full(observation, observation_clear);
}
