/* Words in hexadecimal, as Verilog's $readmemh reads them. A word is the bits of one real number.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/raw.h"
#include "formats/catalog.h"
#include "tensor/convert.h"

enum { END = -1, WIDEST_WORD = 8, WORDS_AT_ONCE = 512 };

typedef struct {
    unpacker base;
    input_file source;
    dtype part;
    uint64_t all_ones; /* the greatest word */
    size_t line, words;
    size_t usual_digits; /* of all the words so far; SIZE_MAX if they differ */
    bool has_failed;

    unsigned char word[WIDEST_WORD];
    size_t left; /* the bytes at its end that no read has taken */

    size_t offset, next, filled;
    unsigned char block[COPY_BYTES];
} hex_reader;

static int peek(hex_reader *self) {
    if (self->next == self->filled && !self->has_failed) {
        self->has_failed = !input_read(&self->source, self->block, self->offset, sizeof self->block,
                                       &self->filled);
        self->filled = self->has_failed ? 0 : self->filled;
        self->offset += self->filled;
        self->next = 0;
    }
    return self->next < self->filled ? self->block[self->next] : END;
}

static int take(hex_reader *self) {
    const int letter = peek(self);
    self->next += letter != END;
    self->line += letter == '\n';
    return letter;
}

static bool refuse_line(const hex_reader *self, const char *cause) {
    return input_fail(&self->source, "line %zu: %s", self->line, cause);
}

/* After its first slash. */
static bool skip_comment(hex_reader *self) {
    input_leave_out(&self->source, "its comments");
    if (peek(self) != '/' && peek(self) != '*') {
        return refuse_line(self, "a comment starts with // or /*");
    }
    const bool is_block = take(self) == '*';
    for (int before = 0, letter = 0; letter != END; before = letter) {
        letter = take(self);
        if (is_block ? before == '*' && letter == '/' : letter == '\n' || letter == '\r') {
            return true;
        }
    }
    return !is_block || refuse_line(self, "it ends inside a comment");
}

static bool read_number(hex_reader *self, uint64_t most, uint64_t *value, size_t *digits) {
    *value = *digits = 0;
    bool has_prefix = false;
    for (int letter = 0; (letter = peek(self)) != END && !isspace(letter) && letter != '/';
         self->next++) {
        if (tolower(letter) == 'x' && *digits == 1 && *value == 0 && !has_prefix) {
            has_prefix = true;
            *digits = 0;
        } else if (isxdigit(letter)) {
            if (*value > most >> 4) {
                return input_fail(&self->source,
                                  "line %zu: the word is too wide for %s; check --in-dtype",
                                  self->line, dtype_name(self->part));
            }
            *value = *value << 4 |
                     (uint64_t)(isdigit(letter) ? letter - '0' : tolower(letter) - 'a' + 10);
            ++*digits;
        } else if (letter != '_') {
            return refuse_line(self, letter == ':' ? "Intel HEX cannot be read; convert it with "
                                                     "'objcopy -I ihex -O binary'"
                                     : tolower(letter) == 'x' || tolower(letter) == 'z'
                                         ? "the word has unknown bits, x or z"
                                         : "the word is not hexadecimal");
        }
    }
    return *digits > 0 || refuse_line(self, "the word has no digits");
}

/* After its @. Only one that changes nothing is taken. */
static bool check_address(hex_reader *self) {
    uint64_t address = 0;
    size_t digits = 0;
    return read_number(self, UINT64_MAX, &address, &digits) &&
           (address == self->words ||
            refuse_line(self, "the address leaves a gap or goes back; take it out"));
}

