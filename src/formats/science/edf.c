/* EDF and BDF: records, each with a run of 16-bit or 24-bit samples for every signal. EDFlib checks
 * and describes the file. It reads a byte at a time, so the samples are taken from where they lie.
 */
#include <string.h>

#include "formats/catalog.h"
#include "formats/optional.h"

#ifdef WITHOUT_EDF

static bool open_edf(opened_file *from) {
    return optional_load(LIBRARY_EDF, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <edflib.h>
#include <math.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/text.h"
#include "data/views/column_names.h"
#include "formats/arrays/payload.h"
#include "formats/science/isolated.h"

typedef struct {
    LOADED_POINTER(edfopen_file_readonly)
} edf_library;

static const loaded_symbol symbols[] = {LOADED_SYMBOL(edf_library, edfopen_file_readonly){NULL, 0}};

enum {
    BLOCK = 256,
    COUNT_AT = 252,
    LABEL_BYTES = 16,
    RUNS_AT = 216,
    TILE_VALUES = 1 << 12,
    SPAN_BYTES = 1 << 18
};

typedef struct {
    edf_library edf;
    isolated_path file;
    const input_file *input;
    struct edf_hdr_struct header;
} edf_opening;

typedef struct {
    size_t offset; /* in a record */
    double scale, zero;
} edf_signal;

typedef struct {
    input_file *input;
    size_t start, record_bytes;
    size_t width; /* of a sample */
    size_t run;   /* the samples of each signal in a record */
    size_t count;
    const edf_signal *signals;
    size_t least, most; /* the bytes of a record that hold them */
} edf_reader;

#define DAMAGE "the EDF or BDF file is cut short, is damaged, or breaks the rules of its format"

static bool read_header(isolated *job, void *context) {
    edf_opening *self = context;
    if (self->edf.edfopen_file_readonly(self->file.path, &self->header,
                                        EDFLIB_DO_NOT_READ_ANNOTATIONS) == 0) {
        return isolated_send(job, &self->header, sizeof self->header);
    }
    return self->header.filetype == EDFLIB_FILE_IS_DISCONTINUOUS &&
           input_fail(self->input, "it is EDF+D or BDF+D, whose records may have gaps between "
                                   "them; convert it to EDF+C, as EDFbrowser does");
}

/* EDFlib hides the signals that hold annotations, which also take room in a record. */
static bool place_signals(input_file *input, const struct edf_hdr_struct *header, edf_reader *self,
                          size_t *offsets) {
    const bool is_plus =
        header->filetype == EDFLIB_FILETYPE_EDFPLUS || header->filetype == EDFLIB_FILETYPE_BDFPLUS;
    char field[LABEL_BYTES + 1] = "";
    bool well = input_peek_all(input, field, COUNT_AT, 4, DAMAGE);
    const size_t count = strtoul(field, NULL, 10);
    size_t shown = 0;
    self->start = BLOCK * (count + 1);
    for (size_t i = 0; well && i < count; i++) {
        char run[9] = "";
        well = input_peek_all(input, field, BLOCK + i * LABEL_BYTES, LABEL_BYTES, DAMAGE) &&
               input_peek_all(input, run, BLOCK + count * RUNS_AT + i * 8, 8, DAMAGE);
        const char *annotations = self->width == 2 ? "EDF Annotations " : "BDF Annotations ";
        if (!(is_plus && strcmp(field, annotations) == 0) && shown < EDFLIB_MAXSIGNALS) {
            offsets[shown++] = self->record_bytes;
        }
        self->record_bytes += strtoul(run, NULL, 10) * self->width;
    }
    return well &&
           ((shown == (size_t)header->edfsignals &&
             size_add(self->start, size_mul(self->record_bytes,
                                            (size_t)header->datarecords_in_file)) <= input->size) ||
            input_fail(input, DAMAGE));
}

/* `frames` of each signal, from `record` at `place`, as interleaved values. */
#define DECODE(name, real)                                                                         \
    static void name(const edf_reader *self, const unsigned char *record, size_t place,            \
                     size_t frames, void *values) {                                                \
        const size_t count = self->count;                                                          \
        for (size_t k = 0; k < count; k++) {                                                       \
            const edf_signal signal = self->signals[k];                                            \
            const unsigned char *at =                                                              \
                record + (signal.offset - self->least) + place * self->width;                      \
            __typeof__(real) *to = (__typeof__(real) *)values + k;                                 \
            if (self->width == 2) {                                                                \
                for (size_t i = 0; i < frames; i++, at += 2) {                                     \
                    to[i * count] =                                                                \
                        (real)((int16_t)(at[0] | at[1] << 8) * signal.scale + signal.zero);        \
                }                                                                                  \
                continue;                                                                          \
            }                                                                                      \
            for (size_t i = 0; i < frames; i++, at += 3) {                                         \
                const int sample = (at[0] | at[1] << 8 | (at[2] ^ 0x80) << 16) - 0x800000;         \
                to[i * count] = (real)(sample * signal.scale + signal.zero);                       \
            }                                                                                      \
        }                                                                                          \
    }
DECODE(decode_single, float)
DECODE(decode_double, double)

/* A frame has one sample of each signal. A part of one is decoded aside. */
static bool fetch(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const edf_reader *self = base->state;
    const size_t size = dtype_size(base->layout.type);
    const size_t span = self->most - self->least;
    const size_t frame_bytes = self->count * size;
    const size_t most_records = size_max(SPAN_BYTES / self->record_bytes, 1);
    const size_t end = size_ceil_div(first + count, self->count * self->run);
    char *aside =
        stream_chunk(base->limits, frame_bytes + (most_records - 1) * self->record_bytes + span);
    bool well = aside != NULL;
    size_t held = 0; /* the first record in the buffer */
    size_t held_end = 0;
    *got = count;
    for (size_t done = 0, step = 0; well && done < count; done += step) {
        unsigned char *records = (unsigned char *)aside + frame_bytes;
        /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there is at least one signal */
        const size_t frame = (first + done) / self->count;
        const size_t skipped = (first + done) % self->count;
        const size_t record = frame / self->run;
        if (record >= held_end) {
            held = record;
            held_end = size_min(end, record + most_records);
            well = input_peek_all(self->input, records,
                                  self->start + held * self->record_bytes + self->least,
                                  (held_end - held - 1) * self->record_bytes + span, DAMAGE);
        }
        const size_t whole =
            skipped != 0
                ? 0
                : size_min(size_min((count - done) / self->count, self->run - frame % self->run),
                           size_max(TILE_VALUES / self->count, 16));
        char *to = (char *)elements + done * size;
        (size == sizeof(float) ? decode_single : decode_double)(
            self, records + (record - held) * self->record_bytes, frame % self->run,
            size_max(whole, 1), whole > 0 ? to : aside);
        step = whole > 0 ? whole * self->count : size_min(self->count - skipped, count - done);
        if (whole == 0) {
            memcpy(to, aside + skipped * size, step * size);
        }
    }
    free(aside);
    return well;
}

static const char *keep_trimmed(const resources *limits, const char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    char *clean = text_clean(text, length);
    const char *kept = clean != NULL ? arena_text(limits, "%s", clean) : NULL;
    free(clean);
    return kept;
}

static bool name_signals(const resources *limits, const struct edf_hdr_struct *header,
                         axis_label *axis) {
    const size_t count = (size_t)header->edfsignals;
    const char **texts = (const char **)arena_allocate(limits, 2 * count, sizeof *texts);
    bool well = texts != NULL;
    for (size_t i = 0; well && i < count; i++) {
        texts[i] = keep_trimmed(limits, header->signalparam[i].label);
        texts[count + i] = keep_trimmed(limits, header->signalparam[i].physdimension);
        well = texts[i] != NULL && texts[count + i] != NULL;
    }
    *axis = (axis_label){.name = "channel", .names = texts, .units = well ? texts + count : NULL};
    return well || report_no_memory(limits->report);
}

static axis_label time_of(const struct edf_hdr_struct *header, size_t run) {
    struct tm date = {.tm_year = header->startdate_year - 1900,
                      .tm_mon = header->startdate_month - 1,
                      .tm_mday = header->startdate_day,
                      .tm_hour = header->starttime_hour,
                      .tm_min = header->starttime_minute,
                      .tm_sec = header->starttime_second};
    axis_label time =
        axis_of_time((double)run * EDFLIB_TIME_DIMENSION / (double)header->datarecord_duration);
    time.has_dates = true;
    time.epoch =
        (double)timegm(&date) + (double)header->starttime_subsecond / EDFLIB_TIME_DIMENSION;
    return time;
}

/* A request that lists members is told of the signals instead. */
static bool refuse_rates(const opened_file *from, const struct edf_hdr_struct *header,
                         const char *const *names, size_t one, size_t other) {
    const read_request *request = from->request;
    const struct edf_param_struct *all = header->signalparam;
    if (request->list_member != NULL && request->select.channels == NULL) {
        for (int i = 0; i < header->edfsignals; i++) {
            request->list_member(request->list_context, from->tensor, names[i], NULL,
                                 &(layout){.rank = 1, .shape = {(size_t)all[i].smp_in_file}});
        }
        return false;
    }
    const axis_label times[] = {time_of(header, (size_t)all[one].smp_in_datarecord),
                                time_of(header, (size_t)all[other].smp_in_datarecord)};
    return input_fail(&from->input,
                      "'%s' has %.6g Hz and '%s' has %.6g Hz; pick signals of one rate with "
                      "--channel, from those that 'fftk info' lists",
                      names[one], axis_rate(&times[0]), names[other], axis_rate(&times[1]));
}

static bool show_signals(opened_file *from, const struct edf_hdr_struct *header, axis_label names,
                         const size_t *picks, size_t count) {
    static const stream_methods methods = {.fetch = fetch};
    const bool is_bdf = header->filetype >= EDFLIB_FILETYPE_BDF;
    stream *tensor = from->tensor;
    size_t offsets[EDFLIB_MAXSIGNALS] = {0};
    edf_signal *signals = arena_allocate(from->limits, count, sizeof *signals);
    edf_reader own = {.input = &from->input,
                      .width = is_bdf ? 3 : 2,
                      .count = count,
                      .signals = signals,
                      .run = (size_t)header->signalparam[*picks].smp_in_datarecord,
                      .least = SIZE_MAX};
    if (signals == NULL || !place_signals(&from->input, header, &own, offsets)) {
        return false;
    }
    bool is_single = true; /* float32 tells the steps of every signal well apart */
    for (size_t i = 0; i < count; i++) {
        const struct edf_param_struct *each = &header->signalparam[picks[i]];
        if ((size_t)each->smp_in_datarecord != own.run) {
            return refuse_rates(from, header, names.names, *picks, picks[i]);
        }
        const double scale =
            (each->phys_max - each->phys_min) / ((double)each->dig_max - each->dig_min);
        signals[i] = (edf_signal){offsets[picks[i]], scale, each->phys_max - scale * each->dig_max};
        is_single =
            is_single && fmax(fabs(each->phys_max), fabs(each->phys_min)) <= 0x1p17 * fabs(scale);
        own.least = size_min(own.least, signals[i].offset);
        own.most = size_max(own.most, signals[i].offset + own.run * own.width);
    }
    edf_reader *self = stream_wrap(tensor, &methods, sizeof *self);
    if (self == NULL ||
        !axis_pick(from->limits, &names, (size_t)header->edfsignals, picks, count)) {
        return false;
    }
    *self = own;
    tensor->access = ACCESS_ANYWHERE;
    tensor->layout = interleaved_layout((dtype){is_single ? SCALAR_FLOAT32 : SCALAR_FLOAT64, false},
                                        count, own.run * (size_t)header->datarecords_in_file);
    tensor->labels = (tensor_labels){.axes = {names, time_of(header, own.run)}};
    if (count == 1) {
        labels_remove_axis(&tensor->labels, 2, 0);
    }
    return true;
}

static bool open_edf(opened_file *from) {
    edf_opening *self = arena_allocate(from->limits, 1, sizeof *self);
    if (self == NULL || !optional_load(LIBRARY_EDF, symbols, &self->edf, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    const struct edf_hdr_struct *header = &self->header;
    isolated library = {.crash = DAMAGE};
    self->input = &from->input;
    bool well = isolated_start_reading(&library, &from->input, &self->file, read_header, self) &&
                isolated_receive(&library, &self->header, sizeof self->header);
    isolated_stop(&library);
    axis_label names;
    well = well &&
           ((header->edfsignals > 0 && header->datarecord_duration > 0) ||
            input_fail(&from->input, "it is empty: it holds only annotations")) &&
           name_signals(from->limits, header, &names);
    if (!well) {
        return false;
    }
    input_leave_out(&from->input, "its header and its annotations");
    from->form.has_columns = from->form.has_picked = true;
    const column_list all = {names.names, names.units, (size_t)header->edfsignals};
    const char *typed = from->request->select.channels;
    size_t every[EDFLIB_MAXSIGNALS];
    size_t *picks = NULL;
    size_t count = all.count;
    for (size_t i = 0; i < EDFLIB_MAXSIGNALS; i++) {
        every[i] = i;
    }
    well = (typed == NULL || columns_pick(&all, typed, from->tensor, &picks, &count)) &&
           show_signals(from, header, names, typed != NULL ? picks : every, count);
    free(picks);
    return well;
}

#endif

/* A table may start with a 0 and spaces too, so the date and the time are looked for. */
static bool is_edf(const unsigned char *head, size_t got) {
    bool fits = got >= 256 && memcmp(head, "0       ", 8) == 0 && memchr(head, '\n', 256) == NULL;
    for (size_t i = 0; fits && i < 16; i++) {
        fits = (head[168 + i] >= '0' && head[168 + i] <= '9') == ("dd.mm.yyhh.mm.ss"[i] != '.');
    }
    return fits;
}

const file_format edf_format = {
    .name = "edf",
    .extensions = "edf bdf",
    .family = FAMILY_ARRAY,
    .trusts_extension = true,
    SIGNATURES(BYTES("\377BIOSEMI")),
    .recognises = is_edf,
    .open = open_edf,
};
