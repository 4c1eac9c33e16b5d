#include "formats/arrays/sigmf.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "data/signals.h"
#include "formats/arrays/json.h"
#include "formats/arrays/payload.h"
#include "formats/arrays/raw.h"
#include "formats/arrays/sigmf_captures.h"
#include "formats/catalog.h"
#include "formats/labels_json.h"
#include "formats/recording.h"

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

static bool find_data(opened_file *from, const input_file *meta, const cJSON *global,
                      const char *path) {
    const char *dataset = cJSON_GetStringValue(json_member(global, "core:dataset"));
    if (strcasecmp(path_extension(path), "sigmf-data") == 0) {
        from->data_path = strdup(path);
    } else if (dataset == NULL) {
        from->data_path = path_sibling(path, "sigmf-data");
    } else if (strchr(dataset, '/') != NULL || path_is_standard(dataset)) {
        return input_fail(meta, "core:dataset '%s' must name a file beside the metadata", dataset);
    } else {
        from->data_path = payload_path_beside(path, dataset);
    }
    return from->data_path != NULL || report_no_memory(meta->file.report);
}

/* The first field that a SigMF output would not have, or NULL. */
static const char *other_field(const cJSON *object, bool is_own) {
    static const char kept[] = "core:datatype core:version core:sample_rate core:num_channels "
                               "core:sample_start core:frequency";
    const cJSON *field = NULL;
    cJSON_ArrayForEach(field, object) {
        const char *key = field->string != NULL ? field->string : "";
        const bool comes_of_labels =
            name_is_listed(key, SIGMF_LABELS " core:datetime") ||
            (strcmp(key, "core:extensions") == 0 && cJSON_GetArraySize(field) == 1);
        if (!name_is_listed(key, kept) && !(is_own && comes_of_labels)) {
            return field->string;
        }
    }
    return NULL;
}

static const char *part_left_out(const cJSON *root) {
    const cJSON *captures = json_member(root, "captures");
    if (cJSON_GetArraySize(json_member(root, "annotations")) > 0) {
        return "its annotations";
    }
    if (cJSON_GetArraySize(captures) > 1) {
        return "its list of captures";
    }
    const cJSON *global = json_member(root, "global");
    const bool is_own = json_member(global, SIGMF_LABELS) != NULL;
    const char *field = other_field(global, is_own);
    return field != NULL ? field : other_field(cJSON_GetArrayItem(captures, 0), is_own);
}

/* The standard fields count for more than fftk's own, since other programs change only those. */
static bool read_labels(stream *tensor, const cJSON *global, double rate) {
    const cJSON *labels = json_member(global, SIGMF_LABELS);
    if (labels == NULL) {
        recording_label(tensor, rate);
        return true;
    }
    if (!labels_from_json(tensor, labels, "remove " SIGMF_LABELS " from the .sigmf-meta file")) {
        return false;
    }
    axis_label *last = signals_axis(tensor);
    last->center = 0;
    if (rate != 0 && axis_is_time(last) && axis_rate(last) != rate) {
        last->unit = "s";
        last->span = 1;
        last->per = rate;
    }
    return true;
}

static bool open_described(opened_file *from, const input_file *meta, const cJSON *root,
                           const char *path) {
    const cJSON *global = json_member(root, "global");
    payload data = {0};
    dtype type;
    size_t channels = 1;
    double rate = 0;
    if (!read_type(meta, global, &type, &data) || !refuse_unknown_layouts(meta, global) ||
        !json_number(meta, global, "core:sample_rate", &rate) ||
        !json_count(meta, global, "core:num_channels", 1, &channels) ||
        !json_count(meta, global, "core:trailing_bytes", 0, &data.footer) ||
        !sigmf_read_header_bytes(meta, root, &data.offset) ||
        !find_data(from, meta, global, path)) {
        return false;
    }
    if (rate < 0) {
        return input_fail(meta, "core:sample_rate is negative");
    }
    data.layout = interleaved_layout(type, channels, LENGTH_UNKNOWN);
    from->form.has_columns = channels > 1;
    if (!input_open(&from->input, from->data_path, meta->limits) || !payload_open(from, &data)) {
        return false;
    }
    const char *lost = part_left_out(root);
    if (lost != NULL) {
        input_leave_out(meta, "%s", lost);
        input_leave_out(&from->input, "%s", lost);
    }
    return read_labels(from->tensor, global, rate) && sigmf_apply_captures(from, meta, root);
}

static bool open_sigmf(opened_file *from) {
    const char *path = from->path;
    const resources *limits = from->limits;
    if (path_is_standard(path) || strcasecmp(path_extension(path), "sigmf") == 0) {
        return report_fail(limits->report,
                           "%s: SigMF is read from its two files: %s the "
                           ".sigmf-meta file",
                           from->tensor->name,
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

const file_format sigmf_format = {
    .name = "sigmf",
    .extensions = "sigmf-data sigmf-meta sigmf",
    .family = FAMILY_PAIR,
    .trusts_extension = true,
    .opens_its_files = true,
    .has_time_last = true,
    .open = open_sigmf,
    .plan = sigmf_plan,
    .create = raw_writer_open,
    .describe = sigmf_describe,
};
