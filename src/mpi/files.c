/* Files that all ranks use, through MPI-IO.
 *
 * Each rank opens them on its own and moves long runs, so no call on a file is collective, and a
 * rank that fails can close them without the others. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/files/descriptor.h"
#include "data/files/temporary.h"
#include "mpi/state.h"

enum { PRIVATE_MODE = 0600, LONGEST_PLAIN_PATH = 200, MOST_LATE_BYTES = 4 << 20 };

typedef struct shared_file shared_file;
struct shared_file {
    group_file base;
    world *all;
    shared_file *next;
    MPI_File handle; /* MPI_FILE_NULL until it is needed */
    int alias;       /* a descriptor that MPI knows the file by, or negative */
    bool is_written, is_removed_at_close;
    /* Every rank knows the name, so that whichever outlives a killed one removes the file. */
    temporary_name temporary;
    char path[PATH_MAX], name[REPORT_LINE_BYTES];
};

static bool check(const shared_file *file, int code) {
    char cause[MPI_MAX_ERROR_STRING];
    int length = 0;
    int kind = 0;
    if (code == MPI_SUCCESS) {
        return true;
    }
    /* The code's own text may be a page long. */
    MPI_Error_class(code, &kind);
    MPI_Error_string(kind, cause, &length);
    return report_fail(file->all->report, "%s: %s (on rank %zu)", file->name, cause,
                       file->all->base.rank);
}

/* ROMIO takes what precedes a colon for the name of a file system, and Open MPI overruns a buffer
 * with a long path. */
static bool mpi_takes(const char *path) {
    return strchr(path, ':') == NULL && strlen(path) <= LONGEST_PLAIN_PATH;
}

static bool have_open(shared_file *file) {
    char alias_path[32];
    const char *path = file->path;
    if (file->handle != MPI_FILE_NULL) {
        return true;
    }
    if (!mpi_takes(path)) {
        if (file->alias < 0) {
            file->alias = open(path, (file->is_written ? O_RDWR : O_RDONLY) | O_CLOEXEC);
        }
        if (file->alias < 0) {
            return report_errno(file->all->report, file->name);
        }
        (void)snprintf(alias_path, sizeof alias_path, "/dev/fd/%d", file->alias);
        path = alias_path;
    }
    return check(file, MPI_File_open(MPI_COMM_SELF, path,
                                     file->is_written ? MPI_MODE_RDWR : MPI_MODE_RDONLY,
                                     MPI_INFO_NULL, &file->handle));
}

/* The alias goes too: on NFS, only a new opening by name shows what the other ranks wrote. */
static int close_handle(shared_file *file) {
    const int code = file->handle != MPI_FILE_NULL ? MPI_File_close(&file->handle) : MPI_SUCCESS;
    file->handle = MPI_FILE_NULL;
    if (file->alias >= 0) {
        (void)close(file->alias); /* nothing was written through it */
        file->alias = -1;
    }
    return code;
}

/* Some libraries tell of a failure only by a short count, and leave its cause in errno. */
static bool move_piece(shared_file *file, char *bytes, size_t offset, int count, bool writes,
                       int *moved) {
    MPI_Status status;
    errno = 0;
    const int code =
        writes
            ? MPI_File_write_at(file->handle, (MPI_Offset)offset, bytes, count, MPI_BYTE, &status)
            : MPI_File_read_at(file->handle, (MPI_Offset)offset, bytes, count, MPI_BYTE, &status);
    *moved = 0;
    if (code == MPI_SUCCESS) {
        MPI_Get_count(&status, MPI_BYTE, moved);
    }
    if (*moved > 0 && *moved <= count) {
        return true;
    }
    if (errno != 0) {
        return report_errno(file->all->report, file->name);
    }
    return check(file, code) &&
           report_fail(file->all->report, "%s: %s", file->name,
                       writes ? "the device takes no more" : "the file shrank while it was read");
}

/* Open MPI logs a line on each rank whose read or write fails, so for the length of the call its
 * log leads nowhere. Standard error stays open, for what a library says before it aborts. */
static void lead_log_to(const world *all, int target) {
    if (all->log >= 0 && target >= 0) {
        (void)dup2(target, all->log); /* at worst the line is shown */
    }
}

static bool move_bytes(shared_file *file, char *bytes, size_t offset, size_t count, bool writes) {
    world *all = file->all;
    bool well = have_open(file);
    lead_log_to(all, all->nowhere);
    for (size_t done = 0; well && done < count;) {
        int moved = 0;
        well = move_piece(file, bytes + done, offset + done,
                          (int)size_min(count - done, all->most_bytes), writes, &moved);
        done += (size_t)moved;
    }
    lead_log_to(all, STDERR_FILENO);
    return well;
}

static bool write_waiting(world *all) {
    late_write *late = &all->waiting;
    shared_file *file = late->file;
    late->file = NULL;
    return file == NULL || move_bytes(file, late->bytes, late->offset, late->count, true);
}

void files_after_round(world *all) {
    (void)write_waiting(all);
    all->waiting.follows_round = true;
}

/* A machine writes to a file for one rank at a time, and rounds would bring all to write at once.
 * So every other rank writes after the next round, while the rest compute, and computes while they
 * write. */
