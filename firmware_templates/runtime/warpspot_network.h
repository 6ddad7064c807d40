/* A network of bytes, and a linear model of 16-bit features. */
#ifndef WARPSPOT_NETWORK_H
#define WARPSPOT_NETWORK_H

#include "warpspot.h"

/* Inputs are read four at a time, so a row of weights is padded with zeros, and so much must be
 * readable. Sums stay below 2^30 + 2048 * 255 * 127. */
typedef struct {
    const int8_t *weights; /* [units][4 * quads] */
    const int32_t *biases; /* [units] */
    uint16_t quads;
    uint16_t units;
    uint8_t gain;    /* a unit gives its sum >> (8 - gain) */
    uint8_t reach;   /* steps from the oldest copy of its inputs to the newest */
    uint8_t spacing; /* steps from one copy to the next */
} warpspot_layer_t;

/* Fills in `outputs` for the last layer, and `hidden` where that is null. */
WARPSPOT_API void warpspot_layer(const warpspot_layer_t *layer, const uint8_t *inputs,
                                 uint8_t *hidden, int16_t *outputs);

/* `hidden` has room for the units of all layers but the last, and three more. */
WARPSPOT_API void warpspot_network(const warpspot_layer_t *layers, uint8_t layer_count,
                                   const uint8_t *inputs, uint8_t *hidden, int16_t *outputs);

/* The features are the high bytes in `high`, and the low bytes in `low`. */
WARPSPOT_API void warpspot_linear(const warpspot_layer_t *layer, const uint8_t *high,
                                  const uint8_t *low, int32_t *scores);

#endif
