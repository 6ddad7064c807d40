/* Linux's i2c-dev. The kernel bounds each wait and frees a stuck bus. */
#define _DEFAULT_SOURCE

#include "i2c.h"

#include "i2c_device.h"

const char *i2c_device = "/dev/i2c-1"; /* pins 3 and 5 of a Raspberry Pi */

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static int bus = -1;

void i2c_reset(void) {
    static bool complained;
    if (bus >= 0) {
        close(bus);
    }
    bus = open(i2c_device, O_RDWR);
    if (bus < 0 && !complained) {
        perror(i2c_device);
        complained = true;
    }
}

static i2c_status_t transfer(struct i2c_msg *messages, uint32_t count) {
    struct i2c_rdwr_ioctl_data transaction = {messages, count};
    if (ioctl(bus, I2C_RDWR, &transaction) >= 0) {
        return I2C_OK;
    }
    return errno == ETIMEDOUT || errno == EBUSY || errno == EAGAIN ? I2C_STUCK : I2C_NO_ANSWER;
}

i2c_status_t i2c_write(uint8_t address, uint8_t target, uint8_t value) {
    uint8_t bytes[] = {target, value};
    struct i2c_msg message = {address, 0, sizeof bytes, bytes};
    return transfer(&message, 1);
}

i2c_status_t i2c_read(uint8_t address, uint8_t first, uint8_t *bytes, uint8_t count) {
    struct i2c_msg messages[] = {{address, 0, 1, &first}, {address, I2C_M_RD, count, bytes}};
    return transfer(messages, 2);
}
#endif
