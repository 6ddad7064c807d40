#include "warpspot_decimator.h"

static uint8_t square_root(uint16_t value) {
    uint8_t root = 0;
    for (uint8_t bit = 128; bit; bit >>= 1) {
        const uint8_t trial = root | bit;
        root = (uint16_t)trial * trial <= value ? trial : root;
    }
    return root;
}

void warpspot_roots(const warpspot_scaling_t *scalings, int32_t *sums, uint8_t *levels,
                    uint8_t channels, uint8_t baseline) {
    for (int32_t *mean = sums + channels; channels; channels--, scalings++, mean++) {
        *mean += (16 * *sums - *mean) >> baseline;
        const uint16_t scaled = (uint16_t)(warpspot_scale(scalings, *sums - (*mean >> 4)) >> 16);
        const bool above = scaled > 32768u;
        const uint8_t root =
            square_root((uint16_t)(above ? scaled - 32768u : 32768u - scaled) >> 1);
        *levels++ = (uint8_t)(above ? 128 + root : 128 - root);
        *sums++ = 0;
    }
}
