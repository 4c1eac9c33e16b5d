/* Audio input. Plain WAV is read where it lies, libmpg123 decodes MP3, and libsndfile all else. */
#include "formats/audio/read.h"

#include <strings.h>

#include "base/checked.h"
#include "data/views/view.h"
#include "formats/audio/complaints.h"
#include "formats/audio/decoder.h"
#include "formats/audio/ffmpeg.h"
#include "formats/audio/joined.h"
#include "formats/audio/riff.h"
#include "formats/audio/signal_chunk.h"
#include "formats/audio/tags.h"
#include "formats/audio/wav_end.h"
#include "formats/catalog.h"
#include "formats/recording.h"

static bool open_mpeg_in_wav(opened_file *from, wav_contents *wav) {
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
static bool open_encoded(opened_file *from, wav_contents *wav) {
    input_file *input = &from->input;
    unsigned char head[LONGEST_SIGNATURE] = {0};
    size_t start = 0;
    size_t got = 0;
    if (!tags_skip(input, &start) || !input_read(input, head, start, sizeof head, &got)) {
        return false;
    }
    const file_format *format = &no_format;
    (void)format_signature(head, got, &format);
    if (format->open == ffmpeg_open) {
        from->tensor->origin.format = format;
        return ffmpeg_open(from);
    }
    const bool is_told = names_mpeg(from->request->format);
    const bool could_be_mpeg =
        is_told || names_mpeg(path_extension(from->path)) || start > 0 || starts_mpeg_frame(head);
    if (!could_be_mpeg || (format != &no_format && !(is_told && head[0] == 0xFF))) {
        return format == &undecoded_format ? refuse_encoding(input, wav, start)
                                           : sound_open(from, start, wav);
    }
    from->tensor->origin.format = &other_audio_format;
    from->tensor->origin.format_name = "mp3";
    return mpeg_open(from, start, input->size);
}

/* The two channels of an SDR program's recording are I and Q. */
static bool apply_radio_chunk(opened_file *from, const wav_contents *wav) {
    const read_request *request = from->request;
    const layout *tensor = &from->tensor->layout;
    if (!wav->is_radio || tensor->rank != 2 || tensor->shape[0] != 2) {
        return true;
    }
    const bool is_picked = request->select.channels != NULL || request->select.mono;
    recording_set_center(from->tensor,
                         is_picked && !request->select.pairs ? 0 : wav->center_frequency);
    return is_picked ||
           stream_pair(from->tensor, &(layout){tensor->type, ORDER_C, 1, {tensor->shape[1]}});
}

static bool open_samples(opened_file *from, wav_contents *wav) {
    if (wav->data.offset == 0) {
        return input_settle(&from->input) && open_encoded(from, wav);
    }
    from->tensor->origin.format = wav->is_wave64 ? &other_audio_format : &wav_format;
    from->tensor->origin.format_name = wav->is_wave64 ? "w64" : "wav";
    if (wav->is_plain) {
        return wav_open_plain(from, wav);
    }
    return input_settle(&from->input) &&
           (is_mpeg_tag(wav->tag) ? open_mpeg_in_wav(from, wav) : sound_open(from, 0, wav));
}

bool audio_open(opened_file *from) {
    wav_contents wav;
    from->form.has_columns = true;
    return wav_inspect(&from->input, &wav) && open_samples(from, &wav) &&
           (wav.signal.offset != 0 ? signal_chunk_apply(from, wav.signal.offset, wav.signal.size)
                                   : apply_radio_chunk(from, &wav));
}

const file_format other_audio_format = {
    .name = "audio",
    .extensions = "ogg oga opus mp3 mp2 au snd caf w64 voc sph htk audio",
    .other_names = "ogg mp3",
    .family = FAMILY_AUDIO,
    SIGNATURES(BYTES("riff\x2e\x91"), BYTES("FORM????8SVX"), BYTES("FORM????16SV"), BYTES("OggS\0"),
               BYTES(".snd\0"), BYTES("dns.??\0"), BYTES("caff\0"), BYTES("ID3\2"), BYTES("ID3\3"),
               BYTES("ID3\4"), BYTES("NIST_1A\n"), BYTES("Creative Voi"), BYTES("\x64\xa3?\0"),
               BYTES("\0?\xa3\x64"), BYTES(" paf\0"), BYTES("fap \0"), BYTES("PVF1\n"),
               BYTES("2BIT"), BYTES("Extended Ins"), BYTES("ALawSound"), BYTES("\xf0\x7e?\1")),
    .open = audio_open,
};
