#include "data/options.h"

#include <string.h>
#include <strings.h>

const void *options_of(const option_values *values, const option_set *set) {
    for (size_t i = 0; values != NULL && i < values->count; i++) {
        if (values->sets[i].set == set) {
            return values->sets[i].fields;
        }
    }
    return set->defaults;
}

/* Of the rows that were given, the first that fills `field` or is among `names`. */
static const option_row *find_given(const option_values *values, const void *field,
                                    const char *names) {
    for (size_t i = 0; values != NULL && i < values->count; i++) {
        const filled_set *filled = &values->sets[i];
        for (size_t at = 0; at < filled->set->count; at++) {
            const option_row *row = &filled->set->rows[at];
            if (filled->given[at] && ((char *)filled->fields + row->field == field ||
                                      name_is_listed(row->name, names))) {
                return row;
            }
        }
    }
    return NULL;
}

const option_row *option_given(const option_values *values, const void *field) {
    return find_given(values, field, "");
}

const option_row *option_given_among(const option_values *values, const char *names) {
    return find_given(values, NULL, names);
}

const option_row *option_input_at(const option_values *values, size_t index, const char **path) {
    for (const filled_set *each = values->sets; each < values->sets + values->count; each++) {
        for (size_t i = 0; i < each->set->count; i++) {
            const option_row *row = &each->set->rows[i];
            if (each->given[i] && row->kind == VALUE_INPUT && index-- == 0) {
                memcpy((void *)path, (char *)each->fields + row->field, sizeof *path);
                return row;
            }
        }
    }
    return NULL;
}

bool name_is_listed(const char *name, const char *names) {
    for (size_t length = 0; *names != '\0'; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strncasecmp(name, names, length) == 0 && name[length] == '\0') {
            return true;
        }
    }
    return false;
}
