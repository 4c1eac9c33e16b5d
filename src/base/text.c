#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

static const char replacement[] = "\xef\xbf\xbd";
enum { REPLACEMENT_BYTES = sizeof replacement - 1 };

static bool continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static bool is_printable(uint32_t code) {
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    const bool reserved = (code >= 0xfdd0 && code < 0xfdf0) || (code & 0xfffe) == 0xfffe;
    return !control && !surrogate && !reserved && code <= 0x10ffff;
}

/* The bytes of the printable character at `text`, which goes to *code, or 0 if none starts there.
 */
static size_t printable_bytes(const char *text, size_t left, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char lead = (unsigned char)text[0];
    const size_t bytes = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (continues(text[0]) || lead >= 0xf8 || bytes > left) {
        return 0;
    }
    *code = bytes == 1 ? lead : lead & (0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if (!continues(text[i])) {
            return 0;
        }
        *code = *code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    return *code >= least[bytes] && is_printable(*code) ? bytes : 0;
}

/* Gives the place after the terminator. */
static char *put_clean(char *end, const char *text, size_t bytes) {
    bool is_in_bad_sequence = false;
    for (size_t at = 0; at < bytes;) {
        const unsigned char byte = (unsigned char)text[at];
        uint32_t code = 0;
        const size_t good = printable_bytes(text + at, bytes - at, &code);
        is_in_bad_sequence = continues(text[at]) ? is_in_bad_sequence
                                                 : good == 0 && byte >= 0xc0 && at + 1 < bytes &&
                                                       continues(text[at + 1]);
        if (good > 0) {
            memcpy(end, text + at, good);
            end += good;
        } else if (byte >= '\t' && byte <= '\r') {
            *end++ = ' ';
        } else if (byte >= 0xa0 && !is_in_bad_sequence) {
            *end++ = (char)(0xc0 | byte >> 6);
            *end++ = (char)(0x80 | (byte & 0x3f));
        } else {
            memcpy(end, replacement, REPLACEMENT_BYTES);
            end += REPLACEMENT_BYTES;
        }
        at += size_max(good, 1);
    }
    *end = '\0';
    return end + 1;
}

static size_t most_clean_bytes(size_t bytes) {
    return size_add(size_mul(bytes, REPLACEMENT_BYTES), 1);
}

char *text_clean(const char *text, size_t bytes) {
    char *clean = malloc(most_clean_bytes(bytes));
    if (clean != NULL) {
        (void)put_clean(clean, text, bytes);
    }
    return clean;
}

char **texts_clean(const char *const *texts, size_t count) {
    size_t bytes = size_mul(count, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        bytes = size_add(bytes, texts[i] == NULL ? 0 : most_clean_bytes(strlen(texts[i])));
    }
    char **clean = (char **)malloc(size_max(bytes, 1));
    if (clean == NULL) {
        return NULL;
    }
    char *end = (char *)(clean + count);
    for (size_t i = 0; i < count; i++) {
        clean[i] = texts[i] == NULL ? NULL : end;
        end = texts[i] == NULL ? end : put_clean(end, texts[i], strlen(texts[i]));
    }
    return clean;
}

bool texts_make_clean(char ***texts, size_t count) {
    char **raw = *texts;
    if (raw == NULL) {
        return true;
    }
    *texts = texts_clean((const char *const *)raw, count);
    free((void *)raw);
    return *texts != NULL;
}

void text_mask(char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t code = 0;
        const size_t good = printable_bytes(text, (size_t)(end - text), &code);
        if (good == 0) {
            *text = *text == '\t' ? ' ' : '?';
        }
        text += size_max(good, 1);
    }
}

const char *text_next(const char *text) {
    do {
        text++;
    } while (continues(*text));
    return text;
}

size_t text_length(const char *text) {
    size_t length = 0;
    for (; *text != '\0'; text = text_next(text)) {
        length++;
    }
    return length;
}

bool text_needs_shaping(const char *text) {
    for (; *text != '\0'; text = text_next(text)) {
        uint32_t code = 0;
        (void)printable_bytes(text, (size_t)(text_next(text) - text), &code);
        const bool hebrew_to_myanmar = code >= 0x590 && code < 0x10a0;
        const bool presentation_form =
            (code >= 0xfb1d && code < 0xfe00) || (code >= 0xfe70 && code < 0xfeff);
        if (hebrew_to_myanmar || presentation_form) {
            return true;
        }
    }
    return false;
}
