#include "formats/text/doubts.h"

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

void doubts_see_field(comma_doubts *doubts, text_span field, bool has_comma, size_t number,
                      size_t column) {
    mark_use *use = has_comma ? &doubts->comma : &doubts->point;
    if (use->is_decimal) {
        return;
    }
    const char *whole = after_sign(field.start);
    const char *mark = whole + count_digits(whole);
    const uint64_t bit = UINT64_C(1) << column % 64;
    doubts->whole_columns |= mark == field.end ? bit : 0;
    if (mark < field.end && (*mark == '.' || *mark == ',')) {
        const bool is_grouped = mark > whole && mark - whole <= 3 && *whole != '0' &&
                                mark + 4 == field.end && count_digits(mark + 1) >= 3;
        use->is_decimal = !is_grouped;
        doubts->padded_columns |= field.end[-1] == '0' ? bit : 0;
        use->line = use->line == 0 ? number : use->line;
    }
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
                          "line %zu: a space may separate thousands; save the numbers without "
                          "it, or give --separator space if these are columns",
                          doubts->grouped_line);
    }
    const mark_use *doubtful = doubts->comma.is_decimal ? &doubts->point : &doubts->comma;
    if (doubts->point.line > 0 && doubts->comma.line > 0 && !doubtful->is_decimal) {
        return input_fail(input,
                          "line %zu: a '%c' may separate thousands, since both '.' and ',' "
                          "occur in the numbers; save them without such separators",
                          doubtful->line, doubtful == &doubts->point ? '.' : ',');
    }
    if (doubts->comma.line > 0 && !doubts->comma.is_decimal && doubts->whole_columns != 0) {
        report_warn(input->file.report,
                    "%s: line %zu: the comma is read as a decimal one, but could separate "
                    "thousands; --decimal-comma confirms it",
                    input->file.name, doubts->comma.line);
    } else if (doubts->comma.line == 0 && !doubts->point.is_decimal &&
               (doubts->whole_columns & doubts->padded_columns) != 0) {
        report_warn(input->file.report,
                    "%s: line %zu: the point is read as a decimal one, but could separate "
                    "thousands; if it does, save the numbers without it",
                    input->file.name, doubts->point.line);
    }
    return true;
}
