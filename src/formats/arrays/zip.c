#include "formats/arrays/zip.h"

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/optional.h"

enum { MOST_READ = 1 << 30 };

/* clang-format off */
#define ZIP_FUNCTIONS(X) \
    X(discard) X(error_fini) X(error_init) X(error_strerror) X(fclose) X(file_strerror) \
    X(fopen_index) X(fread) X(get_name) X(get_num_entries) X(name_locate) X(open_from_source) \
    X(source_free) X(source_function_create) X(source_seek_compute_offset) X(stat_index) \
    X(stat_init) X(strerror)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define MEMBER(name) __typeof__(zip_##name) *name;
    ZIP_FUNCTIONS(MEMBER)
} zip_library;

#define SYMBOL(name) {"zip_" #name, offsetof(zip_library, name)},
static const loaded_symbol symbols[] = {ZIP_FUNCTIONS(SYMBOL){NULL, 0}};

struct zip_reader {
    unpacker base;
    zip_library zip;
    input_file input;
    size_t position;
    zip_t *archive;
    zip_file_t *member;
};

static zip_int64_t describe_input(const zip_reader *self, zip_stat_t *status) {
    self->zip.stat_init(status);
    status->size = self->input.size;
    status->valid |= ZIP_STAT_SIZE;
    return sizeof *status;
}

/* How libzip reads the input. */
static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    zip_reader *self = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_OPEN:
        self->position = 0;
        return 0;
    case ZIP_SOURCE_READ: {
        size_t got = 0;
        const bool well = input_read(&self->input, data, self->position, length, &got);
        self->position += got;
        return well ? (zip_int64_t)got : -1;
    }
    case ZIP_SOURCE_SEEK: {
        const zip_int64_t place = self->zip.source_seek_compute_offset(
            self->position, self->input.size, data, length, NULL);
        self->position = place < 0 ? self->position : (size_t)place;
        return place < 0 ? -1 : 0;
    }
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)self->position;
    case ZIP_SOURCE_STAT:
        return describe_input(self, data);
    case ZIP_SOURCE_ERROR: {
        const int codes[] = {ZIP_ER_INCONS, 0};
        memcpy(data, codes, sizeof codes);
        return sizeof codes;
    }
    default:
        return 0;
    }
}

/* libzip checks the CRC when it is asked for more than there is, as the reader of .npy does. */
bool zip_reader_read(zip_reader *self, void *bytes, size_t count, size_t *got) {
    zip_int64_t step = 1;
    for (*got = 0; step > 0 && *got<count; *got += step> 0 ? (size_t)step : 0) {
        step =
            self->zip.fread(self->member, (char *)bytes + *got, size_min(count - *got, MOST_READ));
    }
    return step >= 0 || input_fail(&self->input, "its zip archive is damaged: %s",
                                   self->zip.file_strerror(self->member));
}

static bool read_member(unpacker *base, void *bytes, size_t count, size_t *got) {
    return zip_reader_read((zip_reader *)base, bytes, count, got);
}

static void close_member(zip_reader *self) {
    if (self->member != NULL) {
        (void)self->zip.fclose(self->member);
        self->member = NULL;
    }
}

static void close_archive(unpacker *base) {
    zip_reader *self = (zip_reader *)base;
    close_member(self);
    if (self->archive != NULL) {
        self->zip.discard(self->archive);
    }
    input_close(&self->input);
    free(self);
}

static bool open_archive(zip_reader *self) {
    const zip_library *zip = &self->zip;
    zip_error_t error;
    zip->error_init(&error);
    zip_source_t *bytes = zip->source_function_create(serve, self, &error);
    self->archive = bytes == NULL ? NULL : zip->open_from_source(bytes, ZIP_RDONLY, &error);
    if (self->archive == NULL) {
        zip->source_free(bytes);
        input_record(&self->input, "its zip archive is cut short or damaged: %s",
                     zip->error_strerror(&error));
    }
    zip->error_fini(&error);
    return self->archive != NULL;
}

zip_reader *zip_reader_open(input_file *input) {
    if (!input_settle(input)) {
        return NULL;
    }
    zip_reader *self = calloc(1, sizeof *self);
    if (self == NULL) {
        (void)report_no_memory(input->file.report);
        return NULL;
    }
    self->base = (unpacker){read_member, close_archive};
    input_unpack(input, &self->base, &self->input);
    return optional_load(LIBRARY_ZIP, symbols, &self->zip, input->file.name, input->file.report) &&
                   open_archive(self)
               ? self
               : NULL;
}

const input_file *zip_reader_file(const zip_reader *self) {
    return &self->input;
}

size_t zip_reader_count(const zip_reader *self) {
    return (size_t)self->zip.get_num_entries(self->archive, 0);
}

const char *zip_reader_name(const zip_reader *self, size_t index) {
    return self->zip.get_name(self->archive, index, 0);
}

size_t zip_reader_find(const zip_reader *self, const char *name) {
    const zip_int64_t index = self->zip.name_locate(self->archive, name, ZIP_FL_NOCASE);
    return index < 0 ? SIZE_MAX : (size_t)index;
}

bool zip_reader_select(zip_reader *self, size_t index, size_t *most) {
    close_member(self);
    zip_stat_t status;
    if (self->zip.stat_index(self->archive, index, 0, &status) == 0) {
        self->member = self->zip.fopen_index(self->archive, index, 0);
    }
    if (self->member == NULL) {
        return input_fail(&self->input, "its zip archive cannot be read: %s",
                          self->zip.strerror(self->archive));
    }
    const size_t ratio = status.comp_method == ZIP_CM_STORE     ? 1
                         : status.comp_method == ZIP_CM_DEFLATE ? MOST_DEFLATION
                                                                : SIZE_MAX;
    *most = size_min(status.size, size_mul(self->input.size, ratio));
    return true;
}
