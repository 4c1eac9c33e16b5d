#include "formats/arrays/sigmf_captures.h"
#include "data/signals.h"
#include "formats/recording.h"
#include "formats/text/options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Sample numbers are doubles, since they may pass 2^53, where JSON's numbers are rounded. */
typedef struct {
    double start;
    double global_index; /* NaN if absent */
    double frequency;    /* 0 if absent */
} capture;

/* The selected samples, and the first changes inside them. Places count from the data file's first
 * sample, and are 0 where nothing changes. */
typedef struct {
    double rate; /* 0 if unknown */
    double first, end;
    double frequency;
    double retuned_at;
    double gap_at;
    double gap;
} stretch;

static const cJSON *first_capture(const cJSON *root) {
    const cJSON *list = json_member(root, "captures");
    return cJSON_IsArray(list) ? list->child : NULL;
}

static bool read_capture(const input_file *meta, const cJSON *object, capture *found) {
    *found = (capture){.global_index = NAN};
    return json_number(meta, object, "core:sample_start", &found->start) &&
           json_number(meta, object, "core:global_index", &found->global_index) &&
           json_number(meta, object, "core:frequency", &found->frequency);
}

/* *origin is the number that the captures give the data file's first sample. The specification has
 * them count from core:offset in one place, and from 0 in another. */
static bool read_first(const input_file *meta, const cJSON *root, capture *first, double *origin) {
    *origin = 0;
    if (!json_number(meta, json_member(root, "global"), "core:offset", origin) ||
        !read_capture(meta, first_capture(root), first)) {
        return false;
    }
    *origin = first->start < *origin ? 0 : *origin;
    return true;
}

bool sigmf_read_header_bytes(const input_file *meta, const cJSON *root, size_t *bytes) {
    const cJSON *item = first_capture(root);
    capture first;
    double origin = 0;
    if (!read_first(meta, root, &first, &origin) ||
        !json_count(meta, item, "core:header_bytes", 0, bytes)) {
        return false;
    }
    size_t inner = first.start > origin ? *bytes : 0;
    for (; inner == 0 && item != NULL; item = item->next) {
        if (!json_count(meta, item->next, "core:header_bytes", 0, &inner)) {
            return false;
        }
    }
    return inner == 0 || input_fail(meta, "core:header_bytes between the samples is not supported");
}

static stretch selected_stretch(const opened_file *from) {
    const read_request *request = from->request;
    const layout *tensor = &from->tensor->layout;
    stretch own = {.rate =
                       request->select.rate > 0 ? request->select.rate : signals_rate(from->tensor),
                   .end = (double)tensor->shape[tensor->rank - 1]};
    own.first = round(request->select.start * own.rate);
    if (request->select.duration != 0) {
        own.end = fmin(own.end, own.first + round(request->select.duration * own.rate));
    }
    return own;
}

/* For a capture that holds samples from `place` on, and before which `gap` were lost. */
static void note_capture(stretch *own, double place, double frequency, double gap) {
    if (place <= own->first) {
        own->frequency = frequency;
    } else if (place < own->end) {
        if (frequency != own->frequency && own->retuned_at == 0) {
            own->retuned_at = place;
        }
        if (gap != 0 && own->gap_at == 0) {
            own->gap_at = place;
            own->gap = gap;
        }
    }
}

static bool follow_captures(const input_file *meta, const cJSON *root, stretch *own) {
    capture held;
    double origin = 0;
    if (!read_first(meta, root, &held, &origin)) {
        return false;
    }
    double lead = isnan(held.global_index) ? 0 : held.global_index - held.start;
    double place = 0;
    double gap = 0;
    for (const cJSON *item = first_capture(root); item != NULL && item->next != NULL;
         item = item->next) {
        capture next;
        if (!read_capture(meta, item->next, &next)) {
            return false;
        }
        if (next.start < held.start) {
            return input_fail(meta, "its captures are not in the order of core:sample_start");
        }
        if (next.start > held.start) {
            note_capture(own, place, held.frequency, gap);
            place = next.start - origin;
            gap = 0;
        }
        const double jump = next.global_index - next.start - lead;
        if (fabs(jump) > 0x1p-52 * next.global_index) { /* false for NaN */
            gap += jump;
            lead += jump;
        }
        held = next;
    }
    note_capture(own, place, held.frequency, gap);
    return true;
}

