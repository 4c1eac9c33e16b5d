#include "formats/text/header.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"
#include "formats/text/labels.h"
#include "formats/text/options.h"
#include "formats/text/stamps.h"
#include "formats/text/words.h"

enum { SEARCHED_LINES = 128, LINES_BELOW_NAMES = 3, CHANNEL_DIGITS = 2, JUDGED_FIELDS = 256 };

/* A line of the preamble, as a list of names. */
typedef struct {
    text_span text;
    char separator;
    bool wide;      /* a single space does not end a name */
    size_t count;   /* trailing separators make no fields */
    size_t skipped; /* the columns before its first name */
} name_list;

/* Between spaces, a unit in brackets belongs to the name before it. */
static bool next_name(name_list *list, text_span *name) {
    if (!next_field(&list->text, list->separator, name)) {
        return false;
    }
    text_span ahead = list->text;
    text_span word;
    while (
        list->separator == SEPARATOR_SPACES && *name->end == ' ' && *name->start != '(' &&
        *name->start != '[' && next_field(&ahead, list->separator, &word) &&
        (*word.start == '(' || *word.start == '[' || (list->wide && word.start == name->end + 1))) {
        name->end = word.end;
        list->text = ahead;
    }
    return true;
}

static size_t count_names(name_list list) {
    size_t count = 0;
    text_span name;
    for (size_t seen = 1; next_name(&list, &name); seen++) {
        count = span_length(name) > 0 ? seen : count;
    }
    return count;
}

/* Above numbers that spaces or nothing divide, the names may have a separator of their own. */
static char separator_of_names(text_span line, char separator) {
    const bool is_free = separator == SEPARATOR_SPACES || separator == SEPARATOR_NONE;
    for (const char *usual = "\t;,"; is_free && *usual != '\0'; usual++) {
        if (has_separator(line, *usual)) {
            return *usual;
        }
    }
    return separator;
}

static name_list list_of(const head_line *line, const table_start *start) {
    name_list list = {.text = head_text(line)};
    list.separator = separator_of_names(list.text, start->separator);
    /* As savetxt is told to write them, or as a program aligns them above tabs. */
    const bool may_have_spaces =
        line->is_comment || (list.separator == '\t' && strstr(list.text.start, "  ") != NULL);
    if (may_have_spaces && !has_separator(list.text, list.separator) && start->width > 1) {
        list.separator = separator_of_names(list.text, SEPARATOR_SPACES);
    }
    list.count = count_names(list);
    if (start->splits_stamps && list.count + 1 == start->width) {
        list.skipped = 1;
        list.count++;
    } else if (list.count != start->width && list.separator == SEPARATOR_SPACES) {
        list.wide = true;
        list.count = count_names(list);
    }
    return list;
}

static bool names_each_column(const name_list *list, const table_start *start) {
    return list->count >= start->valued && list->count <= start->width;
}

/* Any sentence has more words than a narrow table has columns, so spaces do not count. */
static bool names_more_columns(const name_list *list, const table_start *start) {
    return list->count > start->width && start->width > 1 && list->separator != SEPARATOR_SPACES;
}

/* It has a value where a name should be, other than a channel's number. */
static bool is_setting(name_list list, const table_start *start) {
    text_span name;
    for (size_t i = 0; i < size_min(start->width, JUDGED_FIELDS) && next_name(&list, &name); i++) {
        text_number number;
        stamp_reader stamps;
        const size_t digits = count_digits(name.start);
        if ((digits < span_length(name) || digits > CHANNEL_DIGITS) &&
            (parse_number(name, true, &number) || stamps_recognise(name, NULL, &stamps))) {
            return true;
        }
    }
    return false;
}

/* "Time" does, and "Second", which may be a unit, does not. */
static bool is_name_of_time(text_span name) {
    const column_label label = label_of(name, span_of(""));
    return (label.says_time || label.is_axis) && !looks_like_unit(name) &&
           !word_is(WORD_TIME_NOTE, name);
}

