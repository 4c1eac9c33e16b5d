#include "ops/outputs.h"

#include "base/arena.h"
#include "data/drain.h"
#include "data/views/view.h"
#include "formats/catalog.h"
#include "formats/text/options.h"
#include "formats/text/text.h"
#include "ops/inputs.h"
#include "ops/table.h"

static const choice orders[] = {{"C", ORDER_C}, {"F", ORDER_F}, {0}};
static const choice parts[] = {
    {"real", PART_REAL}, {"imag", PART_IMAG},   {"abs", PART_ABS},   {"power", PART_POWER},
    {"db", PART_DB},     {"phase", PART_PHASE}, {"conj", PART_CONJ}, {0}};

static const option_row output_rows[] = {
    {VALUE("to", "FORMAT", VALUE_TEXT, output_options, to,
           "the output's format, whatever its extension"),
     .list_hints = list_output_formats},
    {FLAG("json", output_options, json, "write JSON")},
    {VALUE("dtype", "TYPE", VALUE_TYPE, output_options, dtype,
           "the output's type, such as float32, complex64 or pcm16"),
     .hints = type_hints},
    {CHOICE("order", orders, output_options, order, "the output's storage order")},
    {CHOICE("part", parts, output_options, part, "write only this of each value")},
    {FLAG("out-pairs", output_options, out_pairs, "write complex values as real pairs")},
};
const option_set output_option_set = OPTION_SET(output_rows, output_options, 0);

static const struct {
    const char *options;
    unsigned families;
    const file_format *usual;
} kinds[] = {
    [WRITES_TENSOR] = {"to dtype order part out-pairs", TENSOR_FAMILIES, &npy_format},
    [WRITES_SIGNAL] = {"to dtype order part out-pairs", TENSOR_FAMILIES, &npy_format},
    [WRITES_TABLE] = {"to json dtype order", FAMILY_ARRAY | FAMILY_TEXT, &csv_format},
    [WRITES_SPECTRUM] = {"to json dtype order", FAMILY_ARRAY | FAMILY_TEXT | FAMILY_PICTURE,
                         &csv_format},
    [WRITES_PIXELS] = {"to dtype order", FAMILY_ARRAY | FAMILY_TEXT | FAMILY_PICTURE, &png_format},
    [WRITES_PICTURE] = {"to part", FAMILY_PICTURE, &png_format},
    [WRITES_REPORT] = {"json", FAMILY_TEXT, &text_format},
};

option_use output_options_for(output_kind kind) {
    return (option_use){&output_option_set, kinds[kind].options};
}

static bool writes_results(const invocation *call) {
    return call->op->writes == WRITES_TABLE || call->op->writes == WRITES_SPECTRUM;
}

static const file_format *usual_format(const invocation *call, bool is_batch) {
    const output_kind kind = call->op->writes;
    if (writes_results(call) && call_output_options(call)->json) {
        return &json_table_format;
    }
    if (writes_results(call) && call->prints_to_screen) {
        return &aligned_table_format;
    }
    if (call->op->keeps_rate && is_batch) {
        return &wav_format;
    }
    if (kind <= WRITES_SIGNAL && call->prints_to_screen) {
        return &text_format;
    }
    return kind == WRITES_PIXELS && !call->is_last ? &npy_format : kinds[kind].usual;
}

static bool find_format(invocation *call, bool is_batch) {
    const output_options *options = call_output_options(call);
    const op *which = call->op;
    const unsigned families = kinds[which->writes].families;
    if (options->json && options->to != NULL) {
        return call_fail(call, "--json and --to cannot both be given");
    }
    call->names_format = options->to != NULL || (which->writes != WRITES_REPORT && !options->json &&
                                                 *path_extension(call->output) != '\0');
    if (!call->names_format) {
        call->format = usual_format(call, is_batch);
        return true;
    }
    if (options->to != NULL) {
        call->format = format_from_name(options->to);
        return format_is_written(call->format, families) ||
               call_fail(call, "--to: %s writes %s, not '%s'", which->name,
                         formats_written(families).text, options->to);
    }
    call->format = format_from_extension(call->output);
    return format_is_written(call->format, families) ||
           call_fail(call,
                     "%s: the extension names no format that %s writes; change it, or give --to "
                     "with %s",
                     call->output, which->name, formats_written(families).text);
}

/* The name of an IQ type, as --to or as the extension, is both the format and the type. */
static const char *format_word(const invocation *call) {
    const char *to = call_output_options(call)->to;
    return to != NULL ? to : path_extension(call->output);
}

/* A file that is named after an IQ type would be read back as that type. */
static bool check_iq_name(const invocation *call) {
    const output_options *options = call_output_options(call);
    stored_type named;
    return !given(call, &options->dtype) ||
           !format_implied_type(format_word(call), &named.type, &named.bytes) ||
           named.type.part == options->dtype.type.part ||
           call_fail(call,
                     "--dtype %s: the output's format, %s, names another type; drop --dtype, or "
                     "give --to raw",
                     dtype_name(options->dtype.type), format_word(call));
}

