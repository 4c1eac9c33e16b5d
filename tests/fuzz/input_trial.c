#include "input_trial.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/files/bytes.h"
#include "data/signals.h"
#include "formats/arrays/members.h"
#include "formats/arrays/raw.h"
#include "formats/audio/wav.h"
#include "formats/labels_json.h"
#include "formats/open.h"
#include "formats/text/options.h"

/* All of an input must fit a pipe's buffer, as nobody reads it yet. */
enum { MOST_BYTES = 4096, BLOCK = 7, SAMPLE_BYTES = 96, NAME_BYTES = 32 };

typedef struct {
    bool is_sound;
    bool was_read;
    layout layout;
    double rate;
    uint64_t digest;
} outcome;

static const dtype widest = {SCALAR_FLOAT64, true};

static uint64_t add_to_digest(uint64_t digest, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = digest * 31 + ((const unsigned char *)bytes)[i];
    }
    return digest;
}

/* Further on, the message may quote the input. */
static bool is_internal(const char *cause, const char *path) {
    static const char mark[] = ": internal error:";
    return strlen(cause) > strlen(path) && strncmp(cause + strlen(path), mark, strlen(mark)) == 0;
}

static outcome read_path(const char *path, const read_request *request) {
    report problems = {0};
    arena lasting = {NULL};
    const resources limits = {1, 1 << 26, &problems, .arena = &lasting};
    stream *input = file_open(path, request, &limits, NULL);
    outcome result = {.was_read = input != NULL};
    size_t total = 0;
    for (size_t got = BLOCK; result.was_read && got == BLOCK; total += got) {
        double block[2 * BLOCK];
        result.was_read = stream_read(input, widest, block, BLOCK, &got);
        result.digest =
            add_to_digest(result.digest, block, result.was_read ? got * dtype_size(widest) : 0);
    }
    if (result.was_read) {
        result.layout = input->layout;
        result.rate = signals_rate(input);
    }
    result.is_sound = result.was_read
                          ? layout_elements(&result.layout) == total && result.rate >= 0 &&
                                isfinite(result.rate) && problems.cause[0] == '\0'
                          : problems.cause[0] != '\0' && !is_internal(problems.cause, path);
    arena_release(&lasting);
    return result;
}

typedef struct {
    int number;
    char path[NAME_BYTES];
} filled_pipe;

static filled_pipe fill_pipe(const uint8_t *data, size_t size) {
    int ends[2];
    if (pipe(ends) != 0 || write(ends[1], data, size) != (ssize_t)size || close(ends[1]) != 0) {
        abort();
    }
    filled_pipe filled = {.number = ends[0]};
    (void)snprintf(filled.path, sizeof filled.path, "/dev/fd/%d", ends[0]);
    return filled;
}

