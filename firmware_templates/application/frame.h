/* Frames on the wire: COBS(kind, sequence, payload, CRC-16), then a zero byte. */
#ifndef FRAME_H
#define FRAME_H

#include <stdbool.h>
#include <stdint.h>

#define FRAME_HEADER 2
#define FRAME_CHECKSUM 2

/* A frame being written or received. `bytes` has room for its checksum too. */
typedef struct {
    uint8_t *bytes;
    uint16_t size;
} frame_t;

typedef struct {
    frame_t frame;
    uint16_t capacity;
    uint8_t block_left; /* bytes before the next COBS code */
    bool zero_due;      /* the block in hand stands for its bytes and a zero */
    bool overflowed;
} frame_decoder_t;

void frame_begin(frame_t *frame, uint8_t kind, uint8_t sequence);
void frame_put_u8(frame_t *frame, uint8_t value);
void frame_put_u16(frame_t *frame, uint16_t value);
void frame_put_u32(frame_t *frame, uint32_t value);
void frame_send(const frame_t *frame);

uint16_t frame_get_u16(const uint8_t *bytes);
uint32_t frame_get_u32(const uint8_t *bytes);

/* True when `byte` ends a sound frame, which `received` then shows until the next call. */
bool frame_decode(frame_decoder_t *decoder, uint8_t byte, frame_t *received);

#endif
