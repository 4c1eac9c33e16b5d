/* Audio input. Plain WAV is read where it lies, and libsndfile decodes all else. */
#include "base/checked.h"
#include "io/audio/repair.h"
#include "io/audio/signal_chunk.h"
#include "tensor/convert.h"

enum {
    DECODED_SAMPLES = 1 << 14,
    CONTAINER_MPEG = 0x230000, /* SF_FORMAT_MPEG, which older libsndfile lacks */
    MPEG_GRANULE = 576,
};

typedef struct {
    reader base;
    sound_file file;
    SF_INFO info;
    size_t first; /* the samples in `decoded` */
    size_t count;
    bool ended;
    double decoded[DECODED_SAMPLES];
} decoder;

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

static sf_count_t decode_frames(decoder *self, sf_count_t frames) {
    void *samples = self->decoded;
    switch (decoded_type(self->base.layout.type).part) {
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

static bool decode_more(decoder *self) {
    const size_t channels = (size_t)self->info.channels;
    /* The MP3 decoder drops all that a call has decoded if it then meets a cut. */
    const bool is_mpeg = (self->info.format & SF_FORMAT_TYPEMASK) == CONTAINER_MPEG;
    const sf_count_t wanted = is_mpeg ? MPEG_GRANULE : (sf_count_t)(DECODED_SAMPLES / channels);
    const sf_count_t frames = decode_frames(self, wanted);
    self->first += self->count;
    self->count = frames > 0 ? (size_t)frames * channels : 0;
    self->ended = frames < wanted;
    if (self->ended && !self->file.failed) {
        check_ended(&self->file, &self->info, (self->first + self->count) / channels);
    }
    return !self->file.failed;
}

static bool fetch_decoded(reader *base, void *elements, size_t first, size_t count, size_t *got) {
    decoder *self = (decoder *)base;
    const dtype type = base->layout.type;
    const dtype held = decoded_type(type);
    for (*got = 0; *got < count;) {
        const size_t skipped = first + *got - self->first;
        if (skipped < self->count) {
            const size_t step = size_min(count - *got, self->count - skipped);
            convert(type, (char *)elements + *got * dtype_size(type), held,
                    (const char *)self->decoded + skipped * dtype_size(held), step, NULL);
            *got += step;
        } else if (self->ended) {
            break;
        } else if (!decode_more(self)) {
            return false;
        }
    }
    return true;
}

static void release_decoder(reader *base) {
    (void)sound_file_close(&((decoder *)base)->file);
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
        {SF_FORMAT_W64, FORMAT_OTHER_AUDIO, "w64"}, {CONTAINER_MPEG, FORMAT_OTHER_AUDIO, "mp3"},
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

static bool open_decoder(source_file *from, const wav_contents *wav) {
    if (!input_settle(&from->input)) {
        return false;
    }
    decoder *self = reader_push(&from->chain, &from->input, sizeof *self);
    if (self == NULL) {
        return false;
    }
    self->base.fetch = fetch_decoded;
    self->base.release = release_decoder;
    self->file.input = &from->input;
    if (!repair_length(&self->file, wav)) {
        return false;
    }
    if (!sound_file_open(&self->file, &self->info)) {
        return input_fail(&from->input, "it cannot be read as audio: %s", sf_strerror(NULL));
    }
    if (!check_opened(&self->file, &self->info)) {
        return false;
    }
    /* A compressed file may hold less than it declares, so only its end tells the length. */
    const dtype type = {sample_type(self->info.format), false};
    self->base.layout = interleaved_layout(type, (size_t)self->info.channels, LENGTH_UNKNOWN);
    from->info.rate = self->info.samplerate;
    describe_container(self->info.format, &from->info);
    return true;
}

static bool open_plain(source_file *from, const wav_contents *wav) {
    from->info.format = FORMAT_WAV;
    from->info.format_name = "wav";
    from->info.rate = wav->rate;
    return payload_open(from, &wav->data);
}

bool audio_open(source_file *from) {
    wav_contents wav;
    from->has_columns = true;
    return wav_inspect(&from->input, &wav) &&
           (wav.is_plain ? open_plain(from, &wav) : open_decoder(from, &wav)) &&
           (wav.signal.offset == 0 || signal_chunk_apply(from, wav.signal.offset, wav.signal.size));
}
