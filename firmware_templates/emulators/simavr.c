/* An AVR board whose UART is standard input and output. It ends when they close.
 *
 *     simavr MCU CLOCK_HZ FIRMWARE.elf [PROFILE]
 *
 * PROFILE receives the cycles spent at each flash address, as "address cycles" lines. */
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

static avr_t *avr;
static avr_irq_t *uart_input;
static bool uart_has_room;
static uint8_t input[1024];
static ssize_t input_size, input_taken;
static char output[4096];
static bool running = true;

static void feed_uart(void) {
    while (uart_has_room && input_taken < input_size) {
        avr_raise_irq(uart_input, input[input_taken++]);
    }
}

static void on_uart_output(avr_irq_t *irq, uint32_t byte, void *context) {
    putchar((int)byte);
}

static void on_uart_room(avr_irq_t *irq, uint32_t value, void *has_room) {
    uart_has_room = has_room != NULL;
    feed_uart();
}

static void read_host(int timeout_ms) {
    struct pollfd host = {STDIN_FILENO, POLLIN, 0};
    fflush(stdout);
    if (input_taken == input_size && poll(&host, 1, timeout_ms) > 0) {
        input_size = read(STDIN_FILENO, input, sizeof input);
        input_taken = 0;
        running = input_size > 0;
    }
    feed_uart();
}

/* Sleep takes no real time, unless only the host can end it. */
static void on_sleep(avr_t *sleeper, avr_cycle_count_t cycles) {
    if (!avr->cycle_timers.timer) {
        read_host(-1);
    }
}

static void connect_uart(void) {
    uint32_t flags = 0; /* neither echo lines nor slow down polling */
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    uart_input = uart + UART_IRQ_INPUT;
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_uart_output, NULL);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XON, on_uart_room, avr);
    avr_irq_register_notify(uart + UART_IRQ_OUT_XOFF, on_uart_room, NULL);
    uart_has_room = true;
}

static void write_profile(const char *path, const uint64_t *cycles) {
    FILE *file = fopen(path, "w");
    for (uint32_t address = 0; file && address <= avr->flashend; address++) {
        if (cycles[address]) {
            fprintf(file, "%u %llu\n", address, (unsigned long long)cycles[address]);
        }
    }
}

int main(int count, char **arguments) {
    /* libsimavr prints on standard output, which is the UART here. */
    const int uart = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    static elf_firmware_t firmware;
    if (count < 4 || !(avr = avr_make_mcu_by_name(arguments[1])) ||
        elf_read_firmware(arguments[3], &firmware) != 0) {
        return EXIT_FAILURE;
    }
    avr_init(avr);
    firmware.frequency = (uint32_t)atol(arguments[2]);
    avr_load_firmware(avr, &firmware);
    avr->sleep = on_sleep;
    connect_uart();
    fflush(stdout);
    dup2(uart, STDOUT_FILENO);
    setvbuf(stdout, output, _IOFBF, sizeof output);

    uint64_t *profile = calloc(avr->flashend + 1, sizeof *profile);
    for (uint32_t instructions = 1; running; instructions++) {
        const avr_flashaddr_t address = avr->pc;
        const avr_cycle_count_t before = avr->cycle;
        const int state = avr_run(avr);
        if (state == cpu_Done || state == cpu_Crashed) {
            fprintf(stderr, "the firmware crashed at address 0x%x\n", address);
            return EXIT_FAILURE;
        }
        profile[address] += avr->cycle - before;
        if (instructions % 0x100000 == 0) {
            read_host(0); /* firmware that never sleeps must not outlive its host */
        }
    }
    if (count > 4) {
        write_profile(arguments[4], profile);
    }
    return EXIT_SUCCESS;
}
