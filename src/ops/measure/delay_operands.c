#include "ops/measure/delay_operands.h"

#include <math.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "tensor/summary.h"

/* Hands an operand to `gather` in double, block by block. */
static bool read_through(const component *part, bool (*gather)(void *, const row_block *),
                         void *context) {
    stream *input = NULL;
    bool well = component_open(part, &input);
    const row_job job = {
        .inputs = {{input, dtype_working(FFTK_DOUBLE, part->tensor.type.is_complex), 1}},
        .rows = layout_elements(&part->tensor),
        .gather = gather,
        .context = context};
    well = well && rows_run(&job, part->whole->limits);
    stream_close(input);
    return well;
}

/* About the first sample, so that a constant has exactly no spread. It is of half the values, whose
 * differences cannot overflow. */
typedef struct {
    size_t parts;
    double share; /* of a sample in the mean */
    double first[2], mean[2];
    summary range;
} extent;

static bool widen(void *context, const row_block *rows) {
    extent *seen = context;
    for (size_t part = 0; part < seen->parts; part++) {
        double *values = (double *)rows->inputs[0] + part;
        const double first = seen->first[part] =
            rows->first == 0 ? values[0] / 2 : seen->first[part];
        double sum = 0;
        for (size_t i = 0; i < rows->count; i++) {
            values[i * seen->parts] = values[i * seen->parts] / 2 - first;
            sum += values[i * seen->parts] * seen->share;
        }
        seen->mean[part] += sum;
    }
    const summary more = summarise(rows->inputs[0], rows->count * seen->parts);
    summary_merge(&seen->range, &more);
    return true;
}

static bool level_out(delay_operands *found, const pair *both, size_t operand) {
    static const char *const roles[] = {"its first signal", "its second signal"};
    component *part = &found->parts[operand];
    const double count = (double)layout_elements(&part->tensor);
    extent seen = {.parts = part->tensor.type.is_complex ? 2 : 1, .share = 1 / count};
    if (!read_through(part, widen, &seen)) {
        return false;
    }
    if (seen.range.rms == 0) {
        return report_fail(
            part->whole->limits->report, "%s: %s is silent, so it has no delay to measure",
            pair_name(both, operand), both->inputs[1] == NULL ? roles[operand] : "the input");
    }
    part->offset[0] = 2 * (seen.first[0] + seen.mean[0]);
    part->offset[1] = 2 * (seen.first[1] + seen.mean[1]);
    part->exponent = ilogb(seen.range.rms) + 1;
    const double rms = ldexp(seen.range.rms, 1 - part->exponent);
    const double mean = ldexp(hypot(seen.mean[0], seen.mean[1]), 1 - part->exponent);
    found->energies[operand] = count * ((double)seen.parts * rms * rms - mean * mean);
    return true;
}

static bool prepare_input(const pair *both, size_t operand, axis_choice axes,
                          delay_operands *found) {
    stream *input = both->inputs[operand];
    const char *name = pair_name(both, operand);
    report *problems = input->limits->report;
    const ptrdiff_t rank = (ptrdiff_t)input->layout.rank;
    size_t places[LAG_AXES];
    size_t least = MAX_RANK;
    uint64_t marks = 0;
    for (size_t i = 0; i < found->axes; i++) {
        const ptrdiff_t named = axes.count == 0 ? -1 : axes.values[i];
        if (named < -rank || named >= rank) {
            return rank == 0 ? report_fail(problems, "%s: a scalar has no time axis", name)
                             : report_fail(problems, "%s: --axes %td is beyond its %td axes", name,
                                           named, rank);
        }
        places[i] = (size_t)(named < 0 ? named + rank : named);
        least = size_min(least, places[i]);
        marks |= (uint64_t)1 << places[i];
    }
    const size_t trailing = (size_t)rank - size_min(least + found->axes, (size_t)rank);
    if (marks >> least != ((uint64_t)1 << found->axes) - 1 || (least > 0 && trailing > 0)) {
        return report_fail(problems, "%s: --axes must name its first axes or its last, each once",
                           name);
    }
    for (size_t i = 0; i < found->axes; i++) {
        found->listed[i] = LAG_AXES - found->axes + places[i] - least;
    }
    component *part = &found->parts[operand];
    if (!component_prepare(input, least, trailing, pair_type(both), part)) {
        return false;
    }
    if (both->inputs[1] != NULL && part->width > 1) {
        report_warn(problems, "%s: its %zu signals are averaged; pick one with --channel", name,
                    part->width);
    }
    return true;
}

bool delay_operands_find(const pair *both, axis_choice axes, delay_operands *found) {
    component *parts = found->parts;
    found->axes = size_max(axes.count, 1);
    if (found->axes > LAG_AXES) {
        return report_fail(both->inputs[0]->limits->report, "--axes: a delay has %d axes at most",
                           LAG_AXES);
    }
    if (!prepare_input(both, 0, axes, found) || !pair_check_count(both, parts[0].width) ||
        (both->inputs[1] != NULL && !prepare_input(both, 1, axes, found))) {
        return false;
    }
    if (both->inputs[1] == NULL) {
        parts[1] = parts[0];
        parts[0].pick = 0;
        parts[1].pick = component_second(&parts[0]);
    }
    for (size_t i = 0; i < 2; i++) {
        const size_t missing = LAG_AXES - found->axes;
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            found->shapes[i][axis] = axis < missing ? 1 : parts[i].tensor.shape[axis - missing];
        }
    }
    return level_out(found, both, 0) && level_out(found, both, 1);
}

typedef struct {
    overlap *sums;
    size_t parts;
} overlap_reading;

static bool add_to_overlap(void *context, const row_block *rows) {
    const overlap_reading *reading = context;
    overlap_add(reading->sums, rows->inputs[0], reading->parts, rows->first, rows->count);
    return true;
}

bool delay_operands_overlap(const delay_operands *found, size_t operand, const lag_box *box,
                            overlap *sums) {
    const component *part = &found->parts[operand];
    overlap_reading reading = {sums, part->tensor.type.is_complex ? 2 : 1};
    overlap_extent extents[2][LAG_AXES];
    for (size_t i = 0; i < 2; i++) {
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            const size_t length = found->shapes[i][axis];
            const size_t missing = LAG_AXES - found->axes;
            const margins cut = axis < missing ? (margins){0} : found->parts[i].cut[axis - missing];
            extents[i][axis] = (overlap_extent){length, cut.before, length - cut.after};
        }
    }
    if (!overlap_start(sums, extents[operand], extents[1 - operand], box, operand == 0 ? 1 : -1)) {
        return report_no_memory(part->whole->limits->report);
    }
    if (!read_through(part, add_to_overlap, &reading)) {
        return false;
    }
    overlap_finish(sums);
    return true;
}
