#include "formats/audio/sound_file.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/checked.h"
#include "formats/optional.h"

#define SYMBOL(name) LOADED_SYMBOL(sndfile_library, name)
static const loaded_symbol symbols[] = {SNDFILE_FUNCTIONS(SYMBOL){NULL, 0}};

/* Where libsndfile sees that offset of the input. */
static sf_count_t place_of(const sound_file *file, size_t offset) {
    const size_t hidden = offset >= file->gap_end ? file->gap_end - file->gap_start : 0;
    return (sf_count_t)(offset - size_min(file->start + hidden, offset));
}

static void move_to(sound_file *file, size_t place) {
    const size_t offset = size_add(file->start, place);
    file->position =
        size_add(offset, offset >= file->gap_start ? file->gap_end - file->gap_start : 0);
}

static sf_count_t get_length(void *context) {
    const sound_file *file = context;
    return file->input != NULL ? place_of(file, file->end) : (sf_count_t)output_size(file->output);
}

static sf_count_t tell(void *context) {
    const sound_file *file = context;
    return place_of(file, file->position);
}

static sf_count_t seek(sf_count_t offset, int whence, void *context) {
    const sf_count_t from = whence == SEEK_SET   ? 0
                            : whence == SEEK_CUR ? tell(context)
                                                 : get_length(context);
    sf_count_t position = 0;
    if (__builtin_add_overflow(from, offset, &position) || position < 0) {
        return -1;
    }
    move_to(context, (size_t)position);
    return position;
}

static sf_count_t read_bytes(void *bytes, sf_count_t count, void *context) {
    sound_file *file = context;
    size_t got = 0;
    if (file->input == NULL || count <= 0 || file->position >= file->end) {
        return 0;
    }
    const bool meets_gap = file->position < file->gap_start;
    const size_t wanted =
        size_min((size_t)count, (meets_gap ? file->gap_start : file->end) - file->position);
    if (!input_read(file->input, bytes, file->position, wanted, &got)) {
        file->failed = true;
        return 0;
    }
    for (size_t i = 0; i < file->patch_width; i++) {
        const size_t offset = file->patch_offset + i;
        if (offset >= file->position && offset - file->position < got) {
            ((unsigned char *)bytes)[offset - file->position] = file->patch[i];
        }
    }
    file->position += got;
    if (meets_gap && file->position == file->gap_start) {
        file->position = file->gap_end;
        return (sf_count_t)got + read_bytes((char *)bytes + got, count - (sf_count_t)got, file);
    }
    return (sf_count_t)got;
}

static sf_count_t write_bytes(const void *bytes, sf_count_t count, void *context) {
    sound_file *file = context;
    if (!output_write_at(file->output, bytes, file->position, (size_t)count)) {
        file->failed = true;
        return 0;
    }
    file->position += (size_t)count;
    return count;
}

/* The codecs use some of their allocations unchecked, and crash where one fails as they start. */
static bool has_room_for_codec(void) {
    enum { CODEC_BYTES = 4 << 20 };
    void *room =
        mmap(NULL, CODEC_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, CODEC_BYTES) == 0;
}

bool sound_file_open(sound_file *file, SF_INFO *info, report *problems) {
    if (!optional_load(LIBRARY_SNDFILE, symbols, &file->library,
                       file->input != NULL ? file->input->file.name : "the output", problems) ||
        !(has_room_for_codec() || report_no_memory(problems))) {
        file->failed = true;
        return false;
    }
    file->position = file->start;
    SF_VIRTUAL_IO calls = {get_length, seek, read_bytes, write_bytes, tell};
    file->handle = file->library.sf_open_virtual(&calls, file->input != NULL ? SFM_READ : SFM_WRITE,
                                                 info, file);
    return file->handle != NULL;
}

bool sound_file_close(sound_file *file) {
    const bool closed = file->handle == NULL || file->library.sf_close(file->handle) == 0;
    file->handle = NULL;
    return closed && !file->failed;
}
