/* The first lines of a text, held so that they can show where its table starts and what is in it.
 */
#ifndef FORMATS_TEXT_HEAD_H
#define FORMATS_TEXT_HEAD_H

#include "formats/text/lines.h"
#include "formats/text/shape.h"

typedef struct {
    char *text;
    size_t number;
    text_span row; /* the text without its comment */
    bool is_comment;
    bool is_open;    /* no line end follows */
    row_shape shape; /* all zero for a comment */
} head_line;

/* Starts zeroed. Blank lines are not in it. */
typedef struct {
    head_line *lines;
    size_t count;
    size_t capacity;
} table_head;

/* Reads until it holds enough rows with numbers. Of a long text without any it keeps the end. */
bool head_read(table_head *head, line_reader *lines, const text_style *style);
void head_close(table_head *head);

/* The text of a line, without the marks that make it a comment. */
text_span head_text(const head_line *line);

#endif
