#include "io/arrays/sigmf.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/arrays/json.h"
#include "io/arrays/payload.h"

const sigmf_type sigmf_types[SIGMF_TYPES] = {
    {"f64", SCALAR_FLOAT64, false}, {"f32", SCALAR_FLOAT32, false}, {"i32", SCALAR_PCM32, false},
    {"u32", SCALAR_PCM32, true},    {"i16", SCALAR_PCM16, false},   {"u16", SCALAR_PCM16, true},
    {"i8", SCALAR_PCM8, false},     {"u8", SCALAR_IQU8, false}};

static bool read_type(const input_file *meta, const cJSON *global, dtype *type, payload *data) {
    const char *name = cJSON_GetStringValue(json_member(global, "core:datatype"));
    if (name == NULL) {
        return input_fail(meta, "core:datatype is missing");
    }
    for (size_t i = 0; i < SIGMF_TYPES; i++) {
        const size_t length = strlen(sigmf_types[i].name);
        if ((name[0] == 'c' || name[0] == 'r') &&
            strncmp(name + 1, sigmf_types[i].name, length) == 0) {
            const char *suffix = name + 1 + length;
            *type = (dtype){sigmf_types[i].type, name[0] == 'c'};
            data->is_unsigned = sigmf_types[i].is_unsigned;
            data->bytes = strcmp(suffix, "_be") == 0 ? BYTES_BIG : BYTES_LITTLE;
            if (suffix[0] == '\0' || data->bytes == BYTES_BIG || strcmp(suffix, "_le") == 0) {
                return true;
            }
        }
    }
    return input_fail(meta,
                      "core:datatype '%s' cannot be read; --in-dtype reads the data file as "
                      "plain numbers",
                      name);
}

/* A field that is absent leaves *value as it is. */
static bool read_number(const input_file *meta, const cJSON *object, const char *key,
                        double *value) {
    const cJSON *field = json_member(object, key);
    if (field == NULL || cJSON_IsNull(field)) {
        return true;
    }
    *value = field->valuedouble;
    return (cJSON_IsNumber(field) && isfinite(*value)) ||
           input_fail(meta, "%s is not a number", key);
}

static bool read_count(const input_file *meta, const cJSON *object, const char *key, size_t least,
                       size_t *count) {
    double value = (double)least;
    if (!read_number(meta, object, key, &value)) {
        return false;
    }
    if (value < (double)least || value > 0x1p53 || value != floor(value)) {
        return input_fail(meta, "%s is %g, not a whole number from %zu up", key, value, least);
    }
    *count = (size_t)value;
    return true;
}

static bool refuse_unknown_layouts(const input_file *meta, const cJSON *global) {
    if (cJSON_IsTrue(json_member(global, "core:metadata_only")) &&
        json_member(global, "core:dataset") == NULL) {
        return input_fail(meta, "core:metadata_only says that there are no samples");
    }
    const cJSON *extension = NULL;
    cJSON_ArrayForEach(extension, json_member(global, "core:extensions")) {
        const char *name = cJSON_GetStringValue(json_member(extension, "name"));
        if (cJSON_IsFalse(json_member(extension, "optional"))) {
            return input_fail(meta,
                              "core:extensions requires '%s', which is not supported; "
                              "--in-dtype reads the data file as it is",
                              name == NULL ? "" : name);
        }
    }
    return true;
}

/* Sample numbers may pass 2^53, where JSON's numbers are rounded. */
typedef struct {
    size_t header_bytes;
    double start;
    double global_index; /* NaN if absent */
    double frequency;
} capture;

/* A frequency that is absent stays as it was. */
static bool read_capture(const input_file *meta, const cJSON *object, capture *found) {
    *found = (capture){.global_index = NAN, .frequency = found->frequency};
    return read_count(meta, object, "core:header_bytes", 0, &found->header_bytes) &&
           read_number(meta, object, "core:sample_start", &found->start) &&
           read_number(meta, object, "core:global_index", &found->global_index) &&
           read_number(meta, object, "core:frequency", &found->frequency);
}

/* What changes between the captures. Places count from the data file's first sample. */
typedef struct {
    double origin;  /* the number that the captures give that sample */
    double dropped; /* global_index − sample_start, so far */
    size_t gaps;
    double first_gap_at;
    double first_gap;
    bool retunes;
    double retuned_at;
} changes;

static void note_changes(const capture *before, const capture *next, changes *seen) {
    const double place = next->start - seen->origin;
    const double gap = next->global_index - next->start - seen->dropped;
    if (fabs(gap) > 0x1p-52 * next->global_index) { /* false for NaN */
        if (seen->gaps++ == 0) {
            seen->first_gap_at = place;
            seen->first_gap = gap;
        }
        seen->dropped += gap;
    }
    if (next->frequency != before->frequency && !seen->retunes) {
        seen->retunes = true;
        seen->retuned_at = place;
    }
}

