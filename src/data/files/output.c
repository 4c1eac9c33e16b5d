#include "data/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/group.h"
#include "data/files/publish.h"
#include "data/files/spool.h"
#include "data/format.h"

struct output_file {
    descriptor file;
    bool is_new; /* a draft until the commit */
    bool is_seekable;
    size_t base; /* where standard output stood, if it is a file */
    size_t expected_bytes;
    atomic_size_t size;
    spool *held;
    group_file *shared; /* in a group, the writes go through this */
    draft_place place;
    char name[];
};

static bool use_in_place(output_file *output, int number) {
    output->file.number = number;
    struct stat status;
    if (number < 0 || fstat(number, &status) != 0) {
        return false;
    }
    if (S_ISFIFO(status.st_mode)) {
        descriptor_enlarge_pipe(number);
    } else if (S_ISREG(status.st_mode) && (fcntl(number, F_GETFL) & O_APPEND) == 0) {
        const off_t position = lseek(number, 0, SEEK_CUR);
        output->is_seekable = position >= 0;
        output->base = (size_t)position;
    }
    return true;
}

bool output_is_standard(const char *path) {
    return path_is_standard(path) || strcmp(path, "/dev/stdout") == 0;
}

bool output_is_descriptor(const char *path) {
    return output_is_standard(path) || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

/* A reader may fail the job and read on: see input_leave_out. */
static bool has_failed(const report *problems) {
    return atomic_load(&problems->failed);
}

/* False, with errno set, on failure. */
static bool open_path(output_file *output, const char *path) {
    if (output_is_standard(path)) {
        return use_in_place(output, dup(STDOUT_FILENO));
    }
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode) || output_is_descriptor(path)) {
            return use_in_place(output, open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC));
        }
        if (access(path, W_OK) != 0) {
            return false;
        }
    } else if (errno != ENOENT || path[0] == '\0') {
        return false;
    }
    output->is_new = true;
    output->is_seekable = true;
    return draft_open(&output->file, path, &output->place);
}

static output_file *create(const char *name, report *problems) {
    const size_t name_bytes = strlen(name) + 1;
    output_file *output = calloc(1, sizeof *output + name_bytes);
    if (output == NULL) {
        (void)report_no_memory(problems);
        return NULL;
    }
    memcpy(output->name, name, name_bytes);
    output->file = (descriptor){-1, output->name, problems};
    return output;
}

static bool hand_over(output_file *output, bool well, output_file **opened) {
    if (well) {
        *opened = output;
    } else {
        output_abandon(output);
    }
    return well;
}

bool output_open(const char *path, report *problems, output_file **opened) {
    const char *name = path_is_standard(path) ? "standard output" : path;
    output_file *output = has_failed(problems) ? NULL : create(name, problems);
    return output != NULL &&
           hand_over(output, open_path(output, path) || report_errno(problems, name), opened);
}

/* The other ranks find the draft by its name. */
static bool open_named_draft(output_file *output) {
    report *problems = output->file.report;
    struct stat status;
    const bool is_special = stat(output->name, &status) == 0 && !S_ISREG(status.st_mode);
    if (!is_special && !open_path(output, output->name)) {
        return report_errno(problems, output->name);
    }
    return output->is_new && !output->place.is_mount
               ? draft_prepare(&output->file, 0, &output->place)
               : report_fail(problems,
                             "%s: the output of fftk-mpi must be a regular file, and no mount",
                             output->name);
}

bool output_open_shared(const char *path, const resources *limits, output_file **opened) {
    group *all = limits->group;
    output_file *output = create(path, limits->report);
    if (output == NULL) {
        return false;
    }
    output->is_seekable = true;
    return hand_over(output,
                     (!group_leads(all) || open_named_draft(output)) &&
                         all->open_draft(all, output->place.draft.path, path, &output->shared),
                     opened);
}

bool output_expect(output_file *file, size_t bytes) {
    file->expected_bytes = bytes;
    return !file->is_seekable || descriptor_check_room(&file->file, bytes);
}

