#include "cli/prepare.h"

#include <unistd.h>

#include "cli/host.h"
#include "cli/requests.h"
#include "io/files/output.h"

static const unsigned families_written[] = {
    [WRITES_TENSOR] = TENSOR_FAMILIES,
    [WRITES_TABLE] = FAMILY_ARRAY | FAMILY_TEXT,
    [WRITES_SPECTRUM] = FAMILY_ARRAY | FAMILY_TEXT | FAMILY_PICTURE,
    [WRITES_PIXELS] = FAMILY_ARRAY | FAMILY_TEXT | FAMILY_PICTURE,
    [WRITES_PICTURE] = FAMILY_PICTURE,
    [WRITES_REPORT] = FAMILY_TEXT,
};

static file_format default_format(const invocation *call) {
    switch (call->command->writes) {
    case WRITES_TENSOR:
        if (call->command->keeps_rate && call->options->out_dir != NULL) {
            return FORMAT_WAV;
        }
        return call->to_terminal ? FORMAT_TEXT : FORMAT_NPY;
    case WRITES_TABLE:
    case WRITES_SPECTRUM:
        return FORMAT_CSV;
    case WRITES_REPORT:
        return FORMAT_TEXT;
    default:
        return FORMAT_PNG;
    }
}

static bool choose_format(invocation *call) {
    const settings *options = call->options;
    const command *which = call->command;
    const unsigned families = families_written[which->writes];
    if (options->json && options->to != NULL) {
        return report_fail(call->limits.report, "--json and --to cannot both be given");
    }
    if (options->to != NULL) {
        call->format = format_from_name(options->to);
        return format_is_written(call->format, families) ||
               report_fail(call->limits.report, "--to: %s writes %s, not '%s'", which->name,
                           formats_written(families).text, options->to);
    }
    if (which->writes == WRITES_REPORT || options->json || *path_extension(call->output) == '\0') {
        call->to_terminal = prints_to_terminal(options);
        call->format = default_format(call);
        return true;
    }
    call->format = format_from_extension(call->output);
    return format_is_written(call->format, families) ||
           report_fail(call->limits.report,
                       "%s: the extension names no format that %s writes; change it, or give --to "
                       "with %s",
                       call->output, which->name, formats_written(families).text);
}

/* A file that is named after an IQ type would be read back as that type. */
static bool check_iq_name(const invocation *call) {
    const settings *options = call->options;
    const char *name = options->to != NULL ? options->to : path_extension(call->output);
    stored_type named;
    return !given(call, OPTION_DTYPE) || !format_implied_type(name, &named.type, &named.bytes) ||
           named.type.part == options->dtype.type.part ||
           report_fail(call->limits.report,
                       "--dtype %s: the output's format, %s, names another type; drop --dtype, or "
                       "give --to raw",
                       dtype_name(options->dtype.type), name);
}

/* Its bytes would be taken for commands to the terminal. */
static bool refuse_binary_on_terminal(const invocation *call) {
    const bool is_readable = format_is_text(call->format) || call->format == FORMAT_SVG ||
                             call->format == FORMAT_TERMINAL || call->to_terminal;
    return is_readable || !prints_to_terminal(call->options) ||
           report_fail(call->limits.report,
                       "--to %s: binary output is not written to a terminal; name a file with "
                       "--output, or send it down a pipe",
                       call->options->to);
}

bool prints_to_terminal(const settings *options) {
    return options->out_dir == NULL && output_is_standard(options->output) && isatty(STDOUT_FILENO);
}

/* What the command writes, or NULL for a tensor. */
static const char *result_name(const invocation *call) {
    const output_kind kind = call->command->writes;
    if (kind == WRITES_TENSOR) {
        return NULL;
    }
    if (format_is_picture(call->format)) {
        return "a picture";
    }
    return kind == WRITES_PIXELS ? NULL : kind == WRITES_REPORT ? "a report" : "a table of results";
}

/* From here on, opening an input that the output may not replace fails the job. */
static bool guard_inputs(invocation *call) {
    call->overwrites = (overwrite){.report = call->limits.report,
                                   .result = result_name(call),
                                   .option = "--output",
                                   .files = call->overwritten};
    call->limits.overwrites = &call->overwrites;
    const bool added = overwrite_add(&call->overwrites, call->output, call->format);
    overwrite_sort(&call->overwrites);
    return added;
}

static bool read_like(invocation *call) {
    const source_request request = side_request(call);
    source *model = NULL;
    if (!source_open(call->options->like, &request, &call->limits, &model)) {
        return false;
    }
    const source_info *info = source_describe(model);
    const bool ok = layout_is_known(&info->layout) || source_settle(model);
    call->like = (like_info){
        .name = call->options->like,
        .rate = info->rate,
        .length = info->layout.rank == 0 ? 1 : info->layout.shape[info->layout.rank - 1],
        .has_encoding = format_is_audio(info->format),
        .encoding = info->file_type.part,
    };
    source_close(model);
    return ok;
}

bool invocation_prepare(const command *which, const arguments *parsed, report *problems,
                        invocation *call) {
    static const char *const standard_input[] = {NULL};
    const settings *options = &parsed->options;
    *call = (invocation){
        .command = which,
        .options = options,
        .kind = parsed->kind,
        .all_inputs = parsed->operand_count > 0 ? parsed->operands : standard_input,
        .input_count = parsed->operand_count > 0 ? parsed->operand_count : 1,
        .output = options->output,
        .limits.threads =
            host_fit_threads(options->threads != 0 ? (unsigned)options->threads : host_cpus("")),
        .limits.memory = options->memory != 0 ? options->memory : host_memory("") / 2,
        .limits.report = problems,
    };
    for (size_t i = 0; i < parsed->operand_count && i < MOST_OPERANDS; i++) {
        call->inputs[i] = parsed->operands[i];
    }
    return choose_format(call) && check_iq_name(call) && refuse_binary_on_terminal(call) &&
           guard_inputs(call) && (options->like == NULL || read_like(call));
}
