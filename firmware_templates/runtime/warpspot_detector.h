/* A spotter in which a network names the phases of gestures, and paths through them add up
 * evidence. */
#ifndef WARPSPOT_DETECTOR_H
#define WARPSPOT_DETECTOR_H

#include "warpspot_decimator.h"
#include "warpspot_decoder.h"
#include "warpspot_network.h"

/* Ends a step; `first` is true of a stream's first. Each model has its own, so that the firmware
 * holds no other. */
typedef void warpspot_front_end_t(int32_t *sums, uint8_t *levels, bool first);

/* This and all that it points to are WARPSPOT_FLASH. */
typedef struct {
    warpspot_front_end_t *front_end;
    const uint8_t *shifts; /* [tap_count]; a tap moves 2^-shift of the way to the one before it */
    const warpspot_layer_t *layers;
    warpspot_rules_t rules;
    uint8_t channel_count;
    uint8_t tap_count;
    uint8_t layer_count;
    uint8_t decimation; /* samples per step */
    uint8_t calm;       /* a level that stays this near is still */
    uint8_t patience;   /* still steps after which the network sleeps */
    uint8_t lookahead;  /* the network names the step this long ago */
} warpspot_detector_model_t;

/* All but the pointers and the decoder's settings must be zero at the start of a stream. */
typedef struct {
    const warpspot_detector_model_t *model;
    int32_t *sums;    /* [channel_count]; with a baseline, as many means follow */
    uint8_t *levels;  /* [2 * channel_count]; the second half is where they came to rest */
    int16_t *taps;    /* [channel_count][tap_count], in 128ths of a level */
    uint8_t *signals; /* the inputs of one layer at a time */
    uint8_t *history; /* each hidden layer's units, at every step that the next layer reaches */
    warpspot_decoder_t decoder;
    uint32_t samples; /* taken so far */
    uint8_t phase;    /* samples since the last step */
    uint8_t steps;    /* so far, until they pass the lookahead */
    uint8_t still;    /* steps, up to the patience */
    bool has_history;
    uint8_t repeats; /* of the last step, at the end of a stream */
} warpspot_detector_t;

/* Takes one count per channel. True if it has filled in `event`. */
WARPSPOT_API bool warpspot_detector_update(warpspot_detector_t *detector, const int16_t *sample,
                                           warpspot_event_t *event);

/* At the end of a stream, call until false for the gestures that were still undecided. */
WARPSPOT_API bool warpspot_detector_finish(warpspot_detector_t *detector, warpspot_event_t *event);

#endif
