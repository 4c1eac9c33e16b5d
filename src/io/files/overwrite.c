#include "io/files/overwrite.h"

#include <unistd.h>

#include "io/files/output.h"

void overwrite_add(overwrite *plan, const char *path) {
    struct stat status;
    const int looked =
        output_is_standard(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status);
    if (looked == 0 && S_ISREG(status.st_mode) && plan->count < MOST_OUTPUT_FILES) {
        plan->files[plan->count++] =
            (overwritten_file){status.st_dev, status.st_ino, output_is_descriptor(path)};
    }
}

static const overwritten_file *find(const overwrite *plan, const struct stat *input) {
    for (size_t i = 0; plan != NULL && i < plan->count; i++) {
        if (plan->files[i].device == input->st_dev && plan->files[i].inode == input->st_ino) {
            return &plan->files[i];
        }
    }
    return NULL;
}

bool overwrite_admit(const overwrite *plan, const char *name, const struct stat *input,
                     bool *is_replaced) {
    const overwritten_file *file = find(plan, input);
    *is_replaced = file != NULL;
    if (file == NULL) {
        return true;
    }
    if (file->in_place) {
        return report_fail(plan->report,
                           "%s: the output is redirected into this input; name the file to write "
                           "with --output",
                           name);
    }
    return plan->result == NULL ||
           report_fail(plan->report, "%s: %s would replace this input; choose another --output",
                       name, plan->result);
}

void overwrite_refuse_loss(const overwrite *plan, const char *name, const char *what) {
    report_record(plan->report, "%s: replacing this input would lose %s; choose another --output",
                  name, what);
}
