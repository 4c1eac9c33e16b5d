#include "formats/text/rules/rules.h"

typedef bool (*rule)(table *in);

static const struct {
    rule apply;
    bool concerns_time;
} rules[] = {
    {refuse_bare_start_and_rate, true},
    {leave_out_settings, false},
    {leave_out_words, false},
    {read_stated_rate, false},
    {measure_trends, false},
    {unwrap_signal, false},
    {take_words_for_names, false},
    {take_first_column_for_axis, true},
    {join_parts_of_dates, true},
    {pass_midnight, true},
    {order_day_and_month, true},
    {join_fractions, true},
    {leave_out_counters, true},
    {leave_out_times, true},
    {take_axis_for_time, true},
    {take_nameless_time, true},
    {leave_out_nameless_ramps, true},
    {take_own_time, true},
    {choose_finest_time, true},
    {keep_one_signal, false},
    {check_time_format, true},
    {settle_time_unit, true},
    {count_months_evenly, true},
    {refuse_months_in_columns, true},
    {refuse_mixed_rows, true},
    {refuse_possible_time, true},
    {tell_what_is_left_out, false},
};

bool rules_apply(table *in) {
    in->time = NO_COLUMN;
    for (size_t i = 0; i < in->typed; i++) {
        column *own = &in->columns[i];
        own->joined_to = NO_COLUMN;
        own->per_second = own->label.per_second;
        if (own->kind == HOLDS_STAMPS) {
            own->role = ROLE_TIME;
            own->per_second = own->stamps->form == STAMPS_LONG ? own->per_second : 1;
            own->origin = (double)own->stamps->origin;
            own->has_dates = stamps_have_dates(own->stamps);
        }
    }
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++) {
        if (!(rules[i].concerns_time && in->has_no_time) && !rules[i].apply(in)) {
            return false;
        }
    }
    return true;
}
