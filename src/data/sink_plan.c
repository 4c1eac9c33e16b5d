#include "data/sink_plan.h"

#include <stdalign.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/signals.h"

enum { PIECE_ELEMENTS = 512, WIDEST_ELEMENT = 16 };

static dtype working(dtype type) {
    return dtype_working(dtype_precision(type), type.is_complex);
}

dtype sink_plan_result_type(const sink_request *request, dtype delivered) {
    return request->part == PART_WHOLE ? delivered
                                       : part_result_type(request->part, working(delivered));
}

scalar_type sink_plan_pcm_like(scalar_type type) {
    switch (type) {
    case SCALAR_UINT8:
        return SCALAR_PCMU8;
    case SCALAR_INT8:
        return SCALAR_PCM8;
    case SCALAR_INT16:
        return SCALAR_PCM16;
    case SCALAR_INT32:
        return SCALAR_PCM32;
    default:
        return type;
    }
}

bool sink_plan_refuse_real(const char *name, const char *cause, const char *detail,
                           report *problems) {
    return report_fail(problems,
                       "%s: the result is complex, and %s%s would drop its imaginary "
                       "part; choose one with --part, or add --out-pairs",
                       name, cause, detail);
}

bool sink_plan_is_plain(dtype type) {
    return type.is_complex ? dtype_equal(type, working(type)) : dtype_kind(type) != KIND_SCALED;
}

static dtype default_type(const sink_request *request, dtype result, bool holds_all) {
    const bool is_unnamed = result.is_complex && !request->pairs && !sink_plan_is_plain(result) &&
                            !(holds_all && result.part == SCALAR_FLOAT16);
    return dtype_kind(result) == KIND_SCALED || is_unnamed ? working(result) : result;
}

bool sink_plan_choose_type(const char *name, dtype delivered, bool (*holds)(dtype type),
                           report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    const dtype result = sink_plan_result_type(request, delivered);
    plan->written =
        request->has_type ? request->type : default_type(request, result, holds == NULL);
    if (!request->has_type && holds != NULL && !holds((dtype){plan->written.part, false})) {
        plan->written = result.part == SCALAR_BOOL ? (dtype){SCALAR_UINT8, false} : working(result);
    }
    plan->written.is_complex = plan->written.is_complex || (request->pairs && result.is_complex);
    plan->splits_pairs = request->pairs && plan->written.is_complex;
    const dtype stored = {plan->written.part, plan->written.is_complex && !request->pairs};
    if (request->has_type && holds != NULL && !holds(stored)) {
        return report_fail(problems, "%s: --dtype %s is only for raw%s files; add --to raw%s", name,
                           dtype_name(request->type), request->type.is_complex ? "" : " and audio",
                           dtype_kind(request->type) == KIND_FLOAT ? " or --out-pairs" : "");
    }
    return !result.is_complex || plan->written.is_complex || request->is_cast ||
           sink_plan_refuse_real(name, "--dtype ", dtype_name(request->type), problems);
}

bool sink_plan_refuse_pairs(const char *name, dtype delivered, report *problems,
                            const sink_plan *plan) {
    const sink_request *request = &plan->request;
    return !request->pairs || !sink_plan_result_type(request, delivered).is_complex ||
           report_fail(problems, "%s: --out-pairs does not apply to %s", name,
                       request->format->name);
}

bool sink_plan_check_columns(const char *name, const char *kind, const layout *delivered,
                             report *problems) {
    return delivered->rank <= 2 ||
           report_fail(problems,
                       "%s: %s holds rank 2 at most, and the shape is %s; write .npy "
                       "with -o or --to npy",
                       name, kind, layout_shape_text(delivered).text);
}

bool sink_plan_check_rank(const char *name, const layout *delivered, report *problems,
                          const sink_plan *plan) {
    return !plan->splits_pairs || delivered->rank < MAX_RANK ||
           report_fail(problems, "%s: --out-pairs would pass the limit of rank %d", name, MAX_RANK);
}

storage_order sink_file_order(const sink_request *request) {
    if (request->format->order != NULL) {
        return request->format->order(request->values);
    }
    const file_format *format = request->format;
    if ((format->family & (FAMILY_TEXT | FAMILY_AUDIO | FAMILY_PAIR)) != 0) {
        return ORDER_F;
    }
    return format->has_either_order && !request->pairs ? request->order : ORDER_C;
}

