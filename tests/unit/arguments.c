#include <stdio.h>
#include <string.h>

#include "cli/chain.h"
#include "ops/inputs.h"
#include "unit/streams.h"

enum { MOST_WORDS = 32 };

typedef struct {
    char text[256];
    chain parsed;
    report problems;
} outcome;

static bool parse(const char *line, outcome *out) {
    *out = (outcome){0};
    (void)snprintf(out->text, sizeof out->text, "%s", line);
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *word = strtok(out->text, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    return chain_parse(count, words, test_limits(1, 0, &out->problems), &out->parsed);
}

/* The field that the first link's option of that name has filled. Its strings are gone. */
static const void *field_of(const char *line, const char *name) {
    outcome out;
    ck_assert_msg(parse(line, &out), "%s: %s", line, out.problems.cause);
    const option_values *values = &out.parsed.links->values;
    const option_row *row = option_given_among(values, name);
    for (const filled_set *each = values->sets; each < values->sets + values->count; each++) {
        for (size_t i = 0; i < each->set->count; i++) {
            if (row == &each->set->rows[i]) {
                return (char *)each->fields + row->field;
            }
        }
    }
    ck_abort_msg("%s: no --%s", line, name);
}

#define VALUE_OF(type, line, name) (*(const type *)field_of(line, name))

START_TEST(frequencies_take_decimal_prefixes) {
    ck_assert_double_eq(VALUE_OF(double, "spectrum -r 44.1k", "rate"), 44100);
    ck_assert_double_eq(VALUE_OF(double, "spectrum -r 1.1kHz", "rate"), 1100);
    ck_assert_double_eq(VALUE_OF(double, "spectrum -r 2.4e6", "rate"), 2400000);
    ck_assert_double_eq(VALUE_OF(double, "spectrum --fmin -1.42G", "fmin"), -1420000000);
}
END_TEST

START_TEST(sizes_take_binary_prefixes) {
    ck_assert_uint_eq(VALUE_OF(size_t, "spectrum --memory 64M", "memory"), 67108864);
    ck_assert_uint_eq(VALUE_OF(size_t, "spectrum --memory 1.5GiB", "memory"), 1610612736);
    ck_assert_uint_eq(VALUE_OF(size_t, "spectrum --offset 44", "offset"), 44);
}
END_TEST

START_TEST(times_take_hours_and_minutes) {
    ck_assert_double_eq(VALUE_OF(double, "spectrum --start 75.5", "start"), 75.5);
    ck_assert_double_eq(VALUE_OF(double, "spectrum --start 90:05", "start"), 5405);
    ck_assert_double_eq(VALUE_OF(double, "spectrum --duration 1:02:03.5", "duration"), 3723.5);
}
END_TEST

START_TEST(lists_keep_their_order) {
    const axis_list axes = VALUE_OF(axis_list, "fftn --axis -1,0", "axes");
    const length_list sizes = VALUE_OF(length_list, "fftn -s 08,-1", "size");
    ck_assert(axes.count == 2 && axes.values[0] == -1 && axes.values[1] == 0);
    ck_assert(sizes.values[0] == 8 && sizes.values[1] == LENGTH_UNKNOWN);
}
END_TEST

START_TEST(the_command_decides_what_a_size_is) {
    ck_assert_uint_eq(VALUE_OF(time_span, "spectrum -n all", "size").samples, SIZE_MAX);
    ck_assert_uint_eq(VALUE_OF(time_span, "spectrum --size=12", "size").samples, 12);
    ck_assert_uint_eq(VALUE_OF(length_list, "fftn --size=12", "size").values[0], 12);
}
END_TEST

START_TEST(pairs_cover_one_operand_or_both) {
    ck_assert_uint_eq(VALUE_OF(unsigned, "mul --in-pairs a b", "in-pairs") & 3, 3);
    ck_assert_uint_eq(VALUE_OF(unsigned, "mul --in-pairs=2 a b", "in-pairs"), 2);
}
END_TEST

START_TEST(the_last_value_wins) {
    ck_assert_int_eq(VALUE_OF(int, "fft --norm forward -j 3 --norm ORTHO", "norm"),
                     FFTK_NORM_ORTHO);
}
END_TEST

START_TEST(operands_stand_anywhere) {
    outcome out;
    ck_assert(parse("mul - -qj4 -- -b", &out));
    ck_assert_uint_eq(out.parsed.links->operand_count, 2);
    ck_assert_str_eq(out.parsed.links->operands[0], "-");
    ck_assert_str_eq(out.parsed.links->operands[1], "-b");
    ck_assert(out.parsed.general.quiet);
}
END_TEST

START_TEST(a_lone_colon_ends_a_link_unless_it_is_a_value) {
    outcome out;
    ck_assert(parse("cast --separator : -j 3 -- -a : cast -q : cast -o b --memory 1M", &out));
    const general_options *general = &out.parsed.general;
    ck_assert_uint_eq(out.parsed.count, 3);
    ck_assert_str_eq(out.parsed.links->operands[0], "-a");
    ck_assert(general->threads == 3 && general->quiet && general->memory == 1 << 20);
    ck_assert_str_eq(general->output, "b");
}
END_TEST

static const char *const refusals[][2] = {
    {"-n 0", "--size: '0'"},
    {"-n -2", "--size: '-2'"},
    {"-n 8x", "--size: '8x'"},
    {"-n 4,", "--size: '4,'"},
    {"-n all", "--size: 'all'"},
    {"-n 99999999999999999999", "too large"},
    {"-a 0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2", "more than 32"},
    {"-j 0", "--threads: '0'"},
    {"-j 1.5", "not a whole number"},
    {"-j 1025", "limit of 1024"},
    {"-r nan", "--rate: 'nan'"},
    {"-r 1e999", "--rate: '1e999'"},
    {"-r 44,1k", "--rate: '44,1k'"},
    {"-r 5mHz", "--rate: '5mHz'"},
    {": diff - b --l2 3k", "--l2: '3k'"},
    {"--memory 0.5", "--memory: '0.5'"},
    {"--memory 1e30G", "too large"},
    {"--offset -1", "negative"},
    {"--start -0:30", "negative"},
    {"--start 1:60", "not a time"},
    {"--start 1.5:00", "not a time"},
    {"--start 1:1:1:1", "not a time"},
    {"--duration 0", "more than 0"},
    {"--norm unit", "backward, ortho, forward"},
    {"--dtype float33", "--dtype: 'float33'"},
    {"--output=", "empty"},
    {"--in-pairs=3", "1 or 2"},
    {"--in-pairs=2", "one input"},
    {"--hop 4", "--hop does not apply to fftn"},
    {"-k", "--count does not apply"},
    {"-n", "--size needs a value"},
    {"--mono=1", "--mono takes no value"},
    {"--nrom=ortho", "did you mean --norm?"},
    {"-q -Zq", "unknown option '-Zq'"},
    {"a b", "--out-dir"},
    {"-o a : cast", "--output: only the last link"},
    {":", "must follow"},
    {": cast b", "does not read the link before"},
    {": info : cast", "must be the last link"},
    {"--like -", "standard input"},
    {"--out-dir d", "names of the input"},
    {"--out-dir d a -o b", "--output and --out-dir"},
};

START_TEST(a_refusal_names_the_cause) {
    outcome out;
    char line[256];
    (void)snprintf(line, sizeof line, "fftn %s", refusals[_i][0]);
    ck_assert_msg(!parse(line, &out), "%s was accepted", refusals[_i][0]);
    ck_assert_msg(strstr(out.problems.cause, refusals[_i][1]) != NULL, "%s", out.problems.cause);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, frequencies_take_decimal_prefixes);
    tcase_add_test(cases, sizes_take_binary_prefixes);
    tcase_add_test(cases, times_take_hours_and_minutes);
    tcase_add_test(cases, lists_keep_their_order);
    tcase_add_test(cases, the_command_decides_what_a_size_is);
    tcase_add_test(cases, pairs_cover_one_operand_or_both);
    tcase_add_test(cases, the_last_value_wins);
    tcase_add_test(cases, a_lone_colon_ends_a_link_unless_it_is_a_value);
    tcase_add_test(cases, operands_stand_anywhere);
    tcase_add_loop_test(cases, a_refusal_names_the_cause, 0, sizeof refusals / sizeof *refusals);
}
