#include "data/files/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 1000, PRIVATE_MODE = 0600 };

sigset_t signals_hold(temporary_list *list) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if (list != NULL) {
        list->holds++;
        if (list->is_ending) {
            list->holds--;
            for (;;) {
                (void)pause(); /* the handler is about to end the process */
            }
        }
    }
    return before;
}

void signals_release(temporary_list *list, const sigset_t *before) {
    if (list != NULL) {
        list->holds--;
    }
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

void temporary_remove_all(temporary_list *list) {
    list->is_ending = true;
    while (list->holds > 0) {
        (void)poll(NULL, 0, 1);
    }
    for (const temporary_name *name = list->first; name != NULL; name = name->next) {
        (void)unlink(name->path);
    }
}

static void remember(temporary_list *list, temporary_name *name) {
    if (list != NULL) {
        (void)pthread_mutex_lock(&list->lock);
        name->next = list->first;
        list->first = name;
        (void)pthread_mutex_unlock(&list->lock);
    }
}

static void forget(temporary_list *list, temporary_name *name) {
    if (list != NULL) {
        (void)pthread_mutex_lock(&list->lock);
        temporary_name **link = &list->first;
        while (*link != name) {
            link = &(*link)->next;
        }
        *link = name->next;
        (void)pthread_mutex_unlock(&list->lock);
    }
    name->path[0] = '\0';
}

typedef struct {
    char text[32];
} proc_path;

static proc_path path_of_descriptor(int number) {
    proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", number);
    return path;
}

bool temporary_link_as(int number, const char *path) {
    const proc_path self = path_of_descriptor(number);
    return linkat(AT_FDCWD, self.text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static int open_nameless(const char *directory, unsigned mode) {
#ifdef O_TMPFILE
    return open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, (mode_t)mode);
#else
    (void)directory;
    (void)mode;
    return -1;
#endif
}

int temporary_create_linkable(const char *directory, unsigned mode) {
    const int number = open_nameless(directory, mode);
    const proc_path self = path_of_descriptor(number);
    if (number >= 0 && access(self.text, F_OK) != 0) {
        (void)close(number);
        return -1;
    }
    return number;
}

/* Gives an unused name to the file `number` or, if that is negative, to a new file of that mode. */
static int take_unused_name(const char *directory, int number, unsigned mode, char *path) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    for (long attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (snprintf(path, PATH_MAX, "%s/.fftk-%ld-%ld", directory, (long)getpid(),
                     now.tv_nsec + attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            break;
        }
        const int named = number < 0
                              ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, (mode_t)mode)
                          : temporary_link_as(number, path) ? number
                                                            : -1;
        if (named >= 0 || errno != EEXIST) {
            return named;
        }
    }
    return -1;
}

static int take_name(temporary_list *list, const char *directory, int number, unsigned mode,
                     temporary_name *name) {
    const sigset_t before = signals_hold(list);
    const int named = take_unused_name(directory, number, mode, name->path);
    const int cause = errno;
    if (named >= 0) {
        remember(list, name);
    } else {
        name->path[0] = '\0';
    }
    signals_release(list, &before);
    errno = cause;
    return named;
}

int temporary_create(temporary_list *list, const char *directory, unsigned mode,
                     temporary_name *name) {
    return take_name(list, directory, -1, mode, name);
}

bool temporary_link(temporary_list *list, const char *directory, int number, temporary_name *name) {
    return take_name(list, directory, number, 0, name) >= 0;
}

int temporary_create_nameless(temporary_list *list, const char *directory) {
    int number = open_nameless(directory, PRIVATE_MODE);
    if (number < 0) {
        temporary_name name;
        number = temporary_create(list, directory, PRIVATE_MODE, &name);
        temporary_remove(list, &name);
    }
    return number;
}

bool temporary_rename(temporary_list *list, temporary_name *name, const char *path) {
    const sigset_t before = signals_hold(list);
    const bool renamed = rename(name->path, path) == 0;
    const int cause = errno;
    if (renamed) {
        forget(list, name);
    }
    signals_release(list, &before);
    errno = cause;
    return renamed;
}

void temporary_adopt(temporary_list *list, const char *path, temporary_name *name) {
    const sigset_t before = signals_hold(list);
    (void)snprintf(name->path, sizeof name->path, "%s", path);
    remember(list, name);
    signals_release(list, &before);
}

void temporary_disown(temporary_list *list, temporary_name *name) {
    if (name->path[0] != '\0') {
        const sigset_t before = signals_hold(list);
        forget(list, name);
        signals_release(list, &before);
    }
}

void temporary_remove(temporary_list *list, temporary_name *name) {
    if (name->path[0] != '\0') {
        const sigset_t before = signals_hold(list);
        (void)unlink(name->path);
        forget(list, name);
        signals_release(list, &before);
    }
}
