/* MATLAB's files. matio reads versions 4 to 7, and version 7.3 is HDF5. */
#include "formats/science/matlab.h"

#include <string.h>

#include "data/files/bytes.h"
#include "formats/catalog.h"
#include "formats/optional.h"
#include "formats/science/container.h"
#include "formats/science/hdf5.h"

enum { HEADER_BYTES = 128, VERSION_4_BYTES = 20 };

const matlab_type matlab_types[SCALAR_COUNT] = {
    [SCALAR_FLOAT64] = {6, 9},  [SCALAR_FLOAT32] = {7, 7}, [SCALAR_INT8] = {8, 1},
    [SCALAR_UINT8] = {9, 2},    [SCALAR_INT16] = {10, 3},  [SCALAR_UINT16] = {11, 4},
    [SCALAR_INT32] = {12, 5},   [SCALAR_UINT32] = {13, 6}, [SCALAR_INT64] = {14, 12},
    [SCALAR_UINT64] = {15, 13}, [SCALAR_BOOL] = {9, 2},
};

static size_t load_word(const unsigned char *bytes, bool is_big) {
    const uint32_t word = (uint32_t)load_little(bytes, 4);
    return is_big ? __builtin_bswap32(word) : word;
}

/* Version 4 starts with a matrix: its type in decimal digits, its rows and columns, whether it is
 * complex, and the length of the name that follows. */
static bool is_version_4(const unsigned char *head, size_t got) {
    if (got <= VERSION_4_BYTES) {
        return false;
    }
    const bool is_big = load_word(head, false) > 52;
    const size_t type = load_word(head, is_big) - (is_big ? 1000 : 0);
    const size_t length = load_word(head + 16, is_big);
    const char *name = (const char *)head + VERSION_4_BYTES;
    return type <= 52 && type % 10 <= 2 && load_word(head + 12, is_big) <= 1 && length >= 2 &&
           length <= got - VERSION_4_BYTES && strnlen(name, length) == length - 1 &&
           (*name | 0x20) >= 'a' && (*name | 0x20) <= 'z';
}

#ifdef WITHOUT_MATIO

