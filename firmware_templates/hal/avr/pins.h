/* Registers by a pin's role in board.h: OUTPUTS(LED) is PORTB if LED_PORT is B. */
#ifndef PINS_H
#define PINS_H

#include <avr/io.h>

#include "board.h"

#define PASTED(first, second) first##second
#define JOINED(first, second) PASTED(first, second)
#define OUTPUTS(role) JOINED(PORT, role##_PORT)
#define DIRECTIONS(role) JOINED(DDR, role##_PORT)
#define INPUTS(role) JOINED(PIN, role##_PORT)

#define SET(bits, bit) ((bits) |= _BV(bit))
#define CLEAR(bits, bit) ((bits) &= (uint8_t)~_BV(bit))

#endif
