#include "formats/arrays/raw.h"

#include <string.h>
#include <strings.h>

#include "formats/arrays/payload.h"
#include "formats/arrays/plain_write.h"
#include "formats/catalog.h"

static const choice orders[] = {{"C", ORDER_C}, {"F", ORDER_F}, {0}};
static const option_row rows[] = {
    {VALUE("in-dtype", "TYPE", VALUE_TYPE, raw_options, type,
           "the first input is raw, of this type"),
     .hints = type_hints},
    {NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, raw_options, shape,
                  "the shape of raw input; one -1 is worked out")},
    {NOT_NEGATIVE("offset", "BYTES", VALUE_BYTES, raw_options, offset,
                  "skip this much of raw input")},
    {CHOICE("in-order", orders, raw_options, order, "the storage order of raw input (default C)")},
    {POSITIVE("interleaved", "C", VALUE_COUNT, raw_options, interleaved,
              "raw input holds C interleaved channels")},
};
const option_set raw_option_set = OPTION_SET(rows, raw_options, .offset = 0);

/* They describe only the first input. */
static const raw_options *options_for(const read_request *request) {
    return options_of(request->role == ROLE_FIRST ? request->values : NULL, &raw_option_set);
}

bool raw_is_asked_for(const read_request *request) {
    return option_given(request->values, &options_for(request)->type) != NULL;
}

static bool has_shape(const read_request *request) {
    return option_given(request->values, &options_for(request)->shape) != NULL;
}

bool raw_may_be_text(const char *path, const read_request *request) {
    const raw_options *options = options_for(request);
    return strcasecmp(path_extension(path), "dat") == 0 && !has_shape(request) &&
           options->offset == 0 && options->interleaved == 0 && options->order != ORDER_F;
}

bool raw_is_empty(const read_request *request) {
    const length_list *shape = &options_for(request)->shape;
    for (size_t axis = 0; axis < shape->count; axis++) {
        if (shape->values[axis] == 0) {
            return true;
        }
    }
    return false;
}

bool raw_refuse_options(const opened_file *from) {
    const raw_options *options = options_for(from->request);
    const bool has_type = raw_is_asked_for(from->request);
    const char *option = has_type                    ? "--in-dtype"
                         : has_shape(from->request)  ? "--shape"
                         : options->offset > 0       ? "--offset"
                         : options->interleaved > 0  ? "--interleaved"
                         : options->order == ORDER_F ? "--in-order"
                                                     : NULL;
    return option == NULL ||
           stream_fail(from->tensor, "%s describes raw input%s", option,
                       has_type ? ", which --from says it is not" : ", and needs --in-dtype");
}

static bool open_typed(opened_file *from, stored_type stored, bool is_typed) {
    const read_request *request = from->request;
    const raw_options *options = options_for(request);
    payload data = {.layout = {stored.type, options->order, 1, {LENGTH_UNKNOWN}},
                    .bytes = stored.bytes,
                    .offset = options->offset};
    if (!is_typed && !request->describe_raw(request->describe_context, &data.layout)) {
        return false;
    }
    if (has_shape(request) && options->interleaved > 0) {
        return input_fail(&from->input, "--shape and --interleaved both give its shape; drop one");
    }
    if (has_shape(request)) {
        data.layout.rank = options->shape.count;
        memcpy(data.layout.shape, options->shape.values, sizeof data.layout.shape);
    } else if (options->interleaved > 0) {
        data.layout = interleaved_layout(data.layout.type, options->interleaved, LENGTH_UNKNOWN);
    }
    from->form.has_no_shape = !has_shape(request);
    from->form.has_columns = options->interleaved > 1;
    return payload_open(from, &data);
}

bool raw_open_as(opened_file *from, stored_type stored) {
    return open_typed(from, stored, true);
}

static bool open_raw(opened_file *from) {
    const read_request *request = from->request;
    stored_type stored = options_for(request)->type;
    const bool is_typed =
        raw_is_asked_for(request) ||
        (request->format != NULL &&
         format_implied_type(request->format, &stored.type, &stored.bytes)) ||
        format_implied_type(path_extension(from->path), &stored.type, &stored.bytes);
    return is_typed || request->describe_raw != NULL
               ? open_typed(from, stored, is_typed)
               : input_fail(&from->input, "raw input needs its type; give it with --in-dtype");
}

bool raw_writer_open(const writer *model, writer **opened) {
    return plain_writer_open(model, &(plain_frame){.bytes = model->request->bytes}, opened);
}

bool raw_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    return sink_plan_choose_type(name, delivered->type, NULL, problems, plan) &&
           sink_plan_check_rank(name, delivered, problems, plan);
}

const file_format raw_format = {
    .name = "raw",
    .extensions = "raw bin dat iq",
    .other_names = "cu8 ci8 ci16 cf32 cf64",
    .family = FAMILY_ARRAY,
    .trusts_extension = true,
    .has_either_order = true,
    .holds_every_type = true,
    .is_shared = true,
    .reading = {&raw_option_set, NULL},
    .open = open_raw,
    .plan = raw_plan,
    .create = raw_writer_open,
};
