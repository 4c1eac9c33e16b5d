#include "cli/catalog.h"

#include <string.h>

#include "cli/spelling.h"

const command_group command_groups[GROUP_COUNT] = {
    {"Transforms", transform_commands},
    {"Signal analysis", analysis_commands},
    {"Pictures", picture_commands},
    {"Tensor tools", tensor_commands},
};

const command *catalog_at(size_t index) {
    for (size_t group = 0; group < GROUP_COUNT; group++) {
        for (const command *const *each = command_groups[group].commands; *each != NULL; each++) {
            if (index-- == 0) {
                return *each;
            }
        }
    }
    return NULL;
}

const command *catalog_find(const char *name, report *problems) {
    suggestion guess = {.typed = name};
    const command *each = NULL;
    for (size_t i = 0; (each = catalog_at(i)) != NULL; i++) {
        if (strcmp(name, each->name) == 0) {
            return each;
        }
        suggestion_consider(&guess, each->name);
    }
    if (name[0] == '-') {
        report_record(problems, "'%s': the command comes before its options; see 'fftk --help'",
                      name);
    } else if (guess.best != NULL) {
        report_record(problems, "unknown command '%s'; did you mean '%s'?", name, guess.best);
    } else {
        report_record(problems, "unknown command '%s'; 'fftk --help' lists them", name);
    }
    return NULL;
}
