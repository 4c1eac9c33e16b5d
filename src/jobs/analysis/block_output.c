#include "jobs/analysis/block_output.h"

bool layout_of_frames(const signal_reader *reader, dtype type, size_t rows, size_t steps,
                      layout *result) {
    *result = source_describe(reader->input)->layout;
    if (result->rank == MAX_RANK) {
        return report_fail(reader->limits->report, "%s: the result's rank would be more than %d",
                           reader->name, MAX_RANK);
    }
    result->type = type;
    result->order = ORDER_F;
    result->shape[result->rank - 1] = rows;
    result->shape[result->rank++] = steps;
    return true;
}

bool block_output_open(block_output *output, const output_target *target, const layout *result,
                       const resources *limits) {
    if (!sink_open(target->path, &target->format, result, limits, &output->file)) {
        return false;
    }
    output->step = layout_slice_elements(result);
    output->ordered = !layout_is_known(result) || !sink_is_seekable(output->file);
    return true;
}

bool block_output_write(const block_output *output, const void *elements, size_t first_step,
                        size_t steps) {
    const size_t count = steps * output->step;
    return output->ordered
               ? sink_write(output->file, elements, count)
               : sink_write_at(output->file, elements, first_step * output->step, count);
}

bool block_output_close(block_output *output, bool well) {
    if (well) {
        return sink_commit(output->file);
    }
    sink_abandon(output->file);
    return false;
}
