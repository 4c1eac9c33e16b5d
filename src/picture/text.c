#include "picture/text.h"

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

char *text_clean(const char *text, size_t bytes) {
    char *clean = malloc(size_add(size_mul(bytes, REPLACEMENT_BYTES), 1));
    if (clean == NULL) {
        return NULL;
    }
    char *end = clean;
    for (size_t at = 0; at < bytes;) {
        uint32_t code = 0;
        const size_t good = printable_bytes(text + at, bytes - at, &code);
        if (good > 0) {
            memcpy(end, text + at, good);
            end += good;
        } else if (text[at] >= '\t' && text[at] <= '\r') {
            *end++ = ' ';
        } else {
            memcpy(end, replacement, REPLACEMENT_BYTES);
            end += REPLACEMENT_BYTES;
        }
        at += size_max(good, 1);
    }
    *end = '\0';
    return clean;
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
