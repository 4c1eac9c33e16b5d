#include "cli/chain.h"

#include "base/arena.h"
#include "cli/catalog.h"
#include "cli/values.h"
#include "ops/inputs.h"

static void gather_general(chain *all, const arguments *link) {
    const general_options *own = arguments_general(link);
    general_options *general = &all->general;
    general->output = own->output;
    general->out_dir = own->out_dir;
    general->threads = own->threads != 0 ? own->threads : general->threads;
    general->memory = own->memory != 0 ? own->memory : general->memory;
    general->quiet = general->quiet || own->quiet;
    general->version = general->version || own->version;
    if (own->help && !general->help) {
        general->help = true;
        all->topic = link->op;
    }
}

static bool check_operand_count(const arguments *link, bool is_batch, report *problems) {
    const op *which = link->op;
    const size_t wanted = op_operand_count(which);
    const size_t count = link->operand_count;
    if (which->kinds != NULL && link->kind == NULL) {
        return report_fail(problems, "%s needs its KIND, one of %s", which->name,
                           choices_joined(which->kinds, ", ").text);
    }
    if (is_batch && wanted != 1) {
        return report_fail(problems, "--out-dir does not apply to %s, which takes %s", which->name,
                           wanted == 0 ? "no input" : "several inputs for one result");
    }
    if (is_batch) {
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
    return count <= wanted || which->takes_many || which->joins_inputs ||
           report_fail(problems, "%s: %s takes %s", link->operands[wanted], which->name,
                       limits[wanted]);
}

/* The operands and the options that name standard input. */
static size_t count_standard_inputs(const arguments *link) {
    size_t readers = link->operand_count == 0 && op_operand_count(link->op) > 0;
    for (size_t i = 0; i < link->operand_count; i++) {
        readers += path_is_standard(link->operands[i]);
    }
    const char *path = NULL;
    for (size_t i = 0; option_input_at(&link->values, i, &path) != NULL; i++) {
        readers += path_is_standard(path);
    }
    return readers;
}

static bool check_inputs(const arguments *link, bool is_first, bool is_batch, report *problems) {
    const input_options *inputs = options_of(&link->values, &input_option_set);
    const size_t readers = count_standard_inputs(link);
    const char *name = link->op->name;
    if (inputs->in_pairs == 2 && op_operand_count(link->op) < 2) {
        return report_fail(problems, "--in-pairs=2: %s has one input", name);
    }
    if (!check_operand_count(link, is_batch, problems)) {
        return false;
    }
    if (readers > 0 && is_batch) {
        return report_fail(problems, "--out-dir needs named files, not standard input");
    }
    if (readers > 1) {
        return report_fail(problems, "standard input can be only one of the inputs");
    }
    if (!is_first && inputs->like != NULL && path_is_standard(inputs->like)) {
        return report_fail(problems, "--like needs a file, in a link after the first");
    }
    return is_first || readers == 1 ||
           report_fail(problems, "%s does not read the link before it%s", name,
                       op_operand_count(link->op) > 0 ? "; write - for that input" : "");
}

static bool check_leads_on(const arguments *link, report *problems) {
    const option_row *row = option_given_among(&link->values, "output out-dir to json");
    if (row != NULL) {
        return report_fail(problems, "--%s: only the last link of a chain writes an output",
                           row->name);
    }
    return link->op->open != NULL ||
           report_fail(problems, "%s makes no tensor, so it must be the last link of a chain",
                       link->op->name);
}

static bool check_links(const chain *all, report *problems) {
    if (all->general.output != NULL && all->general.out_dir != NULL) {
        return report_fail(problems, "--output and --out-dir cannot both be given");
    }
    for (size_t i = 0; i < all->count; i++) {
        const bool is_batch = i == 0 && all->general.out_dir != NULL;
        if ((i + 1 < all->count && !check_leads_on(&all->links[i], problems)) ||
            !check_inputs(&all->links[i], i == 0, is_batch, problems)) {
            return false;
        }
    }
    return true;
}

bool chain_parse(int argc, char **argv, const resources *limits, chain *parsed) {
    enum { MOST_LINKS = 64 }; /* each adds to the depth of the stack as elements are fetched */
    *parsed = (chain){.links = arena_allocate(limits, MOST_LINKS, sizeof *parsed->links)};
    for (int word = 0; parsed->links != NULL && word <= argc; word++) {
        if (word == argc) {
            return report_fail(limits->report, "a command must follow the last ':'");
        }
        if (parsed->count == MOST_LINKS) {
            return report_fail(limits->report, "a chain has %d links at most", MOST_LINKS);
        }
        const op *which = catalog_find(argv[word], limits->report);
        arguments *link = &parsed->links[parsed->count++];
        if (which == NULL || !arguments_parse(which, argc - word, argv + word, limits, link)) {
            return false;
        }
        gather_general(parsed, link);
        word += link->word_count;
    }
    return parsed->links != NULL &&
           (parsed->general.help || parsed->general.version || check_links(parsed, limits->report));
}
