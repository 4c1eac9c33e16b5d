/* The public functions for wisdom, in the precision of the file that includes this. */
#include "fftw/wisdom.h"

#define WISDOM_LABEL PRIVATE_EXPAND(API(wisdom))

/* FFTW's interface makes this a global. It is under original_lock. */
static char *kept_wisdom;

void API(forget_wisdom)(void) {
    original_lock();
    free(kept_wisdom);
    kept_wisdom = NULL;
    PASS_ON(forget_wisdom);
    original_unlock();
}

/* Frees the list. What FFTW refuses as another build's is still kept. */
static int keep_wisdom(char *list) {
    if (list == NULL) {
        return 0;
    }
    original_lock();
    const bool is_kept = wisdom_merge(&kept_wisdom, list);
    PASS_ON(import_wisdom_from_string, list);
    original_unlock();
    free(list);
    return is_kept;
}

static char *read_wisdom_at(const char *path) {
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return NULL;
    }
    char *list = wisdom_read(WISDOM_LABEL, wisdom_next_in_file, file);
    (void)fclose(file); /* it was only read */
    return list;
}

int API(import_wisdom)(API(read_char_func) read_char, void *data) {
    return keep_wisdom(wisdom_read(WISDOM_LABEL, read_char, data));
}

int API(import_wisdom_from_file)(FILE *file) {
    return keep_wisdom(wisdom_read(WISDOM_LABEL, wisdom_next_in_file, file));
}

int API(import_wisdom_from_filename)(const char *path) {
    return keep_wisdom(read_wisdom_at(path));
}

int API(import_wisdom_from_string)(const char *text) {
    return text != NULL && keep_wisdom(wisdom_read(WISDOM_LABEL, wisdom_next_in_string, &text));
}

/* The system's wisdom never takes the place of the program's own. */
int API(import_system_wisdom)(void) {
    char *list = read_wisdom_at(SYSTEM_WISDOM);
    original_lock();
    if (wisdom_has_entries(kept_wisdom) && !wisdom_same_build(kept_wisdom, list)) {
        free(list);
        list = NULL;
    }
    const int is_kept = keep_wisdom(list);
    original_unlock();
    return is_kept;
}

/* FFTW accepts only a heading with the checksum of its own build, even over no entries. So where
 * no entries were imported, the installed FFTW is asked for one. */
static char *wisdom_of_fftw(void) {
    if (!wisdom_has_entries(kept_wisdom) && ORIGINAL(export_wisdom_to_string) == NULL) {
        original_load(LIBRARY ".so.3");
        if (threads_are_asked) {
            start_threads_of_fftw();
        }
    }
    __typeof__(&API(export_wisdom_to_string)) export = ORIGINAL(export_wisdom_to_string);
    return export != NULL ? export() : NULL;
}

char *API(export_wisdom_to_string)(void) {
    original_lock();
    char *learnt = wisdom_of_fftw();
    const bool is_whole = learnt == NULL || wisdom_merge(&kept_wisdom, learnt);
    const bool is_usable = learnt != NULL || wisdom_has_entries(kept_wisdom);
    char *list = is_whole ? strdup(is_usable ? kept_wisdom : EMPTY_WISDOM) : NULL;
    original_unlock();
    free(learnt);
    return list;
}

void API(export_wisdom)(API(write_char_func) write_char, void *data) {
    char *list = API(export_wisdom_to_string)();
    if (list == NULL) {
        standin_abort("no memory to export wisdom");
    }
    for (const char *next = list; *next != '\0'; next++) {
        write_char(*next, data);
    }
    free(list);
}

static void write_to_file(char next, void *file) {
    (void)putc(next, file); /* the caller has the file's error flag */
}

void API(export_wisdom_to_file)(FILE *file) {
    API(export_wisdom)(write_to_file, file);
}

int API(export_wisdom_to_filename)(const char *path) {
    char *list = API(export_wisdom_to_string)();
    const bool is_saved = list != NULL && wisdom_save(WISDOM_LABEL, list, path);
    free(list);
    return is_saved;
}
