/* A MATLAB file of version 5, with one array and its rate. */
#include <string.h>

#include "base/checked.h"
#include "formats/arrays/members.h"
#include "formats/optional.h"
#include "formats/science/matlab.h"

enum { LONGEST_NAME = 63, MOST_BYTES = INT32_MAX - 1024 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define TOO_LARGE "%s: a MATLAB file holds 2 GiB at most; write .nc or .npy"

static bool holds(dtype type) {
    return matlab_types[type.part].class_number != 0 &&
           (!type.is_complex || dtype_kind(type) == KIND_FLOAT);
}

static bool fits(const layout *tensor, dtype type) {
    bool does = size_mul(layout_elements(tensor), dtype_size(type)) <= MOST_BYTES;
    for (size_t i = 0; i < tensor->rank; i++) {
        does = does && tensor->shape[i] <= MOST_BYTES;
    }
    return does;
}

bool matlab_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    const char *variable = member_name_to_write(plan->request.values);
    if (strspn(variable, LETTERS) == 0 || strlen(variable) > LONGEST_NAME ||
        variable[strspn(variable, LETTERS "0123456789_")] != '\0') {
        return report_fail(problems,
                           "--name: a MATLAB variable's name is a letter, and then up to %d "
                           "letters, digits and underscores",
                           LONGEST_NAME - 1);
    }
    return sink_plan_choose_type(name, delivered->type, holds, problems, plan) &&
           sink_plan_refuse_pairs(name, delivered->type, problems, plan) &&
           (!layout_is_known(delivered) || fits(delivered, plan->written) ||
            report_fail(problems, TOO_LARGE, name));
}

#ifdef WITHOUT_MATIO

bool matlab_create(const writer *model, writer **opened) {
    (void)opened;
    return optional_load(LIBRARY_MATIO, NULL, NULL, output_name(model->output),
                         model->limits->report);
}

#else

#include <matio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "formats/science/isolated.h"
#include "formats/science/staged.h"

#define MATIO_FUNCTIONS(X) X(Mat_Close) X(Mat_CreateVer) X(Mat_VarCreate) X(Mat_VarWrite)

typedef struct {
    MATIO_FUNCTIONS(LOADED_POINTER)
} matio_library;

#define SYMBOL(name) LOADED_SYMBOL(matio_library, name)
static const loaded_symbol symbols[] = {MATIO_FUNCTIONS(SYMBOL){NULL, 0}};

/* MATLAB keeps the real parts, and then the imaginary ones. They go after the elements. */
static bool split_parts(const writer *self, size_t bytes) {
    const descriptor file = {ISOLATED_FILE, "TMPDIR", self->limits->report};
    const size_t size = dtype_size(self->layout.type) / 2;
    char *pairs = arena_allocate(self->limits, 2, COPY_BYTES);
    bool well = pairs != NULL;
    for (size_t done = 0, step = 0; well && done < bytes; done += step) {
        char *parts = pairs + COPY_BYTES;
        step = size_min(bytes - done, COPY_BYTES);
        well = descriptor_read_at(&file, pairs, done, step);
        for (size_t k = 0; well && k < 2; k++) {
            for (size_t i = 0; i < step / 2; i += size) {
                memcpy(parts + i, pairs + 2 * i + k * size, size);
            }
            well = descriptor_write_at(&file, parts, bytes + (k * bytes + done) / 2, step / 2);
        }
    }
    return well;
}

static bool put(const matio_library *matio, mat_t *file, const char *name, layout tensor,
                void *data) {
    /* MATLAB has two axes at least, and a vector is a row. */
    if (tensor.rank < 2) {
        tensor = (layout){tensor.type, ORDER_F, 2, {1, layout_elements(&tensor)}};
    }
    const matlab_type type = matlab_types[tensor.type.part];
    matvar_t *variable = matio->Mat_VarCreate(
        name, (enum matio_classes)type.class_number, (enum matio_types)type.type_number,
        (int)tensor.rank, tensor.shape, data,
        MAT_F_DONT_COPY_DATA | (tensor.type.is_complex ? MAT_F_COMPLEX : 0) |
            (tensor.type.part == SCALAR_BOOL ? MAT_F_LOGICAL : 0));
    return variable != NULL && matio->Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE) == 0;
}

static bool make_file(const writer *self, const void *library, const char *path) {
    const matio_library *matio = library;
    const layout *tensor = &self->layout;
    const size_t bytes = layout_bytes(tensor);
    const bool is_complex = tensor->type.is_complex;
    if (!fits(tensor, tensor->type)) {
        return report_fail(self->limits->report, TOO_LARGE, output_name(self->output));
    }
    if (is_complex && !split_parts(self, bytes)) {
        return false;
    }
    char *map = mmap(NULL, 2 * bytes + 1, PROT_READ, MAP_SHARED, ISOLATED_FILE, 0);
    /* The usual header tells the time, and the same job must give the same bytes. */
    mat_t *file =
        map == MAP_FAILED
            ? NULL
            : matio->Mat_CreateVer(path, "MATLAB 5.0 MAT-file, written by fftk", MAT_FT_MAT5);
    if (file == NULL) {
        return false;
    }
    mat_complex_split_t parts = {map + bytes, map + bytes + bytes / 2};
    const char *name = member_name_to_write(self->request->values);
    const axis_label *last = &self->labels->axes[size_max(tensor->rank, 1) - 1];
    double rate =
        axis_is_time(last) && last->values == NULL && strcmp(name, "fs") != 0 ? axis_rate(last) : 0;
    struct stat status;
    /* matio does not notice a full disk. */
    return put(matio, file, name, *tensor, is_complex ? (void *)&parts : map) &&
           (rate == 0 || put(matio, file, "fs", (layout){.type.part = SCALAR_FLOAT64}, &rate)) &&
           matio->Mat_Close(file) == 0 && stat(path, &status) == 0 &&
           (size_t)status.st_size > bytes + 128;
}

bool matlab_create(const writer *model, writer **opened) {
    matio_library *matio = arena_allocate(model->limits, 1, sizeof *matio);
    return matio != NULL &&
           optional_load(LIBRARY_MATIO, symbols, matio, output_name(model->output),
                         model->limits->report) &&
           staged_writer_open(model, make_file, matio, opened);
}

#endif
