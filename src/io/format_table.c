#include "io/format_table.h"

#include "io/arrays/npy.h"

/* Each is long enough that no table's header starts with it. */
#define BYTES(text)                                                                                \
    { text, sizeof(text) - 1 }
#define SIGNATURES(...) .signatures = ((const signature[]){__VA_ARGS__, {NULL, 0}})

/* clang-format off */
const format_row format_table[FORMAT_COUNT] = {
    [FORMAT_UNSPECIFIED] = {"", "", FAMILY_NONE},
    [FORMAT_NPY] = {"npy", "npy", FAMILY_ARRAY, SIGNATURES(BYTES(NPY_MAGIC)),
        .open = npy_open, .plan = npy_plan, .create = npy_writer_open},
    [FORMAT_RAW] = {"raw", "raw bin dat iq", FAMILY_ARRAY, .trusts_extension = true,
        .open = raw_open, .plan = raw_plan, .create = raw_writer_open},
    [FORMAT_SIGMF] = {"sigmf", "sigmf-meta sigmf-data sigmf", FAMILY_ARRAY,
        .trusts_extension = true, .opens_its_files = true, .open = sigmf_open},
    [FORMAT_ZIP] = {"zip", "", FAMILY_NONE, SIGNATURES(BYTES("PK\3\4"), BYTES("PK\5\6")),
        .refusal = "an .npz or other zip archive cannot be read; take one array out of it, as with "
                   "'unzip -p FILE NAME.npy'"},

    [FORMAT_TEXT] = {"text", "txt text tsv", FAMILY_TEXT, .trusts_extension = true,
        .open = text_open, .plan = text_plan, .create = text_writer_open},
    [FORMAT_CSV] = {"csv", "csv", FAMILY_TEXT, .trusts_extension = true,
        .open = text_open, .plan = text_plan, .create = text_writer_open},

    [FORMAT_WAV] = {"wav", "wav wave rf64", FAMILY_AUDIO,
        SIGNATURES(BYTES("RIFF????WAVE"), BYTES("RIFX????WAVE"), BYTES("RF64????WAVE"),
                   BYTES("BW64????WAVE")),
        .open = audio_open, .plan = wav_plan, .create = wav_writer_open},
    [FORMAT_FLAC] = {"flac", "flac", FAMILY_AUDIO, SIGNATURES(BYTES("fLaC")),
        .open = audio_open, .plan = flac_plan, .create = audio_writer_open},
    [FORMAT_AIFF] = {"aiff", "aiff aif aifc", FAMILY_AUDIO, SIGNATURES(BYTES("FORM????AIF")),
        .open = audio_open, .plan = aiff_plan, .create = audio_writer_open},
    [FORMAT_OTHER_AUDIO] = {"audio", "ogg oga opus mp3 mp2 au snd caf w64 voc sph htk audio",
        FAMILY_AUDIO,
        SIGNATURES(BYTES("riff\x2e\x91"), BYTES("FORM????8SVX"), BYTES("FORM????16SV"),
                   BYTES("OggS\0"), BYTES(".snd\0"), BYTES("dns.??\0"), BYTES("caff\0"),
                   BYTES("ID3\2"), BYTES("ID3\3"), BYTES("ID3\4"), BYTES("NIST_1A\n"),
                   BYTES("Creative Voi"), BYTES("\x64\xa3?\0"), BYTES("\0?\xa3\x64"),
                   BYTES(" paf\0"), BYTES("fap \0"), BYTES("PVF1\n"), BYTES("2BIT"),
                   BYTES("Extended Ins"), BYTES("ALawSound"), BYTES("\xf0\x7e?\1")),
        .open = audio_open},

    [FORMAT_PNG] = {"png", "png", FAMILY_PICTURE},
    [FORMAT_SVG] = {"svg", "svg", FAMILY_PICTURE},
    [FORMAT_PDF] = {"pdf", "pdf", FAMILY_PICTURE},
    [FORMAT_TERMINAL] = {"terminal", "", FAMILY_PICTURE},
};
/* clang-format on */
