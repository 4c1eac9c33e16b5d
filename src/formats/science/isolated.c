#include "formats/science/isolated.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/checked.h"

enum {
    CHILD_SOCKET = 3,
    MAPPED_BYTES = ISOLATED_SHARED_BYTES + REPORT_LINE_BYTES,
    MOST_DESCRIPTORS = 4096,
    LEAST_SECONDS = 3,
    BYTES_A_SECOND = 1 << 17, /* of a file, which may unpack to a thousand times as many */
    STACK_BYTES = 8 << 20,
    SPARE_BYTES = 128 << 20,
    MOST_GROWTH = 1 << 14, /* from bytes that are deflated to doubles, and a copy of those */
    DATA_FIELD = 6,
};

/* A task that computes for so long without a word is taken to loop, and dies of SIGPROF. */
static void restart_clock(const isolated *self) {
    const struct itimerval limit = {.it_value.tv_sec =
                                        (time_t)(LEAST_SECONDS + self->bytes / BYTES_A_SECOND)};
    (void)setitimer(ITIMER_PROF, &limit, NULL);
}

/* What the process starts with, which a cap on its data counts too. Where the system does not tell,
 * it is at most the job's memory and its threads' stacks. */
static size_t inherited_bytes(const resources *limits) {
    char line[128] = "";
    const int file = open("/proc/self/statm", O_RDONLY);
    if (file < 0 || read(file, line, sizeof line - 1) <= 0) {
        return size_add(limits->memory, size_mul(limits->threads, STACK_BYTES));
    }
    char *field = line;
    size_t pages = 0;
    for (int i = 0; i < DATA_FIELD; i++) {
        pages = strtoul(field, &field, 10);
    }
    return size_mul(pages, (size_t)sysconf(_SC_PAGESIZE));
}

/* A sanitizer cannot run under a cap. */
static void cap_memory(const isolated *self) {
    const size_t needed =
        size_min(size_mul(self->bytes, MOST_GROWTH), size_mul(self->limits->memory, 2));
    const size_t bytes = size_add(inherited_bytes(self->limits), size_add(needed, SPARE_BYTES));
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    (void)bytes;
#else
    (void)setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes}); /* a lower cap stays */
#endif
}

static bool keep_only(int file, int socket) {
    const int own_file = fcntl(file, F_DUPFD, CHILD_SOCKET + 1);
    const int own_socket = fcntl(socket, F_DUPFD, CHILD_SOCKET + 1);
    const int nowhere = open("/dev/null", O_WRONLY);
    if (dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0 ||
        dup2(own_file, ISOLATED_FILE) < 0 || dup2(own_socket, CHILD_SOCKET) < 0) {
        return false;
    }
    /* Another job learns of its own task's end only once nobody holds that one's socket. */
    for (int number = CHILD_SOCKET + 1; number < MOST_DESCRIPTORS; number++) {
        (void)close(number);
    }
    return true;
}

static _Noreturn void run_child(isolated *self, int file, isolated_task *task, void *context) {
    report *problems = self->limits->report;
    /* The job's handlers would remove its temporary files. */
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 &&
            (action.sa_handler != SIG_IGN || number == SIGPROF)) {
            (void)signal(number, SIG_DFL);
        }
    }
    sigset_t none;
    (void)sigemptyset(&none);
    (void)pthread_sigmask(SIG_SETMASK, &none, NULL);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    cap_memory(self);
    restart_clock(self);
    *problems = (report){0};
    const bool is_ready = keep_only(file, self->socket) || report_errno(problems, self->name);
    self->socket = CHILD_SOCKET;
    if (!is_ready || !task(self, context)) {
        memcpy(self->cause, problems->cause, REPORT_LINE_BYTES - 1);
    }
    _exit(0);
}

void isolated_give_up(void) {
    _exit(1);
}

