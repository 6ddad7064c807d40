#include "warpspot_decoder.h"

#define HIGHEST 30000
#define DEAD (-30000)
#define OLDEST 30000

#define RULE(type, field) WARPSPOT_READ(type, rules->field)
#define PATHS ((uint8_t)(WARPSPOT_PHASES * RULE(uint8_t, label_count)))

/* Of the null output and the `left` that follow it. */
WARPSPOT_OUT_OF_LINE int16_t top_of(const int16_t *outputs, uint8_t left) {
    int16_t top = *outputs++;
    for (; left; left--, outputs++) {
        top = *outputs > top ? *outputs : top;
    }
    return top;
}

/* By how much an output leads the null, or by `most` less how far it lies behind the top. */
WARPSPOT_OUT_OF_LINE int32_t lead_of(int16_t output, int16_t null, int16_t top, int16_t most) {
    const int32_t rival = (int32_t)top - most;
    return output - (rival > null ? rival : null);
}

WARPSPOT_OUT_OF_LINE int16_t bounded(int32_t score) {
    return (int16_t)warpspot_clamp(score, DEAD, HIGHEST);
}

void warpspot_decoder_weigh(warpspot_decoder_t *decoder, const warpspot_rules_t *rules) {
    decoder->top = top_of(decoder->outputs, PATHS);
    if (RULE(int16_t, lead)) {
        decoder->top_end = top_of(decoder->outputs + 1 + PATHS, RULE(uint8_t, label_count));
    }
}

int16_t warpspot_decoder_score(const warpspot_decoder_t *decoder, const warpspot_rules_t *rules,
                               uint8_t label) {
    const warpspot_ending_t *ending =
        WARPSPOT_READ_POINTER(warpspot_ending_t, rules->endings) + label;
    const warpspot_path_t *path = decoder->paths + WARPSPOT_PHASES * (label + 1) - 1;
    const int16_t *ends = decoder->outputs + 1 + PATHS, most = RULE(int16_t, lead);
    const uint16_t length = (uint16_t)(path->age + 1);
    if (length < WARPSPOT_READ(uint16_t, ending->shortest) ||
        length > WARPSPOT_READ(uint16_t, ending->longest)) {
        return DEAD;
    }
    const int32_t lead = most ? lead_of(ends[1 + label], *ends, decoder->top_end, most) : 0;
    return bounded(((int32_t)path->score * WARPSPOT_READ(int16_t, ending->weight) >> 8) + lead);
}

/* Ends those of these paths that began at least this many steps ago. */
WARPSPOT_OUT_OF_LINE void end_paths(warpspot_path_t *path, uint8_t left, uint16_t age) {
    for (; left; left--, path++) {
        if (path->age >= age) {
            path->score = DEAD;
            path->age = OLDEST;
        }
    }
}

WARPSPOT_OUT_OF_LINE void advance(warpspot_decoder_t *decoder, const warpspot_rules_t *rules) {
    const warpspot_ending_t *ending = WARPSPOT_READ_POINTER(warpspot_ending_t, rules->endings);
    const int16_t *output = decoder->outputs, null = *output,
                  least = (int16_t)-RULE(int16_t, penalty);
    warpspot_path_t *path = decoder->paths;
    for (uint8_t label = 0; label < RULE(uint8_t, label_count); label++, ending++) {
        end_paths(path, WARPSPOT_PHASES, (uint16_t)(WARPSPOT_READ(uint16_t, ending->longest) - 1));
        warpspot_path_t before = {0, 0};
        for (uint8_t left = WARPSPOT_PHASES; left; left--, path++) {
            const warpspot_path_t own = {path->score, (uint16_t)(path->age + (path->age < OLDEST))};
            *path = before.score >= own.score ? before : own;
            const int16_t gain =
                bounded(lead_of(*++output, null, decoder->top, RULE(int16_t, reward)));
            path->score = bounded(path->score + (gain < least ? least : gain));
            before = own;
        }
        const warpspot_path_t *last = path - 1;
        const int16_t score = warpspot_decoder_score(decoder, rules, label);
        if (score > decoder->thresholds[label] && score > decoder->best) {
            decoder->best = score;
            decoder->length = (uint16_t)(last->age + 1);
            decoder->waited = 0;
            decoder->label = label;
        } else if (label != decoder->label || last->score <= decoder->record ||
                   last->age + 1 != decoder->length + decoder->waited) {
            continue; /* nor does the pending gesture go on */
        }
        decoder->record = last->score;
        decoder->settled = 0;
    }
}

bool warpspot_decoder_update(warpspot_decoder_t *decoder, const warpspot_rules_t *rules,
                             bool running, warpspot_event_t *event) {
    decoder->waited++;
    decoder->settled++;
    if (running && !decoder->cooling) {
        advance(decoder, rules);
    } else {
        end_paths(decoder->paths, PATHS, 0);
        decoder->cooling = (uint16_t)(decoder->cooling - (decoder->cooling != 0));
    }
    if (!decoder->best || decoder->settled < RULE(uint8_t, window)) {
        return false;
    }
    event->label = decoder->label;
    event->score = decoder->best;
    decoder->best = 0;
    decoder->cooling = decoder->cool_down;
    end_paths(decoder->paths, PATHS, (uint16_t)(decoder->waited + 1)); /* the event explains them */
    return true;
}
