#include "formats/text/cells_as_text.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/files/feed.h"
#include "formats/digits/notation.h"
#include "formats/text/text.h"

/* Where `bytes` more can be written, or NULL. */
static char *room_for(cell_source *self, size_t bytes) {
    const size_t needed = size_add(self->used, bytes);
    if (needed > self->capacity && !self->lacks_memory) {
        char *grown = realloc(self->text, size_mul(needed, 2));
        self->lacks_memory = grown == NULL;
        self->text = grown != NULL ? grown : self->text;
        self->capacity = size_mul(needed, 2);
    }
    return self->lacks_memory ? NULL : self->text + self->used;
}

static char *start_cell(cell_source *self, size_t bytes) {
    char *at = room_for(self, size_add(bytes, 1));
    if (at != NULL && self->is_in_row) {
        *at++ = ',';
    }
    self->is_in_row = true;
    return at;
}

/* Letters, digits, and the rest of what numbers and times are written with. */
static bool is_plain(const char *text, size_t bytes) {
    size_t count = 0;
    while (count < bytes && text[count] > ',' && text[count] != ';' && text[count] != '|') {
        count++;
    }
    return count == bytes;
}

void cell_add_text(cell_source *self, const char *text, size_t bytes) {
    char *at = start_cell(self, size_add(size_mul(bytes, 2), 2));
    if (at == NULL) {
        return;
    }
    if (is_plain(text, bytes)) {
        memcpy(at, text, bytes);
        self->used = (size_t)(at + bytes - self->text);
        return;
    }
    bool is_quoted = false;
    for (size_t i = 0; i < bytes; i++) {
        is_quoted |=
            text[i] == ',' || text[i] == ';' || text[i] == '"' || text[i] == '#' || text[i] == '|';
    }
    *at = '"';
    at += is_quoted;
    for (size_t i = 0; i < bytes; i++) {
        *at = '"';
        at += text[i] == '"';
        *at++ = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
    }
    *at = '"';
    self->used = (size_t)(at + is_quoted - self->text);
}

void cell_add_number(cell_source *self, double value) {
    char *at = start_cell(self, NUMBER_BYTES);
    if (at != NULL) {
        at = fabs(value) < 0x1p63 && value == floor(value)
                 ? print_signed(at, (int64_t)value)
                 : print_real(at, &self->powers, value, false);
        self->used = (size_t)(at - self->text);
    }
}

void cell_end_row(cell_source *self) {
    char *at = room_for(self, 1);
    if (at != NULL) {
        *at = '\n';
        self->used++;
    }
    self->is_in_row = false;
}

static bool read_text(unpacker *base, void *bytes, size_t count, size_t *got) {
    cell_source *self = (cell_source *)base;
    for (*got = 0; *got < count && !(self->has_ended && self->taken == self->used);) {
        if (self->taken == self->used) {
            self->taken = self->used = 0;
            if (!self->more(self, &self->has_ended) ||
                (self->lacks_memory && !report_no_memory(self->report))) {
                return false;
            }
            continue;
        }
        const size_t step = size_min(count - *got, self->used - self->taken);
        memcpy((char *)bytes + *got, self->text + self->taken, step);
        self->taken += step;
        *got += step;
    }
    return true;
}

static void close_source(unpacker *base) {
    cell_source *self = (cell_source *)base;
    free(self->text);
    self->close(self);
}

bool cells_open_as_text(opened_file *from, cell_source *source, input_file *file) {
    source->base = (unpacker){read_text, close_source};
    source->report = from->limits->report;
    power_table_fill(&source->powers);
    input_unpack(&from->input, &source->base, file);
    from->form.has_no_shape = true;
    const bool reads_ahead = source->is_slow && from->limits->threads > 1;
    return (!reads_ahead || feed_read_ahead(&from->input)) && text_open(from);
}
