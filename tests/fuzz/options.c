/* A command line, with a word on each line of the input, for a command that takes every option. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"

enum { MOST_BYTES = 1024 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_in_range(const settings *options) {
    return options->axes.count <= MAX_RANK && options->sizes.count <= MAX_RANK &&
           options->shape.count <= MAX_RANK && options->ndim <= MAX_RANK &&
           (options->given[OPTION_HOP] == 0 || options->hop > 0) &&
           (options->given[OPTION_MEMORY] == 0 || options->memory > 0) &&
           (options->given[OPTION_RATE] == 0 || options->rate > 0) && isfinite(options->rate) &&
           options->start >= 0 && isfinite(options->start) && isfinite(options->fmin);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || size >= MOST_BYTES) {
        return 0;
    }
    /* The length of the input decides which row of --size the command takes. */
    const option_id size_row = (option_id)(OPTION_SIZES + size % 3);
    option_id accepted[OPTION_COUNT] = {size_row};
    for (option_id id = OPTION_END + 1, count = 1; id < OPTION_COUNT; id++) {
        if (id < OPTION_SIZES || id > OPTION_SIZE_OR_ALL) {
            accepted[count++] = id;
        }
    }
    const command any = {.name = "any", .operands = {"INPUT"}, .options = accepted};

    char text[MOST_BYTES] = {0};
    memcpy(text, data, size);
    char *words[MOST_BYTES + 2] = {text + size, text};
    int count = 2;
    for (char *end = text; (end = strchr(end, '\n')) != NULL; words[count++] = end) {
        *end++ = '\0';
    }
    const char *operands[MOST_BYTES + 2];
    arguments parsed = {.operands = operands};
    report problems = {0};
    const bool ok = arguments_parse(&any, count, words, &parsed, &problems);
    if (ok ? !is_in_range(&parsed.options) : problems.cause[0] == '\0') {
        abort();
    }
    return 0;
}
