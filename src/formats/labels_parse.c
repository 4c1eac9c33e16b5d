/* Labels from JSON. Keys that are not known are skipped, so that a version can gain some. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/text.h"
#include "formats/arrays/json.h"
#include "formats/labels_json.h"

typedef struct {
    const stream *tensor;
    const char *way_out;
} parser;

__attribute__((format(printf, 2, 3))) static void complain(const parser *in, const char *format,
                                                           ...) {
    char cause[REPORT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments); /* a longer one is cut */
    va_end(arguments);
    stream_record(in->tensor, "its labels %s; %s", cause, in->way_out);
}
#define refuse(in, ...) (complain(in, __VA_ARGS__), false)
#define refuse_key(in, key, wanted) refuse(in, "are damaged: '%s' is not %s", key, wanted)

/* Each of these leaves its result as it is if the item is absent. */

static bool read_number(const parser *in, const cJSON *item, const char *key, double *value) {
    if (item == NULL) {
        return true;
    }
    *value = item->valuedouble;
    return (cJSON_IsNumber(item) && isfinite(*value)) || refuse_key(in, key, "a number");
}

static bool read_text(const parser *in, const cJSON *item, const char *key, const char **text) {
    if (item == NULL) {
        return true;
    }
    if (!cJSON_IsString(item)) {
        return refuse_key(in, key, "text");
    }
    const resources *limits = in->tensor->limits;
    char *clean = text_clean(item->valuestring, strlen(item->valuestring));
    *text = clean == NULL ? NULL : arena_copy(limits, clean, strlen(clean) + 1);
    free(clean);
    return *text != NULL || report_no_memory(limits->report);
}

static bool get_number(const parser *in, const cJSON *object, const char *key, double *value) {
    return read_number(in, json_member(object, key), key, value);
}

static bool get_text(const parser *in, const cJSON *object, const char *key, const char **text) {
    return read_text(in, json_member(object, key), key, text);
}

static bool get_count(const parser *in, const cJSON *object, const char *key, size_t *count) {
    const cJSON *item = json_member(object, key);
    if (item == NULL || cJSON_IsNull(item)) {
        return true;
    }
    const double value = item->valuedouble;
    if (!cJSON_IsNumber(item) || value < 0 || value >= 0x1p53 || value != floor(value)) {
        return refuse_key(in, key, "a count");
    }
    *count = (size_t)value;
    return true;
}

static bool get_flag(const parser *in, const cJSON *object, const char *key, bool *flag) {
    const cJSON *item = json_member(object, key);
    *flag = cJSON_IsTrue(item);
    return item == NULL || cJSON_IsBool(item) || refuse_key(in, key, "true or false");
}

/* This one must be there. */
static bool get_word(const parser *in, const cJSON *object, const char *key,
                     const char *const *words, size_t *index) {
    const char *word = cJSON_GetStringValue(json_member(object, key));
    for (*index = 0; word != NULL && words[*index] != NULL; ++*index) {
        if (strcmp(word, words[*index]) == 0) {
            return true;
        }
    }
    return refuse_key(in, key, "a word that fftk knows");
}

/* Room for the items of a list that must have `count` of them; NULL after a failure. */
static void *room_for_list(const parser *in, const cJSON *list, size_t count, size_t size) {
    const size_t items = (size_t)cJSON_GetArraySize(list);
    if (!cJSON_IsArray(list)) {
        (void)refuse_key(in, list->string, "a list");
    } else if (count == LENGTH_UNKNOWN) {
        complain(in, "are damaged: they list '%s' for an axis of no stated length", list->string);
    } else if (items != count) {
        complain(in, "do not fit: '%s' has %zu items for a length of %zu", list->string, items,
                 count);
    } else {
        return arena_allocate(in->tensor->limits, count + 1, size);
    }
    return NULL;
}

static bool get_numbers(const parser *in, const cJSON *object, const char *key, size_t count,
                        const double **numbers) {
    const cJSON *list = json_member(object, key);
    if (list == NULL) {
        return true;
    }
    double *next = room_for_list(in, list, count, sizeof *next);
    *numbers = next;
    bool well = next != NULL;
    for (const cJSON *item = list->child; well && item != NULL; item = item->next) {
        well = read_number(in, item, key, next++);
    }
    return well;
}

static bool get_texts(const parser *in, const cJSON *object, const char *key, size_t count,
                      const char *const **texts) {
    const cJSON *list = json_member(object, key);
    if (list == NULL) {
        return true;
    }
    const char **next = (const char **)room_for_list(in, list, count, sizeof *next);
    *texts = count > 0 ? next : NULL;
    bool well = next != NULL;
    for (const cJSON *item = list->child; well && item != NULL; item = item->next) {
        well = read_text(in, item, key, next++);
    }
    return well;
}

static bool check_step(const parser *in, const axis_label *axis) {
    return (axis->span == 0 && axis->per == 0) ||
           (isnormal(axis->span / axis->per) && isnormal(axis->per / axis->span)) ||
           refuse(in, "are damaged: %g per %g is no step", axis->span, axis->per);
}

static bool get_record(const parser *in, const cJSON *object, size_t depth,
                       const transform_record **made);

