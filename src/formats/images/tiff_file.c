#include "formats/images/tiff_file.h"

#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "formats/optional.h"

#define SYMBOL(name) {"TIFF" #name, offsetof(tiff_file, name)},
static const loaded_symbol symbols[] = {TIFF_FUNCTIONS(SYMBOL){NULL, 0}};

static const char *name_of(const tiff_file *file) {
    return file->input != NULL ? file->input->file.name : output_name(file->output);
}

static toff_t on_size(thandle_t context) {
    const tiff_file *file = context;
    return file->input != NULL ? file->input->size : output_size(file->output);
}

static tmsize_t on_read(thandle_t context, void *bytes, tmsize_t count) {
    tiff_file *file = context;
    const size_t size = on_size(file);
    size_t got = size_min((size_t)count, size - size_min(size, file->position));
    const bool well = got == 0 || (file->input != NULL
                                       ? input_read(file->input, bytes, file->position, got, &got)
                                       : output_read_at(file->output, bytes, file->position, got));
    file->position += got;
    return well ? (tmsize_t)got : -1;
}

static tmsize_t on_write(thandle_t context, void *bytes, tmsize_t count) {
    tiff_file *file = context;
    const bool well =
        file->output != NULL && output_write_at(file->output, bytes, file->position, (size_t)count);
    file->position += (size_t)count;
    return well ? count : -1;
}

static toff_t on_seek(thandle_t context, toff_t offset, int whence) {
    tiff_file *file = context;
    file->position = offset + (whence == SEEK_SET   ? 0
                               : whence == SEEK_CUR ? file->position
                                                    : on_size(file));
    return file->position;
}

static int on_close(thandle_t context) {
    (void)context;
    return 0;
}

__attribute__((format(printf, 4, 0))) static int
on_error(TIFF *handle, void *context, const char *module, const char *format, va_list arguments) {
    tiff_file *file = context;
    (void)handle;
    (void)module;
    if (strstr(format, "defined in open options") != NULL) {
        (void)snprintf(file->complaint, sizeof file->complaint,
                       "a strip, tile or tag would take more than --memory allows");
    } else if (file->complaint[0] == '\0') {
        (void)vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
    }
    return 1;
}

/* Most warnings are about tags. Those of these decoders mean that they made pixels up, and a list
 * of strips that is too short would be taken for sparse ones. */
__attribute__((format(printf, 4, 0))) static int
on_warning(TIFF *handle, void *context, const char *module, const char *format, va_list arguments) {
    if (module != NULL && (strcmp(module, "JPEGLib") == 0 || strncmp(module, "Fax", 3) == 0 ||
                           strcmp(module, "TIFFFetchStripThing") == 0)) {
        ((tiff_file *)context)->has_damaged_pixels = true;
        return on_error(handle, context, module, format, arguments);
    }
    return 1;
}

bool tiff_check(tiff_file *file, bool well) {
    well = (well && !file->has_damaged_pixels) ||
           report_fail(file->limits->report, "%s: the TIFF cannot be %s: %s", name_of(file),
                       file->input != NULL ? "read" : "written",
                       file->complaint[0] != '\0' ? file->complaint : "it is damaged");
    file->complaint[0] = '\0';
    return well;
}

bool tiff_file_open(tiff_file *file, const char *mode) {
    if (!optional_load(LIBRARY_TIFF, symbols, file, name_of(file), file->limits->report)) {
        return false;
    }
    TIFFOpenOptions *options = file->OpenOptionsAlloc();
    if (options == NULL) {
        return report_no_memory(file->limits->report);
    }
    file->OpenOptionsSetMaxSingleMemAlloc(
        options, (tmsize_t)size_min(budget_bytes(file->limits), PTRDIFF_MAX));
    file->OpenOptionsSetErrorHandlerExtR(options, on_error, file);
    file->OpenOptionsSetWarningHandlerExtR(options, on_warning, file);
    file->handle = file->ClientOpenExt("TIFF", mode, file, on_read, on_write, on_seek, on_close,
                                       on_size, NULL, NULL, options);
    file->OpenOptionsFree(options);
    return tiff_check(file, file->handle != NULL);
}

void tiff_file_close(tiff_file *file) {
    if (file->handle != NULL) {
        file->Cleanup(file->handle);
        file->handle = NULL;
    }
}

uint16_t tiff_sample_format(dtype type) {
    if (dtype_kind(type) == KIND_FLOAT) {
        return type.is_complex ? SAMPLEFORMAT_COMPLEXIEEEFP : SAMPLEFORMAT_IEEEFP;
    }
    return type.part >= SCALAR_UINT8 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
}
