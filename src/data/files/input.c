#include "data/files/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checked.h"
#include "data/files/overwrite.h"
#include "data/format.h"

enum { MOST_AHEAD = 2 << 20 };

/* Files that the kernel makes up as they are read, as in /proc and /sys, take no blocks of a disk,
 * and claim a size of nothing or of one page. */
static bool is_made_up(int number, const struct stat *status) {
    char last[2];
    return status->st_size == 0 ||
           (status->st_blocks == 0 && pread(number, last, sizeof last, status->st_size - 1) != 1);
}

/* Some such files give all that they have to the first read, and nothing to a second. */
static bool read_first_block(input_file *input) {
    input->ahead = malloc(COPY_BYTES);
    return input->ahead == NULL
               ? report_no_memory(input->file.report)
               : descriptor_read(&input->file, input->ahead, 1, COPY_BYTES, &input->ahead_bytes);
}

bool input_open(input_file *input, const char *path, const resources *limits) {
    group_file *shared = NULL;
    if (limits->group != NULL && !limits->group->open_input(limits->group, path, &shared)) {
        *input = (input_file){.file.number = -1};
        return false;
    }
    const bool standard = path_is_standard(path);
    const int number = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
    *input = (input_file){.file = {number, standard ? "standard input" : path, limits->report},
                          .limits = limits,
                          .shared = shared};
    struct stat status;
    if (number < 0 || fstat(number, &status) != 0) {
        return report_errno(limits->report, input->file.name);
    }
    if (S_ISDIR(status.st_mode)) {
        return input_fail(input, "%s", strerror(EISDIR));
    }
    if (!overwrite_admit(limits->overwrites, input->file.name, &status, &input->is_replaced)) {
        return false;
    }
    input->is_made_up = S_ISREG(status.st_mode) && is_made_up(number, &status);
    if (input->is_made_up) {
        return read_first_block(input);
    }
    const off_t position = S_ISREG(status.st_mode) ? lseek(number, 0, SEEK_CUR) : -1;
    if (position >= 0 && position < status.st_size) {
        input->is_seekable = true;
        input->base = (size_t)position;
        input->size = (size_t)(status.st_size - position);
    } else {
        descriptor_enlarge_pipe(number);
    }
    return true;
}

void input_close(input_file *input) {
    if (input->packed != NULL) {
        input->packed->close(input->packed);
    }
    descriptor_discard(&input->file);
    group_close(input->shared);
    spool_close(input->copy);
    free(input->ahead);
}

void input_record(const input_file *input, const char *format, ...) {
    char cause[REPORT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    report_record(input->file.report, "%s: %s", input->file.name, cause);
}

void input_leave_out(const input_file *input, const char *format, ...) {
    if (!input->is_replaced) {
        return;
    }
    char what[REPORT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    overwrite_refuse_loss(input->limits->overwrites, input->file.name, what);
}

static bool read_seekable(const input_file *input, void *bytes, size_t offset, size_t count,
                          size_t *got) {
    *got = offset < input->size ? size_min(count, input->size - offset) : 0;
    if (*got == 0) {
        return true;
    }
    if (input->shared != NULL) {
        return input->shared->read_at(input->shared, bytes, offset, *got);
    }
    return input->copy != NULL
               ? spool_read_at(input->copy, bytes, offset, *got)
               : descriptor_read_at(&input->file, bytes, input->base + offset, *got);
}

/* A terminal would go on after its end, so the end is remembered. */
static bool pull(input_file *input, void *bytes, size_t count, size_t *got) {
    *got = 0;
    if (!input->ended &&
        !(input->packed != NULL ? input->packed->read(input->packed, bytes, count, got)
                                : descriptor_read(&input->file, bytes, count, count, got))) {
        return false;
    }
    input->ended = input->ended || *got < count;
    return true;
}

static bool take(input_file *input, unsigned char *bytes, size_t count, size_t *got) {
    const size_t kept = size_min(count, input->ahead_bytes);
    if (kept > 0) {
        memcpy(bytes, input->ahead, kept);
        input->ahead_bytes -= kept;
        memmove(input->ahead, input->ahead + kept, input->ahead_bytes);
    }
    const bool pulled = pull(input, bytes + kept, count - kept, got);
    *got += kept;
    input->ahead_offset += *got;
    return pulled;
}

/* Takes a pipe's bytes up to `offset` or its end, into `copy` unless that is NULL. */
static bool take_until(input_file *input, size_t offset, spool *copy) {
    if (offset < input->ahead_offset) {
        return input_fail(input, "internal error: a pipe cannot go back");
    }
    if (offset == input->ahead_offset) {
        return true;
    }
    unsigned char *block = malloc(COPY_BYTES);
    bool taken = block != NULL || report_no_memory(input->file.report);
    for (size_t got = 1; taken && got > 0 && input->ahead_offset < offset;) {
        taken = take(input, block, size_min(offset - input->ahead_offset, COPY_BYTES), &got) &&
                (copy == NULL || spool_append(copy, block, got));
    }
    free(block);
    return taken;
}

bool input_read(input_file *input, void *bytes, size_t offset, size_t count, size_t *got) {
    if (input->is_seekable) {
        return read_seekable(input, bytes, offset, count, got);
    }
    return take_until(input, offset, NULL) && take(input, bytes, count, got);
}

static bool look_ahead(input_file *input, size_t bytes) {
    if (bytes <= input->ahead_bytes || input->ended) {
        return true;
    }
    unsigned char *grown = realloc(input->ahead, bytes);
    if (grown == NULL) {
        return report_no_memory(input->file.report);
    }
    input->ahead = grown;
    size_t got = 0;
    const bool pulled = pull(input, grown + input->ahead_bytes, bytes - input->ahead_bytes, &got);
    input->ahead_bytes += got;
    return pulled;
}

bool input_peek(input_file *input, void *bytes, size_t offset, size_t count, size_t *got) {
    const size_t distance = offset - input->ahead_offset;
    if (input->is_seekable || size_add(distance, count) > MOST_AHEAD) {
        return input_settle(input) && read_seekable(input, bytes, offset, count, got);
    }
    if (!look_ahead(input, distance + count)) {
        return false;
    }
    *got = distance < input->ahead_bytes ? size_min(count, input->ahead_bytes - distance) : 0;
    if (*got > 0) {
        memcpy(bytes, input->ahead + distance, *got);
    }
    return true;
}

bool input_peek_all(input_file *input, void *bytes, size_t offset, size_t count,
                    const char *cause) {
    size_t got = 0;
    return input_peek(input, bytes, offset, count, &got) &&
           (got == count || input_fail(input, "%s", cause));
}

bool input_settle(input_file *input) {
    if (input->is_seekable) {
        return true;
    }
    if (!take_until(input, 0, NULL) || !spool_open(0, input->limits, &input->copy) ||
        !take_until(input, SIZE_MAX, input->copy)) {
        return false;
    }
    input->is_seekable = true;
    input->size = spool_size(input->copy);
    return true;
}

void input_unpack(input_file *input, unpacker *packed, input_file *archive) {
    *archive = *input;
    *input = (input_file){.file = {-1, archive->file.name, archive->file.report},
                          .limits = archive->limits,
                          .is_replaced = archive->is_replaced,
                          .packed = packed};
}

size_t input_arrived(const input_file *input) {
    int waiting = 0;
    if (input->is_seekable || input->is_made_up || input->packed != NULL || input->ended ||
        ioctl(input->file.number, FIONREAD, &waiting) != 0) {
        return SIZE_MAX;
    }
    return input->ahead_offset + input->ahead_bytes + (size_t)waiting;
}
