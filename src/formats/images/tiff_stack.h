/* A stack in which only the first page has tags, as ImageJ and tifffile write a large one. Its
 * description counts the pages, which follow the first without a gap. */
#ifndef FORMATS_IMAGES_TIFF_STACK_H
#define FORMATS_IMAGES_TIFF_STACK_H

#include "formats/images/tiff_page.h"

typedef struct {
    size_t pages;
    size_t offset; /* of the first */
    size_t row_bytes;
    byte_order bytes;
} tiff_stack;

/* For a file of one page with tags, where it stands. stack->pages is 1 if that page is all. */
bool tiff_stack_find(const tiff_file *file, const tiff_page *page, tiff_stack *stack);

/* A row, as libtiff would give it. */
bool tiff_stack_read_row(const tiff_file *file, const tiff_page *page, const tiff_stack *stack,
                         size_t page_index, const pixel_run *place, void *row);

#endif
