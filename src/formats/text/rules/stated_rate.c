/* A rate or a step that the preamble, the header or the settings beside the rows state. */
#include <math.h>
#include <stdlib.h>

#include "formats/text/rules/rules.h"
#include "formats/text/words.h"

enum { LONGEST_SETTING = 1024, SETTINGS_BESIDE = 64, LONGEST_NUMBER = 40 };

static const double agreement = 0.01;

typedef struct {
    double rate; /* 0 if there is none */
    bool is_step;
    bool is_bare_whole; /* a step with no unit, which may not be seconds */
    bool is_ambiguous;  /* 44,100 */
    bool has_unit;
    bool is_hint;       /* "at 80 Hz" may be said of a filter too */
    bool has_thousands; /* 10.000, if the table has decimal commas */
    size_t line;
} statement;

static text_span skip_any(text_span text, const char *characters) {
    while (text.start < text.end && strchr(characters, *text.start) != NULL) {
        text.start++;
    }
    return text;
}

static bool starts_with_rate_unit(text_span text) {
    return word_at_start(WORD_RATE_UNIT, text) != NULL ||
           word_at_start(WORD_SAMPLING_UNIT, text) != NULL;
}

/* Of a unit of rate at the start of the text; 0 if there is none. */
static double hertz_of(text_span text) {
    if (starts_with_rate_unit(text)) {
        return 1;
    }
    if (span_length(text) < 2 || !starts_with_rate_unit((text_span){text.start + 1, text.end})) {
        return 0;
    }
    switch (*text.start) {
    case 'k':
    case 'K':
        return 1e3;
    case 'm':
        return text.start[1] == 'H' ? 1e-3 : 1e6;
    case 'M':
        return 1e6;
    case 'g':
    case 'G':
        return 1e9;
    default:
        return 0;
    }
}

static text_span first_word(text_span text) {
    const char *end = text.start;
    while (end < text.end && is_letter(*end)) {
        end++;
    }
    return (text_span){text.start, end};
}

/* `has_comma_fields` tells a comma that ends the number from one that is inside it. */
static bool take_number(text_span *rest, bool has_comma_fields, double *value, statement *found) {
    const char *end = rest->start;
    while (end < rest->end && end - rest->start < LONGEST_NUMBER &&
           (is_digit(*end) || *end == '.' || *end == '+' ||
            (end > rest->start &&
             (*end == 'e' || *end == 'E' || *end == '-' || (*end == ',' && !has_comma_fields)) &&
             (is_digit(end[1]) || is_sign(end[1]))))) {
        found->is_ambiguous |= *end == ',' && count_digits(end + 1) == 3 && *rest->start != '0' &&
                               (end[4] | 0x20) != 'e';
        found->has_thousands |= *end == '.' && count_digits(end + 1) == 3 && end > rest->start &&
                                *rest->start != '0' && (end[4] | 0x20) != 'e';
        end++;
    }
    /* "Rate,44,100", unless it is one rate for each channel. */
    found->is_ambiguous |= *end == ',' && count_digits(end + 1) == 3 && end[4] != '.' &&
                           end - rest->start <= 3 && strncmp(rest->start, end + 1, 3) != 0 &&
                           rest->start + count_digits(rest->start) == end;
    text_number number;
    const bool is_number = parse_number((text_span){rest->start, end}, true, &number);
    rest->start = end;
    *value = number.parts[0];
    return is_number;
}

static bool read_clock_step(text_span text, statement *found) {
    const text_span clock = {text.start, text.start + strspn(text.start, "0123456789:.")};
    stamp_reader stamps;
    double values[MOST_READINGS];
    if (!stamps_recognise(clock, NULL, &stamps) || stamps.form != STAMPS_CLOCK ||
        !stamps_read(&stamps, clock, values) || !stamps.has_hours) {
        return false;
    }
    found->rate = 1 / values[0];
    found->has_unit = true;
    return true;
}

/* The seconds that follow the first unit of "1 min 30 s". */
static double further_seconds(text_span unit) {
    text_span rest = skip_any((text_span){first_word(unit).end, unit.end}, " ");
    double value = 0;
    if (!take_number(&rest, true, &value, &(statement){0})) {
        return 0;
    }
    const double per_second = units_per_second(first_word(skip_any(rest, " ")));
    return per_second != 0 ? value / per_second : 0;
}

