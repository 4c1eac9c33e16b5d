#include "formats/open.h"

#include <stdlib.h>

#include "base/arena.h"
#include "data/views/selection.h"
#include "formats/arrays/members.h"
#include "formats/arrays/raw.h"
#include "formats/catalog.h"
#include "formats/compressed/compressed.h"
#include "formats/science/variable.h"

/* What the options and the name say, before any byte is read. */
static bool named_format(const char *path, const read_request *request, report *problems,
                         const file_format **format) {
    if (request->format == NULL) {
        const file_format *named =
            raw_may_be_text(path, request) ? &no_format : format_from_extension(path);
        *format = raw_is_asked_for(request) && named != &hex_format ? &raw_format : named;
        return true;
    }
    *format = format_from_name(request->format);
    return (*format)->open != NULL ||
           report_fail(
               problems,
               "--from %s: it takes %s, or an extension such as mp3, or an IQ type such as cu8",
               request->format, formats_read().text);
}

static bool refuse_empty(opened_file *from) {
    char byte = 0;
    size_t got = 0;
    return raw_is_empty(from->request) || (input_peek(&from->input, &byte, 0, 1, &got) &&
                                           (got > 0 || input_fail(&from->input, "it is empty")));
}

/* x.csv.gz is taken as x.csv would be. */
static bool drop_compressed_extension(opened_file *from, bool *had_one) {
    const size_t length = from->path == NULL ? 0 : compressed_inner_length(from->path);
    *had_one = from->path != NULL && from->path[length] != '\0';
    return !*had_one ||
           (from->path = arena_text(from->limits, "%.*s", (int)length, from->path)) != NULL;
}

static bool open_bytes(opened_file *from, const char *path, bool is_named_compressed) {
    return input_open(&from->input, path, from->limits) &&
           (raw_is_empty(from->request) ||
            compressed_unwrap(from, from->tensor->origin.format, is_named_compressed)) &&
           refuse_empty(from);
}

static bool open_format(opened_file *from) {
    stream_origin *origin = &from->tensor->origin;
    const read_request *request = from->request;
    report *problems = from->limits->report;
    const char *path = from->path;
    bool is_named_compressed = false;
    if (!drop_compressed_extension(from, &is_named_compressed) ||
        !named_format(from->path, request, problems, &origin->format) ||
        (origin->format != &raw_format && origin->format != &hex_format &&
         !raw_refuse_options(from))) {
        return false;
    }
    const file_format *row = origin->format;
    const bool is_told = request->format != NULL || row->trusts_extension;
    const bool is_named_text = request->format == NULL && format_is_text(origin->format);
    if (row->opens_its_files && is_named_compressed) {
        return input_fail(&from->input, "%s is a pair of files, which must be unpacked first",
                          row->name);
    }
    if (!row->opens_its_files &&
        (!open_bytes(from, path, is_named_compressed) ||
         (!is_told && !format_recognise(&from->input, &origin->format)) ||
         (is_named_text && !format_recognise_refused(&from->input, &origin->format)))) {
        return false;
    }
    if (request->describe_raw != NULL && !is_told && !is_named_text &&
        origin->format == &text_format && !format_recognise_raw(&from->input, &origin->format)) {
        return false;
    }
    row = origin->format;
    origin->format_name = row->name;
    if (row->refusal != NULL) {
        return input_fail(&from->input, "%s", row->refusal);
    }
    if (from->limits->group != NULL && !(row->is_shared && from->input.is_seekable)) {
        return input_fail(&from->input,
                          "fftk-mpi reads only .npy and raw files; convert it with fftk cast");
    }
    if (member_asked_for(request) != NULL && request->role == ROLE_FIRST && request->is_alone &&
        !row->has_members) {
        return input_fail(&from->input, "--member applies to %s, and this is %s",
                          formats_with_members().text, row->name);
    }
    from->form.has_no_shape = !row->has_shape;
    return row->open(from);
}

static bool reach_checksum(stream *self) {
    opened_file *from = *(opened_file **)self->state;
    char byte = 0;
    size_t got = 0;
    return !from->has_final_checksum || input_read(&from->input, &byte, SIZE_MAX, 1, &got);
}

static void close_input(void *state) {
    input_close(&(*(opened_file **)state)->input);
}

static void free_data_path(void *file) {
    free(((opened_file *)file)->data_path);
}

/* The innermost stream has no elements. It closes the input, after the readers that wrap it. */
static opened_file *start_file(const char *path, const read_request *request,
                               const resources *limits) {
    static const stream_methods methods = {.finish = reach_checksum, .release = close_input};
    const char *name = path_is_standard(path) ? "standard input" : path;
    opened_file *from = arena_allocate(limits, 1, sizeof *from);
    read_request *own = arena_copy(limits, request, sizeof *request);
    if (from == NULL || own == NULL || !arena_defer(limits, free_data_path, from)) {
        return NULL;
    }
    *from = (opened_file){.request = own,
                          .limits = limits,
                          .path = path,
                          .input = {.file = {-1, name, limits->report}, .limits = limits},
                          .tensor = stream_create(name, limits)};
    opened_file **kept = from->tensor == NULL ? NULL
                                              : (opened_file **)stream_wrap(from->tensor, &methods,
                                                                            sizeof(opened_file *));
    if (kept == NULL) {
        return NULL;
    }
    *kept = from;
    return from;
}

stream *file_open(const char *path, const read_request *request, const resources *limits,
                  size_t *time_axis) {
    opened_file *from = start_file(path, request, limits);
    if (from == NULL) {
        return NULL;
    }
    stream *tensor = from->tensor;
    const bool opened = open_format(from);
    tensor->origin.type = tensor->layout.type;
    tensor->origin.order = tensor->layout.order;
    if (!opened || !selection_apply(tensor, &from->request->select, &from->form, time_axis) ||
        (from->form.marks_missing && !variable_fill_gaps(from))) {
        stream_close(tensor);
        return NULL;
    }
    return tensor;
}
