/* LM-WLCSS: one column of scores, with the start of each cell's match carried along. */
#ifndef WARPSPOT_COLUMN_H
#define WARPSPOT_COLUMN_H

#include "warpspot_port.h"

/* A row of costs has a penalty or WARPSPOT_MATCH for each cell, and then WARPSPOT_END. */
#define WARPSPOT_MATCH 254
#define WARPSPOT_END 255

/* Clipping the starts every so many steps keeps them from wrapping round. */
#define WARPSPOT_CLIP_PERIOD (WARPSPOT_STAMP_MAX / 8 + 1)
#define WARPSPOT_LONGEST (WARPSPOT_STAMP_MAX - WARPSPOT_CLIP_PERIOD + 1)

/* Scores stay between -cells * penalty and cells * reward, which a valid model keeps in int16. */
WARPSPOT_API void warpspot_column_advance(int16_t *scores, warpspot_stamp_t *starts,
                                          const uint8_t *costs, uint8_t reward,
                                          warpspot_stamp_t now);

WARPSPOT_API void warpspot_column_clear(int16_t *scores, warpspot_stamp_t *starts, uint16_t cells,
                                        warpspot_stamp_t next);

/* Moves up each start whose match would be longer than WARPSPOT_LONGEST steps. */
WARPSPOT_API void warpspot_column_clip(warpspot_stamp_t *starts, uint16_t cells,
                                       warpspot_stamp_t now);

#endif
