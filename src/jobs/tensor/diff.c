#include "jobs/tensor/diff.h"

#include <string.h>

#include "jobs/run/rows.h"
#include "jobs/tensor/findings.h"
#include "tensor/compare.h"

enum { BLOCK_ELEMENTS = BLOCK_BYTES / (2 * sizeof(double)) };

/* An element is far off if its error is so many times the tolerance, beside both its own size and
 * the tensor's RMS. Rounding in a transform can spread this share of the tolerance from its peak.
 */
static const double far_off = 10, spread_from_peak = 0.05;

typedef struct {
    comparison found;
    double spare[3 * BLOCK_ELEMENTS];
} block_comparison;

typedef struct {
    comparison_rule rule;
    comparison all;
} diff_work;

static bool compare_block(void *context, const row_block *part) {
    const diff_work *work = context;
    block_comparison *own = part->scratch;
    own->found = compare(&work->rule, part->inputs[0], part->inputs[1], part->count, own->spare);
    return true;
}

static bool gather_block(void *context, const row_block *part) {
    comparison_merge(&((diff_work *)context)->all,
                     &((const block_comparison *)part->scratch)->found);
    return true;
}

static double tolerance_of_types(const diff_request *request) {
    return comparison_default_l2(source_describe(request->given)->layout.type,
                                 source_describe(request->reference)->layout.type);
}

static bool compare_all(const diff_request *request, const resources *limits, comparison *all) {
    const layout *given = &source_describe(request->given)->layout;
    diff_work work = {.rule = {.each = request->judge == JUDGE_EACH_ELEMENT,
                               .rtol = request->judge == JUDGE_BY_TYPE
                                           ? far_off * tolerance_of_types(request)
                                           : request->rtol,
                               .atol = request->atol}};
    comparison_types(given->type, source_describe(request->reference)->layout.type,
                     work.rule.types);
    const row_job job = {
        .inputs = {{request->given, work.rule.types[0], 1},
                   {request->reference, work.rule.types[1], 1}},
        .rows = layout_elements(given),
        .block_rows = BLOCK_ELEMENTS,
        .scratch.fixed = sizeof(block_comparison),
        .compute = compare_block,
        .gather = gather_block,
        .context = &work,
    };
    const bool fine = source_reorder(request->reference, given->order) && rows_run(&job, limits);
    *all = work.all;
    return fine;
}

/* The index stands in the place of the shape. */
static layout index_of(const layout *tensor, size_t place) {
    layout index = *tensor;
    for (size_t stored = tensor->rank; stored-- > 0;) {
        const size_t axis = layout_stored_axis(tensor, stored);
        index.shape[axis] = place % tensor->shape[axis];
        place /= tensor->shape[axis];
    }
    return index;
}

static void add_index(findings *list, const char *key, const layout *tensor, size_t place) {
    const layout index = index_of(tensor, place);
    findings_add_tuple(list, key, index.shape, index.rank);
}

/* In a large tensor, one wrong element hardly moves the L2 error. */
static void warn_of_outlier(const diff_request *request, const comparison *all, report *problems) {
    const source_info *given = source_describe(request->given);
    const double usual =
        far_off * all->references.rms + spread_from_peak * all->references.greatest;
    if (all->references.rms > 0 && all->excess > tolerance_of_types(request) * usual) {
        const layout index = index_of(&given->layout, all->excess_at);
        report_warn(problems,
                    "%s: it matches as a whole, but the element at %s is far off; --rtol and "
                    "--atol judge each element",
                    given->name, layout_shape_text(&index).text);
    }
}

/* Returns whether the tensors match. */
static bool judge(const diff_request *request, const comparison *all, findings *list) {
    const layout *given = &source_describe(request->given)->layout;
    const bool each = request->judge == JUDGE_EACH_ELEMENT;
    const double l2 = comparison_l2(all);
    const double tolerance =
        request->judge == JUDGE_BY_TYPE ? tolerance_of_types(request) : request->l2;
    const bool match = all->unmatched == 0 && (each ? all->outside == 0 : l2 <= tolerance);
    findings_add_flag(list, "match", match);
    findings_add_number(list, "relative_l2_error", l2);
    if (all->references.rms == 0 && l2 > 0) {
        findings_add_flag(list, "reference_is_zero", true);
    }
    if (each) {
        findings_add_count(list, "outside_tolerance", all->outside);
    } else {
        findings_add_number(list, "l2_tolerance", tolerance);
    }
    findings_add_number(list, "largest_error", all->errors.greatest);
    if (all->errors.finite > 0) {
        add_index(list, "index", given, all->largest_at);
    }
    if (all->unmatched > 0) {
        findings_add_count(list, "unmatched_non_finite", all->unmatched);
        add_index(list, "first_unmatched", given, all->first_unmatched);
    }
    return match;
}

bool diff_job(const diff_request *request, const resources *limits, bool *differs) {
    if (!source_learn_shape(request->given) || !source_learn_shape(request->reference)) {
        return false;
    }
    const layout *given = &source_describe(request->given)->layout;
    const layout *reference = &source_describe(request->reference)->layout;
    findings list = {0};
    if (given->rank != reference->rank ||
        memcmp(given->shape, reference->shape, given->rank * sizeof *given->shape) != 0) {
        *differs = true;
        findings_add_flag(&list, "match", false);
        findings_add_tuple(&list, "shape", given->shape, given->rank);
        findings_add_tuple(&list, "reference_shape", reference->shape, reference->rank);
    } else {
        comparison all;
        if (!compare_all(request, limits, &all)) {
            return false;
        }
        *differs = !judge(request, &all, &list);
        if (!*differs && request->judge == JUDGE_BY_TYPE) {
            warn_of_outlier(request, &all, limits->report);
        }
    }
    return findings_write(&list, request->as_json, request->path, limits);
}
