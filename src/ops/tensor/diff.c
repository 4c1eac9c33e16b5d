#include <string.h>

#include "data/store.h"
#include "data/views/view.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/tensor/diff_cause.h"
#include "ops/tensor/findings.h"

static const option_row rows[] = {
    {NOT_NEGATIVE("l2", "TOL", VALUE_NUMBER, diff_test, l2,
                  "test only the relative L2 error, and allow this much")},
    {NOT_NEGATIVE("ulps", "N", VALUE_NUMBER, diff_test, ulps,
                  "the error allowed in each element, in steps of the coarser type")},
    {NOT_NEGATIVE("rtol", "R", VALUE_NUMBER, diff_test, rtol,
                  "the relative error allowed in each element")},
    {NOT_NEGATIVE("atol", "A", VALUE_NUMBER, diff_test, atol,
                  "the absolute error allowed in each element")},
};

typedef struct {
    comparison found;
    double spare[3 * EVIDENCE_BLOCK];
} block_comparison;

typedef struct {
    invocation *call;
    stream *given, *reference;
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

static bool conclude(diff_work *work, report *problems) {
    if (work->same_shape &&
        !verdict_can_fail(&work->standard, &work->all, work->reference->name, problems)) {
        return false;
    }
    work->match = matches(work);
    if (!work->match && work->kept.copy_problems.failed) {
        report_warn(problems, "no cause was sought: %s", work->kept.copy_problems.cause);
    }
    return work->match || cause_find(&work->kept, &work->standard, &work->all, &work->cause);
}

static bool examine(diff_work *work) {
    const resources *limits = &work->call->limits;
    const layout *tensor = &work->given->layout;
    work->standard.given = tensor->type;
    work->standard.reference = work->reference->layout.type;
    work->rule = verdict_rule(&work->standard);
    const row_job job = {
        .inputs = {{work->given, work->rule.types[0], 1},
                   {work->reference, work->rule.types[1], 1}},
        .rows = layout_elements(tensor),
        .block_rows = EVIDENCE_BLOCK,
        .scratch.fixed = sizeof(block_comparison),
        .compute = compare_block,
        .gather = gather_block,
        .context = work,
    };
    if (!stream_reorder(work->reference, tensor->order)) {
        return false;
    }
    evidence_start(&work->kept, work->given, work->reference, work->rule.types, limits);
    const bool done = rows_run(&job, limits) && conclude(work, limits->report);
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

static void add_test(findings *list, const diff_work *work, const layout *tensor) {
    const diff_standard *standard = &work->standard;
    const comparison *all = &work->all;
    size_t place = 0;
    if (standard->test.judge == JUDGE_EACH_ELEMENT) {
        findings_add_count(list, "outside_tolerance", all->outside);
    } else if (standard->test.judge == JUDGE_BY_STEPS) {
        findings_add_number(list, "ulp", verdict_step(standard, all));
        findings_add_number(list, "largest_ulps", verdict_steps(standard, all));
        if (verdict_steps(standard, all) > standard->test.ulps) {
            add_index(list, "far_off_at", tensor, all->parts.error_at);
        }
    } else {
        findings_add_number(list, "l2_tolerance", verdict_l2_tolerance(standard));
        if (verdict_far_off(standard, all, &place)) {
            add_index(list, "far_off_at", tensor, place);
        }
    }
}

static void add_errors(findings *list, const diff_work *work, const layout *tensor) {
    const comparison *all = &work->all;
    const double l2 = comparison_l2(all);
    findings_add_number(list, "relative_l2_error", l2);
    if (all->references.rms == 0 && l2 > 0) {
        findings_add_flag(list, "reference_is_zero", true);
    }
    add_test(list, work, tensor);
    findings_add_number(list, "largest_error", all->errors.greatest);
    if (all->errors.finite > 0) {
        add_index(list, "index", tensor, all->largest_at);
    }
    if (all->unmatched > 0) {
        findings_add_count(list, "unmatched_non_finite", all->unmatched);
        add_index(list, "first_unmatched", tensor, all->first_unmatched);
    }
}

/* Opens B before its turn, and describes it as it is before pairs are joined. */
static bool describe_as_reference(void *context, layout *tensor) {
    diff_work *work = context;
    if (!call_refuse(work->call, "channel mono start duration",
                     "selects from a raw A only if --in-dtype and --shape describe it") ||
        (work->reference = call_input(work->call, 1)) == NULL ||
        !stream_learn_shape(work->reference)) {
        return false;
    }
    const storage_order order = tensor->order;
    *tensor = work->reference->layout;
    tensor->order = order;
    if (call_request(work->call, 0).select.pairs && tensor->type.is_complex &&
        tensor->rank < MAX_RANK) {
        tensor->type.is_complex = false;
        tensor->shape[tensor->rank++] = 2;
    }
    /* A's own size gives one length, so that an A which is too long cannot match. */
    if (tensor->rank > 0 && layout_elements(tensor) > 0) {
        tensor->shape[layout_stored_axis(tensor, 0)] = LENGTH_UNKNOWN;
    }
    return true;
}

static bool open_inputs(diff_work *work) {
    invocation *call = work->call;
    read_request first = call_request(call, 0);
    first.describe_raw = describe_as_reference;
    first.describe_context = work;
    return (work->given = call_open(call, call->inputs[0], &first)) != NULL &&
           (work->reference != NULL || (work->reference = call_input(call, 1)) != NULL) &&
           require_same_rate(work->given, work->reference) && stream_learn_shape(work->given) &&
           stream_learn_shape(work->reference);
}

static bool choose_test(const invocation *call, diff_test *test) {
    const diff_test *asked = call->options;
    const bool whole = given(call, &asked->l2);
    const bool each = given(call, &asked->rtol) || given(call, &asked->atol);
    const bool steps = given(call, &asked->ulps);
    if (whole + each + steps > 1) {
        return call_fail(call, "--l2, --ulps, and --rtol with --atol are three tests: give one");
    }
    *test = *asked;
    test->judge = each    ? JUDGE_EACH_ELEMENT
                  : steps ? JUDGE_BY_STEPS
                  : whole ? JUDGE_BY_L2
                          : JUDGE_BY_TYPE;
    /* Beyond this, a double no longer tells one count from the next. */
    return asked->ulps < 0x1p53 || call_fail(call, "--ulps must be under 2^53");
}

static bool show_difference(invocation *call) {
    diff_work work = {.call = call};
    if (!choose_test(call, &work.standard.test) || !open_inputs(&work)) {
        return false;
    }
    const layout *a = &work.given->layout;
    const layout *b = &work.reference->layout;
    work.same_shape =
        a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
    if ((moves_can_transpose(a, b) && !examine(&work)) || !call_finish_inputs(call)) {
        return false;
    }
    call->differs = !work.match;
    findings list = {0};
    findings_add_flag(&list, "match", work.match);
    add_cause(&list, &work.cause);
    if (work.same_shape) {
        add_errors(&list, &work, a);
    } else {
        findings_add_tuple(&list, "shape", a->shape, a->rank);
        findings_add_tuple(&list, "reference_shape", b->shape, b->rank);
    }
    return findings_write(&list, call_output_options(call)->json, call->output, &call->limits);
}

const op diff_op = {
    .name = "diff",
    .summary = "compare A with the reference B; status 1 if they differ",
    .description =
        "By default the relative L2 error must suit the coarser type (1e-13 for double\n"
        "precision, 1e-5 for single, 2e-3 for float16, 2e-2 for bfloat16, 0 for two\n"
        "integer tensors), and no element may be far off. --ulps counts steps of that\n"
        "type: counts for integers, PCM and IQ, or the spacing of floats at B's greatest\n"
        "magnitude. With --rtol or --atol, each element must be within atol + rtol * |B|.\n"
        "A tolerance that would pass all zeros is an error. Other shapes, or a NaN or an\n"
        "infinity on one side only, are a difference. The report names the cause if A is\n"
        "B but for a scale, or is conjugate, reversed, shifted, bit-reversed, swapped or\n"
        "transposed. A raw A with no --in-dtype is taken to have B's type and shape.",
    .examples = EXAMPLES("fftk fft z.npy : ifft : diff - z.npy",
                         "fftk cast x.npy --dtype float16 : diff - x.npy --ulps 1 --json"),
    .operands = {"A", "B"},
    .selects_all = true,
    .writes = WRITES_REPORT,
    .options = &(const option_set)OPTION_SET(rows, diff_test, .judge = JUDGE_BY_TYPE),
    .show = show_difference,
};
