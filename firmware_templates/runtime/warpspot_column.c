#include "warpspot_column.h"

typedef struct {
    int score;
    warpspot_stamp_t start;
} cell_t;

/* Nearly all of the time goes here. `best` is already the better of a cell's diagonal and up, and
 * `left` is the next cell's diagonal. Each path is written out so that none jumps to another. */
void warpspot_column_advance(int16_t *scores, warpspot_stamp_t *starts, const uint8_t *costs,
                             uint8_t reward, warpspot_stamp_t now) {
    cell_t left = {0, now}, best = left;
    for (;;) {
        uint8_t cost;
        WARPSPOT_READ_NEXT(cost, costs);
        while (!WARPSPOT_RARELY(cost >= WARPSPOT_MATCH)) {
            left.score = *scores;
            if (WARPSPOT_RARELY(left.score > best.score)) {
                WARPSPOT_STORE_SCORE(scores, left.score - cost);
                WARPSPOT_LOAD_STAMP(left.start, starts);
                best = left;
            } else {
                best.score -= cost;
                WARPSPOT_STORE_SCORE(scores, best.score);
                left.start = *starts;
                WARPSPOT_STORE_STAMP(starts, best.start);
                if (left.score >= best.score) {
                    best = left;
                }
            }
            WARPSPOT_READ_NEXT(cost, costs);
        }
        if (cost == WARPSPOT_END) {
            return;
        }
        best.score = left.score + reward;
        left.score = *scores;
        WARPSPOT_STORE_SCORE(scores, best.score);
        best.start = left.start;
        left.start = *starts;
        WARPSPOT_STORE_STAMP(starts, best.start);
        if (left.score >= best.score) {
            best = left;
        }
    }
}

void warpspot_column_clear(int16_t *scores, warpspot_stamp_t *starts, uint16_t cells,
                           warpspot_stamp_t next) {
    while (cells--) {
        *scores++ = 0;
        *starts++ = next;
    }
}

void warpspot_column_clip(warpspot_stamp_t *starts, uint16_t cells, warpspot_stamp_t now) {
    for (; cells--; starts++) {
        if ((warpspot_stamp_t)(now - *starts) >= WARPSPOT_LONGEST) {
            *starts = (warpspot_stamp_t)(now - (WARPSPOT_LONGEST - 1));
        }
    }
}
