#include "io/views/column_names.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool column_number(const char *word, size_t *number) {
    const unsigned long long value = strtoull(word, NULL, 10);
    *number = value < SIZE_MAX ? (size_t)value : SIZE_MAX;
    return word[0] != '\0' && word[strspn(word, "0123456789")] == '\0';
}

static size_t count_matches(char *const *names, size_t count, const char *word, bool with_unit,
                            size_t *index) {
    const size_t length = strlen(word);
    size_t matches = 0;
    for (size_t i = 0; names != NULL && i < count; i++) {
        if (strncasecmp(names[i], word, length) == 0) {
            const char *tail = names[i] + length;
            tail += strspn(tail, " ");
            if (with_unit ? *tail == '(' || *tail == '[' : *tail == '\0') {
                *index = i;
                matches++;
            }
        }
    }
    return matches;
}

size_t columns_named(char *const *names, size_t count, const char *word, size_t *index) {
    const size_t whole = count_matches(names, count, word, false, index);
    return whole > 0 ? whole : count_matches(names, count, word, true, index);
}
