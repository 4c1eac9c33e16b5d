#include "ops/transform/out_of_core/long_ends.h"

#include <string.h>

#include "base/checked.h"
#include "ops/transform/factors.h"
#include "tensor/convert.h"

/* One run of the placement of the output. */
typedef struct {
    const operation *line;
    const long_result *result;
    const portion *ends;
    placement_run run;
    size_t to;
} output_run;

/* For bins `first` on, all in the lower half. A bin that is its own mirror image is real. */
static void adjust_bins(const operation *line, char *bins, size_t first, size_t count) {
    const double weight = operation_mirror_weight(line);
    const size_t start = size_max(first, 1);
    const size_t end = size_min(first + count, (line->axes[0].size + 1) / 2);
    if (weight != 1 && start < end) {
        multiply_by_real(line->type, bins + (start - first) * dtype_size(line->type), end - start,
                         weight);
    }
    if (count > 0 && first == 0) {
        drop_imaginary_part(line->type, bins);
    }
    if (count > 0 && 2 * (first + count - 1) == line->axes[0].size) {
        drop_imaginary_part(line->type, bins + (count - 1) * dtype_size(line->type));
    }
}

bool long_read(const operation *line, const portion *ends, char *to, size_t first, size_t count) {
    return inlet_read_placed(ends->in, ends->in_first, &line->axes[0].before, to, first, count);
}

bool long_read_bins(const operation *line, const portion *ends, char *bins, size_t first,
                    size_t count) {
    if (!long_read(line, ends, bins, first, count)) {
        return false;
    }
    adjust_bins(line, bins, first, count);
    return true;
}

static bool read_mirrored(const operation *line, const portion *ends, char *to, size_t first,
                          size_t count) {
    const size_t size = line->axes[0].size;
    const size_t lower = first > size / 2 ? 0 : size_min(count, size / 2 + 1 - first);
    char *const upper = to + lower * dtype_size(line->type);
    if (!long_read_bins(line, ends, to, first, lower) ||
        !long_read_bins(line, ends, upper, size - (first + count - 1), count - lower)) {
        return false;
    }
    reverse_elements(line->type, upper, count - lower, true);
    return true;
}

bool long_read_complex(const operation *line, const portion *ends, size_t first, size_t count,
                       workspace *space) {
    if (line->kind == FFTK_C2R) {
        return read_mirrored(line, ends, space->data, first, count);
    }
    if (line->kind == FFTK_C2C) {
        return long_read(line, ends, space->data, first, count);
    }
    if (!long_read(line, ends, space->spare, first, count)) {
        return false;
    }
    convert(line->type, space->data, operation_input_type(line), space->spare, count, NULL);
    return true;
}

static pump_result fetch_block(void *context, size_t block, workspace *space) {
    const output_run *output = context;
    const long_result *result = output->result;
    if (output->run.is_zero) {
        memset(space->data, 0, result->buffer_bytes);
        return PUMP_BLOCK;
    }
    const size_t skipped = output->run.from / result->block_length;
    return block_if(result->fetch(result->context, skipped + block, space));
}

static bool write_block(void *context, size_t block, workspace *space) {
    const output_run *output = context;
    const operation *line = output->line;
    const placement_run *run = &output->run;
    const size_t length = output->result->block_length;
    const size_t start = (run->from / length + block) * length;
    const size_t first = size_max(start, run->from);
    const size_t count = size_min(start + length, run->from + run->count) - first;
    char *const elements = space->data + (first - start) * dtype_size(operation_output_type(line));
    if (line->kind == FFTK_R2C) {
        adjust_bins(line, elements, first, count);
    }
    const portion *ends = output->ends;
    return outlet_write(ends->out, elements, ends->out_first + output->to + first - run->from,
                        count);
}

bool long_write(const operation *line, const long_result *result, const portion *ends) {
    const placement *move = &line->axes[0].after;
    const size_t length = result->block_length;
    output_run output = {.line = line, .result = result, .ends = ends};
    portion part = *ends;
    for (; output.to < move->to_length; output.to += output.run.count) {
        output.run = placement_run_at(move, output.to);
        const traversal over = {
            .read = fetch_block,
            .write = write_block,
            .context = &output,
            .blocks = size_ceil_div(output.run.from % length + output.run.count, length),
            .writes_outlet = true,
            .buffer_bytes = result->buffer_bytes,
            .held_bytes = result->held_bytes,
        };
        part.progress_share =
            ends->progress_share * (double)output.run.count / (double)move->to_length;
        if (!traversal_run(&over, &part)) {
            return false;
        }
        part.progress_before += part.progress_share;
    }
    return true;
}
