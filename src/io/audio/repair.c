#include "io/audio/repair.h"

#include "base/checked.h"
#include "io/audio/chunks.h"
#include "io/audio/complaints.h"
#include "io/audio/tags.h"
#include "io/files/bytes.h"

enum { LARGEST_EMPTY_FILE = 8192, HEAD_BYTES = 24 };

/* Writers to a pipe declare a size a little below 2 or 4 GiB, or the greatest there is. */
static bool is_placeholder(uint64_t size) {
    return size >> 24 == 0x7F || size >> 24 == 0xFF || size >> 62 != 0;
}

/* libsndfile shortens a cut file to what is there. One byte may be padding that was left out. */
static void warn_if_cut(const input_file *input, size_t offset, uint64_t declared) {
    const size_t present = input->size - size_min(offset, input->size);
    if (declared > present + 1 && !is_placeholder(declared)) {
        warn_of_missing(input, declared - present);
    }
}

/* Hides another file that starts at `offset` with the same four bytes, as cat leaves it. */
static bool hide_joined(sound_file *file, size_t offset, const unsigned char *head) {
    unsigned char next[4] = {0};
    size_t got = 0;
    if (!input_read(file->input, next, offset, sizeof next, &got)) {
        return false;
    }
    if (memcmp(next, head, sizeof next) == 0) {
        file->end = offset;
        warn_of_joined(file->input);
    }
    return true;
}

static void repair_wav(sound_file *file, const wav_contents *wav) {
    const size_t bytes = file->end - wav->data.offset;
    file->patch_offset = wav->size_field.offset;
    file->patch_width = wav->size_field.size;
    store_little(file->patch, file->patch_width == 4 ? size_min(bytes, UINT32_MAX) : bytes, 8);
}

/* A stream declares a size of −1. libsndfile refuses that, and a file that was cut. */
static bool repair_caf(sound_file *file, const unsigned char *head) {
    chunk data;
    if (!chunk_find(file->input, &caf_chunks, "data", &data)) {
        return false;
    }
    if (data.exists && data.size > file->end - data.offset) {
        file->patch_width = caf_chunks.size_bytes;
        file->patch_offset = data.offset - file->patch_width;
        store_big(file->patch, file->end - data.offset, file->patch_width);
        if (data.size != UINT64_MAX) {
            warn_of_missing(file->input, data.size - (file->end - data.offset));
        }
    }
    return !data.exists || hide_joined(file, data.next, head);
}

static bool repair_au(sound_file *file, const unsigned char *head, size_t start) {
    uint64_t (*load)(const unsigned char *, size_t) = head[0] == '.' ? load_big : load_little;
    const size_t offset = size_add(start, (size_t)load(head + 4, 4));
    warn_if_cut(file->input, offset, load(head + 8, 4));
    return hide_joined(file, size_max(size_add(offset, (size_t)load(head + 8, 4)), start + 1),
                       head);
}

/* AIFF, 8SVX and big-endian WAV. `head` starts the file. */
static bool repair_iff(sound_file *file, const unsigned char *head) {
    input_file *input = file->input;
    const char *name = is_named(head, "RIFX") ? "data" : head[8] == 'A' ? "SSND" : "BODY";
    const size_t end = size_round_up((size_t)load_big(head + 4, 4), 2) + 8;
    chunk data;
    if (!chunk_find(input, &iff_chunks, name, &data)) {
        return false;
    }
    if (data.exists) {
        warn_if_cut(input, data.offset, data.size);
    }
    return hide_joined(file, end, head);
}

/* libsndfile takes all that follows the first block of sound for samples. */
static bool check_voc(input_file *input, const unsigned char *head) {
    enum { SOUND = 1, NEW_SOUND = 9, SOX_SHORTFALL = 8 };
    size_t offset = (size_t)load_little(head + 20, 2);
    for (size_t count = 0; count < MOST_CHUNKS; count++) {
        unsigned char block[4] = {0};
        size_t got = 0;
        if (!input_read(input, block, offset, sizeof block, &got)) {
            return false;
        }
        const size_t size = (size_t)load_little(block + 1, 3);
        offset += sizeof block + size;
        if (block[0] == SOUND || block[0] == NEW_SOUND) {
            warn_if_cut(input, offset - size, size);
            return offset + SOX_SHORTFALL + 1 >= input->size ||
                   input_fail(input,
                              "a VOC file of several blocks cannot be read; " DECODE_ELSEWHERE);
        }
    }
    return true;
}

