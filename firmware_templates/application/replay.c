#include "replay.h"

#include "hal.h"
#include "protocol.h"

#define SUMMARY_SIZE 10

typedef struct {
    uint32_t total_cycles, most_cycles;
    uint8_t taken, rows;
    bool spotted;
    warpspot_event_t event;
} batch_t;

/* Without a sample, the stream ends. */
static void take(recogniser_t *state, const int16_t *sample, batch_t *batch, frame_t *reply) {
    hal_stopwatch_start();
    batch->spotted = sample ? RECOGNISER_UPDATE(state, sample, &batch->event)
                            : RECOGNISER_FINISH(state, &batch->event);
    const uint32_t cycles = hal_stopwatch_stop();
    batch->total_cycles += cycles;
    batch->most_cycles = cycles > batch->most_cycles ? cycles : batch->most_cycles;
    if (ROW_PER_EVENT ? batch->spotted : sample && state->recogniser.phase == 0) {
        reply->size =
            (uint16_t)(RECOGNISER_TRACE(state, reply->bytes + reply->size) - reply->bytes);
        batch->rows++;
    }
}

void replay_samples(recogniser_t *state, const uint8_t *bytes, uint8_t count, frame_t *reply) {
    frame_t summary = *reply; /* written last, in front of the rows */
    reply->size = (uint16_t)(reply->size + SUMMARY_SIZE);

    batch_t batch = {0};
    if (!bytes) {
        take(state, 0, &batch, reply);
    }
    for (; batch.taken < count && !batch.spotted; batch.taken++) {
        int16_t sample[SAMPLE_CHANNELS];
        for (uint8_t channel = 0; channel < SAMPLE_CHANNELS; channel++, bytes += 2) {
            sample[channel] = (int16_t)frame_get_u16(bytes);
        }
        take(state, sample, &batch, reply);
    }
    if (batch.spotted) {
        protocol_put_event(reply, &batch.event);
    }
    frame_put_u8(&summary, batch.taken);
    frame_put_u8(&summary, batch.rows);
    frame_put_u32(&summary, batch.total_cycles);
    frame_put_u32(&summary, batch.most_cycles);
}
