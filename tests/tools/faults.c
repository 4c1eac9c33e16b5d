/* Linked into faulty-fftk, where the linker's --wrap sends fftk's own calls here first. The
 * environment says what goes wrong:
 *
 *   FAIL_ALLOCATION=N  the Nth allocation fails
 *   FAIL_THREADS=1     no thread starts
 *   FAIL_WRITE=N       the disk is full from the Nth write on
 *   NO_TMPFILE=1       the file system cannot make a file without a name
 *   NO_LINKS=1         it can, but cannot give it one
 *   MOUNTED=1          the output is a mount, which nothing can be renamed over
 *   SIGNAL_AT_WRITE=N  the process gets SIGTERM at the Nth write
 *   SHRINK=FILE        that file loses its second half once it is first read
 *
 * Each fault makes the file that FAULT_MARK names one byte long, which shows a test that it was
 * reached. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static atomic_long allocations, writes;
static atomic_bool has_shrunk;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text == NULL ? 0 : strtol(text, NULL, 10);
}

static bool strike(bool is_due, int error) {
    const char *mark = getenv("FAULT_MARK");
    if (is_due) {
        if (mark != NULL &&
            (close(open(mark, O_WRONLY | O_CREAT, 0666)) != 0 || truncate(mark, 1) != 0)) {
            abort();
        }
        errno = error;
    }
    return is_due;
}

static bool allocation_fails(void) {
    return strike(atomic_fetch_add(&allocations, 1) + 1 == setting("FAIL_ALLOCATION"), ENOMEM);
}

static bool thread_fails(void) {
    return strike(setting("FAIL_THREADS") != 0, EAGAIN);
}

static bool write_fails(void) {
    const long first = setting("FAIL_WRITE");
    const long count = atomic_fetch_add(&writes, 1) + 1;
    if (strike(count == setting("SIGNAL_AT_WRITE"), 0)) {
        (void)kill(getpid(), SIGTERM);
    }
    return strike(first != 0 && count >= first, ENOSPC);
}

static bool link_fails(void) {
    return strike(setting("NO_LINKS") != 0, EPERM);
}

static bool rename_fails(void) {
    return strike(setting("MOUNTED") != 0, EBUSY);
}

/* Always false: the read goes on, and meets the file's new end. */
static bool shrink_input(void) {
    const char *path = getenv("SHRINK");
    struct stat status;
    if (path != NULL && !atomic_exchange(&has_shrunk, true) && stat(path, &status) == 0) {
        strike(truncate(path, status.st_size / 2) == 0, 0);
    }
    return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names */
#define WRAP(type, name, parameters, arguments, fails, failure)                                    \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails() ? (failure) : __real_##name arguments;                                      \
    }

/* clang-format off */
WRAP(void *, malloc, (size_t n), (n), allocation_fails, NULL)
WRAP(void *, calloc, (size_t n, size_t size), (n, size), allocation_fails, NULL)
WRAP(void *, realloc, (void *old, size_t n), (old, n), allocation_fails, NULL)
WRAP(void *, aligned_alloc, (size_t step, size_t n), (step, n), allocation_fails, NULL)
WRAP(int, posix_memalign, (void **to, size_t step, size_t n), (to, step, n), allocation_fails,
     ENOMEM)
WRAP(char *, strdup, (const char *text), (text), allocation_fails, NULL)
WRAP(int, pthread_create, (pthread_t *id, const pthread_attr_t *how, void *(*run)(void *), void *on),
     (id, how, run, on), thread_fails, EAGAIN)
WRAP(ssize_t, write, (int file, const void *from, size_t n), (file, from, n), write_fails, -1)
WRAP(ssize_t, pwrite, (int file, const void *from, size_t n, off_t at), (file, from, n, at),
     write_fails, -1)
WRAP(ssize_t, pread, (int file, void *to, size_t n, off_t at), (file, to, n, at), shrink_input, -1)
WRAP(int, linkat, (int in, const char *from, int into, const char *to, int flags),
     (in, from, into, to, flags), link_fails, -1)
WRAP(int, rename, (const char *from, const char *to), (from, to), rename_fails, -1)
/* clang-format on */

int __real_open(const char *path, int flags, ...);
int __wrap_open(const char *path, int flags, ...);
int __wrap_open(const char *path, int flags, ...) {
    const bool is_nameless = (flags & O_DIRECTORY) != 0 && (flags & O_RDWR) != 0; /* O_TMPFILE */
    va_list arguments;
    va_start(arguments, flags);
    const unsigned mode = is_nameless || (flags & O_CREAT) != 0 ? va_arg(arguments, unsigned) : 0;
    va_end(arguments);
    return strike(is_nameless && setting("NO_TMPFILE") != 0, EOPNOTSUPP)
               ? -1
               : __real_open(path, flags, mode);
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
