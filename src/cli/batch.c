#include "cli/batch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/checked.h"
#include "base/team.h"
#include "cli/console.h"
#include "cli/memory_pool.h"
#include "cli/prepare.h"

enum {
    LEAST_POOL_BYTES = 8 << 20, /* whatever the budget: the program itself is as large */
    LEAST_FILE_BYTES = 1 << 20, /* for the small buffers that a job does not count */
    BYTES_PER_INPUT_BYTE = 4,   /* a guess, until the job says what it needs */
    DESCRIPTORS_PER_FILE = 12,  /* the input, the output and spools */
    RESERVED_DESCRIPTORS = 16,
};

typedef struct {
    const char *input;
    char *output;
    dev_t device; /* of the input; both 0 if it is missing */
    ino_t inode;
    size_t bytes;
} batch_file;

typedef struct {
    const invocation *model;
    batch_file *files;
    size_t count;
    unsigned workers;
    memory_pool memory;
    atomic_size_t finished;
    atomic_bool any_failed;
} batch;

static const char *output_extension(const invocation *call, const extension_text *usual) {
    if (call->options->json) {
        return "json";
    }
    /* An IQ type's name, as the extension, lets the file be read again without options. */
    stored_type named;
    const char *to = call->options->to;
    const bool is_iq = to != NULL && format_implied_type(to, &named.type, &named.bytes);
    return is_iq ? to : usual->text;
}

/* DIR/STEM.EXT, for the caller to free. */
static char *output_path(const char *directory, const char *input, const char *extension) {
    const char *slash = strrchr(input, '/');
    const char *name = slash == NULL ? input : slash + 1;
    const char *dot = strrchr(name, '.');
    const size_t stem = dot == NULL || dot == name ? strlen(name) : (size_t)(dot - name);
    const char *joint = directory[strlen(directory) - 1] == '/' ? "" : "/";
    const size_t bytes = strlen(directory) + stem + strlen(extension) + sizeof "/.";
    char *path = malloc(bytes);
    if (path != NULL) {
        (void)snprintf(path, bytes, "%s%s%.*s.%s", directory, joint, (int)stem, name, extension);
    }
    return path;
}

static batch_file identify(const char *path) {
    struct stat status;
    batch_file file = {.input = path};
    file.bytes = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    /* Either name of a pair stands for both files. */
    const file_format format = format_from_extension(path);
    char *description =
        format_is_written(format, FAMILY_PAIR) ? pair_path(path, format, PAIR_DESCRIPTION) : NULL;
    if ((description != NULL && stat(description, &status) == 0) || stat(path, &status) == 0) {
        file.device = status.st_dev;
        file.inode = status.st_ino;
    }
    free(description);
    return file;
}

static int by_identity(const void *left, const void *right) {
    const batch_file *a = left;
    const batch_file *b = right;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int by_output(const void *left, const void *right) {
    return strcmp(((const batch_file *)left)->output, ((const batch_file *)right)->output);
}

/* Leaves the files in the order of their outputs. */
static bool check_collisions(batch_file *files, size_t count, report *problems) {
    qsort(files, count, sizeof *files, by_identity);
    for (size_t i = 0; i < count; i++) {
        const batch_file target = identify(files[i].output);
        const batch_file *hit = bsearch(&target, files, count, sizeof *files, by_identity);
        if (target.inode != 0 && hit != NULL) {
            return report_fail(problems,
                               "%s: an output would replace this input; choose another "
                               "--out-dir",
                               hit->input);
        }
    }
    qsort(files, count, sizeof *files, by_output);
    for (size_t i = 1; i < count; i++) {
        if (by_output(&files[i - 1], &files[i]) == 0) {
            return report_fail(problems, "%s and %s have one stem, so both would be written to %s",
                               files[i - 1].input, files[i].input, files[i].output);
        }
    }
    return true;
}

static bool list_files(batch *job, const char *const *inputs) {
    const invocation *model = job->model;
    const extension_text usual = format_extension(model->format);
    for (size_t i = 0; i < job->count; i++) {
        job->files[i] = identify(inputs[i]);
        job->files[i].output =
            output_path(model->options->out_dir, inputs[i], output_extension(model, &usual));
        if (job->files[i].output == NULL) {
            return report_no_memory(model->limits.report);
        }
    }
    return check_collisions(job->files, job->count, model->limits.report);
}

/* As mkdir -p does. */
static bool make_directory(const char *directory, report *problems) {
    char *path = strdup(directory);
    if (path == NULL) {
        return report_no_memory(problems);
    }
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0777); /* a failure shows at the last step */
    }
    free(path);
    struct stat status;
    if ((mkdir(directory, 0777) != 0 && errno != EEXIST) || stat(directory, &status) != 0) {
        return report_errno(problems, directory);
    }
    return S_ISDIR(status.st_mode) ||
           report_fail(problems, "%s: --out-dir needs a directory, and this is a file", directory);
}

