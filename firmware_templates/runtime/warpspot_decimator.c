#include "warpspot_decimator.h"

void warpspot_levels(const warpspot_scaling_t *scalings, int32_t *sums, uint8_t *levels,
                     uint8_t channels) {
    for (; channels; channels--, scalings++) {
        *levels++ = (uint8_t)(warpspot_scale(scalings, *sums) >> 24);
        *sums++ = 0;
    }
}
