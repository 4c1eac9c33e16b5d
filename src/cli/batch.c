#include "cli/batch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/team.h"
#include "cli/console.h"
#include "cli/memory_pool.h"
#include "data/files/overwrite.h"
#include "formats/catalog.h"
#include "formats/compressed/compressed.h"
#include "formats/open.h"
#include "ops/inputs.h"
#include "ops/outputs.h"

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
    size_t bytes;
    bool is_nested; /* its output lies in a folder below --out-dir */
} batch_file;

typedef struct {
    const job_plan *model;
    const char *directory;
    batch_file *files;
    size_t count;
    overwrite overwrites; /* of all the outputs */
    unsigned workers;
    memory_pool memory;
    atomic_size_t finished;
    atomic_bool any_failed, any_differs;
} batch;

static const char *output_extension(const invocation *call, const extension_text *usual) {
    if (call_output_options(call)->json) {
        return "json";
    }
    /* An IQ type's name, as the extension, lets the file be read again without options. */
    stored_type named;
    const char *to = call_output_options(call)->to;
    const bool is_iq = to != NULL && format_implied_type(to, &named.type, &named.bytes);
    return is_iq ? to : usual->text;
}

/* DIR/STEM.EXT, for the caller to free. The folders between a named one and the file stay. */
static char *output_path(const char *directory, const char *input, size_t folder_length,
                         const char *extension) {
    const char *slash = strrchr(input, '/');
    const char *name = slash == NULL ? input : slash + 1;
    const size_t inner = compressed_inner_length(name);
    size_t dot = inner;
    while (dot > 0 && name[--dot] != '.') {
    }
    const char *kept = folder_length > 0 ? input + folder_length : name;
    const size_t stem = (size_t)(name - kept) + (dot > 0 ? dot : inner > 0 ? inner : strlen(name));
    const char *joint = directory[strlen(directory) - 1] == '/' ? "" : "/";
    const size_t bytes = strlen(directory) + stem + strlen(extension) + sizeof "/.";
    char *path = malloc(bytes);
    if (path != NULL) {
        (void)snprintf(path, bytes, "%s%s%.*s.%s", directory, joint, (int)stem, kept, extension);
    }
    return path;
}

/* A path that names no file passes. */
static bool check_named_file(const batch *job, const char *path) {
    struct stat status;
    bool is_replaced = false;
    return stat(path, &status) != 0 ||
           overwrite_admit(&job->overwrites, path, &status, &is_replaced);
}

/* Only its reader knows where a pair's other file is. A fault of the input waits for its job. */
static bool check_input(const batch *job, const char *path, read_request request) {
    const file_format *format =
        request.format != NULL ? format_from_name(request.format) : format_from_extension(path);
    if (format_is_written(format, FAMILY_PAIR)) {
        report unheard = {.temporaries = job->model->limits.report->temporaries};
        arena lasting = {NULL};
        resources limits = job->model->limits;
        limits.report = &unheard;
        limits.arena = &lasting;
        limits.overwrites = &job->overwrites;
        (void)file_open(path, &request, &limits, NULL);
        arena_release(&lasting);
    }
    return !atomic_load(&job->overwrites.report->failed) && check_named_file(job, path);
}

/* The files that a link's operands and options name. */
static bool check_link(const batch *job, const invocation *call) {
    bool well = true;
    for (size_t i = 0; well && i < call->input_count; i++) {
        well = path_is_standard(call->inputs[i]) ||
               check_input(job, call->inputs[i],
                           call_request(call, call == job->model->links ? 0 : i));
    }
    const char *path = NULL;
    for (size_t i = 0; well && option_input_at(call->values, i, &path) != NULL; i++) {
        well = check_input(job, path, call_side_request(call));
    }
    return well;
}

/* Before any job runs, since one's output may be what another has yet to read. */
static bool check_inputs_survive(const batch *job) {
    bool well = true;
    for (size_t i = 0; well && job->overwrites.count > 0 && i < job->model->count; i++) {
        well = check_link(job, &job->model->links[i]);
    }
    return well;
}

static int by_output(const void *left, const void *right) {
    return strcmp(((const batch_file *)left)->output, ((const batch_file *)right)->output);
}

/* Leaves the files in the order of their outputs. */
static bool check_collisions(batch_file *files, size_t count, report *problems) {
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
    const invocation *model = job_last(job->model);
    const extension_text usual = format_extension(model->format);
    for (size_t i = 0; i < job->count; i++) {
        struct stat status;
        const size_t *lengths = job->model->links->folder_lengths;
        const size_t folder_length = lengths != NULL ? lengths[i] : 0;
        job->files[i].is_nested =
            folder_length > 0 && strchr(inputs[i] + folder_length, '/') != NULL;
        job->files[i].input = inputs[i];
        job->files[i].bytes = stat(inputs[i], &status) == 0 ? (size_t)status.st_size : 0;
        job->files[i].output =
            output_path(job->directory, inputs[i], folder_length, output_extension(model, &usual));
        if (job->files[i].output == NULL) {
            return report_no_memory(model->limits.report);
        }
        if (!overwrite_add(&job->overwrites, job->files[i].output, model->format)) {
            return false;
        }
    }
    overwrite_sort(&job->overwrites);
    return check_inputs_survive(job) &&
           check_collisions(job->files, job->count, model->limits.report);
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

static bool make_parent(const char *path, report *problems) {
    char *parent = strndup(path, (size_t)(strrchr(path, '/') - path));
    const bool well =
        parent != NULL ? make_directory(parent, problems) : report_no_memory(problems);
    free(parent);
    return well;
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
    overwrite guard = job->overwrites;
    guard.report = &problems;
    resources limits = job->model->limits;
    limits.threads = threads_for(job, &running.memory);
    limits.report = &problems;
    limits.overwrites = &guard;
    bool differs = false;
    if ((file->is_nested && !make_parent(file->output, &problems)) ||
        !job_run(job->model, file->input, file->output, &limits, &differs)) {
        console_error(file->input, problems.cause);
        atomic_store(&job->any_failed, true);
    }
    if (differs) {
        atomic_store(&job->any_differs, true);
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

bool batch_run(const job_plan *model, const char *directory, bool *differs) {
    const char *const *inputs = model->links->inputs;
    const size_t count = model->links->input_count;
    const size_t pool_bytes = size_max(model->limits.memory, LEAST_POOL_BYTES);
    batch job = {
        .model = model,
        .directory = directory,
        .files = calloc(count, sizeof *job.files),
        .count = count,
        .overwrites = {.report = model->limits.report,
                       .result = "an output",
                       .option = "--out-dir",
                       .files = calloc(count, MOST_OUTPUT_FILES * sizeof(overwritten_file))},
        .workers = (unsigned)size_min(most_files_at_once(model->limits.threads, pool_bytes), count),
        .memory = MEMORY_POOL(pool_bytes),
    };
    if (job.files == NULL || job.overwrites.files == NULL) {
        free(job.files);
        free(job.overwrites.files);
        return report_no_memory(model->limits.report);
    }
    const bool ready = list_files(&job, inputs) && make_directory(directory, model->limits.report);
    if (ready) {
        team_run(job.workers, count, run_file, &job);
    }
    for (size_t i = 0; i < count; i++) {
        free(job.files[i].output);
    }
    free(job.files);
    free(job.overwrites.files);
    memory_pool_destroy(&job.memory);
    *differs = atomic_load(&job.any_differs);
    return ready && !model->links->has_bad_input && !atomic_load(&job.any_failed);
}
