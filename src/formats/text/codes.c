#include "formats/text/codes.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum { FEWEST_ROWS = 16, MOST_LISTED = 32, FIRST_LIMIT = 25, CODES = 31 };

/* With either sign. Those from FIRST_LIMIT on are the limits of integers, which a signal that
 * clips reaches too. */
static const double codes[CODES] = {
    INFINITY, 99,      99.9,    99.99,  99.999,     999,        999.25,     999.9,
    999.99,   999.999, 9999,    9999.9, 9999.99,    9999.999,   99999,      99999.9,
    99999.99, 999999,  9999999, 1e20,   1e30,       1e34,       9.96921e36, 9.9e37,
    9.91e37,  32767,   32768,   65535,  2147483647, 2147483648, 4294967295};

static uint64_t bit_of(double value) {
    for (size_t i = 0; i < CODES; i++) {
        if (fabs(value) == codes[i]) {
            return UINT64_C(1) << (2 * i + (value < 0));
        }
    }
    return 0;
}

/* Further from the other values than they are from each other. */
static bool is_far(const value_range *range, double value) {
    const double spread = range->greatest - range->least;
    return !(value >= range->least - spread && value <= range->greatest + spread);
}

/* The range only grows, so a value that is near it now never becomes far. */
void range_extend(value_range *range, double value) {
    const uint64_t bit = is_far(range, value) ? bit_of(value) : 0;
    if (bit != 0) {
        range->codes |= bit;
        range->limits += bit >> 2 * FIRST_LIMIT != 0;
    } else {
        range->least = value < range->least ? value : range->least;
        range->greatest = value > range->greatest ? value : range->greatest;
    }
}

void ranges_merge(table *in) {
    value_range all = in->ranges[0];
    for (size_t i = 1; i < in->typed; i++) {
        all.least = fmin(all.least, in->ranges[i].least);
        all.greatest = fmax(all.greatest, in->ranges[i].greatest);
        all.codes |= in->ranges[i].codes;
        all.limits += in->ranges[i].limits;
    }
    for (size_t i = 0; i < in->typed; i++) {
        in->ranges[i] = all;
    }
}

/* Beside just one other value a code may be a second level, unless it is as odd as −999. */
static uint64_t far_codes(const table *in, const value_range *range) {
    uint64_t found = 0;
    for (size_t i = 2; i / 2 < CODES && in->cells.rows >= FEWEST_ROWS; i++) {
        const double code = i % 2 == 0 ? codes[i / 2] : -codes[i / 2];
        const bool is_limit = i / 2 >= FIRST_LIMIT;
        const bool is_odd = !is_limit && code <= -999 && range->greatest == range->least;
        const double distance = fmax(range->least - code, code - range->greatest);
        const bool is_power_of_two = is_limit && code > 0 && fmod(code, 2) == 0;
        if ((range->greatest > range->least || is_odd) && is_far(range, code) &&
            4 * distance > fabs(code) && !is_power_of_two &&
            !(is_limit && 4 * range->limits > in->cells.rows)) {
            found |= UINT64_C(1) << i;
        }
    }
    return found;
}

typedef struct {
    double values[MOST_LISTED];
    size_t count;
} code_list;

static bool read_list(const table *in, code_list *list) {
    const char *typed = in->asked.missing;
    text_span rest = span_of(typed == NULL || strcasecmp(typed, "none") == 0 ? "" : typed);
    text_number number;
    for (text_span field; next_field(&rest, ',', &field);) {
        if (list->count == MOST_LISTED || !parse_number(field, false, &number) ||
            number.is_complex) {
            return report_fail(in->from->limits->report,
                               "--missing '%s': it takes up to %d numbers, or none", typed,
                               MOST_LISTED);
        }
        list->values[list->count++] = number.parts[0];
    }
    return true;
}

static bool is_code(const table *in, const code_list *list, size_t index, double value) {
    for (size_t i = 0; i < list->count; i++) {
        if (value == list->values[i]) {
            return true;
        }
    }
    const value_range *range = index < in->typed ? &in->ranges[index] : NULL;
    return range != NULL && (value < range->least || value > range->greatest) &&
           (bit_of(value) & range->codes) != 0;
}

bool table_take_out_codes(table *in, const size_t *picks, size_t count) {
    const bool fills = in->asked.gaps == GAPS_FILL;
    /* A peak in a spectrum is far from all else too. */
    const bool is_spectrum = axis_is_frequency(&in->axis) || axis_is_frequency(&in->line_axis);
    const bool guesses = in->asked.missing == NULL && in->imaginary.store == NULL && !is_spectrum;
    code_list list = {0};
    if (!read_list(in, &list)) {
        return false;
    }
    if (in->asked.rows) {
        ranges_merge(in);
    }
    bool has_any = list.count > 0;
    for (size_t i = 0; i < count; i++) {
        const size_t index = picks != NULL ? picks[i] : i;
        value_range *range = index < in->typed ? &in->ranges[index] : NULL;
        if (range != NULL && range->codes != 0) {
            range->codes &= (guesses ? far_codes(in, range) : 0) |
                            (fills ? bit_of(INFINITY) | bit_of(-INFINITY) : 0);
            has_any = has_any || range->codes != 0;
        }
    }
    size_t taken = 0;
    size_t first_row = 0;
    double first = 0;
    row_walk walk = walk_of(&in->cells, WALK_AND_REWRITE);
    for (double *row; has_any && (row = walk_next(&walk)) != NULL;) {
        for (size_t i = 0; i < count; i++) {
            const size_t index = picks != NULL ? picks[i] : i;
            if (is_code(in, &list, index, row[index])) {
                first = taken == 0 ? row[index] : first;
                first_row = taken++ == 0 ? walk.taken - 1 : first_row;
                row[index] = NAN;
            }
        }
    }
    if (taken > 0 && !walk.failed) {
        in->has_nans = true;
        if (list.count == 0) {
            input_leave_out(&in->from->input, "its codes for missing values");
        }
        table_warn(in, "%zu cell%s for a missing value, such as %.10g in line %zu, and %s; see %s",
                   taken, taken == 1 ? " holds a code" : "s hold a code", first,
                   table_line_of(in, first_row), fills ? "will be filled" : "will be NaN",
                   fills ? "--missing" : "--missing and --gaps");
    }
    return !walk.failed;
}
