#include "cli/accepted.h"

#include <string.h>

#include "formats/catalog.h"
#include "ops/inputs.h"
#include "ops/outputs.h"

enum { MOST_THREADS = 1024 };

static const option_row general_rows[] = {
    {VALUE("output", "FILE", VALUE_PATH, general_options, output,
           "where to write; the extension picks the format"),
     .letters = "o"},
    {VALUE("out-dir", "DIR", VALUE_PATH, general_options, out_dir,
           "run on many inputs, writing DIR/STEM.EXT for each")},
    {POSITIVE("threads", "N", VALUE_COUNT, general_options, threads,
              "default: the CPUs this process may use"),
     .most = MOST_THREADS, .letters = "j"},
    {POSITIVE("memory", "SIZE", VALUE_BYTES, general_options, memory,
              "the budget, such as 512M; larger jobs go through TMPDIR")},
    {FLAG("quiet", general_options, quiet, "no warnings and no progress"), .letters = "q"},
    {FLAG("help", general_options, help, "show this help"), .letters = "h"},
    {FLAG("version", general_options, version, "show the version and the instruction set")},
};
const option_set general_option_set = OPTION_SET(general_rows, general_options, 0);

size_t op_operand_count(const op *which) {
    return (size_t)(which->operands[0] != NULL) + (size_t)(which->operands[1] != NULL);
}

static bool is_named(const option_row *row, const char *name) {
    return strcmp(row->name, name) == 0 || (row->alias != NULL && strcmp(row->alias, name) == 0);
}

static void add_row(accepted_options *found, accepted_option added) {
    for (size_t i = 0; i < found->count; i++) {
        if (is_named(found->all[i].row, added.row->name)) {
            return;
        }
    }
    if (found->count < MOST_ACCEPTED) {
        found->all[found->count++] = added;
    }
}

static void add(accepted_options *found, option_use use, option_heading heading) {
    for (size_t i = 0; use.set != NULL && i < use.set->count; i++) {
        const option_row *row = &use.set->rows[i];
        if (use.names == NULL || name_is_listed(row->name, use.names)) {
            add_row(found, (accepted_option){use.set, row, heading});
        }
    }
}

void accepted_options_of(const op *which, accepted_options *found) {
    const size_t operands = op_operand_count(which);
    found->count = 0;
    add(found, (option_use){which->options, which->own}, HEADING_OWN);
    for (const option_use *use = which->shared; use != NULL && use->set != NULL; use++) {
        add(found, *use, HEADING_OWN);
    }
    if (which->takes_signals) {
        add(found, (option_use){&signal_option_set, NULL}, HEADING_INPUT);
    }
    if (operands > 0) {
        add(found, (option_use){&input_option_set, NULL}, HEADING_INPUT);
        for (const file_format *const *each = all_formats; *each != NULL; each++) {
            add(found, (*each)->reading, HEADING_INPUT);
        }
    }
    add(found, (option_use){&general_option_set, "output out-dir"}, HEADING_OUTPUT);
    add(found, output_options_for(which->writes), HEADING_OUTPUT);
    for (const file_format *const *each = all_formats; *each != NULL; each++) {
        if (which->writes < WRITES_PICTURE) {
            add(found, (*each)->writing, HEADING_OUTPUT);
        }
    }
    add(found, (option_use){&general_option_set, NULL}, HEADING_GENERAL);
}
