#include "warpspot_arbiter.h"

/* Whether more than half of the spot lies before the end of an earlier one. */
static bool conflicts(const warpspot_spot_t *spot, uint16_t earlier_end_age) {
    return (uint16_t)(spot->start_age + spot->end_age) > 2u * earlier_end_age;
}

void warpspot_arbiter_init(warpspot_arbiter_t *arbiter) {
    arbiter->announced_age = INT16_MAX;
    arbiter->holding = false;
}

void warpspot_arbiter_age(warpspot_arbiter_t *arbiter) {
    if (arbiter->announced_age < INT16_MAX) {
        arbiter->announced_age++;
    }
    if (arbiter->holding) {
        arbiter->held.start_age++;
        arbiter->held.end_age++;
        arbiter->held_steps++;
    }
}

bool warpspot_arbiter_offer(warpspot_arbiter_t *arbiter, const warpspot_spot_t *offer,
                            warpspot_spot_t *released) {
    if (conflicts(offer, arbiter->announced_age)) {
        return false;
    }
    const bool later = arbiter->holding && !conflicts(offer, arbiter->held.end_age) &&
                       warpspot_arbiter_release(arbiter, 0, released);
    if (!arbiter->holding || offer->score > arbiter->held.score) {
        arbiter->held = *offer;
        arbiter->held_steps = 0;
        arbiter->holding = true;
    }
    return later;
}

bool warpspot_arbiter_release(warpspot_arbiter_t *arbiter, uint8_t hold,
                              warpspot_spot_t *released) {
    if (!arbiter->holding || arbiter->held_steps < hold) {
        return false;
    }
    *released = arbiter->held;
    arbiter->announced_age = released->end_age;
    arbiter->holding = false;
    return true;
}
