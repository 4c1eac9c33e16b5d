#include "formats/audio/complaints.h"

#include "formats/audio/chunks.h"
#include "formats/audio/riff.h"
#include "formats/catalog.h"

enum { HEAD_BYTES = 64, OGG_PACKET_AT = 28 };

void warn_of_missing(const input_file *input, uint64_t bytes) {
    report_warn(input->file.report, "%s: the audio ends early: %llu bytes are missing",
                input->file.name, (unsigned long long)bytes);
}

void warn_of_early_end(const input_file *input, size_t frames, size_t declared) {
    report_warn(input->file.report, "%s: the audio ends early, after %zu of %zu samples",
                input->file.name, frames, declared);
}

void warn_of_cut(const input_file *input, size_t frames) {
    report_warn(input->file.report, "%s: the audio ends early, after %zu samples", input->file.name,
                frames);
}

void warn_of_half_a_sample(const input_file *input) {
    report_warn(input->file.report, "%s: the audio ends early, in the middle of a sample",
                input->file.name);
}

void warn_of_stale_size(const input_file *input) {
    report_warn(input->file.report,
                "%s: more samples follow those that its header declares, and they are read too",
                input->file.name);
}

void warn_of_stray_bytes(const input_file *input, size_t offset) {
    report_warn(input->file.report,
                "%s: the data after its audio, from byte %zu on, is no sound, and is left out",
                input->file.name, offset);
    input_leave_out(input, "the data after its audio");
}

bool refuse_damage(const input_file *input, size_t offset) {
    return input_fail(input,
                      "it is damaged near byte %zu, so sound may be missing and all later times "
                      "wrong; to read what is left, " DECODE_ELSEWHERE,
                      offset);
}

static bool refuse_by_name(const input_file *input, const char *name) {
    return input_fail(input, "fftk does not decode %s; " DECODE_ELSEWHERE, name);
}

static bool refuse_wav(const input_file *input, const wav_contents *wav) {
    static const struct {
        unsigned tag;
        const char *name;
    } known[] = {{0x20, "Yamaha ADPCM"}, {0x45, "G.726"},    {0xFF, "AAC"},   {0x160, "WMA"},
                 {0x161, "WMA"},         {0x28F, "G.722"},   {0x1610, "AAC"}, {0x2000, "AC-3"},
                 {0x2001, "DTS"},        {0x566F, "Vorbis"}, {0xF1AC, "FLAC"}};
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++) {
        if (known[i].tag == wav->tag) {
            return input_fail(input, "fftk does not decode %s in WAV; " DECODE_ELSEWHERE,
                              known[i].name);
        }
    }
    if (wav->tag == TAG_PCM && wav->sample_bits > 32) {
        return input_fail(input,
                          "fftk reads WAV of integers up to 32 bits, and this has %zu; read it "
                          "with scipy.io.wavfile, and save it as .npy",
                          wav->sample_bits);
    }
    return input_fail(input,
                      "its WAV header is damaged, or fftk does not decode its encoding, "
                      "0x%04X; " DECODE_ELSEWHERE,
                      wav->tag);
}

static bool refuse_flac(const input_file *input, const unsigned char *head) {
    const unsigned bits = (unsigned)(load_big(head + 20, 2) >> 4 & 31) + 1;
    if (bits == 8 || bits == 16 || bits == 24 || bits < 4) {
        return input_fail(input, "its FLAC header is damaged or cut short");
    }
    return input_fail(input,
                      "fftk decodes FLAC of 8, 16 or 24 bits, and this has %u; use "
                      "'flac -dc FILE | fftk ...'",
                      bits);
}

/* CAF and AIFF name their encoding by four letters, `at` bytes into a chunk. */
static bool refuse_lettered(input_file *input, size_t start, const char *container,
                            const chunk_style *style, const char *name, size_t at) {
    chunk found;
    unsigned char code[5] = {0};
    size_t got = 0;
    if (!chunk_find(input, style, start, name, &found) ||
        (found.size >= at + 4 && found.exists &&
         !input_read(input, code, found.offset + at, 4, &got))) {
        return false;
    }
    if (!is_chunk_name(code)) {
        return input_fail(input, "its %s header is damaged or cut short", container);
    }
    return input_fail(input,
                      "its %s header is damaged, or fftk does not decode its encoding, "
                      "'%s'; " DECODE_ELSEWHERE,
                      container, (const char *)code);
}

bool refuse_encoding(input_file *input, const wav_contents *wav, size_t start) {
    unsigned char head[HEAD_BYTES] = {0};
    size_t got = 0;
    if (!input_read(input, head, start, sizeof head, &got)) {
        return false;
    }
    if (wav->data.offset != 0) {
        return refuse_wav(input, wav);
    }
    if (is_named(head, "fLaC")) {
        return refuse_flac(input, head);
    }
    if (is_named(head, "caff")) {
        return refuse_lettered(input, start, "CAF", &caf_chunks, "desc", 8);
    }
    if (is_named(head, "FORM") && head[8] == 'A') {
        return refuse_lettered(input, start, "AIFF", &iff_chunks, "COMM", 18);
    }
    const unsigned char *packet = head + OGG_PACKET_AT;
    const char *in_ogg = is_named(packet, "\177FLA")   ? "FLAC in Ogg"
                         : is_named(packet, "Spee")    ? "Speex"
                         : is_named(packet, "\200the") ? "Theora video"
                                                       : NULL;
    if (is_named(head, "OggS") && in_ogg != NULL) {
        return refuse_by_name(input, in_ogg);
    }
    const signature *known = format_signature(head, got, NULL);
    return known != NULL && known->label != NULL
               ? refuse_by_name(input, known->label)
               : input_fail(input, "it cannot be read as audio: it is damaged, or in a format that "
                                   "fftk does not decode; " DECODE_ELSEWHERE);
}

static bool refuse_undecoded(opened_file *from) {
    unsigned char head[LONGEST_SIGNATURE];
    size_t got = 0;
    if (!input_peek(&from->input, head, 0, sizeof head, &got)) {
        return false;
    }
    const signature *known = format_signature(head, got, NULL);
    const char *told = from->request->format;
    return known != NULL && known->label != NULL
               ? refuse_by_name(&from->input, known->label)
               : input_fail(&from->input, "fftk does not decode .%s files; " DECODE_ELSEWHERE,
                            told != NULL ? told : path_extension(from->path));
}

const file_format undecoded_format = {
    .name = "",
    .extensions = "wma wmv avi flv mpg ts ac3 eac3 dts wv ape tta mpc amr dsf dff spx",
    .family = FAMILY_AUDIO,
    SIGNATURES(LABELLED("\x30\x26\xb2\x75", "WMA or WMV"), LABELLED("RIFF????AVI ", "AVI"),
               LABELLED("FLV\1", "FLV"), LABELLED("wvpk???\0", "WavPack"),
               LABELLED("MAC ?\x0f", "Monkey's Audio"), LABELLED("TTA1\1", "TTA"),
               LABELLED("#!AMR\n", "AMR"), LABELLED("#!AMR-WB\n", "AMR"),
               LABELLED("DSD \x1c\0", "DSD"), LABELLED("FRM8\0", "DSD")),
    .open = refuse_undecoded,
};
