#include "jobs/tensor/info.h"

#include "jobs/run/rows.h"
#include "jobs/tensor/findings.h"
#include "tensor/convert.h"
#include "tensor/part.h"
#include "tensor/summary.h"

enum { BLOCK_ELEMENTS = BLOCK_BYTES / (2 * sizeof(double)) };

/* The least and the greatest integer are kept apart, since a double might round them. */
typedef struct {
    summary values;
    exact_integer least, greatest;
} statistics;

typedef struct {
    statistics found;
    double values[];
} block_statistics;

typedef struct {
    dtype type; /* as read */
    statistics all;
} info_work;

static void widen_range(statistics *range, exact_integer least, exact_integer greatest) {
    range->least = integer_less(least, range->least) ? least : range->least;
    range->greatest = integer_less(range->greatest, greatest) ? greatest : range->greatest;
}

static const statistics no_statistics = {.least = {false, UINT64_MAX},
                                         .greatest = {true, UINT64_MAX}};

static bool measure_block(void *context, const row_block *part) {
    const dtype type = ((const info_work *)context)->type;
    block_statistics *own = part->scratch;
    const void *values = part->inputs[0];
    own->found = no_statistics;
    if (is_whole_number(type)) {
        for (size_t i = 0; i < part->count; i++) {
            const exact_integer value = integer_from_bits(type.part, ((const uint64_t *)values)[i]);
            widen_range(&own->found, value, value);
        }
        convert(dtype_working(FFTK_DOUBLE, false), own->values, type, values, part->count, NULL);
        values = own->values;
    } else if (type.is_complex) {
        part_take(PART_ABS, type, own->values, values, part->count);
        values = own->values;
    }
    own->found.values = summarise(values, part->count);
    return true;
}

static bool gather_block(void *context, const row_block *part) {
    statistics *all = &((info_work *)context)->all;
    const statistics *found = &((const block_statistics *)part->scratch)->found;
    summary_merge(&all->values, &found->values);
    widen_range(all, found->least, found->greatest);
    return true;
}

static void describe_file(findings *list, const source_info *file) {
    const layout *tensor = &file->layout;
    findings_add_text(list, "format", file->format_name);
    findings_add_text(list, "dtype", dtype_name(tensor->type));
    findings_add_tuple(list, "shape", tensor->shape, tensor->rank);
    if (layout_order_matters(tensor) &&
        (file->format == FORMAT_NPY || file->format == FORMAT_RAW)) {
        findings_add_text(list, "order", tensor->order == ORDER_C ? "C" : "F");
    }
    if (file->signal_names != NULL) {
        findings_add_texts(list, "columns", file->signal_names,
                           tensor->rank == 2 ? tensor->shape[0] : 1);
    }
    if (file->rate != 0) {
        findings_add_number(list, "rate", file->rate);
    }
    if (file->rate != 0 && tensor->rank > 0) {
        findings_add_number(list, "duration", (double)tensor->shape[tensor->rank - 1] / file->rate);
    }
    if (file->center_frequency != 0) {
        findings_add_number(list, "center_frequency", file->center_frequency);
    }
}

static void describe_values(findings *list, const info_work *work) {
    const summary *values = &work->all.values;
    if (values->finite > 0) {
        if (is_whole_number(work->type)) {
            findings_add_integer(list, "min", work->all.least);
            findings_add_integer(list, "max", work->all.greatest);
        } else {
            findings_add_number(list, work->type.is_complex ? "min_abs" : "min", values->least);
            findings_add_number(list, work->type.is_complex ? "max_abs" : "max", values->greatest);
        }
        findings_add_number(list, "rms", values->rms);
    }
    findings_add_count(list, "non_finite", values->non_finite);
}

bool info_job(source *input, bool as_json, const char *path, const resources *limits) {
    const source_info *file = source_describe(input);
    const dtype given = file->layout.type;
    info_work work = {.type = is_whole_number(given) && !given.is_complex
                                  ? (dtype){widest_integer(given.part), false}
                                  : dtype_working(FFTK_DOUBLE, given.is_complex),
                      .all = no_statistics};
    const row_job job = {
        .inputs = {{input, work.type, 1}},
        .rows = layout_elements(&file->layout),
        .block_rows = BLOCK_ELEMENTS,
        .scratch.fixed = sizeof(block_statistics) + BLOCK_ELEMENTS * sizeof(double),
        .compute = measure_block,
        .gather = gather_block,
        .context = &work,
    };
    if (!rows_run(&job, limits)) {
        return false;
    }
    findings list = {0};
    describe_file(&list, file);
    describe_values(&list, &work);
    return findings_write(&list, as_json, path, limits);
}
