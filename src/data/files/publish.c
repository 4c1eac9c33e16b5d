#include "data/files/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checked.h"
#include "data/files/spool.h"

enum { MOST_LINKS = 40, USUAL_MODE = 0666, PRIVATE_MODE = 0600 };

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

static bool find_place(const char *path, draft_place *found) {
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

/* Some file systems tell of a failed write only when a descriptor of the file is closed. */
static bool flush(const descriptor *file) {
    const int number = dup(file->number);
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

/* False where the system does not say. The mount then shows when it cannot be replaced. */
static bool is_mount(const char *path) {
#ifdef STATX_ATTR_MOUNT_ROOT
    struct statx status;
    return statx(AT_FDCWD, path, 0, 0, &status) == 0 &&
           (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
#else
    (void)path;
    return false;
#endif
}

/* Others may open a file that has a name, so it is never more open than the one it replaces. */
static int create_named(temporary_list *list, draft_place *place) {
    const unsigned mode = access(place->path, F_OK) == 0 ? PRIVATE_MODE : USUAL_MODE;
    const int number = temporary_create(list, place->directory, mode, &place->draft);
    if (number >= 0) {
        inherit_access(number, place->path);
    }
    return number;
}

bool draft_open(descriptor *file, const char *path, draft_place *place) {
    temporary_list *list = file->report->temporaries;
    if (!find_place(path, place)) {
        return false;
    }
    place->is_mount = is_mount(place->path);
    if (place->is_mount) {
        /* In a container, the directory round a mounted file is often not writable. */
        file->number = temporary_create_nameless(list, place->directory);
        if (file->number < 0) {
            file->number = temporary_create_nameless(list, spool_directory());
        }
    } else {
        file->number = temporary_create_linkable(place->directory, USUAL_MODE);
        if (file->number < 0) {
            file->number = create_named(list, place);
        }
    }
    return file->number >= 0;
}

static bool copy_range(const descriptor *from, const descriptor *to, size_t first, size_t end,
                       char *block) {
    for (size_t at = first; at < end; at += COPY_BYTES) {
        const size_t step = size_min(end - at, COPY_BYTES);
        if (!descriptor_read_at(from, block, at, step) ||
            !descriptor_write_at(to, block, at, step)) {
            return false;
        }
    }
    return flush(to);
}

static bool cut(const descriptor *file, size_t bytes) {
    return ftruncate(file->number, (off_t)bytes) == 0 || report_errno(file->report, file->name);
}

/* What lies past the older file's end goes first, so a full disk shows while that file is whole. */
static bool copy_over(const descriptor *draft, size_t bytes, const descriptor *older, char *block) {
    struct stat status;
    if (fstat(older->number, &status) != 0) {
        return report_errno(older->report, older->name);
    }
    const size_t overlap = size_min(bytes, (size_t)status.st_size);
    if (!copy_range(draft, older, overlap, bytes, block)) {
        (void)cut(older, (size_t)status.st_size);
        return false;
    }
    report damage = {0};
    const descriptor from = {draft->number, draft->name, &damage};
    const descriptor to = {older->number, older->name, &damage};
    return (copy_range(&from, &to, 0, overlap, block) && cut(&to, bytes)) ||
           report_fail(older->report, "%s; this mounted file may be partly overwritten",
                       damage.cause);
}

static bool overwrite(const descriptor *file, size_t bytes, const draft_place *place) {
    char *block = malloc(COPY_BYTES);
    if (block == NULL) {
        return report_no_memory(file->report);
    }
    descriptor older = {open(place->path, O_WRONLY | O_CLOEXEC), file->name, file->report};
    bool done = older.number >= 0 || report_errno(file->report, file->name);
    if (done) {
        const sigset_t before = signals_hold(file->report->temporaries);
        done = copy_over(file, bytes, &older, block);
        signals_release(file->report->temporaries, &before);
    }
    descriptor_discard(&older);
    free(block);
    return done;
}

/* For a system that makes nameless files, and then refuses to link them. */
static bool copy_to_named(const descriptor *file, size_t bytes, draft_place *place) {
    char *block = malloc(COPY_BYTES);
    if (block == NULL) {
        return report_no_memory(file->report);
    }
    descriptor copy = {create_named(file->report->temporaries, place), file->name, file->report};
    const bool done = copy.number >= 0 ? copy_range(file, &copy, 0, bytes, block)
                                       : report_errno(file->report, file->name);
    descriptor_discard(&copy);
    free(block);
    return done;
}

static bool give_name(const descriptor *file, size_t bytes, draft_place *place) {
    return place->draft.path[0] != '\0' ||
           temporary_link(file->report->temporaries, place->directory, file->number,
                          &place->draft) ||
           copy_to_named(file, bytes, place);
}

bool draft_prepare(const descriptor *file, size_t bytes, draft_place *place) {
    inherit_access(file->number, place->path);
    return flush(file) && (place->is_mount || give_name(file, bytes, place));
}

bool draft_publish(const descriptor *file, size_t bytes, draft_place *place) {
    temporary_list *list = file->report->temporaries;
    if (!flush(file)) {
        return false;
    }
    if (place->is_mount) {
        return overwrite(file, bytes, place);
    }
    inherit_access(file->number, place->path);
    if (place->draft.path[0] == '\0') {
        if (temporary_link_as(file->number, place->path)) {
            return true;
        }
        /* A link cannot replace a file, so it goes by way of a temporary name. */
        if (!give_name(file, bytes, place)) {
            return false;
        }
    }
    return temporary_rename(list, &place->draft, place->path) ||
           (errno == EBUSY ? overwrite(file, bytes, place)
                           : report_errno(file->report, file->name));
}

void draft_close(descriptor *file, draft_place *place) {
    descriptor_discard(file);
    temporary_remove(file->report->temporaries, &place->draft);
}
