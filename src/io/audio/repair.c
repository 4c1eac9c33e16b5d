#include "io/audio/repair.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "io/files/bytes.h"

enum {
    LOG_BYTES = 4096,
    LARGEST_EMPTY_FILE = 8192,
    CAF_HEADER_BYTES = 8,
    CAF_CHUNK_BYTES = 12,
    MOST_CHUNKS = 4096,
};

static void warn_of_missing(const input_file *input, unsigned long long bytes) {
    report_warn(input->file.report, "%s: the audio ends early: %llu bytes are missing",
                input->file.name, bytes);
}

static void repair_wav(sound_file *file, const wav_contents *wav) {
    const size_t bytes = file->input->size - wav->data.offset;
    file->patch_offset = wav->size_offset;
    file->patch_width = wav->size_width;
    store_little(file->patch, wav->size_width == 4 ? size_min(bytes, UINT32_MAX) : bytes, 8);
}

/* A stream declares a size of −1. libsndfile refuses that, and a file that was cut. */
static bool repair_caf(sound_file *file) {
    unsigned char head[CAF_CHUNK_BYTES];
    size_t offset = CAF_HEADER_BYTES;
    for (size_t count = 0, got = 0; count < MOST_CHUNKS; count++) {
        if (!input_read(file->input, head, offset, sizeof head, &got)) {
            return false;
        }
        if (got < sizeof head) {
            break;
        }
        const uint64_t declared = __builtin_bswap64(load_little(head + 4, 8));
        const size_t present = file->input->size - offset - sizeof head;
        if (memcmp(head, "data", 4) == 0 && declared > present) {
            file->patch_offset = offset + 4;
            file->patch_width = 8;
            store_little(file->patch, __builtin_bswap64(present), 8);
            if (declared != UINT64_MAX) {
                warn_of_missing(file->input, declared - present);
            }
        }
        offset = size_add(offset + sizeof head, (size_t)declared);
    }
    return true;
}

bool repair_length(sound_file *file, const wav_contents *wav) {
    unsigned char head[4] = {0};
    size_t got = 0;
    if (!input_read(file->input, head, 0, sizeof head, &got)) {
        return false;
    }
    if (wav->size_offset != 0 && wav->data.declared_bytes == SIZE_MAX) {
        repair_wav(file, wav);
    }
    /* Given the file's size, the MP3 decoder guesses the length from the first frame's bit rate,
     * and reading stops at that guess. */
    file->hides_end = memcmp(head, "ID3", 3) == 0 || head[0] == 0xFF;
    return memcmp(head, "caff", 4) != 0 || repair_caf(file);
}

/* Writers to a pipe declare a size a little below 2 or 4 GiB, or the greatest there is. */
static bool is_placeholder(long long size) {
    return size >> 24 == 0x7F || size >> 24 == 0xFF || size >> 62 != 0;
}

/* A cut file is shortened to what is there, with a line such as "SSND : 4008 (should be 1234)". */
static void warn_if_shortened(const sound_file *file, const char *log) {
    static const char mark[] = " (should be ";
    for (const char *at = strstr(log, mark); at != NULL; at = strstr(at + 1, mark)) {
        const char *digits = at;
        while (digits > log && digits[-1] != ' ') {
            digits--;
        }
        const long long declared = strtoll(digits, NULL, 10);
        const long long present = strtoll(at + strlen(mark), NULL, 10);
        /* A line about anything but a size has no number that the file could hold. */
        const bool is_size =
            present >= 0 && (size_t)present + LARGEST_EMPTY_FILE >= file->input->size;
        if (is_size && declared > present && declared - present > 1 && !is_placeholder(declared)) {
            warn_of_missing(file->input, (unsigned long long)(declared - present));
            return;
        }
    }
}

bool check_opened(const sound_file *file, const SF_INFO *info) {
    char log[LOG_BYTES] = {0};
    (void)sf_command(file->handle, SFC_GET_LOG_INFO, log, sizeof log - 1);
    const int container = info->format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_VOC && strstr(log, "multi-segment") != NULL) {
        return input_fail(file->input,
                          "a VOC file of several blocks cannot be read; convert it to WAV");
    }
    /* As SoX leaves W64 and CAF in a pipe, with copies of the header among the samples. */
    if ((info->frames == 0 && file->input->size > LARGEST_EMPTY_FILE) ||
        (container == SF_FORMAT_W64 && strstr(log, "\ndata : 24\n") != NULL && info->frames > 0)) {
        return input_fail(file->input, "its header declares no samples, yet data follows; write "
                                       "streams as WAV, or read it as raw with --in-dtype");
    }
    if (file->patch_width == 0) {
        warn_if_shortened(file, log);
    }
    return true;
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
    const bool is_ogg = (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    const ogg_state ogg = is_ogg ? walk_ogg_pages(file->input) : OGG_WHOLE;
    if (ogg == OGG_CHAINED) {
        report_warn(problems, "%s: only the first of its chained Ogg streams is read", name);
    } else if (info->frames != SF_COUNT_MAX && frames < (size_t)info->frames) {
        report_warn(problems, "%s: the audio ends early, after %zu of %zu samples", name, frames,
                    (size_t)info->frames);
    } else if (ogg == OGG_CUT || sf_error(file->handle) != SF_ERR_NO_ERROR) {
        report_warn(problems, "%s: the audio ends early, after %zu samples", name, frames);
    }
}
