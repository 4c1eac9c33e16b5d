#include "io/sink_plan.h"

#include <math.h>
#include <stdalign.h>

#include "base/checked.h"
#include "base/memory.h"
#include "io/arrays/npy.h"

enum { MOST_CHANNELS = 1024, MOST_FLAC_CHANNELS = 8, MOST_FLAC_RATE = 655350 };
enum { PIECE_ELEMENTS = 1024, WIDEST_ELEMENT = 16 };

static dtype working(dtype type) {
    return dtype_working(dtype_precision(type), type.is_complex);
}

static scalar_type pcm_of_same_width(scalar_type type) {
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

static bool audio_holds(file_format format, scalar_type type) {
    if (type == SCALAR_PCM32 || type == SCALAR_FLOAT32 || type == SCALAR_FLOAT64) {
        return format != FORMAT_FLAC;
    }
    return type == SCALAR_PCMU8 || type == SCALAR_PCM8 || type == SCALAR_PCM16 ||
           type == SCALAR_PCM24;
}

static bool choose_encoding(const char *name, dtype delivered, report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    const file_format format = request->format;
    plan->taken_as.part = pcm_of_same_width(delivered.part);
    if (dtype_kind(plan->taken_as) == KIND_INTEGER) {
        return report_fail(problems,
                           "%s: audio has no PCM like %s; cast it to int16, int32 or a "
                           "floating type first",
                           name, dtype_name(delivered));
    }
    scalar_type encoding = request->has_type       ? pcm_of_same_width(request->type.part)
                           : request->has_encoding ? request->encoding
                           : dtype_kind(delivered) == KIND_INTEGER ? plan->taken_as.part
                                                                   : SCALAR_FLOAT32;
    if (!audio_holds(format, encoding)) {
        if (request->has_type) {
            return report_fail(problems, "%s: --dtype %s: %s", name, dtype_name(request->type),
                               format == FORMAT_FLAC
                                   ? "FLAC takes pcmu8, pcm16 and pcm24"
                                   : "audio takes pcmu8, pcm16, pcm24, pcm32, float32 and float64");
        }
        encoding = format == FORMAT_FLAC ? SCALAR_PCM24 : SCALAR_FLOAT32;
    }
    if (encoding == SCALAR_PCMU8 || encoding == SCALAR_PCM8) { /* the same values */
        encoding = format == FORMAT_WAV ? SCALAR_PCMU8 : SCALAR_PCM8;
    }
    plan->written.part = encoding;
    return true;
}

static bool tensor_format_holds(const sink_plan *plan, dtype type) {
    type.is_complex = type.is_complex && !plan->request.pairs;
    if (plan->request.format == FORMAT_RAW) {
        return true;
    }
    return plan->request.format == FORMAT_NPY ? npy_holds(type)
                                              : dtype_kind(type) == KIND_FLOAT || npy_holds(type);
}

static bool choose_type(const char *name, dtype result, report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    if (!request->has_type) {
        const bool is_unnamed = result.is_complex && !request->pairs && !npy_holds(result) &&
                                !(request->format == FORMAT_RAW && result.part == SCALAR_FLOAT16);
        plan->written = dtype_kind(result) == KIND_SCALED || is_unnamed ? working(result) : result;
        return true;
    }
    plan->written = request->type;
    plan->written.is_complex = request->type.is_complex || (request->pairs && result.is_complex);
    return tensor_format_holds(plan, plan->written) ||
           report_fail(problems, "%s: --dtype %s is only for raw%s files; add --to raw%s", name,
                       dtype_name(request->type), request->type.is_complex ? "" : " and audio",
                       dtype_kind(request->type) == KIND_FLOAT ? " or --out-pairs" : "");
}

static bool choose_types(const char *name, dtype delivered, report *problems, sink_plan *plan) {
    const sink_request *request = &plan->request;
    const bool is_audio = format_is_audio(request->format);
    const dtype result = request->part == PART_WHOLE
                             ? delivered
                             : part_result_type(request->part, working(delivered));
    plan->taken_as = delivered;
    plan->written.is_complex = result.is_complex && request->pairs;
    if (!(is_audio ? choose_encoding(name, delivered, problems, plan)
                   : choose_type(name, result, problems, plan))) {
        return false;
    }
    plan->splits_pairs = request->pairs && plan->written.is_complex;
    if (is_audio && request->has_type && request->type.is_complex && !plan->splits_pairs) {
        return report_fail(problems,
                           "%s: --dtype %s: audio is real; --out-pairs writes a complex "
                           "signal as two channels",
                           name, dtype_name(request->type));
    }
    if (result.is_complex && !plan->written.is_complex && !request->may_drop_imaginary) {
        return report_fail(problems,
                           "%s: the result is complex, and %s%s would drop its imaginary "
                           "part; choose one with --part, or add --out-pairs",
                           name, is_audio ? "audio" : "--dtype ",
                           is_audio ? "" : dtype_name(request->type));
    }
    return true;
}

static bool check_audio(const char *name, const layout *delivered, report *problems,
                        sink_plan *plan) {
    const bool is_flac = plan->request.format == FORMAT_FLAC;
    const size_t signals = delivered->rank == 2 ? delivered->shape[0] : 1;
    const size_t most = is_flac ? MOST_FLAC_CHANNELS : MOST_CHANNELS;
    const double rate = plan->request.rate;
    if (signals != LENGTH_UNKNOWN && (signals == 0 || signals > most >> plan->splits_pairs)) {
        return report_fail(problems,
                           "%s: the shape %s is not 1 to %zu channels; time is the last "
                           "axis",
                           name, layout_shape_text(delivered).text, most);
    }
    if (rate <= 0) {
        return report_fail(problems, "%s: audio needs a sample rate; give --rate or --like", name);
    }
    plan->request.rate = round(rate);
    if (plan->request.rate < 1 || plan->request.rate > (is_flac ? MOST_FLAC_RATE : INT32_MAX)) {
        return report_fail(problems, "%s: the format cannot hold --rate %.10g", name, rate);
    }
    if (fabs(plan->request.rate - rate) > 1e-9 * rate) {
        report_warn(problems, "%s: the rate of %.10g Hz is rounded to a whole number", name, rate);
    }
    return true;
}

storage_order sink_file_order(const sink_request *request) {
    if (format_is_text(request->format)) {
        return request->rows ? ORDER_C : ORDER_F;
    }
    return format_is_audio(request->format) ? ORDER_F : request->pairs ? ORDER_C : request->order;
}

bool sink_plan_make(const char *name, const sink_request *request, const layout *delivered,
                    report *problems, sink_plan *plan) {
    *plan = (sink_plan){.request = *request, .order = sink_file_order(request)};
    if (request->format == FORMAT_UNSPECIFIED) {
        plan->request.format = FORMAT_NPY;
    }
    const file_format format = plan->request.format;
    if (!format_is_written(format, TENSOR_FAMILIES)) {
        return report_fail(problems, "%s: a tensor is not written in that format; --to takes %s",
                           name, formats_written(TENSOR_FAMILIES).text);
    }
    if (!choose_types(name, delivered->type, problems, plan)) {
        return false;
    }
    if (format == FORMAT_NPY || format == FORMAT_RAW) {
        return !plan->splits_pairs || delivered->rank < MAX_RANK ||
               report_fail(problems, "%s: --out-pairs would pass the limit of rank %d", name,
                           MAX_RANK);
    }
    plan->request.rows = request->rows && format_is_text(format);
    if (plan->request.rows || plan->splits_pairs) {
        plan->request.column_names = NULL;
    }
    if (delivered->rank > 2) {
        return report_fail(problems,
                           "%s: %s holds rank 2 at most, and the shape is %s; write .npy "
                           "with -o or --to npy",
                           name, format_is_text(format) ? "text" : "audio",
                           layout_shape_text(delivered).text);
    }
    return format_is_text(format) || check_audio(name, delivered, problems, plan);
}

layout sink_plan_layout(const sink_plan *plan, const layout *delivered) {
    layout tensor = *delivered;
    tensor.type = plan->written;
    tensor.type.is_complex = plan->written.is_complex && !plan->splits_pairs;
    tensor.order = plan->order;
    if (plan->request.format == FORMAT_NPY || plan->request.format == FORMAT_RAW) {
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
        size_t *columns = &tensor.shape[plan->request.rows ? 1 : 0];
        *columns = size_mul(*columns, 2);
    }
    return tensor;
}

void sink_plan_convert(const sink_plan *plan, char *to, const char *from, size_t count,
                       convert_losses *losses) {
    if (plan->request.part == PART_WHOLE) {
        convert(plan->written, to, plan->taken_as, from, count, losses);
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
        convert(plan->written, to + done * dtype_size(plan->written), taken, piece, step, losses);
    }
}
