#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

#include "base/arena.h"
#include "cli/catalog.h"
#include "cli/spelling.h"
#include "cli/values.h"
#include "formats/number.h"

/* What getopt_long returns for an operand, and for the long form of the first option. */
enum { CODE_OPERAND = 1, CODE_LONG = 256 };

typedef struct {
    const op *op;
    accepted_options accepted;
    struct option longs[2 * MOST_ACCEPTED + 1];
    char letters[4 * MOST_ACCEPTED];
    const resources *limits;
    arguments *parsed;
} parser;

static void fill_tables(parser *in) {
    /* "-" keeps operands in order whatever POSIXLY_CORRECT says; ":" tells of a missing value. */
    char *letter = stpcpy(in->letters, "-:");
    struct option *next = in->longs;
    for (size_t i = 0; i < in->accepted.count; i++) {
        const option_row *row = in->accepted.all[i].row;
        const int value = row->kind == VALUE_NONE       ? no_argument
                          : row->kind == VALUE_OPERANDS ? optional_argument
                                                        : required_argument;
        *next++ = (struct option){row->name, value, NULL, CODE_LONG + (int)i};
        if (row->alias != NULL) {
            *next++ = (struct option){row->alias, value, NULL, CODE_LONG + (int)i};
        }
        for (const char *c = row->letters; c != NULL && *c != '\0'; c++) {
            *letter++ = *c;
            if (value == required_argument) {
                *letter++ = ':';
            }
        }
    }
}

/* NULL if the command has no such option. */
static const accepted_option *option_of_code(const accepted_options *accepted, int code) {
    if (code >= CODE_LONG) {
        return &accepted->all[code - CODE_LONG];
    }
    for (size_t i = 0; code != 0 && i < accepted->count; i++) {
        const char *letters = accepted->all[i].row->letters;
        if (letters != NULL && strchr(letters, code) != NULL) {
            return &accepted->all[i];
        }
    }
    return NULL;
}

/* Whether the word, up to any '=', is "--" and the whole name. */
static bool spells(const char *word, const char *name) {
    return name != NULL && strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") == strlen(name) &&
           strncmp(word + 2, name, strlen(name)) == 0;
}

static bool spells_row(const char *word, const option_row *row) {
    return spells(word, row->name) || spells(word, row->alias);
}

/* The option of any command that has this letter, or else that the word spells; or NULL. */
static const option_row *find_elsewhere(const char *word, int letter) {
    accepted_options theirs;
    const op *each = NULL;
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        accepted_options_of(each, &theirs);
        const accepted_option *lettered = option_of_code(&theirs, letter);
        for (size_t at = 0; at < theirs.count; at++) {
            if (&theirs.all[at] == lettered || spells_row(word, theirs.all[at].row)) {
                return theirs.all[at].row;
            }
        }
    }
    return NULL;
}

static bool refuse_unknown(const parser *in, const char *word) {
    suggestion guess = {.typed = word + strspn(word, "-")};
    for (size_t i = 0; i < in->accepted.count; i++) {
        suggestion_consider(&guess, in->accepted.all[i].row->name);
    }
    report *problems = in->limits->report;
    if (guess.best != NULL) {
        return report_fail(problems, "unknown option '%s'; did you mean --%s?", word, guess.best);
    }
    return report_fail(problems, "unknown option '%s'; see 'fftk %s --help'", word, in->op->name);
}

/* NULL if there is no memory. */
static filled_set *fill_set(const parser *in, const option_set *set) {
    option_values *values = &in->parsed->values;
    for (size_t i = 0; i < values->count; i++) {
        if (values->sets[i].set == set) {
            return &values->sets[i];
        }
    }
    const filled_set added = {set, arena_copy(in->limits, set->defaults, set->size),
                              arena_allocate(in->limits, set->count, sizeof(bool))};
    if (added.fields == NULL || added.given == NULL) {
        return NULL;
    }
    values->sets[values->count] = added;
    return &values->sets[values->count++];
}

static bool take_option(const parser *in, int code, const char *word) {
    report *problems = in->limits->report;
    const bool is_faulty = code == '?' || code == ':';
    const int named = is_faulty ? optopt : code;
    const accepted_option *found = option_of_code(&in->accepted, named);
    /* The whole name of another command's option is not taken for an abbreviation. */
    if (found == NULL || (named >= CODE_LONG && !spells_row(word, found->row))) {
        const option_row *other = find_elsewhere(word, found == NULL ? named : 0);
        if (other != NULL) {
            return report_fail(problems, "--%s does not apply to %s; see 'fftk %s --help'",
                               other->name, in->op->name, in->op->name);
        }
        if (found == NULL) {
            return refuse_unknown(in, word);
        }
    }
    if (is_faulty) {
        return report_fail(problems, "--%s %s value", found->row->name,
                           code == ':' ? "needs a" : "takes no");
    }
    filled_set *filled = fill_set(in, found->set);
    if (filled == NULL) {
        return false;
    }
    filled->given[found->row - found->set->rows] = true;
    return value_store(found->row, optarg, filled->fields, problems);
}

static bool take_operand(const parser *in, const char *word) {
    const op *which = in->op;
    arguments *parsed = in->parsed;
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
        return report_fail(in->limits->report, "%s has no KIND '%s'; did you mean '%s'?",
                           which->name, word, guess.best);
    }
    return report_fail(in->limits->report, "%s takes its KIND first, one of %s, not '%s'",
                       which->name, choices_joined(which->kinds, ", ").text, word);
}

static bool take_words(const parser *in, int argc, char **argv) {
    opterr = 0;
    /* A fresh scan starts with no words, so that the first can be looked at as the others are. */
    optind = 0;
    (void)getopt_long(1, argv, in->letters, in->longs, NULL);
    bool has_options = true;
    for (int word = optind; word < argc && strcmp(argv[word], ":") != 0; word = optind) {
        if (has_options && strcmp(argv[word], "--") == 0) {
            has_options = false;
            optind++;
            continue;
        }
        const bool is_operand =
            !has_options || (in->op->takes_numbers && word_is_number(argv[word]));
        const int code =
            is_operand ? CODE_OPERAND : getopt_long(argc, argv, in->letters, in->longs, NULL);
        optind += is_operand;
        if (!(code == CODE_OPERAND ? take_operand(in, argv[word])
                                   : take_option(in, code, argv[word]))) {
            return false;
        }
    }
    in->parsed->word_count = optind;
    return true;
}

bool arguments_parse(const op *which, int argc, char **argv, const resources *limits,
                     arguments *parsed) {
    parser *in = arena_allocate(limits, 1, sizeof *in);
    *parsed = (arguments){
        .op = which,
        .operands = (const char **)arena_allocate(limits, (size_t)argc + 1, sizeof(char *)),
        .values.sets = arena_allocate(limits, MOST_ACCEPTED, sizeof(filled_set))};
    if (in == NULL || parsed->operands == NULL || parsed->values.sets == NULL) {
        return false;
    }
    in->op = which;
    in->limits = limits;
    in->parsed = parsed;
    accepted_options_of(which, &in->accepted);
    fill_tables(in);
    return take_words(in, argc, argv);
}

const option_row *arguments_standard_option(const arguments *parsed) {
    const char *path = NULL;
    const option_row *row = option_input_at(&parsed->values, 0, &path);
    for (size_t i = 1; row != NULL && !path_is_standard(path); i++) {
        row = option_input_at(&parsed->values, i, &path);
    }
    return row;
}
