/* The XML parts of a workbook, parsed by Expat as they are unpacked. */
#ifndef FORMATS_WORKBOOK_XML_H
#define FORMATS_WORKBOOK_XML_H

#include "formats/arrays/zip.h"

/* Longer text is cut. No number or name is that long. */
enum { MOST_TEXT_BYTES = 1024 };

typedef struct xml_reader xml_reader;

/* Names come with no prefix. A handler that is false has put the cause in the report. */
typedef struct {
    bool (*start)(void *context, const char *name, const char **attributes);
    bool (*end)(void *context, const char *name); /* may be NULL */
    void *context;
} xml_handlers;

/* The text of the elements `v` and `t`, but for phonetic hints, since its length was set to 0. */
typedef struct {
    size_t length;
    char bytes[MOST_TEXT_BYTES + 1];
} xml_text;

/* NULL after a failure. xml_close takes that too. */
xml_reader *xml_open(zip_reader *archive);
void xml_close(xml_reader *self);

/* Leaves any part that was begun before. */
bool xml_begin(xml_reader *self, const char *part, xml_handlers handlers);

/* Calls the handlers for the next piece. */
bool xml_advance(xml_reader *self, bool *ended);

/* The same, for a part whose bytes all come through `member`, and not straight from the archive. */
bool xml_advance_through(xml_reader *self, input_file *member, bool *ended);

/* Begins a part, and advances to its end. */
bool xml_read(xml_reader *self, const char *part, xml_handlers handlers);

xml_text *xml_gathered(xml_reader *self);

/* Empty if there is none. */
const char *xml_attribute(const char **attributes, const char *name);

/* SIZE_MAX if the text is no count. */
size_t xml_count(const char *text);

/* Counts bytes that the workbook has unpacked to, and fails past the limit. */
bool xml_add_growth(xml_reader *self, size_t bytes);

/* Is false. */
bool xml_refuse_damage(const xml_reader *self, const char *cause);

#endif
