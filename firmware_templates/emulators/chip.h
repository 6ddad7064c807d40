/* An I2C sensor that plays back a file, one burst per read of its data registers.
 *
 * The chip is absent until the playback's file appears, and deletes the file when it loads it. It
 * gives zeros until the firmware has made the playback's settings. Chip.cs is the same chip for
 * Renode. */
#ifndef CHIP_H
#define CHIP_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    uint8_t stuck, address, identity_register, identity, data_register, burst_size, setting_count;
    uint8_t settings[16][2];
} playback_header_t; /* the bursts follow it, each with a byte that is 1 while the button is held */

typedef struct {
    const char *path;
    FILE *playback;
    playback_header_t header;
    uint8_t registers[256], pointer, held;
} chip_t;

static void chip_eject(chip_t *chip) {
    if (chip->playback) {
        fclose(chip->playback);
    }
    chip->playback = NULL;
}

static void chip_look_for_playback(chip_t *chip) {
    FILE *playback = chip->path ? fopen(chip->path, "rb") : NULL;
    if (playback && fread(&chip->header, sizeof chip->header, 1, playback) == 1) {
        remove(chip->path);
        chip_eject(chip);
        chip->playback = playback;
        memset(chip->registers, 0, sizeof chip->registers);
        chip->registers[chip->header.identity_register] = chip->header.identity;
    }
}

static bool chip_is_set_up(const chip_t *chip) {
    for (uint8_t index = 0; index < chip->header.setting_count; index++) {
        if (chip->registers[chip->header.settings[index][0]] != chip->header.settings[index][1]) {
            return false;
        }
    }
    return true;
}

/* A start condition. True if the chip acknowledges it. */
static bool chip_start(chip_t *chip, uint8_t address, bool reading) {
    const playback_header_t *header = &chip->header;
    if (!chip->playback || header->stuck) {
        chip_look_for_playback(chip);
    }
    if (!chip->playback || header->stuck || address != header->address) {
        return false;
    }
    if (reading && chip->pointer == header->data_register && chip_is_set_up(chip) &&
        (fread(chip->registers + chip->pointer, header->burst_size, 1, chip->playback) != 1 ||
         fread(&chip->held, 1, 1, chip->playback) != 1)) {
        chip_eject(chip);
    }
    return chip->playback != NULL;
}

static void chip_write(chip_t *chip, uint8_t byte, bool is_first) {
    if (is_first) {
        chip->pointer = byte;
    } else {
        chip->registers[chip->pointer++] = byte;
    }
}

static uint8_t chip_read(chip_t *chip) {
    return chip->registers[chip->pointer++];
}

#endif
