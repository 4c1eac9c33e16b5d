#include "data/views/column_names.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

bool column_number(const char *word, size_t *number) {
    const unsigned long long value = strtoull(word, NULL, 10);
    *number = value < SIZE_MAX ? (size_t)value : SIZE_MAX;
    return word[0] != '\0' && word[strspn(word, "0123456789")] == '\0';
}

/* Names in the word's own letter case come first. */
static size_t count_matches(const char *const *names, size_t count, const char *word,
                            bool with_unit, size_t *index) {
    const size_t length = strlen(word);
    size_t matches = 0;
    size_t exact_matches = 0;
    for (size_t i = 0; names != NULL && i < count; i++) {
        if (strncasecmp(names[i], word, length) == 0) {
            const char *tail = names[i] + length;
            tail += strspn(tail, " ");
            if (with_unit ? *tail == '(' || *tail == '[' : *tail == '\0') {
                const bool is_exact = strncmp(names[i], word, length) == 0;
                *index = is_exact || exact_matches == 0 ? i : *index;
                exact_matches += is_exact;
                matches++;
            }
        }
    }
    return exact_matches > 0 ? exact_matches : matches;
}

size_t columns_named(const column_list *all, const char *word, size_t *index) {
    size_t matches = count_matches(all->names, all->count, word, false, index);
    matches = matches > 0 ? matches : count_matches(all->names, all->count, word, true, index);
    return matches > 0 ? matches : count_matches(all->units, all->count, word, false, index);
}

static bool find_column(const column_list *all, const char *word, const stream *input,
                        size_t *index) {
    size_t number = 0;
    if (column_number(word, &number)) {
        *index = number - 1;
        return (number >= 1 && number <= all->count) ||
               stream_fail(input, "--channel %s: it has %zu, numbered from 1", word, all->count);
    }
    const size_t matches = columns_named(all, word, index);
    if (matches == 1) {
        return true;
    }
    if (all->names == NULL) {
        return stream_fail(input,
                           "--channel '%s': its signals have no names; give a number from 1 to %zu",
                           word, all->count);
    }
    return stream_fail(input,
                       "--column '%s': %s signal has that name (the last is '%s'); a number also "
                       "picks one",
                       word, matches == 0 ? "no" : "more than one", all->names[all->count - 1]);
}

static char *trimmed(char *word) {
    for (size_t end = strlen(word); end > 0 && word[end - 1] == ' '; end--) {
        word[end - 1] = '\0';
    }
    return word + strspn(word, " ");
}

bool columns_pick(const column_list *all, const char *typed, const stream *input, size_t **picks,
                  size_t *count) {
    char *list = text_clean(typed, strlen(typed));
    *picks = calloc(strlen(typed) + 1, sizeof **picks);
    *count = 0;
    bool found = (list != NULL && *picks != NULL) || report_no_memory(input->limits->report);
    if (found && strchr(list, ',') != NULL && columns_named(all, list, *picks) == 1) {
        *count = 1; /* a name with a comma in it */
    } else {
        for (char *rest = list; found && rest != NULL; ++*count) {
            found = find_column(all, trimmed(strsep(&rest, ",")), input, *picks + *count);
        }
    }
    free(list);
    return found;
}
