#include "formats/text/text.h"

#include "formats/catalog.h"
#include "formats/text/options.h"
#include "formats/text/write/styles.h"

static bool holds(dtype type) {
    return dtype_kind(type) == KIND_FLOAT || sink_plan_is_plain(type);
}

static bool plan_text(const char *name, const layout *delivered, report *problems,
                      sink_plan *plan) {
    const text_options *options = text_options_of(plan->request.values);
    if (options->header && options->no_header) {
        return report_fail(problems, "--header and --no-header cannot both be given");
    }
    return sink_plan_choose_type(name, delivered->type, holds, problems, plan) &&
           sink_plan_check_columns(name, "text", delivered, problems);
}

static storage_order order_of_lines(const option_values *values) {
    return text_options_of(values)->rows ? ORDER_C : ORDER_F;
}

/* The header needs the number of columns. */
static bool lacks_width(const layout *tensor) {
    return tensor->shape[tensor->order == ORDER_C ? 1 : 0] == LENGTH_UNKNOWN;
}

static bool create_text(const writer *model, writer **opened) {
    return text_writer_open(model, &tab_style, opened);
}

static bool create_csv(const writer *model, writer **opened) {
    return text_writer_open(model, &comma_style, opened);
}

static bool create_json(const writer *model, writer **opened) {
    return text_writer_open(model, &json_style, opened);
}

static bool create_aligned(const writer *model, writer **opened) {
    return text_writer_open(model, &aligned_style, opened);
}

#define WRITTEN_BY(function)                                                                       \
    .family = FAMILY_TEXT, .is_readable = true, .plan = plan_text,                                 \
    .waits_for_length = lacks_width, .create = (function)

const file_format text_format = {
    .name = "text",
    .extensions = "txt text tsv",
    .trusts_extension = true,
    .reading = {&text_option_set, "separator decimal-comma decimal-point time-column time-unit "
                                  "time-format gaps missing where skip-bad-lines rows"},
    .writing = {&text_option_set, "rows header no-header"},
    .open = text_open,
    .order = order_of_lines,
    WRITTEN_BY(create_text),
};

const file_format csv_format = {
    .name = "csv",
    .extensions = "csv",
    .trusts_extension = true,
    .open = text_open,
    .order = order_of_lines,
    WRITTEN_BY(create_csv),
};

const file_format json_table_format = {
    .name = "json", .extensions = "json", WRITTEN_BY(create_json)};
const file_format aligned_table_format = {
    .name = "text", .extensions = "txt", WRITTEN_BY(create_aligned)};
