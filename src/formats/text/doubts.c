#include "formats/text/doubts.h"

#include <math.h>
#include <string.h>

static const char *after_sign(const char *text) {
    return text + is_sign(*text);
}

/* "1 234 567,8". Without a decimal comma or a group such as 034, it is an ordinary row. */
static void see_groups(comma_doubts *doubts, text_span line, size_t number) {
    const char *at = after_sign(line.start);
    const size_t leading = *at != '0' ? count_digits(at) : 0;
    bool is_telling = false;
    for (at += leading; at < line.end && *at == ' ' && count_digits(at + 1) == 3; at += 4) {
        is_telling = is_telling || at[1] == '0';
    }
    if (at < line.end && *at == ',') {
        at += 1 + count_digits(at + 1);
        is_telling = true;
    }
    doubts->may_be_grouped = leading >= 1 && leading <= 3 && at == line.end;
    if (is_telling && doubts->grouped_line == 0) {
        doubts->grouped_line = number;
    }
}

void doubts_see_row(comma_doubts *doubts, text_span line, size_t number) {
    if (doubts->may_be_grouped) {
        see_groups(doubts, span_trimmed(line), number);
    }
    if (!doubts->may_be_one_column) {
        return;
    }
    line = span_trimmed(line);
    const char *whole = after_sign(line.start);
    const char *comma = whole + count_digits(whole);
    const size_t digits = *comma == ',' ? count_digits(comma + 1) : 0;
    if (digits == 0 || comma[1 + digits] == '.') {
        doubts->may_be_one_column = false;
    } else if (doubts->telling_line == 0 &&
               ((digits > 1 && comma[1] == '0') || strncmp(line.start, "-0,", 3) == 0)) {
        doubts->telling_line = number;
    }
}

double marks_see(mark_uses *marks, text_span field, const text_number *number, size_t line) {
    mark_use *use = number->has_comma ? &marks->comma : &marks->point;
    const double value = number->parts[0];
    if (number->group != '\0') {
        marks->point.is_group |= number->group == '.';
        marks->comma.is_group |= number->group == ',';
        use->is_decimal |= number->has_comma || (number->group != '.' && span_has(field, '.'));
        return value;
    }
    if (marks_are_settled(marks, number)) {
        return value;
    }
    const char *whole = field.start;
    while (whole < field.end && (is_sign(*whole) || (*whole & 0x80) != 0)) {
        whole++;
    }
    const char *mark = whole + count_digits(whole);
    marks->has_wholes |= mark == field.end;
    if (mark >= field.end || (*mark != '.' && *mark != ',')) {
        return value;
    }
    if (mark == whole || mark - whole > 3 || *whole == '0' || mark + 4 != field.end ||
        count_digits(mark + 1) < 3) {
        use->is_decimal = true;
        return value;
    }
    use->is_padded |= field.end[-1] == '0';
    use->open_line = use->open_line == 0 ? line : use->open_line;
    return use->separates ? round(1000 * value) : value;
}

void marks_add(mark_uses *all, const mark_uses *own) {
    all->point.is_decimal |= own->point.is_decimal;
    all->point.is_group |= own->point.is_group;
    all->point.separates |= own->point.separates;
    all->comma.is_decimal |= own->comma.is_decimal;
    all->comma.is_group |= own->comma.is_group;
}

void marks_choose(mark_uses *own, const mark_uses *all, const text_style *style) {
    own->point.separates = !own->point.is_decimal && !style->decimal_point &&
                           (own->comma.is_decimal || all->point.is_group || style->decimal_comma);
    own->comma.separates = !own->comma.is_decimal && !style->decimal_comma &&
                           (own->point.is_decimal || all->comma.is_group || style->decimal_point);
}

/* `is_usual` if nothing but the rest of the table could speak against a decimal mark. */
static bool is_in_doubt(const mark_use *own, const mark_use *all, const mark_use *other,
                        bool is_told, bool is_usual) {
    if (own->open_line == 0 || own->separates || own->is_decimal) {
        return own->open_line != 0 && own->is_decimal && (own->separates || own->is_group);
    }
    return !is_told && (all->is_group || (!all->is_decimal && (other->is_decimal || !is_usual)));
}

bool marks_check(const mark_uses *own, const mark_uses *all, const text_style *style,
                 char separator, const input_file *input) {
    /* No one way to write numbers gives both 3 and 1.500. */
    const bool doubts_point =
        is_in_doubt(&own->point, &all->point, &all->comma, style->decimal_point,
                    separator == ',' || !(own->has_wholes && own->point.is_padded));
    const bool doubts_comma =
        is_in_doubt(&own->comma, &all->comma, &all->point, style->decimal_comma,
                    separator == ';' && !own->has_wholes);
    const mark_use *use = doubts_point ? &own->point : &own->comma;
    return !(doubts_point || doubts_comma) ||
           input_fail(input, "line %zu: a '%c' may be a decimal mark, or separate thousands; %s",
                      use->open_line, doubts_point ? '.' : ',',
                      use->is_decimal ? "its column uses it both ways, so mend that"
                                      : "give --decimal-comma or --decimal-point");
}

bool doubts_resolve(const comma_doubts *doubts, const input_file *input) {
    if (doubts->may_be_one_column && doubts->telling_line > 0) {
        return input_fail(input,
                          "line %zu suggests one column with decimal commas, not two of "
                          "whole numbers; give --decimal-comma, or --separator ,",
                          doubts->telling_line);
    }
    if (doubts->may_be_grouped && doubts->grouped_line > 0) {
        return input_fail(input,
                          "line %zu: a space may separate thousands; give --separator ';' if it "
                          "does, or --separator space if these are columns",
                          doubts->grouped_line);
    }
    return true;
}
