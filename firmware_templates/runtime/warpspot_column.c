#include "warpspot_column.h"

/* Nearly all of the time goes here. `best` is already the better of the next cell's diagonal and
 * up, so a cell whose left wins needs one comparison and keeps its start. */
void warpspot_column_advance(int16_t *scores, warpspot_stamp_t *starts, const uint8_t *costs,
                             uint8_t reward, warpspot_stamp_t now) {
    int left = 0, best = 0;
    warpspot_stamp_t left_start = now, best_start = now;
    uint8_t cost;
    WARPSPOT_READ_NEXT(cost, costs);
    for (;;) {
        if (WARPSPOT_RARELY(cost >= WARPSPOT_MATCH)) {
            if (cost == WARPSPOT_END) {
                return;
            }
            best = left + reward; /* the last cell's left is this cell's diagonal */
            best_start = left_start;
            left = *scores;
            cost = 0;
        } else {
            left = *scores;
            if (WARPSPOT_RARELY(left > best)) {
                WARPSPOT_STORE_SCORE(scores, left - cost);
                WARPSPOT_LOAD_STAMP(left_start, starts);
                best = left;
                best_start = left_start;
                WARPSPOT_READ_NEXT(cost, costs);
                continue;
            }
        }
        best -= cost;
        WARPSPOT_STORE_SCORE(scores, best);
        left_start = *starts;
        WARPSPOT_STORE_STAMP(starts, best_start);
        if (left >= best) {
            best = left;
            best_start = left_start;
        }
        WARPSPOT_READ_NEXT(cost, costs);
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