/* A number and its unit, which may also have come before it. */
static bool read_value(text_span text, text_span unit, bool has_comma_fields, statement *found) {
    double value = 0;
    const text_span whole = text;
    if (!take_number(&text, has_comma_fields, &value, found)) {
        return false;
    }
    if (text.start < text.end && *text.start == ':') {
        return read_clock_step(whole, found);
    }
    const text_span next = skip_any(text, " ,;\t\"([");
    const bool is_attached = skip_any(text, " ([").start == next.start;
    if (span_length(unit) == 0 &&
        (is_attached || hertz_of(next) != 0 || units_per_second(first_word(next)) != 0)) {
        unit = next;
    }
    const double hertz = hertz_of(unit);
    const double per_second = units_per_second(first_word(unit));
    if (hertz != 0 || per_second != 0) {
        const double more = unit.start == next.start ? further_seconds(unit) : 0;
        found->rate = hertz != 0 ? value * hertz : per_second / (value + more * per_second);
        found->has_unit = true;
        return true;
    }
    found->rate = found->is_step ? 1 / value : value;
    found->is_bare_whole = found->is_step && value == floor(value);
    return span_length(unit) == 0;
}

/* What follows a key: "(Hz): 100", "_hz,100", " = 2.5kHz" or ",CH1:2e-6". */
static bool read_after_key(text_span text, statement *found) {
    text_span unit = skip_any(text, " _([");
    if (word_is(WORD_UNIT_LEAD, first_word(unit))) {
        unit = skip_any((text_span){first_word(unit).end, unit.end}, " ");
    }
    if (word_at_start(WORD_HOURS_CLOCK, unit) != NULL) { /* "(hh:mm:ss)" */
        text.start = skip_any(unit, "hHmMsS:").start;
        unit.end = unit.start;
    } else if (hertz_of(unit) != 0 || units_per_second(first_word(unit)) != 0) {
        text.start = unit.start + strcspn(unit.start, " )]:=,;\t\"");
    } else {
        unit.end = unit.start;
    }
    text_span value = skip_any(text, " )]:=,;\t\"'");
    const bool has_comma_fields =
        span_has((text_span){text.start, value.start}, ',') && value.start[-1] != '"';
    const char *colon = first_word(value).end;
    colon += count_digits(colon);
    if (value.start < value.end && is_letter(*value.start) && *colon == ':' &&
        span_length(skip_any((text_span){text.start, value.start}, " ")) > 0) {
        value.start = colon + 1;
    }
    return read_value(value, unit, has_comma_fields, found);
}

static const char *key_at(text_span text, statement *found) {
    const char *step = word_at_start(WORD_STEP_KEY, text);
    *found = (statement){.is_step = step != NULL};
    return step != NULL ? step : word_at_start(WORD_RATE_KEY, text);
}

/* "40 sps" and "5 ms/sample" need no key, as "40 Hz" does. */
static bool read_keyless(text_span text, statement *found) {
    *found = (statement){0};
    double value = 0;
    if (!take_number(&text, false, &value, found)) {
        return false;
    }
    text = skip_any(text, " ");
    const text_span unit = first_word(text);
    if (word_at_start(WORD_PER_SAMPLE, (text_span){unit.end, text.end}) != NULL) {
        found->rate = units_per_second(unit) / value;
        return found->rate > 0;
    }
    const double hertz = hertz_of(text);
    found->rate = value * hertz;
    text.start += hertz > 1;
    return word_at_start(WORD_SAMPLING_UNIT, text) != NULL;
}

/* "Sampled at 80 Hz", but not "sampled at 10:30:00" nor "at 5 s". */
static bool read_loose(text_span text, statement *found) {
    const text_span key = {text.start, word_at_start(WORD_LOOSE_KEY, text)};
    if (key.end == NULL) {
        return false;
    }
    *found = (statement){.is_hint = word_value(WORD_LOOSE_KEY, key) == KEY_HINTS};
    const text_span value = skip_any((text_span){key.end, text.end}, " ");
    const bool is_prose = is_digit(*value.start);
    return read_after_key((text_span){key.end, text.end}, found) && found->has_unit &&
           (!is_prose || hertz_of(skip_any(value, "0123456789., ")) != 0);
}

/* "Rate" must start a field, since there is a heart rate too. "Sample rate" may stand anywhere. */
static bool find_in_line(text_span text, statement *found) {
    const char *end = span_length(text) < LONGEST_SETTING ? text.end : text.start + LONGEST_SETTING;
    bool starts_field = true;
    bool follows_limit = false;
    statement hint = {0};
    for (const char *at = text.start; at < end; at++) {
        if (is_letter(*at) && (at == text.start || !is_letter(at[-1]))) {
            const char *key_end = key_at((text_span){at, text.end}, found);
            if (key_end != NULL &&
                (starts_field || first_word((text_span){at, text.end}).end < key_end) &&
                read_after_key((text_span){key_end, text.end}, found)) {
                found->is_hint = follows_limit;
                return true;
            }
            follows_limit = word_is(WORD_LIMIT, first_word((text_span){at, text.end}));
            if (read_loose((text_span){at, text.end}, found)) {
                if (!found->is_hint) {
                    return true;
                }
                hint = hint.is_hint ? hint : *found;
            }
        }
        if (is_digit(*at) && (at == text.start || at[-1] == ' ') &&
            read_keyless((text_span){at, text.end}, found)) {
            return true;
        }
        starts_field = strchr(",;\t\"'", *at) != NULL || (starts_field && *at == ' ');
        follows_limit = follows_limit && !starts_field;
    }
    *found = hint;
    return hint.is_hint;
}

