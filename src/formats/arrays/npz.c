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

#include "formats/arrays/npy.h"
#include "formats/workbook/xlsx.h"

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

static bool pick_member(const zip_reader *archive, const opened_file *from, size_t *index) {
    const size_t count = zip_reader_count(archive);
    const char **names = (const char **)calloc(count + 1, sizeof *names);
    if (names == NULL) {
        return report_no_memory(from->limits->report);
    }
    const char *refusal = "the zip archive holds no .npy file; take one file out of it, as with "
                          "'unzip -p FILE NAME | fftk ...'";
    bool has_array = false;
    for (size_t i = 0; i < count; i++) {
        const char *name = zip_reader_name(archive, i);
        if (name != NULL) {
            names[i] = is_array(name) ? name : NULL;
            has_array = has_array || names[i] != NULL;
            refusal = refusal_for(name, refusal);
        }
    }
    const bool picked = has_array || count == 0 ? member_pick(from, names, count, ".npy", index)
                                                : input_fail(&from->input, "%s", refusal);
    if (picked && count > 1) {
        input_leave_out(&from->input, "its other members");
    }
    free((void *)names);
    return picked;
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
