/* FITS: a list of images and tables, each under its own header. */
#include "formats/catalog.h"
#include "formats/optional.h"
#include "formats/science/container.h"

#ifdef WITHOUT_CFITSIO

static bool open_fits(opened_file *from) {
    return optional_load(LIBRARY_CFITSIO, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <fitsio.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "formats/text/cells_as_text.h"

/* clang-format off */
#define FITS_FUNCTIONS(X) \
    X(fits_get_eqcoltypell) X(fits_get_hduaddrll) X(fits_get_img_paramll) X(fits_get_num_cols) \
    X(fits_get_num_rowsll) X(fits_is_compressed_image) X(fits_movabs_hdu) X(fits_open_diskfile) \
    X(fits_read_col) X(fits_read_img) X(fits_read_key) X(fits_set_bscale)
/* clang-format on */

typedef struct {
    FITS_FUNCTIONS(LOADED_POINTER)
} fits_library;

#define SYMBOL(name) LOADED_SYMBOL(fits_library, name)
static const loaded_symbol symbols[] = {FITS_FUNCTIONS(SYMBOL){NULL, 0}};

enum { TEXT_BYTES = 64, ROWS_AT_ONCE = 1024, NAME_BYTES = 2 * FLEN_VALUE + 32 };

/* A member's keys are its header's number, and its column's, or one of these. */
enum { KEY_OF_IMAGE = 0, KEY_OF_AXIS = 1000 /* and the axis's number */ };

typedef struct {
    fits_library fits;
    container *out;
    fitsfile *file;
    int status; /* once it is set, no call does anything */
} fits_file;

/* `number` follows the key, unless it is 0. */
static bool read_key(const fits_file *self, int type, const char *stem, int number, void *value) {
    char key[FLEN_KEYWORD];
    int status = 0;
    (void)snprintf(key, sizeof key, number != 0 ? "%s%d" : "%s", stem, number);
    return self->fits.fits_read_key(self->file, type, key, value, NULL, &status) == 0;
}

static double number_of(const fits_file *self, const char *stem, int number, double otherwise) {
    double value = 0;
    return read_key(self, TDOUBLE, stem, number, &value) ? value : otherwise;
}

typedef struct {
    char text[FLEN_VALUE];
} key_text;

static key_text text_of(const fits_file *self, const char *stem, int number) {
    key_text value = {""};
    return read_key(self, TSTRING, stem, number, value.text) ? value : (key_text){""};
}

static double step_of(const fits_file *self, int axis) {
    char stem[16];
    (void)snprintf(stem, sizeof stem, "CD%d_", axis);
    const double step = number_of(self, stem, axis, 0);
    *stem = 'P';
    stem[1] = 'C';
    return step != 0 ? step : number_of(self, "CDELT", axis, 0) * number_of(self, stem, axis, 1);
}

/* An axis whose coordinates are linear becomes a vector beside its image. A type such as RA---TAN
 * or WAVE-LOG names some other rule. */
static bool name_axis(const fits_file *self, const member *image, int axis, char *name) {
    const key_text type = text_of(self, "CTYPE", axis);
    (void)snprintf(name, NAME_BYTES, "%.90s/%s", image->name, *type.text != '\0' ? type.text : "x");
    return step_of(self, axis) != 0 && strchr(type.text, '-') == NULL &&
           (*type.text != '\0' || image->layout.rank == 1) && number_of(self, "DC-FLAG", 0, 0) == 0;
}

static bool add_axes(fits_file *self, const member *image) {
    const size_t rank = image->layout.rank;
    char name[NAME_BYTES];
    bool well = true;
    for (size_t i = 0; well && i < rank; i++) {
        well = !name_axis(self, image, (int)(rank - i), name) ||
               container_add_dimension(self->out, i, name);
    }
    for (size_t i = 0; well && i < rank; i++) {
        const member axis = {
            .name = name,
            .layout = {{SCALAR_FLOAT64, false}, ORDER_C, 1, {image->layout.shape[i]}},
            .keys = {image->keys[0], KEY_OF_AXIS + rank - i}};
        well =
            !name_axis(self, image, (int)(rank - i), name) ||
            (container_add(self->out, &axis) && container_add_dimension(self->out, 0, name) &&
             container_add_text(self->out, "units", text_of(self, "CUNIT", (int)(rank - i)).text));
    }
    return well;
}

static bool add_image(fits_file *self, member added, size_t start) {
    int bits = 0;
    int rank = 0;
    LONGLONG lengths[MAX_RANK];
    (void)self->fits.fits_get_img_paramll(self->file, MAX_RANK, &bits, &rank, lengths,
                                          &self->status);
    if (self->status != 0 || rank == 0) {
        return self->status == 0;
    }
    if (rank > MAX_RANK || lengths[0] == 0) {
        added.kind = MEMBER_NAME;
        added.refusal = "it holds random groups, or has too many axes";
        return container_add(self->out, &added);
    }
    const double scale = number_of(self, "BSCALE", 0, 1);
    const double zero = number_of(self, "BZERO", 0, 0);
    const bool is_compressed = self->fits.fits_is_compressed_image(self->file, &self->status);
    /* An offset of half the range makes signed integers stand for unsigned ones, and for bytes the
     * other way round. */
    const bool turns = bits > 0 && scale == 1 && zero == (bits == 8 ? -128 : ldexp(1, bits - 1));
    const int doublings = (bits >= 16) + (bits >= 32) + (bits >= 64);
    added.layout.type.part =
        bits < 0 ? bits == FLOAT_IMG ? SCALAR_FLOAT32 : SCALAR_FLOAT64
                 : (scalar_type)(((bits == 8) != turns ? SCALAR_UINT8 : SCALAR_INT8) + doublings);
    added.layout.rank = (size_t)rank;
    for (int i = 0; i < rank; i++) {
        added.layout.shape[rank - 1 - i] = (size_t)lengths[i];
    }
    added.offset = is_compressed ? 0 : start;
    added.bytes = BYTES_BIG;
    added.is_unsigned = turns;
    const double blank = bits > 0 ? number_of(self, "BLANK", 0, NAN) : NAN;
    return container_add(self->out, &added) &&
           container_add_text(self->out, "units", text_of(self, "BUNIT", 0).text) &&
           container_add_number(self->out, "scale_factor", scale, true) &&
           container_add_number(self->out, "add_offset", turns ? 0 : zero, true) &&
           container_add_number(self->out, "_FillValue", blank + (turns ? zero : 0), false) &&
           add_axes(self, &added);
}

/* As a header of CSV has it. A time such as "BJD - 2454833" is in days. */
static bool add_title(const fits_file *self, int column, bool is_text) {
    const key_text name = text_of(self, "TTYPE", column);
    key_text unit = text_of(self, "TUNIT", column);
    if (*unit.text == '\0' && name_is_listed(name.text, "time")) {
        unit = text_of(self, "TIMEUNIT", 0);
    }
    const char *days = strstr(unit.text, "JD");
    char title[NAME_BYTES];
    (void)snprintf(title, sizeof title, *unit.text != '\0' ? "%s (%s)" : "%s", name.text,
                   days != NULL && days - unit.text <= 2 ? "d" : unit.text);
    return container_add_attribute(
        self->out, &(attribute){ATTRIBUTE_ITEM, is_text ? "text" : "", title, column, false, NULL});
}

/* A column with several numbers in a cell is an array of its own. */
static bool add_table(fits_file *self, member table) {
    const fits_library *fits = &self->fits;
    LONGLONG rows = 0;
    int columns = 0;
    (void)fits->fits_get_num_rowsll(self->file, &rows, &self->status);
    (void)fits->fits_get_num_cols(self->file, &columns, &self->status);
    table.kind = MEMBER_TABLE;
    table.layout = (layout){.rank = 2, .shape = {0, (size_t)rows}};
    bool well = true;
    enum { ARRAYS, TITLES };
    for (int round = ARRAYS; well && round <= TITLES; round++) {
        if (round == TITLES) {
            table.kind = table.layout.shape[0] > 0 && rows > 0 ? MEMBER_TABLE : MEMBER_GROUP;
            well = container_add(self->out, &table);
        }
        for (int column = 1; well && column <= columns; column++) {
            int type = 0;
            LONGLONG repeat = 0;
            LONGLONG width = 0;
            well = fits->fits_get_eqcoltypell(self->file, column, &type, &repeat, &width,
                                              &self->status) == 0;
            const bool is_text = type == TSTRING && width < TEXT_BYTES && repeat <= width;
            const bool is_complex = type == TCOMPLEX || type == TDBLCOMPLEX;
            const bool is_number = type > TBIT && type != TSTRING && type != TLOGICAL && repeat > 0;
            if (is_text || (is_number && repeat == 1 && !is_complex)) {
                table.layout.shape[0] += round == ARRAYS;
                well = well && (round == ARRAYS || add_title(self, column, is_text));
            } else if (is_number && round == ARRAYS) {
                char name[NAME_BYTES];
                (void)snprintf(name, sizeof name, "%.90s/%s", table.name,
                               text_of(self, "TTYPE", column).text);
                const member array = {
                    .name = name,
                    .layout = {{type == TFLOAT || type == TCOMPLEX ? SCALAR_FLOAT32
                                                                   : SCALAR_FLOAT64,
                                is_complex},
                               ORDER_C,
                               repeat > 1 ? 2 : 1,
                               {(size_t)rows, (size_t)repeat}},
                    .keys = {table.keys[0], (size_t)column}};
                well = well && container_add(self->out, &array) &&
                       container_add_text(self->out, "units", text_of(self, "TUNIT", column).text);
            }
        }
    }
    return well && self->status == 0;
}

/* A header goes by its EXTNAME. If it has none, or one that is taken, it goes by its number. */
static const char *name_header(const fits_file *self, int number, const char **names) {
    key_text own = text_of(self, "EXTNAME", 0);
    bool is_free = *own.text != '\0';
    for (int i = 0; is_free && i < number; i++) {
        is_free = strcmp(names[i], own.text) != 0;
    }
    const resources *limits = self->out->from->limits;
    return names[number] = is_free       ? arena_text(limits, "%s", own.text)
                           : number == 0 ? "PRIMARY"
                                         : arena_text(limits, "%d", number);
}

static bool list(container *out) {
    fits_file *self = out->state;
    const fits_library *fits = &self->fits;
    const size_t size = out->from->input.size;
    const char **names =
        (const char **)arena_allocate(out->from->limits, MOST_ITEMS, sizeof *names);
    self->out = out;
    bool well =
        names != NULL &&
        fits->fits_open_diskfile(&self->file, out->file.path, READONLY, &self->status) == 0 &&
        isolated_shut_in() && container_add(out, &(member){.name = "header", .kind = MEMBER_GROUP});
    LONGLONG end = 0;
    for (int number = 0; well && (size_t)end < size; number++) {
        int type = 0;
        LONGLONG start = 0;
        char next[8];
        size_t got = 0;
        if (number > 0 && (!input_read(&out->from->input, next, (size_t)end, sizeof next, &got) ||
                           memcmp(next, "XTENSION", got) != 0)) {
            return got > 0 && (*next == '\0' || *next == ' '); /* padding */
        }
        if (number == MOST_ITEMS) {
            return input_fail(&out->from->input, "it has more than the limit of %d headers",
                              MOST_ITEMS);
        }
        (void)fits->fits_movabs_hdu(self->file, number + 1, &type, &self->status);
        well = fits->fits_get_hduaddrll(self->file, NULL, &start, &end, &self->status) == 0 &&
               self->status == 0;
        const member added = {.name = well ? name_header(self, number, names) : NULL,
                              .keys = {(size_t)number + 1}};
        /* Some programs do not pad the last block. */
        well = added.name != NULL && (size_t)end < size + 2880 &&
               (type == IMAGE_HDU ? add_image(self, added, (size_t)start) : add_table(self, added));
    }
    return well;
}

/* The type of a column of text is that of bytes, and its shape is (rows, TEXT_BYTES). */
static bool read_texts(fits_file *self, int column, char *texts, size_t first, size_t count) {
    char *places[ROWS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        places[i] = texts + i * TEXT_BYTES;
    }
    return self->fits.fits_read_col(self->file, TSTRING, column, (LONGLONG)first + 1, 1,
                                    (LONGLONG)count, "", (void *)places, NULL, &self->status) == 0;
}

static bool read_elements(container *out, const member *which, void *elements, size_t first,
                          size_t count) {
    static const int types[SCALAR_COUNT] = {
        [SCALAR_INT8] = TSBYTE,     [SCALAR_INT16] = TSHORT,      [SCALAR_INT32] = TINT,
        [SCALAR_INT64] = TLONGLONG, [SCALAR_UINT8] = TBYTE,       [SCALAR_UINT16] = TUSHORT,
        [SCALAR_UINT32] = TUINT,    [SCALAR_UINT64] = TULONGLONG, [SCALAR_FLOAT32] = TFLOAT,
        [SCALAR_FLOAT64] = TDOUBLE};
    fits_file *self = out->state;
    const fits_library *fits = &self->fits;
    const layout *tensor = &which->layout;
    const int key = (int)which->keys[1];
    const bool is_single = tensor->type.part == SCALAR_FLOAT32;
    float no_single = NAN;
    double no_double = NAN;
    void *missing = is_single                             ? (void *)&no_single
                    : tensor->type.part == SCALAR_FLOAT64 ? &no_double
                                                          : NULL;
    int any = 0;
    (void)fits->fits_movabs_hdu(self->file, (int)which->keys[0], NULL, &self->status);
    if (key > KEY_OF_AXIS) {
        const int axis = key - KEY_OF_AXIS;
        const double value = number_of(self, "CRVAL", axis, 0);
        const double pixel = number_of(self, "CRPIX", axis, 0);
        const double step = step_of(self, axis);
        for (size_t i = 0; i < count; i++) {
            ((double *)elements)[i] = value + ((double)(first + i + 1) - pixel) * step;
        }
    } else if (key == KEY_OF_IMAGE) {
        if (!which->is_unsigned) {
            (void)fits->fits_set_bscale(self->file, 1, 0, &self->status);
        }
        (void)fits->fits_read_img(self->file, types[tensor->type.part], (LONGLONG)first + 1,
                                  (LONGLONG)count, missing, elements, &any, &self->status);
    } else if (tensor->type.part == SCALAR_UINT8) {
        return read_texts(self, key, elements, first / TEXT_BYTES, count / TEXT_BYTES);
    } else {
        const size_t repeat = layout_slice_elements(tensor);
        const int type = !tensor->type.is_complex ? types[tensor->type.part]
                         : is_single              ? TCOMPLEX
                                                  : TDBLCOMPLEX;
        (void)fits->fits_read_col(self->file, type, key, (LONGLONG)(first / repeat) + 1,
                                  (LONGLONG)(first % repeat) + 1, (LONGLONG)count, missing,
                                  elements, &any, &self->status);
    }
    return self->status == 0;
}

typedef struct {
    cell_source base;
    container *file;
    member table;
    input_file input;
    size_t done;
    char cells[]; /* for each column, ROWS_AT_ONCE of TEXT_BYTES */
} table_source;

static void add_row(table_source *self, size_t row, bool is_header) {
    const char *cells = self->cells;
    for (const attribute *title = self->table.attributes; title != NULL; title = title->next) {
        const char *text = is_header ? title->text : cells + row * TEXT_BYTES;
        double value = 0;
        memcpy(&value, cells + row * sizeof value, sizeof value);
        if (is_header || *title->name != '\0') {
            cell_add_text(&self->base, text, strnlen(text, is_header ? NAME_BYTES : TEXT_BYTES));
        } else {
            cell_add_number(&self->base, value);
        }
        cells += (size_t)ROWS_AT_ONCE * TEXT_BYTES;
    }
    cell_end_row(&self->base);
}

static bool add_rows(cell_source *base, bool *ended) {
    table_source *self = (table_source *)base;
    const size_t total = self->table.layout.shape[1];
    const size_t rows = size_min(total - self->done, ROWS_AT_ONCE);
    char *cells = self->cells;
    for (const attribute *title = self->table.attributes; title != NULL; title = title->next) {
        const size_t width = *title->name != '\0' ? TEXT_BYTES : 1;
        const member column = {.layout = {{width > 1 ? SCALAR_UINT8 : SCALAR_FLOAT64, false},
                                          ORDER_C,
                                          2,
                                          {total, width}},
                               .keys = {self->table.keys[0], (size_t)title->number}};
        if (!container_read(self->file, &column, cells, self->done * width, rows * width)) {
            return false;
        }
        cells += (size_t)ROWS_AT_ONCE * TEXT_BYTES;
    }
    if (self->done == 0) {
        add_row(self, 0, true);
    }
    for (size_t row = 0; row < rows; row++) {
        add_row(self, row, false);
    }
    self->done += rows;
    *ended = self->done == total;
    return true;
}

static void close_table(cell_source *base) {
    input_close(&((table_source *)base)->input);
    free(base);
}

static bool open_table(container *file, const member *table) {
    table_source *self =
        calloc(1, sizeof *self + table->layout.shape[0] * ROWS_AT_ONCE * TEXT_BYTES);
    if (self == NULL) {
        return report_no_memory(file->from->limits->report);
    }
    self->base.more = add_rows;
    self->base.close = close_table;
    self->file = file;
    self->table = *table;
    return cells_open_as_text(file->from, &self->base, &self->input);
}

static bool open_fits(opened_file *from) {
    static const container_kind kind = {"the FITS file is cut short or damaged", '/', list,
                                        read_elements, open_table};
    fits_file *self = arena_allocate(from->limits, 1, sizeof *self);
    char head[6];
    /* CFITSIO would unpack a file that starts in another way. */
    return self != NULL && input_peek_all(&from->input, head, 0, sizeof head, kind.damage) &&
           (memcmp(head, "SIMPLE", sizeof head) == 0 ||
            input_fail(&from->input, "%s", kind.damage)) &&
           optional_load(LIBRARY_CFITSIO, symbols, &self->fits, from->tensor->name,
                         from->limits->report) &&
           container_open(from, &kind, self);
}

#endif

const file_format fits_format = {
    .name = "fits",
    .extensions = "fits fit fts",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    SIGNATURES(BYTES("SIMPLE  =  ")),
    .reading = {&member_option_set, NULL},
    .open = open_fits,
};
