#include "formats/arrays/members.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"

enum { LIST_BYTES = 600, MOST_NAME_BYTES = 200, MOST_COMPARED = 4096 };

typedef struct {
    const char *name;
} name_options;

static const option_row member_rows[] = {
    {VALUE("member", "NAME", VALUE_TEXT, name_options, name,
           "which array, table or sheet of a file that holds several")},
};
const option_set member_option_set = OPTION_SET(member_rows, name_options, 0);

static const option_row name_rows[] = {
    {VALUE("name", "NAME", VALUE_TEXT, name_options, name,
           "what the output's array is called, in a format that names it")},
};
const option_set array_option_set = OPTION_SET(name_rows, name_options, 0);

const char *member_asked_for(const read_request *request) {
    return ((const name_options *)options_of(request->values, &member_option_set))->name;
}

const char *array_name_given(const option_values *values) {
    return ((const name_options *)options_of(values, &array_option_set))->name;
}

const char *member_name_to_write(const option_values *values) {
    return array_name_given(values) != NULL ? array_name_given(values) : "data";
}

const attribute *member_attribute(const member *of, const char *name) {
    const attribute *at = of->attributes;
    while (at != NULL && (at->kind != ATTRIBUTE_VALUE || strcmp(at->name, name) != 0)) {
        at = at->next;
    }
    return at;
}

const char *member_text(const member *of, const char *name) {
    const attribute *found = member_attribute(of, name);
    return found != NULL ? found->text : NULL;
}

const char *member_dimension(const member *of, size_t axis) {
    for (const attribute *at = of->attributes; at != NULL; at = at->next) {
        if (at->kind == ATTRIBUTE_DIMENSION && at->number == (double)axis) {
            return at->text;
        }
    }
    return NULL;
}

const char *member_own_name(const member_list *list, const char *path) {
    const char *last = list->separator != '\0' ? strrchr(path, list->separator) : NULL;
    return last != NULL ? last + 1 : path;
}

static bool has_length(const layout *tensor, size_t length) {
    bool has = false;
    for (size_t i = 0; i < tensor->rank; i++) {
        has |= tensor->shape[i] == length;
    }
    return has;
}

bool member_is_vector(const member *of) {
    const size_t count = layout_elements(&of->layout);
    return of->kind == MEMBER_ARRAY && of->refusal == NULL && !of->layout.type.is_complex &&
           count > 1 && has_length(&of->layout, count);
}

static bool is_named_time(const member_list *list, const member *of) {
    return name_is_listed(member_own_name(list, of->name), "t time times timestamp timestamps");
}

bool member_is_time_of(const member_list *list, const member *times, const member *of) {
    const size_t path = (size_t)(member_own_name(list, times->name) - times->name);
    return times != of && of->kind == MEMBER_ARRAY && is_named_time(list, times) &&
           member_is_vector(times) && strncmp(times->name, of->name, path) == 0 &&
           has_length(&of->layout, layout_elements(&times->layout));
}

/* By the CF conventions, an array names its further coordinates and their bounds. */
static bool is_coordinate(const member_list *list, const member *each) {
    const char *dimension = each->layout.rank == 1 ? member_dimension(each, 0) : NULL;
    bool is = dimension != NULL && strcmp(dimension, each->name) == 0;
    const char *name = member_own_name(list, each->name);
    for (size_t i = 0; !is && list->count <= MOST_COMPARED && i < list->count; i++) {
        const member *other = &list->all[i];
        is = member_is_time_of(list, each, other);
        for (const attribute *at = other->attributes; !is && at != NULL; at = at->next) {
            is = other != each && at->text != NULL && at->kind == ATTRIBUTE_VALUE &&
                 name_is_listed(at->name, "coordinates bounds climatology") &&
                 name_is_listed(name, at->text);
        }
    }
    return is;
}

static bool can_be_picked(const member *each) {
    return each->kind < MEMBER_TEXTS;
}

static bool is_scalar(const member *each) {
    return each->kind == MEMBER_ARRAY && layout_elements(&each->layout) <= 1;
}

/* The members that might be meant, with their names as a message shows them. */
typedef struct {
    const member_list *list;
    const char **names; /* NULL for the others */
    size_t count;
    const member *last;
} shortlist;

static void keep(shortlist *some, size_t index, const char *name) {
    some->names[index] = name;
    some->count += name != NULL;
    some->last = name != NULL ? &some->list->all[index] : some->last;
}

static shape_text shape_of(const member *each) {
    return each->kind == MEMBER_NAME ? (shape_text){""} : layout_shape_text(&each->layout);
}

typedef struct {
    char text[LIST_BYTES + MOST_NAME_BYTES + sizeof(shape_text) + 64];
} listing;

/* As many as a message has room for. */
static listing spell(const shortlist *some) {
    listing list = {""};
    size_t used = 0;
    size_t left = some->count;
    for (size_t i = 0; i < some->list->count && used < LIST_BYTES; i++) {
        if (some->names[i] != NULL) {
            const shape_text shape = shape_of(&some->list->all[i]);
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%.*s%s%s",
                                     left-- < some->count ? ", " : "", MOST_NAME_BYTES,
                                     some->names[i], *shape.text != '\0' ? " " : "", shape.text);
        }
    }
    if (left > 0) {
        (void)snprintf(list.text + used, sizeof list.text - used, " and %zu more", left);
    }
    return list;
}

