#include "ops/tensor/diff.h"

#include <string.h>

#include "data/store.h"
#include "data/views/view.h"
#include "ops/tensor/diff_cause.h"
#include "ops/tensor/findings.h"

typedef struct {
    comparison found;
    double spare[3 * EVIDENCE_BLOCK];
} block_comparison;

typedef struct {
    diff_standard standard;
    comparison_rule rule;
    bool same_shape;
    comparison all;
    evidence kept;
    bool match;
    diff_cause cause;
} diff_work;

static bool compare_block(void *context, const row_block *part) {
    const diff_work *work = context;
    block_comparison *own = part->scratch;
    own->found = compare(&work->rule, part->inputs[0], part->inputs[1], part->count, own->spare);
    return true;
}

static bool matches(const diff_work *work) {
    return work->same_shape && verdict_is_match(&work->standard, &work->all);
}

static bool gather_block(void *context, const row_block *part) {
    diff_work *work = context;
    block_comparison *own = part->scratch;
    if (own->found.errors.greatest > work->all.errors.greatest) {
        evidence_probe(&work->kept, part, own->found.largest_at);
    }
    comparison_merge(&work->all, &own->found);
    return evidence_take(&work->kept, part, matches(work), own->spare);
}

static bool conclude(diff_work *work, const diff_request *request, report *problems) {
    if (work->same_shape &&
        !verdict_can_fail(&work->standard, &work->all, request->reference->name, problems)) {
        return false;
    }
    work->match = matches(work);
    if (!work->match && work->kept.copy_problems.failed) {
        report_warn(problems, "no cause was sought: %s", work->kept.copy_problems.cause);
    }
    return work->match || cause_find(&work->kept, &work->standard, &work->all, &work->cause);
}

static bool examine(diff_work *work, const diff_request *request, const resources *limits) {
    const layout *given = &request->given->layout;
    work->standard = (diff_standard){request->test, given->type, request->reference->layout.type};
    work->rule = verdict_rule(&work->standard);
    const row_job job = {
        .inputs = {{request->given, work->rule.types[0], 1},
                   {request->reference, work->rule.types[1], 1}},
        .rows = layout_elements(given),
        .block_rows = EVIDENCE_BLOCK,
        .scratch.fixed = sizeof(block_comparison),
        .compute = compare_block,
        .gather = gather_block,
        .context = work,
    };
    if (!stream_reorder(request->reference, given->order)) {
        return false;
    }
    evidence_start(&work->kept, request->given, request->reference, work->rule.types, limits);
    const bool done = rows_run(&job, limits) && conclude(work, request, limits->report);
    evidence_end(&work->kept);
    return done;
}

static void add_index(findings *list, const char *key, const layout *tensor, size_t place) {
    size_t index[MAX_RANK] = {0};
    for (size_t stored = tensor->rank; stored-- > 0;) {
        const size_t axis = layout_stored_axis(tensor, stored);
        index[axis] = place % tensor->shape[axis];
        place /= tensor->shape[axis];
    }
    findings_add_tuple(list, key, index, tensor->rank);
}

static void add_cause(findings *list, const diff_cause *cause) {
    if (cause->name != NULL) {
        findings_add_text(list, "cause", cause->name);
    }
    if (cause->factor[0] != 0 || cause->factor[1] != 0) {
        findings_add_number(list, "factor", cause->factor[0]);
    }
    if (cause->factor[1] != 0) {
        findings_add_number(list, "factor_imag", cause->factor[1]);
    }
    if (cause->axis_count > 0) {
        findings_add_tuple(list, "cause_axes", cause->axes, cause->axis_count);
    }
}

static void add_test(findings *list, const diff_work *work, const layout *given) {
    const diff_standard *standard = &work->standard;
    const comparison *all = &work->all;
    size_t place = 0;
    if (standard->test.judge == JUDGE_EACH_ELEMENT) {
        findings_add_count(list, "outside_tolerance", all->outside);
    } else if (standard->test.judge == JUDGE_BY_STEPS) {
        findings_add_number(list, "ulp", verdict_step(standard, all));
        findings_add_number(list, "largest_ulps", verdict_steps(standard, all));
        if (verdict_steps(standard, all) > standard->test.ulps) {
            add_index(list, "far_off_at", given, all->parts.error_at);
        }
    } else {
        findings_add_number(list, "l2_tolerance", verdict_l2_tolerance(standard));
        if (verdict_far_off(standard, all, &place)) {
            add_index(list, "far_off_at", given, place);
        }
    }
}

static void add_errors(findings *list, const diff_work *work, const layout *given) {
    const comparison *all = &work->all;
    const double l2 = comparison_l2(all);
    findings_add_number(list, "relative_l2_error", l2);
    if (all->references.rms == 0 && l2 > 0) {
        findings_add_flag(list, "reference_is_zero", true);
    }
    add_test(list, work, given);
    findings_add_number(list, "largest_error", all->errors.greatest);
    if (all->errors.finite > 0) {
        add_index(list, "index", given, all->largest_at);
    }
    if (all->unmatched > 0) {
        findings_add_count(list, "unmatched_non_finite", all->unmatched);
        add_index(list, "first_unmatched", given, all->first_unmatched);
    }
}

bool diff_job(const diff_request *request, const resources *limits, bool *differs) {
    if (!stream_learn_shape(request->given) || !stream_learn_shape(request->reference)) {
        return false;
    }
    const layout *given = &request->given->layout;
    const layout *reference = &request->reference->layout;
    diff_work work = {.same_shape = given->rank == reference->rank &&
                                    memcmp(given->shape, reference->shape,
                                           given->rank * sizeof *given->shape) == 0};
    if (moves_can_transpose(given, reference) && !examine(&work, request, limits)) {
        return false;
    }
    *differs = !work.match;
    findings list = {0};
    findings_add_flag(&list, "match", work.match);
    add_cause(&list, &work.cause);
    if (work.same_shape) {
        add_errors(&list, &work, given);
    } else {
        findings_add_tuple(&list, "shape", given->shape, given->rank);
        findings_add_tuple(&list, "reference_shape", reference->shape, reference->rank);
    }
    return findings_write(&list, request->as_json, request->path, limits);
}
