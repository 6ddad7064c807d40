/* A few samples become a step, with a level from 0 to 255 per channel. */
#ifndef WARPSPOT_DECIMATOR_H
#define WARPSPOT_DECIMATOR_H

#include "warpspot.h"

typedef struct {
    int32_t low;   /* the sum of counts that gives level 0 */
    int32_t high;  /* a larger sum gives no higher level */
    uint32_t gain; /* levels per 2^24 counts; (high - low) * gain < 2^32 */
} warpspot_scaling_t;

/* Each sum stays within 255 * 2^15 of zero. */
static inline void warpspot_accumulate(int32_t *sums, const int16_t *sample, uint8_t channels) {
    for (; channels; channels--) {
        *sums++ += *sample++;
    }
}

static inline uint32_t warpspot_scale(const warpspot_scaling_t *scaling, int32_t sum) {
    const int32_t low = WARPSPOT_READ(int32_t, scaling->low);
    sum = warpspot_clamp(sum, low, WARPSPOT_READ(int32_t, scaling->high));
    return (uint32_t)(sum - low) * WARPSPOT_READ(uint32_t, scaling->gain);
}

/* Ends a step, and zeroes the sums. */
WARPSPOT_API void warpspot_levels(const warpspot_scaling_t *scalings, int32_t *sums,
                                  uint8_t *levels, uint8_t channels);

/* The same, but a level is 128 and the signed square root of a sum less its running mean. The
 * means follow the sums, in sixteenths, and move 2^-baseline of the way. */
WARPSPOT_API void warpspot_roots(const warpspot_scaling_t *scalings, int32_t *sums, uint8_t *levels,
                                 uint8_t channels, uint8_t baseline);

#endif
