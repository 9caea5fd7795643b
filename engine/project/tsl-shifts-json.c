#include "project/tsl-shifts-json.h"

void tsl_shifts_summarise(TslCodec *writer, const TslObservation *observation)
{
    if (!tsl_observation_has_warps(observation))
        return;
    tsl_codec_begin_array(writer, "shifts", observation->corrected->n_data);
    for (size_t row = 0; row < observation->corrected->n_data; row++) {
        const TslWarp warp = observation->channels[row].warps[TSL_WARP_FOUND];

        tsl_codec_begin_object(writer, NULL);
        tsl_json_add_real(writer->builder, "right", creal(warp.shift));
        tsl_json_add_real(writer->builder, "down", cimag(warp.shift));
        tsl_json_add_real(writer->builder, "degrees", tsl_warp_degrees(warp));
        tsl_json_add_real(writer->builder, "scale", tsl_warp_scale(warp));
        tsl_json_add_flag(writer->builder, "mirrored", warp.is_mirrored);
        tsl_codec_end_object(writer);
    }
    tsl_codec_end_array(writer);
}
