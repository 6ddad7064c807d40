#include "frame.h"

#include "hal.h"

#define LONGEST_BLOCK 254

/* CRC-16/CCITT-FALSE, a byte at a time without a table. */
static uint16_t checksum(const uint8_t *bytes, uint16_t size) {
    uint8_t high = 0xFF, low = 0xFF;
    while (size--) {
        uint8_t mixed = high ^ *bytes++;
        mixed ^= (uint8_t)(mixed >> 4);
        high = (uint8_t)(low ^ (uint8_t)(mixed << 4) ^ (uint8_t)(mixed >> 3));
        low = (uint8_t)((uint8_t)(mixed << 5) ^ mixed);
    }
    return (uint16_t)((uint16_t)high << 8 | low);
}

void frame_begin(frame_t *frame, uint8_t kind, uint8_t sequence) {
    frame->size = 0;
    frame_put_u8(frame, kind);
    frame_put_u8(frame, sequence);
}

void frame_put_u8(frame_t *frame, uint8_t value) {
    frame->bytes[frame->size++] = value;
}

void frame_put_u16(frame_t *frame, uint16_t value) {
    frame_put_u8(frame, (uint8_t)value);
    frame_put_u8(frame, (uint8_t)(value >> 8));
}

void frame_put_u32(frame_t *frame, uint32_t value) {
    frame_put_u16(frame, (uint16_t)value);
    frame_put_u16(frame, (uint16_t)(value >> 16));
}

void frame_send(const frame_t *frame) {
    frame_t whole = *frame;
    frame_put_u16(&whole, checksum(frame->bytes, frame->size));
    const uint8_t *byte = whole.bytes, *end = whole.bytes + whole.size;
    for (;;) {
        uint8_t block = 0;
        while (byte + block < end && block < LONGEST_BLOCK && byte[block]) {
            block++;
        }
        hal_send((uint8_t)(block + 1));
        for (uint8_t left = block; left; left--) {
            hal_send(*byte++);
        }
        if (byte == end) {
            break;
        }
        byte += block < LONGEST_BLOCK; /* the zero that the block's code stands for */
    }
    hal_send(0);
}

uint16_t frame_get_u16(const uint8_t *bytes) {
    return (uint16_t)((uint16_t)bytes[1] << 8 | bytes[0]);
}

uint32_t frame_get_u32(const uint8_t *bytes) {
    return (uint32_t)frame_get_u16(bytes + 2) << 16 | frame_get_u16(bytes);
}

static void append(frame_decoder_t *decoder, uint8_t byte) {
    if (decoder->frame.size < decoder->capacity) {
        frame_put_u8(&decoder->frame, byte);
    } else {
        decoder->overflowed = true;
    }
}

static bool end_frame(frame_decoder_t *decoder, frame_t *received) {
    *received = decoder->frame;
    const bool whole = !decoder->overflowed && decoder->block_left == 0 &&
                       received->size >= FRAME_HEADER + FRAME_CHECKSUM;
    decoder->frame.size = 0;
    decoder->block_left = 0;
    decoder->zero_due = decoder->overflowed = false;
    if (!whole) {
        return false;
    }
    received->size = (uint16_t)(received->size - FRAME_CHECKSUM);
    return checksum(received->bytes, received->size) ==
           frame_get_u16(received->bytes + received->size);
}

bool frame_decode(frame_decoder_t *decoder, uint8_t byte, frame_t *received) {
    if (byte == 0) {
        return end_frame(decoder, received);
    }
    if (decoder->block_left) {
        decoder->block_left--;
        append(decoder, byte);
    } else {
        if (decoder->zero_due) {
            append(decoder, 0);
        }
        decoder->block_left = (uint8_t)(byte - 1);
        decoder->zero_due = decoder->block_left < LONGEST_BLOCK;
    }
    return false;
}
