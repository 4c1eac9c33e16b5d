#include "formats/format_options.h"

#include <string.h>

#include "formats/catalog.h"

typedef struct {
    stored_type type;
    length_list shape;
    size_t offset, interleaved;
    storage_order order;
} raw_options;

static const choice orders[] = {{"C", ORDER_C}, {"F", ORDER_F}, {0}};
static const option_row raw_rows[] = {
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
const option_set raw_option_set = OPTION_SET(raw_rows, raw_options, .offset = 0);

typedef struct {
    const char *member;
} member_options;

static const option_row member_rows[] = {
    {VALUE("member", "NAME", VALUE_TEXT, member_options, member,
           "which array of an .npz or .safetensors file")},
};
const option_set member_option_set = OPTION_SET(member_rows, member_options, 0);

void format_options_copy(read_request *request) {
    const option_values *values = request->values;
    if (values == NULL) {
        return;
    }
    const raw_options *raw =
        options_of(request->role == ROLE_FIRST ? values : NULL, &raw_option_set);
    request->member = ((const member_options *)options_of(values, &member_option_set))->member;
    request->has_type = option_given(values, &raw->type) != NULL;
    request->type = raw->type.type;
    request->bytes = raw->type.bytes;
    request->has_shape = option_given(values, &raw->shape) != NULL;
    request->rank = raw->shape.count;
    memcpy(request->shape, raw->shape.values, sizeof request->shape);
    request->order = raw->order;
    request->offset = raw->offset;
    request->interleaved = raw->interleaved;
}
