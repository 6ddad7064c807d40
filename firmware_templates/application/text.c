#include "text.h"

#include "hal.h"

#define SEND(literal)                                                                              \
    do {                                                                                           \
        static const char text[] WARPSPOT_FLASH = literal;                                         \
        send_constant(text);                                                                       \
    } while (0)

static void send_constant(const char *text) {
    for (uint8_t byte; (byte = (uint8_t)WARPSPOT_READ(char, *text)); text++) {
        hal_send(byte);
    }
}

static void send_digit(uint8_t digit) {
    hal_send((uint8_t)(digit < 10 ? '0' + digit : 'a' + digit - 10));
}

static void send_number(uint32_t number) {
    uint8_t digits[10], count = 0;
    do {
        digits[count++] = (uint8_t)(number % 10);
    } while (number /= 10);
    while (count) {
        send_digit(digits[--count]);
    }
}

void text_greeting(void) {
    SEND("{\"model\":\"" RECOGNISER_HASH "\"}\r\n");
}

void text_event(const warpspot_event_t *event, const char *label) {
    SEND("{\"label\":\"");
    for (uint8_t byte; (byte = (uint8_t)*label); label++) {
        if (byte < ' ' || byte == '"' || byte == '\\') {
            SEND("\\u00");
            send_digit(byte >> 4);
            send_digit(byte & 0xF);
        } else {
            hal_send(byte);
        }
    }
    SEND("\",\"start\":");
    send_number(event->start);
    SEND(",\"end\":");
    send_number(event->end);
    SEND(",\"reported\":");
    send_number(event->reported);
    SEND("}\r\n");
}

void text_sensor(sensor_status_t status) {
    SEND("{\"sensor\":\"");
    switch (status) {
    case SENSOR_OK:
        SEND("ok");
        break;
    case SENSOR_MISSING:
        SEND("missing");
        break;
    case SENSOR_STUCK:
        SEND("stuck bus");
        break;
    case SENSOR_OTHER_CHIP:
        SEND("other chip");
        break;
    }
    SEND("\"}\r\n");
}
