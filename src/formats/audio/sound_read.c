/* Audio that libsndfile decodes. Files of one kind that follow each other in the input are the
 * parts of one signal. */
#include <stdlib.h>

#include "base/checked.h"
#include "data/views/view.h"
#include "formats/audio/channel_order.h"
#include "formats/audio/complaints.h"
#include "formats/audio/decoder.h"
#include "formats/audio/extent.h"
#include "formats/audio/flac_walk.h"
#include "formats/audio/joined.h"
#include "formats/audio/metadata.h"
#include "formats/audio/vorbis_walk.h"
#include "formats/catalog.h"
#include "formats/recording.h"

enum {
    DECODED_SAMPLES = 1 << 14,
    LARGEST_EMPTY_FILE = 8192,
    MOST_READ_AHEAD = 1 << 16, /* by a decoder */
};

typedef struct {
    size_t start;
    size_t header_end; /* of what a piece needs before its own bytes */
    file_extent extent;
    SF_INFO info;
    channel_order order;
    size_t frames; /* decoded so far, or cut into pieces */
} sound_part;

typedef struct {
    decoder base;
    sound_file file;
    sound_part part; /* the latest */
    flac_walk flac;
    vorbis_walk vorbis;
    double decoded[DECODED_SAMPLES];
} sound_reader;

static scalar_type sample_type(int format) {
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_U8:
        return SCALAR_PCMU8;
    case SF_FORMAT_PCM_S8:
        return SCALAR_PCM8;
    case SF_FORMAT_PCM_16:
    case SF_FORMAT_ALAC_16:
    case SF_FORMAT_ULAW:
    case SF_FORMAT_ALAW:
    case SF_FORMAT_IMA_ADPCM:
    case SF_FORMAT_MS_ADPCM:
    case SF_FORMAT_GSM610:
        return SCALAR_PCM16;
    case SF_FORMAT_PCM_24:
    case SF_FORMAT_ALAC_20:
    case SF_FORMAT_ALAC_24:
        return SCALAR_PCM24;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_ALAC_32:
        return SCALAR_PCM32;
    case SF_FORMAT_DOUBLE:
        return SCALAR_FLOAT64;
    default:
        return SCALAR_FLOAT32;
    }
}

/* The type in which libsndfile hands over samples of `type` unchanged. */
static dtype decoded_type(dtype type) {
    if (dtype_kind(type) == KIND_SCALED) {
        type.part = dtype_size(type) <= 2 ? SCALAR_PCM16 : SCALAR_PCM32;
    }
    return type;
}

static size_t decode_frames(const sound_file *file, dtype type, void *samples, size_t wanted) {
    const sndfile_library *library = &file->library;
    const sf_count_t count = (sf_count_t)wanted;
    const sf_count_t got =
        type.part == SCALAR_PCM16     ? library->sf_readf_short(file->handle, samples, count)
        : type.part == SCALAR_PCM32   ? library->sf_readf_int(file->handle, samples, count)
        : type.part == SCALAR_FLOAT32 ? library->sf_readf_float(file->handle, samples, count)
                                      : library->sf_readf_double(file->handle, samples, count);
    return got > 0 ? (size_t)got : 0;
}

static bool has_error(const sound_file *file) {
    return file->library.sf_error(file->handle) != SF_ERR_NO_ERROR;
}

