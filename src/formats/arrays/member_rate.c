/* A rate or a step that an attribute or a scalar states. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "formats/arrays/members.h"
#include "formats/text/labels.h"
#include "formats/text/options.h"
#include "formats/text/words.h"

enum { LONGEST_KEY = 48 };

typedef struct {
    const member_list *list;
    member_rate best;
    bool is_sure; /* of the best */
    size_t closeness;
} search;

typedef struct {
    bool is_step;
    bool is_sure; /* "rate" may be that of a shaft, and "sample rate" may not */
    const char *unit;
} key;

static double hertz_in(const char *unit) {
    return name_is_listed(unit, "hz hertz 1/s s-1 s^-1 sps sa/s samples/s") ? 1
           : name_is_listed(unit, "khz")                                    ? 1e3
           : strcmp(unit, "MHz") == 0                                       ? 1e6
           : name_is_listed(unit, "ghz")                                    ? 1e9
                                                                            : 0;
}

/* A unit may end the name, as in "fs_hz" and "dt (ms)". */
static bool read_key(const char *name, char *unit, key *found) {
    char letters[LONGEST_KEY] = "";
    const size_t length = strlen(name);
    if (length >= LONGEST_KEY) {
        return false;
    }
    size_t start = length;
    while (start > 0 && strchr("_ ([", name[start - 1]) == NULL) {
        start--;
    }
    memcpy(unit, name + start, length - start + 1);
    unit[strcspn(unit, ")]")] = '\0';
    const bool has_unit =
        start > 0 && (hertz_in(unit) != 0 || units_per_second(span_of(unit)) != 0);
    for (size_t i = 0, used = 0; i < (has_unit ? start : length); i++) {
        if (isalnum((unsigned char)name[i])) {
            letters[used++] = (char)tolower((unsigned char)name[i]);
        }
    }
    const text_span word = span_of(letters);
    *found = (key){.is_step = word_is(WORD_STEP_KEY, word) || strcmp(letters, "xspacing") == 0,
                   .is_sure = strstr(letters, "sampl") != NULL ||
                              name_is_listed(letters, "fs sr srate sfreq xspacing dt"),
                   .unit = has_unit ? unit : NULL};
    return found->is_step ? !name_is_listed(letters, "interval increment")
                          : word_is(WORD_RATE_KEY, word) || name_is_listed(letters, "sr fsample");
}

/* `closeness` is greater for a statement that stands nearer to the array. */
static void weigh(search *self, const char *name, key is, double value, size_t closeness) {
    const text_options asked = text_options_for(self->list->from->request);
    const bool has_unit = is.unit != NULL && *is.unit != '\0';
    member_rate next = {.hertz = has_unit ? value * hertz_in(is.unit) : value, .name = name};
    if (is.is_step) {
        next.hertz = (has_unit ? units_per_second(span_of(is.unit))
                               : 1 / time_unit_seconds(asked.time_unit)) /
                     value;
        next.is_bare_step = !has_unit && asked.time_unit == TIME_UNSTATED && value == floor(value);
    }
    if (!(next.hertz > 0 && isfinite(next.hertz)) || (self->is_sure && !is.is_sure)) {
        return;
    }
    if (self->best.hertz == 0 || is.is_sure != self->is_sure || closeness > self->closeness ||
        (self->best.is_bare_step && !next.is_bare_step && closeness == self->closeness)) {
        *self = (search){self->list, next, is.is_sure, closeness};
    } else if (closeness == self->closeness && !next.is_bare_step) {
        if (fabs(next.hertz / self->best.hertz - 1) > 1e-4) {
            self->best.rival = name;
        } else if (!is.is_step) {
            self->best.hertz = next.hertz; /* a rate is more often exact than a step */
        }
    }
}

static void weigh_attributes(search *self, const member *of, size_t closeness) {
    for (const attribute *at = of->attributes; at != NULL; at = at->next) {
        char unit[LONGEST_KEY];
        key is;
        if (at->kind != ATTRIBUTE_VALUE || !read_key(at->name, unit, &is)) {
            continue;
        }
        char *rest = NULL;
        const double value = at->text != NULL ? strtod(at->text, &rest) : at->number;
        if (rest != NULL && rest[strspn(rest, " ")] != '\0') {
            is.unit = rest + strspn(rest, " ");
        } else if (is.unit == NULL && is.is_step) {
            is.unit = member_text(of, "Xunits");
        }
        weigh(self, at->name, is, value, closeness);
    }
}

bool member_find_rate(const member_list *list, const member *chosen, member_rate *found) {
    search self = {.list = list};
    weigh_attributes(&self, chosen, SIZE_MAX);
    for (const member *each = list->all; each < list->all + list->count; each++) {
        const char *name = member_own_name(list, each->name);
        const size_t path = (size_t)(name - each->name);
        const size_t length = strlen(each->name);
        char unit[LONGEST_KEY];
        key is;
        double value = 0;
        if (each->kind == MEMBER_GROUP && strncmp(each->name, chosen->name, length) == 0 &&
            (length == 0 || chosen->name[length] == list->separator)) {
            weigh_attributes(&self, each, length + (length > 0));
        } else if (each->kind == MEMBER_ARRAY && each->refusal == NULL &&
                   !each->layout.type.is_complex && layout_elements(&each->layout) == 1 &&
                   strncmp(each->name, chosen->name, path) == 0 && read_key(name, unit, &is)) {
            if (!list->read_numbers(list, each, &value, 0, 1)) {
                return false;
            }
            is.unit = is.unit != NULL ? is.unit : member_text(each, "units");
            weigh(&self, name, is, value, path);
        }
    }
    *found = self.best;
    return true;
}