static bool names_the_time(name_list list) {
    text_span name;
    for (size_t i = 0; i < JUDGED_FIELDS && next_name(&list, &name); i++) {
        if (is_name_of_time(name) || (i == 0 && label_of(name, span_of("")).is_bare_time)) {
            return true;
        }
    }
    return false;
}

/* Most of its cells are units, or the one below the time's name is. */
static bool gives_units(name_list units, name_list names, const table_start *start) {
    size_t filled = 0;
    size_t known = 0;
    bool suits_time = false;
    text_span unit;
    text_span name;
    if (names_the_time(units) || is_setting(units, start)) {
        return false;
    }
    for (size_t i = 0; i < size_min(start->width, JUDGED_FIELDS) && next_name(&units, &unit) &&
                       next_name(&names, &name);
         i++) {
        filled += span_length(unit) > 0;
        known += looks_like_unit(unit);
        suits_time |= span_length(unit) > 0 && label_of(name, span_of("")).says_time &&
                      !label_of(span_of(""), unit).has_other_unit;
        suits_time |= word_is(WORD_AXIS, name) && label_of(span_of(""), unit).says_count;
    }
    return suits_time || 2 * known > filled;
}

/* Whether a line and the one above it have the shape of units below names. */
static bool are_paired(const head_line *below, const table_start *start) {
    const name_list units = list_of(below, start);
    const name_list names = list_of(below - 1, start);
    const bool is_one_comment = below->is_comment != below[-1].is_comment;
    return (names_each_column(&names, start) || names_more_columns(&names, start)) &&
           names.separator == units.separator && !is_setting(names, start) &&
           (start->width > 1 || !names_the_time(names)) &&
           (!is_one_comment ||
            (below->is_comment ? names_each_column(&units, start) : names_the_time(names)));
}

/* The line of names that has a line of units below it. Else start->first. */
static size_t names_above_units(const table_head *head, const table_start *start) {
    for (size_t back = 1; back <= LINES_BELOW_NAMES && back < start->first; back++) {
        const head_line *below = &head->lines[start->first - back];
        const name_list units = list_of(below, start);
        if (are_paired(below, start) && gives_units(units, list_of(below - 1, start), start)) {
            return start->first - back - 1;
        }
        if (names_the_time(units)) {
            break;
        }
    }
    return start->first;
}

/* It starts with a number, or has nothing but numbers and gaps. Channels may be named 1 and 2, so
 * beside a word a number counts only if it is no such name, or if the line above could be the
 * header. */
static bool looks_like_data(name_list list, bool is_below_names) {
    bool has_word = false;
    bool has_value = false;
    text_span field;
    for (bool is_first = true; next_field(&list.text, list.separator, &field); is_first = false) {
        text_number number;
        stamp_reader stamps;
        if (is_first && (resembles_number(field) || (is_below_names && list.count > 1 &&
                                                     stamps_recognise(field, NULL, &stamps)))) {
            return true;
        }
        if (!parse_number(field, true, &number)) {
            has_word = has_word || !is_missing_value(field);
        } else {
            has_value =
                has_value || is_below_names || count_digits(field.start) < span_length(field);
        }
    }
    return !has_word || has_value;
}

static bool is_damaged_row(const table_head *head, size_t index, const table_start *start) {
    const name_list list = list_of(&head->lines[index], start);
    const bool is_row = names_each_column(&list, start);
    bool is_below_names = false;
    if (is_row && index > 0 && !head->lines[index - 1].is_comment) {
        const name_list above = list_of(&head->lines[index - 1], start);
        is_below_names = above.separator == list.separator && names_each_column(&above, start) &&
                         !is_setting(above, start);
    }
    name_list rest = list;
    text_span first = span_of("");
    text_span second = first;
    (void)(next_name(&rest, &first) && next_name(&rest, &second));
    /* Above one column or a row of another width, "Rate, 0.5" is a setting. */
    const bool has_key = !is_missing_value(first) && !resembles_number(first);
    const bool is_known_setting =
        word_at_start(WORD_RATE_KEY, first) != NULL || word_at_start(WORD_STEP_KEY, first) != NULL;
    const bool is_numbered = span_length(first) == 0 && span_is(second, "0"); /* ",0,1" */
    const bool is_ruler = strncmp(list.text.start, "---", 3) == 0;
    return !is_ruler && !(has_key && (!is_row || start->width == 1 || is_known_setting)) &&
           !is_numbered && looks_like_data(list, is_below_names);
}