typedef struct {
    const char *input;
    memory_portion memory;
} running_file;

static void warn_of_file(void *context, const char *line) {
    const running_file *running = context;
    console_warn((void *)running->input, line);
}

static void reserve_for_file(void *context, size_t bytes) {
    running_file *running = context;
    memory_pool_grow(&running->memory, bytes);
}

/* A file that takes much of the memory runs beside few others, so it gets as much of the threads.
 */
static unsigned threads_for(const batch *job, const memory_portion *portion) {
    const unsigned threads = job->model->limits.threads;
    const double part = (double)portion->taken / (double)job->memory.total;
    return (unsigned)size_max(threads / job->workers, (size_t)(part * threads));
}

static void run_file(void *context, size_t index, unsigned worker) {
    (void)worker;
    batch *job = context;
    const batch_file *file = &job->files[index];
    const size_t guess =
        size_max(size_mul(file->bytes, BYTES_PER_INPUT_BYTE), job->memory.total / job->workers);
    running_file running = {file->input, memory_pool_join(&job->memory, guess)};
    report problems = {.warn = warn_of_file,
                       .reserve = reserve_for_file,
                       .context = &running,
                       .temporaries = job->model->limits.report->temporaries};
    invocation call = *job->model;
    call.inputs[0] = file->input;
    call.all_inputs = &file->input;
    call.input_count = 1;
    call.output = file->output;
    call.limits.threads = threads_for(job, &running.memory);
    call.limits.report = &problems;
    if (!invocation_guard_inputs(&call) || !call.command->run(&call)) {
        console_error(file->input, problems.cause);
        atomic_store(&job->any_failed, true);
    }
    memory_pool_leave(&running.memory);
    console_progress(NULL, atomic_fetch_add(&job->finished, 1) + 1, job->count);
}

static unsigned most_files_at_once(unsigned threads, size_t pool_bytes) {
    size_t most = size_min(threads, pool_bytes / LEAST_FILE_BYTES);
    struct rlimit open_files;
    if (getrlimit(RLIMIT_NOFILE, &open_files) == 0) {
        const size_t allowed = size_max(open_files.rlim_cur, RESERVED_DESCRIPTORS);
        most = size_min(most, (allowed - RESERVED_DESCRIPTORS) / DESCRIPTORS_PER_FILE);
    }
    return (unsigned)size_max(most, 1);
}

/* glibc lets each thread keep tens of MiB that it has freed, which the next file could not use. */
static void limit_idle_memory(size_t bytes_each) {
#ifdef __GLIBC__
    enum { USUAL_BYTES = 64 << 20, KEPT_BYTES = 1 << 20 };
    if (bytes_each < USUAL_BYTES) {
        (void)mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
        (void)mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    }
#else
    (void)bytes_each;
#endif
}

bool batch_run(const invocation *model, const char *const *inputs, size_t count) {
    const size_t pool_bytes = size_max(model->limits.memory, LEAST_POOL_BYTES);
    batch job = {
        .model = model,
        .files = calloc(count, sizeof *job.files),
        .count = count,
        .workers = (unsigned)size_min(most_files_at_once(model->limits.threads, pool_bytes), count),
        .memory = MEMORY_POOL(pool_bytes),
    };
    if (job.files == NULL) {
        return report_no_memory(model->limits.report);
    }
    const bool ready =
        list_files(&job, inputs) && make_directory(model->options->out_dir, model->limits.report);
    if (ready) {
        limit_idle_memory(pool_bytes / job.workers);
        team_run(job.workers, count, run_file, &job);
    }
    for (size_t i = 0; i < count; i++) {
        free(job.files[i].output);
    }
    free(job.files);
    memory_pool_destroy(&job.memory);
    return ready && !atomic_load(&job.any_failed);
}
