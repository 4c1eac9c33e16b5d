#include "jobs/tensor/findings.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"
#include "io/files/output.h"

static void add(findings *list, const char *key, cJSON *value) {
    list->object = list->object != NULL ? list->object : cJSON_CreateObject();
    if (!cJSON_AddItemToObjectCS(list->object, key, value)) {
        cJSON_Delete(value);
        list->failed = true;
    }
}

/* As digits: a JSON number would pass through a double. */
static cJSON *create_integer(exact_integer integer) {
    char digits[sizeof "-18446744073709551615"];
    (void)snprintf(digits, sizeof digits, "%s%" PRIu64, integer.negative ? "-" : "", integer.size);
    return cJSON_CreateRaw(digits);
}

/* A file's name may be in any encoding, and may hold a terminal's control codes. */
static cJSON *create_text(const char *text) {
    char *clean = text_clean(text, strlen(text));
    cJSON *value = clean != NULL ? cJSON_CreateString(clean) : NULL;
    free(clean);
    return value;
}

static void append(findings *list, cJSON *array, cJSON *value) {
    if (!cJSON_AddItemToArray(array, value)) {
        cJSON_Delete(value);
        list->failed = true;
    }
}

void findings_add_text(findings *list, const char *key, const char *text) {
    add(list, key, create_text(text));
}

void findings_add_texts(findings *list, const char *key, const char *const *texts, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        append(list, array, create_text(texts[i]));
    }
    add(list, key, array);
}

void findings_add_flag(findings *list, const char *key, bool flag) {
    add(list, key, cJSON_CreateBool(flag));
}

void findings_add_number(findings *list, const char *key, double number) {
    add(list, key, cJSON_CreateNumber(number));
}

void findings_add_integer(findings *list, const char *key, exact_integer integer) {
    add(list, key, create_integer(integer));
}

void findings_add_count(findings *list, const char *key, size_t count) {
    findings_add_integer(list, key, (exact_integer){false, count});
}

void findings_add_tuple(findings *list, const char *key, const size_t *counts, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        append(list, array, create_integer((exact_integer){false, counts[i]}));
    }
    add(list, key, array);
}

void findings_add_lists(findings *list, const char *key, findings *lists, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++) {
        append(list, array, lists[i].object);
        list->failed |= lists[i].failed;
    }
    add(list, key, array);
}

/* Faults of the stream are found when it is closed. */
static void show_value(FILE *text, const cJSON *value) {
    if (cJSON_IsArray(value)) {
        const bool is_tuple = !cJSON_IsString(value->child);
        (void)fputs(is_tuple ? "(" : "", text);
        for (const cJSON *item = value->child; item != NULL; item = item->next) {
            show_value(text, item);
            (void)fputs(item->next != NULL                 ? ", "
                        : is_tuple && item == value->child ? ","
                                                           : "",
                        text);
        }
        (void)fputs(is_tuple ? ")" : "", text);
    } else if (cJSON_IsNumber(value)) {
        (void)fprintf(text, "%.10g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        (void)fputs(cJSON_IsTrue(value) ? "yes" : "no", text);
    } else {
        (void)fputs(value->valuestring, text);
    }
}

static void show_lines(FILE *text, const cJSON *object) {
    size_t width = 0;
    for (const cJSON *item = object->child; item != NULL; item = item->next) {
        width = size_max(width, strlen(item->string));
    }
    for (const cJSON *item = object->child; item != NULL; item = item->next) {
        for (const char *letter = item->string; *letter != '\0'; letter++) {
            (void)fputc(*letter == '_' ? ' ' : *letter, text);
        }
        (void)fprintf(text, "%*s", (int)(width + 2 - strlen(item->string)), "");
        show_value(text, item);
        (void)fputc('\n', text);
    }
}

static bool show_json(FILE *text, const cJSON *object) {
    char *json = cJSON_PrintUnformatted(object);
    const bool shown = json != NULL && fprintf(text, "%s\n", json) >= 0;
    cJSON_free(json);
    return shown;
}

static bool render(const findings *lists, size_t count, bool as_json, char **bytes, size_t *size) {
    FILE *text = open_memstream(bytes, size);
    if (text == NULL) {
        return false;
    }
    bool shown = true;
    for (size_t i = 0; shown && i < count; i++) {
        shown = !lists[i].failed && (!as_json || show_json(text, lists[i].object));
        if (shown && !as_json) {
            (void)fputs(i > 0 ? "\n" : "", text);
            show_lines(text, lists[i].object);
        }
    }
    shown = shown && !ferror(text);
    return fclose(text) == 0 && shown && *bytes != NULL;
}

static bool write_whole(const char *path, const char *bytes, size_t count, report *problems) {
    output_file *file = NULL;
    if (!output_open(path, problems, &file)) {
        return false;
    }
    if (!output_write(file, bytes, count)) {
        output_abandon(file);
        return false;
    }
    return output_commit(file);
}

bool findings_write_all(findings *lists, size_t count, bool as_json, const char *path,
                        const resources *limits) {
    char *bytes = NULL;
    size_t size = 0;
    const bool written = render(lists, count, as_json, &bytes, &size)
                             ? write_whole(path, bytes, size, limits->report)
                             : report_no_memory(limits->report);
    free(bytes);
    for (size_t i = 0; i < count; i++) {
        cJSON_Delete(lists[i].object);
    }
    return written;
}
