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

/* What follows "key=", or NULL. */
static const char *after_key(const char *word, const char *key) {
    return strncmp(word, key, strlen(key)) == 0 ? word + strlen(key) : NULL;
}

bool columns_find(const column_list *all, const char *option, const char *word, const stream *input,
                  size_t *index) {
    const bool is_name =
        all->names != NULL && count_matches(all->names, all->count, word, false, index) > 0;
    const char *name = is_name ? NULL : after_key(word, "name=");
    const char *digits = is_name ? NULL : after_key(word, "number=");
    size_t number = 0;
    if (name == NULL && column_number(digits != NULL ? digits : word, &number)) {
        const bool is_place = number >= 1 && number <= all->count;
        if (is_name && !(is_place && strcmp(all->names[number - 1], word) == 0)) {
            return !is_place ||
                   stream_fail(
                       input,
                       "%s %s: that is the name of column %zu too; give name=%s or number=%s",
                       option, word, *index + 1, word, word);
        }
        *index = number - 1;
        return is_place ||
               stream_fail(input, "%s %s: it has %zu, numbered from 1", option, word, all->count);
    }
    const size_t matches = columns_named(all, name != NULL ? name : word, index);
    if (matches == 1) {
        return true;
    }
    if (all->names == NULL) {
        return stream_fail(input, "%s '%s': its signals have no names; give a number from 1 to %zu",
                           option, word, all->count);
    }
    return stream_fail(
        input, "%s '%s': %s column has that name (the last is '%s'); a number also picks one",
        option, word, matches == 0 ? "no" : "more than one", all->names[all->count - 1]);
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
            found = columns_find(all, all->names != NULL ? "--column" : "--channel",
                                 trimmed(strsep(&rest, ",")), input, *picks + *count);
        }
    }
    free(list);
    return found;
}
