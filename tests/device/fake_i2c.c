/* Takes the place of ioctl, and puts the emulators' chip behind i2c-dev. */
#include <errno.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <stdlib.h>

#include "chip.h"

int ioctl(int file, unsigned long request, struct i2c_rdwr_ioctl_data *transaction) {
    static chip_t chip;
    chip.path = getenv("PLAYBACK");
    if (file < 0 || request != I2C_RDWR) {
        errno = ENOTTY;
        return -1;
    }
    for (uint32_t index = 0; index < transaction->nmsgs; index++) {
        const struct i2c_msg *message = &transaction->msgs[index];
        if (!chip_start(&chip, (uint8_t)message->addr, message->flags & I2C_M_RD)) {
            errno = chip.playback && chip.header.stuck ? ETIMEDOUT : EREMOTEIO;
            return -1;
        }
        for (uint16_t at = 0; at < message->len; at++) {
            if (message->flags & I2C_M_RD) {
                message->buf[at] = chip_read(&chip);
            } else {
                chip_write(&chip, message->buf[at], at == 0);
            }
        }
    }
    return (int)transaction->nmsgs;
}
