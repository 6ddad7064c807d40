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
#define WARPSPOT_READ_FUNCTION(type, field) ((type *)pgm_read_word(&(field)))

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

/* Adds 4 * quads products of a weight in flash and an input, in 12 cycles each. A signed product
 * leaves its sign in the carry. */
__extension__ typedef __int24 warpspot_products_t;
#define WARPSPOT_PRODUCT                                                                           \
    "lpm r22, Z+\n\tld r23, X+\n\tmulsu r22, r23\n\tsbc %C0, r21\n\tadd %A0, r0\n\tadc %B0, "      \
    "r1\n\tadc %C0, r21\n\t"
#define WARPSPOT_MULTIPLY_ADD(sum, weights, inputs, quads)                                         \
    __asm__("clr r21\n1:\t" WARPSPOT_PRODUCT WARPSPOT_PRODUCT WARPSPOT_PRODUCT WARPSPOT_PRODUCT    \
            "dec %3\n\tbrne 1b\n\tclr r1"                                                          \
            : "+r"(sum), "+z"(weights), "+x"(inputs), "+r"(quads)                                  \
            :                                                                                      \
            : "r21", "r22", "r23", "memory")

#else

#define WARPSPOT_FLASH
#define WARPSPOT_READ(type, field) (field)
#define WARPSPOT_READ_POINTER(type, field) (field)
#define WARPSPOT_READ_FUNCTION(type, field) (field)

typedef uint16_t warpspot_stamp_t;
#define WARPSPOT_STAMP_MAX UINT16_MAX

#define WARPSPOT_READ_NEXT(byte, table) ((byte) = *(table)++)
#define WARPSPOT_LOAD_STAMP(stamp, stamps) ((stamp) = *(stamps)++)
#define WARPSPOT_STORE_STAMP(stamps, stamp) (*(stamps)++ = (stamp))
#define WARPSPOT_STORE_SCORE(scores, score) (*(scores)++ = (int16_t)(score))

typedef int32_t warpspot_products_t;
#define WARPSPOT_MULTIPLY_ADD(sum, weights, inputs, quads)                                         \
    for (; quads; quads--, weights += 4, inputs += 4)                                              \
    sum += weights[0] * inputs[0] + weights[1] * inputs[1] + weights[2] * inputs[2] +              \
           weights[3] * inputs[3]

#endif

#ifdef __GNUC__
#define WARPSPOT_RARELY(condition) __builtin_expect(condition, 0)
#define WARPSPOT_INLINE static inline __attribute__((always_inline))
#define WARPSPOT_OUT_OF_LINE static __attribute__((noinline))
#else
#define WARPSPOT_RARELY(condition) (condition)
#define WARPSPOT_INLINE static inline
#define WARPSPOT_OUT_OF_LINE static
#endif

#if - 3 >> 1 != -2
#error "The runtime needs a right shift that keeps the sign."
#endif

#ifdef __cplusplus
#define WARPSPOT_API extern "C"
#else
#define WARPSPOT_API
#endif

#endif
