/* What the application needs of a board. Each processor family has its own hal.c. */
#ifndef HAL_H
#define HAL_H

#include <stdbool.h>
#include <stdint.h>

void hal_init(void);

/* Returns when there may be something to do. */
void hal_sleep(void);

/* False if no byte is waiting. */
bool hal_receive(uint8_t *byte);
void hal_send(uint8_t byte);

/* Processor cycles between the two calls, or 0 where they cannot be counted. */
void hal_stopwatch_start(void);
uint32_t hal_stopwatch_stop(void);

/* The most bytes of stack used since power-up, or 0 where that cannot be measured. */
uint16_t hal_stack_used(void);

#endif
