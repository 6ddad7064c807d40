/* I2C1 as a 400 kHz master, in the order that the reference manual prescribes. */
#include "i2c.h"

#include <stdbool.h>

#include "registers.h"

#define BUS_HZ 400000UL
#define PATIENCE (CLOCK_HZ / 8000) /* polls of about 8 cycles: a millisecond, or 40 bytes' time */

/* A failure sticks until the transfer ends, and makes the remaining steps do nothing. */
static i2c_status_t status;

static bool await(uint32_t flag) {
    for (uint32_t polls = PATIENCE; status == I2C_OK; polls--) {
        const uint32_t flags = I2C1->SR1;
        if (flags & I2C_AF) {
            status = I2C_NO_ANSWER;
        } else if (flags & flag) {
            return true;
        } else if (polls == 0) {
            status = I2C_STUCK;
        }
    }
    return false;
}

/* Leaves ADDR set, which holds the clock until SR2 is read. */
static bool start(uint8_t address, bool reading) {
    if (status == I2C_OK) {
        I2C1->CR1 = I2C_PE | I2C_ACK | I2C_START;
    }
    if (await(I2C_SB)) {
        I2C1->DR = (uint32_t)address << 1 | reading;
    }
    return await(I2C_ADDR);
}

static void send(uint8_t byte) {
    if (status == I2C_OK) {
        I2C1->DR = byte;
        await(I2C_BTF);
    }
}

static uint8_t receive(void) {
    return await(I2C_RXNE) ? (uint8_t)I2C1->DR : 0;
}

static void point_at(uint8_t address, uint8_t target) {
    status = I2C_OK;
    if (start(address, false)) {
        (void)I2C1->SR2;
    }
    send(target);
}

static void request_stop(void) {
    I2C1->CR1 = I2C_PE | I2C_STOP;
}

static i2c_status_t await_stop(void) {
    for (uint32_t polls = PATIENCE; polls && (I2C1->CR1 & I2C_STOP); polls--) {
    }
    return status;
}

static void wait_5_us(void) {
    for (volatile uint32_t polls = CLOCK_HZ / 1000000; polls; polls--) {
    }
}

void i2c_reset(void) {
    const uint32_t scl_port = PORT_NUMBER(SCL_PORT), sda_port = PORT_NUMBER(SDA_PORT);
    RCC_APB1ENR |= RCC_I2C1;
    gpio_t *scl = gpio_set_up(scl_port, SCL_BIT, GPIO_INPUT, 0);
    gpio_t *sda = gpio_set_up(sda_port, SDA_BIT, GPIO_INPUT, 0);
    scl->OTYPER |= 1UL << SCL_BIT; /* open drain */
    sda->OTYPER |= 1UL << SDA_BIT;
    scl->BSRR = 1UL << SCL_BIT;
    gpio_set_up(scl_port, SCL_BIT, GPIO_OUTPUT, 0);
    wait_5_us();
    /* A chip that was cut off in mid-byte lets go of SDA within nine clocks. */
    for (uint8_t clocks = 0; clocks < 9 && !(sda->IDR & 1UL << SDA_BIT); clocks++) {
        scl->BSRR = 1UL << (SCL_BIT + 16);
        wait_5_us();
        scl->BSRR = 1UL << SCL_BIT;
        wait_5_us();
    }
    gpio_set_up(scl_port, SCL_BIT, GPIO_ALTERNATE, GPIO_I2C1);
    gpio_set_up(sda_port, SDA_BIT, GPIO_ALTERNATE, GPIO_I2C1);

    I2C1->CR1 = I2C_SWRST;
    I2C1->CR1 = 0;
    I2C1->CR2 = CLOCK_HZ / 1000000;
    I2C1->CCR = I2C_FAST | (CLOCK_HZ + 3 * BUS_HZ - 1) / (3 * BUS_HZ);
    I2C1->TRISE = CLOCK_HZ / 1000000 * 300 / 1000 + 1; /* 300 ns */
    I2C1->CR1 = I2C_PE;
}

i2c_status_t i2c_write(uint8_t address, uint8_t target, uint8_t value) {
    point_at(address, target);
    send(value);
    request_stop();
    return await_stop();
}

i2c_status_t i2c_read(uint8_t address, uint8_t first, uint8_t *bytes, uint8_t count) {
    point_at(address, first);
    start(address, true);
    if (count == 1) {
        I2C1->CR1 = I2C_PE;
        interrupts_off(); /* the stop must be asked for before the byte ends */
        (void)I2C1->SR2;
        request_stop();
        interrupts_on();
    } else {
        (void)I2C1->SR2;
        for (; count > 3; count--) {
            *bytes++ = receive();
        }
        /* The unit runs two bytes ahead, and holds the clock at BTF. */
        await(I2C_BTF);
        I2C1->CR1 = I2C_PE; /* do not acknowledge the last byte */
        *bytes++ = receive();
        await(I2C_BTF);
        request_stop();
        *bytes++ = receive();
    }
    await_stop();
    *bytes = receive();
    return status;
}
