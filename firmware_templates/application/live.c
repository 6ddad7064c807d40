#include "live.h"

#include "hal.h"
#include "on_gesture.h"
#include "protocol.h"
#include "sensor.h"
#include "text.h"

#if HAS_SENSOR

#define LARGEST_FRAME (FRAME_HEADER + PROTOCOL_EVENT_SIZE + 2 * SAMPLE_CHANNELS + FRAME_CHECKSUM)

static bool running, in_frames, reported, held;
static bool started; /* the sensor has been set up since it last failed */
static sensor_status_t reported_status;
static uint16_t ticks_to_wait, ticks_lit;
static uint8_t sequence;
static uint32_t overruns, sensor_errors;

static void send_sample(const recogniser_t *state, const int16_t *sample) {
    uint8_t bytes[LARGEST_FRAME];
    frame_t frame = {bytes, 0};
    frame_begin(&frame, KIND_SAMPLE, sequence++);
    frame_put_u16(&frame, (uint16_t)state->recogniser.samples);
    frame_put_u8(&frame, state->recogniser.phase);
    for (uint8_t channel = 0; channel < SAMPLE_CHANNELS; channel++) {
        frame_put_u16(&frame, (uint16_t)sample[channel]);
    }
    frame_send(&frame);
}

static void announce(const warpspot_event_t *event) {
    char label[RECOGNISER_TEXT_SIZE];
    RECOGNISER_LABEL(event->label, label);
    hal_led(true);
    ticks_lit = 2 * SAMPLES_IN_100_MS;
    if (in_frames) {
        uint8_t bytes[LARGEST_FRAME];
        frame_t frame = {bytes, 0};
        frame_begin(&frame, KIND_EVENT, sequence++);
        protocol_put_event(&frame, event);
        frame_send(&frame);
    } else {
        text_event(event, label);
    }
    on_gesture(event, label);
}

static void send_byte(uint8_t kind, uint8_t value) {
    uint8_t bytes[FRAME_HEADER + 1 + FRAME_CHECKSUM];
    frame_t frame = {bytes, 0};
    frame_begin(&frame, kind, sequence++);
    frame_put_u8(&frame, value);
    frame_send(&frame);
}

static void watch_button(recogniser_t *state) {
    if (HAS_BUTTON && hal_button() != held) {
        held = !held;
        RECOGNISER_PRESS(state, held);
        if (in_frames) {
            send_byte(KIND_BUTTON, held);
        }
    }
}

static void report(sensor_status_t status) {
    if (reported && status == reported_status) {
        return;
    }
    reported = true;
    reported_status = status;
    if (in_frames) {
        send_byte(KIND_SENSOR, (uint8_t)status);
    } else {
        text_sensor(status);
    }
}

static void start_sensor(recogniser_t *state) {
    const sensor_status_t status = sensor_start();
    started = status == SENSOR_OK;
    sensor_errors += !started;
    ticks_to_wait = SAMPLES_IN_100_MS;
    RECOGNISER_INIT(state); /* what came before an outage is another stream */
    held = false;
    report(status);
}

static void take_sample(recogniser_t *state) {
    int16_t sample[SAMPLE_CHANNELS];
    warpspot_event_t event;
    const sensor_status_t status = sensor_read(sample);
    if (status != SENSOR_OK) {
        started = false;
        sensor_errors++;
        while (RECOGNISER_FINISH(state, &event)) {
            announce(&event);
        }
        report(status);
        return;
    }
    watch_button(state);
    if (in_frames) {
        send_sample(state, sample);
    }
    if (RECOGNISER_UPDATE(state, sample, &event)) {
        announce(&event);
    }
}

bool live_start(bool framed) {
    running = true;
    in_frames = framed;
    started = false;
    reported = false;
    ticks_to_wait = 0;
    sequence = 0;
    hal_pace(true);
    return true;
}

void live_stop(void) {
    running = false;
    hal_pace(false);
    hal_led(false);
}

void live_poll(recogniser_t *state) {
    const uint16_t ticks = running ? hal_ticks() : 0;
    if (ticks == 0) {
        return;
    }
    if (ticks_lit && --ticks_lit == 0) {
        hal_led(false);
    }
    if (ticks_to_wait) {
        ticks_to_wait--;
    } else if (!started) {
        start_sensor(state);
    } else {
        /* Missed samples are not made up, but they are numbered, so that times stay true. */
        overruns += ticks - 1u;
        state->recogniser.samples += ticks - 1u;
        take_sample(state);
    }
}

void live_put_status(frame_t *reply) {
    frame_put_u32(reply, overruns);
    frame_put_u32(reply, sensor_errors);
    frame_put_u8(reply, (uint8_t)reported_status);
}

bool live_put_description(frame_t *reply) {
    static const uint8_t description[] WARPSPOT_FLASH = {SAMPLE_DESCRIPTION};
    for (uint8_t index = 0; index < sizeof description; index++) {
        frame_put_u8(reply, WARPSPOT_READ(uint8_t, description[index]));
    }
    return true;
}

#else

bool live_put_description(frame_t *reply) {
    (void)reply;
    return false;
}

bool live_start(bool framed) {
    (void)framed;
    return false;
}

void live_stop(void) {
    hal_pace(false);
}

void live_poll(recogniser_t *state) {
    (void)state;
}

void live_put_status(frame_t *reply) {
    frame_put_u32(reply, 0);
    frame_put_u32(reply, 0);
    frame_put_u8(reply, SENSOR_MISSING);
}

#endif
