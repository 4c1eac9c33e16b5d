#include "formats/workbook/xml.h"

#include <expat.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/feed.h"
#include "formats/optional.h"

/* Expat holds all the open tags, and all of an unfinished one. */
enum { MOST_DEPTH = 64, MOST_TAG_BYTES = 1 << 20 };

/* clang-format off */
#define EXPAT_FUNCTIONS(X) \
    X(ErrorString) X(GetBuffer) X(GetCurrentByteIndex) X(GetErrorCode) X(ParseBuffer) \
    X(ParserCreate) X(ParserFree) X(SetCharacterDataHandler) X(SetElementHandler) \
    X(SetStartDoctypeDeclHandler) X(SetUserData) X(StopParser)
/* clang-format on */

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define MEMBER(name) __typeof__(XML_##name) *name;
    EXPAT_FUNCTIONS(MEMBER)
} expat_library;

#define SYMBOL(name) {"XML_" #name, offsetof(expat_library, name)},
static const loaded_symbol symbols[] = {EXPAT_FUNCTIONS(SYMBOL){NULL, 0}};

typedef struct {
    XML_Parser parser;
    xml_handlers handlers;
    size_t declared, taken, parsed; /* bytes */
    size_t depth;
    bool is_in_text, is_in_hint, has_failed;
} xml_part;

struct xml_reader {
    expat_library expat;
    zip_reader *archive;
    const input_file *file;
    size_t growth;
    xml_part part;
    xml_text text;
};

bool xml_refuse_damage(const xml_reader *self, const char *cause) {
    return input_fail(self->file, "the workbook is damaged: %s", cause);
}

bool xml_add_growth(xml_reader *self, size_t bytes) {
    self->growth = size_add(self->growth, bytes);
    return feed_check_growth(self->file, self->file->size, self->growth, "save the sheet as CSV");
}

static const char *without_prefix(const char *name) {
    for (const char *at = name; *at != '\0'; at++) {
        if (*at == ':') {
            return at + 1;
        }
    }
    return name;
}

static void stop(xml_reader *self) {
    self->part.has_failed = true;
    (void)self->expat.StopParser(self->part.parser, XML_FALSE);
}

static void start_element(void *context, const char *prefixed, const char **attributes) {
    xml_reader *self = context;
    xml_part *part = &self->part;
    const char *name = without_prefix(prefixed);
    part->is_in_hint = part->is_in_hint || (name[0] == 'r' && strcmp(name, "rPh") == 0);
    part->is_in_text = !part->is_in_hint && (name[0] == 'v' || name[0] == 't') && name[1] == '\0';
    if (!part->has_failed &&
        !(++part->depth > MOST_DEPTH
              ? xml_refuse_damage(self, "its XML is nested too deeply")
              : part->handlers.start(part->handlers.context, name, attributes))) {
        stop(self);
    }
}

static void end_element(void *context, const char *prefixed) {
    xml_reader *self = context;
    xml_part *part = &self->part;
    const char *name = without_prefix(prefixed);
    part->depth--;
    part->is_in_text = false;
    part->is_in_hint = part->is_in_hint && strcmp(name, "rPh") != 0;
    self->text.bytes[self->text.length] = '\0';
    if (!part->has_failed && part->handlers.end != NULL &&
        !part->handlers.end(part->handlers.context, name)) {
        stop(self);
    }
}

static void gather_text(void *context, const char *bytes, int count) {
    xml_reader *self = context;
    if (self->part.is_in_text) {
        const size_t kept = size_min((size_t)count, MOST_TEXT_BYTES - self->text.length);
        memcpy(self->text.bytes + self->text.length, bytes, kept);
        self->text.length += kept;
    }
}

/* Only a DOCTYPE can declare entities, or name another file. */
static void refuse_doctype(void *context, const char *name, const char *system, const char *public,
                           int has_subset) {
    (void)name, (void)system, (void)public, (void)has_subset;
    (void)xml_refuse_damage(context, "its XML has a DOCTYPE, which no workbook may have");
    stop(context);
}

xml_reader *xml_open(zip_reader *archive) {
    const input_file *file = zip_reader_file(archive);
    xml_reader *self = calloc(1, sizeof *self);
    if (self == NULL ? !report_no_memory(file->file.report)
                     : !optional_load(LIBRARY_EXPAT, symbols, &self->expat, file->file.name,
                                      file->file.report)) {
        free(self);
        return NULL;
    }
    self->archive = archive;
    self->file = file;
    return self;
}

void xml_close(xml_reader *self) {
    if (self != NULL) {
        self->expat.ParserFree(self->part.parser);
        free(self);
    }
}

bool xml_begin(xml_reader *self, const char *part, xml_handlers handlers) {
    const expat_library *expat = &self->expat;
    expat->ParserFree(self->part.parser);
    XML_Parser parser = expat->ParserCreate(NULL);
    self->part = (xml_part){.parser = parser, .handlers = handlers};
    if (parser == NULL) {
        return report_no_memory(self->file->file.report);
    }
    expat->SetUserData(parser, self);
    expat->SetElementHandler(parser, start_element, end_element);
    expat->SetCharacterDataHandler(parser, gather_text);
    expat->SetStartDoctypeDeclHandler(parser, refuse_doctype);
    const size_t index = zip_reader_find(self->archive, part);
    return index == SIZE_MAX ? input_fail(self->file, "the workbook is damaged: it lacks %s", part)
                             : zip_reader_select(self->archive, index, &self->part.declared) &&
                                   xml_add_growth(self, self->part.declared);
}

bool xml_advance_through(xml_reader *self, input_file *member, bool *ended) {
    const expat_library *expat = &self->expat;
    xml_part *part = &self->part;
    void *piece = expat->GetBuffer(part->parser, COPY_BYTES);
    size_t got = 0;
    if (piece == NULL) {
        return report_no_memory(self->file->file.report);
    }
    if (!(member != NULL ? input_read(member, piece, part->taken, COPY_BYTES, &got)
                         : zip_reader_read(self->archive, piece, COPY_BYTES, &got))) {
        return false;
    }
    part->taken += got;
    if (part->taken > part->declared) {
        return xml_refuse_damage(self, "a part is longer than it declares");
    }
    *ended = got < COPY_BYTES;
    if (expat->ParseBuffer(part->parser, (int)got, *ended) != XML_STATUS_OK) {
        return !part->has_failed &&
               xml_refuse_damage(self, expat->ErrorString(expat->GetErrorCode(part->parser)));
    }
    const XML_Index place = expat->GetCurrentByteIndex(part->parser);
    part->parsed = place < 0 ? part->parsed : (size_t)place;
    return part->taken - part->parsed <= MOST_TAG_BYTES ||
           xml_refuse_damage(self, "a tag of its XML is over 1 MiB long");
}

bool xml_advance(xml_reader *self, bool *ended) {
    return xml_advance_through(self, NULL, ended);
}

bool xml_read(xml_reader *self, const char *part, xml_handlers handlers) {
    bool well = xml_begin(self, part, handlers);
    for (bool ended = false; well && !ended;) {
        well = xml_advance(self, &ended);
    }
    return well;
}

xml_text *xml_gathered(xml_reader *self) {
    return &self->text;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes != NULL; attributes += 2) {
        if (strcmp(without_prefix(*attributes), name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

size_t xml_count(const char *text) {
    size_t count = 0;
    const char *at = text;
    for (; *at >= '0' && *at <= '9'; at++) {
        count = size_add(size_mul(count, 10), (size_t)(*at - '0'));
    }
    return at > text && *at == '\0' ? count : SIZE_MAX;
}