/* The samples of a recording would come out as -1, 0 and 1. */
static bool check_scale_is_kept(const char *name, const stream *source, const sink_plan *plan) {
    const sink_request *request = &plan->request;
    return !request->is_signal || dtype_kind(source->origin.type) != KIND_SCALED ||
           dtype_kind(plan->written) != KIND_INTEGER || request->part == PART_DB ||
           request->part == PART_PHASE ||
           report_fail(
               source->limits->report,
               "%s: the samples lie between -1 and 1, and %s holds only whole numbers; give "
               "--dtype a pcm or IQ type, in a raw or audio file",
               name, dtype_name(plan->written));
}

static bool is_iq(const stream *source) {
    const size_t rank = source->layout.rank;
    const axis_label *axes = source->labels.axes;
    const stream_origin *origin = &source->origin;
    return rank > 0 && axis_is_time(&axes[rank - 1]) && axes[rank - 1].record == NULL &&
           axes[0].record == NULL &&
           (axes[rank - 1].center != 0 ||
            (origin->format->has_time_last && origin->type.is_complex));
}

static void start_plan(const sink_request *request, const stream *source, sink_plan *plan) {
    const size_t rank = source->layout.rank;
    *plan = (sink_plan){.labels = source->labels,
                        .request = *request,
                        .is_iq = is_iq(source),
                        .taken_as = source->layout.type,
                        .order = sink_file_order(request)};
    labels_take_part(&plan->labels, rank, request->part);
    if (rank < MAX_RANK) {
        plan->labels.axes[rank] = (axis_label){0}; /* that of --out-pairs */
    }
    const double own = signals_rate(source);
    const double rate = own != 0 ? own : labels_sample_rate(&source->labels, rank);
    plan->request.rate = rate != 0 ? rate : request->rate;
}

bool sink_plan_make(const char *name, const sink_request *request, const stream *source,
                    const layout *delivered, sink_plan *plan) {
    start_plan(request, source, plan);
    const bool states_hertz = (request->format->family & (FAMILY_AUDIO | FAMILY_PAIR)) != 0;
    if ((states_hertz && !signals_require_time_unit(source, request->format->name)) ||
        !request->format->plan(name, delivered, source->limits->report, plan)) {
        return false;
    }
    /* A real signal has no frequencies below a centre. */
    const bool becomes_real = delivered->type.is_complex && !plan->written.is_complex;
    for (size_t axis = 0; becomes_real && axis < delivered->rank; axis++) {
        plan->labels.axes[axis].center = 0;
    }
    return check_scale_is_kept(name, source, plan);
}

bool sink_fits_signal(const sink_request *request, const stream *source) {
    const layout *tensor = &source->layout;
    report unheard = {0};
    sink_plan plan;
    start_plan(request, source, &plan);
    return signals_rate(source) != 0 && tensor->rank > 0 &&
           (tensor->rank == 1 || tensor->shape[0] != LENGTH_UNKNOWN) &&
           request->format->plan("", tensor, &unheard, &plan);
}

layout sink_plan_layout(const sink_plan *plan, const layout *delivered) {
    layout tensor = *delivered;
    tensor.type = plan->written;
    tensor.type.is_complex = plan->written.is_complex && !plan->splits_pairs;
    tensor.order = plan->order;
    if (!format_is_text(plan->request.format) && !format_is_audio(plan->request.format)) {
        if (plan->splits_pairs) {
            tensor.shape[tensor.rank++] = 2;
        }
        return tensor;
    }
    if (tensor.rank < 2) {
        tensor.shape[1] = tensor.rank == 1 ? tensor.shape[0] : 1;
        tensor.shape[0] = 1;
        tensor.rank = 2;
    }
    if (plan->splits_pairs) {
        size_t *columns = &tensor.shape[plan->order == ORDER_C ? 1 : 0];
        *columns = size_mul(*columns, 2);
    }
    return tensor;
}

void sink_plan_convert(const sink_plan *plan, dtype to_type, void *to, const char *from,
                       size_t count, convert_losses *losses) {
    void (*const encode)(dtype, void *, dtype, const void *, size_t, convert_losses *) =
        plan->request.is_cast ? convert : convert_nearest;
    if (plan->request.part == PART_WHOLE) {
        encode(to_type, to, plan->taken_as, from, count, losses);
        return;
    }
    alignas(CACHE_LINE) char piece[PIECE_ELEMENTS * WIDEST_ELEMENT];
    const dtype type = working(plan->taken_as);
    const dtype taken = part_result_type(plan->request.part, type);
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, PIECE_ELEMENTS);
        const char *whole = from + done * dtype_size(plan->taken_as);
        if (!dtype_equal(type, plan->taken_as)) {
            convert(type, piece, plan->taken_as, whole, step, NULL);
            whole = piece;
        }
        part_take(plan->request.part, type, piece, whole, step);
        encode(to_type, (char *)to + done * dtype_size(to_type), taken, piece, step, losses);
    }
}