static bool is_called(const member_list *list, const char *name, const char *typed) {
    const size_t length = strlen(name);
    typed += list->separator == '/' && *typed == '/';
    return strncmp(name, typed, length) == 0 &&
           (typed[length] == '\0' ||
            (list->suffix != NULL && strcmp(typed + length, list->suffix) == 0));
}

/* Each is tried if those before it find nothing. */
typedef enum { SAME_BYTES, SAME_AS_SHOWN, PART_OF_NAME, ANY_NAME } name_test;

static const member *choose_named(shortlist *some, char *const *clean, const char *typed) {
    const member_list *list = some->list;
    name_test test = SAME_BYTES;
    for (;; test++) {
        for (size_t i = 0; i < list->count; i++) {
            const bool fits =
                clean[i] != NULL &&
                (test <= SAME_AS_SHOWN
                     ? is_called(list, test == SAME_BYTES ? list->all[i].name : clean[i], typed)
                     : test == ANY_NAME || strstr(clean[i], typed) != NULL);
            keep(some, i, fits ? clean[i] : NULL);
        }
        if (some->count > 0 || test == ANY_NAME) {
            break;
        }
    }
    if (test > SAME_AS_SHOWN) {
        input_record(&list->from->input, "--member %s: no array has that name; %s %s", typed,
                     test == PART_OF_NAME ? "it is part of" : "it holds", spell(some).text);
    } else if (some->count > 1) {
        input_record(&list->from->input, "--member %s: %zu arrays have that name", typed,
                     some->count);
    }
    return test <= SAME_AS_SHOWN && some->count == 1 ? some->last : NULL;
}

static const member *choose_unnamed(shortlist *some, char *const *clean) {
    const member_list *list = some->list;
    /* Coordinates count if there is nothing else, and then scalars. */
    for (int round = 0; round < 3 && some->count == 0; round++) {
        for (size_t i = 0; i < list->count; i++) {
            const member *each = &list->all[i];
            const bool counts = clean[i] != NULL && (round > 1 || !is_scalar(each)) &&
                                (round > 0 || !is_coordinate(list, each));
            keep(some, i, counts ? clean[i] : NULL);
        }
    }
    if (some->count == 1) {
        return some->last;
    }
    const read_request *request = list->from->request;
    for (size_t i = 0; request->list_member != NULL && i < list->count; i++) {
        const member *each = &list->all[i];
        if (clean[i] != NULL) {
            const bool is_typed = each->kind == MEMBER_ARRAY && each->refusal == NULL;
            request->list_member(request->list_context, list->from->tensor, clean[i],
                                 is_typed ? dtype_name(each->layout.type) : NULL,
                                 each->kind != MEMBER_NAME ? &each->layout : NULL);
        }
    }
    if (request->list_member == NULL) {
        input_record(&list->from->input, "it holds %zu arrays; pick one with --member: %s",
                     some->count, spell(some).text);
    }
    return NULL;
}

const member *member_choose(const member_list *list) {
    const input_file *input = &list->from->input;
    const char **names = (const char **)calloc(list->count + 1, sizeof *names);
    bool has_any = false;
    for (size_t i = 0; names != NULL && i < list->count; i++) {
        names[i] = can_be_picked(&list->all[i]) ? list->all[i].name : NULL;
        has_any |= names[i] != NULL;
    }
    char **clean = names == NULL ? NULL : texts_clean(names, list->count);
    const char *typed = member_asked_for(list->from->request);
    shortlist some = {list, names, 0, NULL};
    const member *chosen = NULL;
    if (clean == NULL) {
        (void)report_no_memory(input->file.report);
    } else if (!has_any) {
        input_record(input, "it is empty: it holds no array of numbers");
    } else {
        chosen = typed != NULL ? choose_named(&some, clean, typed) : choose_unnamed(&some, clean);
    }
    if (chosen != NULL && chosen->refusal != NULL) {
        input_record(input, "%s cannot be read: %s", clean[chosen - list->all], chosen->refusal);
        chosen = NULL;
    }
    free((void *)clean);
    free((void *)names);
    return chosen;
}

bool member_pick(const opened_file *from, const char *const *names, size_t count,
                 const char *suffix, size_t *index) {
    member *all = arena_allocate(from->limits, count + 1, sizeof *all);
    for (size_t i = 0; all != NULL && i < count; i++) {
        all[i].kind = names[i] != NULL ? MEMBER_NAME : MEMBER_GROUP;
        all[i].name = names[i] == NULL
                          ? ""
                          : arena_text(from->limits, "%.*s",
                                       (int)(strlen(names[i]) - strlen(suffix)), names[i]);
        if (all[i].name == NULL) {
            return false;
        }
    }
    const member_list list = {(opened_file *)from, all, count, .suffix = suffix};
    const member *chosen = all == NULL ? NULL : member_choose(&list);
    *index = chosen != NULL ? (size_t)(chosen - all) : 0;
    return chosen != NULL;
}