/* Its bytes would be taken for commands to the terminal. */
static bool refuse_binary_on_terminal(const invocation *call) {
    return !call->prints_to_screen || !call->names_format || call->format->is_readable ||
           call_fail(call,
                     "--to %s: binary output is not written to a terminal; name a file with "
                     "--output, or send it down a pipe",
                     format_word(call));
}

bool call_choose_format(invocation *call, bool is_batch) {
    return find_format(call, is_batch) && check_iq_name(call) && refuse_binary_on_terminal(call) &&
           (call->format->has_members ||
            call_refuse(call, "name", "is for the array of a .safetensors or .h output"));
}

sink_request call_output_request(const invocation *call) {
    const output_options *options = call_output_options(call);
    const input_options *inputs = options_of(call->values, &input_option_set);
    /* A gradient is laid out as the input is, and --out-pairs then describes the file of --grad. */
    const bool is_gradient = option_given_among(call->values, "grad") != NULL;
    const bool pairs =
        inputs->pairs || (is_gradient ? (inputs->in_pairs & 1) != 0 : options->out_pairs);
    const storage_order implied_order = pairs ? ORDER_C : call->usual_order;
    sink_request request = {
        .format = call->format,
        .values = call->values,
        .type = options->dtype.type,
        .bytes = options->dtype.bytes,
        .part = options->part,
        .pairs = pairs,
        .order = given(call, &options->order) ? options->order : implied_order,
        .rate = call_stated_rate(call),
        .has_encoding = call->like.has_encoding,
        .encoding = call->like.encoding,
        .is_signal = call->op->writes == WRITES_SIGNAL,
        .is_results = writes_results(call),
        .is_for_fftk = call->writes_to_pipe && !call->names_format,
        .is_cast = call->is_cast,
    };
    request.type_is_implied = !given(call, &options->dtype) &&
                              format_implied_type(format_word(call), &request.type, &request.bytes);
    request.has_type = given(call, &options->dtype) || request.type_is_implied;
    return request;
}

bool call_keeps_tables(const invocation *call) {
    return format_is_text(call->format) && option_given_among(call->values, "no-header") == NULL;
}

storage_order call_cheapest_order(const invocation *call, storage_order own) {
    const sink_request request = call_output_request(call);
    return call->is_last ? sink_file_order(&request) : own;
}

/* With no format named, a signal is WAV if it fits one. */
static sink_request request_for(const invocation *call, const stream *result) {
    sink_request request = call_output_request(call);
    if (request.is_signal && !call->names_format && !call->prints_to_screen) {
        request.format = &wav_format;
        request.format = sink_fits_signal(&request, result) ? &wav_format : &npy_format;
    }
    return request;
}

bool call_write(const invocation *call, stream *result) {
    const sink_request request = request_for(call, result);
    if (request.is_results && !format_is_text(request.format) && !request.format->holds_labels) {
        result = table_as_array(result);
    }
    return result != NULL && stream_drain(result, call->output, &request);
}

/* A column of words is no signal in a pipe's table, and so is none in a chain. */
static bool drop_words(stream *table) {
    const axis_label *columns = &table->labels.axes[0];
    size_t *picks = arena_allocate(table->limits, table->layout.shape[0], sizeof *picks);
    size_t count = 0;
    for (size_t i = 0; picks != NULL && i < table->layout.shape[0]; i++) {
        picks[count] = i;
        count += strcmp(columns->names[i], columns->coded.name) != 0;
    }
    return picks != NULL && stream_pick(table, picks, count);
}

/* A pipe's table has its coordinates as a column, which the next link may count or ask for. */
static stream *show_first_column(stream *table, const invocation *next) {
    const input_options *asked = options_of(next->values, &input_option_set);
    const char *time_column = text_options_of(next->values)->time_column;
    if (table->labels.axes[0].coded.name != NULL && !drop_words(table)) {
        return NULL;
    }
    if (asked->channel == NULL && time_column == NULL) {
        return table;
    }
    const bool loses_words = asked->channel == NULL && table->labels.axes[1].names != NULL;
    stream *array = loses_words ? table : table_as_array(table);
    if (array != NULL && time_column != NULL) {
        array->labels.axes[1] = (axis_label){0};
    }
    return array;
}

bool call_hand_on(const invocation *call, stream *result, invocation *next) {
    static const file_form forms[] = {
        {0},
        {.has_columns = true, .has_no_shape = true},
        {.has_columns = true, .has_no_shape = true, .is_table = true}};
    const sink_request request = request_for(call, result);
    if (request.is_results && (result = show_first_column(result, next)) == NULL) {
        return false;
    }
    next->previous = result;
    next->previous_form =
        &forms[format_is_text(request.format) ? 2 : format_is_audio(request.format)];
    return stream_as_written(result, &request);
}