/* Or 0, if samples have no fixed size. */
static size_t stored_frame_bytes(const SF_INFO *info) {
    static const unsigned char widths[] = {
        [SF_FORMAT_PCM_S8] = 1, [SF_FORMAT_PCM_U8] = 1, [SF_FORMAT_ULAW] = 1,
        [SF_FORMAT_ALAW] = 1,   [SF_FORMAT_PCM_16] = 2, [SF_FORMAT_PCM_24] = 3,
        [SF_FORMAT_PCM_32] = 4, [SF_FORMAT_FLOAT] = 4,  [SF_FORMAT_DOUBLE] = 8};
    const size_t encoding = (size_t)(info->format & SF_FORMAT_SUBMASK);
    const bool is_packed =
        (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_PAF && encoding == SF_FORMAT_PCM_24;
    return encoding < sizeof widths && !is_packed ? widths[encoding] * (size_t)info->channels : 0;
}

static void end_walk(sound_reader *self) {
    flac_walk_release(&self->flac);
    vorbis_walk_release(&self->vorbis);
}

static bool begin_walk(sound_reader *self) {
    const sound_file *file = &self->file;
    sound_part *part = &self->part;
    if (part->extent.flac_frames != 0) {
        part->header_end = file->start + FLAC_HEADER_BYTES;
        return flac_walk_begin(&self->flac, file->input, file->start, part->extent.flac_frames,
                               file->end);
    }
    if (part->info.format != (SF_FORMAT_OGG | SF_FORMAT_VORBIS)) {
        return true;
    }
    const bool well = vorbis_walk_begin(&self->vorbis, file->input, file->start, file->end);
    part->header_end = self->vorbis.header_end;
    return well;
}

static bool open_part(sound_reader *self, input_file *input, size_t start) {
    sound_file *file = &self->file;
    sound_part *part = &self->part;
    (void)sound_file_close(file);
    end_walk(self);
    *file = (sound_file){.input = input, .start = start};
    *part = (sound_part){.start = start};
    if (!extent_measure(file, &part->extent)) {
        return false;
    }
    /* libsndfile takes some floating-point Wave64 for integers. */
    if ((part->extent.wav.is_wave64 && part->extent.wav.is_plain) ||
        !sound_file_open(file, &part->info, input->file.report)) {
        return !file->failed && refuse_encoding(input, &part->extent.wav, start);
    }
    /* As SoX leaves CAF in a pipe, with copies of the header among the samples. */
    if (part->info.frames == 0 && input->size - start > LARGEST_EMPTY_FILE) {
        return input_fail(input, "its header declares no samples, yet data follows; write "
                                 "streams as WAV, or read it as raw with --in-dtype");
    }
    if (part->extent.rate == 0) {
        part->extent.rate = part->info.samplerate;
    }
    const size_t bytes = part->extent.unsized_bytes;
    const size_t left_over = bytes % size_max(stored_frame_bytes(&part->info), 1);
    if (left_over > 0 && (left_over > 1 || bytes % 2 != 0)) { /* or else it is padding */
        warn_of_half_a_sample(input);
    }
    metadata_note_tags(file);
    return find_wav_order(file, &part->info, &part->order) && begin_walk(self);
}

/* Opens the part as if it had only the bytes of the piece after its header. */
static bool open_piece(const sound_reader *self, const audio_piece *piece, sound_file *file) {
    enum { FIRST_BLOCK_AT = 4, LAST_BLOCK = 0x80 };
    input_file *input = self->base.base.input;
    const sound_part *part = &self->part;
    *file = (sound_file){.input = input,
                         .patch_offset = part->start + FIRST_BLOCK_AT,
                         .patch_width = part->extent.flac_frames != 0 ? 1 : 0,
                         .patch = {LAST_BLOCK},
                         .start = part->start,
                         .end = piece->end,
                         .gap_start = part->header_end,
                         .gap_end = piece->start};
    /* The same header has been opened before. */
    return sound_file_open(file, &(SF_INFO){0}, input->file.report) ||
           (!file->failed && report_no_memory(input->file.report));
}

/* Decodes `count` elements, of which the buffer keeps the last that it has `room` for. */
static bool decode_exactly(const sound_reader *self, const sound_file *file, size_t count,
                           void *elements, size_t room) {
    const size_t channels = (size_t)self->part.info.channels;
    for (size_t left = count / channels, step = 0; left > 0; left -= step) {
        step = size_min(left, room / channels);
        if (decode_frames(file, self->base.held_type, elements, step) != step || has_error(file)) {
            return false;
        }
    }
    return true;
}

static bool decode_piece(const decoder *base, const audio_piece *piece, void *elements,
                         bool *is_whole) {
    const sound_reader *self = (const sound_reader *)base;
    double beyond[UINT8_MAX];
    sound_file file;
    if (!open_piece(self, piece, &file)) {
        return false;
    }
    *is_whole = decode_exactly(self, &file, piece->lead, elements, piece->count) &&
                decode_exactly(self, &file, piece->count, elements, piece->count) &&
                decode_frames(&file, base->held_type, beyond, 1) == 0 && !has_error(&file);
    (void)sound_file_close(&file);
    return !file.failed;
}

/* What follows the pieces, which held so many frames, will be decoded in order and judged. */
static bool resume(sound_reader *self, audio_piece rest, size_t frames) {
    sound_file *file = &self->file;
    end_walk(self);
    if (frames == 0) {
        return true;
    }
    self->part.frames = frames;
    rest.end = file->end;
    (void)sound_file_close(file);
    return open_piece(self, &rest, file) &&
           (decode_exactly(self, file, rest.lead, self->decoded, DECODED_SAMPLES) ||
            (!file->failed && refuse_damage(file->input, rest.start)));
}

/* The frame at which the walk has stopped is a piece if it decodes, and plainly ends the input. */
static bool cut_last_frame(sound_reader *self, audio_piece *piece) {
    const flac_walk *walk = &self->flac;
    input_file *input = self->file.input;
    const audio_piece last = {.start = walk->offset,
                              .end = self->file.end,
                              .count = walk->block_size * (size_t)self->part.info.channels};
    /* After a lone frame, libsndfile would have all that is declared, and look no further. */
    if (walk->samples == 0 ||
        (walk->declared != SIZE_MAX && walk->samples + walk->block_size != walk->declared)) {
        return true;
    }
    void *trial = stream_chunk(input->limits, last.count * dtype_size(self->base.held_type));
    bool is_whole = false;
    size_t next = 0;
    const bool well = trial != NULL && decode_piece(&self->base, &last, trial, &is_whole) &&
                      (!is_whole || joined_find(input, last.start, 'f', &next));
    free(trial);
    if (well && next == input->size) {
        *piece = last;
        self->base.ended = true;
    }
    return well;
}

static bool cut_flac(sound_reader *self, audio_piece *piece) {
    flac_walk *walk = &self->flac;
    return flac_walk_cut(walk, piece) && (piece->count > 0 || cut_last_frame(self, piece)) &&
           (piece->count > 0 || resume(self, (audio_piece){.start = walk->offset}, walk->samples));
}

static bool cut_vorbis(sound_reader *self, audio_piece *piece) {
    vorbis_walk *walk = &self->vorbis;
    const file_extent *extent = &self->part.extent;
    if (!vorbis_walk_cut(walk, extent->next == 0 && !extent->is_cut, piece)) {
        return false;
    }
    self->base.ended = walk->is_done;
    return piece->count > 0 || resume(self, walk->rest, walk->samples);
}

static bool cut_piece(decoder *base, audio_piece *piece) {
    sound_reader *self = (sound_reader *)base;
    return self->flac.block_size != 0 ? cut_flac(self, piece)
                                      : self->vorbis.header_end == 0 || cut_vorbis(self, piece);
}

static bool continues(const sound_part *part, const sound_part *next) {
    const wav_contents *wav = &part->extent.wav;
    return next->info.format == part->info.format && next->info.channels == part->info.channels &&
           next->extent.rate == part->extent.rate &&
           memcmp(&next->order, &part->order, sizeof part->order) == 0 &&
           next->extent.wav.signal_digest == wav->signal_digest &&
           next->extent.wav.is_radio == wav->is_radio &&
           next->extent.wav.center_frequency == wav->center_frequency;
}

/* Tells a file that was cut, whose samples are right as far as they go, from one with a hole. The
 * decoder has stopped somewhere after the offset `reached`. */
static bool judge_end(sound_reader *self, size_t reached, bool has_failed) {
    const sound_file *file = &self->file;
    sound_part *part = &self->part;
    file_extent *extent = &part->extent;
    const int container = part->info.format & SF_FORMAT_TYPEMASK;
    /* Other formats declare bytes, which were counted before. Their frames are an estimate. */
    const bool declares_frames = (container == SF_FORMAT_FLAC || container == SF_FORMAT_OGG) &&
                                 part->info.frames != SF_COUNT_MAX;
    const bool is_short = declares_frames && part->frames < (size_t)part->info.frames;
    if (extent->is_open) {
        const size_t from =
            size_max(reached - size_min(reached, MOST_READ_AHEAD), extent->flac_frames);
        if (!joined_find(file->input, from, 'f', &extent->next)) {
            return false;
        }
        extent->next = extent->next < file->input->size ? extent->next : 0;
    }
    /* Ogg's length is that of its last whole page, so a cut alone leaves nothing missing. */
    const bool stops_within =
        container == SF_FORMAT_OGG
            ? is_short || !extent->is_cut
            : file->position < file->end || (extent->is_open && extent->next != 0);
    if (declares_frames && !is_short && !extent->is_cut) {
        return !has_failed || extent->next != 0 ||
               input_fail(file->input, "its last frames are damaged, or data that is no part of "
                                       "the stream follows them; " DECODE_ELSEWHERE);
    }
    if ((is_short || has_failed) && stops_within) {
        return refuse_damage(file->input, reached);
    }
    if (is_short) {
        warn_of_early_end(file->input, part->frames, (size_t)part->info.frames);
    } else if (extent->is_cut || has_failed) {
        warn_of_cut(file->input, part->frames);
    }
    return true;
}

static bool decode_more(decoder *base) {
    sound_reader *self = (sound_reader *)base;
    input_file *input = self->file.input;
    const size_t channels = (size_t)self->part.info.channels;
    const size_t reached = self->file.position;
    const size_t wanted = DECODED_SAMPLES / channels;
    /* libsndfile stops at the declared length, but does not know of the pieces. */
    const size_t left =
        self->part.extent.is_open ? (size_t)self->part.info.frames - self->part.frames : SIZE_MAX;
    const size_t frames =
        size_min(decode_frames(&self->file, base->held_type, self->decoded, wanted), left);
    const bool has_failed = has_error(&self->file);
    base->held = self->decoded;
    base->count = frames * channels;
    self->part.frames += frames;
    if (self->file.failed) {
        return false;
    }
    if (frames == wanted) {
        return !has_failed || refuse_damage(input, reached);
    }
    if (!judge_end(self, reached, has_failed)) {
        return false;
    }
    const sound_part last = self->part;
    base->ended = last.extent.next == 0;
    return base->ended ||
           (open_part(self, input, last.extent.next) &&
            (continues(&last, &self->part) || joined_refuse(input, last.extent.next)));
}

static void release_decoder(decoder *base) {
    sound_reader *self = (sound_reader *)base;
    (void)sound_file_close(&self->file);
    end_walk(self);
}

static void describe_container(int format, stream_origin *info) {
    static const struct {
        int container;
        const file_format *format;
        const char *name;
    } known[] = {
        {SF_FORMAT_WAV, &wav_format, "wav"},         {SF_FORMAT_WAVEX, &wav_format, "wav"},
        {SF_FORMAT_RF64, &wav_format, "wav"},        {SF_FORMAT_FLAC, &flac_format, "flac"},
        {SF_FORMAT_AIFF, &aiff_format, "aiff"},      {SF_FORMAT_OGG, &other_audio_format, "ogg"},
        {SF_FORMAT_AU, &other_audio_format, "au"},   {SF_FORMAT_CAF, &other_audio_format, "caf"},
        {SF_FORMAT_W64, &other_audio_format, "w64"},
    };
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (known[i].container == (format & SF_FORMAT_TYPEMASK)) {
            info->format = known[i].format;
            info->format_name = known[i].name;
            return;
        }
    }
    info->format = &other_audio_format;
    info->format_name = "audio";
}

bool sound_open(opened_file *from, size_t start, wav_contents *wav) {
    static const decoder_methods methods = {cut_piece, decode_piece, decode_more, release_decoder};
    sound_reader *self = decoder_push(from, sizeof *self, &methods);
    if (self == NULL || !open_part(self, &from->input, start)) {
        return false;
    }
    const sound_part *part = &self->part;
    const dtype type = {sample_type(part->info.format), false};
    self->base.held_type = decoded_type(type);
    if (!decoder_describe(&self->base, from, type, (size_t)part->info.channels)) {
        return false;
    }
    recording_label(from->tensor, part->extent.rate);
    *wav = part->extent.wav;
    describe_container(part->info.format, &from->tensor->origin);
    return part->order.count == 0 ||
           stream_pick(from->tensor, part->order.picks, part->order.count);
}
