#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "cli/spelling.h"
#include "cli/values.h"
#include "io/number.h"

/* What getopt_long returns for an operand, and for the long option of row 0. */
enum { CODE_OPERAND = 1, CODE_LONG = 256 };

/* Abbreviations that scripts may use, since each once fitted a single option. */
static const struct {
    const char *word;
    option_id option;
} kept_abbreviations[] = {{"b", OPTION_BARE},
                          {"ba", OPTION_BARE},
                          {"ch", OPTION_CHANNEL},
                          {"fre", OPTION_FREQ_SCALE},
                          {"freq", OPTION_FREQ_SCALE},
                          {"g", OPTION_GRAD},
                          {"le", OPTION_LENGTH},
                          {"ma", OPTION_MAX},
                          {"ma", OPTION_MAX_DB},
                          {"mem", OPTION_MEMORY},
                          {"no", OPTION_NORM},
                          {"or", OPTION_ORDER},
                          {"se", OPTION_SEPARATOR},
                          {"st", OPTION_START},
                          {"tim", OPTION_TIME_COLUMN},
                          {"time", OPTION_TIME_COLUMN},
                          {"time-", OPTION_TIME_COLUMN},
                          {"tr", OPTION_TRANSPOSE},
                          {"tra", OPTION_TRANSPOSE},
                          {"tran", OPTION_TRANSPOSE},
                          {"trans", OPTION_TRANSPOSE}};

enum { KEPT_ABBREVIATIONS = sizeof kept_abbreviations / sizeof *kept_abbreviations };

typedef struct {
    struct option longs[2 * OPTION_COUNT + KEPT_ABBREVIATIONS];
    char letters[2 * OPTION_COUNT];
} getopt_tables;

size_t command_operand_count(const command *which) {
    return (size_t)(which->operands[0] != NULL) + (size_t)(which->operands[1] != NULL);
}

static bool is_listed(const option_id *list, option_id option) {
    while (list != NULL && *list != OPTION_END) {
        if (*list++ == option) {
            return true;
        }
    }
    return false;
}

bool command_accepts(const command *which, option_id option) {
    static const option_id always[] = {OPTION_OUTPUT, OPTION_THREADS, OPTION_MEMORY, OPTION_QUIET,
                                       OPTION_HELP,   OPTION_VERSION, OPTION_END};
    if (option == OPTION_OUT_DIR) {
        return command_operand_count(which) == 1;
    }
    if (option == OPTION_RESAMPLE && which->works_in_hertz) {
        return !is_listed(which->options, OPTION_OUT_RATE);
    }
    if (option == OPTION_PAIRS && is_listed(which->options, OPTION_IN_PAIRS) &&
        is_listed(which->options, OPTION_OUT_PAIRS)) {
        return true;
    }
    return is_listed(always, option) || is_listed(which->options, option);
}

/* Rows that share a name share a code, or else no abbreviation would fit just one of them. */
static struct option long_option(const char *word, option_id id) {
    const option_row *row = &option_table[id];
    int first = OPTION_END + 1;
    while (strcmp(option_table[first].name, row->name) != 0) {
        first++;
    }
    const int value = row->kind == VALUE_NONE       ? no_argument
                      : row->kind == VALUE_OPERANDS ? optional_argument
                                                    : required_argument;
    return (struct option){word, value, NULL, CODE_LONG + first};
}

/* Every option is in them, so that one which does not apply is not taken for an abbreviation. */
static void fill_tables(const command *which, getopt_tables *tables) {
    /* "-" keeps operands in order whatever POSIXLY_CORRECT says; ":" tells of a missing value. */
    *tables = (getopt_tables){.letters = "-:"};
    struct option *next = tables->longs;
    char *letter = strchr(tables->letters, '\0');
    for (size_t i = 0; i < KEPT_ABBREVIATIONS; i++) {
        if (command_accepts(which, kept_abbreviations[i].option)) {
            *next++ = long_option(kept_abbreviations[i].word, kept_abbreviations[i].option);
        }
    }
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
        const option_row *row = &option_table[id];
        const struct option named = long_option(row->name, id);
        *next++ = named;
        if (row->alias != NULL) {
            *next++ = long_option(row->alias, id);
        }
        for (const char *c = row->letters; c != NULL && *c != '\0'; c++) {
            *letter++ = *c;
            if (named.has_arg == required_argument) {
                *letter++ = ':';
            }
        }
    }
}

/* Of rows that share a name, the one that the command accepts. OPTION_END for an unknown code. */
static option_id option_of_code(const command *which, int code) {
    option_id found = OPTION_END;
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
        const option_row *row = &option_table[id];
        const bool matches = code > CODE_LONG
                                 ? strcmp(row->name, option_table[code - CODE_LONG].name) == 0
                                 : code != 0 && row->letters && strchr(row->letters, code);
        if (matches && (found == OPTION_END || command_accepts(which, id))) {
            found = id;
        }
    }
    return found;
}

static bool refuse_unknown(const command *which, const char *word, report *problems) {
    suggestion guess = {.typed = word + strspn(word, "-")};
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
        if (command_accepts(which, id)) {
            suggestion_consider(&guess, option_table[id].name);
        }
    }
    if (guess.best != NULL) {
        return report_fail(problems, "unknown option '%s'; did you mean --%s?", word, guess.best);
    }
    return report_fail(problems, "unknown option '%s'; see 'fftk %s --help'", word, which->name);
}

