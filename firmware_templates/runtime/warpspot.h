/* What all recognisers share. None has a heap, globals, floats or I/O.
 * Programs call one through the header that is generated for their model. */
#ifndef WARPSPOT_H
#define WARPSPOT_H

#include "warpspot_port.h"

#define WARPSPOT_RUNTIME_VERSION 2

/* Times count samples from 0 and wrap at 2^32. */
typedef struct {
    uint32_t start;
    uint32_t end; /* exclusive */
    uint32_t reported;
    int16_t score;
    uint8_t label;
} warpspot_event_t;

static inline int32_t warpspot_clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* Writes the low `size` bytes of a value, little-endian, and gives the place after them. */
static inline uint8_t *warpspot_put(uint8_t *bytes, int32_t value, uint8_t size) {
    for (; size; size--, value >>= 8) {
        *bytes++ = (uint8_t)value;
    }
    return bytes;
}

#endif
