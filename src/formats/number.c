#include "formats/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/stream.h"
#include "formats/text/fields.h"

bool word_is_decibels(const char *word, double *amplitude) {
    char *unit = NULL;
    const double level = strtod(word, &unit);
    *amplitude = pow(10, level / 20);
    return unit != word && strcasecmp(unit + (*unit == ' '), "dB") == 0 && isfinite(*amplitude);
}

static bool parse_word(const char *word, text_number *number) {
    *number = (text_number){0};
    return word_is_decibels(word, &number->parts[0]) ||
           parse_number((text_span){word, word + strlen(word)}, false, number);
}

bool word_is_number(const char *word) {
    text_number number;
    return parse_word(word, &number);
}

static bool fetch_number(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    (void)first;
    memcpy(elements, ((const text_number *)self->state)->parts, dtype_size(self->layout.type));
    *got = count;
    return true;
}

stream *number_open(const char *word, const resources *limits) {
    static const stream_methods methods = {.fetch = fetch_number};
    stream *made = stream_create(word, limits);
    text_number *number = made == NULL ? NULL : stream_wrap(made, &methods, sizeof *number);
    if (number == NULL) {
        return NULL;
    }
    (void)parse_word(word, number);
    made->layout.type = made->origin.type = dtype_working(FFTK_DOUBLE, number->is_complex);
    return made;
}
