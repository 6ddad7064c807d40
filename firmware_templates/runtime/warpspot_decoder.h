/* The best path through each gesture's phases, and the peak at which it becomes an event. */
#ifndef WARPSPOT_DECODER_H
#define WARPSPOT_DECODER_H

#include "warpspot.h"

#define WARPSPOT_PHASES 3

/* A gesture's score is its path * weight >> 8, and the lead of its output for "it ends here". */
typedef struct {
    int16_t weight;
    uint16_t shortest, longest; /* steps */
} warpspot_ending_t;

/* A step adds clamp(phase's output - max(top output - reward, null output), -penalty, reward). */
typedef struct {
    const warpspot_ending_t *endings; /* [label_count] */
    int16_t reward;
    int16_t penalty;
    int16_t lead; /* the most; 0 where there are no outputs for ends */
    uint8_t label_count;
    uint8_t window; /* steps in which a higher score may still come */
} warpspot_rules_t;

typedef struct {
    int16_t score; /* within 30,000 of zero */
    uint16_t age;  /* steps since its first, up to 30,000 */
} warpspot_path_t;

typedef struct {
    warpspot_path_t *paths; /* [label_count][WARPSPOT_PHASES] */
    int16_t *thresholds;    /* [label_count] */
    int16_t *outputs;       /* null and each label's phases; then null and each label's end */
    uint16_t cool_down;     /* steps after an event in which no gesture begins */
    uint16_t cooling;       /* how many of those are left */
    int16_t top, top_end;   /* of the latest outputs */
    int16_t best;           /* the pending score, or 0 */
    int16_t record;         /* the highest that its path has been */
    uint16_t length;        /* steps in the pending gesture */
    uint16_t waited;        /* steps since its end */
    uint8_t settled;        /* steps since its record */
    uint8_t label;
} warpspot_decoder_t;

/* Finds the tops of new outputs. */
WARPSPOT_API void warpspot_decoder_weigh(warpspot_decoder_t *decoder,
                                         const warpspot_rules_t *rules);

WARPSPOT_API int16_t warpspot_decoder_score(const warpspot_decoder_t *decoder,
                                            const warpspot_rules_t *rules, uint8_t label);

/* Unless it is running, every path ends, as they must on the first step. True if it has filled in
 * the event's label and score. */
WARPSPOT_API bool warpspot_decoder_update(warpspot_decoder_t *decoder,
                                          const warpspot_rules_t *rules, bool running,
                                          warpspot_event_t *event);

#endif
