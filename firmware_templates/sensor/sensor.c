#include "sensor.h"

#define GAIN_ONE 4096

typedef struct {
    uint8_t target, value;
} setting_t;

typedef struct {
    uint8_t high, low; /* where the axis's two bytes are in a burst */
    int32_t gain;      /* model counts per GAIN_ONE sensor counts; below 2^16 either way */
} axis_t;

#include "sensor_tables.h"

#define COUNT(array) ((uint8_t)(sizeof(array) / sizeof *(array)))

static uint8_t address;

static sensor_status_t identify(void) {
    uint8_t identity;
    const i2c_status_t status = i2c_read(address, IDENTITY_REGISTER, &identity, 1);
    if (status != I2C_OK) {
        return (sensor_status_t)status;
    }
    for (uint8_t index = 0; index < COUNT(identities); index++) {
        if (identity == identities[index]) {
            return SENSOR_OK;
        }
    }
    return SENSOR_OTHER_CHIP;
}

sensor_status_t sensor_start(void) {
    sensor_status_t status = SENSOR_MISSING;
    for (uint8_t index = 0; index < COUNT(addresses) && status != SENSOR_OK; index++) {
        i2c_reset();
        address = addresses[index];
        const sensor_status_t found = identify();
        status = found == SENSOR_MISSING ? status : found;
    }
    for (uint8_t index = 0; index < COUNT(settings) && status == SENSOR_OK; index++) {
        status = (sensor_status_t)i2c_write(address, settings[index].target, settings[index].value);
    }
    return status;
}

sensor_status_t sensor_read(int16_t *sample) {
    uint8_t burst[BURST_SIZE];
    const i2c_status_t status = i2c_read(address, DATA_REGISTER, burst, BURST_SIZE);
    for (const axis_t *axis = axes; status == I2C_OK && axis < axes + COUNT(axes); axis++) {
        const int16_t raw = (int16_t)((uint16_t)burst[axis->high] << 8 | burst[axis->low]);
        const int32_t count = raw * axis->gain / GAIN_ONE;
        *sample++ = (int16_t)(count > INT16_MAX   ? INT16_MAX
                              : count < INT16_MIN ? INT16_MIN
                                                  : count);
    }
    return (sensor_status_t)status;
}
