/* The rules of SigMF as an output, and its metadata. The samples are written as raw ones are. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "formats/arrays/json.h"
#include "formats/arrays/sigmf.h"
#include "formats/labels_json.h"
#include "formats/recording.h"

/* NULL for a type that SigMF lacks. */
static const char *part_name(scalar_type part) {
    for (size_t i = 0; i < SIGMF_TYPES; i++) {
        if (sigmf_types[i].type == part && !sigmf_types[i].is_unsigned) {
            return sigmf_types[i].name;
        }
    }
    return NULL;
}

/* SigMF's integers are read as scaled ones, so plain integers keep their bits and gain a scale. */
static scalar_type scaled(scalar_type part) {
    return part == SCALAR_UINT8 ? SCALAR_IQU8 : sink_plan_pcm_like(part);
}

/* The limits of SigMF's schema, by which other programs check a recording. */
static bool check_ranges(const char *name, const layout *tensor, const sink_plan *plan,
                         report *problems) {
    enum { MOST_CHANNELS = 1000 };
    const sink_request *request = &plan->request;
    const double center = plan->labels.axes[tensor->rank > 1].center;
    const double most_hertz = 1e12;
    if (request->rate != 0 && (request->rate < 1 || request->rate > most_hertz)) {
        return report_fail(problems,
                           "%s: SigMF takes a rate from 1 Hz to 1 THz, not %.10g Hz; write .npy, "
                           "and give --rate when you read it",
                           name, request->rate);
    }
    if (fabs(center) > most_hertz) {
        return report_fail(problems,
                           "%s: SigMF takes a centre frequency up to 1 THz, not %.10g Hz; write "
                           ".npy, and give --center-freq when you read it",
                           name, center);
    }
    return tensor->rank < 2 || tensor->shape[0] == LENGTH_UNKNOWN ||
           tensor->shape[0] <= MOST_CHANNELS ||
           report_fail(problems, "%s: SigMF takes %d channels at most, not %zu; write .npy", name,
                       MOST_CHANNELS, tensor->shape[0]);
}

bool sigmf_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    sink_request *request = &plan->request;
    if (strcasecmp(path_extension(name), "sigmf") == 0) {
        return report_fail(
            problems,
            "%s: SigMF is written as two files, not as an archive; name the .sigmf-meta file",
            name);
    }
    if (!sink_plan_refuse_pairs(name, delivered->type, problems, plan) ||
        !sink_plan_check_columns(name, "SigMF", delivered, problems) ||
        !check_ranges(name, delivered, plan, problems) ||
        !sink_plan_choose_type(name, delivered->type, NULL, problems, plan)) {
        return false;
    }
    if (delivered->rank == 2 && delivered->shape[0] == 0) {
        return report_fail(problems, "%s: SigMF needs a channel, and the shape is %s", name,
                           layout_shape_text(delivered).text);
    }
    plan->written.part = scaled(plan->written.part);
    if (request->part == PART_WHOLE && plan->written.part == scaled(delivered->type.part)) {
        plan->taken_as.part = plan->written.part;
    }
    if (part_name(plan->written.part) == NULL) {
        if (request->has_type) {
            return report_fail(
                problems,
                "%s: --dtype %s: SigMF takes float32, float64, pcm16, pcm32 and the IQ types", name,
                dtype_name(request->type));
        }
        plan->written = dtype_working(dtype_precision(plan->written), plan->written.is_complex);
    }
    request->bytes = request->bytes == BYTES_BIG ? BYTES_BIG : BYTES_LITTLE;
    return true;
}

static bool add_number(cJSON *object, const char *key, double value) {
    return object != NULL && cJSON_AddItemToObjectCS(object, key, json_exact_number(value));
}

static bool add_global(cJSON *global, const writer *data) {
    const layout *tensor = &data->layout;
    const sink_request *request = data->request;
    const bool is_byte = dtype_size((dtype){tensor->type.part, false}) == 1;
    char type[sizeof "cf32_le"];
    (void)snprintf(type, sizeof type, "%c%s%s", tensor->type.is_complex ? 'c' : 'r',
                   part_name(tensor->type.part),
                   is_byte                       ? ""
                   : request->bytes == BYTES_BIG ? "_be"
                                                 : "_le");
    return cJSON_AddStringToObject(global, "core:datatype", type) != NULL &&
           cJSON_AddStringToObject(global, "core:version", "1.0.0") != NULL &&
           (request->rate == 0 || add_number(global, "core:sample_rate", request->rate)) &&
           (tensor->rank < 2 ||
            cJSON_AddNumberToObject(global, "core:num_channels", (double)tensor->shape[0]) != NULL);
}

/* As an extension that other programs may skip. */
static bool add_labels(cJSON *global, const recording *signal, report *problems) {
    if (recording_names(signal) == NULL && recording_units(signal) == NULL &&
        !recording_says_more(signal)) {
        return true;
    }
    char *labels = recording_print(signal, LABELS_MOST_BYTES, problems);
    const bool added =
        labels != NULL &&
        cJSON_AddRawToObject(
            global, "core:extensions",
            "[{\"name\": \"fftk\", \"version\": \"1.0.0\", \"optional\": true}]") != NULL &&
        cJSON_AddRawToObject(global, SIGMF_LABELS, labels) != NULL;
    free(labels);
    return added;
}

/* That of the first sample, to the microsecond, if its year has four digits. */
static bool add_date(cJSON *capture, const axis_label *time) {
    const double micros = round((time->epoch + time->start) * 1e6);
    if (!time->has_dates || !(micros > -3e16 && micros < 2.5e17)) {
        return true;
    }
    const int64_t fraction = ((int64_t)micros % 1000000 + 1000000) % 1000000;
    const time_t seconds = ((int64_t)micros - fraction) / 1000000;
    struct tm date;
    char text[40];
    const size_t used = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &date));
    (void)snprintf(text + used, sizeof text - used, ".%06dZ", (int)fraction);
    return cJSON_AddStringToObject(capture, "core:datetime", text) != NULL;
}

static bool add_capture(cJSON *captures, const axis_label *time) {
    cJSON *capture = captures == NULL ? NULL : cJSON_CreateObject();
    cJSON_AddItemToArray(captures, capture);
    return add_number(capture, "core:sample_start", 0) &&
           (time->center == 0 || add_number(capture, "core:frequency", time->center)) &&
           add_date(capture, time);
}

bool sigmf_describe(const writer *data, output_file *description) {
    recording signal = recording_of(data);
    if (signal.rank == 2 && signal.signals == 1) { /* a lone channel is read as 1-D */
        labels_remove_axis(&signal.labels, signal.rank--, 0);
    }
    cJSON *root = cJSON_CreateObject();
    cJSON *global = cJSON_AddObjectToObject(root, "global");
    char *text =
        add_global(global, data) && add_labels(global, &signal, data->limits->report) &&
                add_capture(cJSON_AddArrayToObject(root, "captures"), recording_time(&signal)) &&
                cJSON_AddArrayToObject(root, "annotations") != NULL
            ? cJSON_Print(root)
            : NULL;
    const bool written = text == NULL ? report_no_memory(data->limits->report)
                                      : output_write(description, text, strlen(text)) &&
                                            output_write(description, "\n", 1);
    cJSON_free(text);
    cJSON_Delete(root);
    return written;
}
