/* An AVR board whose UART is standard input and output. It ends when they close.
 *
 *     simavr [-r] [-t PLAYBACK] [-b PIN] [-p PROFILE] MCU CLOCK_HZ PROGRAM
 *
 * PROGRAM is an ELF file, or a bootloader in Intel HEX, which starts at the host's first byte as a
 * real one starts when the port opens. -r keeps to real time. -t is the sensor's playback, whose
 * button is on a PIN such as PD2. PROFILE receives the cycles spent at each flash address, as
 * "address cycles" lines. */
#include <poll.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <simavr/avr_ioport.h>
#include <simavr/avr_twi.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_hex.h>

#include "chip.h"

#define TWCR 0xBC
#define TWCR_INTERRUPT 0x01

static avr_t *avr;
static avr_irq_t *uart, *twi, *button;
static chip_t chip;
static bool uart_has_room, real_time, running = true;
static uint8_t input[1024];
static ssize_t input_size, input_taken;
static char output[4096];
static double lead_ms; /* of the emulated clock over the real one */

static void feed_uart(void) {
    while (uart_has_room && input_taken < input_size) {
        avr_raise_irq(uart + UART_IRQ_INPUT, input[input_taken++]);
    }
}

static void on_uart_output(avr_irq_t *irq, uint32_t byte, void *context) {
    putchar((int)byte);
}

static void on_uart_room(avr_irq_t *irq, uint32_t value, void *has_room) {
    uart_has_room = has_room != NULL;
    feed_uart();
}

static void on_twi(avr_irq_t *irq, uint32_t value, void *context) {
    static bool selected, first;
    const avr_twi_msg_irq_t message = {.u.v = value};
    const avr_twi_msg_t request = message.u.twi;
    if (request.msg & TWI_COND_START) {
        selected = chip_start(&chip, request.addr >> 1, request.addr & 1);
        first = true;
        if (button) {
            avr_raise_irq(button, !chip.held);
        }
    }
    if (chip.playback && chip.header.stuck) {
        avr->data[TWCR] &= ~TWCR_INTERRUPT; /* the firmware never hears that the byte has ended */
    } else if (selected && (request.msg & TWI_COND_READ)) {
        avr_raise_irq(twi, avr_twi_irq_msg(TWI_COND_READ, request.addr, chip_read(&chip)));
    } else if (selected && (request.msg & (TWI_COND_START | TWI_COND_WRITE))) {
        if (request.msg & TWI_COND_WRITE) {
            chip_write(&chip, request.data, first);
            first = false;
        }
        avr_raise_irq(twi, avr_twi_irq_msg(TWI_COND_ACK, request.addr, 1));
    }
}

static void read_host(int timeout_ms) {
    struct pollfd host = {input_taken == input_size ? STDIN_FILENO : -1, POLLIN, 0};
    fflush(stdout);
    if (poll(&host, 1, host.fd < 0 && timeout_ms < 0 ? 0 : timeout_ms) > 0) {
        input_size = read(STDIN_FILENO, input, sizeof input);
        input_taken = 0;
        running = input_size > 0;
    }
    feed_uart();
}

/* Looks at the host, after waiting for the real clock if that is wanted. */
static void synchronise(avr_cycle_count_t elapsed) {
    static double before_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double now_ms = now.tv_sec * 1e3 + now.tv_nsec / 1e6;
    lead_ms += elapsed * 1e3 / avr->frequency - (now_ms - before_ms);
    lead_ms = lead_ms < -50 ? -50 : lead_ms; /* do not race to make up for a long stall */
    before_ms = now_ms;
    read_host(real_time && lead_ms > 0 ? (int)lead_ms : 0);
}

/* Sleep takes no real time here, unless only the host can end it. */
static void on_sleep(avr_t *sleeper, avr_cycle_count_t cycles) {
    if (!avr->cycle_timers.timer) {
        read_host(-1);
    }
}

static void on_reset(avr_t *restarted) {
    uint32_t flags = 0; /* neither echo lines nor slow down polling */
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
}

static void connect_pins(const char *pin) {
    button = pin ? avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(pin[1]), atoi(pin + 2)) : NULL;
    uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_uart_output, NULL);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XON, on_uart_room, avr);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XOFF, on_uart_room, NULL);
    twi = avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_INPUT);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_OUTPUT), on_twi,
                            NULL);
}

static bool load_program(const char *path) {
    static elf_firmware_t firmware;
    if (elf_read_firmware(path, &firmware) != 0) {
        return false;
    }
    avr_load_firmware(avr, &firmware);
    return true;
}

static bool load_bootloader(const char *path) {
    uint32_t size, start;
    const uint8_t *code = read_ihex_file(path, &size, &start);
    if (!code || start + size > avr->flashend + 1) {
        return false;
    }
    memcpy(avr->flash + start, code, size);
    avr->pc = avr->reset_pc = start;
    avr->codeend = avr->flashend;
    avr_regbit_set(avr, avr->reset_flags.extrf);
    return true;
}

static void write_profile(const char *path, const uint64_t *cycles) {
    FILE *file = fopen(path, "w");
    for (uint32_t address = 0; file && address <= avr->flashend; address++) {
        if (cycles[address]) {
            fprintf(file, "%u %llu\n", address, (unsigned long long)cycles[address]);
        }
    }
}

static int run(const char *profile_path) {
    uint64_t *profile = calloc(avr->flashend + 1, sizeof *profile);
    /* Without real time, the host mostly speaks while the processor waits for it in on_sleep. */
    const avr_cycle_count_t interval = avr->frequency / (real_time ? 2000 : 20);
    avr_cycle_count_t synchronised = 0;
    while (running) {
        const avr_flashaddr_t address = avr->pc;
        const avr_cycle_count_t before = avr->cycle;
        const int state = avr_run(avr);
        if (state == cpu_Done || state == cpu_Crashed) {
            fprintf(stderr, "the firmware crashed at address 0x%x\n", address);
            return EXIT_FAILURE;
        }
        profile[address] += avr->cycle - before;
        if (avr->cycle - synchronised >= interval) {
            synchronise(avr->cycle - synchronised);
            synchronised = avr->cycle;
        }
    }
    if (profile_path) {
        write_profile(profile_path, profile);
    }
    return EXIT_SUCCESS;
}

int main(int count, char **arguments) {
    const char *profile_path = NULL, *button_pin = NULL;
    for (int option; (option = getopt(count, arguments, "rt:b:p:")) != -1;) {
        real_time |= option == 'r';
        chip.path = option == 't' ? optarg : chip.path;
        button_pin = option == 'b' ? optarg : button_pin;
        profile_path = option == 'p' ? optarg : profile_path;
    }
    /* While it loads, libsimavr prints on standard output, which is the UART here. */
    const int port = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (count != optind + 3 || !(avr = avr_make_mcu_by_name(arguments[optind]))) {
        return EXIT_FAILURE;
    }
    avr_init(avr);
    const char *program = arguments[optind + 2], *suffix = strrchr(program, '.');
    const bool is_bootloader = suffix && strcmp(suffix, ".hex") == 0;
    if (!(is_bootloader ? load_bootloader(program) : load_program(program))) {
        return EXIT_FAILURE;
    }
    avr->frequency = (uint32_t)atol(arguments[optind + 1]);
    avr->sleep = on_sleep;
    on_reset(avr);
    connect_pins(button_pin);
    fflush(stdout);
    dup2(port, STDOUT_FILENO);
    setvbuf(stdout, output, _IOFBF, sizeof output);

    if (is_bootloader) {
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    }
    uart_has_room = true;
    return run(profile_path);
}
