#include "formats/images/tiff_stack.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "formats/arrays/json.h"
#include "tensor/convert.h"

/* Writers may round the end of the pixels up to a multiple of this. */
enum { MOST_PADDING = 16 };

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t pages_of_imagej(const char *text) {
    static const char key[] = "\nimages=";
    const char *line = strstr(text, key);
    return line == NULL ? 0 : size_min(strtoul(line + strlen(key), NULL, 10), PTRDIFF_MAX);
}

/* Of "(4, 3, 5)". */
static size_t product_of_tuple(const char *text) {
    size_t product = 1;
    for (char *end = NULL; *text == '(' || *text == ','; text = end) {
        const size_t length = strtoul(text + 1, &end, 10);
        product = end > text + 1 ? size_mul(product, length) : product;
    }
    return *text == ')' ? product : 0;
}

/* Of {"shape": [4, 3, 5]}. */
static size_t product_of_json_shape(const char *text) {
    cJSON *root = cJSON_Parse(text);
    const cJSON *shape = json_member(root, "shape");
    const cJSON *length = NULL;
    size_t product = cJSON_IsArray(shape) ? 1 : 0;
    cJSON_ArrayForEach(length, shape) {
        const double value = cJSON_GetNumberValue(length);
        product = value >= 0 && value <= 0x1p53 ? size_mul(product, (size_t)value) : 0;
    }
    cJSON_Delete(root);
    return product;
}

static size_t pages_claimed(const tiff_file *file, const tiff_page *page) {
    static const char tuple_key[] = "shape=";
    const char *text = NULL;
    if (!file->GetField(file->handle, TIFFTAG_IMAGEDESCRIPTION, &text)) {
        return 0;
    }
    if (starts_with(text, "ImageJ=")) {
        return pages_of_imagej(text);
    }
    const size_t samples = starts_with(text, tuple_key) ? product_of_tuple(text + strlen(tuple_key))
                                                        : product_of_json_shape(text);
    const size_t each = size_mul(size_mul(page->shape.height, page->shape.width), page->samples);
    return each > 0 && samples % each == 0 ? samples / each : 0;
}

static size_t rows_of_page(const tiff_page *page) {
    return size_mul(page->shape.height, page->has_separate_planes ? page->samples : 1);
}

/* Other programs copy the description to a page that they take out of a stack. Nothing but its
 * directory then follows the pixels, or they are compressed or tiled. */
bool tiff_stack_find(const tiff_file *file, const tiff_page *page, tiff_stack *stack) {
    const input_file *input = file->input;
    const size_t claimed = pages_claimed(file, page);
    *stack = (tiff_stack){.pages = 1};
    if (claimed <= 1) {
        return true;
    }
    uint16_t compression = 0;
    (void)file->GetFieldDefaulted(file->handle, TIFFTAG_COMPRESSION, &compression);
    if (compression == COMPRESSION_NONE && !file->IsTiled(file->handle)) {
        stack->offset = file->GetStrileOffset(file->handle, 0);
        stack->row_bytes = file->ScanlineSize64(file->handle);
        stack->bytes = file->IsBigEndian(file->handle) ? BYTES_BIG : BYTES_LITTLE;
        const size_t page_bytes = size_mul(rows_of_page(page), stack->row_bytes);
        const size_t directory = file->CurrentDirOffset(file->handle);
        const bool is_directory_last = directory > stack->offset;
        const size_t end = is_directory_last ? directory : input->size;
        const size_t room = end - size_min(end, stack->offset);
        if (stack->offset > 0 && room >= size_mul(claimed, page_bytes)) {
            stack->pages = claimed;
            return true;
        }
        if (!is_directory_last && room >= size_add(page_bytes, MOST_PADDING)) {
            return input_fail(input,
                              "it is cut short: its description counts %zu pages, but it holds "
                              "%zu; read those as raw, with --offset %zu, --in-dtype and --shape",
                              claimed, room / size_max(page_bytes, 1), stack->offset);
        }
    }
    report_warn(input->file.report,
                "%s: it is one page, though its description is that of a stack of %zu",
                input->file.name, claimed);
    return true;
}

bool tiff_stack_read_row(const tiff_file *file, const tiff_page *page, const tiff_stack *stack,
                         size_t page_index, const pixel_run *place, void *row) {
    const size_t number =
        page_index * rows_of_page(page) + place->plane * page->shape.height + place->row;
    if (!input_peek_all(file->input, row, stack->offset + number * stack->row_bytes,
                        stack->row_bytes, "the TIFF is cut short")) {
        return false;
    }
    if (page->bits >= 16) {
        const dtype type = page->bits == 16 ? (dtype){SCALAR_UINT16, false} : page->shape.type;
        convert_byte_order(type, stack->bytes, row, stack->row_bytes / dtype_size(type));
    }
    return true;
}
