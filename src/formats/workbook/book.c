#include "formats/workbook/book.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "formats/workbook/xlsx.h"

enum { SHARE_OF_BUDGET = 2, FORMAT_IDS = 1 << 16, MOST_RELATIONSHIPS = 4 * MOST_SHEETS };

/* What is needed only while the workbook is opened. */
typedef struct {
    workbook *book;
    const char *sheet_ids[MOST_SHEETS];
    const char *strings_part, *styles_part; /* or NULL */
    size_t relationships;
    bool is_in_formats, is_in_styles;
    unsigned char format_styles[FORMAT_IDS];
} book_reader;

static bool append(const workbook *book, byte_list *list, const void *bytes, size_t count) {
    if (book->strings.size + book->string_starts.size + book->styles.size + count >
        book->file->limits->memory / SHARE_OF_BUDGET) {
        return input_fail(
            book->file,
            "its strings take over half of --memory; raise that, or save the sheet as CSV");
    }
    if (list->size + count > list->capacity) {
        const size_t capacity = size_mul(list->size + count, 2);
        char *grown = realloc(list->bytes, capacity);
        if (grown == NULL) {
            return report_no_memory(book->file->file.report);
        }
        *list = (byte_list){grown, list->size, capacity};
    }
    memcpy(list->bytes + list->size, bytes, count);
    list->size += count;
    return true;
}

static bool keep(const workbook *book, const char **kept, const char *before, const char *text) {
    *kept = arena_text(book->file->limits, "%s%.*s", before, (int)MOST_TEXT_BYTES, text);
    return *kept != NULL;
}

static bool see_sheet(void *context, const char *name, const char **attributes) {
    book_reader *self = context;
    workbook *book = self->book;
    if (strcmp(name, "workbookPr") == 0) {
        const char *flag = xml_attribute(attributes, "date1904");
        book->counts_from_1904 |= strcmp(flag, "1") == 0 || strcmp(flag, "true") == 0;
    }
    if (strcmp(name, "sheet") != 0) {
        return true;
    }
    if (book->sheet_count == MOST_SHEETS) {
        return input_fail(book->file, "it has over %d sheets, which is the limit", MOST_SHEETS);
    }
    const size_t index = book->sheet_count++;
    book->is_hidden[index] = strstr(xml_attribute(attributes, "state"), "idden") != NULL;
    return keep(book, &book->names[index], "", xml_attribute(attributes, "name")) &&
           keep(book, &self->sheet_ids[index], "", xml_attribute(attributes, "id"));
}

/* A target is only ever looked for among the archive's members. */
static bool see_relationship(void *context, const char *name, const char **attributes) {
    book_reader *self = context;
    workbook *book = self->book;
    const char *kind = strrchr(xml_attribute(attributes, "Type"), '/');
    if (strcmp(name, "Relationship") != 0 || kind == NULL) {
        return true;
    }
    if (++self->relationships > MOST_RELATIONSHIPS) {
        return xml_refuse_damage(book->xml, "it lists too many parts");
    }
    const char **part = strcmp(kind, "/sharedStrings") == 0 ? &self->strings_part
                        : strcmp(kind, "/styles") == 0      ? &self->styles_part
                                                            : NULL;
    const char *id = xml_attribute(attributes, "Id");
    for (size_t i = 0; part == NULL && strcmp(kind, "/worksheet") == 0 && i < book->sheet_count;
         i++) {
        part = strcmp(self->sheet_ids[i], id) == 0 ? &book->parts[i] : NULL;
    }
    const char *target = xml_attribute(attributes, "Target");
    return part == NULL || keep(book, part, *target == '/' ? "" : "xl/", target + (*target == '/'));
}

static bool start_string(void *context, const char *name, const char **attributes) {
    (void)attributes;
    if (strcmp(name, "si") == 0) {
        xml_gathered(((workbook *)context)->xml)->length = 0;
    }
    return true;
}

static bool end_string(void *context, const char *name) {
    workbook *book = context;
    const xml_text *text = xml_gathered(book->xml);
    const size_t start = book->strings.size;
    return strcmp(name, "si") != 0 || (append(book, &book->string_starts, &start, sizeof start) &&
                                       append(book, &book->strings, text->bytes, text->length + 1));
}

/* Other lists have elements of the same two names. */
static bool start_style(void *context, const char *name, const char **attributes) {
    book_reader *self = context;
    const size_t id = xml_count(xml_attribute(attributes, "numFmtId"));
    self->is_in_formats |= strcmp(name, "numFmts") == 0;
    self->is_in_styles |= strcmp(name, "cellXfs") == 0;
    if (self->is_in_formats && strcmp(name, "numFmt") == 0 && id < FORMAT_IDS) {
        self->format_styles[id] =
            (unsigned char)style_of_code(xml_attribute(attributes, "formatCode"));
    }
    return !self->is_in_styles || strcmp(name, "xf") != 0 ||
           append(self->book, &self->book->styles, &self->format_styles[id < FORMAT_IDS ? id : 0],
                  1);
}

static bool end_style(void *context, const char *name) {
    book_reader *self = context;
    self->is_in_formats &= strcmp(name, "numFmts") != 0;
    self->is_in_styles &= strcmp(name, "cellXfs") != 0;
    return true;
}

/* Some programs list the strings of a workbook that has none. */
static bool read_parts(book_reader *self, const zip_reader *archive) {
    workbook *book = self->book;
    for (size_t id = 0; id <= UINT8_MAX; id++) {
        self->format_styles[id] = (unsigned char)style_of_built_in(id);
    }
    return xml_read(book->xml, WORKBOOK_PART, (xml_handlers){see_sheet, NULL, self}) &&
           xml_read(book->xml, "xl/_rels/workbook.xml.rels",
                    (xml_handlers){see_relationship, NULL, self}) &&
           (self->styles_part == NULL ||
            xml_read(book->xml, self->styles_part, (xml_handlers){start_style, end_style, self})) &&
           (self->strings_part == NULL ||
            zip_reader_find(archive, self->strings_part) == SIZE_MAX ||
            xml_read(book->xml, self->strings_part,
                     (xml_handlers){start_string, end_string, book}));
}

bool workbook_open(workbook *book, zip_reader *archive) {
    book->file = zip_reader_file(archive);
    book->xml = xml_open(archive);
    book_reader *self = arena_allocate(book->file->limits, 1, sizeof *self);
    if (book->xml == NULL || self == NULL) {
        return false;
    }
    self->book = book;
    return read_parts(self, archive);
}

void workbook_close(workbook *book) {
    xml_close(book->xml);
    free(book->strings.bytes);
    free(book->string_starts.bytes);
    free(book->styles.bytes);
}

const char *workbook_string(const workbook *book, size_t index) {
    size_t start = 0;
    if (index >= book->string_starts.size / sizeof start) {
        return NULL;
    }
    memcpy(&start, book->string_starts.bytes + index * sizeof start, sizeof start);
    return book->strings.bytes + start;
}

cell_style workbook_style(const workbook *book, size_t index) {
    return index < book->styles.size ? (cell_style)book->styles.bytes[index] : SHOWN_AS_NUMBER;
}
