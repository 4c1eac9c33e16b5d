#include "formats/format_options.h"

#include <string.h>

#include "formats/catalog.h"

typedef struct {
    stored_type type;
    length_list shape;
    size_t offset, interleaved;
    storage_order order;
} raw_options;

static const choice orders[] = {{"C", ORDER_C}, {"F", ORDER_F}, {0}};
static const option_row raw_rows[] = {
    {VALUE("in-dtype", "TYPE", VALUE_TYPE, raw_options, type,
           "the first input is raw, of this type"),
     .hints = type_hints},
    {NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, raw_options, shape,
                  "the shape of raw input; one -1 is worked out")},
    {NOT_NEGATIVE("offset", "BYTES", VALUE_BYTES, raw_options, offset,
                  "skip this much of raw input")},
    {CHOICE("in-order", orders, raw_options, order, "the storage order of raw input (default C)")},
    {POSITIVE("interleaved", "C", VALUE_COUNT, raw_options, interleaved,
              "raw input holds C interleaved channels")},
};
const option_set raw_option_set = OPTION_SET(raw_rows, raw_options, .offset = 0);

typedef struct {
    const char *member;
} member_options;

static const option_row member_rows[] = {
    {VALUE("member", "NAME", VALUE_TEXT, member_options, member,
           "which array of an .npz or .safetensors file")},
};
const option_set member_option_set = OPTION_SET(member_rows, member_options, 0);

typedef struct {
    const char *separator, *time_column, *time_format;
    time_unit time_unit;
    gap_rule gaps;
    bool decimal_comma, skip_bad_lines, rows;
} text_options;

static const choice time_units[] = {{"ns", TIME_NS},   {"us", TIME_US},     {"ms", TIME_MS},
                                    {"s", TIME_S},     {"min", TIME_MIN},   {"h", TIME_H},
                                    {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const choice gap_rules[] = {{"fill", GAPS_FILL}, {"keep", GAPS_KEEP}, {0}};
static const option_row text_rows[] = {
    {VALUE("separator", "CHAR", VALUE_TEXT, text_options, separator,
           "what splits the fields of text")},
    {FLAG("decimal-comma", text_options, decimal_comma, "in text, 1,5 means 1.5")},
    {VALUE("time-column", "NAME|N|none", VALUE_TEXT, text_options, time_column,
           "the column of text that gives the rate")},
    {CHOICE("time-unit", time_units, text_options, time_unit, "the unit of that column's numbers")},
    {VALUE("time-format", "PATTERN", VALUE_TEXT, text_options, time_format,
           "how its stamps are written, such as '%d/%m/%Y %H:%M'")},
    {CHOICE("gaps", gap_rules, text_options, gaps,
            "whether to interpolate the rows and cells that a table lacks")},
    {FLAG("skip-bad-lines", text_options, skip_bad_lines,
          "drop and count the lines of text that cannot be read")},
    {FLAG("rows", text_options, rows, "in text, each line is a signal, in and out")},
};
const option_set text_option_set = OPTION_SET(text_rows, text_options, 0);

bool format_options_rows(const option_values *values) {
    return ((const text_options *)options_of(values, &text_option_set))->rows;
}

void format_options_copy(read_request *request) {
    const option_values *values = request->values;
    if (values == NULL) {
        return;
    }
    const raw_options *raw =
        options_of(request->role == ROLE_FIRST ? values : NULL, &raw_option_set);
    const text_options *text = options_of(values, &text_option_set);
    request->member = ((const member_options *)options_of(values, &member_option_set))->member;
    request->has_type = option_given(values, &raw->type) != NULL;
    request->type = raw->type.type;
    request->bytes = raw->type.bytes;
    request->has_shape = option_given(values, &raw->shape) != NULL;
    request->rank = raw->shape.count;
    memcpy(request->shape, raw->shape.values, sizeof request->shape);
    request->order = raw->order;
    request->offset = raw->offset;
    request->interleaved = raw->interleaved;
    request->separator = text->separator;
    request->decimal_comma = text->decimal_comma;
    request->rows = text->rows;
    request->time_format = text->time_format;
    request->time_unit = text->time_unit;
    request->skip_bad_lines = text->skip_bad_lines;
    request->time_column = request->role <= ROLE_SELECTED ? text->time_column : NULL;
    request->gaps = request->role != ROLE_SIDE && option_given(values, &text->gaps) != NULL
                        ? text->gaps
                    : request->fills_gaps ? GAPS_FILL
                                          : GAPS_KEEP;
}
