/* ATmega328P and ATmega2560. */
#include "hal.h"

#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

#include "queue.h"

#define BAUD 115200UL
#define STACK_PAINT 0xC5

#ifndef USART0_RX_vect
#define USART0_RX_vect USART_RX_vect
#define USART0_UDRE_vect USART_UDRE_vect
#endif

extern uint8_t __heap_start; /* the end of static RAM; there is no heap */

static queue_t received, sending;
static volatile uint16_t stopwatch_overflows;

ISR(USART0_RX_vect) {
    queue_put(&received, UDR0); /* a dropped byte fails its frame's checksum */
}

ISR(USART0_UDRE_vect) {
    uint8_t byte;
    if (queue_take(&sending, &byte)) {
        UDR0 = byte;
    } else {
        UCSR0B &= (uint8_t)~_BV(UDRIE0);
    }
}

ISR(TIMER1_OVF_vect) {
    stopwatch_overflows++;
}

void hal_init(void) {
    for (volatile uint8_t *byte = &__heap_start; (uint16_t)byte < SP; byte++) {
        *byte = STACK_PAINT;
    }
    UCSR0A = _BV(U2X0);
    UBRR0 = (F_CPU + 4 * BAUD) / (8 * BAUD) - 1;
    UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
    TIMSK1 = _BV(TOIE1);
    SMCR = _BV(SE); /* idle mode, in which the UART and the timers run */
    sei();
}

void hal_sleep(void) {
    cli();
    if (queue_empty(&received)) {
        sei(); /* takes effect after the next instruction, so no wake-up is missed */
        sleep_cpu();
    }
    sei();
}

bool hal_receive(uint8_t *byte) {
    return queue_take(&received, byte);
}

void hal_send(uint8_t byte) {
    while (!queue_put(&sending, byte)) {
        sleep_cpu();
    }
    UCSR0B |= _BV(UDRIE0);
}

void hal_stopwatch_start(void) {
    stopwatch_overflows = 0;
    TCCR1B = _BV(CS10);
    TCNT1 = 0;
}

uint32_t hal_stopwatch_stop(void) {
    cli();
    const uint16_t ticks = TCNT1;
    const bool uncounted = (TIFR1 & _BV(TOV1)) && ticks < 0x8000;
    const uint32_t overflows = (uint32_t)stopwatch_overflows + uncounted;
    TCCR1B = 0;
    sei();
    return overflows << 16 | ticks;
}

uint16_t hal_stack_used(void) {
    const uint8_t *byte = &__heap_start;
    while (*byte == STACK_PAINT) {
        byte++;
    }
    return (uint16_t)(RAMEND + 1 - (uint16_t)byte);
}
