/* Register access on an I2C bus. No call waits for more than a few milliseconds. */
#ifndef I2C_H
#define I2C_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { I2C_OK, I2C_NO_ANSWER, I2C_STUCK } i2c_status_t;

/* Prepares the bus, and frees it if a chip was left holding it. */
void i2c_reset(void);

i2c_status_t i2c_write(uint8_t address, uint8_t target, uint8_t value);

/* Reads consecutive registers in one burst: one byte, or three or more. */
i2c_status_t i2c_read(uint8_t address, uint8_t first, uint8_t *bytes, uint8_t count);

#ifdef __cplusplus
}
#endif

#endif
