/* Columns that are neither signals nor times. */
#include "data/files/overwrite.h"
#include "formats/text/rules/rules.h"

enum { MOST_SETTINGS = 64, ROWS_PER_SETTING = 10, WORDS_PER_NUMBER = 10, FEWEST_COUNTED = 16 };

static bool ends_early(const table *in, const column *own) {
    return own->kind == HOLDS_OTHER && own->filled_rows > 0 && own->filled_rows <= MOST_SETTINGS &&
           own->filled_rows < in->cells.rows;
}

/* Cells beside the first rows only: keys, the values next to them, or very few numbers. */
bool leave_out_settings(table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        const bool has_keys = i > 0 && own[-1].role == ROLE_SETTINGS && own[-1].words > 0;
        if (ends_early(in, own) && (has_keys || own->words > own->numbers ||
                                    own->filled_rows * ROWS_PER_SETTING <= in->cells.rows)) {
            own->role = ROLE_SETTINGS;
        }
    }
    return true;
}

/* One number with something else, as in "(5.0)", "5.0-", "<0.1" or "5 mV", but not "run 3". */
static bool holds_a_measure(text_span word) {
    const text_span number = number_within(word);
    const text_span lead = span_trimmed((text_span){word.start, number.start});
    const text_span tail = span_trimmed((text_span){number.end, word.end});
    text_number value;
    if (!parse_cell(number, ';', true, &value)) {
        return false;
    }
    const bool has_fraction = span_has(number, '.') || value.has_comma;
    const bool is_named = span_length(lead) > 0 && (is_letter(*lead.start) || *lead.start == '#') &&
                          !is_dress(lead, span_of(""));
    if (is_named || span_has(tail, ':')) {
        return false;
    }
    return has_fraction || resembles_number(word) || is_dress(span_of(""), tail) ||
           (span_length(tail) == 1 && !is_letter(*tail.start));
}

/* Only one who picks other columns can do without a column that was meant to be read. */
static bool refuse_lost_column(const table *in, size_t index) {
    const column *own = &in->columns[index];
    const bool is_mixed = own->numbers * WORDS_PER_NUMBER >= own->words;
    text_number number;
    if (in->from->request->select.channels != NULL || own->label.says_time ||
        !(is_mixed || holds_a_measure(span_of(own->word)))) {
        return true;
    }
    return table_fail(
        in, "line %zu: '%s' in %s is not a number; %s, or pick the other columns with --column",
        own->word_line, own->word, table_title(in, index).text,
        parse_number(span_of(own->word), true, &number)
            ? "give --decimal-comma if its comma is a decimal one"
        : !holds_a_measure(span_of(own->word)) ? "give --skip-bad-lines to take such cells for gaps"
                                               : "mend it");
}

/* And columns of nothing, and those of --where. What remains has numbers, though the first rows had
 * few. */
bool leave_out_words(table *in) {
    for (size_t i = 0; i < in->condition_count; i++) {
        column *own = &in->columns[in->conditions[i].column];
        own->role = own->kind == HOLDS_NUMBERS ? ROLE_COUNTER : ROLE_WORDS;
    }
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        if (own->kind != HOLDS_OTHER || own->role != ROLE_SIGNAL) {
            continue;
        }
        if (own->words + own->numbers == 0) {
            own->role = ROLE_EMPTY;
        } else if (own->words > 0 &&
                   !(in->asked.skip_bad_lines && own->numbers * WORDS_PER_NUMBER >= own->words)) {
            own->role = ROLE_WORDS;
            if (!(in->asked.rows && i == 0) && !refuse_lost_column(in, i)) {
                return false;
            }
        } else if (own->words > 0 && own->gap_line == 0) {
            own->gap_line = own->word_line;
            memcpy(own->gap, own->word, sizeof own->gap);
        }
        if (own->is_dressed && own->label.says_time && units_per_second(span_of(own->unit)) != 0) {
            own->per_second = own->label.per_second = units_per_second(span_of(own->unit));
        }
    }
    return true;
}

/* A command that works in hertz needs no name to know one, if nothing else could be meant. */
bool leave_out_counters(table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        const trend *of = &own->trend;
        const bool is_plain = !own->label.says_time && !own->label.has_other_unit &&
                              !own->label.is_axis && in->from->request->fills_gaps &&
                              in->width > 1 && in->stated.hertz > 0;
        const bool is_evident = (table_judges_by_numbers(in, i) || is_plain) &&
                                of->count == in->cells.rows && of->count >= FEWEST_COUNTED &&
                                10 * of->steps_of_one >= 8 * of->count;
        const bool wraps_often =
            !of->has_fraction && of->rises == of->steps_of_one && 4 * of->rises >= 3 * of->count;
        if (own->role == ROLE_SIGNAL && (own->label.says_count || is_evident) &&
            (trend_counts_rows(of) ||
             (own->label.says_count && wraps_often && of->count >= FEWEST_COUNTED)) &&
            (ptrdiff_t)i != in->chosen) {
            own->role = ROLE_COUNTER;
        }
    }
    return true;
}

/* Numbers are written again as seconds, and dates in one form, with no zone. */
static bool keeps_its_form(const table *in, const column *time) {
    const bool is_plain_date = time->kind == HOLDS_STAMPS && time->has_dates &&
                               !time->counts_months && !time->stamps->has_zone &&
                               in->asked.time_format == NULL;
    return !time->is_joined && (time->kind == HOLDS_NUMBERS || is_plain_date);
}

static bool is_written_again(const table *in, size_t index, bool keeps_labels) {
    const column *own = &in->columns[index];
    const bool is_time =
        (ptrdiff_t)index == in->time && in->header.names != NULL && keeps_its_form(in, own);
    return own->role == ROLE_SIGNAL || own->role == ROLE_EMPTY ||
           (keeps_labels && (is_time || (index == 0 && in->has_axis)));
}

/* So that no output takes the place of a table of which it would lose a part. */
bool tell_what_is_left_out(table *in) {
    const input_file *input = &in->from->input;
    const table_header *header = &in->header;
    const overwrite *output = in->from->limits->overwrites;
    const bool keeps_labels = output != NULL && output->keeps_tables;
    const bool reads_all = in->from->request->select.channels == NULL || in->asked.rows;
    for (size_t i = 0; reads_all && i < in->typed; i++) {
        if (!is_written_again(in, i, keeps_labels)) {
            input_leave_out(input, "%s", table_title(in, i).text);
            return true;
        }
    }
    const size_t header_lines = (size_t)(header->names != NULL) + (header->units != NULL);
    const bool keeps_header = keeps_labels && !in->asked.rows && !header->is_setting;
    if (in->start.first > (keeps_header ? header_lines : 0)) {
        input_leave_out(input, "the lines above its rows");
    }
    return true;
}
