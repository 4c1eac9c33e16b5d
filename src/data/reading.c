#include "data/reading.h"

#include "base/checked.h"

void *file_wrap(opened_file *from, const stream_methods *methods, size_t state_bytes) {
    file_reader *reader = stream_wrap(from->tensor, methods, state_bytes);
    if (reader != NULL) {
        reader->input = &from->input;
        reader->tensor = from->tensor;
        from->tensor->access = ACCESS_IN_ORDER;
    }
    return reader;
}

size_t file_ready(const stream *self) {
    const file_reader *reader = self->state;
    const size_t arrived = input_arrived(reader->input);
    const size_t taken = size_max(reader->input->ahead_offset, reader->offset);
    return arrived == SIZE_MAX
               ? SIZE_MAX
               : (arrived - size_min(arrived, taken)) / dtype_size(self->layout.type);
}
