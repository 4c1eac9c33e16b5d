#include "io/number.h"

#include <stdlib.h>
#include <string.h>

#include "io/stage.h"
#include "io/text/fields.h"

static bool parse_word(const char *word, text_number *number) {
    return parse_number((text_span){word, word + strlen(word)}, false, number);
}

bool word_is_number(const char *word) {
    text_number number;
    return parse_word(word, &number);
}

static bool fetch_number(void *self, void *elements, size_t first, size_t count, size_t *got) {
    (void)first;
    const text_number *number = self;
    memcpy(elements, number->parts, dtype_size(dtype_working(FFTK_DOUBLE, number->is_complex)));
    *got = count;
    return true;
}

bool source_open_number(const char *word, const resources *limits, source **opened) {
    static const stage_methods methods = {.fetch = fetch_number, .release = free};
    text_number *number = calloc(1, sizeof *number);
    if (number == NULL) {
        return report_no_memory(limits->report);
    }
    (void)parse_word(word, number);
    const dtype type = dtype_working(FFTK_DOUBLE, number->is_complex);
    const source_info info = {.name = word, .layout.type = type, .file_type = type};
    *opened = NULL;
    return source_wrap(opened, &info, true, &methods, number, limits);
}
