/* The rules that give each typed column its role, and the table its rate. None knows a maker: the
 * words that they look for are in words.c. rules.c applies them in the order they have here. Each
 * is false only after a failure. */
#ifndef FORMATS_TEXT_RULES_RULES_H
#define FORMATS_TEXT_RULES_RULES_H

#include "formats/text/table.h"

/* Leaves the roles, in->time and in->stated. */
bool rules_apply(table *in);

/* arrangement.c */
bool refuse_bare_start_and_rate(table *in);

/* leave_out.c */
bool leave_out_settings(table *in);
bool leave_out_words(table *in);

/* stated_rate.c */
bool read_stated_rate(table *in);

/* trend.c */
bool measure_trends(table *in);

/* arrangement.c */
bool unwrap_signal(table *in);

/* coordinates.c */
bool take_words_for_names(table *in);
bool take_first_column_for_axis(table *in);

/* calendar.c */
bool join_parts_of_dates(table *in);
bool pass_midnight(table *in);
bool order_day_and_month(table *in);
bool join_fractions(table *in);

/* leave_out.c */
bool leave_out_counters(table *in);
bool tell_what_is_left_out(table *in);

/* time.c */
bool leave_out_times(table *in);
bool take_axis_for_time(table *in);
bool take_nameless_time(table *in);
bool leave_out_nameless_ramps(table *in);

/* arrangement.c */
bool take_own_time(table *in);

/* time.c */
bool choose_finest_time(table *in);
bool keep_one_signal(table *in);

/* time_unit.c */
bool check_time_format(table *in);
bool settle_time_unit(table *in);

/* calendar.c */
bool count_months_evenly(table *in);

/* arrangement.c */
bool refuse_months_in_columns(table *in);
bool refuse_mixed_rows(table *in);
bool refuse_possible_time(table *in);

/* Measures one column again, after its cells or its slot have changed. */
bool trend_measure(table *in, size_t slot, trend *found);

static inline size_t trend_moves(const trend *of) {
    return of->rises + of->falls;
}

/* It goes one way, but for a few steps: a clock may be set back, and a counter may wrap. */
bool trend_is_steady(const trend *of);
bool trend_rises_evenly(const trend *of);

/* It goes up by one, but for a few steps. */
bool trend_counts_rows(const trend *of);

#endif
