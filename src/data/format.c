#include "data/format.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const file_format no_format = {.name = "", .extensions = ""};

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

static extension_text listed_extension(const file_format *format, size_t place) {
    const char *list = format->extensions;
    for (; place > 0; place--) {
        list += strcspn(list, " ") + 1;
    }
    extension_text found;
    (void)snprintf(found.text, sizeof found.text, "%.*s", (int)strcspn(list, " "), list);
    return found;
}

char *pair_path(const char *path, const file_format *format, pair_part part) {
    const extension_text wanted = listed_extension(format, part);
    return name_is_listed(path_extension(path), format->extensions)
               ? path_sibling(path, wanted.text)
               : extended(path, strlen(path), wanted.text, false);
}

bool path_is_standard(const char *path) {
    return path == NULL || strcmp(path, "-") == 0;
}

extension_text format_extension(const file_format *format) {
    return format->medium == MEDIUM_TERMINAL ? (extension_text){"txt"}
                                             : listed_extension(format, 0);
}

bool format_is_written(const file_format *format, unsigned families) {
    const unsigned shared = format->family & families;
    return (shared != 0 && format->create != NULL) || (shared & FAMILY_PICTURE) != 0;
}
