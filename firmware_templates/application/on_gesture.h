#ifndef ON_GESTURE_H
#define ON_GESTURE_H

#include "config.h"

/* Called for each gesture that the sensor shows. Samples are missed if it outlasts one period. */
void on_gesture(const warpspot_event_t *event, const char *label);

#endif
