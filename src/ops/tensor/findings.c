#include "ops/tensor/findings.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"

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

void findings_add_json(findings *list, const char *key, cJSON *value) {
    add(list, key, value);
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

static bool render(const findings *list, bool as_json, bool is_first, char **bytes, size_t *size) {
    FILE *text = open_memstream(bytes, size);
    if (text == NULL) {
        return false;
    }
    bool shown = !list->failed && (!as_json || show_json(text, list->object));
    if (shown && !as_json) {
        (void)fputs(is_first ? "" : "\n", text);
        show_lines(text, list->object);
    }
    shown = shown && !ferror(text);
    return fclose(text) == 0 && shown && *bytes != NULL;
}

bool findings_append(findings *list, bool as_json, output_file *file, report *problems) {
    char *bytes = NULL;
    size_t size = 0;
    const bool written = render(list, as_json, output_size(file) == 0, &bytes, &size)
                             ? output_write(file, bytes, size)
                             : report_no_memory(problems);
    free(bytes);
    findings_discard(list);
    return written;
}

void findings_discard(findings *list) {
    cJSON_Delete(list->object);
    *list = (findings){0};
}

bool findings_write(findings *list, bool as_json, const char *path, const resources *limits) {
    output_file *file = NULL;
    if (!output_open(path, limits->report, &file) ||
        !findings_append(list, as_json, file, limits->report)) {
        findings_discard(list);
        output_abandon(file);
        return false;
    }
    return output_commit(file);
}
