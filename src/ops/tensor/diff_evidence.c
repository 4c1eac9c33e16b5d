#include "ops/tensor/diff_evidence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/convert.h"
#include "tensor/scalars.h"

/* Two pipes that match for so many elements are no longer copied. */
enum { MOST_MATCHING_COPIED = 1 << 18 };

void evidence_start(evidence *kept, stream *given, stream *reference, const dtype types[2],
                    const resources *limits) {
    const size_t moved = stream_is_seekable(given) && !stream_is_seekable(reference) ? 0 : 1;
    *kept = (evidence){.inputs = {given, reference},
                       .types = {types[0], types[1]},
                       .fixed = 1 - moved,
                       .moved = moved,
                       .elements = layout_elements(&given->layout),
                       .limits = limits,
                       .copy_limits = *limits,
                       .copy_problems.temporaries = limits->report->temporaries};
    kept->copy_limits.report = &kept->copy_problems;
}

void evidence_end(evidence *kept) {
    free(kept->live);
    spool_close(kept->copy);
    kept->live = NULL;
    kept->copy = NULL;
}

static dtype wide_type(const evidence *kept) {
    return dtype_working(FFTK_DOUBLE, kept->types[0].is_complex);
}

static dtype copy_type(const evidence *kept) {
    const scalar_type part = kept->inputs[kept->moved]->layout.type.part;
    return dtype_working(scalars[part].is_narrow ? FFTK_SINGLE : FFTK_DOUBLE,
                         kept->types[0].is_complex);
}

static bool copy_block(evidence *kept, const row_block *part, double *spare) {
    const dtype type = copy_type(kept);
    convert(type, spare, kept->types[kept->moved], part->inputs[kept->moved], part->count, NULL);
    return (kept->copy != NULL || spool_open(0, &kept->copy_limits, &kept->copy)) &&
           spool_append(kept->copy, spare, part->count * dtype_size(type));
}

bool evidence_take(evidence *kept, const row_block *part, bool matches_so_far, double *spare) {
    if (kept->is_lost || stream_is_seekable(kept->inputs[kept->fixed])) {
        return true;
    }
    if (kept->live == NULL && !matches_so_far) {
        kept->live = calloc(1, sizeof *kept->live);
        if (kept->live == NULL) {
            return report_no_memory(kept->limits->report);
        }
    }
    if (kept->live == NULL) {
        kept->live_from = part->first + part->count;
    } else {
        const move none = move_none(kept->elements);
        const dtype type = wide_type(kept);
        convert(type, spare, kept->types[kept->fixed], part->inputs[kept->fixed], part->count,
                NULL);
        sketch_add(kept->live, &none, spare, type.is_complex, part->first, part->count);
    }
    if (!stream_is_seekable(kept->inputs[kept->moved]) &&
        (kept->live_from > MOST_MATCHING_COPIED || !copy_block(kept, part, spare))) {
        kept->is_lost = true;
        evidence_end(kept);
    }
    return true;
}

void evidence_probe(evidence *kept, const row_block *part, size_t largest_at) {
    const dtype type = kept->types[kept->fixed];
    const size_t stride = part->count / PROBES | 1;
    for (size_t i = 0; i < PROBES; i++) {
        const size_t at = (largest_at + i * stride) % part->count;
        kept->probes[i] = (probe){.place = part->first + at};
        convert(wide_type(kept), kept->probes[i].value, type,
                (const char *)part->inputs[kept->fixed] + at * dtype_size(type), 1, NULL);
    }
}

/* `room` holds twice the elements. */
static bool read_again(const evidence *kept, size_t input, size_t first, size_t count,
                       double *room) {
    const dtype wide = wide_type(kept);
    if (stream_is_seekable(kept->inputs[input])) {
        return stream_read_at(kept->inputs[input], wide, room, first, count);
    }
    const dtype type = copy_type(kept);
    double *copied = room + (count << wide.is_complex);
    if (!spool_read_at(kept->copy, copied, first * dtype_size(type), count * dtype_size(type))) {
        return report_fail(kept->limits->report, "%s", kept->copy_problems.cause);
    }
    convert(wide, room, type, copied, count, NULL);
    return true;
}

/* Adds the first `count` elements of an input. */
static bool add_input(const evidence *kept, size_t input, size_t count, const move *how,
                      sketch *to) {
    double *room = malloc(sizeof *room * 4 * EVIDENCE_BLOCK);
    bool well = room != NULL || report_no_memory(kept->limits->report);
    for (size_t first = 0; well && first < count; first += EVIDENCE_BLOCK) {
        const size_t step = size_min(count - first, EVIDENCE_BLOCK);
        well = read_again(kept, input, first, step, room);
        if (well) {
            sketch_add(to, how, room, kept->types[0].is_complex, first, step);
        }
    }
    free(room);
    return well;
}

bool evidence_sketch_fixed(const evidence *kept, sketch *result) {
    const move none = move_none(kept->elements);
    if (kept->live != NULL) {
        memcpy(result, kept->live, sizeof *result);
    } else {
        memset(result, 0, sizeof *result);
    }
    return stream_is_seekable(kept->inputs[kept->fixed])
               ? add_input(kept, kept->fixed, kept->elements, &none, result)
               : add_input(kept, kept->moved, kept->live_from, &none, result);
}

bool evidence_sketch_moved(const evidence *kept, const move *how, sketch *result) {
    memset(result, 0, sizeof *result);
    return add_input(kept, kept->moved, kept->elements, how, result);
}

bool evidence_allows(const evidence *kept, const move *how, double error, bool *allows) {
    const move back = move_inverse(how);
    *allows = true;
    for (size_t i = 0; *allows && i < PROBES; i++) {
        const double *want = kept->probes[i].value;
        double found[4] = {0};
        size_t place = 0;
        move_places(&back, kept->probes[i].place, 1, &place);
        if (!read_again(kept, kept->moved, place, 1, found)) {
            return false;
        }
        const double distance =
            hypot(found[0] - want[0], kept->types[0].is_complex ? found[1] - want[1] : 0);
        *allows = !isfinite(distance) || distance <= error;
    }
    return true;
}