bool isolated_start(isolated *self, int file, isolated_task *task, void *context) {
    report *problems = self->limits->report;
    int ends[2];
    void *map = mmap(NULL, MAPPED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED) {
        return report_no_memory(problems);
    }
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        report_record_errno(problems, self->name);
        (void)munmap(map, MAPPED_BYTES);
        return false;
    }
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    self->shared = map;
    self->cause = (char *)map + ISOLATED_SHARED_BYTES;
    self->child = fork();
    self->socket = ends[self->child == 0];
    if (self->child == 0) {
        (void)close(ends[0]);
        run_child(self, file, task, context);
    }
    const bool started = self->child > 0 || report_errno(problems, self->name);
    (void)close(ends[1]);
    return started;
}

static bool copy_input(input_file *input, const descriptor *copy, size_t *size) {
    char *block = malloc(COPY_BYTES);
    bool well = block != NULL || report_no_memory(copy->report);
    for (size_t got = 1; well && got > 0; *size += got) {
        well =
            input_read(input, block, *size, COPY_BYTES, &got) && descriptor_write(copy, block, got);
    }
    free(block);
    return well;
}

/* libhdf5 resolves a path, so it cannot open a file that has no name. */
static bool move_to_named_file(input_file *input, temporary_name *name) {
    report *problems = input->file.report;
    const char *directory = spool_directory();
    char title[REPORT_LINE_BYTES];
    (void)snprintf(title, sizeof title, "temporary file in %s (TMPDIR)", directory);
    descriptor copy = {temporary_create(problems->temporaries, directory, 0600, name), title,
                       problems};
    size_t size = 0;
    if (!(copy.number >= 0 ? copy_input(input, &copy, &size) : report_errno(problems, title))) {
        descriptor_discard(&copy);
        return false;
    }
    const input_file moved = {.file = {copy.number, input->file.name, problems},
                              .limits = input->limits,
                              .is_seekable = true,
                              .is_replaced = input->is_replaced,
                              .size = size};
    input_close(input);
    *input = moved;
    return true;
}

static bool can_be_opened_again(const input_file *input) {
    struct stat status;
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", input->file.number);
    return input->is_seekable && input->copy == NULL && input->base == 0 &&
           fstat(input->file.number, &status) == 0 && status.st_nlink > 0 &&
           access(path, R_OK) == 0;
}

bool isolated_start_reading(isolated *self, input_file *input, isolated_path *path,
                            isolated_task *task, void *context) {
    temporary_name name = {.path = ""};
    bool well = can_be_opened_again(input) || move_to_named_file(input, &name);
    memcpy(path->path, name.path, sizeof path->path);
    if (*name.path == '\0') {
        (void)snprintf(path->path, sizeof path->path, "/dev/fd/%d", ISOLATED_FILE);
    }
    self->limits = input->limits;
    self->name = input->file.name;
    self->bytes = input->size;
    well = well && isolated_start(self, input->file.number, task, context);
    char first = 0;
    while (well && recv(self->socket, &first, 1, MSG_PEEK) < 0 && errno == EINTR) {
    }
    temporary_remove(input->file.report->temporaries, &name);
    return well;
}

bool isolated_shut_in(void) {
    return setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0;
}

static bool tell_of_end(const isolated *self) {
    return *self->cause != '\0'
               ? report_fail(self->limits->report, "%.*s", REPORT_LINE_BYTES - 1, self->cause)
               : report_fail(self->limits->report, "%s: %s", self->name, self->crash);
}

bool isolated_send(const isolated *self, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t step =
            send(self->socket, (const char *)bytes + done, count - done, MSG_NOSIGNAL);
        if (step < 0 && errno != EINTR) {
            return tell_of_end(self);
        }
        done += step > 0 ? (size_t)step : 0;
    }
    if (self->child == 0) {
        restart_clock(self);
    }
    return true;
}

bool isolated_receive(const isolated *self, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t step = recv(self->socket, (char *)bytes + done, count - done, 0);
        if (step == 0 || (step < 0 && errno != EINTR)) {
            return tell_of_end(self);
        }
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

void isolated_stop(isolated *self) {
    if (self->shared == NULL) {
        return;
    }
    (void)close(self->socket);
    if (self->child > 0) {
        (void)kill(self->child, SIGKILL);
        while (waitpid(self->child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    (void)munmap(self->shared, MAPPED_BYTES);
    self->shared = NULL;
}