static bool read_axis(const parser *in, const cJSON *object, size_t length, size_t depth,
                      axis_label *axis) {
    axis->has_dates = json_member(object, "epoch") != NULL;
    return (cJSON_IsObject(object) || refuse(in, "are damaged: an axis is not an object")) &&
           get_text(in, object, "name", &axis->name) && get_text(in, object, "unit", &axis->unit) &&
           get_number(in, object, "start", &axis->start) &&
           get_number(in, object, "span", &axis->span) &&
           get_number(in, object, "per", &axis->per) && check_step(in, axis) &&
           get_flag(in, object, "wrapped", &axis->is_wrapped) &&
           get_numbers(in, object, "values", length, &axis->values) &&
           get_texts(in, object, "names", length, &axis->names) &&
           get_texts(in, object, "units", length, &axis->units) &&
           get_number(in, object, "center", &axis->center) &&
           get_number(in, object, "epoch", &axis->epoch) &&
           get_record(in, json_member(object, "record"), depth, &axis->record);
}

static bool read_framing(const parser *in, const cJSON *object, transform_record *record) {
    size_t pad = 0;
    if (!get_word(in, object, "pad", labels_pad_words, &pad)) {
        return false;
    }
    record->pad = (pad_mode)pad;
    return (record->size > 0 && record->hop > 0 && record->window_length <= record->size) ||
           refuse(in, "are damaged: no frames have a size of %zu, a hop of %zu and a window of %zu",
                  record->size, record->hop, record->window_length);
}

static bool get_record(const parser *in, const cJSON *object, size_t depth,
                       const transform_record **made) {
    if (object == NULL) {
        return true;
    }
    if (depth == LABELS_MOST_RECORDS) {
        return refuse(in, "nest more than %d records", LABELS_MOST_RECORDS);
    }
    transform_record *record = arena_allocate(in->tensor->limits, 1, sizeof *record);
    const cJSON *original = json_member(object, "original");
    size_t family = 0;
    if (record == NULL || !get_word(in, object, "transform", labels_family_words, &family)) {
        return false;
    }
    *made = record;
    record->family = (transform_family)family;
    record->length = LENGTH_UNKNOWN;
    return get_flag(in, object, "inverse", &record->is_inverse) &&
           get_count(in, object, "size", &record->size) &&
           get_count(in, object, "hop", &record->hop) &&
           get_count(in, object, "window_length", &record->window_length) &&
           get_flag(in, object, "two_sided", &record->two_sided) &&
           get_text(in, object, "window", &record->window) &&
           get_numbers(in, object, "weights", record->window_length, &record->weights) &&
           (record->family != MADE_BY_FRAMES || read_framing(in, object, record)) &&
           get_count(in, original, "length", &record->length) &&
           read_axis(in, original, record->length, depth + 1, &record->original);
}

static bool check_version(const parser *in, const cJSON *root) {
    size_t version = 0;
    return get_count(in, root, "version", &version) &&
           (version > 0 || refuse(in, "are damaged: they state no version")) &&
           (version <= LABELS_VERSION ||
            refuse(in, "have version %zu, which needs a newer fftk than this", version));
}

static bool read_axes(const parser *in, const cJSON *list, tensor_labels *labels) {
    const layout *tensor = &in->tensor->layout;
    if (!cJSON_IsArray(list)) {
        return refuse_key(in, "axes", "a list");
    }
    if ((size_t)cJSON_GetArraySize(list) != tensor->rank) {
        return refuse(in, "do not fit: they are for rank %d, and it has rank %zu",
                      cJSON_GetArraySize(list), tensor->rank);
    }
    size_t axis = 0;
    for (const cJSON *item = list->child; item != NULL; item = item->next, axis++) {
        const size_t length = tensor->shape[axis];
        size_t stated = length;
        if (!get_count(in, item, "length", &stated)) {
            return false;
        }
        if (stated != length && length != LENGTH_UNKNOWN) {
            return refuse(in, "do not fit: they give axis %zu a length of %zu, and it has %zu",
                          axis, stated, length);
        }
        if (!read_axis(in, item, length, 0, &labels->axes[axis])) {
            return false;
        }
    }
    return true;
}

bool labels_from_json(stream *tensor, const cJSON *root, const char *way_out) {
    const parser in = {tensor, way_out};
    tensor_labels *labels = &tensor->labels;
    *labels = (tensor_labels){0};
    return check_version(&in, root) && get_text(&in, root, "name", &labels->name) &&
           get_text(&in, root, "unit", &labels->unit) &&
           read_axes(&in, json_member(root, "axes"), labels);
}

bool labels_parse(stream *tensor, const char *text, size_t bytes, const char *way_out) {
    const parser in = {tensor, way_out};
    if (bytes > LABELS_MOST_BYTES) {
        return refuse(&in, "are above the limit of %d MiB", LABELS_MOST_BYTES >> 20);
    }
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, bytes, &end, false);
    size_t used = (size_t)(end - text);
    while (root != NULL && used < bytes && strchr(" \t\r\n", text[used]) != NULL) {
        used++;
    }
    const bool well = root != NULL && used == bytes
                          ? labels_from_json(tensor, root, way_out)
                          : refuse(&in, "are damaged at byte %zu of their JSON", used);
    cJSON_Delete(root);
    return well;
}
