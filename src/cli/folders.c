#include "cli/folders.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "formats/catalog.h"
#include "formats/compressed/compressed.h"

typedef struct {
    invocation *call;
    struct stat out_dir, output; /* zeros where there is none */
    const char **paths;
    size_t *folder_lengths;
    size_t count, room;
} listing;

static bool add_path(listing *all, const char *path, size_t folder_length) {
    const resources *limits = &all->call->limits;
    if (all->count == all->room) {
        all->room = 2 * all->room + 16;
        const char **paths = (const char **)arena_allocate(limits, all->room, sizeof *paths);
        size_t *lengths = arena_allocate(limits, all->room, sizeof *lengths);
        if (paths == NULL || lengths == NULL) {
            return false;
        }
        for (size_t i = 0; i < all->count; i++) {
            paths[i] = all->paths[i];
            lengths[i] = all->folder_lengths[i];
        }
        all->paths = paths;
        all->folder_lengths = lengths;
    }
    all->folder_lengths[all->count] = folder_length;
    all->paths[all->count++] = path;
    return path != NULL;
}

/* Of a pair of files, only that of the elements counts. */
static bool has_known_format(const char *name) {
    char inner[NAME_MAX + 1];
    (void)snprintf(inner, sizeof inner, "%.*s", (int)compressed_inner_length(name), name);
    const file_format *format = format_from_extension(inner);
    return format->open != NULL &&
           ((format->family & FAMILY_PAIR) == 0 ||
            strcasecmp(path_extension(inner), format_extension(format).text) == 0);
}

static bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_ino == other->st_ino && one->st_dev == other->st_dev;
}

static bool visit(listing *all, FTS *walk, FTSENT *entry, size_t folder_length) {
    invocation *call = all->call;
    switch (entry->fts_info) {
    case FTS_D:
        if (entry->fts_level > 0 && is_same_file(entry->fts_statp, &all->out_dir)) {
            (void)fts_set(walk, entry, FTS_SKIP); /* it fails only for an unknown request */
        }
        return true;
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        call->front->complain(entry->fts_path, strerror(entry->fts_errno));
        call->has_bad_input = true;
        return true;
    case FTS_F:
    case FTS_SLNONE:
        return !has_known_format(entry->fts_name) || is_same_file(entry->fts_statp, &all->output) ||
               add_path(all, arena_text(&call->limits, "%s", entry->fts_path), folder_length);
    default: /* a device, a pipe, or a link back to a folder above */
        return true;
    }
}

static int by_path(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool add_folder(listing *all, const char *folder) {
    report *problems = all->call->limits.report;
    const size_t first = all->count;
    const size_t length = strlen(folder);
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (walk == NULL) {
        return report_errno(problems, folder);
    }
    bool well = true;
    for (FTSENT *entry = NULL; well && (errno = 0, entry = fts_read(walk)) != NULL;) {
        well = visit(all, walk, entry, length + (folder[length - 1] != '/'));
    }
    well = well && (errno == 0 || report_errno(problems, folder));
    (void)fts_close(walk); /* nothing was written */
    if (!well || all->count == first) {
        return report_fail(problems, "%s: the folder holds no file of a known format", folder);
    }
    qsort((void *)(all->paths + first), all->count - first, sizeof *all->paths, by_path);
    return true;
}

bool folders_expand(invocation *call, const char *out_dir) {
    listing all = {.call = call};
    if (out_dir != NULL) {
        (void)stat(out_dir, &all.out_dir); /* one that is yet to be made holds nothing */
    }
    (void)fstat(STDOUT_FILENO, &all.output);
    bool has_folder = false;
    for (size_t i = 0; i < call->input_count; i++) {
        const char *path = call->inputs[i];
        struct stat status;
        const bool is_folder =
            !path_is_standard(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
        has_folder = has_folder || is_folder;
        if (!(is_folder ? add_folder(&all, path) : add_path(&all, path != NULL ? path : "-", 0))) {
            return false;
        }
    }
    if (has_folder) {
        call->inputs = all.paths;
        call->input_count = all.count;
        call->folder_lengths = all.folder_lengths;
    }
    return true;
}
