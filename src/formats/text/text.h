/* The formats of text. */
#ifndef FORMATS_TEXT_TEXT_H
#define FORMATS_TEXT_TEXT_H

#include <stdint.h>
#include <string.h>

#include "data/reading.h"
#include "data/writer.h"

/* For tables of results: that of --json, and that of a terminal. No name or extension picks them,
 * so they are not in the catalogue. */
extern const file_format json_table_format, aligned_table_format;

/* The value of a result that cannot be given. It is a NaN that no arithmetic makes: CSV leaves its
 * cell empty, and JSON has null. */
#define EMPTY_CELL __builtin_nan("0x7ab1e")

static inline bool cell_is_empty(double value) {
    const double values[] = {value, EMPTY_CELL};
    uint64_t bits[2];
    memcpy(bits, values, sizeof bits);
    return bits[0] == bits[1];
}

/* For the descriptors. */
struct table_style;
bool text_open(opened_file *from);
bool text_writer_open(const writer *model, const struct table_style *style, writer **opened);

#endif
