/* Any I2C motion sensor, as sensor_tables.h describes it. */
#ifndef SENSOR_H
#define SENSOR_H

#include "i2c.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    SENSOR_OK = I2C_OK,
    SENSOR_MISSING = I2C_NO_ANSWER,
    SENSOR_STUCK = I2C_STUCK,
    SENSOR_OTHER_CHIP
} sensor_status_t;

/* Finds the chip and sets its range and rate. Its samples are sound 100 ms later. */
sensor_status_t sensor_start(void);

/* One count per channel, in the model's order and scale. */
sensor_status_t sensor_read(int16_t *sample);

#ifdef __cplusplus
}
#endif

#endif
