/* Sends back each sound frame of standard input, through the firmware's own decoder and encoder. */
#include <stdio.h>
#include <stdlib.h>

#include "frame.h"
#include "hal.h"

#define CAPACITY 520

void hal_send(uint8_t byte) {
    putchar(byte);
}

int main(void) {
    frame_decoder_t decoder = {{malloc(CAPACITY), 0}, CAPACITY, 0, false, false};
    frame_t frame;
    for (int byte; (byte = getchar()) != EOF;) {
        if (frame_decode(&decoder, (uint8_t)byte, &frame)) {
            frame_send(&frame);
        }
    }
    free(decoder.frame.bytes);
    return 0;
}
