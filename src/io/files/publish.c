#include "io/files/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checked.h"

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 1000, COPY_BYTES = 1 << 16, SPARE_NAME_BYTES = 64 };

static size_t directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? 0 : (size_t)(slash - path) + 1;
}

static bool replace_tail(char *path, size_t kept, const char *tail, size_t length) {
    if (kept + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, tail, length);
    path[kept + length] = '\0';
    return true;
}

bool destination_find(const char *path, destination *found) {
    if (!replace_tail(found->path, 0, path, strlen(path))) {
        return false;
    }
    for (unsigned links = 0; links < MOST_LINKS; links++) {
        const size_t kept = directory_length(found->path);
        char target[PATH_MAX];
        const ssize_t length = readlink(found->path, target, sizeof target);
        if (length <= 0) {
            return kept == 0 ? replace_tail(found->directory, 0, ".", 1)
                             : replace_tail(found->directory, 0, found->path, kept);
        }
        if (!replace_tail(found->path, target[0] == '/' ? 0 : kept, target, (size_t)length)) {
            return false;
        }
    }
    errno = ELOOP;
    return false;
}

static bool link_to(const descriptor *file, const char *path) {
    char self[SPARE_NAME_BYTES];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", file->number);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Some file systems tell of a failed write only when the file is closed. */
static bool close_checked(const descriptor *file, int number) {
    return (number >= 0 && close(number) == 0) || report_errno(file->report, file->name);
}

/* As far as allowed: neither a foreign owner nor a disk without permissions stops the output. */
static void inherit_access(int number, const char *older_path) {
    struct stat older;
    if (stat(older_path, &older) == 0) {
        const bool same_group = fchown(number, older.st_uid, older.st_gid) == 0 ||
                                fchown(number, (uid_t)-1, older.st_gid) == 0;
        (void)fchmod(number, older.st_mode & (same_group ? 0777U : 0707U));
    }
}

static bool copy_and_close(const descriptor *file, size_t bytes, int number) {
    descriptor copy = {number, file->name, file->report};
    char block[COPY_BYTES];
    for (size_t done = 0; done < bytes; done += sizeof block) {
        const size_t step = size_min(bytes - done, sizeof block);
        if (!descriptor_read_at(file, block, done, step) || !descriptor_write(&copy, block, step)) {
            descriptor_discard(&copy);
            return false;
        }
    }
    return close_checked(file, number);
}

/* A link cannot replace a file, so it goes by way of a spare name. Where a nameless file cannot
 * be linked at all, it is copied there. */
static bool replace(const descriptor *file, size_t bytes, const destination *place) {
    char spare[PATH_MAX + SPARE_NAME_BYTES];
    for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        (void)snprintf(spare, sizeof spare, "%s/.fftk-%ld-%u", place->directory, (long)getpid(),
                       attempt);
        bool whole = link_to(file, spare);
        if (!whole) {
            const int copy = open(spare, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            if (copy < 0 && errno == EEXIST) {
                continue;
            }
            if (copy < 0) {
                break;
            }
            inherit_access(copy, place->path);
            whole = copy_and_close(file, bytes, copy);
        }
        if (whole && (rename(spare, place->path) == 0 || report_errno(file->report, file->name))) {
            return true;
        }
        (void)unlink(spare);
        return false;
    }
    return report_errno(file->report, file->name);
}

bool publish(const descriptor *file, size_t bytes, const destination *place) {
    if (!close_checked(file, dup(file->number))) {
        return false;
    }
    inherit_access(file->number, place->path);
    if (link_to(file, place->path)) {
        return true;
    }
    /* No signal may end the process while the spare name exists. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const bool replaced = replace(file, bytes, place);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return replaced;
}