/* ",left,right" below "Time,Force,Force" only adds to the names. */
static bool continues_names(const table_head *head, size_t index, const table_start *start) {
    if (index == 0 || !are_paired(&head->lines[index], start)) {
        return false;
    }
    name_list own = list_of(&head->lines[index], start);
    name_list above = list_of(&head->lines[index - 1], start);
    text_span name;
    return !names_the_time(own) && next_name(&own, &name) && span_length(name) == 0 &&
           next_name(&above, &name) && label_of(name, span_of("")).is_bare_time;
}

/* The last line with a name for each column. One with more names, or a comment, serves if there is
 * none, or if it alone names the time. Else start->first. */
static size_t last_names(const table_head *head, const table_start *start) {
    size_t other = start->first;
    size_t damaged = start->first;
    for (size_t i = start->first; i-- > 0 && start->first - i <= SEARCHED_LINES;) {
        const head_line *line = &head->lines[i];
        const name_list list = list_of(line, start);
        const bool is_exact = names_each_column(&list, start);
        if (is_exact && !line->is_comment) {
            if (continues_names(head, i, start)) {
                return i - 1;
            }
            if (other < start->first &&
                (is_setting(list, start) ||
                 (names_the_time(list_of(&head->lines[other], start)) && !names_the_time(list)))) {
                return other;
            }
            if (!is_damaged_row(head, i, start) || names_the_time(list)) {
                return damaged < start->first && is_setting(list, start) ? damaged : i;
            }
            damaged = damaged < start->first ? damaged : i;
        } else if (i + 1 == start->first && !is_setting(list, start) &&
                   (is_exact || (!line->is_comment && names_more_columns(&list, start)))) {
            other = i;
        }
    }
    return other < start->first ? other : damaged;
}

/* A setting such as "Units,V,A", which has a field for each column, or "ms,V" just above "Time,x".
 * Else start->first. */
static size_t units_elsewhere(const table_head *head, const table_start *start, size_t names) {
    for (size_t i = start->first; i-- > 0 && start->first - i <= SEARCHED_LINES;) {
        name_list list = list_of(&head->lines[i], start);
        text_span key;
        if (names_each_column(&list, start) && next_name(&list, &key) &&
            (word_is(WORD_UNITS_KEY, key) ||
             (i + 1 == names && names < start->first && start->width > 1 &&
              units_per_second(key) != 0 && next_name(&list, &key) && looks_like_unit(key) &&
              names_the_time(list_of(&head->lines[names], start))))) {
            return i;
        }
    }
    return start->first;
}

/* Undoes what keeps a name text in a file. Gives the end, after the null. */
static char *copy_name(char *text, text_span name) {
    name.start += *name.start == '\'' && name_is_formula(name);
    for (const char *at = name.start; at < name.end; at++) {
        at += *at == '"' && at + 1 < name.end && at[1] == '"';
        *text++ = *at;
    }
    *text = '\0';
    return text + 1;
}

char *name_of_field(text_span field) {
    char *raw = malloc(span_length(field) + 1);
    char *name = raw == NULL ? NULL : text_clean(raw, (size_t)(copy_name(raw, field) - raw) - 1);
    free(raw);
    return name;
}