static void save(const char *directory, const char *name, const void *data, size_t size,
                 char *path) {
    FILE *file =
        snprintf(path, PATH_MAX, "%s/%s", directory, name) < PATH_MAX ? fopen(path, "wb") : NULL;
    if (file == NULL || fwrite(data, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
}

/* Beside the file lie samples, for metadata to describe. */
static outcome read_file(const char *name, const uint8_t *data, size_t size,
                         const read_request *request) {
    static const char samples[SAMPLE_BYTES] = "samples";
    char directory[PATH_MAX];
    char path[PATH_MAX];
    char samples_path[PATH_MAX];
    (void)snprintf(directory, sizeof directory, "%s/fftk-fuzz-XXXXXX", spool_directory());
    if (mkdtemp(directory) == NULL) {
        abort();
    }
    save(directory, name, data, size, path);
    save(directory, strcmp(name, "input.hdr") == 0 ? "input.cfl" : "input.sigmf-data", samples,
         sizeof samples, samples_path);
    const outcome result = read_path(path, request);
    if (unlink(path) != 0 || unlink(samples_path) != 0 || rmdir(directory) != 0) {
        abort();
    }
    return result;
}

static outcome read_piped(const uint8_t *data, size_t size, const read_request *request) {
    const filled_pipe filled = fill_pipe(data, size_min(size, MOST_BYTES));
    const outcome result = read_path(filled.path, request);
    (void)close(filled.number);
    return result;
}

static bool file_and_pipe_agree(const uint8_t *data, size_t size, const read_request *request) {
    if (size > MOST_BYTES) {
        return true;
    }
    const outcome piped = read_piped(data, size, request);
    const outcome filed = read_file("input", data, size, request);
    return piped.is_sound && filed.is_sound && piped.was_read == filed.was_read &&
           (!filed.was_read || (piped.digest == filed.digest && piped.rate == filed.rate &&
                                strcmp(layout_shape_text(&piped.layout).text,
                                       layout_shape_text(&filed.layout).text) == 0));
}

bool trial_npy(const uint8_t *data, size_t size) {
    return file_and_pipe_agree(data, size, &(read_request){.format = "npy"});
}

/* A file can take its description from after its samples, but a pipe cannot. */
static bool may_describe_late(const uint8_t *data, size_t size, size_t samples_at) {
    for (size_t at = samples_at; samples_at > 0 && at + 4 <= size; at++) {
        if (is_among(data + at, "fftkauxi")) {
            return true;
        }
    }
    return false;
}

/* What is not plain WAV goes to libsndfile, which has fuzzers of its own. */
bool trial_riff(const uint8_t *data, size_t size) {
    if (size > MOST_BYTES) {
        return true;
    }
    report problems = {0};
    const resources limits = {.threads = 1, .memory = 1 << 26, .report = &problems};
    const filled_pipe filled = fill_pipe(data, size);
    input_file input;
    wav_contents wav = {0};
    const bool is_ours =
        !(input_open(&input, filled.path, &limits) && wav_inspect(&input, &wav)) || wav.is_plain;
    input_close(&input);
    (void)close(filled.number);
    return !is_ours || may_describe_late(data, size, wav.data.offset) ||
           (file_and_pipe_agree(data, size, &(read_request){.format = "wav"}) &&
            file_and_pipe_agree(data, size,
                                &(read_request){.format = "wav", .select.channels = "2,1"}));
}

/* An input is read once, so that the fuzzer is quick. Its length picks the options, and blank lines
 * change no table, so the fuzzer reaches them all. */
bool trial_text(const uint8_t *data, size_t size) {
    static const struct {
        bool fills_gaps;
        text_options text;
        selection select;
    } trials[] = {
        {.fills_gaps = false},
        {.fills_gaps = true},
        {true, .text = {.skip_bad_lines = true}},
        {true, .text = {.where = "2=a", .missing = "0,-1", .decimal_point = true}},
        {true, {.time_format = "%d/%m/%Y %H:%M:%S.%f"}, {.mono = true}},
        {true, {.time_column = "2", .time_unit = TIME_MS}, {.channels = "a,3"}},
        {true, .text = {.decimal_comma = true, .rows = true}},
        {true, .select = {.rate = 10, .start = 0.3, .channels = "2"}},
        {false, {.separator = "|", .time_column = "none"}, {.pairs = true}},
    };
    enum { COUNT = sizeof trials / sizeof trials[0], LENGTHS_PER_COMPARISON = 31, MOST_ROWS = 64 };
    text_options text = trials[size % COUNT].text;
    bool given[MOST_ROWS] = {0};
    const option_values values = {1, &(filled_set){&text_option_set, &text, given}};
    const read_request request = {.format = "text",
                                  .values = &values,
                                  .select = trials[size % COUNT].select,
                                  .fills_gaps = trials[size % COUNT].fills_gaps};
    return size % LENGTHS_PER_COMPARISON == 0 ? file_and_pipe_agree(data, size, &request)
                                              : read_piped(data, size, &request).is_sound;
}

bool trial_sigmf(const uint8_t *data, size_t size) {
    return read_file("input.sigmf-meta", data, size, &(read_request){0}).is_sound;
}

bool trial_safetensors(const uint8_t *data, size_t size) {
    const option_values values = {
        1, &(filled_set){&member_option_set, (void *)&(const char *){"x"}, &(bool){true}}};
    return file_and_pipe_agree(data, size, &(read_request){.format = "safetensors"}) &&
           file_and_pipe_agree(data, size,
                               &(read_request){.format = "safetensors", .values = &values});
}

bool trial_cfl(const uint8_t *data, size_t size) {
    return read_file("input.hdr", data, size, &(read_request){0}).is_sound;
}

/* The input's length picks the type. */
bool trial_hex(const uint8_t *data, size_t size) {
    raw_options raw = {.type.type = {(scalar_type)(size % SCALAR_COUNT), false}};
    bool given[BLOCK] = {true};
    const option_values values = {1, &(filled_set){&raw_option_set, &raw, given}};
    return file_and_pipe_agree(data, size, &(read_request){.format = "hex", .values = &values});
}

/* What the two headers of a stored member of a zip archive share. */
static unsigned char *describe_member(unsigned char *at, const char *name, const uint8_t *data,
                                      size_t size) {
    at = store_little(store_little(at, 10, 2), 0, 8);
    at = store_little(at, crc32(0, data, (uInt)size), 4);
    at = store_little(store_little(at, size, 4), size, 4);
    return store_little(at, strlen(name), 4);
}

static unsigned char *append(unsigned char *at, const void *bytes, size_t count) {
    return (unsigned char *)memcpy(at, bytes, count) + count;
}

/* A fuzzer would not get past the checksums of an archive, so this makes one. */
bool trial_xlsx(const uint8_t *data, size_t size) {
    static const char *const names[] = {
        "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles", "xl/strings", "xl/a", "xl/b"};
    enum { PARTS = sizeof names / sizeof *names, LIST_BYTES = 1024 };
    unsigned char archive[MOST_BYTES + 2 * LIST_BYTES];
    unsigned char list[LIST_BYTES];
    unsigned char *end = archive;
    unsigned char *list_end = list;
    size = size_min(size, MOST_BYTES);
    for (size_t i = 0; i < PARTS; i++) {
        const uint8_t *mark = memchr(data, '\f', size);
        const size_t length = mark == NULL ? size : (size_t)(mark - data);
        list_end = describe_member(append(list_end, "PK\1\2\0", 6), names[i], data, length);
        list_end = store_little(store_little(list_end, 0, 8), 0, 2);
        list_end = store_little(list_end, (size_t)(end - archive), 4);
        list_end = append(list_end, names[i], strlen(names[i]));
        end = describe_member(append(end, "PK\3\4", 4), names[i], data, length);
        end = append(append(end, names[i], strlen(names[i])), data, length);
        data += length + (mark != NULL);
        size -= length + (mark != NULL);
    }
    const size_t list_at = (size_t)(end - archive);
    const size_t list_bytes = (size_t)(list_end - list);
    end = append(append(end, list, list_bytes), "PK\5\6\0\0\0", 8);
    end = store_little(store_little(end, PARTS, 2), PARTS, 2);
    end = store_little(store_little(end, list_bytes, 4), list_at, 6);
    return read_file("input", archive, (size_t)(end - archive), &(read_request){0}).is_sound;
}

/* Labels that are read are written so that they read back the same. */
static bool labels_settle(const uint8_t *data, size_t size, const layout *shape) {
    report problems = {0};
    arena lasting = {NULL};
    const resources limits = {1, 1 << 26, &problems, .arena = &lasting};
    stream *tensor = stream_create("labels", &limits);
    if (tensor == NULL) {
        abort();
    }
    tensor->layout = *shape;
    char *texts[2] = {NULL, NULL};
    bool is_sound = false;
    if (labels_parse(tensor, (const char *)data, size, "")) {
        texts[0] = labels_print(&tensor->labels, shape, MOST_BYTES / 2, &problems);
        if (texts[0] != NULL && labels_parse(tensor, texts[0], strlen(texts[0]), "")) {
            texts[1] = labels_print(&tensor->labels, shape, MOST_BYTES / 2, &problems);
        }
        is_sound = texts[1] != NULL && strlen(texts[0]) <= MOST_BYTES / 2 &&
                   strcmp(texts[0], texts[1]) == 0 &&
                   isfinite(labels_sample_rate(&tensor->labels, shape->rank));
    } else {
        is_sound = strstr(problems.cause, "labels: its labels ") == problems.cause;
    }
    free(texts[0]);
    free(texts[1]);
    arena_release(&lasting);
    return is_sound;
}

bool trial_labels(const uint8_t *data, size_t size) {
    return labels_settle(data, size, &(layout){.rank = 2, .shape = {2, 3}}) &&
           labels_settle(data, size, &(layout){.rank = 1, .shape = {LENGTH_UNKNOWN}});
}
