#include "data/files/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/statvfs.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/vfs.h>
#endif

#include "base/checked.h"

enum { LARGEST_CALL = 1 << 30, PIPE_BYTES = 1 << 20, MEBIBYTE = 1 << 20 };
enum { MILLISECONDS_BETWEEN_LOOKS = 100 };

/* A pipe may stall for ever, so this gives up once another thread has failed. */
static bool await_input(const descriptor *file) {
    struct pollfd waiting = {.fd = file->number, .events = POLLIN};
    for (;;) {
        const int ready = poll(&waiting, 1, MILLISECONDS_BETWEEN_LOOKS);
        if (ready > 0) {
            return true;
        }
        if (ready < 0 && errno != EINTR) {
            return report_errno(file->report, file->name);
        }
        if (atomic_load(&file->report->failed)) {
            return false;
        }
    }
}

/* An inherited pipe may have been left non-blocking. */
static bool may_retry(const descriptor *file, short event) {
    if (errno == EAGAIN) {
        struct pollfd waiting = {.fd = file->number, .events = event};
        if (poll(&waiting, 1, MILLISECONDS_BETWEEN_LOOKS) >= 0) {
            return true;
        }
    }
    return errno == EINTR || report_errno(file->report, file->name);
}

bool descriptor_read(const descriptor *file, void *bytes, size_t least, size_t most, size_t *got) {
    *got = 0;
    while (*got < least) {
        if (!await_input(file)) {
            return false;
        }
        const ssize_t moved =
            read(file->number, (char *)bytes + *got, size_min(most - *got, LARGEST_CALL));
        if (moved == 0) {
            break;
        }
        if (moved > 0) {
            *got += (size_t)moved;
        } else if (!may_retry(file, POLLIN)) {
            return false;
        }
    }
    return true;
}

bool descriptor_read_at(const descriptor *file, void *bytes, size_t offset, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t moved = pread(file->number, (char *)bytes + done,
                                    size_min(count - done, LARGEST_CALL), (off_t)(offset + done));
        if (moved == 0) {
            return report_fail(file->report, "%s: the file shrank while it was read", file->name);
        }
        if (moved > 0) {
            done += (size_t)moved;
        } else if (!may_retry(file, POLLIN)) {
            return false;
        }
    }
    return true;
}

/* An offset of SIZE_MAX is the file's own position. */
bool descriptor_write_at(const descriptor *file, const void *bytes, size_t offset, size_t count) {
    for (size_t done = 0; done < count;) {
        const char *from = (const char *)bytes + done;
        const size_t step = size_min(count - done, LARGEST_CALL);
        const ssize_t moved = offset == SIZE_MAX
                                  ? write(file->number, from, step)
                                  : pwrite(file->number, from, step, (off_t)(offset + done));
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0) {
            return report_fail(file->report, "%s: the device takes no more", file->name);
        } else if (!may_retry(file, POLLOUT)) {
            return false;
        }
    }
    return true;
}

bool descriptor_write(const descriptor *file, const void *bytes, size_t count) {
    return descriptor_write_at(file, bytes, SIZE_MAX, count);
}

bool descriptor_check_room(const descriptor *file, size_t bytes) {
    struct statvfs disk;
    if (fstatvfs(file->number, &disk) != 0 || disk.f_blocks == 0) {
        return true; /* it does not say, so the writes will */
    }
    const size_t room = size_mul(geteuid() == 0 ? disk.f_bfree : disk.f_bavail, disk.f_frsize);
    return bytes <= room ||
           report_fail(file->report, "%s: no space for %zu MiB: the disk has %zu MiB free",
                       file->name, size_ceil_div(bytes, MEBIBYTE), room / MEBIBYTE);
}

void descriptor_allocate(const descriptor *file, size_t bytes) {
#if defined(HAVE_FALLOCATE) && defined(FALLOC_FL_KEEP_SIZE)
    (void)fallocate(file->number, FALLOC_FL_KEEP_SIZE, 0, (off_t)bytes);
#else
    (void)file;
    (void)bytes;
#endif
}

bool descriptor_is_in_memory(const descriptor *file) {
#ifdef __linux__
    enum { TMPFS = 0x01021994 };
    struct statfs system;
    return fstatfs(file->number, &system) == 0 && system.f_type == TMPFS;
#else
    (void)file;
    return false;
#endif
}

bool descriptor_open_pipe(descriptor *reading, descriptor *writing) {
    int ends[2];
#ifndef __APPLE__
    const bool is_open = pipe2(ends, O_CLOEXEC) == 0;
#else
    const bool is_open = pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
    if (!is_open) {
        return report_errno(reading->report, reading->name);
    }
    reading->number = ends[0];
    writing->number = ends[1];
    return true;
}

void descriptor_enlarge_pipe(int number) {
#ifdef F_SETPIPE_SZ
    (void)fcntl(number, F_SETPIPE_SZ, PIPE_BYTES);
#else
    (void)number;
#endif
}

void descriptor_discard(descriptor *file) {
    if (file->number >= 0) {
        (void)close(file->number);
        file->number = -1;
    }
}
