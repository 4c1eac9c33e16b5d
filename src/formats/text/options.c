#include "formats/text/options.h"

static const choice time_units[] = {{"ns", TIME_NS},   {"us", TIME_US},     {"ms", TIME_MS},
                                    {"s", TIME_S},     {"min", TIME_MIN},   {"h", TIME_H},
                                    {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const choice gap_rules[] = {
    {"fill", GAPS_FILL}, {"fit", GAPS_FIT}, {"keep", GAPS_KEEP}, {0}};
static const option_row text_rows[] = {
    {VALUE("separator", "CHAR", VALUE_TEXT, text_options, separator,
           "what splits the fields of text")},
    {FLAG("decimal-comma", text_options, decimal_comma, "in text, 1,5 means 1.5")},
    {FLAG("decimal-point", text_options, decimal_point, "in text, 1,500 means 1500")},
    {VALUE("time-column", "NAME|N|none", VALUE_TEXT, text_options, time_column,
           "the column of text that gives the rate")},
    {CHOICE("time-unit", time_units, text_options, time_unit, "the unit of that column's numbers")},
    {VALUE("time-format", "PATTERN", VALUE_TEXT, text_options, time_format,
           "how its stamps are written, such as '%d/%m/%Y %H:%M'")},
    {CHOICE("gaps", gap_rules, text_options, gaps,
            "what to do about the rows and cells that a table lacks")},
    {VALUE("missing", "LIST|none", VALUE_TEXT, text_options, missing,
           "the numbers that stand for a missing value in text")},
    {VALUE("where", "COLUMN=VALUE", VALUE_TEXT, text_options, where,
           "keep only the rows of text that match")},
    {FLAG("skip-bad-lines", text_options, skip_bad_lines,
          "drop and count the lines of text that cannot be read")},
    {FLAG("rows", text_options, rows, "in text, each line is a signal, in and out")},
    {FLAG("header", text_options, header, "write text with names and coordinates, always")},
    {FLAG("no-header", text_options, no_header, "write text as bare numbers, always")},
};
const option_set text_option_set = OPTION_SET(text_rows, text_options, 0);

text_options text_options_for(const read_request *request) {
    const text_options *typed = text_options_of(request->values);
    text_options own = *typed;
    if (request->role > ROLE_SELECTED) {
        own.time_column = own.where = NULL;
    }
    own.gaps_are_given =
        request->role != ROLE_SIDE && option_given(request->values, &typed->gaps) != NULL;
    if (!own.gaps_are_given) {
        own.gaps = request->fills_gaps ? GAPS_FILL : GAPS_KEEP;
    }
    own.must_fit = own.gaps == GAPS_FIT;
    own.may_fit = own.must_fit || (request->can_fit && !own.gaps_are_given);
    own.gaps = own.must_fit ? GAPS_FILL : own.gaps;
    return own;
}