static bool take_option(const command *which, int code, const char *word, settings *options,
                        report *problems) {
    const bool is_faulty = code == '?' || code == ':';
    const option_id id = option_of_code(which, is_faulty ? optopt : code);
    if (id == OPTION_END) {
        return refuse_unknown(which, word, problems);
    }
    const option_row *row = &option_table[id];
    if (!command_accepts(which, id)) {
        return report_fail(problems, "--%s does not apply to %s; see 'fftk %s --help'", row->name,
                           which->name, which->name);
    }
    if (is_faulty) {
        return report_fail(problems, "--%s %s value", row->name,
                           code == ':' ? "needs a" : "takes no");
    }
    options->given[id] = (unsigned)optind;
    return value_store(row, optarg, options, problems);
}

static bool check_operand_count(const command *which, const arguments *parsed, report *problems) {
    const size_t wanted = command_operand_count(which);
    const size_t count = parsed->operand_count;
    if (which->kinds != NULL && parsed->kind == NULL) {
        return report_fail(problems, "%s needs its KIND, one of %s", which->name,
                           choices_joined(which->kinds, ", ").text);
    }
    if (parsed->options.out_dir != NULL) {
        return count > 0 || report_fail(problems, "--out-dir needs the names of the input files");
    }
    if (wanted == 2 && count < 2 && !which->takes_one_too) {
        return report_fail(problems, "%s needs two inputs, %s and %s; write - for standard input",
                           which->name, which->operands[0], which->operands[1]);
    }
    static const char *const limits[] = {
        "no input; name the output with -o",
        "one input; name the output with -o, or run on many inputs with --out-dir",
        "two inputs; name the output with -o"};
    return count <= wanted || which->takes_many ||
           report_fail(problems, "%s: %s takes %s", parsed->operands[wanted], which->name,
                       limits[wanted]);
}

static bool check_standard_input(const command *which, const arguments *parsed, report *problems) {
    const settings *options = &parsed->options;
    size_t readers = parsed->operand_count == 0 && command_operand_count(which) > 0;
    for (size_t i = 0; i < parsed->operand_count; i++) {
        readers += path_is_standard(parsed->operands[i]);
    }
    readers += options->grad != NULL && path_is_standard(options->grad);
    if (readers > 0 && options->out_dir != NULL) {
        return report_fail(problems, "--out-dir needs named files, not standard input");
    }
    readers += options->like != NULL && path_is_standard(options->like);
    return readers <= 1 || report_fail(problems, "standard input can be only one of the inputs");
}

static bool check_combinations(const command *which, const settings *options, report *problems) {
    if (options->output != NULL && options->out_dir != NULL) {
        return report_fail(problems, "--output and --out-dir cannot both be given");
    }
    if (options->in_pairs == 2 && command_operand_count(which) < 2) {
        return report_fail(problems, "--in-pairs=2: %s has one input", which->name);
    }
    return true;
}

static bool take_operand(const command *which, const char *word, arguments *parsed,
                         report *problems) {
    if (which->kinds == NULL || parsed->kind != NULL) {
        parsed->operands[parsed->operand_count++] = word;
        return true;
    }
    suggestion guess = {.typed = word};
    for (const choice *each = which->kinds; each->name != NULL; each++) {
        if (strcasecmp(word, each->name) == 0) {
            parsed->kind = each;
            return true;
        }
        suggestion_consider(&guess, each->name);
    }
    if (guess.best != NULL) {
        return report_fail(problems, "%s has no KIND '%s'; did you mean '%s'?", which->name, word,
                           guess.best);
    }
    return report_fail(problems, "%s takes its KIND first, one of %s, not '%s'", which->name,
                       choices_joined(which->kinds, ", ").text, word);
}

bool arguments_parse(const command *which, int argc, char **argv, arguments *parsed,
                     report *problems) {
    getopt_tables tables;
    fill_tables(which, &tables);
    opterr = 0;
    /* A fresh scan starts with no words, so that the first can be looked at as the others are. */
    optind = 0;
    (void)getopt_long(1, argv, tables.letters, tables.longs, NULL);
    for (int word = optind; word < argc; word = optind) {
        const bool is_number = which->takes_numbers && word_is_number(argv[word]);
        const int code =
            is_number ? CODE_OPERAND : getopt_long(argc, argv, tables.letters, tables.longs, NULL);
        optind += is_number;
        if (code == -1) {
            break;
        }
        if (!(code == CODE_OPERAND
                  ? take_operand(which, argv[word], parsed, problems)
                  : take_option(which, code, argv[word], &parsed->options, problems))) {
            return false;
        }
    }
    while (optind < argc) {
        if (!take_operand(which, argv[optind++], parsed, problems)) {
            return false;
        }
    }
    settings *options = &parsed->options;
    options->size = options->size_span.samples;
    options->hop = options->hop_span.samples;
    options->win_length = options->win_span.samples;
    options->length = options->length_span.samples;
    return parsed->options.help || parsed->options.version ||
           (check_combinations(which, &parsed->options, problems) &&
            check_operand_count(which, parsed, problems) &&
            check_standard_input(which, parsed, problems));
}
