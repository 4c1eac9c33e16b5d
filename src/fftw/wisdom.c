#include "fftw/wisdom.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool copy_list(int (*read_char)(void *data), void *data, FILE *copy) {
    int next = 0;
    for (const char *expected = "(fftw"; *expected != '\0'; expected++) {
        do {
            next = read_char(data);
        } while (next > 0 && isspace((unsigned char)next));
        if (next != *expected || putc(next, copy) == EOF) {
            return false;
        }
    }
    for (int depth = 1; depth > 0;) {
        next = read_char(data);
        depth += (next == '(') - (next == ')');
        if (next <= 0 || depth > 2 || putc(next, copy) == EOF) {
            return false;
        }
    }
    return putc('\n', copy) != EOF;
}

/* Without the space that follows it. */
static size_t heading_length(const char *list) {
    size_t length = 1 + strcspn(list + 1, "()");
    while (isspace((unsigned char)list[length - 1])) {
        length--;
    }
    return length;
}

static bool has_label(const char *list, const char *label) {
    const char *found = strstr(list, label);
    return found != NULL && found < list + heading_length(list);
}

char *wisdom_read(const char *label, int (*read_char)(void *data), void *data) {
    char *list = NULL;
    size_t length = 0;
    FILE *copy = open_memstream(&list, &length);
    if (copy == NULL) {
        return NULL;
    }
    const bool is_whole = copy_list(read_char, data, copy);
    if (fclose(copy) != 0 || !is_whole || list == NULL || !has_label(list, label)) {
        free(list);
        return NULL;
    }
    return list;
}

int wisdom_next_in_file(void *file) {
    return getc(file);
}

int wisdom_next_in_string(void *cursor) {
    const char **text = cursor;
    return (unsigned char)*(*text)++;
}

/* From the start of the list, or of an entry. */
static const char *next_entry(const char *from) {
    return strchr(from + 1, '(');
}

static size_t entry_length(const char *entry) {
    return strcspn(entry, ")") + 1;
}

static int compare_entries(const void *a, const void *b) {
    const char *first = *(const char *const *)a;
    return strncmp(first, *(const char *const *)b, entry_length(first));
}

bool wisdom_has_entries(const char *list) {
    return list != NULL && next_entry(list) != NULL;
}

bool wisdom_same_build(const char *list, const char *other) {
    return list != NULL && other != NULL && heading_length(list) == heading_length(other) &&
           memcmp(list, other, heading_length(list)) == 0;
}

/* Of a list that has some. NULL if there is no memory. */
static const char **sorted_entries(const char *list, size_t *count) {
    *count = 0;
    for (const char *entry = list; (entry = next_entry(entry)) != NULL;) {
        ++*count;
    }
    const char **entries = calloc(*count + 1, sizeof *entries);
    if (entries != NULL) {
        for (size_t i = 0; i < *count; i++) {
            entries[i] = list = next_entry(list);
        }
        qsort(entries, *count, sizeof *entries, compare_entries);
    }
    return entries;
}

static bool write_union(const char *kept, const char *added, FILE *to) {
    size_t count = 0;
    const char **known = sorted_entries(kept, &count);
    const size_t open_length = (size_t)(strrchr(kept, ')') - kept);
    bool well = known != NULL && fwrite(kept, open_length, 1, to) == 1;
    for (const char *entry = added; well && (entry = next_entry(entry)) != NULL;) {
        if (bsearch(&entry, known, count, sizeof *known, compare_entries) == NULL) {
            well = fputs("  ", to) != EOF && fwrite(entry, entry_length(entry), 1, to) == 1 &&
                   putc('\n', to) != EOF;
        }
    }
    free(known);
    return well && fputs(")\n", to) != EOF;
}

bool wisdom_merge(char **kept, const char *added) {
    const bool has_entries = wisdom_has_entries(*kept);
    if (has_entries && !wisdom_has_entries(added)) {
        return true;
    }
    char *merged = NULL;
    size_t length = 0;
    FILE *to = open_memstream(&merged, &length);
    if (to == NULL) {
        return false;
    }
    const bool well = has_entries && wisdom_same_build(*kept, added) ? write_union(*kept, added, to)
                                                                     : fputs(added, to) != EOF;
    if (fclose(to) != 0 || !well || merged == NULL) {
        free(merged);
        return false;
    }
    free(*kept);
    *kept = merged;
    return true;
}

/* A pipe or a terminal is not read. */
static bool holds_entries(const char *label, const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (file == NULL) {
        return false;
    }
    char *list = wisdom_read(label, wisdom_next_in_file, file);
    const bool holds = wisdom_has_entries(list);
    free(list);
    (void)fclose(file); /* it was only read */
    return holds;
}

bool wisdom_save(const char *label, const char *list, const char *path) {
    if (!wisdom_has_entries(list) && holds_entries(label, path)) {
        return true;
    }
    FILE *file = fopen(path, "we");
    if (file == NULL) {
        return false;
    }
    const bool is_written = fputs(list, file) != EOF;
    return fclose(file) == 0 && is_written;
}
