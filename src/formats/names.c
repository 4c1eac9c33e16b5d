#include "data/format.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/catalog.h"

enum { LONGEST_TYPE_NAME = 15, TEXT_PROBE_BYTES = 4096 };

bool format_implied_type(const char *name, dtype *type, byte_order *bytes) {
    char lower[LONGEST_TYPE_NAME + 1] = {0};
    if (strlen(name) > LONGEST_TYPE_NAME) {
        return false;
    }
    for (size_t i = 0; name[i] != '\0'; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    const char *iq_name = strcmp(lower, "cfile") == 0 ? "cf32" : lower;
    return iq_name[0] == 'c' && iq_name[1] != 'o' && dtype_parse(iq_name, type, bytes);
}

static const file_format *find_format(const char *name, bool is_extension) {
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        const file_format *format = *at;
        if (name_is_listed(name, format->extensions) ||
            (!is_extension && name_is_listed(name, format->name))) {
            return format;
        }
    }
    dtype type;
    byte_order bytes = BYTES_NATIVE;
    return format_implied_type(name, &type, &bytes) ? &raw_format : &no_format;
}

const file_format *format_from_name(const char *name) {
    return find_format(name, false);
}

const file_format *format_from_extension(const char *path) {
    return find_format(path_extension(path), true);
}

static bool is_read(const file_format *format, unsigned families) {
    return format->open != NULL && (format->family & families) != 0 && *format->name != '\0';
}

static bool has_members(const file_format *format, unsigned families) {
    return is_read(format, families) && format->has_members;
}

static void append(char *text, size_t size, const char *word, const char *after) {
    const size_t used = strlen(text);
    (void)snprintf(text + used, size - used, "%s%s", word, after);
}

static format_list list_names(bool (*is_listed)(const file_format *, unsigned), unsigned families) {
    format_list list = {""};
    unsigned left = 0;
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        left += is_listed(*at, families);
    }
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        if (is_listed(*at, families)) {
            left--;
            append(list.text, sizeof list.text, (*at)->name,
                   left > 1    ? ", "
                   : left == 1 ? " or "
                               : "");
        }
    }
    return list;
}

format_list formats_written(unsigned families) {
    return list_names(format_is_written, families);
}

format_list formats_read(void) {
    return list_names(is_read, TENSOR_FAMILIES);
}

format_list formats_with_members(void) {
    return list_names(has_members, TENSOR_FAMILIES);
}

static void list_words(bool (*is_listed)(const file_format *, unsigned), char *words, size_t size) {
    *words = '\0';
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        if (is_listed(*at, TENSOR_FAMILIES | FAMILY_PICTURE)) {
            append(words, size, *words != '\0' ? " " : "", (*at)->name);
            if ((*at)->other_names != NULL) {
                append(words, size, " ", (*at)->other_names);
            }
        }
    }
}

void list_input_formats(char *words, size_t size) {
    list_words(is_read, words, size);
}

void list_output_formats(char *words, size_t size) {
    list_words(format_is_written, words, size);
}

static bool starts_with(const unsigned char *head, size_t got, const signature *start) {
    for (size_t i = 0; i < start->length; i++) {
        if (i == got || (start->bytes[i] != '?' && (unsigned char)start->bytes[i] != head[i])) {
            return false;
        }
    }
    return true;
}

static bool could_be_text(const unsigned char *head, size_t got) {
    for (size_t i = 0; i < got; i++) {
        if (head[i] < '\t' || head[i] == 0xFF) {
            return false;
        }
    }
    return true;
}

const signature *format_signature(const unsigned char *head, size_t got,
                                  const file_format **format) {
    const signature *longest = NULL;
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        const file_format *each = *at;
        const signature *start = each->signatures;
        for (; start != NULL && start->length > 0; start++) {
            if (starts_with(head, got, start) &&
                (longest == NULL || start->length > longest->length)) {
                longest = start;
                if (format != NULL) {
                    *format = each;
                }
            }
        }
    }
    return longest;
}

bool format_recognise(input_file *input, const file_format **format) {
    unsigned char head[TEXT_PROBE_BYTES];
    size_t got = 0;
    if (!input_peek(input, head, 0, LONGEST_SIGNATURE, &got)) {
        return false;
    }
    if (format_signature(head, got, format) != NULL) {
        return true;
    }
    if (!input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    for (const file_format *const *at = all_formats; *at != NULL; at++) {
        if ((*at)->recognises != NULL && (*at)->recognises(head, got)) {
            *format = *at;
            return true;
        }
    }
    /* Some files, such as MP3, have no first bytes of their own. */
    const bool may_lack_signature =
        format_is_audio(*format) || (*format)->refusal != NULL || (*format)->may_lack_signature;
    if (!may_lack_signature || could_be_text(head, got)) {
        *format = &text_format;
    }
    return true;
}

bool format_recognise_refused(input_file *input, const file_format **format) {
    const file_format *found = *format;
    if (!format_recognise(input, &found)) {
        return false;
    }
    *format =
        found->refusal != NULL || found->has_members || found->recognises != NULL ? found : *format;
    return true;
}

bool format_recognise_raw(input_file *input, const file_format **format) {
    unsigned char head[TEXT_PROBE_BYTES];
    size_t got = 0;
    if (!input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    *format = could_be_text(head, got) ? *format : &raw_format;
    return true;
}