/* Leaves no bytes at the end of the input. */
static bool read_word(hex_reader *self) {
    for (int letter = 0; (letter = peek(self)) == '/' || letter == '@' || isspace(letter);) {
        (void)take(self);
        if ((letter == '/' && !skip_comment(self)) || (letter == '@' && !check_address(self))) {
            return false;
        }
    }
    if (peek(self) == END) {
        return !self->has_failed;
    }
    const size_t width = dtype_size(self->part);
    uint64_t value = 0;
    size_t digits = 0;
    if (!read_number(self, self->all_ones, &value, &digits)) {
        return false;
    }
    if (peek(self) == END && self->words > 1 && self->usual_digits != SIZE_MAX &&
        digits < self->usual_digits) {
        return refuse_line(self, "it is cut short, inside a word");
    }
    self->usual_digits = self->words++ == 0 || digits == self->usual_digits ? digits : SIZE_MAX;
    (void)store_little(self->word, value, width);
    self->left = width;
    return !self->has_failed;
}

static bool read_bytes(unpacker *base, void *bytes, size_t count, size_t *got) {
    hex_reader *self = (hex_reader *)base;
    for (*got = 0; *got < count;) {
        if (self->left == 0 && !read_word(self)) {
            return false;
        }
        if (self->left == 0) {
            return self->words > 0 || input_fail(&self->source, "it holds no words");
        }
        const size_t step = size_min(self->left, count - *got);
        memcpy((char *)bytes + *got, self->word + dtype_size(self->part) - self->left, step);
        self->left -= step;
        *got += step;
    }
    return true;
}

static void close_reader(unpacker *base) {
    input_close(&((hex_reader *)base)->source);
    free(base);
}

/* Words do not tell their type, so --in-dtype serves each input that is in hex. */
static bool open_hex(opened_file *from) {
    const raw_options *options = options_of(from->request->values, &raw_option_set);
    if (option_given(from->request->values, &options->type) == NULL) {
        return input_fail(&from->input, "hex input needs its type; give it with --in-dtype");
    }
    hex_reader *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(from->limits->report);
    }
    self->base = (unpacker){.read = read_bytes, .close = close_reader};
    self->part = (dtype){options->type.type.part, false};
    self->all_ones = UINT64_MAX >> 8 * (WIDEST_WORD - dtype_size(self->part));
    self->line = 1;
    input_unpack(&from->input, &self->base, &self->source);
    return raw_open_as(from, (stored_type){options->type.type, BYTES_LITTLE});
}

static bool put_words(writer *self, const void *elements, size_t first, size_t count) {
    (void)first;
    const dtype part = {self->layout.type.part, false};
    const size_t width = dtype_size(part);
    const size_t words = count * dtype_size(self->layout.type) / width;
    for (size_t done = 0, step = 0; done < words; done += step) {
        unsigned char bytes[WORDS_AT_ONCE * WIDEST_WORD];
        char text[WORDS_AT_ONCE * (2 * WIDEST_WORD + 1)];
        step = size_min(words - done, WORDS_AT_ONCE);
        memcpy(bytes, (const char *)elements + done * width, step * width);
        convert_byte_order(part, BYTES_BIG, bytes, step);
        char *end = text;
        for (const unsigned char *at = bytes; at < bytes + step * width; *end++ = '\n') {
            for (size_t i = 0; i < width; i++, at++) {
                *end++ = "0123456789abcdef"[*at >> 4];
                *end++ = "0123456789abcdef"[*at & 15];
            }
        }
        if (!output_write(self->output, text, (size_t)(end - text))) {
            return false;
        }
    }
    return true;
}

static bool finish_words(writer *self) {
    (void)self;
    return true;
}

static bool create_hex(const writer *model, writer **opened) {
    writer *self = writer_create(model, sizeof *self, opened);
    if (self != NULL) {
        self->put = put_words;
        self->finish = finish_words;
    }
    return self != NULL;
}

const file_format hex_format = {
    .name = "hex",
    .extensions = "hex mem",
    .family = FAMILY_ARRAY,
    .trusts_extension = true,
    .has_either_order = true,
    .holds_every_type = true,
    .is_readable = true,
    .open = open_hex,
    .plan = raw_plan,
    .create = create_hex,
};
