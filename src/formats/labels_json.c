#include "formats/labels_json.h"

#include <cJSON.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/text.h"
#include "data/options.h"

const char *const labels_family_words[] = {
    [MADE_BY_FOURIER] = "fourier", [MADE_BY_COSINE] = "cosine", [MADE_BY_FRAMES] = "frames", NULL};
const char *const labels_pad_words[] = {
    [PAD_ZERO] = "zero", [PAD_REFLECT] = "reflect", [PAD_NONE] = "none", NULL};

/* JSON that is being built. A failure is noted, and looked at once, at the end. */
typedef struct {
    size_t most_items; /* a longer list could not fit */
    bool marks_reals;  /* as 2.0, so that a reader takes no coordinate for an integer */
    bool failed;
} builder;

static cJSON *make_number(double value, bool marks_real) {
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    if (marks_real && strpbrk(text, ".e") == NULL) {
        memcpy(text + strlen(text), ".0", sizeof ".0");
    }
    return cJSON_CreateRaw(isfinite(value) ? text : "null");
}

cJSON *json_exact_number(double value) {
    return make_number(value, false);
}

/* To an object, or to a list if `key` is NULL. Gives the item, or NULL. */
static cJSON *add(builder *out, cJSON *parent, const char *key, cJSON *item) {
    if (key != NULL ? cJSON_AddItemToObjectCS(parent, key, item)
                    : cJSON_AddItemToArray(parent, item)) {
        return item;
    }
    cJSON_Delete(item);
    out->failed = true;
    return NULL;
}

static void add_text(builder *out, cJSON *parent, const char *key, const char *text) {
    if (text != NULL) {
        char *clean = text_clean(text, strlen(text));
        add(out, parent, key, cJSON_CreateString(clean));
        free(clean);
    }
}

static void add_unless_zero(builder *out, cJSON *parent, const char *key, double value) {
    if (value != 0 && isfinite(value)) {
        add(out, parent, key, json_exact_number(value));
    }
}

static void add_flag(builder *out, cJSON *parent, const char *key, bool is_set) {
    if (is_set) {
        add(out, parent, key, cJSON_CreateTrue());
    }
}

static void add_numbers(builder *out, cJSON *parent, const char *key, const double *values,
                        size_t count) {
    bool is_kept = values != NULL && count <= out->most_items;
    for (size_t i = 0; is_kept && i < count; i++) {
        is_kept = isfinite(values[i]);
    }
    cJSON *list = is_kept ? add(out, parent, key, cJSON_CreateArray()) : NULL;
    for (size_t i = 0; list != NULL && i < count; i++) {
        add(out, list, NULL, make_number(values[i], out->marks_reals));
    }
}

static void add_texts(builder *out, cJSON *parent, const char *key, const char *const *texts,
                      size_t count) {
    const bool is_kept = texts != NULL && count <= out->most_items;
    cJSON *list = is_kept ? add(out, parent, key, cJSON_CreateArray()) : NULL;
    for (size_t i = 0; list != NULL && i < count; i++) {
        add_text(out, list, NULL, texts[i] != NULL ? texts[i] : "");
    }
}

static void fill_axis(builder *out, cJSON *object, const axis_label *axis, size_t length,
                      size_t depth);

static void fill_record(builder *out, cJSON *object, const transform_record *record, size_t depth) {
    add_text(out, object, "transform", labels_family_words[record->family]);
    add_flag(out, object, "inverse", record->is_inverse);
    add_unless_zero(out, object, "size", (double)record->size);
    add_unless_zero(out, object, "hop", (double)record->hop);
    add_unless_zero(out, object, "window_length", (double)record->window_length);
    add_text(out, object, "pad",
             record->family == MADE_BY_FRAMES ? labels_pad_words[record->pad] : NULL);
    add_flag(out, object, "two_sided", record->two_sided);
    add_text(out, object, "window", record->window);
    add_numbers(out, object, "weights", record->weights, record->window_length);
    fill_axis(out, add(out, object, "original", cJSON_CreateObject()), &record->original,
              record->length, depth);
}

static void fill_axis(builder *out, cJSON *object, const axis_label *axis, size_t length,
                      size_t depth) {
    add(out, object, "length",
        (double)length < 0x1p53 ? json_exact_number((double)length) : cJSON_CreateNull());
    add_text(out, object, "name", axis->name);
    add_text(out, object, "unit", axis->unit);
    if (isnormal(axis->span / axis->per) && isnormal(axis->per / axis->span)) {
        add_unless_zero(out, object, "span", axis->span);
        add_unless_zero(out, object, "per", axis->per);
    }
    add_unless_zero(out, object, "start", axis->start);
    add_flag(out, object, "wrapped", axis->is_wrapped);
    add_numbers(out, object, "values", axis->values, length);
    add_texts(out, object, "names", axis->names, length);
    add_texts(out, object, "units", axis->units, length);
    add_unless_zero(out, object, "center", axis->center);
    if (axis->has_dates && isfinite(axis->epoch)) {
        add(out, object, "epoch", json_exact_number(axis->epoch));
    }
    if (axis->record != NULL && depth < LABELS_MOST_RECORDS) {
        fill_record(out, add(out, object, "record", cJSON_CreateObject()), axis->record, depth + 1);
    }
}

