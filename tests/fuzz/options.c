/* A command line, with a word on each line of the input. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "cli/catalog.h"
#include "cli/chain.h"

enum { MOST_BYTES = 1024 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool has_sign(const option_row *row, double value) {
    return isfinite(value) &&
           (row->sign == SIGN_ANY || value > 0 || (row->sign == SIGN_NOT_NEGATIVE && value == 0));
}

static bool is_in_range(const option_row *row, const void *field) {
    switch (row->kind) {
    case VALUE_AXES:
        return ((const axis_list *)field)->count <= MAX_RANK;
    case VALUE_LENGTHS:
        return ((const length_list *)field)->count <= MAX_RANK;
    case VALUE_COUNT:
    case VALUE_BYTES:
        return has_sign(row, (double)*(const size_t *)field) &&
               (row->most == 0 || *(const size_t *)field <= row->most);
    case VALUE_NUMBER:
    case VALUE_AMPLITUDE:
    case VALUE_FREQUENCY:
    case VALUE_TIME:
        return has_sign(row, *(const double *)field);
    default:
        return true;
    }
}

static bool are_in_range(const option_values *values) {
    bool well = true;
    for (const filled_set *each = values->sets; each < values->sets + values->count; each++) {
        for (size_t i = 0; i < each->set->count; i++) {
            const option_row *row = &each->set->rows[i];
            well = well && (!each->given[i] || is_in_range(row, (char *)each->fields + row->field));
        }
    }
    return well;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || size >= MOST_BYTES) {
        return 0;
    }
    /* The length of the input picks the first command. */
    size_t commands = 1;
    while (catalog_at(commands) != NULL) {
        commands++;
    }
    char text[MOST_BYTES] = {0};
    memcpy(text, data, size);
    char *words[MOST_BYTES + 2] = {(char *)catalog_at(size % commands)->name, text};
    int count = 2;
    for (char *end = text; (end = strchr(end, '\n')) != NULL; words[count++] = end) {
        *end++ = '\0';
    }
    report problems = {0};
    arena lasting = {NULL};
    chain parsed;
    const bool ok =
        chain_parse(count, words, &(resources){.report = &problems, .arena = &lasting}, &parsed);
    bool well = ok || problems.cause[0] != '\0';
    for (size_t i = 0; ok && i < parsed.count; i++) {
        well = well && are_in_range(&parsed.links[i].values);
    }
    arena_release(&lasting);
    if (!well) {
        abort();
    }
    return 0;
}