/* In the header "a,b,rate,2", a signal is named "rate". */
static bool names_signal_as_key(const table *in, size_t line) {
    const table_header *header = &in->header;
    statement unused;
    if (header->names == NULL || line != header->line || header->is_setting || header->is_comment ||
        key_at(span_of(header->names[0]), &unused) != NULL) {
        return false;
    }
    for (size_t i = 1; i < in->typed; i++) {
        const text_span name = span_of(header->names[i]);
        if (in->columns[i].role == ROLE_SIGNAL && key_at(name, &unused) == name.end) {
            return true;
        }
    }
    return false;
}

/* "Time unit: ms". */
static double stated_time_unit(const table *in) {
    for (size_t i = 0; i < in->start.first; i++) {
        const text_span text = skip_any(head_text(&in->head.lines[i]), " \"");
        const char *key_end = word_at_start(WORD_TIME_UNIT_KEY, text);
        if (key_end != NULL) {
            return units_per_second(
                first_word(skip_any((text_span){key_end, text.end}, " :=,;\t\"([")));
        }
    }
    return 0;
}

/* A key among the names, with its value in one of the lines below. */
static bool find_below_name(const table *in, size_t index, statement *found) {
    const text_span name = span_of(in->header.names[index]);
    const char *key_end = key_at(name, found);
    const text_span unit = unit_in_name(name);
    if (key_end == NULL || (key_end != name.end && span_length(unit) == 0)) {
        return false;
    }
    for (size_t i = in->header.line + 1; i <= in->start.first; i++) {
        text_span rest = head_text(&in->head.lines[i]);
        text_span field;
        size_t seen = 0;
        while (seen <= index && next_cell(&rest, in->start.separator, &field)) {
            seen++;
        }
        if (seen > index && read_value(field, unit, false, found)) {
            found->line = in->head.lines[i].number;
            return true;
        }
    }
    return false;
}

/* A step is that of the rows, where a rate may be the converter's. */
static void weigh(statement next, statement *best, statement *rival) {
    if (!(next.rate > 0 && isfinite(next.rate))) {
        return;
    }
    if (best->rate == 0 || (next.is_step && !best->is_step && !next.is_bare_whole)) {
        const statement earlier = *best;
        *best = next;
        next = earlier;
    }
    if (next.rate > 0 && fabs(next.rate / best->rate - 1) > agreement) {
        *rival = next;
    }
}

bool read_stated_rate(table *in) {
    statement best = {0};
    statement rival = {0};
    statement hint = {0};
    statement next;
    size_t lines = in->start.first;
    for (size_t i = 0; i < in->typed; i++) {
        const column_role role = in->columns[i].role;
        lines = role == ROLE_SETTINGS ? in->start.first + SETTINGS_BESIDE : lines;
        if ((role == ROLE_SETTINGS || role == ROLE_EMPTY) && in->header.names != NULL &&
            find_below_name(in, i, &next)) {
            weigh(next, &best, &rival);
        }
    }
    for (size_t i = 0; i < lines && i < in->head.count; i++) {
        if (!names_signal_as_key(in, i) && find_in_line(head_text(&in->head.lines[i]), &next)) {
            next.line = in->head.lines[i].number;
            weigh(next, next.is_hint ? &hint : &best, next.is_hint ? &(statement){0} : &rival);
        }
    }
    const double per_second = stated_time_unit(in);
    if (best.is_step && !best.has_unit && per_second != 0) {
        best.rate *= per_second;
        best.is_bare_whole = false;
    }
    const bool has_decimal_commas = allows_decimal_comma(&in->style, in->start.separator) &&
                                    span_has(in->head.lines[in->head.count - 1].row, ',');
    in->stated = (stated_rate){.hertz = best.rate,
                               .line = best.line,
                               .rival_line = rival.line,
                               .is_bare_step = best.is_bare_whole,
                               .is_ambiguous =
                                   best.is_ambiguous || (best.has_thousands && has_decimal_commas),
                               .hinted_hertz = hint.is_ambiguous ? 0 : hint.rate,
                               .hint_line = hint.line,
                               .time_per_second = per_second};
    return true;
}
