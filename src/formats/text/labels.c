#include "formats/text/labels.h"

#include "formats/text/words.h"

enum { LONGEST_UNIT = 16, LONGEST_LABEL = 256 };

static const char *opening_bracket(text_span name) {
    if (span_length(name) < 2 || (name.end[-1] != ')' && name.end[-1] != ']')) {
        return NULL;
    }
    const char opening = name.end[-1] == ')' ? '(' : '[';
    size_t depth = 0;
    for (const char *at = name.end; at-- > name.start;) {
        depth += *at == name.end[-1];
        if (*at == opening && --depth == 0) {
            return at;
        }
    }
    return NULL;
}

text_span unit_in_name(text_span name) {
    const char *bracket = opening_bracket(name);
    if (bracket == NULL) {
        return (text_span){name.end, name.end};
    }
    const text_span unit = span_trimmed((text_span){bracket + 1, name.end - 1});
    const bool is_unit =
        span_length(unit) <= LONGEST_UNIT && count_digits(unit.start) < span_length(unit);
    return is_unit ? unit : (text_span){name.end, name.end};
}

text_span name_before_unit(text_span name) {
    return span_length(unit_in_name(name)) == 0
               ? name
               : span_trimmed((text_span){name.start, opening_bracket(name)});
}

double units_per_second(text_span unit) {
    const double value = word_value(WORD_TIME_UNIT, unit);
    return value != 0 ? value : word_value(WORD_TIME_SYMBOL, unit);
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

/* A run of letters. In "elapsedMs" the capital starts another, but not in "mS". */
static bool next_word(text_span *rest, text_span *word) {
    while (rest->start < rest->end && !is_letter(*rest->start)) {
        rest->start++;
    }
    const char *end = rest->start;
    while (end < rest->end && is_letter(*end) &&
           !(end - rest->start > 2 && is_capital(*end) && !is_capital(end[-1]))) {
        end++;
    }
    *word = (text_span){rest->start, end};
    rest->start = end;
    return span_length(*word) > 0;
}

static void read_name(text_span name, column_label *label) {
    text_span rest = name;
    text_span word;
    size_t count = 0;
    double per_second = 0;
    bool starts_with_t = false;
    bool ends_in_counter = false;
    bool counts_days = false;
    bool follows_lead = false; /* "in s" */
    for (; next_word(&rest, &word); count++) {
        if (count == 0 && word.start == name.start && word_is(WORD_BARE_TIME, word)) {
            label->is_bare_time = word.end == name.end || strchr(" \t_/,", *word.end) != NULL;
            starts_with_t = span_length(word) == 1;
        }
        label->says_time |= word_is(WORD_TIME, word);
        label->says_elapsed |= word_is(WORD_ELAPSED, word);
        label->says_date |= word_is(WORD_DATE, word);
        counts_days |= word_is(WORD_DAY_COUNT, word);
        label->last_word_per_second = units_per_second(word);
        label->says_time |=
            follows_lead && word.end == name.end && label->last_word_per_second != 0;
        follows_lead = word_is(WORD_UNIT_LEAD, word);
        ends_in_counter = span_length(word) > 1 && word_is(WORD_COUNTER, word);
        if (label->last_word_per_second != 0) {
            per_second = label->last_word_per_second;
            const char *before = word.start - (word.start > name.start && word.start[-1] == ' ');
            label->has_factor =
                before - name.start > 1 && is_digit(before[-1]) && !is_letter(before[-2]);
        }
    }
    /* "t_ms" and "t in s" are times, but "T_air" is a temperature. */
    label->is_bare_time &= !starts_with_t || count == 1 || label->last_word_per_second != 0;
    label->says_count |= ends_in_counter;
    label->per_second = word_value(WORD_TIME_UNIT, counts_days ? span_of("day") : name);
    label->says_time |=
        label->is_bare_time || label->says_elapsed || label->says_date || label->per_second != 0;
    /* "Time of day" has a unit's word in it, and no unit. */
    if (label->says_time && label->per_second == 0 && strstr(name.start, " of ") == NULL) {
        label->per_second = per_second;
    }
}

static void read_unit(text_span unit, column_label *label) {
    text_span rest = unit;
    text_span first;
    const bool has_origin = strstr(unit.start, " since ") != NULL && next_word(&rest, &first);
    const bool counts_days = word_at_start(WORD_DAY_COUNT, unit) != NULL;
    const double per_second = units_per_second(counts_days  ? span_of("day")
                                               : has_origin ? first
                                                            : unit);
    if (per_second != 0) {
        label->says_time = true;
        label->per_second = per_second;
    } else if (word_is(WORD_COUNTER, unit) && !word_is(WORD_UNIT, unit)) {
        label->says_count = true;
    } else if (word_at_start(WORD_TIME_NOTE, unit) == NULL && !span_has(unit, ':')) {
        label->has_other_unit = true;
    }
}

static text_span copied(text_span text, char copy[LONGEST_LABEL]) {
    const size_t length = span_length(text) < LONGEST_LABEL ? span_length(text) : 0;
    memcpy(copy, text.start, length);
    copy[length] = '\0';
    return (text_span){copy, copy + length};
}

column_label label_of(text_span name, text_span unit) {
    char texts[2][LONGEST_LABEL];
    const char *bracket = opening_bracket(name);
    if (bracket != NULL) {
        unit = span_length(unit) > 0 ? unit : span_trimmed((text_span){bracket + 1, name.end - 1});
        name = span_trimmed((text_span){name.start, bracket});
    }
    name = copied(name, texts[0]);
    unit = copied(unit, texts[1]);
    column_label label = {.is_axis = word_is(WORD_AXIS, name),
                          .says_count = word_is(WORD_COUNTER, name)};
    read_name(name, &label);
    if (span_length(name) == 1) { /* x is a coordinate, I a current, and d a distance */
        label.is_axis &= is_capital(*name.start);
        label.says_count &= !is_capital(*name.start);
        label.last_word_per_second = label.last_word_per_second == 1;
    }
    label.part = (int)word_value(WORD_CALENDAR, name);
    if (label.part == 0 && span_is(name, "mm")) { /* its unit or its case tells which */
        label.part = (int)word_value(WORD_CALENDAR, unit);
        label.part = label.part != 0      ? label.part
                     : *name.start == 'M' ? PART_OF_MONTH
                                          : PART_OF_MINUTE;
    }
    const char *last_word = strrchr(name.start, ' ');
    const text_span form = span_length(unit) > 0 ? unit
                           : last_word != NULL   ? span_of(last_word + 1)
                                                 : name;
    label.says_hours = word_at_start(WORD_HOURS_CLOCK, form) != NULL;
    label.says_minutes = word_at_start(WORD_MINUTES_CLOCK, form) != NULL;
    if (span_length(unit) > 0) {
        const bool was_counter = label.says_count;
        label.says_count = false;
        read_unit(unit, &label);
        /* "I (mA)" is a current, even if it goes up by one. */
        label.says_count |= was_counter && !label.has_other_unit && label.per_second == 0;
    }
    return label;
}

bool looks_like_unit(text_span field) {
    if (span_length(field) == 0 || span_length(field) > LONGEST_UNIT + 2) {
        return false;
    }
    if (opening_bracket(field) != NULL) {
        return opening_bracket(field) == field.start;
    }
    for (size_t prefix = 1; prefix <= 2 && prefix < span_length(field); prefix++) {
        if (word_is(WORD_PREFIX, (text_span){field.start, field.start + prefix}) &&
            word_is(WORD_UNIT, (text_span){field.start + prefix, field.end})) {
            return true;
        }
    }
    return word_is(WORD_UNIT, field) || units_per_second(field) != 0 ||
           (span_has(field, '/') && !span_has(field, '*')) || span_has(field, '%') ||
           span_has(field, '\xB0'); /* the degree sign, or its last byte */
}

bool is_dress(text_span lead, text_span unit) {
    const bool is_key = span_length(lead) > 1 && (lead.end[-1] == '=' || lead.end[-1] == ':');
    const bool has_digit = span_length(number_within(unit)) > 0 && !span_has(unit, '/');
    return span_length(lead) <= LONGEST_UNIT &&
           (span_length(lead) == 0 || is_key || word_is(WORD_CURRENCY, lead)) &&
           (span_length(unit) == 0 || word_is(WORD_CURRENCY, unit) ||
            (looks_like_unit(unit) && !has_digit && strchr("-/", *unit.start) == NULL));
}