static bool open_with_matio(opened_file *from, const unsigned char *head, size_t got) {
    (void)head;
    (void)got;
    return optional_load(LIBRARY_MATIO, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <limits.h>
#include <matio.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "tensor/convert.h"

/* clang-format off */
#define MATIO_FUNCTIONS(X) \
    X(Mat_LogInitFunc) X(Mat_Open) X(Mat_VarGetCell) X(Mat_VarGetNumberOfFields) \
    X(Mat_VarGetStructFieldByIndex) X(Mat_VarGetStructFieldnames) X(Mat_VarReadDataAll) \
    X(Mat_VarReadDataLinear) X(Mat_VarReadNextInfo)
/* clang-format on */

typedef struct {
    MATIO_FUNCTIONS(LOADED_POINTER)
} matio_library;

#define SYMBOL(name) LOADED_SYMBOL(matio_library, name)
static const loaded_symbol symbols[] = {MATIO_FUNCTIONS(SYMBOL){NULL, 0}};

enum { TAG_BYTES = 8, DEEPEST = 32 };

/* A variable of the file's top level. matio takes one that is cut short for the end of the file,
 * and checks no checksum, so its extent is found here. */
typedef struct {
    size_t start, end;
    bool is_compressed, is_checked;
} extent;

typedef struct {
    matio_library matio;
    container *out;
    mat_t *file;
    bool is_version_4, is_big;
} matlab_file;

/* What a member's key points to. */
typedef struct {
    matvar_t *variable;
    extent *outer;
    scalar_type part;
} matlab_array;

static bool read_bytes(const matlab_file *self, void *bytes, size_t offset, size_t count) {
    size_t got = 0;
    return input_read(&self->out->from->input, bytes, offset, count, &got) && got == count;
}

static bool find_extent(const matlab_file *self, size_t start, extent *found) {
    unsigned char head[VERSION_4_BYTES];
    if (!read_bytes(self, head, start, self->is_version_4 ? VERSION_4_BYTES : TAG_BYTES)) {
        return false;
    }
    const size_t type = load_word(head, self->is_big);
    size_t bytes = load_word(head + 4, self->is_big);
    if (self->is_version_4) {
        static const size_t sizes[10] = {8, 4, 4, 2, 2, 1};
        bytes = size_mul(size_mul(bytes, load_word(head + 8, self->is_big)),
                         sizes[type / 10 % 10] * (load_word(head + 12, self->is_big) != 0 ? 2 : 1));
        start += VERSION_4_BYTES + load_word(head + 16, self->is_big);
    } else {
        start += TAG_BYTES;
    }
    *found = (extent){start, size_add(start, bytes),
                      !self->is_version_4 && type == MAT_T_COMPRESSED, false};
    return found->end <= self->out->from->input.size;
}

static bool has_good_checksum(const matlab_file *self, const extent *of) {
    unsigned char *block = malloc((size_t)2 * COPY_BYTES);
    z_stream flow = {0};
    int status = block != NULL ? inflateInit(&flow) : Z_MEM_ERROR;
    for (size_t at = of->start; status == Z_OK;) {
        if (flow.avail_in == 0) {
            flow.next_in = block;
            flow.avail_in = (uInt)size_min(of->end - at, COPY_BYTES);
            status = read_bytes(self, block, at, flow.avail_in) ? Z_OK : Z_ERRNO;
            at += flow.avail_in;
        }
        flow.next_out = block + COPY_BYTES;
        flow.avail_out = COPY_BYTES;
        status = status == Z_OK ? inflate(&flow, Z_NO_FLUSH) : status;
    }
    (void)inflateEnd(&flow);
    free(block);
    return status == Z_STREAM_END;
}

/* The elements of a real variable end it, and are in the type of its class unless MATLAB found that
 * a narrower one would do. */
static void find_elements(const matlab_file *self, const extent *outer, member *added) {
    const size_t bytes = layout_bytes(&added->layout);
    const size_t room =
        self->is_version_4 ? bytes : size_add(size_round_up(bytes, TAG_BYTES), TAG_BYTES);
    unsigned char tag[TAG_BYTES];
    if (outer->is_compressed || added->layout.type.is_complex || room > outer->end - outer->start) {
        return;
    }
    if (self->is_version_4 ? room == outer->end - outer->start
                           : read_bytes(self, tag, outer->end - room, TAG_BYTES) &&
                                 load_word(tag, self->is_big) ==
                                     matlab_types[added->layout.type.part].type_number &&
                                 load_word(tag + 4, self->is_big) == bytes) {
        added->offset = outer->end - room + (self->is_version_4 ? 0 : TAG_BYTES);
        added->bytes = self->is_big ? BYTES_BIG : BYTES_LITTLE;
    }
}

static bool add_variable(matlab_file *self, matvar_t *variable, const char *name, extent *outer,
                         size_t depth);

/* They are named as MATLAB reaches them: a.b, a(2).b and c{2}. */
static bool add_parts(matlab_file *self, matvar_t *variable, const member *whole, extent *outer,
                      size_t depth) {
    const matio_library *matio = &self->matio;
    const resources *limits = self->out->from->limits;
    const size_t count = layout_elements(&whole->layout);
    if (count > MOST_ITEMS || depth > DEEPEST) {
        return container_add(self->out, &(member){.name = whole->name,
                                                  .kind = MEMBER_NAME,
                                                  .refusal = "it has too many cells"});
    }
    const bool is_cell = variable->class_type == MAT_C_CELL;
    const size_t fields = is_cell ? 1 : matio->Mat_VarGetNumberOfFields(variable);
    char *const *names = is_cell ? NULL : matio->Mat_VarGetStructFieldnames(variable);
    bool well = container_add(self->out, &(member){.name = whole->name, .kind = MEMBER_GROUP});
    for (size_t i = 0; well && i < count * fields; i++) {
        const char *name = is_cell      ? arena_text(limits, "%s{%zu}", whole->name, i + 1)
                           : count == 1 ? arena_text(limits, "%s.%s", whole->name, names[i])
                                        : arena_text(limits, "%s(%zu).%s", whole->name,
                                                     i / fields + 1, names[i % fields]);
        matvar_t *part =
            is_cell ? matio->Mat_VarGetCell(variable, (int)i)
                    : matio->Mat_VarGetStructFieldByIndex(variable, i % fields, i / fields);
        well = name != NULL && (part == NULL || add_variable(self, part, name, outer, depth + 1));
    }
    return well;
}

static bool add_variable(matlab_file *self, matvar_t *variable, const char *name, extent *outer,
                         size_t depth) {
    member added = {.name = name, .kind = MEMBER_GROUP, .layout.order = ORDER_F};
    if (variable->rank < 1 || variable->dims == NULL) {
        return container_add(self->out, &added);
    }
    if (variable->rank > MAX_RANK) {
        return input_fail(&self->out->from->input, "a variable passes the limit of rank %d",
                          MAX_RANK);
    }
    added.layout.rank = (size_t)variable->rank;
    memcpy(added.layout.shape, variable->dims, added.layout.rank * sizeof(size_t));
    if (variable->class_type == MAT_C_STRUCT || variable->class_type == MAT_C_CELL) {
        return add_parts(self, variable, &added, outer, depth);
    }
    scalar_type part = SCALAR_FLOAT64;
    while (part > SCALAR_BOOL && (matlab_types[part].class_number == 0 ||
                                  matlab_types[part].class_number != variable->class_type)) {
        part--;
    }
    if (variable->class_type == MAT_C_SPARSE) {
        added.kind = MEMBER_NAME;
        added.refusal = SPARSE_REFUSAL;
    } else if (part != SCALAR_BOOL && *name != '\0') {
        const matlab_array array = {variable, outer, part};
        added.kind = MEMBER_ARRAY;
        added.layout.type = (dtype){part, variable->isComplex != 0};
        if (variable->isComplex && dtype_kind(added.layout.type) != KIND_FLOAT) {
            added.layout.type.part = SCALAR_FLOAT64;
        } else if (variable->isLogical && part == SCALAR_UINT8) {
            added.layout.type.part = SCALAR_BOOL;
        }
        added.keys[0] = (uintptr_t)arena_copy(self->out->from->limits, &array, sizeof array);
        if (layout_elements(&added.layout) >
            size_mul(outer->end - outer->start, outer->is_compressed ? MOST_DEFLATION : 1)) {
            return false;
        }
        if (depth == 0) {
            find_elements(self, outer, &added);
        }
    }
    return (added.kind != MEMBER_ARRAY || added.keys[0] != 0) && container_add(self->out, &added);
}

/* Much that goes wrong matio tells only to its log, and then it carries on. */
static void stop_at_error(int level, char *message) { /* NOLINT(readability-non-const-parameter) */
    (void)message;
    if (level <= (MATIO_LOG_LEVEL_CRITICAL)) {
        isolated_give_up();
    }
}

static bool list(container *out) {
    matlab_file *self = out->state;
    self->out = out;
    (void)self->matio.Mat_LogInitFunc("", stop_at_error);
    self->file = self->matio.Mat_Open(out->file.path, MAT_ACC_RDONLY);
    bool well = self->file != NULL && isolated_shut_in();
    for (size_t at = self->is_version_4 ? 0 : HEADER_BYTES; well && at < out->from->input.size;) {
        extent *outer = arena_allocate(out->from->limits, 1, sizeof *outer);
        matvar_t *variable = outer != NULL && find_extent(self, at, outer)
                                 ? self->matio.Mat_VarReadNextInfo(self->file)
                                 : NULL;
        well = variable != NULL &&
               add_variable(self, variable, variable->name != NULL ? variable->name : "", outer, 0);
        at = well ? outer->end : at;
    }
    return well;
}

static void join_parts(const matlab_array *array, dtype type, const mat_complex_split_t *parts,
                       size_t first, size_t count, char *elements) {
    const dtype held = {array->part, false};
    const dtype part = {type.part, false};
    const size_t size = dtype_size(part);
    char block[4096];
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, sizeof block / size);
        for (size_t k = 0; k < 2; k++) {
            const char *from = k == 0 ? parts->Re : parts->Im;
            convert(part, block, held, from + (first + done) * dtype_size(held), step, NULL);
            char *to = elements + (2 * done + k) * size;
            for (size_t i = 0; size == sizeof(float) && i < step; i++) {
                memcpy(to + 2 * i * sizeof(float), block + i * sizeof(float), sizeof(float));
            }
            for (size_t i = 0; size == sizeof(double) && i < step; i++) {
                memcpy(to + 2 * i * sizeof(double), block + i * sizeof(double), sizeof(double));
            }
        }
    }
}

