#include "ops/transform/endpoints.h"

#include <string.h>

#include "base/checked.h"
#include "data/run/headroom.h"

bool inlet_is_seekable(const inlet *in) {
    return in->input == NULL || stream_is_seekable(in->input);
}

static bool read_run(inlet *in, void *elements, size_t first, size_t count, size_t *got) {
    *got = count;
    if (in->input == NULL) {
        const size_t size = dtype_size(in->type);
        return spool_read_at(in->file, elements, in->file_offset + first * size, count * size);
    }
    if (stream_is_seekable(in->input)) {
        return stream_read_at(in->input, in->type, elements, first, count);
    }
    if ((first > in->consumed && !stream_skip(in->input, first - in->consumed)) ||
        !stream_read(in->input, in->type, elements, count, got)) {
        return false;
    }
    in->consumed = first + *got;
    return true;
}

static bool read_kept(inlet *in, void *elements, size_t first, size_t count, size_t *got) {
    if (in->period == 0) {
        return read_run(in, elements, first, count, got);
    }
    for (*got = 0; *got < count;) {
        const size_t offset = (first + *got) % in->kept;
        const size_t start = (first + *got) / in->kept * in->period + in->skipped + offset;
        const size_t wanted = size_min(count - *got, in->kept - offset);
        size_t run = 0;
        if (!read_run(in, (char *)elements + *got * dtype_size(in->type), start, wanted, &run)) {
            return false;
        }
        *got += run;
        if (run < wanted) {
            break;
        }
    }
    return true;
}

bool inlet_read(inlet *in, void *elements, size_t first, size_t count, size_t *got) {
    if (!read_kept(in, elements, first, count, got)) {
        return false;
    }
    scaling_apply(in->type, elements, elements, *got, -in->exponent);
    if (in->alarm != NULL &&
        scaling_excess(in->type, scaling_peak(in->type, elements, *got), in->alarm->bits) > 0) {
        atomic_store(&in->alarm->place, first + 1);
        return false;
    }
    return true;
}

bool inlet_read_rest(inlet *in) {
    return inlet_is_seekable(in) || stream_skip(in->input, SIZE_MAX);
}

bool inlet_read_placed(inlet *in, size_t origin, const placement *move, void *elements,
                       size_t first, size_t count) {
    const size_t size = dtype_size(in->type);
    for (size_t done = 0; done < count;) {
        const placement_run run = placement_run_at(move, first + done);
        const size_t wanted = size_min(run.count, count - done);
        char *const to = (char *)elements + done * size;
        size_t got = 0;
        if (run.is_zero) {
            memset(to, 0, wanted * size);
        } else if (!inlet_read(in, to, origin + run.from, wanted, &got)) {
            return false;
        }
        done += wanted;
    }
    return true;
}

bool outlet_is_seekable(const outlet *out) {
    return out->output == NULL || sink_is_seekable(out->output);
}

bool outlet_prepare(const outlet *out, void *elements, size_t count) {
    if (!headroom_restore(out->type, elements, count, out->exponent, out->problems)) {
        return false;
    }
    if (out->real_part) {
        part_take(PART_REAL, out->type, elements, elements, count);
    }
    return true;
}

bool outlet_write(const outlet *out, void *elements, size_t first, size_t count) {
    if (!outlet_prepare(out, elements, count)) {
        return false;
    }
    if (out->output == NULL) {
        const size_t size = dtype_size(out->type);
        return spool_write_at(out->file, elements, out->file_offset + first * size, count * size);
    }
    return sink_write_at(out->output, elements, first, count);
}
