/* .npz: a zip archive of .npy files. One of them is unpacked as it is read. A workbook starts with
 * the same bytes, so it comes here too. */
#include "formats/arrays/members.h"
#include "formats/catalog.h"
#include "formats/optional.h"

#ifdef WITHOUT_ZIP

static bool open_npz(opened_file *from) {
    return optional_load(LIBRARY_ZIP, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "formats/arrays/npy.h"
#include "formats/workbook/xlsx.h"

enum { MOST_SHAPES = 4096 };

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool is_array(const char *name) {
    static const char finder_notes[] = "__MACOSX/";
    return ends_with(name, ".npy") && strncmp(name, finder_notes, strlen(finder_notes)) != 0;
}

/* Other programs' files are zip archives too, and a member's name tells which. */
static const char *refusal_for(const char *name, const char *otherwise) {
    if (strncmp(name, "xl/", strlen("xl/")) == 0 || strcmp(name, "content.xml") == 0) {
        return excel_format.refusal;
    }
    return ends_with(name, "/data.pkl") ? pickle_format.refusal : otherwise;
}

/* A member that is opened beside the input, for its shape or for what it tells of another. */
typedef struct {
    unpacker base;
    zip_reader *archive;
    opened_file file;
    const member *which; /* NULL while none is open */
    size_t position;
    resources quiet; /* its warnings are not the input's */
    report unheard;
} side_member;

static bool read_side(unpacker *base, void *bytes, size_t count, size_t *got) {
    return zip_reader_read(((side_member *)base)->archive, bytes, count, got);
}

static void close_side(side_member *self) {
    stream_close(self->file.tensor);
    free(self->file.input.ahead);
    self->file = (opened_file){0};
    self->which = NULL;
}

static bool open_side(side_member *self, const opened_file *from, const member *which) {
    const char *name = from->tensor->name;
    size_t most = 0;
    close_side(self);
    self->unheard = (report){0};
    self->quiet = *from->limits;
    self->quiet.report = &self->unheard;
    self->file = (opened_file){.request = from->request,
                               .limits = &self->quiet,
                               .input = {.file = {-1, name, &self->unheard},
                                         .limits = &self->quiet,
                                         .packed = &self->base},
                               .tensor = stream_create(name, &self->quiet)};
    self->which = which;
    return self->file.tensor != NULL && zip_reader_select(self->archive, which->keys[0], &most) &&
           npy_open(&self->file);
}

static bool read_numbers(const member_list *list, const member *which, double *numbers,
                         size_t first, size_t count) {
    side_member *side = list->context;
    const bool is_open =
        (side->which == which && side->position <= first) || open_side(side, list->from, which);
    side->position = first + count;
    return (is_open && stream_read_at(side->file.tensor, dtype_working(FFTK_DOUBLE, false), numbers,
                                      first, count)) ||
           report_fail(list->from->limits->report, "%s", side->unheard.cause);
}

/* One that is no array of numbers fails only if it is picked. */
static bool learn_shapes(side_member *side, const opened_file *from, member *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (open_side(side, from, &all[i])) {
            all[i].kind = MEMBER_ARRAY;
            all[i].layout = side->file.tensor->layout;
        }
    }
    close_side(side);
    return !atomic_load(&from->limits->report->failed);
}

/* It also labels the tensor that is to come. */
static bool pick_member(zip_reader *archive, opened_file *from, size_t *index) {
    const size_t count = zip_reader_count(archive);
    member *all = arena_allocate(from->limits, count + 1, sizeof *all);
    side_member *side = arena_copy(
        from->limits, &(side_member){{read_side, NULL}, archive, .which = NULL}, sizeof *side);
    member_list list = {from, all, 0, '/', ".npy", read_numbers, side};
    const char *refusal = "the zip archive holds no .npy file; take one file out of it, as with "
                          "'unzip -p FILE NAME | fftk ...'";
    bool well = all != NULL && side != NULL;
    for (size_t i = 0; well && i < count; i++) {
        const char *name = zip_reader_name(archive, i);
        refusal = name != NULL ? refusal_for(name, refusal) : refusal;
        if (name != NULL && is_array(name)) {
            name = arena_text(from->limits, "%.*s", (int)(strlen(name) - strlen(".npy")), name);
            all[list.count++] = (member){name, MEMBER_NAME, .keys = {i}};
            well = name != NULL;
        }
    }
    well =
        well && (list.count > 0 || count == 0 || input_fail(&from->input, "%s", refusal)) &&
        (list.count < 2 || list.count > MOST_SHAPES || learn_shapes(side, from, all, list.count));
    const member *chosen = well ? member_choose(&list) : NULL;
    if (chosen == NULL) {
        return false;
    }
    if (count > 1) {
        input_leave_out(&from->input, "its other members");
    }
    *index = chosen->keys[0];
    from->tensor->layout = chosen->layout;
    well = member_label(&list, chosen);
    close_side(side);
    return well;
}

static bool open_npz(opened_file *from) {
    zip_reader *archive = zip_reader_open(&from->input);
    if (archive != NULL && zip_reader_find(archive, WORKBOOK_PART) != SIZE_MAX) {
        return xlsx_open(from, archive);
    }
    from->tensor->origin.format = &npz_format;
    from->tensor->origin.format_name = npz_format.name;
    from->form.has_no_shape = false;
    size_t index = 0;
    size_t most = 0;
    if (archive == NULL || !pick_member(archive, from, &index) ||
        !zip_reader_select(archive, index, &most) || !npy_open(from)) {
        return false;
    }
    const layout *tensor = &from->tensor->layout;
    return ((const file_reader *)from->tensor->state)->offset + layout_bytes(tensor) <= most ||
           input_fail(&from->input, "the data is cut short: the archive cannot hold %s of shape %s",
                      dtype_name(tensor->type), layout_shape_text(tensor).text);
}

#endif

const file_format npz_format = {
    .name = "npz",
    .extensions = "npz",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    SIGNATURES(BYTES("PK\3\4"), BYTES("PK\5\6")),
    .reading = {&member_option_set, NULL},
    .open = open_npz,
};

const file_format xlsx_format = {
    .name = "xlsx",
    .extensions = "xlsx xlsm",
    .family = FAMILY_ARRAY,
    .has_members = true,
    .open = open_npz,
};