bool repair_length(sound_file *file, const wav_contents *wav, size_t start) {
    input_file *input = file->input;
    unsigned char head[HEAD_BYTES] = {0};
    size_t got = 0;
    if (wav->data.offset != 0) {
        if (wav->data.size == SIZE_MAX) {
            repair_wav(file, wav);
        }
        return true;
    }
    if (!input_read(input, head, start, sizeof head, &got)) {
        return false;
    }
    if (is_named(head, "fLaC")) {
        return tags_trim(input, &file->end);
    }
    if (is_named(head, ".snd") || is_named(head, "dns.")) {
        return repair_au(file, head, start);
    }
    if (start > 0) {
        return true;
    }
    if (is_named(head, "FORM") || is_named(head, "RIFX")) {
        return repair_iff(file, head);
    }
    return is_named(head, "caff") ? repair_caf(file, head)
                                  : !is_named(head, "Crea") || check_voc(input, head);
}

/* As SoX leaves CAF in a pipe, with copies of the header among the samples. */
bool check_opened(const sound_file *file, const SF_INFO *info) {
    return info->frames > 0 || file->end <= LARGEST_EMPTY_FILE ||
           input_fail(file->input, "its header declares no samples, yet data follows; write "
                                   "streams as WAV, or read it as raw with --in-dtype");
}

typedef enum { OGG_WHOLE, OGG_CUT, OGG_CHAINED } ogg_state;

/* Only the first of several streams that follow one another is decoded. The decoder's log is no
 * guide to a cut: it says the same of short files that are whole. */
static ogg_state walk_ogg_pages(input_file *input) {
    enum { PAGE_HEADER_BYTES = 27, FIRST_PAGE = 2, LAST_PAGE = 4, MOST_SEGMENTS = 255 };
    unsigned char page[PAGE_HEADER_BYTES + MOST_SEGMENTS];
    unsigned flags = FIRST_PAGE;
    size_t offset = 0;
    for (size_t got = 0; input_read(input, page, offset, sizeof page, &got) &&
                         got >= PAGE_HEADER_BYTES && memcmp(page, "OggS", 4) == 0;) {
        if ((page[5] & FIRST_PAGE) != 0 && (flags & FIRST_PAGE) == 0) {
            return OGG_CHAINED;
        }
        flags = page[5];
        const size_t end = PAGE_HEADER_BYTES + (size_t)page[PAGE_HEADER_BYTES - 1];
        offset += end;
        for (size_t segment = PAGE_HEADER_BYTES; segment < size_min(got, end); segment++) {
            offset += page[segment];
        }
    }
    return (flags & LAST_PAGE) != 0 && offset <= input->size ? OGG_WHOLE : OGG_CUT;
}

void check_ended(const sound_file *file, const SF_INFO *info, size_t frames) {
    report *problems = file->input->file.report;
    const char *name = file->input->file.name;
    const int container = info->format & SF_FORMAT_TYPEMASK;
    /* Other formats declare bytes, which were counted before. Their frames are an estimate. */
    const bool declares_frames =
        (container == SF_FORMAT_FLAC || container == SF_FORMAT_OGG) && info->frames != SF_COUNT_MAX;
    const ogg_state ogg = container == SF_FORMAT_OGG ? walk_ogg_pages(file->input) : OGG_WHOLE;
    const bool has_failed = sf_error(file->handle) != SF_ERR_NO_ERROR;
    if (ogg == OGG_CHAINED) {
        report_warn(problems, "%s: only the first of its chained Ogg streams is read", name);
    } else if (declares_frames && frames < (size_t)info->frames) {
        warn_of_early_end(file->input, frames, (size_t)info->frames);
    } else if (declares_frames && has_failed && ogg == OGG_WHOLE) {
        report_warn(problems, "%s: data after the %zu samples that its header declares is ignored",
                    name, frames);
    } else if (ogg == OGG_CUT || has_failed) {
        report_warn(problems, "%s: the audio ends early, after %zu samples", name, frames);
    }
}
