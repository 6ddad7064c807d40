#ifndef I2C_DEVICE_H
#define I2C_DEVICE_H

/* The bus's file, which i2c_reset opens. */
extern const char *i2c_device;

#endif
