#include "io/format.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/format_table.h"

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

static bool is_listed(const char *name, const char *list) {
    for (size_t length = 0; *list != '\0'; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncasecmp(name, list, length) == 0 && name[length] == '\0') {
            return true;
        }
    }
    return false;
}

static file_format find_format(const char *name, bool is_extension) {
    for (file_format format = 0; format < FORMAT_COUNT; format++) {
        const format_row *row = &format_table[format];
        if (is_listed(name, row->extensions) || (!is_extension && is_listed(name, row->name))) {
            return format;
        }
    }
    dtype type;
    byte_order bytes = BYTES_NATIVE;
    return format_implied_type(name, &type, &bytes) ? FORMAT_RAW : FORMAT_UNSPECIFIED;
}

file_format format_from_name(const char *name) {
    return find_format(name, false);
}

const char *path_extension(const char *path) {
    const char *dot = path == NULL ? NULL : strrchr(path, '.');
    return dot == NULL || strchr(dot, '/') != NULL ? "" : dot + 1;
}

static char *extended(const char *path, size_t kept, const char *extension, bool in_capitals) {
    const size_t size = kept + strlen(extension) + 2;
    char *made = malloc(size);
    if (made != NULL) {
        (void)snprintf(made, size, "%.*s.%s", (int)kept, path, extension);
        for (char *letter = made + kept; in_capitals && *letter != '\0'; letter++) {
            *letter = (char)toupper((unsigned char)*letter);
        }
    }
    return made;
}

char *path_sibling(const char *path, const char *extension) {
    const char *own = path_extension(path);
    const size_t stem = strlen(path) - strlen(own) - (own[0] != '\0');
    return strcasecmp(own, extension) == 0
               ? strdup(path)
               : extended(path, stem, extension, isupper((unsigned char)own[0]));
}

static extension_text listed_extension(file_format format, size_t place) {
    const char *list = format_table[format].extensions;
    for (; place > 0; place--) {
        list += strcspn(list, " ") + 1;
    }
    extension_text found;
    (void)snprintf(found.text, sizeof found.text, "%.*s", (int)strcspn(list, " "), list);
    return found;
}

char *pair_path(const char *path, file_format format, pair_part part) {
    const extension_text wanted = listed_extension(format, part);
    return format_from_extension(path) == format ? path_sibling(path, wanted.text)
                                                 : extended(path, strlen(path), wanted.text, false);
}

bool path_is_standard(const char *path) {
    return path == NULL || strcmp(path, "-") == 0;
}

file_format format_from_extension(const char *path) {
    return find_format(path_extension(path), true);
}

extension_text format_extension(file_format format) {
    return format == FORMAT_TERMINAL ? (extension_text){"txt"} : listed_extension(format, 0);
}

bool format_is_text(file_format format) {
    return format_table[format].family == FAMILY_TEXT;
}

bool format_is_audio(file_format format) {
    return format_table[format].family == FAMILY_AUDIO;
}

bool format_is_picture(file_format format) {
    return (format_table[format].family & (FAMILY_PICTURE | FAMILY_IMAGE)) != 0;
}

bool format_has_shape(file_format format) {
    return format_table[format].has_shape;
}

bool format_is_written(file_format format, unsigned families) {
    const format_row *row = &format_table[format];
    const unsigned shared = row->family & families;
    return (shared != 0 && row->create != NULL) || (shared & FAMILY_PICTURE) != 0;
}

format_list formats_written(unsigned families) {
    format_list list = {""};
    unsigned left = 0;
    for (file_format format = 0; format < FORMAT_COUNT; format++) {
        left += format_is_written(format, families);
    }
    for (file_format format = 0; format < FORMAT_COUNT; format++) {
        if (format_is_written(format, families)) {
            const size_t used = strlen(list.text);
            left--;
            (void)snprintf(list.text + used, sizeof list.text - used, "%s%s",
                           format_table[format].name,
                           left > 1    ? ", "
                           : left == 1 ? " or "
                                       : "");
        }
    }
    return list;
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

const signature *format_signature(const unsigned char *head, size_t got, file_format *format) {
    const signature *longest = NULL;
    for (file_format each = 0; each < FORMAT_COUNT; each++) {
        const signature *start = format_table[each].signatures;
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

bool format_recognise(input_file *input, file_format *format) {
    unsigned char head[TEXT_PROBE_BYTES];
    size_t got = 0;
    if (!input_peek(input, head, 0, LONGEST_SIGNATURE, &got)) {
        return false;
    }
    if (format_signature(head, got, format) != NULL) {
        return true;
    }
    /* Some files, such as MP3 and MATLAB's version 4, have no first bytes of their own. */
    const bool may_lack_signature =
        format_is_audio(*format) || format_table[*format].refusal != NULL;
    if (may_lack_signature && !input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    if (!may_lack_signature || could_be_text(head, got)) {
        *format = FORMAT_TEXT;
    }
    return true;
}

bool format_recognise_refused(input_file *input, file_format *format) {
    file_format found = *format;
    if (!format_recognise(input, &found)) {
        return false;
    }
    *format = format_table[found].refusal != NULL || found == FORMAT_NPZ ? found : *format;
    return true;
}

bool format_recognise_raw(input_file *input, file_format *format) {
    unsigned char head[TEXT_PROBE_BYTES];
    size_t got = 0;
    if (!input_peek(input, head, 0, sizeof head, &got)) {
        return false;
    }
    *format = could_be_text(head, got) ? *format : FORMAT_RAW;
    return true;
}
