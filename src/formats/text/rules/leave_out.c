/* Columns that are neither signals nor times. */
#include "data/files/overwrite.h"
#include "formats/text/rules/rules.h"

enum { MOST_SETTINGS = 64, ROWS_PER_SETTING = 10 };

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

static bool holds_a_measure(const char *word) {
    for (const char *at = word; *at != '\0'; at++) {
        if (is_digit(at[0]) && at[1] == '.' && is_digit(at[2])) {
            return true;
        }
    }
    return resembles_number(span_of(word));
}

/* Words that were meant to be read. */
static void warn_of_lost_column(const table *in, size_t index) {
    const column *own = &in->columns[index];
    const read_request *request = in->from->request;
    text_number number;
    if (own->label.says_time && strpbrk(own->word, "0123456789") != NULL &&
        !resembles_number(span_of(own->word))) {
        if (!in->has_no_time && request->select.rate == 0) {
            table_warn(in, "%s is left out, as '%s' is no known form of time; give --time-format",
                       table_title(in, index).text, own->word);
        }
    } else if (request->select.channels == NULL && holds_a_measure(own->word)) {
        table_warn(in, "%s is left out, as '%s' in line %zu is not a number%s",
                   table_title(in, index).text, own->word, own->word_line,
                   parse_number(span_of(own->word), true, &number)
                       ? "; if its comma is a decimal one, give --decimal-comma"
                       : "");
    }
}

/* And columns of nothing. What remains has numbers, though the first rows had few. */
bool leave_out_words(table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        if (own->kind != HOLDS_OTHER || own->role != ROLE_SIGNAL) {
            continue;
        }
        if (own->words >= own->numbers) {
            own->role = own->words > 0 ? ROLE_WORDS : ROLE_EMPTY;
            warn_of_lost_column(in, i);
        } else if (own->words > 0 && !in->asked.skip_bad_lines) {
            return table_fail(in,
                              "line %zu: '%s' in column %zu is not a number; --skip-bad-lines "
                              "takes such words for gaps",
                              own->word_line, own->word, i + 1);
        } else if (own->words > 0 && own->gap_line == 0) {
            own->gap_line = own->word_line;
            memcpy(own->gap, own->word, sizeof own->gap);
        }
    }
    return true;
}

bool leave_out_counters(table *in) {
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        if (own->role == ROLE_SIGNAL && own->label.says_count && trend_counts_rows(&own->trend) &&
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
