/* The few STM32F4 registers that the firmware uses, from ST's manuals RM0368 and RM0090. */
#ifndef REGISTERS_H
#define REGISTERS_H

#include <stdint.h>

#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

#define RCC_AHB1ENR REGISTER(0x40023830) /* bit n clocks GPIO port n */
#define RCC_APB1ENR REGISTER(0x40023840)
enum { RCC_USART2 = 1 << 17, RCC_I2C1 = 1 << 21 };

enum { PORT_A, PORT_B, PORT_C, PORT_D, PORT_E };
#define PASTED(first, second) first##second
#define PORT_NUMBER(letter) PASTED(PORT_, letter)

typedef volatile struct {
    uint32_t MODER, OTYPER, OSPEEDR, PUPDR, IDR, ODR, BSRR, LCKR, AFR[2];
} gpio_t;
#define GPIO(port) ((gpio_t *)(0x40020000UL + 0x400UL * (port)))
enum { GPIO_INPUT, GPIO_OUTPUT, GPIO_ALTERNATE };
enum { GPIO_PULL_UP = 1, GPIO_I2C1 = 4, GPIO_USART2 = 7 };

typedef volatile struct {
    uint32_t SR, DR, BRR, CR1;
} usart_t;
#define USART2 ((usart_t *)0x40004400UL)
#define USART2_IRQ 38
enum { USART_ORE = 1 << 3, USART_RXNE = 1 << 5, USART_TXE = 1 << 7 };
enum { USART_RE = 1 << 2, USART_TE = 1 << 3, USART_RXNEIE = 1 << 5, USART_TXEIE = 1 << 7 };
enum { USART_UE = 1 << 13 };

typedef volatile struct {
    uint32_t CR1, CR2, OAR1, OAR2, DR, SR1, SR2, CCR, TRISE;
} i2c_t;
#define I2C1 ((i2c_t *)0x40005400UL)
enum { I2C_PE = 1, I2C_START = 1 << 8, I2C_STOP = 1 << 9, I2C_ACK = 1 << 10, I2C_SWRST = 1 << 15 };
enum { I2C_SB = 1, I2C_ADDR = 1 << 1, I2C_BTF = 1 << 2, I2C_RXNE = 1 << 6, I2C_AF = 1 << 10 };
enum { I2C_FAST = 1 << 15 };

typedef volatile struct {
    uint32_t KR, PR, RLR;
} iwdg_t;
#define IWDG ((iwdg_t *)0x40003000UL)
enum { IWDG_UNLOCK = 0x5555, IWDG_FEED = 0xAAAA, IWDG_START = 0xCCCC, IWDG_DIVIDE_BY_32 = 3 };

typedef volatile struct {
    uint32_t CSR, RVR, CVR;
} systick_t;
#define SYSTICK ((systick_t *)0xE000E010UL)
enum { SYSTICK_RUN = 7 /* enabled, interrupting, on the processor's clock */ };
enum { SYSTICK_MAX = 0xFFFFFF };

#define NVIC_ENABLE(irq) (REGISTER(0xE000E100UL + 4 * ((irq) / 32)) = 1UL << (irq) % 32)

/* Clocks a port and gives one of its pins a mode and a pull-up. */
static inline gpio_t *gpio_set_up(uint32_t port, uint32_t bit, uint32_t mode, uint32_t function) {
    RCC_AHB1ENR |= 1UL << port;
    (void)RCC_AHB1ENR; /* the clock takes two cycles to arrive */
    gpio_t *gpio = GPIO(port);
    gpio->AFR[bit / 8] = (gpio->AFR[bit / 8] & ~(15UL << bit % 8 * 4)) | function << bit % 8 * 4;
    gpio->PUPDR = (gpio->PUPDR & ~(3UL << 2 * bit)) | (uint32_t)GPIO_PULL_UP << 2 * bit;
    gpio->MODER = (gpio->MODER & ~(3UL << 2 * bit)) | mode << 2 * bit;
    return gpio;
}

static inline void interrupts_off(void) {
    __asm__ __volatile__("cpsid i" ::: "memory");
}

static inline void interrupts_on(void) {
    __asm__ __volatile__("cpsie i" ::: "memory");
}

#endif
