/* Runs two models side by side on samples from standard input. */
#include <stdio.h>

#include "first.h"
#include "second.h"

static first_state_t first;
static second_state_t second;

static void print(const char *model, const char *label, const warpspot_event_t *event) {
    printf("%s|%s|%lu|%lu\n", model, label, (unsigned long)event->start, (unsigned long)event->end);
}

int main(void) {
    int16_t sample[FIRST_CHANNELS];
    char first_text[FIRST_TEXT_SIZE], second_text[SECOND_TEXT_SIZE];
    warpspot_event_t event;
    first_init(&first);
    second_init(&second);
    for (bool more = true; more;) {
        more = fread(sample, sizeof sample, 1, stdin) == 1;
        for (bool spotted = more && first_update(&first, sample, &event);
             spotted || (!more && first_finish(&first, &event)); spotted = false) {
            first_label(event.label, first_text);
            print("first", first_text, &event);
        }
        for (bool spotted = more && second_update(&second, sample, &event);
             spotted || (!more && second_finish(&second, &event)); spotted = false) {
            second_label(event.label, second_text);
            print("second", second_text, &event);
        }
    }
    return 0;
}
