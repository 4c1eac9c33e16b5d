/* Output that is a header, if any, and then the elements as they are. */
#ifndef FORMATS_ARRAYS_PLAIN_WRITE_H
#define FORMATS_ARRAYS_PLAIN_WRITE_H

#include "data/writer.h"

/* What a format puts around its elements. */
typedef struct {
    /* For the writer's layout, whose length may be unknown. Gives the size. May be NULL. */
    size_t (*make_header)(const writer *self, unsigned char *header);
    size_t most_header_bytes;
    size_t most_bytes;     /* of the elements; 0 if there is no limit */
    const char *too_large; /* the refusal of more */
    bool needs_length;     /* the header cannot describe a stream */
    bool pads_to_even;
    byte_order bytes;
} plain_frame;

bool plain_writer_open(const writer *model, const plain_frame *frame, writer **opened);

#endif
