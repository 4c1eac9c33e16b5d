/* BART's arrays: complex64 in Fortran order in a .cfl file, and the lengths in an .hdr file. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/arrays/payload.h"
#include "formats/arrays/raw.h"
#include "formats/catalog.h"

enum { MOST_HEADER_BYTES = 1 << 16, BART_RANK = 16, LENGTH_DIGITS = 20 };

static const dtype element = {SCALAR_FLOAT32, true};
static const char heading[] = "# Dimensions";

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

/* The line below the heading, or NULL. */
static const char *section_of(const char *text, const char *title) {
    const size_t length = strlen(title);
    for (; *text != '\0'; text = next_line(text)) {
        if (strncmp(text, title, length) == 0 && !isgraph((unsigned char)text[length])) {
            return next_line(text);
        }
    }
    return NULL;
}

static bool parse_lengths(const input_file *header, const char *text, layout *tensor) {
    text = section_of(text, heading);
    if (text == NULL) {
        return input_fail(header, "it has no line '%s', as a header of BART's does", heading);
    }
    size_t count = 0;
    for (char *end = NULL; isdigit((unsigned char)*(text += strspn(text, " \t\r"))); text = end) {
        const unsigned long long length = strtoull(text, &end, 10);
        if (length > PTRDIFF_MAX) {
            return input_fail(header, "its shape is too large");
        }
        if (count < MAX_RANK) {
            tensor->shape[count] = (size_t)length;
        } else if (length != 1) {
            return input_fail(header, "its rank is above the limit of %d", MAX_RANK);
        }
        count++;
        tensor->rank = length != 1 || count == 1 ? count : tensor->rank;
    }
    return (count > 0 && (*text == '\n' || *text == '\0')) ||
           input_fail(header, "the line after '%s' is no list of lengths", heading);
}

static bool is_same_directory(const char *path, const char *other_path) {
    char *paths[] = {payload_path_beside(path, "."), payload_path_beside(other_path, ".")};
    struct stat own;
    struct stat other;
    const bool is_same = paths[0] != NULL && paths[1] != NULL && stat(paths[0], &own) == 0 &&
                         stat(paths[1], &other) == 0 && own.st_dev == other.st_dev &&
                         own.st_ino == other.st_ino;
    free(paths[0]);
    free(paths[1]);
    return is_same;
}

/* A header may name the file of its elements. It must not lead out of its own directory. */
static bool find_data(opened_file *from, const input_file *header, const char *text) {
    const char *line = section_of(text, "# Data");
    if (line == NULL) {
        from->data_path = pair_path(from->path, &cfl_format, PAIR_DATA);
        return from->data_path != NULL || report_no_memory(from->limits->report);
    }
    line += strspn(line, " \t");
    size_t length = strcspn(line, "\n");
    while (length > 0 && isspace((unsigned char)line[length - 1])) {
        length--;
    }
    char *name = strndup(line, length);
    if (name == NULL) {
        return report_no_memory(from->limits->report);
    }
    const char *slash = strrchr(name, '/');
    const char *last = slash != NULL ? slash + 1 : name;
    const bool is_beside =
        slash == NULL || (slash == name + 1 && *name == '.') || is_same_directory(name, from->path);
    bool found = (is_beside && *last != '\0') ||
                 input_fail(header,
                            "'# Data' names '%s', which is no file beside it; move that file "
                            "there, and leave only its name in the line",
                            name);
    if (found) {
        from->data_path = payload_path_beside(from->path, last);
        found = from->data_path != NULL || report_no_memory(from->limits->report);
    }
    free(name);
    return found;
}

static bool read_header(opened_file *from, const char *path, layout *tensor) {
    const resources *limits = from->limits;
    char *text = calloc(MOST_HEADER_BYTES + 1, 1);
    if (text == NULL) {
        return report_no_memory(limits->report);
    }
    input_file header;
    size_t got = 0;
    const bool well = input_open(&header, path, limits) &&
                      input_read(&header, text, 0, MOST_HEADER_BYTES, &got) &&
                      (got > 0 || input_fail(&header, "it is empty")) &&
                      parse_lengths(&header, text, tensor) && find_data(from, &header, text);
    input_close(&header);
    free(text);
    return well;
}

static bool open_cfl(opened_file *from) {
    if (path_is_standard(from->path)) {
        return input_fail(&from->input,
                          "a BART array is read from its two files; name the .cfl file");
    }
    char *header_path = pair_path(from->path, &cfl_format, PAIR_DESCRIPTION);
    payload data = {.layout = {.type = element, .order = ORDER_F},
                    .bytes = BYTES_LITTLE,
                    .advice_on_surplus = "check that the .hdr file is its own"};
    const bool opened = header_path == NULL
                            ? report_no_memory(from->limits->report)
                            : read_header(from, header_path, &data.layout) &&
                                  input_open(&from->input, from->data_path, from->limits) &&
                                  payload_open(from, &data);
    free(header_path);
    return opened;
}

static bool plan_cfl(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    sink_request *request = &plan->request;
    plan->written = element;
    request->bytes = BYTES_LITTLE;
    if (request->has_type && !dtype_equal(request->type, element)) {
        return report_fail(problems, "%s: --dtype %s: BART's files hold only complex64", name,
                           dtype_name(request->type));
    }
    if (delivered->rank > BART_RANK || layout_elements(delivered) == 0) {
        return report_fail(
            problems,
            "%s: BART's arrays have rank %d at most and are not empty, but the shape is %s", name,
            BART_RANK, layout_shape_text(delivered).text);
    }
    return sink_plan_refuse_pairs(name, delivered->type, problems, plan);
}

static bool describe(const writer *data, output_file *description) {
    char text[sizeof heading + (size_t)BART_RANK * (LENGTH_DIGITS + 1) + 1];
    size_t used = (size_t)snprintf(text, sizeof text, "%s\n", heading);
    for (size_t axis = 0; axis < BART_RANK; axis++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%zu%c",
                                 axis < data->layout.rank ? data->layout.shape[axis] : 1,
                                 axis + 1 < BART_RANK ? ' ' : '\n');
    }
    return output_write(description, text, used);
}

static bool has_heading(const char *text) {
    while (*text != '\0' && strncmp(text, heading, strlen(heading)) != 0) {
        text = next_line(text);
    }
    return *text != '\0';
}

/* Other programs use the extension .hdr too. */
static bool check_older_header(const char *path, const resources *limits) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return true;
    }
    char *text = calloc(MOST_HEADER_BYTES + 1, 1);
    if (text == NULL) {
        return report_no_memory(limits->report);
    }
    resources unguarded = *limits; /* it is no input of the job */
    unguarded.overwrites = NULL;
    input_file header;
    size_t got = 0;
    const bool well =
        input_open(&header, path, &unguarded) &&
        input_read(&header, text, 0, MOST_HEADER_BYTES, &got) &&
        (has_heading(text) ||
         input_fail(&header, "the output would replace this file, which is no header of BART's; "
                             "remove it, or give the output another name"));
    input_close(&header);
    free(text);
    return well;
}

const file_format cfl_format = {
    .name = "cfl",
    .extensions = "cfl hdr",
    .family = FAMILY_PAIR,
    .trusts_extension = true,
    .opens_its_files = true,
    .has_shape = true,
    .open = open_cfl,
    .plan = plan_cfl,
    .create = raw_writer_open,
    .describe = describe,
    .may_replace_description = check_older_header,
};
