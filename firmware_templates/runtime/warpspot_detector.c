#include "warpspot_detector.h"

#include <string.h>

#define MODEL(field) WARPSPOT_READ(uint8_t, detector->model->field)
#define TABLE(type, field) WARPSPOT_READ_POINTER(type, detector->model->field)
#define FRACTION 7

/* The first step fills the memory, as if the sensor had always lain so. */
static void settle(warpspot_detector_t *detector) {
    const uint8_t channels = MODEL(channel_count);
    int16_t *tap = detector->taps;
    for (uint8_t channel = 0; channel < channels; channel++) {
        const uint8_t level = detector->levels[channels + channel] = detector->levels[channel];
        for (uint8_t left = MODEL(tap_count); left; left--) {
            *tap++ = (int16_t)(level << FRACTION);
        }
    }
    detector->still = MODEL(patience);
}

/* Moves the levels into the taps, which are the network's inputs. */
static void remember(const warpspot_detector_t *detector) {
    const uint8_t *level = detector->levels;
    uint8_t *input = detector->signals;
    int16_t *tap = detector->taps;
    for (uint8_t channels = MODEL(channel_count); channels; channels--) {
        const uint8_t *shifts = TABLE(uint8_t, shifts);
        int16_t before = (int16_t)(*level++ << FRACTION);
        for (uint8_t left = MODEL(tap_count); left; left--) {
            uint8_t shift;
            WARPSPOT_READ_NEXT(shift, shifts);
            const int16_t own = *tap, moved = (int16_t)(own + ((before - own) >> shift));
            *tap++ = moved;
            *input++ = (uint8_t)(moved >> FRACTION);
            before = own;
        }
    }
}

static void run_network(warpspot_detector_t *detector) {
    const warpspot_layer_t *layer = TABLE(warpspot_layer_t, layers);
    uint8_t *oldest = detector->history;
    for (uint8_t left = MODEL(layer_count); --left;) {
        const uint16_t units = WARPSPOT_READ(uint16_t, layer->units);
        uint8_t *newest = oldest + WARPSPOT_READ(uint8_t, layer[1].reach) * units;
        memmove(oldest, oldest + units, (size_t)(newest - oldest));
        warpspot_layer(layer++, detector->signals, newest, 0);
        for (uint8_t *past = newest; !detector->has_history && past != oldest;) {
            past--; /* at first, the past is like the present */
            *past = past[units];
        }
        const uint16_t stride = (uint16_t)(WARPSPOT_READ(uint8_t, layer->spacing) * units);
        for (uint8_t *input = detector->signals;; input += units, oldest += stride) {
            memmove(input, oldest, units);
            if (oldest == newest) {
                break;
            }
        }
        oldest += units;
    }
    warpspot_layer(layer, detector->signals, 0, detector->decoder.outputs);
    detector->has_history = true;
}

static bool is_awake(warpspot_detector_t *detector) {
    const uint8_t channels = MODEL(channel_count), calm = MODEL(calm);
    uint8_t *levels = detector->levels, *rest = levels + channels;
    bool moved = false;
    for (uint8_t channel = 0; channel < channels; channel++) {
        const int change = levels[channel] - rest[channel];
        moved = moved || change > calm || change < -calm;
    }
    for (uint8_t channel = 0; moved && channel < channels; channel++) {
        rest[channel] = levels[channel];
    }
    detector->still = moved ? 0 : (uint8_t)(detector->still + (detector->still < MODEL(patience)));
    return detector->still < MODEL(patience);
}

WARPSPOT_OUT_OF_LINE bool step(warpspot_detector_t *detector, warpspot_event_t *event) {
    const uint8_t lookahead = MODEL(lookahead);
    if (!detector->steps) {
        settle(detector);
    }
    remember(detector);
    const bool awake = is_awake(detector);
    detector->decoder.outputs[0] = detector->decoder.top = 0;
    if (awake) {
        run_network(detector);
        warpspot_decoder_weigh(&detector->decoder, &detector->model->rules);
    }
    detector->steps = (uint8_t)(detector->steps + (detector->steps <= lookahead));
    const bool running = awake && detector->steps > lookahead && detector->repeats <= lookahead;
    warpspot_decoder_t *decoder = &detector->decoder;
    if (!warpspot_decoder_update(decoder, &detector->model->rules, running, event)) {
        return false;
    }
    const uint8_t decimation = MODEL(decimation);
    const uint32_t named_end = detector->samples - detector->phase +
                               (uint32_t)((int32_t)(detector->repeats - lookahead) * decimation);
    event->end = named_end - (uint32_t)decoder->waited * decimation;
    event->start = event->end - (uint32_t)decoder->length * decimation;
    event->reported = detector->samples - 1;
    return true;
}

bool warpspot_detector_update(warpspot_detector_t *detector, const int16_t *sample,
                              warpspot_event_t *event) {
    warpspot_accumulate(detector->sums, sample, MODEL(channel_count));
    detector->samples++;
    if (++detector->phase < MODEL(decimation)) {
        return false;
    }
    detector->phase = 0;
    WARPSPOT_READ_FUNCTION(warpspot_front_end_t, detector->model->front_end)(
        detector->sums, detector->levels, !detector->steps);
    return step(detector, event);
}

bool warpspot_detector_finish(warpspot_detector_t *detector, warpspot_event_t *event) {
    while (detector->steps && detector->repeats < MODEL(lookahead) + MODEL(rules.window)) {
        detector->repeats++;
        if (step(detector, event)) {
            return true;
        }
    }
    return false;
}
