/* All that the runtime knows of the processor. */
#ifndef WARPSPOT_PORT_H
#define WARPSPOT_PORT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __AVR__
#include <avr/pgmspace.h>

/* Tables stay in flash, which AVR reads with instructions of its own. */
#define WARPSPOT_FLASH PROGMEM
#define WARPSPOT_READ(type, field)                                                                 \
    ((type)(sizeof(field) == 1   ? pgm_read_byte(&(field))                                         \
            : sizeof(field) == 2 ? pgm_read_word(&(field))                                         \
                                 : pgm_read_dword(&(field))))
#define WARPSPOT_READ_POINTER(type, field) ((const type *)pgm_read_word(&(field)))

/* A step count that wraps. One byte makes a template cell three bytes instead of four. */
typedef uint8_t warpspot_stamp_t;
#define WARPSPOT_STAMP_MAX UINT8_MAX

/* Each of these is `*pointer++`, which is free on AVR but which avr-gcc seldom emits. Each kind of
 * array keeps one of the three pointer registers. */
#define WARPSPOT_READ_NEXT(byte, table) __asm__("lpm %0, Z+" : "=r"(byte), "+z"(table))
#define WARPSPOT_LOAD_STAMP(stamp, stamps)                                                         \
    __asm__ __volatile__("ld %0, X+" : "=r"(stamp), "+x"(stamps) : : "memory")
#define WARPSPOT_STORE_STAMP(stamps, stamp)                                                        \
    __asm__ __volatile__("st X+, %1" : "+x"(stamps) : "r"(stamp) : "memory")
#define WARPSPOT_STORE_SCORE(scores, score)                                                        \
    __asm__ __volatile__("st Y+, %A1\n\tst Y+, %B1" : "+y"(scores) : "r"(score) : "memory")

#else

#define WARPSPOT_FLASH
#define WARPSPOT_READ(type, field) (field)
#define WARPSPOT_READ_POINTER(type, field) (field)

typedef uint16_t warpspot_stamp_t;
#define WARPSPOT_STAMP_MAX UINT16_MAX

#define WARPSPOT_READ_NEXT(byte, table) ((byte) = *(table)++)
#define WARPSPOT_LOAD_STAMP(stamp, stamps) ((stamp) = *(stamps)++)
#define WARPSPOT_STORE_STAMP(stamps, stamp) (*(stamps)++ = (stamp))
#define WARPSPOT_STORE_SCORE(scores, score) (*(scores)++ = (int16_t)(score))

#endif

#ifdef __GNUC__
#define WARPSPOT_RARELY(condition) __builtin_expect(condition, 0)
#else
#define WARPSPOT_RARELY(condition) (condition)
#endif

#ifdef __cplusplus
#define WARPSPOT_API extern "C"
#else
#define WARPSPOT_API
#endif

#endif
