/* Audio that libsndfile decodes. */
#include "io/audio/channel_order.h"
#include "io/audio/complaints.h"
#include "io/audio/decoder.h"
#include "io/audio/repair.h"

enum { DECODED_SAMPLES = 1 << 14 };

typedef struct {
    decoder base;
    sound_file file;
    SF_INFO info;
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
        return sf_readf_short(self->file.handle, samples, frames);
    case SCALAR_PCM32:
        return sf_readf_int(self->file.handle, samples, frames);
    case SCALAR_FLOAT32:
        return sf_readf_float(self->file.handle, samples, frames);
    default:
        return sf_readf_double(self->file.handle, samples, frames);
    }
}

static bool decode_more(decoder *base) {
    sound_reader *self = (sound_reader *)base;
    const size_t channels = (size_t)self->info.channels;
    const sf_count_t wanted = (sf_count_t)(DECODED_SAMPLES / channels);
    const sf_count_t frames = decode_frames(self, wanted);
    base->count = frames > 0 ? (size_t)frames * channels : 0;
    base->ended = frames < wanted;
    if (base->ended && !self->file.failed) {
        check_ended(&self->file, &self->info, (base->first + base->count) / channels);
    }
    return !self->file.failed;
}

static void release_decoder(reader *base) {
    (void)sound_file_close(&((sound_reader *)base)->file);
}

static void describe_container(int format, source_info *info) {
    static const struct {
        int container;
        file_format format;
        const char *name;
    } known[] = {
        {SF_FORMAT_WAV, FORMAT_WAV, "wav"},         {SF_FORMAT_WAVEX, FORMAT_WAV, "wav"},
        {SF_FORMAT_RF64, FORMAT_WAV, "wav"},        {SF_FORMAT_FLAC, FORMAT_FLAC, "flac"},
        {SF_FORMAT_AIFF, FORMAT_AIFF, "aiff"},      {SF_FORMAT_OGG, FORMAT_OTHER_AUDIO, "ogg"},
        {SF_FORMAT_AU, FORMAT_OTHER_AUDIO, "au"},   {SF_FORMAT_CAF, FORMAT_OTHER_AUDIO, "caf"},
        {SF_FORMAT_W64, FORMAT_OTHER_AUDIO, "w64"},
    };
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (known[i].container == (format & SF_FORMAT_TYPEMASK)) {
            info->format = known[i].format;
            info->format_name = known[i].name;
            return;
        }
    }
    info->format = FORMAT_OTHER_AUDIO;
    info->format_name = "audio";
}

bool sound_open(source_file *from, const wav_contents *wav, size_t start, size_t end) {
    sound_reader *self = decoder_push(from, sizeof *self, decode_more);
    if (self == NULL) {
        return false;
    }
    self->base.base.release = release_decoder;
    self->file.input = &from->input;
    self->file.end = end;
    if (!repair_length(&self->file, wav, start)) {
        return false;
    }
    if (!sound_file_open(&self->file, &self->info, from->limits->report)) {
        return !self->file.failed && refuse_encoding(&from->input, wav, start);
    }
    if (!check_opened(&self->file, &self->info)) {
        return false;
    }
    /* A compressed file may hold less than it declares, so only its end tells the length. */
    const dtype type = {sample_type(self->info.format), false};
    from->chain->layout = interleaved_layout(type, (size_t)self->info.channels, LENGTH_UNKNOWN);
    self->base.held_type = decoded_type(type);
    self->base.held = self->decoded;
    from->info.rate = self->info.samplerate;
    describe_container(self->info.format, &from->info);
    return put_in_wav_order(&self->file, &self->info, &from->chain);
}
