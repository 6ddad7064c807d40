#include "warpspot_network.h"

#define MOST_QUADS 64 /* whose products fit a warpspot_products_t */

/* Nearly all of the time goes here. */
WARPSPOT_INLINE int32_t dot(const int8_t *weights, const uint8_t *inputs, uint8_t quads) {
    warpspot_products_t sum = 0;
    WARPSPOT_MULTIPLY_ADD(sum, weights, inputs, quads);
    return sum;
}

static int32_t long_dot(const int8_t *weights, const uint8_t *inputs, uint16_t quads) {
    int32_t sum = 0;
    for (; quads > MOST_QUADS; quads -= MOST_QUADS) {
        sum += dot(weights, inputs, MOST_QUADS);
        weights += 4 * MOST_QUADS;
        inputs += 4 * MOST_QUADS;
    }
    return sum + dot(weights, inputs, (uint8_t)quads);
}

void warpspot_layer(const warpspot_layer_t *layer, const uint8_t *inputs, uint8_t *hidden,
                    int16_t *outputs) {
    const int8_t *weights = WARPSPOT_READ_POINTER(int8_t, layer->weights);
    const int32_t *bias = WARPSPOT_READ_POINTER(int32_t, layer->biases);
    const uint16_t quads = WARPSPOT_READ(uint16_t, layer->quads);
    const uint8_t gain = WARPSPOT_READ(uint8_t, layer->gain);
    const uint16_t highest = (uint16_t)(0xFFFFu >> gain);
    for (uint16_t left = WARPSPOT_READ(uint16_t, layer->units); left; left--, bias++) {
        const int32_t sum = long_dot(weights, inputs, quads) + WARPSPOT_READ(int32_t, *bias);
        weights += 4 * quads;
        if (outputs) {
            *outputs++ = (int16_t)warpspot_clamp(sum >> (8 - gain), INT16_MIN, INT16_MAX);
        } else { /* AVR shifts by whole bytes for free */
            *hidden++ =
                (uint8_t)((uint16_t)((uint16_t)warpspot_clamp(sum, 0, highest) << gain) >> 8);
        }
    }
}

void warpspot_network(const warpspot_layer_t *layers, uint8_t layer_count, const uint8_t *inputs,
                      uint8_t *hidden, int16_t *outputs) {
    for (; layer_count; layer_count--, layers++) {
        warpspot_layer(layers, inputs, hidden, layer_count > 1 ? 0 : outputs);
        inputs = hidden;
        hidden += WARPSPOT_READ(uint16_t, layers->units);
    }
}

void warpspot_linear(const warpspot_layer_t *layer, const uint8_t *high, const uint8_t *low,
                     int32_t *scores) {
    const int8_t *weights = WARPSPOT_READ_POINTER(int8_t, layer->weights);
    const int32_t *bias = WARPSPOT_READ_POINTER(int32_t, layer->biases);
    const uint8_t quads = (uint8_t)WARPSPOT_READ(uint16_t, layer->quads);
    for (uint16_t left = WARPSPOT_READ(uint16_t, layer->units); left; left--, bias++) {
        const int32_t fine = dot(weights, low, quads) >> 8;
        *scores++ = fine + dot(weights, high, quads) + WARPSPOT_READ(int32_t, *bias);
        weights += 4 * quads;
    }
}
