/* A last line that is shorter than the others. Its cells are in the table's next row. */
#ifndef FORMATS_TEXT_LAST_LINE_H
#define FORMATS_TEXT_LAST_LINE_H

#include "formats/text/table.h"

bool last_number_was_cut(const table *in, text_span row);

/* Whether so many cells complete one signal that runs along the lines. If so, it fills the row. */
bool last_line_ends_signal(table *in, size_t cells);

#endif