/* Writes the character at `text`, which is not ASCII, as JSON's escapes. Gives their end. */
static char *escape(char *to, const char *text) {
    const size_t bytes = (size_t)(text_next(text) - text);
    unsigned code = (unsigned char)text[0] & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    if (code > 0xFFFF) {
        to += snprintf(to, sizeof "\\u0000", "\\u%04x", (0xD7C0 + (code >> 10)) & 0xFFFF);
        code = 0xDC00 | (code & 0x3FF);
    }
    return to + snprintf(to, sizeof "\\u0000", "\\u%04x", code);
}

/* The header of an .npy file must be ASCII, and cJSON writes UTF-8. NULL if there is no memory. */
static char *print_ascii(const cJSON *item) {
    char *text = cJSON_PrintUnformatted(item);
    char *ascii = text == NULL ? NULL : malloc(size_add(size_mul(strlen(text), 3), 1));
    if (ascii != NULL) {
        char *to = ascii;
        for (const char *at = text; *at != '\0'; at = text_next(at)) {
            if ((unsigned char)*at < 0x80) {
                *to++ = *at;
            } else {
                to = escape(to, at);
            }
        }
        *to = '\0';
    }
    cJSON_free(text);
    return ascii;
}

typedef struct {
    cJSON *parent, *item;
    size_t bytes;
} member;

static void find_longest(cJSON *parent, const char *keys, member *longest) {
    for (cJSON *item = parent->child; item != NULL; item = item->next) {
        if (item->string == NULL || !name_is_listed(item->string, keys)) {
            find_longest(item, keys, longest);
            continue;
        }
        char *text = print_ascii(item);
        if (text != NULL && strlen(text) > longest->bytes) {
            *longest = (member){parent, item, strlen(text)};
        }
        free(text);
    }
}

/* Long lists and texts go first, then records, and short texts last. */
static bool drop_longest(cJSON *root) {
    static const char texts[] = "values names units weights name unit";
    static const struct {
        const char *keys;
        size_t least;
    } turns[] = {{texts, 100}, {"record", 0}, {texts, 0}};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        member longest = {.bytes = turns[i].least};
        find_longest(root, turns[i].keys, &longest);
        if (longest.item != NULL) {
            cJSON_Delete(cJSON_DetachItemViaPointer(longest.parent, longest.item));
            return true;
        }
    }
    return false;
}

size_t labels_spare_bytes(const char *text) {
    enum { WIDEST_LENGTH = sizeof "9.00719925474099e+15" };
    static const char key[] = "\"length\":";
    size_t spare = 0;
    while ((text = strstr(text, key)) != NULL) {
        text += strlen(key);
        spare += WIDEST_LENGTH - strcspn(text, ",}");
    }
    return spare;
}

char *labels_print(const tensor_labels *labels, const layout *tensor, size_t most,
                   report *problems) {
    builder out = {.most_items = most / 2};
    cJSON *root = cJSON_CreateObject();
    add_unless_zero(&out, root, "version", LABELS_VERSION);
    add_text(&out, root, "name", labels->name);
    add_text(&out, root, "unit", labels->unit);
    cJSON *axes = add(&out, root, "axes", cJSON_CreateArray());
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        fill_axis(&out, add(&out, axes, NULL, cJSON_CreateObject()), &labels->axes[axis],
                  tensor->shape[axis], 0);
    }
    char *text = out.failed ? NULL : print_ascii(root);
    while (text != NULL && strlen(text) + labels_spare_bytes(text) > most) {
        free(text);
        text = drop_longest(root) ? print_ascii(root) : NULL;
    }
    cJSON_Delete(root);
    if (text == NULL) {
        (void)report_no_memory(problems);
    }
    return text;
}

static void add_text_or_null(builder *out, cJSON *parent, const char *key, const char *text) {
    add(out, parent, key, text != NULL ? cJSON_CreateString(text) : cJSON_CreateNull());
}

cJSON *labels_public_axes(const tensor_labels *labels, const layout *tensor) {
    builder out = {.most_items = LENGTH_UNKNOWN - 1, .marks_reals = true};
    cJSON *axes = cJSON_CreateArray();
    for (size_t i = 0; i < tensor->rank; i++) {
        const axis_label *axis = &labels->axes[i];
        cJSON *object = add(&out, axes, NULL, cJSON_CreateObject());
        add_text_or_null(&out, object, "name", axis->name);
        add(&out, object, "length", json_exact_number((double)tensor->shape[i]));
        add_text_or_null(&out, object, "unit", axis->unit);
        if (axis->per != 0) {
            add(&out, object, "start", make_number(axis->start, true));
            add(&out, object, "step", make_number(axis->span / axis->per, true));
        }
        add_numbers(&out, object, "values", axis->values, tensor->shape[i]);
        add_texts(&out, object, "names", axis->names, tensor->shape[i]);
        add_flag(&out, object, "wrapped", axis->is_wrapped);
    }
    if (out.failed) {
        cJSON_Delete(axes);
        return NULL;
    }
    return axes;
}