/* matio would inflate a variable from its start for each piece, so that is read whole. */
static bool load(const matlab_file *self, const matlab_array *array, size_t bytes) {
    const opened_file *from = self->out->from;
    extent *outer = array->outer;
    if (array->variable->data != NULL) {
        return true;
    }
    if (!budget_require(from->limits, bytes, "%s: its compressed array", from->tensor->name)) {
        return false;
    }
    outer->is_checked = outer->is_checked || has_good_checksum(self, outer);
    return outer->is_checked && self->matio.Mat_VarReadDataAll(self->file, array->variable) == 0 &&
           array->variable->data != NULL;
}

static bool read_elements(container *out, const member *which, void *elements, size_t first,
                          size_t count) {
    const matlab_file *self = out->state;
    const matlab_array *array =
        (const matlab_array *)which->keys[0]; /* NOLINT(performance-no-int-to-ptr) */
    matvar_t *variable = array->variable;
    const dtype type = which->layout.type;
    const size_t size = dtype_size((dtype){array->part, false});
    if (array->outer->is_compressed) {
        const size_t bytes = size_mul(layout_elements(&which->layout), size);
        if (!load(self, array, size_mul(bytes, type.is_complex ? 2 : 1)) ||
            variable->nbytes != bytes) {
            return false;
        }
        if (type.is_complex) {
            join_parts(array, type, variable->data, first, count, elements);
        } else {
            memcpy(elements, (const char *)variable->data + first * size, count * size);
        }
        return true;
    }
    char *halves = type.is_complex ? calloc(count, 2 * size) : NULL;
    mat_complex_split_t parts = {halves, halves != NULL ? halves + count * size : NULL};
    const bool well =
        (!type.is_complex || halves != NULL) && first + count <= INT_MAX &&
        self->matio.Mat_VarReadDataLinear(self->file, variable, type.is_complex ? &parts : elements,
                                          (int)first, 1, (int)count) == 0;
    if (well && type.is_complex) {
        join_parts(array, type, &parts, 0, count, elements);
    }
    free(halves);
    return well;
}

