/* Settles conflicts between spots, so that one motion gives one event. */
#ifndef WARPSPOT_ARBITER_H
#define WARPSPOT_ARBITER_H

#include "warpspot_spotter.h"

typedef struct {
    warpspot_spot_t held;
    uint16_t announced_age; /* steps since the last event's end; stops at INT16_MAX */
    uint8_t held_steps;
    bool holding;
} warpspot_arbiter_t;

WARPSPOT_API void warpspot_arbiter_init(warpspot_arbiter_t *arbiter);

/* Call once per step, before the other two. */
WARPSPOT_API void warpspot_arbiter_age(warpspot_arbiter_t *arbiter);

/* True if the offer is a later gesture, which releases the held spot into `released`. */
WARPSPOT_API bool warpspot_arbiter_offer(warpspot_arbiter_t *arbiter, const warpspot_spot_t *offer,
                                         warpspot_spot_t *released);

/* True if a spot has been held for `hold` steps. */
WARPSPOT_API bool warpspot_arbiter_release(warpspot_arbiter_t *arbiter, uint8_t hold,
                                           warpspot_spot_t *released);

#endif
