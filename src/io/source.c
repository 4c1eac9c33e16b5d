#include "io/source.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "base/text.h"
#include "io/format_table.h"
#include "io/source_state.h"
#include "io/views/selection.h"

enum { LOAD_BLOCK_BYTES = 2 << 20 };

/* What the options and the name say, before any byte is read. */
static bool named_format(const char *path, const source_request *request, report *problems,
                         file_format *format) {
    if (request->format == NULL) {
        *format = request->has_type ? FORMAT_RAW : format_from_extension(path);
        return true;
    }
    *format = format_from_name(request->format);
    return format_table[*format].open != NULL ||
           report_fail(problems,
                       "--from %s: it takes npy, raw, text, csv, sigmf, npz, safetensors, cfl, "
                       "png, tiff, jpeg, an audio format "
                       "such as wav or mp3, or an IQ type such as cu8",
                       request->format);
}

static bool refuse_raw_options(const source_request *request, const char *name, report *problems) {
    const char *option = request->has_type           ? "--in-dtype"
                         : request->has_shape        ? "--shape"
                         : request->offset > 0       ? "--offset"
                         : request->interleaved > 0  ? "--interleaved"
                         : request->order == ORDER_F ? "--in-order"
                                                     : NULL;
    return option == NULL || report_fail(problems, "%s: %s describes raw input%s", name, option,
                                         request->has_type ? ", which --from says it is not"
                                                           : ", and needs --in-dtype");
}

static bool refuse_empty(source_file *from) {
    const source_request *request = from->request;
    for (size_t axis = 0; request->has_shape && axis < request->rank; axis++) {
        if (request->shape[axis] == 0) {
            return true;
        }
    }
    char byte = 0;
    size_t got = 0;
    return input_peek(&from->input, &byte, 0, 1, &got) &&
           (got > 0 || input_fail(&from->input, "it is empty"));
}

static bool open_format(source_file *from) {
    source_info *info = &from->info;
    const source_request *request = from->request;
    report *problems = from->limits->report;
    if (!named_format(from->path, request, problems, &info->format) ||
        (info->format != FORMAT_RAW && !refuse_raw_options(request, info->name, problems))) {
        return false;
    }
    const format_row *row = &format_table[info->format];
    const bool is_told = request->format != NULL || row->trusts_extension;
    const bool is_named_text = request->format == NULL && format_is_text(info->format);
    if (!row->opens_its_files &&
        (!input_open(&from->input, from->path, from->limits) || !refuse_empty(from) ||
         (!is_told && !format_recognise(&from->input, &info->format)) ||
         (is_named_text && !format_recognise_refused(&from->input, &info->format)))) {
        return false;
    }
    if (request->describe_raw != NULL && !is_told && !is_named_text &&
        info->format == FORMAT_TEXT && !format_recognise_raw(&from->input, &info->format)) {
        return false;
    }
    row = &format_table[info->format];
    info->format_name = row->name;
    if (row->refusal != NULL) {
        return input_fail(&from->input, "%s", row->refusal);
    }
    if (from->limits->group != NULL &&
        !((info->format == FORMAT_NPY || info->format == FORMAT_RAW) && from->input.is_seekable)) {
        return input_fail(&from->input,
                          "fftk-mpi reads only .npy and raw files; convert it with fftk cast");
    }
    if (request->member != NULL && request->must_be_archive && !row->has_members) {
        return input_fail(&from->input, "--member applies to .npz and .safetensors, and this is %s",
                          row->name);
    }
    return row->open(from);
}

/* A table's reader has done this already, since it picks its columns by name. */
static bool clean_labels(source_file *from) {
    const layout *tensor = &from->chain->layout;
    const size_t signals = tensor->rank > 1 ? tensor->shape[0] : 1;
    return from->is_table ||
           (texts_make_clean(&from->names, signals) && texts_make_clean(&from->units, signals)) ||
           report_no_memory(from->limits->report);
}

source *source_create(const char *name, const resources *limits) {
    source *input = calloc(1, sizeof *input);
    if (input == NULL) {
        (void)report_no_memory(limits->report);
        return NULL;
    }
    input->limits = *limits;
    input->from.request = &input->request;
    input->from.limits = input->from.input.limits = &input->limits;
    input->from.input.file = (descriptor){.number = -1, .name = name, .report = limits->report};
    input->from.info.name = name;
    return input;
}

