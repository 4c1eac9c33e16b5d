#include "jobs/tensor/cast.h"

#include "jobs/run/rows.h"

static bool check_scale_is_kept(const source_info *input, const sink_request *output,
                                report *problems) {
    const bool is_scaled =
        format_is_audio(input->format) || dtype_kind(input->file_type) == KIND_SCALED;
    if (!is_scaled || !output->has_type || dtype_kind(output->type) != KIND_INTEGER ||
        format_is_audio(output->format)) {
        return true;
    }
    if (output->part == PART_DB || output->part == PART_PHASE) {
        return report_fail(
            problems,
            "%s: --dtype %s: samples are cast to pcm types, not to plain integers; to "
            "cut the --part to whole numbers, pipe it into a second cast",
            input->name, dtype_name(output->type));
    }
    const size_t bytes = dtype_size(output->type);
    const char *real_type = bytes == 1 ? "pcmu8" : bytes == 2 ? "pcm16" : "pcm32";
    const char *complex_type = bytes == 1 ? "ci8" : bytes == 2 ? "ci16" : "ci32";
    return report_fail(problems,
                       "%s: its samples lie between -1 and 1, which --dtype %s would cut to 0; use "
                       "--dtype %s, in a raw or audio file",
                       input->name, dtype_name(output->type),
                       input->layout.type.is_complex ? complex_type : real_type);
}

/* The type to hand to the sink, which is also the output's unless one was asked for. */
static dtype delivered_type(const cast_request *request, dtype given) {
    const sink_request *output = &request->target.request;
    if (request->has_precision) {
        return dtype_working(request->precision, given.is_complex);
    }
    const bool is_scaled = dtype_kind(given) == KIND_SCALED;
    const bool stays_stored = !given.is_complex || output->pairs ||
                              (output->format == FORMAT_RAW && given.part == SCALAR_FLOAT16);
    if (output->part == PART_WHOLE && (output->has_type || (stays_stored && !is_scaled))) {
        return given;
    }
    const bool wants_double = output->has_type && output->type.part == SCALAR_FLOAT64;
    return dtype_working(wants_double ? FFTK_DOUBLE : dtype_precision(given), given.is_complex);
}

bool cast_job(const cast_request *request, const resources *limits) {
    const source_info *input = source_describe(request->input);
    if (!check_scale_is_kept(input, &request->target.request, limits->report)) {
        return false;
    }
    layout result = input->layout;
    result.type = delivered_type(request, result.type);
    destination target = request->target;
    target.request.may_drop_imaginary = target.request.has_type;
    target.request.cuts_fractions = true;
    const row_job job = {.inputs = {{request->input, result.type, 1}},
                         .rows = layout_elements(&result)};
    return rows_write(&job, &result, 1, &target, limits);
}
