/* .npz: a zip archive of .npy files. One of them is unpacked as it is read. */
#include "formats/arrays/members.h"
#include "formats/catalog.h"
#include "formats/optional.h"

#ifdef WITHOUT_ZIP

static bool open_npz(opened_file *from) {
    return optional_load(LIBRARY_ZIP, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <stdlib.h>
#include <string.h>
#include <zip.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/npy.h"

enum { MOST_READ = 1 << 30 };

/* clang-format off */
#define ZIP_FUNCTIONS(X) \
    X(discard) X(error_fini) X(error_init) X(error_strerror) X(fclose) X(file_strerror) \
    X(fopen_index) X(fread) X(get_name) X(get_num_entries) X(open_from_source) X(source_free) \
    X(source_function_create) X(source_seek_compute_offset) X(stat_index) X(stat_init) X(strerror)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define MEMBER(name) __typeof__(zip_##name) *name;
    ZIP_FUNCTIONS(MEMBER)
} zip_library;

#define SYMBOL(name) {"zip_" #name, offsetof(zip_library, name)},
static const loaded_symbol symbols[] = {ZIP_FUNCTIONS(SYMBOL){NULL, 0}};

typedef struct {
    unpacker base;
    zip_library zip;
    input_file input;
    size_t position;
    zip_t *archive;
    zip_file_t *member;
} npz_reader;

static zip_int64_t describe_input(const npz_reader *self, zip_stat_t *status) {
    self->zip.stat_init(status);
    status->size = self->input.size;
    status->valid |= ZIP_STAT_SIZE;
    return sizeof *status;
}

/* How libzip reads the input. */
static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command) {
    npz_reader *self = context;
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
static bool read_member(unpacker *base, void *bytes, size_t count, size_t *got) {
    const npz_reader *self = (npz_reader *)base;
    zip_int64_t step = 1;
    for (*got = 0; step > 0 && *got<count; *got += step> 0 ? (size_t)step : 0) {
        step =
            self->zip.fread(self->member, (char *)bytes + *got, size_min(count - *got, MOST_READ));
    }
    return step >= 0 || input_fail(&self->input, "the .npz archive is damaged: %s",
                                   self->zip.file_strerror(self->member));
}

static void close_archive(unpacker *base) {
    npz_reader *self = (npz_reader *)base;
    if (self->member != NULL) {
        (void)self->zip.fclose(self->member);
    }
    if (self->archive != NULL) {
        self->zip.discard(self->archive);
    }
    input_close(&self->input);
    free(self);
}

static bool open_archive(npz_reader *self) {
    const zip_library *zip = &self->zip;
    zip_error_t error;
    zip->error_init(&error);
    zip_source_t *bytes = zip->source_function_create(serve, self, &error);
    self->archive = bytes == NULL ? NULL : zip->open_from_source(bytes, ZIP_RDONLY, &error);
    if (self->archive == NULL) {
        zip->source_free(bytes);
        input_record(&self->input, "the .npz or zip archive is cut short or damaged: %s",
                     zip->error_strerror(&error));
    }
    zip->error_fini(&error);
    return self->archive != NULL;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool is_array(const char *name) {
    static const char finder_notes[] = "__MACOSX/";
    return ends_with(name, ".npy") && strncmp(name, finder_notes, strlen(finder_notes)) != 0;
}

/* Other programs' files are zip archives too, and a member's name tells which. */
static const char *refusal_for(const char *name, const char *otherwise) {
    if (strncmp(name, "xl/", strlen("xl/")) == 0 || strcmp(name, "content.xml") == 0) {
        return excel_format.refusal;
    }
    return ends_with(name, "/data.pkl") ? pickle_format.refusal : otherwise;
}

static bool pick_member(const npz_reader *self, const opened_file *from, size_t *index) {
    const size_t count = (size_t)self->zip.get_num_entries(self->archive, 0);
    const char **names = (const char **)calloc(count + 1, sizeof *names);
    if (names == NULL) {
        return report_no_memory(from->limits->report);
    }
    const char *refusal = "the zip archive holds no .npy file; take one file out of it, as with "
                          "'unzip -p FILE NAME | fftk ...'";
    bool has_array = false;
    for (size_t i = 0; i < count; i++) {
        const char *name = self->zip.get_name(self->archive, i, 0);
        if (name != NULL) {
            names[i] = is_array(name) ? name : NULL;
            has_array = has_array || names[i] != NULL;
            refusal = refusal_for(name, refusal);
        }
    }
    const bool picked = has_array || count == 0 ? member_pick(from, names, count, ".npy", index)
                                                : input_fail(&from->input, "%s", refusal);
    if (picked && count > 1) {
        input_leave_out(&self->input, "its other members");
    }
    free((void *)names);
    return picked;
}

/* *most is all that the member could unpack to, whatever it claims. */
static bool open_member(npz_reader *self, size_t index, size_t *most) {
    zip_stat_t status;
    if (self->zip.stat_index(self->archive, index, 0, &status) == 0) {
        self->member = self->zip.fopen_index(self->archive, index, 0);
    }
    if (self->member == NULL) {
        return input_fail(&self->input, "the .npz archive cannot be read: %s",
                          self->zip.strerror(self->archive));
    }
    const size_t ratio = status.comp_method == ZIP_CM_STORE     ? 1
                         : status.comp_method == ZIP_CM_DEFLATE ? MOST_DEFLATION
                                                                : SIZE_MAX;
    *most = size_min(status.size, size_mul(self->input.size, ratio));
    return true;
}

static bool open_npz(opened_file *from) {
    if (!input_settle(&from->input)) {
        return false;
    }
    npz_reader *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(from->limits->report);
    }
    self->base = (unpacker){read_member, close_archive};
    input_unpack(&from->input, &self->base, &self->input);
    size_t index = 0;
    size_t most = 0;
    if (!optional_load(LIBRARY_ZIP, symbols, &self->zip, from->tensor->name,
                       from->limits->report) ||
        !open_archive(self) || !pick_member(self, from, &index) ||
        !open_member(self, index, &most) || !npy_open(from)) {
        return false;
    }
    const layout *tensor = &from->tensor->layout;
    return ((const file_reader *)from->tensor->state)->offset + layout_bytes(tensor) <= most ||
           input_fail(&from->input, "the data is cut short: the archive cannot hold %s of shape %s",
                      dtype_name(tensor->type), layout_shape_text(tensor).text);
}

#endif

const file_format npz_format = {
    .name = "npz",
    .extensions = "npz",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    SIGNATURES(BYTES("PK\3\4"), BYTES("PK\5\6")),
    .reading = {&member_option_set, NULL},
    .open = open_npz,
};