static bool open_with_matio(opened_file *from, const unsigned char *head, size_t got) {
    static const container_kind kind = {MATLAB_DAMAGE, '.', list, read_elements, NULL};
    matlab_file *self = arena_allocate(from->limits, 1, sizeof *self);
    if (self == NULL || !optional_load(LIBRARY_MATIO, symbols, &self->matio, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    self->is_version_4 = is_version_4(head, got);
    self->is_big = self->is_version_4 ? load_word(head, false) > 52 : head[HEADER_BYTES - 2] == 'M';
    return container_open(from, &kind, self);
}

#endif

static bool open_matlab(opened_file *from) {
    unsigned char head[HEADER_BYTES] = {0};
    size_t got = 0;
    if (!input_peek(&from->input, head, 0, sizeof head, &got)) {
        return false;
    }
    if (is_version_4(head, got)) {
        return open_with_matio(from, head, got);
    }
    const unsigned char *version = head + HEADER_BYTES - 4;
    if (memcmp(version, "\0\2IM", 4) == 0 || memcmp(version, "\2\0MI", 4) == 0) {
        return hdf5_open(from, true);
    }
    return memcmp(version, "\0\1IM", 4) == 0 || memcmp(version, "\1\0MI", 4) == 0
               ? open_with_matio(from, head, got)
               : input_fail(&from->input, MATLAB_DAMAGE);
}

static storage_order column_major(const option_values *values) {
    (void)values;
    return ORDER_F;
}

const file_format matlab_format = {
    .name = "matlab",
    .extensions = "mat",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    .may_lack_signature = true,
    SIGNATURES(BYTES("MATLAB 5.0 M"), BYTES("MATLAB 7.3 M"), BYTES("MATLAB 7.0 M")),
    .recognises = is_version_4,
    .reading = {&member_option_set, NULL},
    .writing = {&array_option_set, NULL},
    .open = open_matlab,
    .plan = matlab_plan,
    .order = column_major,
    .create = matlab_create,
};
