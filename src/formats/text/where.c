#include "formats/text/where.h"

#include "base/arena.h"

/* A comma ends a condition only if another follows, so a value may have commas. */
static const char *end_of_condition(const char *text) {
    const char *sign = strchr(text, '=');
    const char *comma = sign != NULL ? strchr(sign, ',') : NULL;
    return comma != NULL && strchr(comma, '=') != NULL ? comma : text + strlen(text);
}

bool where_read(table *in) {
    const resources *limits = in->from->limits;
    for (const char *at = in->asked.where; at != NULL;) {
        const char *end = end_of_condition(at);
        char *name = arena_text(limits, "%.*s", (int)(end - at), at);
        if (name == NULL) {
            return false;
        }
        char *sign = strrchr(name, '=');
        if (sign == NULL || in->condition_count == MOST_CONDITIONS) {
            return report_fail(limits->report,
                               "--where '%s': it takes COLUMN=VALUE, or up to %d of those",
                               in->asked.where, MOST_CONDITIONS);
        }
        *sign = '\0';
        row_condition *added = &in->conditions[in->condition_count++];
        added->value = span_trimmed(span_of(sign + 1));
        if (!table_find_column(in, "--where", name, &added->column)) {
            return false;
        }
        at = *end != '\0' ? end + 1 : NULL;
    }
    return true;
}

/* The same text, or the same number. */
static bool matches(text_span cell, text_span value) {
    text_number numbers[2];
    return spans_are_equal(cell, value) ||
           (parse_number(value, true, &numbers[0]) && parse_number(cell, true, &numbers[1]) &&
            numbers[0].parts[0] == numbers[1].parts[0]);
}

bool where_keeps(const table *in, text_span row) {
    for (size_t i = 0; i < in->condition_count; i++) {
        const row_condition *own = &in->conditions[i];
        if (!matches(cell_at(row, in->start.separator, own->column), own->value)) {
            return false;
        }
    }
    return true;
}
