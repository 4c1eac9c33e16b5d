#include <stdio.h>
#include <string.h>

#include "cli/arguments.h"
#include "unit/unit.h"

enum { MOST_WORDS = 32 };

static const command sample = {
    .name = "sample",
    .operands = {"INPUT"},
    .options = OPTIONS(TENSOR_OPTIONS, OPTION_AXES, OPTION_SIZES, OPTION_NORM, OPTION_FMIN,
                       OPTION_MAX, OPTION_WIDTH),
};

static const command framed = {
    .name = "framed",
    .operands = {"A", "B"},
    .options = OPTIONS(OPTION_SIZE_OR_ALL, OPTION_IN_PAIRS),
};

typedef struct {
    char text[256];
    const char *operands[MOST_WORDS];
    arguments parsed;
    report problems;
} outcome;

static bool parse(const command *which, const char *line, outcome *out) {
    *out = (outcome){.parsed.operands = out->operands};
    (void)snprintf(out->text, sizeof out->text, "%s %s", which->name, line);
    char *words[MOST_WORDS + 1] = {0};
    int count = 0;
    for (char *word = strtok(out->text, " "); word != NULL; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    return arguments_parse(which, count, words, &out->parsed, &out->problems);
}

/* Its strings are gone; the numbers remain. */
static settings accepted(const command *which, const char *line) {
    outcome out;
    ck_assert_msg(parse(which, line, &out), "%s: %s", line, out.problems.cause);
    return out.parsed.options;
}

START_TEST(frequencies_take_decimal_prefixes) {
    ck_assert_double_eq(accepted(&sample, "-r 44.1k").rate, 44100);
    ck_assert_double_eq(accepted(&sample, "-r 1.1kHz").rate, 1100);
    ck_assert_double_eq(accepted(&sample, "-r 2.4e6").rate, 2400000);
    ck_assert_double_eq(accepted(&sample, "--fmin -1.42G").fmin, -1420000000);
}
END_TEST

START_TEST(sizes_take_binary_prefixes) {
    ck_assert_uint_eq(accepted(&sample, "--memory 64M").memory, 67108864);
    ck_assert_uint_eq(accepted(&sample, "--memory 1.5GiB").memory, 1610612736);
    ck_assert_uint_eq(accepted(&sample, "--offset 44").offset, 44);
}
END_TEST

START_TEST(times_take_hours_and_minutes) {
    ck_assert_double_eq(accepted(&sample, "--start 75.5").start, 75.5);
    ck_assert_double_eq(accepted(&sample, "--start 90:05").start, 5405);
    ck_assert_double_eq(accepted(&sample, "--duration 1:02:03.5").duration, 3723.5);
}
END_TEST

START_TEST(lists_keep_their_order) {
    const settings options = accepted(&sample, "--axis -1,0 -s 08,-1");
    ck_assert_uint_eq(options.axes.count, 2);
    ck_assert_int_eq(options.axes.values[0], -1);
    ck_assert_int_eq(options.axes.values[1], 0);
    ck_assert_uint_eq(options.sizes.values[0], 8);
    ck_assert_uint_eq(options.sizes.values[1], LENGTH_UNKNOWN);
}
END_TEST

START_TEST(the_command_decides_what_a_size_is) {
    ck_assert_uint_eq(accepted(&framed, "a b -n all").size, SIZE_MAX);
    ck_assert_uint_eq(accepted(&framed, "a b --size=12").size, 12);
    ck_assert_uint_eq(accepted(&sample, "--size=12").sizes.values[0], 12);
}
END_TEST

START_TEST(pairs_cover_one_operand_or_both) {
    ck_assert_uint_eq(accepted(&framed, "--in-pairs a b").in_pairs & 3, 3);
    ck_assert_uint_eq(accepted(&framed, "--in-pairs=2 a b").in_pairs, 2);
}
END_TEST

START_TEST(the_last_value_wins_and_its_place_is_known) {
    const settings options = accepted(&sample, "--norm forward -j 3 --norm ORTHO");
    ck_assert_int_eq(options.norm, FFTK_NORM_ORTHO);
    ck_assert_uint_gt(options.given[OPTION_NORM], options.given[OPTION_THREADS]);
    ck_assert_uint_eq(options.given[OPTION_AXES], 0);
}
END_TEST

START_TEST(operands_stand_anywhere) {
    outcome out;
    ck_assert(parse(&framed, "- -qn4 -- -b", &out));
    ck_assert_uint_eq(out.parsed.operand_count, 2);
    ck_assert_str_eq(out.operands[0], "-");
    ck_assert_str_eq(out.operands[1], "-b");
    ck_assert(out.parsed.options.quiet);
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
    {"--width 32768", "limit of 32767"},
    {"-r nan", "--rate: 'nan'"},
    {"-r 1e999", "--rate: '1e999'"},
    {"-r 44,1k", "--rate: '44,1k'"},
    {"-r 5mHz", "--rate: '5mHz'"},
    {"--max 3k", "--max: '3k'"},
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
    {"--hop 4", "--hop does not apply to sample"},
    {"-k", "--count does not apply"},
    {"-n", "--size needs a value"},
    {"--mono=1", "--mono takes no value"},
    {"--nrom=ortho", "did you mean --norm?"},
    {"-q -Zq", "unknown option '-Zq'"},
    {"a b", "--out-dir"},
    {"--like -", "standard input"},
    {"--out-dir d", "names of the input"},
    {"--out-dir d a -o b", "--output and --out-dir"},
};

START_TEST(a_refusal_names_the_cause) {
    outcome out;
    ck_assert_msg(!parse(&sample, refusals[_i][0], &out), "%s was accepted", refusals[_i][0]);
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
    tcase_add_test(cases, the_last_value_wins_and_its_place_is_known);
    tcase_add_test(cases, operands_stand_anywhere);
    tcase_add_loop_test(cases, a_refusal_names_the_cause, 0, sizeof refusals / sizeof *refusals);
}
