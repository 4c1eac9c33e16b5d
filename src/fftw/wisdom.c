#include "fftw/wisdom.h"

#include <ctype.h>

bool wisdom_read(int (*read_char)(void *data), void *data) {
    for (const char *expected = "(fftw"; *expected != '\0'; expected++) {
        int next = read_char(data);
        while (next > 0 && isspace((unsigned char)next)) {
            next = read_char(data);
        }
        if (next != *expected) {
            return false;
        }
    }
    for (size_t depth = 1; depth > 0;) {
        const int next = read_char(data);
        if (next <= 0) {
            return false;
        }
        depth = depth + (next == '(') - (next == ')');
    }
    return true;
}

static int next_in_file(void *file) {
    return getc(file);
}

bool wisdom_read_file(FILE *file) {
    return wisdom_read(next_in_file, file);
}

bool wisdom_read_path(const char *path) {
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return false;
    }
    const bool is_wisdom = wisdom_read_file(file);
    return fclose(file) == 0 && is_wisdom;
}

static int next_in_string(void *cursor) {
    const char **text = cursor;
    return (unsigned char)*(*text)++;
}

bool wisdom_read_string(const char *text) {
    return text != NULL && wisdom_read(next_in_string, &text);
}

bool wisdom_write_path(const char *text, const char *path) {
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        return false;
    }
    const bool is_written = fputs(text, file) != EOF;
    return fclose(file) == 0 && is_written;
}
