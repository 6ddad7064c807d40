/* Runs the model on the sensor's samples, one per tick. */
#ifndef LIVE_H
#define LIVE_H

#include "config.h"
#include "frame.h"

/* Reports in frames, samples included, or else in lines of text. False if there is no sensor. */
bool live_start(bool framed);
void live_stop(void);

/* Takes a sample if a tick has passed. */
void live_poll(recogniser_t *state);

void live_put_status(frame_t *reply);

/* The rate, and each channel's axis, scale and range. False if there is no sensor. */
bool live_put_description(frame_t *reply);

#endif
