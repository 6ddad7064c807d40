/* The kinds of frame. The manual's page on the wire protocol gives their payloads. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#define PROTOCOL_VERSION 1

enum {
    KIND_HELLO = 0x01,
    KIND_STATUS = 0x02,
    KIND_REPLAY = 0x03,
    KIND_SAMPLES = 0x04,
    KIND_FINISH = 0x05,
    KIND_REPLY = 0x80, /* added to the request's kind */
    KIND_REFUSED = 0xFF
};

#endif
