/* FLAC and AIFF output, through libsndfile. The samples come already rounded and clipped, as its
 * own conversion from floating point does neither well. */
#include "base/checked.h"
#include "io/audio/output_rules.h"
#include "io/audio/sound_file.h"
#include "io/writer.h"
#include "tensor/convert.h"

enum { HELD_SAMPLES = 1 << 14 };

typedef struct {
    writer base;
    sound_file file;
    dtype held_type;
    size_t capacity; /* whole frames, which is all that libsndfile takes */
    size_t count;
    double held[HELD_SAMPLES];
} encoder;

static int subformat(scalar_type type) {
    switch (type) {
    case SCALAR_PCM8:
        return SF_FORMAT_PCM_S8;
    case SCALAR_PCM16:
        return SF_FORMAT_PCM_16;
    case SCALAR_PCM24:
        return SF_FORMAT_PCM_24;
    case SCALAR_PCM32:
        return SF_FORMAT_PCM_32;
    case SCALAR_FLOAT32:
        return SF_FORMAT_FLOAT;
    default:
        return SF_FORMAT_DOUBLE;
    }
}

static bool fail(const encoder *self, const char *cause) {
    return report_fail(self->base.limits->report, "%s: %s", output_name(self->base.output), cause);
}

static bool flush(encoder *self) {
    const void *samples = self->held;
    SNDFILE *handle = self->file.handle;
    const sf_count_t count = (sf_count_t)self->count;
    const scalar_type type = self->held_type.part;
    const sf_count_t written = type == SCALAR_PCM32     ? sf_write_int(handle, samples, count)
                               : type == SCALAR_FLOAT32 ? sf_write_float(handle, samples, count)
                                                        : sf_write_double(handle, samples, count);
    self->count = 0;
    if (self->base.request->format == FORMAT_AIFF && output_size(self->base.output) > UINT32_MAX) {
        return fail(self, "AIFF cannot pass 4 GiB; write WAV or FLAC");
    }
    return (written == count && !self->file.failed) || fail(self, sf_strerror(handle));
}

static bool put_encoded(writer *base, const void *elements, size_t first, size_t count) {
    encoder *self = (encoder *)base;
    (void)first;
    for (size_t done = 0, step = 0; done < count; done += step) {
        step = size_min(count - done, self->capacity - self->count);
        convert(self->held_type, (char *)self->held + self->count * dtype_size(self->held_type),
                base->layout.type, (const char *)elements + done * dtype_size(base->layout.type),
                step, NULL);
        self->count += step;
        if (self->count == self->capacity && !flush(self)) {
            return false;
        }
    }
    return true;
}

static bool finish_encoded(writer *base) {
    encoder *self = (encoder *)base;
    if (layout_elements(&base->layout) == 0) {
        /* Without a sample, FLAC's encoder would never start, and leave an empty file. */
        (void)sf_command(self->file.handle, SFC_UPDATE_HEADER_NOW, NULL, 0);
    }
    return flush(self) && (sound_file_close(&self->file) || fail(self, "the encoder failed"));
}

static void release_encoder(writer *base) {
    (void)sound_file_close(&((encoder *)base)->file);
}

bool audio_writer_open(const writer *model, writer **opened) {
    encoder *self = writer_create(model, sizeof *self, opened);
    if (self == NULL || !output_allow_patching(model->output, model->limits)) {
        return false;
    }
    const dtype type = model->layout.type;
    const size_t channels = layout_slice_elements(&model->layout);
    self->base.put = put_encoded;
    self->base.finish = finish_encoded;
    self->base.release = release_encoder;
    self->held_type = dtype_kind(type) == KIND_SCALED ? (dtype){SCALAR_PCM32, false} : type;
    self->capacity = HELD_SAMPLES / channels * channels;
    self->file.output = model->output;
    SF_INFO info = {.samplerate = (int)model->request->rate,
                    .channels = (int)channels,
                    .format =
                        subformat(type.part) |
                        (model->request->format == FORMAT_FLAC ? SF_FORMAT_FLAC : SF_FORMAT_AIFF)};
    if (!sound_file_open(&self->file, &info)) {
        return fail(self, sf_strerror(NULL));
    }
    /* A PEAK chunk holds the time of writing. */
    (void)sf_command(self->file.handle, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    return true;
}

bool flac_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    static const audio_limits limits = {"FLAC", 8, 655350, false, SCALAR_PCM8};
    return audio_plan(&limits, name, delivered, problems, plan);
}

bool aiff_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    static const audio_limits limits = {"AIFF", AUDIO_MOST_CHANNELS, INT32_MAX, true, SCALAR_PCM8};
    return audio_plan(&limits, name, delivered, problems, plan);
}
