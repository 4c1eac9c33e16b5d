/* The rules of SigMF as an output, and its metadata. The samples are written as raw ones are. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "data/sink_plan.h"
#include "data/writer.h"
#include "formats/arrays/json.h"
#include "formats/arrays/sigmf.h"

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

static double center_of(const sink_request *request) {
    return request->signal != NULL ? request->signal->center_frequency : request->center_frequency;
}

/* The limits of SigMF's schema, by which other programs check a recording. */
static bool check_ranges(const char *name, const layout *tensor, const sink_request *request,
                         report *problems) {
    enum { MOST_CHANNELS = 1000 };
    const double most_hertz = 1e12;
    if (request->rate != 0 && (request->rate < 1 || request->rate > most_hertz)) {
        return report_fail(problems,
                           "%s: SigMF takes a rate from 1 Hz to 1 THz, not %.10g Hz; write .npy, "
                           "and give --rate when you read it",
                           name, request->rate);
    }
    if (fabs(center_of(request)) > most_hertz) {
        return report_fail(problems,
                           "%s: SigMF takes a centre frequency up to 1 THz, not %.10g Hz; write "
                           ".npy, and give --center-freq when you read it",
                           name, center_of(request));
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
        !check_ranges(name, delivered, request, problems) ||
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
           (request->rate == 0 ||
            cJSON_AddNumberToObject(global, "core:sample_rate", request->rate) != NULL) &&
           (tensor->rank < 2 ||
            cJSON_AddNumberToObject(global, "core:num_channels", (double)tensor->shape[0]) != NULL);
}

static bool add_capture(cJSON *captures, const sink_request *request) {
    const double center = center_of(request);
    cJSON *capture = captures == NULL ? NULL : cJSON_CreateObject();
    cJSON_AddItemToArray(captures, capture);
    return cJSON_AddNumberToObject(capture, "core:sample_start", 0) != NULL &&
           (center == 0 || cJSON_AddNumberToObject(capture, "core:frequency", center) != NULL);
}

bool sigmf_describe(const writer *data, output_file *description) {
    cJSON *root = cJSON_CreateObject();
    char *text = add_global(cJSON_AddObjectToObject(root, "global"), data) &&
                         add_capture(cJSON_AddArrayToObject(root, "captures"), data->request) &&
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