typedef struct {
    char text[sizeof "sample  ( s)" + 64];
} place_text;

static place_text describe_place(const stretch *own, double place) {
    place_text shown;
    if (own->rate > 0) {
        (void)snprintf(shown.text, sizeof shown.text, "sample %.17g (%.15g s)", place,
                       place / own->rate);
    } else {
        (void)snprintf(shown.text, sizeof shown.text, "sample %.17g", place);
    }
    return shown;
}

/* Seconds since 1970, from a stamp such as 2024-03-01T12:00:00.25Z. NaN for any other text. */
static double parse_date(const char *text) {
    static const char pattern[] = "0000-00-00T00:00:00";
    int fields[6] = {0};
    size_t at = 0;
    for (int *field = fields; pattern[at] != '\0'; at++) {
        if (pattern[at] == '0' ? !isdigit((unsigned char)text[at]) : text[at] != pattern[at]) {
            return NAN;
        }
        if (pattern[at] == '0') {
            *field = 10 * *field + text[at] - '0';
        } else {
            field++;
        }
    }
    struct tm date = {.tm_year = fields[0] - 1900,
                      .tm_mon = fields[1] - 1,
                      .tm_mday = fields[2],
                      .tm_hour = fields[3],
                      .tm_min = fields[4],
                      .tm_sec = fields[5]};
    const double seconds = (double)timegm(&date);
    const size_t digits = text[at] == '.' ? 1 + strspn(text + at + 1, "0123456789") : 0;
    const bool is_valid = date.tm_mon == fields[1] - 1 && date.tm_mday == fields[2] &&
                          strcmp(text + at + digits, "Z") == 0;
    return !is_valid ? NAN : digits > 0 ? seconds + strtod(text + at, NULL) : seconds;
}

/* The date of a lone capture. Time may have passed between several. */
static bool read_date(const input_file *meta, const cJSON *root, axis_label *time) {
    const cJSON *item = first_capture(root);
    const char *text = cJSON_GetStringValue(json_member(item, "core:datetime"));
    const double seconds = text != NULL && item->next == NULL ? parse_date(text) : NAN;
    capture first;
    double origin = 0;
    if (!read_first(meta, root, &first, &origin)) {
        return false;
    }
    if (!isnan(seconds) && first.start == origin && axis_rate(time) != 0 && !time->has_dates) {
        time->has_dates = true;
        time->epoch = seconds - time->start;
    }
    return true;
}

bool sigmf_apply_captures(opened_file *from, const input_file *meta, const cJSON *root) {
    stretch own = selected_stretch(from);
    if (!follow_captures(meta, root, &own)) {
        return false;
    }
    const place_text retuning = describe_place(&own, own.retuned_at);
    const place_text gap = describe_place(&own, own.gap_at);
    if (own.retuned_at > 0 && from->request->needs_one_center) {
        return input_fail(meta,
                          "core:frequency changes at %s; pick one capture with --start and "
                          "--duration",
                          retuning.text);
    }
    if (own.gap_at > 0 && text_options_for(from->request).gaps != GAPS_KEEP) {
        return input_fail(meta,
                          "core:global_index shows a gap of %.0f samples at %s; pick one side with "
                          "--start and --duration, or join them with --gaps keep",
                          own.gap, gap.text);
    }
    if (own.retuned_at > 0) {
        report_warn(meta->file.report,
                    "%s: core:frequency changes at %s, so the samples are read without a centre "
                    "frequency; --start and --duration pick one capture",
                    meta->file.name, retuning.text);
    }
    if (own.gap_at > 0) {
        report_warn(meta->file.report,
                    "%s: core:global_index shows a gap of %.0f samples at %s; the captures are "
                    "joined as they are stored",
                    meta->file.name, own.gap, gap.text);
    }
    recording_set_center(from->tensor, own.retuned_at > 0 ? 0 : own.frequency);
    return read_date(meta, root, signals_axis(from->tensor));
}
