#include "formats/arrays/members.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { LIST_BYTES = 600, MOST_NAME_BYTES = 200 };

static const option_row rows[] = {
    {VALUE("member", "NAME", VALUE_TEXT, member_options, member,
           "which array of an archive, or sheet of a workbook")},
};
const option_set member_option_set = OPTION_SET(rows, member_options, 0);

const char *member_asked_for(const read_request *request) {
    return ((const member_options *)options_of(request->values, &member_option_set))->member;
}

typedef struct {
    const char *name;
} array_options;

static const option_row array_rows[] = {
    {VALUE("name", "NAME", VALUE_TEXT, array_options, name,
           "what the output's array is called, in a format that names it")},
};
const option_set array_option_set = OPTION_SET(array_rows, array_options, 0);

const char *array_name_given(const option_values *values) {
    return ((const array_options *)options_of(values, &array_option_set))->name;
}

typedef struct {
    char text[LIST_BYTES + MOST_NAME_BYTES + 64];
    size_t count;
} name_list;

/* The names that contain `part`, as many as a message has room for. */
static name_list list_names(const char *const *names, size_t count, const char *suffix,
                            const char *part) {
    name_list list = {"", 0};
    size_t used = 0;
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        if (names[i] == NULL || strstr(names[i], part) == NULL) {
            continue;
        }
        const size_t length = strlen(names[i]) - strlen(suffix);
        if (used < LIST_BYTES) {
            used += (size_t)snprintf(
                list.text + used, sizeof list.text - used, "%s%.*s", list.count > 0 ? ", " : "",
                length < MOST_NAME_BYTES ? (int)length : MOST_NAME_BYTES, names[i]);
        } else {
            left_out++;
        }
        list.count++;
    }
    if (left_out > 0) {
        (void)snprintf(list.text + used, sizeof list.text - used, " and %zu more", left_out);
    }
    return list;
}

static bool is_called(const char *name, const char *suffix, const char *typed) {
    const size_t length = strlen(name) - strlen(suffix);
    return strncmp(name, typed, length) == 0 &&
           (typed[length] == '\0' || strcmp(typed + length, suffix) == 0);
}

static size_t count_called(const char *const *names, size_t count, const char *suffix,
                           const char *typed, size_t *index) {
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (names[i] != NULL && (typed == NULL || is_called(names[i], suffix, typed))) {
            *index = i;
            matches++;
        }
    }
    return matches;
}

static bool pick_clean(const opened_file *from, const char *const *names, size_t count,
                       const char *suffix, size_t *index) {
    const char *typed = member_asked_for(from->request);
    const size_t matches = count_called(names, count, suffix, typed, index);
    if (matches == 1) {
        return true;
    }
    const name_list all = list_names(names, count, suffix, "");
    if (all.count == 0) {
        return input_fail(&from->input, "it is empty: the archive holds no array");
    }
    if (typed == NULL) {
        return input_fail(&from->input, "it holds %zu arrays; pick one with --member: %s",
                          all.count, all.text);
    }
    if (matches > 1) {
        return input_fail(&from->input, "--member %s: %zu arrays have that name", typed, matches);
    }
    const name_list near = list_names(names, count, suffix, typed);
    return input_fail(&from->input, "--member %s: no array has that name; %s %s", typed,
                      near.count > 0 ? "it is part of" : "it holds",
                      near.count > 0 ? near.text : all.text);
}

/* A name is taken as the file has it, or else as a message shows it. */
bool member_pick(const opened_file *from, const char *const *names, size_t count,
                 const char *suffix, size_t *index) {
    bool picked = count_called(names, count, suffix, member_asked_for(from->request), index) == 1;
    if (!picked) {
        char **clean = texts_clean(names, count);
        picked = clean == NULL ? report_no_memory(from->limits->report)
                               : pick_clean(from, (const char *const *)clean, count, suffix, index);
        free((void *)clean);
    }
    return picked;
}
