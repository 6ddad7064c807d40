/* Bytes on their way between an interrupt and the main loop: one side puts, the other takes. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>
#include <stdint.h>

/* Define QUEUE_SIZE first: a power of two below the range of uint_fast8_t. */

/* A call inside an interrupt makes it save every register. */
#define QUEUE_INLINE static inline __attribute__((always_inline))

typedef volatile struct {
    uint_fast8_t put, taken; /* counts that wrap */
    uint8_t bytes[QUEUE_SIZE];
} queue_t;

QUEUE_INLINE bool queue_empty(const queue_t *queue) {
    return queue->put == queue->taken;
}

/* False if the queue is full. */
QUEUE_INLINE bool queue_put(queue_t *queue, uint8_t byte) {
    const uint_fast8_t put = queue->put;
    if ((uint_fast8_t)(put - queue->taken) == QUEUE_SIZE) {
        return false;
    }
    queue->bytes[put % QUEUE_SIZE] = byte;
    queue->put = (uint_fast8_t)(put + 1);
    return true;
}

QUEUE_INLINE bool queue_take(queue_t *queue, uint8_t *byte) {
    const uint_fast8_t taken = queue->taken;
    if (taken == queue->put) {
        return false;
    }
    *byte = queue->bytes[taken % QUEUE_SIZE];
    queue->taken = (uint_fast8_t)(taken + 1);
    return true;
}

#endif
