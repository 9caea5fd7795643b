#include "project/tsl-room-json.h"

#include "rooms/tsl-paths.h"

void tsl_room_summarise(TslCodec *writer, const TslResult *result)
{
    const TslRoom *room = result->estimate->room;

    if (!room)
        return;
    tsl_codec_begin_object(writer, "room");
    tsl_json_add_count(writer->builder, "frame", room->frame);
    tsl_json_add_text(writer->builder, "reference", result->dataset->data[room->reference]->name);
    tsl_codec_begin_array(writer, "sources", room->n_sources);
    for (size_t j = 0; j < room->n_sources; j++) {
        double delays[TSL_MAX_CHANNELS];
        double levels[TSL_MAX_CHANNELS];

        for (size_t row = 0; row < room->n_channels; row++) {
            const TslPath path = tsl_room_path(room, row, j);

            delays[row] = path.delay;
            levels[row] = path.level;
        }
        tsl_codec_begin_object(writer, NULL);
        tsl_codec_reals(writer, "delays", delays, room->n_channels, 1);
        tsl_codec_reals(writer, "levels", levels, room->n_channels, 1);
        tsl_codec_end_object(writer);
    }
    tsl_codec_end_array(writer);
    tsl_codec_end_object(writer);
}

void tsl_room_encode(TslCodec *writer, const TslRoom *room, GArray *blocks)
{
    if (!room)
        return;

    const TslBlock block = {room->mixing,
                            tsl_room_size(room->n_channels, room->n_sources, room->frame), true};

    tsl_codec_begin_object(writer, "room");
    tsl_json_add_count(writer->builder, "frame", room->frame);
    tsl_json_add_count(writer->builder, "reference", room->reference);
    tsl_codec_end_object(writer);
    g_array_append_val(blocks, block);
}

void tsl_room_decode(TslCodec *reader, TslContainer *container, TslResult *result)
{
    TslEstimate *estimate = result->estimate;
    size_t frame = 0;
    size_t reference = 0;

    if (!result->plan->prior.is_convolutive || estimate->step.is_start)
        return;
    tsl_codec_begin_object(reader, "room");
    tsl_codec_count(reader, "frame", &frame, TSL_MAX_ROOM_FRAME);
    tsl_codec_count(reader, "reference", &reference, estimate->n_channels - 1);
    tsl_codec_end_object(reader);

    const size_t size = tsl_room_size(estimate->n_channels, estimate->n_sources, frame);
    if (reader->fault || frame == 0 || frame % 4 != 0 || size > container->n_left ||
        estimate->n_sources > TSL_MAX_MICROPHONES ||
        result->dataset->grid.kind != TSL_KIND_SIGNAL) {
        tsl_codec_fail(reader, "room");
        return;
    }
    estimate->room = tsl_room_new(estimate->n_channels, estimate->n_sources, frame);
    estimate->room->reference = reference;
    tsl_container_take(container, estimate->room->mixing, size, true);
}
