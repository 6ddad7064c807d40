#include "replay.h"

#include "hal.h"
#include "protocol.h"

#define SUMMARY_SIZE 10

static void put_step(const recogniser_t *state, frame_t *reply) {
    for (uint8_t channel = 0; channel < SAMPLE_CHANNELS; channel++) {
        frame_put_u8(reply, state->levels[channel]);
    }
    const uint8_t *symbols = warpspot_symbols(&state->recogniser, state->recogniser.now);
    for (uint8_t quantizer = 0; quantizer < RECOGNISER_QUANTIZERS; quantizer++) {
        frame_put_u8(reply, symbols[quantizer]);
    }
    for (uint8_t spotter = 0; spotter < RECOGNISER_SPOTTERS; spotter++) {
        frame_put_u16(reply, (uint16_t)state->spotters[spotter].score);
    }
}

void replay_samples(recogniser_t *state, const uint8_t *bytes, uint8_t count, frame_t *reply) {
    frame_t summary = *reply; /* written last, in front of the steps */
    reply->size = (uint16_t)(reply->size + SUMMARY_SIZE);

    uint32_t total_cycles = 0, most_cycles = 0;
    uint8_t taken = 0, steps = 0;
    warpspot_event_t event;
    bool spotted = false;
    for (; taken < count && !spotted; taken++) {
        int16_t sample[SAMPLE_CHANNELS];
        for (uint8_t channel = 0; channel < SAMPLE_CHANNELS; channel++, bytes += 2) {
            sample[channel] = (int16_t)frame_get_u16(bytes);
        }
        hal_stopwatch_start();
        spotted = RECOGNISER_UPDATE(state, sample, &event);
        const uint32_t cycles = hal_stopwatch_stop();
        total_cycles += cycles;
        most_cycles = cycles > most_cycles ? cycles : most_cycles;
        if (state->recogniser.phase == 0) {
            put_step(state, reply);
            steps++;
        }
    }
    if (spotted) {
        protocol_put_event(reply, &event);
    }
    frame_put_u8(&summary, taken);
    frame_put_u8(&summary, steps);
    frame_put_u32(&summary, total_cycles);
    frame_put_u32(&summary, most_cycles);
}

void replay_finish(recogniser_t *state, frame_t *reply) {
    warpspot_event_t event;
    if (RECOGNISER_FINISH(state, &event)) {
        protocol_put_event(reply, &event);
    }
}