static void warn_of_changes(const input_file *meta, const changes *seen, double frequency) {
    if (seen->gaps > 0) {
        report_warn(meta->file.report,
                    "%s: core:global_index shows %zu gap%s, the first of %.0f samples at sample "
                    "%.0f; the captures are joined as they are",
                    meta->file.name, seen->gaps, seen->gaps == 1 ? "" : "s", seen->first_gap,
                    seen->first_gap_at);
    }
    if (seen->retunes) {
        report_warn(meta->file.report,
                    "%s: core:frequency changes at sample %.0f, and %.10g Hz is used for all; "
                    "--start and --duration pick one capture",
                    meta->file.name, seen->retuned_at, frequency);
    }
}

/* The centre frequency is that of the capture in which --start falls. */
static bool read_captures(source_file *from, const input_file *meta, const cJSON *root,
                          payload *data) {
    const cJSON *list = json_member(root, "captures");
    const cJSON *first = cJSON_IsArray(list) ? list->child : NULL;
    const double rate = from->request->rate > 0 ? from->request->rate : from->info.rate;
    changes seen = {0};
    capture next = {0};
    if (!read_number(meta, json_member(root, "global"), "core:offset", &seen.origin) ||
        !read_capture(meta, first, &next)) {
        return false;
    }
    /* The specification has captures count from core:offset in one place, and from 0 in another. */
    seen.origin = next.start < seen.origin ? 0 : seen.origin;
    seen.dropped = isnan(next.global_index) ? 0 : next.global_index - next.start;
    data->offset = next.header_bytes;
    from->info.center_frequency = next.frequency;
    bool has_inner_header = next.header_bytes > 0 && next.start > seen.origin;
    for (const cJSON *item = first == NULL ? NULL : first->next; item != NULL; item = item->next) {
        const capture before = next;
        if (!read_capture(meta, item, &next)) {
            return false;
        }
        has_inner_header = has_inner_header || next.header_bytes > 0;
        note_changes(&before, &next, &seen);
        if (next.start > before.start &&
            next.start - seen.origin <= round(from->request->start * rate)) {
            from->info.center_frequency = next.frequency;
        }
    }
    if (has_inner_header) {
        return input_fail(meta, "core:header_bytes between the samples is not supported");
    }
    warn_of_changes(meta, &seen, from->info.center_frequency);
    return true;
}

static char *joined(const char *head, size_t kept, const char *tail) {
    const size_t size = kept + strlen(tail) + 1;
    char *path = malloc(size);
    if (path != NULL) {
        (void)snprintf(path, size, "%.*s%s", (int)kept, head, tail);
    }
    return path;
}

static bool find_data(source_file *from, const input_file *meta, const cJSON *global,
                      const char *path) {
    const char *dataset = cJSON_GetStringValue(json_member(global, "core:dataset"));
    if (strcasecmp(path_extension(path), "sigmf-data") == 0) {
        from->data_path = strdup(path);
    } else if (dataset == NULL) {
        from->data_path = path_sibling(path, "sigmf-data");
    } else if (strchr(dataset, '/') != NULL || path_is_standard(dataset)) {
        return input_fail(meta, "core:dataset '%s' must name a file beside the metadata", dataset);
    } else {
        const char *slash = strrchr(path, '/');
        from->data_path = joined(path, slash == NULL ? 0 : (size_t)(slash - path) + 1, dataset);
    }
    return from->data_path != NULL || report_no_memory(meta->file.report);
}

static bool open_described(source_file *from, const input_file *meta, const cJSON *root,
                           const char *path) {
    const cJSON *global = json_member(root, "global");
    payload data = {0};
    dtype type;
    size_t channels = 1;
    if (!read_type(meta, global, &type, &data) || !refuse_unknown_layouts(meta, global) ||
        !read_number(meta, global, "core:sample_rate", &from->info.rate) ||
        !read_count(meta, global, "core:num_channels", 1, &channels) ||
        !read_count(meta, global, "core:trailing_bytes", 0, &data.footer) ||
        !read_captures(from, meta, root, &data) || !find_data(from, meta, global, path)) {
        return false;
    }
    if (from->info.rate < 0) {
        return input_fail(meta, "core:sample_rate is negative");
    }
    data.layout = interleaved_layout(type, channels, LENGTH_UNKNOWN);
    from->has_columns = channels > 1;
    return input_open(&from->input, from->data_path, meta->limits) && payload_open(from, &data);
}

bool sigmf_open(source_file *from) {
    const char *path = from->path;
    const resources *limits = from->limits;
    if (path_is_standard(path) || strcasecmp(path_extension(path), "sigmf") == 0) {
        return report_fail(limits->report,
                           "%s: SigMF is read from its two files: %s the "
                           ".sigmf-meta file",
                           from->info.name,
                           path_is_standard(path) ? "name"
                                                  : "unpack the archive with tar, and name");
    }
    char *meta_path = strcasecmp(path_extension(path), "sigmf-data") == 0
                          ? path_sibling(path, "sigmf-meta")
                          : strdup(path);
    if (meta_path == NULL) {
        return report_no_memory(limits->report);
    }
    input_file meta;
    cJSON *root = NULL;
    const bool opened = input_open(&meta, meta_path, limits) && input_settle(&meta) &&
                        json_read(&meta, 0, meta.size, &root) &&
                        open_described(from, &meta, root, path);
    cJSON_Delete(root);
    input_close(&meta);
    free(meta_path);
    return opened;
}