static char **copy_names(name_list list, size_t width, bool are_units) {
    char **names = malloc(width * (sizeof(char *) + 1) + span_length(list.text));
    if (names == NULL) {
        return NULL;
    }
    char *text = (char *)(names + width);
    for (size_t i = 0; i < width; i++) {
        text_span name;
        if (i < list.skipped || !next_name(&list, &name)) {
            name = span_of("");
        }
        if (are_units && (*name.start == '(' || *name.start == '[')) {
            name = unit_in_name(name);
        }
        names[i] = text;
        text = copy_name(text, name);
    }
    return texts_make_clean(&names, width) ? names : NULL;
}

/* Names may look like numbers, as "400nm" does, but seldom stand beside a plain one. */
static bool may_be_first_row(name_list list, const table_start *start) {
    bool has_number = start->width == 1;
    text_span field;
    text_number number;
    stamp_reader stamps;
    while (!has_number && next_name(&list, &field)) {
        has_number = parse_number(field, true, &number) || stamps_recognise(field, NULL, &stamps);
    }
    return has_number && names_each_column(&list, start);
}

/* A row does not start with the name of an axis, so the numbers after one are names. */
static bool starts_with_axis(name_list list) {
    text_span name;
    return next_name(&list, &name) && (span_is(name_before_unit(name), "frequency") ||
                                       label_of(name, span_of("")).is_bare_time);
}

static bool check_for_damage(const table_head *head, const table_start *start, size_t names,
                             const opened_file *from) {
    size_t last = start->first;
    while (last > 0 && head->lines[last - 1].is_comment) {
        last--;
    }
    const size_t suspects[] = {last - 1, names};
    for (size_t i = 0; last > 0 && i < 2 && suspects[i] < start->first; i++) {
        const head_line *line = &head->lines[suspects[i]];
        const name_list list = list_of(line, start);
        if (line->is_comment || starts_with_axis(list) ||
            !is_damaged_row(head, suspects[i], start)) {
            continue;
        }
        if (!text_options_for(from->request).skip_bad_lines && may_be_first_row(list, start)) {
            return input_fail(&from->input,
                              "line %zu ('%.*s') may be a header, or a damaged row of numbers; "
                              "mend it, or give --skip-bad-lines to read the rows below it",
                              line->number, SPAN_QUOTED(head_text(line)));
        }
        report_warn(from->limits->report, "%s: line %zu ('%.*s') is taken for a header, not a row",
                    from->tensor->name, line->number, SPAN_QUOTED(head_text(line)));
        break;
    }
    return true;
}

bool header_find(const table_head *head, const table_start *start, const opened_file *from,
                 table_header *found) {
    size_t names = names_above_units(head, start);
    size_t units = names + 1;
    const bool has_units_row = names < start->first;
    if (!has_units_row) {
        names = last_names(head, start);
        units = units_elsewhere(head, start, names);
    }
    if ((!has_units_row || units + 1 < start->first) &&
        !check_for_damage(head, start, has_units_row ? start->first : names, from)) {
        return false;
    }
    *found = (table_header){.width = start->width, .line = names};
    if (names == start->first) {
        return true;
    }
    const name_list list = list_of(&head->lines[names], start);
    found->width = size_max(list.count, start->width);
    found->is_setting = is_setting(list, start);
    found->is_comment = head->lines[names].is_comment;
    found->names = copy_names(list, found->width, false);
    if (found->names != NULL && units < start->first) {
        found->units = copy_names(list_of(&head->lines[units], start), found->width, true);
        if (found->units != NULL && found->width > 0 &&
            word_is(WORD_UNITS_KEY, span_of(found->units[0]))) {
            found->units[0][0] = '\0';
        }
    }
    return (found->names != NULL && (found->units != NULL || units == start->first)) ||
           report_no_memory(from->limits->report);
}

size_t header_of_one_field(const table_head *head, const table_start *start) {
    size_t last = start->first;
    while (last > 0 && head->lines[last - 1].is_comment) {
        last--;
    }
    return last > 0 && list_of(&head->lines[last - 1], start).count == 1
               ? head->lines[last - 1].number
               : 0;
}
