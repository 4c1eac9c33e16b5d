/* Output that is a header, if any, and then the elements as they are. */
#ifndef FORMATS_ARRAYS_PLAIN_WRITE_H
#define FORMATS_ARRAYS_PLAIN_WRITE_H

#include "data/writer.h"

/* What a format puts around its elements. */
typedef struct {
    /* Or NULL. For the writer's layout: if that has an unknown length, it is called again at the
     * end. *size holds the size before, or 0, and must not shrink. The header is in the arena, and
     * NULL after a failure. */
    const unsigned char *(*make_header)(const writer *self, size_t *size);
    size_t most_bytes;     /* of the elements; 0 if there is no limit */
    const char *too_large; /* the refusal of more */
    bool needs_length;     /* the header cannot describe a stream */
    bool pads_to_even;
    byte_order bytes;
} plain_frame;

bool plain_writer_open(const writer *model, const plain_frame *frame, writer **opened);

#endif
