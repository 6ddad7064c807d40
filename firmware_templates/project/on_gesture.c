/* This file is yours: warpspot writes it once and never changes it. */
#include "on_gesture.h"

void on_gesture(const warpspot_event_t *event, const char *label) {
    /* Act here. The model's header has a constant for each value of event->label. */
    (void)event;
    (void)label;
}
