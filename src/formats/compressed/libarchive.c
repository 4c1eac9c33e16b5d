/* xz, Zstandard and bzip2, through libarchive. */
#include "formats/catalog.h"
#include "formats/compressed/compressed.h"
#include "formats/optional.h"

#ifdef WITHOUT_ARCHIVE

bool libarchive_start(input_file *input, const file_format *compression, const char *program) {
    (void)compression;
    (void)program;
    return optional_load(LIBRARY_ARCHIVE, NULL, NULL, input->file.name, input->file.report);
}

#else

#include <archive.h>

/* clang-format off */
#define ARCHIVE_FUNCTIONS(X) \
    X(error_string) X(filter_bytes) X(filter_code) X(read_data_block) X(read_free) X(read_new) \
    X(read_next_header) X(read_open) X(read_support_filter_bzip2) X(read_support_filter_xz) \
    X(read_support_filter_zstd) X(read_support_format_raw)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define MEMBER(name) __typeof__(archive_##name) *name;
    ARCHIVE_FUNCTIONS(MEMBER)
} archive_library;

#define SYMBOL(name) {"archive_" #name, offsetof(archive_library, name)},
static const loaded_symbol symbols[] = {ARCHIVE_FUNCTIONS(SYMBOL){NULL, 0}};

typedef struct {
    decompressor base;
    archive_library library;
    int (*support_filter)(struct archive *);
} archive_reader;

static la_ssize_t serve(struct archive *archive, void *context, const void **bytes) {
    (void)archive;
    decompressor *self = context;
    size_t got = 0;
    *bytes = self->in;
    return decompressor_take(self, &got) ? (la_ssize_t)got : -1;
}

static bool open_archive(archive_reader *self, struct archive *archive) {
    const archive_library *library = &self->library;
    /* A warning means that it would run another program. */
    if (self->support_filter(archive) != ARCHIVE_OK) {
        return input_fail(&self->base.base.source,
                          "this system's libarchive lacks %s; use '%s -dc FILE | fftk ...'",
                          self->base.program, self->base.program);
    }
    /* The raw format also passes on the bytes that no filter has recognised. */
    struct archive_entry *entry = NULL;
    return (library->read_support_format_raw(archive) == ARCHIVE_OK &&
            library->read_open(archive, &self->base, NULL, serve, NULL) == ARCHIVE_OK &&
            library->filter_code(archive, 0) != ARCHIVE_FILTER_NONE &&
            library->read_next_header(archive, &entry) == ARCHIVE_OK) ||
           decompressor_fail(&self->base, library->error_string(archive));
}

static bool copy_blocks(archive_reader *self, struct archive *archive) {
    const archive_library *library = &self->library;
    const void *bytes = NULL;
    size_t count = 0;
    la_int64_t offset = 0;
    int status = ARCHIVE_OK;
    while ((status = library->read_data_block(archive, &bytes, &count, &offset)) == ARCHIVE_OK) {
        if (!decompressor_give(&self->base, bytes, count)) {
            return false;
        }
    }
    if (status != ARCHIVE_EOF) {
        return decompressor_fail(&self->base, library->error_string(archive));
    }
    /* To libarchive, a later member whose start is damaged is the end. */
    return decompressor_take(&self->base, &count) &&
           (library->filter_bytes(archive, -1) == (la_int64_t)self->base.taken ||
            decompressor_fail(&self->base, "other bytes follow it"));
}

static bool decompress(feed *base) {
    archive_reader *self = (archive_reader *)base;
    struct archive *archive = self->library.read_new();
    if (archive == NULL) {
        return report_no_memory(base->source.file.report);
    }
    const bool well = open_archive(self, archive) && copy_blocks(self, archive);
    (void)self->library.read_free(archive);
    return well;
}

bool libarchive_start(input_file *input, const file_format *compression, const char *program) {
    archive_reader *self = feed_create(input, sizeof *self);
    if (self == NULL || !optional_load(LIBRARY_ARCHIVE, symbols, &self->library, input->file.name,
                                       input->file.report)) {
        return false;
    }
    self->base.program = program;
    self->support_filter = compression == &xz_format     ? self->library.read_support_filter_xz
                           : compression == &zstd_format ? self->library.read_support_filter_zstd
                                                         : self->library.read_support_filter_bzip2;
    return feed_start(&self->base.base, decompress);
}

#endif
