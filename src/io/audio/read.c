/* Audio input. Plain WAV is read where it lies, libmpg123 decodes MP3, and libsndfile all else. */
#include <strings.h>

#include "base/checked.h"
#include "io/audio/complaints.h"
#include "io/audio/decoder.h"
#include "io/audio/joined.h"
#include "io/audio/riff.h"
#include "io/audio/signal_chunk.h"
#include "io/audio/tags.h"
#include "io/audio/wav_end.h"
#include "io/format_table.h"
#include "io/views/view.h"

static bool open_mpeg_in_wav(source_file *from, wav_contents *wav) {
    input_file *input = &from->input;
    size_t next = 0;
    if (!wav_find_end(input, wav) || !wav_find_next(input, wav, &next)) {
        return false;
    }
    if (next != 0) {
        return input_fail(
            input,
            "another file follows its MP3 in WAV; part them with 'head -c %zu' and 'tail -c +%zu'",
            next, next + 1);
    }
    const size_t end = size_add(wav->data.offset, wav->data.size);
    if (end > input->size + 1) {
        warn_of_missing(input, end - input->size);
    }
    return mpeg_open(from, wav->data.offset, size_min(end, input->size));
}

static bool names_mpeg(const char *name) {
    return name != NULL && (strcasecmp(name, "mp3") == 0 || strcasecmp(name, "mp2") == 0);
}

/* A captured stream starts inside a frame, and so is known only by its name or by a tag. */
static bool open_encoded(source_file *from, wav_contents *wav) {
    input_file *input = &from->input;
    unsigned char head[LONGEST_SIGNATURE] = {0};
    size_t start = 0;
    size_t got = 0;
    if (!tags_skip(input, &start) || !input_read(input, head, start, sizeof head, &got)) {
        return false;
    }
    file_format format = FORMAT_UNSPECIFIED;
    (void)format_signature(head, got, &format);
    const bool is_told = names_mpeg(from->request->format);
    const bool could_be_mpeg =
        is_told || names_mpeg(path_extension(from->path)) || start > 0 || starts_mpeg_frame(head);
    if (!could_be_mpeg || (format != FORMAT_UNSPECIFIED && !(is_told && head[0] == 0xFF))) {
        return format == FORMAT_UNDECODED ? refuse_encoding(input, wav, start)
                                          : sound_open(from, start, wav);
    }
    from->info.format = FORMAT_OTHER_AUDIO;
    from->info.format_name = "mp3";
    return mpeg_open(from, start, input->size);
}

/* The two channels of an SDR program's recording are I and Q. */
static bool apply_radio_chunk(source_file *from, const wav_contents *wav) {
    const source_request *request = from->request;
    const layout *tensor = &from->chain->layout;
    if (!wav->is_radio || tensor->rank != 2 || tensor->shape[0] != 2) {
        return true;
    }
    const bool is_picked = request->channels != NULL || request->mono;
    from->info.center_frequency = is_picked && !request->pairs ? 0 : wav->center_frequency;
    return is_picked ||
           view_paired(&from->chain, &(layout){tensor->type, ORDER_C, 1, {tensor->shape[1]}});
}

static bool open_samples(source_file *from, wav_contents *wav) {
    if (wav->data.offset == 0) {
        return input_settle(&from->input) && open_encoded(from, wav);
    }
    from->info.format = wav->is_wave64 ? FORMAT_OTHER_AUDIO : FORMAT_WAV;
    from->info.format_name = wav->is_wave64 ? "w64" : "wav";
    if (wav->is_plain) {
        return wav_open_plain(from, wav);
    }
    return input_settle(&from->input) &&
           (is_mpeg_tag(wav->tag) ? open_mpeg_in_wav(from, wav) : sound_open(from, 0, wav));
}

bool audio_open(source_file *from) {
    wav_contents wav;
    from->has_columns = true;
    return wav_inspect(&from->input, &wav) && open_samples(from, &wav) &&
           (wav.signal.offset != 0 ? signal_chunk_apply(from, wav.signal.offset, wav.signal.size)
                                   : apply_radio_chunk(from, &wav));
}
