/* The TWI unit as a 400 kHz master. */
#include "i2c.h"

#include <avr/interrupt.h>
#include <stdbool.h>
#include <util/delay_basic.h>
#include <util/twi.h>

#include "pins.h"

#define BUS_HZ 400000UL
#define PATIENCE (CLOCK_HZ / 8000) /* polls of about 8 cycles: a millisecond, or 40 bytes' time */
#define TIMED_OUT 1                /* no status of the unit's is odd */

static volatile bool finished;

/* Polling TWINT would do on the chip, but simavr 1.6 never clears that flag. */
ISR(TWI_vect) {
    TWCR = _BV(TWEN);
    finished = true;
}

static uint8_t perform(uint8_t action) {
    finished = false;
    TWCR = action | _BV(TWINT) | _BV(TWEN) | _BV(TWIE);
    for (uint16_t polls = PATIENCE; polls; polls--) {
        if (finished) {
            return TW_STATUS;
        }
    }
    return TIMED_OUT;
}

static i2c_status_t send(uint8_t byte) {
    TWDR = byte;
    switch (perform(0)) {
    case TW_MT_SLA_ACK:
    case TW_MT_DATA_ACK:
    case TW_MR_SLA_ACK:
        return I2C_OK;
    case TW_MT_SLA_NACK:
    case TW_MT_DATA_NACK:
    case TW_MR_SLA_NACK:
        return I2C_NO_ANSWER;
    default:
        return I2C_STUCK;
    }
}

static i2c_status_t start(uint8_t address, uint8_t direction) {
    const uint8_t status = perform(_BV(TWSTA));
    const bool started = status == TW_START || status == TW_REP_START;
    return started ? send((uint8_t)(address << 1 | direction)) : I2C_STUCK;
}

static i2c_status_t point_at(uint8_t address, uint8_t target) {
    const i2c_status_t status = start(address, TW_WRITE);
    return status == I2C_OK ? send(target) : status;
}

static i2c_status_t stop(i2c_status_t status) {
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
    for (uint16_t polls = PATIENCE; polls && (TWCR & _BV(TWSTO)); polls--) {
    }
    return status;
}

static void wait_5_us(void) {
    _delay_loop_1((uint8_t)(CLOCK_HZ / 600000));
}

void i2c_reset(void) {
    TWCR = 0;
    SET(OUTPUTS(SDA), SDA_BIT); /* pull-ups, so that an empty bus reads as no answer */
    SET(OUTPUTS(SCL), SCL_BIT);
    wait_5_us();
    /* A chip that was cut off in mid-byte lets go of SDA within nine clocks. */
    for (uint8_t clocks = 0; clocks < 9 && !(INPUTS(SDA) & _BV(SDA_BIT)); clocks++) {
        CLEAR(OUTPUTS(SCL), SCL_BIT);
        SET(DIRECTIONS(SCL), SCL_BIT);
        wait_5_us();
        CLEAR(DIRECTIONS(SCL), SCL_BIT);
        SET(OUTPUTS(SCL), SCL_BIT);
        wait_5_us();
    }
    TWBR = (CLOCK_HZ / BUS_HZ - 16) / 2;
    TWCR = _BV(TWEN);
}

i2c_status_t i2c_write(uint8_t address, uint8_t target, uint8_t value) {
    const i2c_status_t status = point_at(address, target);
    return stop(status == I2C_OK ? send(value) : status);
}

i2c_status_t i2c_read(uint8_t address, uint8_t first, uint8_t *bytes, uint8_t count) {
    i2c_status_t status = point_at(address, first);
    if (status == I2C_OK) {
        status = start(address, TW_READ);
    }
    while (status == I2C_OK && count--) {
        const uint8_t expected = count ? TW_MR_DATA_ACK : TW_MR_DATA_NACK;
        status = perform(count ? _BV(TWEA) : 0) == expected ? I2C_OK : I2C_STUCK;
        *bytes++ = TWDR;
    }
    return stop(status);
}
