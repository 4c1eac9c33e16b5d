#include "data/files/overwrite.h"

#include <stdlib.h>
#include <unistd.h>

#include "data/files/output.h"

static void add_file(overwrite *plan, const char *path) {
    struct stat status;
    const int looked =
        output_is_standard(path) ? fstat(STDOUT_FILENO, &status) : stat(path, &status);
    if (looked == 0 && S_ISREG(status.st_mode)) {
        plan->files[plan->count++] =
            (overwritten_file){status.st_dev, status.st_ino, output_is_descriptor(path)};
    }
}

bool overwrite_add(overwrite *plan, const char *path, const file_format *format) {
    if (output_is_standard(path) || !format_is_written(format, FAMILY_PAIR)) {
        add_file(plan, path);
        return true;
    }
    for (pair_part part = PAIR_DATA; part <= PAIR_DESCRIPTION; part++) {
        char *own = pair_path(path, format, part);
        if (own == NULL) {
            return report_no_memory(plan->report);
        }
        add_file(plan, own);
        free(own);
    }
    return true;
}

static int by_identity(const void *left, const void *right) {
    const overwritten_file *a = left;
    const overwritten_file *b = right;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return (a->inode > b->inode) - (a->inode < b->inode);
}

void overwrite_sort(overwrite *plan) {
    qsort(plan->files, plan->count, sizeof *plan->files, by_identity);
}

bool overwrite_admit(const overwrite *plan, const char *name, const struct stat *input,
                     bool *is_replaced) {
    const overwritten_file sought = {.device = input->st_dev, .inode = input->st_ino};
    const overwritten_file *file =
        plan == NULL ? NULL
                     : bsearch(&sought, plan->files, plan->count, sizeof sought, by_identity);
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
           report_fail(plan->report, "%s: %s would replace this input; choose another %s", name,
                       plan->result, plan->option);
}

void overwrite_refuse_loss(const overwrite *plan, const char *name, const char *what) {
    report_record(plan->report, "%s: replacing this input would lose %s; choose another %s", name,
                  what, plan->option);
}
