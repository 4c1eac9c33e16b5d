#include "formats/compressed/compressed.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "formats/catalog.h"

/* They are refused only inside one another, since the first layer is taken off before a format is
 * looked for. */
#define COMPRESSION(extensions, ...)                                                               \
    {                                                                                              \
        "", extensions, FAMILY_NONE, SIGNATURES(__VA_ARGS__),                                      \
            .refusal =                                                                             \
                "it is compressed twice; unpack it once, as with 'gzip -dc FILE | fftk ...'"       \
    }

/* Each label is the program that unpacks it. pzstd starts with a frame that is to be skipped. */
const file_format gzip_format = COMPRESSION("gz", LABELLED("\x1f\x8b\x08", "gzip"));
const file_format bzip2_format =
    COMPRESSION("bz2", LABELLED("BZh?1AY&SY", "bzip2"), LABELLED("BZh?\x17rE8P\x90", "bzip2"));
const file_format xz_format = COMPRESSION("xz", LABELLED("\3757zXZ\0", "xz"));
const file_format zstd_format = COMPRESSION("zst zstd", LABELLED("\x28\xb5\x2f\xfd", "zstd"),
                                            LABELLED("P*M\x18\4\0\0\0", "zstd"));

static const file_format *const compressions[] = {&gzip_format, &bzip2_format, &xz_format,
                                                  &zstd_format, NULL};

static bool is_compression(const file_format *format) {
    const file_format *const *at = compressions;
    while (*at != NULL && *at != format) {
        at++;
    }
    return *at != NULL;
}

static bool may_start_compression(const unsigned char *head, size_t got) {
    for (const file_format *const *at = compressions; *at != NULL; at++) {
        for (const signature *start = (*at)->signatures; start->length > 0; start++) {
            size_t same = 0;
            while (same < got && same < start->length &&
                   (start->bytes[same] == '?' || (unsigned char)start->bytes[same] == head[same])) {
                same++;
            }
            if (same == got && got < start->length) {
                return true;
            }
        }
    }
    return false;
}

/* A byte at a time, so that the first samples of a live pipe are not kept waiting. */
static bool peek_signature(input_file *input, unsigned char head[LONGEST_SIGNATURE], size_t *got) {
    *got = 0;
    for (size_t wanted = 1; *got + 1 == wanted && may_start_compression(head, *got); wanted++) {
        if (!input_peek(input, head, 0, wanted, got)) {
            return false;
        }
    }
    return true;
}

size_t compressed_inner_length(const char *path) {
    return strlen(path) -
           (is_compression(format_from_extension(path)) ? strlen(path_extension(path)) + 1 : 0);
}

bool decompressor_take(decompressor *self, size_t *got) {
    const bool well = input_read(&self->base.source, self->in, self->taken, sizeof self->in, got);
    self->taken += *got;
    return well;
}

bool decompressor_give(decompressor *self, const void *bytes, size_t count) {
    const input_file *source = &self->base.source;
    char way_out[64];
    (void)snprintf(way_out, sizeof way_out, "use '%s -dc FILE | fftk ...'", self->program);
    self->given += count;
    return feed_check_growth(source, source->is_seekable ? source->size : self->taken, self->given,
                             way_out) &&
           feed_write(&self->base, bytes, count);
}

bool decompressor_fail(const decompressor *self, const char *cause) {
    return input_fail(&self->base.source, "its %s data is cut short or damaged%s%s", self->program,
                      cause != NULL ? ": " : "", cause != NULL ? cause : "");
}

static bool start_gzip(input_file *input, const char *program) {
    decompressor *self = feed_create(input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    self->program = program;
    return feed_start(&self->base, gzip_decompress);
}

bool compressed_unwrap(opened_file *from, const file_format *format, bool is_named_compressed) {
    input_file *input = &from->input;
    const char *told = from->request->format;
    const bool is_called_raw = told != NULL ? strcasecmp(told, raw_format.name) == 0
                                            : format_from_extension(from->path) == &raw_format;
    if (!is_named_compressed && is_called_raw) {
        return true;
    }
    unsigned char head[LONGEST_SIGNATURE] = {0};
    size_t got = 0;
    if (!peek_signature(input, head, &got)) {
        return false;
    }
    const file_format *found = &no_format;
    const signature *start = format_signature(head, got, &found);
    /* Any bytes pass for raw numbers, so nothing later would show a mistake made here. */
    if (!is_compression(found)) {
        return !is_named_compressed || format != &raw_format ||
               input_fail(input, "it is not compressed as its name says, or its start is damaged; "
                                 "rename it if it is raw numbers");
    }
    bool is_likely = true;
    if (found == &gzip_format && format == &raw_format && !is_named_compressed &&
        !gzip_is_likely(input, &is_likely)) {
        return false;
    }
    if (!is_likely) {
        return true;
    }
    if (from->limits->group != NULL) {
        return input_fail(input, "fftk-mpi reads no compressed files; unpack it with %s -d",
                          start->label);
    }
    input_leave_out(input, "its compression");
    from->has_final_checksum = input->is_seekable;
    return found == &gzip_format ? start_gzip(input, start->label)
                                 : libarchive_start(input, found, start->label);
}