void output_allocate(const output_file *file) {
    if (file->is_new && file->expected_bytes > 0) {
        descriptor_allocate(&file->file, file->expected_bytes);
    }
}

void output_allocate_on_disk(const output_file *file) {
    if (file->expected_bytes > 0 && !descriptor_is_in_memory(&file->file)) {
        output_allocate(file);
    }
}

bool output_shares_spool_disk(const output_file *file) {
    struct stat own;
    struct stat spools;
    return file->held != NULL || file->shared != NULL ||
           (file->is_seekable && fstat(file->file.number, &own) == 0 &&
            stat(spool_directory(), &spools) == 0 && own.st_dev == spools.st_dev);
}

bool output_is_seekable(const output_file *file) {
    return file->is_seekable;
}

bool output_write_at(output_file *file, const void *bytes, size_t offset, size_t count) {
    size_t size = atomic_load(&file->size);
    while (size < offset + count &&
           !atomic_compare_exchange_weak(&file->size, &size, offset + count)) {
    }
    if (file->shared != NULL) {
        return file->shared->write_at(file->shared, bytes, offset, count);
    }
    if (file->held != NULL) {
        return spool_write_at(file->held, bytes, offset, count);
    }
    return file->is_seekable ? descriptor_write_at(&file->file, bytes, file->base + offset, count)
                             : descriptor_write(&file->file, bytes, count);
}

bool output_write(output_file *file, const void *bytes, size_t count) {
    return output_write_at(file, bytes, output_size(file), count);
}

bool output_allow_patching(output_file *file, const resources *limits) {
    return file->is_seekable || spool_open(0, limits, &file->held);
}

bool output_keep_private(output_file *file, const resources *limits) {
    return file->is_new || spool_open(0, limits, &file->held);
}

bool output_is_private(const output_file *file) {
    return file->is_new || file->held != NULL;
}

bool output_read_at(const output_file *file, void *bytes, size_t offset, size_t count) {
    return file->held != NULL ? spool_read_at(file->held, bytes, offset, count)
                              : descriptor_read_at(&file->file, bytes, offset, count);
}

size_t output_size(const output_file *file) {
    return atomic_load(&file->size);
}

const char *output_name(const output_file *file) {
    return file->name;
}

static bool release_held(const output_file *output) {
    if (output->held == NULL) {
        return true;
    }
    const size_t size = spool_size(output->held);
    char *block = malloc(COPY_BYTES);
    bool copied = block != NULL || report_no_memory(output->file.report);
    for (size_t done = 0; copied && done < size; done += COPY_BYTES) {
        const size_t step = size_min(size - done, COPY_BYTES);
        copied = spool_read_at(output->held, block, done, step) &&
                 descriptor_write(&output->file, block, step);
    }
    free(block);
    return copied;
}

/* Whoever shares the descriptor goes on writing after the last byte. */
static bool close_in_place(output_file *output) {
    const int number = output->file.number;
    const off_t end = (off_t)(output->base + output_size(output));
    if (output->is_seekable && lseek(number, end, SEEK_SET) < 0) {
        return report_errno(output->file.report, output->name);
    }
    output->file.number = -1;
    return close(number) == 0 || report_errno(output->file.report, output->name);
}

static bool publish(output_file *file) {
    return file->is_new ? draft_publish(&file->file, output_size(file), &file->place)
                        : file->shared != NULL || (release_held(file) && close_in_place(file));
}

bool output_commit(output_file *file) {
    const bool done = !has_failed(file->file.report) && publish(file);
    output_abandon(file);
    return done;
}

static bool prepare(output_file *file) {
    return !file->is_new || draft_prepare(&file->file, output_size(file), &file->place);
}

bool output_commit_both(output_file *first, output_file *second) {
    bool done = !has_failed(first->file.report) && prepare(first) && prepare(second);
    sigset_t all;
    sigset_t before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
    done = done && publish(first) && publish(second);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    output_abandon(first);
    output_abandon(second);
    return done;
}

void output_abandon(output_file *file) {
    if (file != NULL) {
        group_close(file->shared);
        draft_close(&file->file, &file->place);
        spool_close(file->held);
        free(file);
    }
}
