#include "ops/transform/rotation.h"

#include "base/checked.h"
#include "ops/transform/out_of_core/long_ends.h"

typedef struct {
    const operation *line;
    const portion *ends;
    size_t block_length;
} rotation_reader;

static bool fetch_rotated(const void *context, size_t block, workspace *space) {
    const rotation_reader *reader = context;
    const size_t first = block * reader->block_length;
    const size_t count = size_min(reader->block_length, reader->line->axes[0].size - first);
    return long_read(reader->line, reader->ends, space->data, first, count);
}

bool rotation_run(const operation *line, size_t lines, const portion *ends) {
    bool done = true;
    for (size_t index = 0; done && index < lines; index++) {
        const portion part = portion_item(ends, line, index, lines);
        const rotation_reader reader = {line, &part, BLOCK_BYTES / dtype_size(line->type)};
        const long_result result = {fetch_rotated, &reader, reader.block_length,
                                    reader.block_length * dtype_size(line->type), 0};
        done = long_write(line, &result, &part);
    }
    return done;
}
