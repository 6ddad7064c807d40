/* A program that talks on standard input and output, and ends when they close. */
#define _POSIX_C_SOURCE 200809L

#include "hal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint8_t input[1024];
static size_t input_size, input_taken;
static char output[4096];

void hal_init(void) {
    setvbuf(stdout, output, _IOFBF, sizeof output);
}

void hal_sleep(void) {
    fflush(stdout);
    const ssize_t size = read(STDIN_FILENO, input, sizeof input);
    if (size <= 0) {
        exit(EXIT_SUCCESS);
    }
    input_size = (size_t)size;
    input_taken = 0;
}

bool hal_receive(uint8_t *byte) {
    if (input_taken == input_size) {
        return false;
    }
    *byte = input[input_taken++];
    return true;
}

void hal_send(uint8_t byte) {
    putchar(byte);
}

void hal_stopwatch_start(void) {
}

uint32_t hal_stopwatch_stop(void) {
    return 0;
}

uint16_t hal_stack_used(void) {
    return 0;
}
