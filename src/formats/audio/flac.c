/* FLAC, which libsndfile writes. The samples come already rounded and clipped, as its
 * own conversion from floating point does neither well. */
#include "base/checked.h"
#include "formats/audio/output_rules.h"
#include "formats/audio/read.h"
#include "formats/audio/sound_file.h"
#include "formats/catalog.h"
#include "tensor/convert.h"

enum { HELD_SAMPLES = 1 << 14, MOST_EXACT_RATE = 65535 };

typedef struct {
    writer base;
    sound_file file;
    size_t capacity; /* whole frames, which is all that libsndfile takes */
    size_t count;
    int held[HELD_SAMPLES];
} encoder;

static bool fail(const encoder *self, const char *cause) {
    return report_fail(self->base.limits->report, "%s: %s", output_name(self->base.output), cause);
}

static bool flush(encoder *self) {
    SNDFILE *handle = self->file.handle;
    const sf_count_t count = (sf_count_t)self->count;
    const sf_count_t written = self->file.library.sf_write_int(handle, self->held, count);
    self->count = 0;
    return (written == count && !self->file.failed) ||
           fail(self, self->file.library.sf_strerror(handle));
}

static bool put_encoded(writer *base, const void *elements, size_t first, size_t count) {
    encoder *self = (encoder *)base;
    (void)first;
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, self->capacity - self->count);
        convert((dtype){SCALAR_PCM32, false}, self->held + self->count, base->layout.type,
                (const char *)elements + done * dtype_size(base->layout.type), step, NULL);
        self->count += step;
        if (self->count == self->capacity && !flush(self)) {
            return false;
        }
    }
    return true;
}

static bool finish_encoded(writer *base) {
    encoder *self = (encoder *)base;
    return flush(self) && (sound_file_close(&self->file) || fail(self, "the encoder failed"));
}

static void release_encoder(writer *base) {
    (void)sound_file_close(&((encoder *)base)->file);
}

static bool open_writer(const writer *model, writer **opened) {
    encoder *self = writer_create(model, sizeof *self, opened);
    if (self == NULL || !output_allow_patching(model->output, model->limits)) {
        return false;
    }
    const scalar_type type = model->layout.type.part;
    const size_t channels = layout_slice_elements(&model->layout);
    self->base.put = put_encoded;
    self->base.finish = finish_encoded;
    self->base.release = release_encoder;
    self->capacity = HELD_SAMPLES / channels * channels;
    self->file.output = model->output;
    SF_INFO info = {.samplerate = (int)model->request->rate,
                    .channels = (int)channels,
                    .format = SF_FORMAT_FLAC | (type == SCALAR_PCM8    ? SF_FORMAT_PCM_S8
                                                : type == SCALAR_PCM16 ? SF_FORMAT_PCM_16
                                                                       : SF_FORMAT_PCM_24)};
    if (!sound_file_open(&self->file, &info, model->limits->report)) {
        return fail(self, "libsndfile cannot write FLAC here; write WAV");
    }
    /* This starts the encoder while there is room for it, and even if no sample comes. */
    (void)self->file.library.sf_command(self->file.handle, SFC_UPDATE_HEADER_NOW, NULL, 0);
    return !self->file.failed;
}

static bool plan_flac(const char *name, const layout *delivered, report *problems,
                      sink_plan *plan) {
    static const audio_limits limits = {"FLAC", 8, 655350, false, false, SCALAR_PCM8};
    if (!audio_plan(&limits, name, delivered, problems, plan)) {
        return false;
    }
    const int rate = (int)plan->request.rate;
    return rate <= MOST_EXACT_RATE || rate % 10 == 0 ||
           report_fail(problems,
                       "%s: FLAC cannot hold a --rate of %d Hz: above %d Hz it holds only "
                       "multiples of 10; write WAV",
                       name, rate, MOST_EXACT_RATE);
}

const file_format flac_format = {
    .name = "flac",
    .extensions = "flac",
    .family = FAMILY_AUDIO,
    .has_time_last = true,
    SIGNATURES(BYTES("fLaC")),
    .open = audio_open,
    .plan = plan_flac,
    .create = open_writer,
};