bool source_open(const char *path, const source_request *request, const resources *limits,
                 source **opened) {
    source *input = source_create(path_is_standard(path) ? "standard input" : path, limits);
    if (input == NULL) {
        return false;
    }
    input->request = *request;
    input->from.path = path;
    if (!open_format(&input->from) || !clean_labels(&input->from) ||
        !selection_apply(&input->from)) {
        source_close(input);
        return false;
    }
    /* The described type may be narrower than the chain's: see view_mean. */
    const dtype type = input->from.info.layout.type;
    input->from.info.layout = input->from.chain->layout;
    input->from.info.layout.type = type;
    *opened = input;
    return true;
}

void source_close(source *input) {
    while (input != NULL && input->outer != NULL) {
        input = input->outer;
    }
    while (input != NULL) {
        source *inner = input->inner;
        reader_close(input->from.chain);
        input_close(&input->from.input);
        free(input->from.data_path);
        free((void *)input->from.names);
        free((void *)input->from.units);
        free(input);
        input = inner;
    }
}

const resources *source_limits(const source *input) {
    return &input->limits;
}

const source_info *source_describe(const source *input) {
    return &input->from.info;
}

bool source_read(source *input, dtype type, void *elements, size_t count, size_t *got) {
    if (!reader_read(input->from.chain, type, elements, input->position, count, got)) {
        return false;
    }
    input->position += *got;
    if (*got < count) {
        settle_length(&input->from.info.layout, input->position);
    }
    return true;
}

bool source_skip(source *input, size_t count) {
    const dtype type = input->from.chain->layout.type;
    void *chunk = reader_chunk(&input->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t wanted = 0, got = 0; well && count > 0 && got == wanted; count -= got) {
        wanted = size_min(count, CHUNK_BYTES / dtype_size(type));
        well = source_read(input, type, chunk, wanted, &got);
    }
    free(chunk);
    return well;
}

/* The steps of the outermost axis that wait in a pipe. */
static size_t steps_in_pipe(const source_file *from) {
    const size_t arrived = input_arrived(&from->input);
    if (arrived == SIZE_MAX || from->slice_bytes == 0) {
        return SIZE_MAX;
    }
    /* Views keep the outermost axis of a stream, but for pairs of a 1-D one. */
    const bool is_halved = from->info.layout.type.is_complex && !from->info.file_type.is_complex &&
                           from->slice_bytes == dtype_size(from->info.file_type);
    const size_t taken = size_max(from->input.ahead_offset, from->payload_offset);
    return (arrived - size_min(arrived, taken)) / (from->slice_bytes << is_halved);
}

size_t source_ready(const source *input) {
    if (source_is_seekable(input)) {
        return SIZE_MAX;
    }
    const size_t slice = size_max(layout_slice_elements(&input->from.info.layout), 1);
    const size_t given = input->position / slice;
    const size_t arrived = input->inner != NULL ? source_stage_arrived(input)
                                                : size_add(size_max(given, input->looked_ahead),
                                                           steps_in_pipe(&input->from));
    return size_mul(arrived - size_min(arrived, given), slice);
}

bool source_is_seekable(const source *input) {
    return input->from.chain->is_seekable;
}

bool source_read_at(source *input, dtype type, void *elements, size_t first, size_t count) {
    return reader_read_all(input->from.chain, type, elements, first, count);
}

typedef struct {
    source *input;
    dtype type;
    char *elements;
    size_t total;
    size_t block;
    atomic_bool failed;
} loading;

static void load_block(void *context, size_t block, unsigned worker) {
    loading *job = context;
    const size_t first = block * job->block;
    (void)worker;
    if (!atomic_load(&job->failed) &&
        !source_read_at(job->input, job->type, job->elements + first * dtype_size(job->type), first,
                        size_min(job->block, job->total - first))) {
        atomic_store(&job->failed, true);
    }
}

bool source_load(source *input, dtype type, void **elements) {
    const layout *tensor = &input->from.info.layout;
    if (!source_learn_shape(input)) {
        return false;
    }
    loading job = {input, type, NULL, layout_elements(tensor), LOAD_BLOCK_BYTES / dtype_size(type),
                   false};
    job.elements = memory_allocate(size_max(size_mul(job.total, dtype_size(type)), 1));
    if (job.elements == NULL) {
        return input_fail(&input->from.input, "out of memory for a tensor of shape %s",
                          layout_shape_text(tensor).text);
    }
    team_run(source_is_seekable(input) ? input->limits.threads : 1,
             size_ceil_div(job.total, job.block), load_block, &job);
    if (atomic_load(&job.failed)) {
        free(job.elements);
        return false;
    }
    *elements = job.elements;
    return true;
}
