/* Sums of counts become levels, and levels become a symbol. */
#ifndef WARPSPOT_QUANTIZER_H
#define WARPSPOT_QUANTIZER_H

#include "warpspot_port.h"

typedef struct {
    int32_t low;   /* the sum of counts that gives level 0 */
    int32_t high;  /* a larger sum gives no higher level */
    uint32_t gain; /* levels per 2^24 counts; (high - low) * gain < 2^32 */
} warpspot_scaling_t;

typedef struct {
    const uint8_t *channels; /* [channel_count] */
    const uint8_t *points;   /* [point_count][channel_count], in levels */
    uint8_t channel_count;
    uint8_t point_count;
} warpspot_quantizer_t;

WARPSPOT_API uint8_t warpspot_level(const warpspot_scaling_t *scaling, int32_t sum);

/* The nearest point; ties go to the lowest index. `scratch` has room for channel_count levels. */
WARPSPOT_API uint8_t warpspot_quantize(const warpspot_quantizer_t *quantizer, const uint8_t *levels,
                                       uint8_t *scratch);

#endif
