/* Audio that libsndfile decodes. Files of one kind that follow each other in the input are the
 * parts of one signal. */
#include "base/checked.h"
#include "data/views/view.h"
#include "formats/audio/channel_order.h"
#include "formats/audio/complaints.h"
#include "formats/audio/decoder.h"
#include "formats/audio/extent.h"
#include "formats/audio/joined.h"
#include "formats/audio/metadata.h"
#include "formats/catalog.h"
#include "formats/recording.h"

enum {
    DECODED_SAMPLES = 1 << 14,
    LARGEST_EMPTY_FILE = 8192,
    MOST_READ_AHEAD = 1 << 16, /* by a decoder */
};

typedef struct {
    file_extent extent;
    SF_INFO info;
    channel_order order;
    size_t frames; /* decoded so far */
} sound_part;

typedef struct {
    decoder base;
    sound_file file;
    sound_part part; /* the latest */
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

static sf_count_t decode_frames(sound_reader *self, sf_count_t frames) {
    void *samples = self->decoded;
    switch (self->base.held_type.part) {
    case SCALAR_PCM16:
        return self->file.library.sf_readf_short(self->file.handle, samples, frames);
    case SCALAR_PCM32:
        return self->file.library.sf_readf_int(self->file.handle, samples, frames);
    case SCALAR_FLOAT32:
        return self->file.library.sf_readf_float(self->file.handle, samples, frames);
    default:
        return self->file.library.sf_readf_double(self->file.handle, samples, frames);
    }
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

static bool open_part(sound_reader *self, input_file *input, size_t start) {
    sound_file *file = &self->file;
    sound_part *part = &self->part;
    (void)sound_file_close(file);
    *file = (sound_file){.input = input, .start = start};
    *part = (sound_part){0};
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
    return find_wav_order(file, &part->info, &part->order);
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
    if (extent->open_frames != 0) {
        const size_t from =
            size_max(reached - size_min(reached, MOST_READ_AHEAD), extent->open_frames);
        if (!joined_find(file->input, from, 'f', &extent->next)) {
            return false;
        }
        extent->next = extent->next < file->input->size ? extent->next : 0;
    }
    /* Ogg's length is that of its last whole page, so a cut alone leaves nothing missing. */
    const bool stops_within =
        container == SF_FORMAT_OGG
            ? is_short || !extent->is_cut
            : file->position < file->end || (extent->open_frames != 0 && extent->next != 0);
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
    const sf_count_t wanted = (sf_count_t)(DECODED_SAMPLES / channels);
    const sf_count_t decoded = decode_frames(self, wanted);
    const size_t frames = decoded > 0 ? (size_t)decoded : 0;
    const bool has_failed = self->file.library.sf_error(self->file.handle) != SF_ERR_NO_ERROR;
    base->count = frames * channels;
    self->part.frames += frames;
    if (self->file.failed) {
        return false;
    }
    if (decoded == wanted) {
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
    (void)sound_file_close(&((sound_reader *)base)->file);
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
    sound_reader *self = decoder_push(from, sizeof *self, decode_more);
    if (self == NULL) {
        return false;
    }
    self->base.release = release_decoder;
    if (!open_part(self, &from->input, start)) {
        return false;
    }
    /* A compressed file may hold less than it declares, so only its end tells the length. */
    const sound_part *part = &self->part;
    const dtype type = {sample_type(part->info.format), false};
    from->tensor->layout = interleaved_layout(type, (size_t)part->info.channels, LENGTH_UNKNOWN);
    self->base.held_type = decoded_type(type);
    self->base.held = self->decoded;
    recording_label(from->tensor, part->extent.rate);
    *wav = part->extent.wav;
    describe_container(part->info.format, &from->tensor->origin);
    return part->order.count == 0 ||
           stream_pick(from->tensor, part->order.picks, part->order.count);
}
