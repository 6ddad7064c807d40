/* JSON lines, for a serial monitor or a script, until a host asks for frames. */
#ifndef TEXT_H
#define TEXT_H

#include "config.h"
#include "sensor.h"

void text_greeting(void);
void text_event(const warpspot_event_t *event, const char *label);
void text_sensor(sensor_status_t status);

#endif