static bool put_off(shared_file *file, const void *bytes, size_t offset, size_t count) {
    late_write *late = &file->all->waiting;
    const bool gains = late->follows_round && file->all->base.rank % 2 != 0;
    late->follows_round = false;
    if (!gains || count > MOST_LATE_BYTES ||
        (late->bytes == NULL && (late->bytes = malloc(MOST_LATE_BYTES)) == NULL)) {
        return false;
    }
    *late = (late_write){file, memcpy(late->bytes, bytes, count), offset, count, false};
    return true;
}

static bool read_at(group_file *base, void *bytes, size_t offset, size_t count) {
    shared_file *file = (shared_file *)base;
    world *all = file->all;
    (void)pthread_mutex_lock(&all->lock);
    const bool well = (all->waiting.file != file || write_waiting(all)) &&
                      move_bytes(file, bytes, offset, count, false);
    (void)pthread_mutex_unlock(&all->lock);
    return well;
}

static bool write_at(group_file *base, const void *bytes, size_t offset, size_t count) {
    shared_file *file = (shared_file *)base;
    world *all = file->all;
    (void)pthread_mutex_lock(&all->lock);
    const bool well = write_waiting(all) && (put_off(file, bytes, offset, count) ||
                                             move_bytes(file, (char *)bytes, offset, count, true));
    (void)pthread_mutex_unlock(&all->lock);
    return well;
}

bool files_settle(world *all) {
    bool well = write_waiting(all);
    for (shared_file *file = all->files; file != NULL; file = file->next) {
        if (file->is_written) {
            well = check(file, close_handle(file)) && well;
        }
    }
    return well;
}

static void close_file(group_file *base) {
    shared_file *file = (shared_file *)base;
    shared_file **link = &file->all->files;
    while (*link != file) {
        link = &(*link)->next;
    }
    *link = file->next;
    if (file->all->waiting.file == file) {
        file->all->waiting.file = NULL;
    }
    (void)close_handle(file); /* what matters was settled at a meeting */
    (file->is_removed_at_close ? temporary_remove : temporary_disown)(
        file->all->report->temporaries, &file->temporary);
    free(file);
}

static shared_file *add_file(world *all, const char *path, const char *name) {
    shared_file *file = malloc(sizeof *file);
    if (file == NULL) {
        (void)report_no_memory(all->report);
        return NULL;
    }
    *file = (shared_file){
        {read_at, write_at, close_file}, all, all->files, .handle = MPI_FILE_NULL, .alias = -1};
    (void)snprintf(file->path, sizeof file->path, "%s", path); /* the system has taken it */
    (void)snprintf(file->name, sizeof file->name, "%s", name);
    all->files = file;
    return file;
}

static bool hand_over(shared_file *file, bool well, group_file **opened) {
    if (well) {
        *opened = &file->base;
    } else if (file != NULL) {
        close_file(&file->base);
    }
    return well;
}

static bool open_input(group *base, const char *path, group_file **opened) {
    world *all = (world *)base;
    struct stat status;
    if (stat(path, &status) != 0) {
        return report_errno(all->report, path);
    }
    if (!S_ISREG(status.st_mode)) {
        return report_fail(all->report, "%s: the input of fftk-mpi must be a regular file", path);
    }
    shared_file *file = add_file(all, path, path);
    return hand_over(file, file != NULL && group_meet(base, (size_t)status.st_size, NULL), opened);
}

/* A file that a rank cannot reach fails here, before any work is done. */
static bool learn_path(shared_file *file) {
    group *base = &file->all->base;
    file->is_written = true;
    if (!group_meet(base, 0, NULL)) {
        return false;
    }
    MPI_Bcast(file->path, sizeof file->path, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (!group_leads(base)) {
        temporary_adopt(file->all->report->temporaries, file->path, &file->temporary);
    }
    return access(file->path, R_OK | W_OK) == 0 ||
           report_fail(file->all->report, "%s: rank %zu cannot reach its directory: %s", file->name,
                       base->rank, strerror(errno));
}

static bool open_draft(group *base, const char *path, const char *name, group_file **opened) {
    shared_file *file = add_file((world *)base, path, name);
    return hand_over(file, file != NULL && learn_path(file), opened);
}

static bool create_scratch(shared_file *file, size_t bytes) {
    report *problems = file->all->report;
    descriptor made = {temporary_create(problems->temporaries, file->all->base.directory,
                                        PRIVATE_MODE, &file->temporary),
                       file->name, problems};
    file->is_removed_at_close = true;
    memcpy(file->path, file->temporary.path, sizeof file->path);
    const bool created = (made.number >= 0 && ftruncate(made.number, (off_t)bytes) == 0)
                             ? descriptor_check_room(&made, bytes)
                             : report_errno(problems, file->name);
    descriptor_discard(&made);
    return created;
}

static bool open_scratch(group *base, size_t bytes, group_file **opened) {
    char name[REPORT_LINE_BYTES];
    (void)snprintf(name, sizeof name, "temporary file in %s", base->directory);
    shared_file *file = add_file((world *)base, "", name);
    return hand_over(file,
                     file != NULL && (!group_leads(base) || create_scratch(file, bytes)) &&
                         learn_path(file),
                     opened);
}

void files_install(group *functions) {
    functions->open_input = open_input;
    functions->open_draft = open_draft;
    functions->open_scratch = open_scratch;
}
