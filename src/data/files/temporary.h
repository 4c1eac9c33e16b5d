/* Files that must not outlive the process. */
#ifndef DATA_FILES_TEMPORARY_H
#define DATA_FILES_TEMPORARY_H

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct temporary_name temporary_name;
struct temporary_name {
    temporary_name *next;
    char path[PATH_MAX]; /* empty while no file has the name */
};

/* The names that a signal's handler has to remove. A program has one such list, and hands it down
 * in its reports. The functions below take NULL for a program that has none. */
typedef struct temporary_list {
    pthread_mutex_t lock; /* between threads that change the list; the handler does not take it */
    temporary_name *first;
    atomic_uint holds;
    atomic_bool is_ending;
} temporary_list;

/* Between these two calls no signal ends the process, whichever thread receives it. Holds do not
 * nest, and must not allocate: the handler may have stopped a thread inside malloc. */
sigset_t signals_hold(temporary_list *list);
void signals_release(temporary_list *list, const sigset_t *before);

/* For the handler of a fatal signal. No thread gets a hold after this. */
void temporary_remove_all(temporary_list *list);

/* The next three leave errno set on failure. The two that make a file give its descriptor, open for
 * reading and writing, or a negative number. */
int temporary_create(temporary_list *list, const char *directory, unsigned mode,
                     temporary_name *name);
int temporary_create_nameless(temporary_list *list, const char *directory);

/* Gives a name to a file from temporary_create_linkable. */
bool temporary_link(temporary_list *list, const char *directory, int number, temporary_name *name);

/* A file that has no name and can be given one. Negative where the system has no such files. */
int temporary_create_linkable(const char *directory, unsigned mode);
bool temporary_link_as(int number, const char *path);

/* Replaces the file at `path`. A failure keeps the temporary name, and leaves errno set. */
bool temporary_rename(temporary_list *list, temporary_name *name, const char *path);

/* Puts on the list a file that another process has made, and takes it off without removing it. */
void temporary_adopt(temporary_list *list, const char *path, temporary_name *name);
void temporary_disown(temporary_list *list, temporary_name *name);

/* Does nothing if no file has the name. */
void temporary_remove(temporary_list *list, temporary_name *name);

#endif
