/* Bytes on their way between an interrupt and the main loop: one side puts, the other takes. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>
#include <stdint.h>

#define QUEUE_SIZE 32

/* A call inside an interrupt makes it save every register. */
#define QUEUE_INLINE static inline __attribute__((always_inline))

typedef volatile struct {
    uint8_t put, taken; /* counts that wrap */
    uint8_t bytes[QUEUE_SIZE];
} queue_t;

QUEUE_INLINE bool queue_empty(const queue_t *queue) {
    return queue->put == queue->taken;
}

/* False if the queue is full. */
QUEUE_INLINE bool queue_put(queue_t *queue, uint8_t byte) {
    const uint8_t put = queue->put;
    if ((uint8_t)(put - queue->taken) == QUEUE_SIZE) {
        return false;
    }
    queue->bytes[put % QUEUE_SIZE] = byte;
    queue->put = (uint8_t)(put + 1);
    return true;
}

QUEUE_INLINE bool queue_take(queue_t *queue, uint8_t *byte) {
    const uint8_t taken = queue->taken;
    if (taken == queue->put) {
        return false;
    }
    *byte = queue->bytes[taken % QUEUE_SIZE];
    queue->taken = (uint8_t)(taken + 1);
    return true;
}

#endif
