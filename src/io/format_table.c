#include "io/format_table.h"

#include "io/arrays/npy.h"

/* Each is long enough that no table's header starts with it. */
#define LABELLED(text, label)                                                                      \
    { text, sizeof(text) - 1, label }
#define BYTES(text) LABELLED(text, NULL)
#define SIGNATURES(...) .signatures = ((const signature[]){__VA_ARGS__, {NULL, 0, NULL}})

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
        .open = audio_open, .plan = flac_plan, .create = flac_writer_open},
    [FORMAT_AIFF] = {"aiff", "aiff aif aifc", FAMILY_AUDIO, SIGNATURES(BYTES("FORM????AIF")),
        .open = audio_open, .plan = aiff_plan, .create = aiff_writer_open},
    [FORMAT_OTHER_AUDIO] = {"audio", "ogg oga opus mp3 mp2 au snd caf w64 voc sph htk audio",
        FAMILY_AUDIO,
        SIGNATURES(BYTES("riff\x2e\x91"), BYTES("FORM????8SVX"), BYTES("FORM????16SV"),
                   BYTES("OggS\0"), BYTES(".snd\0"), BYTES("dns.??\0"), BYTES("caff\0"),
                   BYTES("ID3\2"), BYTES("ID3\3"), BYTES("ID3\4"), BYTES("NIST_1A\n"),
                   BYTES("Creative Voi"), BYTES("\x64\xa3?\0"), BYTES("\0?\xa3\x64"),
                   BYTES(" paf\0"), BYTES("fap \0"), BYTES("PVF1\n"), BYTES("2BIT"),
                   BYTES("Extended Ins"), BYTES("ALawSound"), BYTES("\xf0\x7e?\1")),
        .open = audio_open},
    [FORMAT_UNDECODED] = {"",
        "aac m4a m4b mp4 mov 3gp mkv mka webm wma wmv avi flv mpg ts ac3 eac3 dts wv ape tta mpc amr "
        "dsf dff spx", FAMILY_AUDIO,
        SIGNATURES(LABELLED("\0\0\0?ftyp", "MP4, M4A or MOV, which hold AAC, ALAC or video"),
                   LABELLED("\xff\xf1", "AAC"), LABELLED("\xff\xf9", "AAC"),
                   LABELLED("\x1a\x45\xdf\xa3", "Matroska or WebM"),
                   LABELLED("\x30\x26\xb2\x75", "WMA or WMV"), LABELLED("RIFF????AVI ", "AVI"),
                   LABELLED("FLV\1", "FLV"), LABELLED("wvpk???\0", "WavPack"),
                   LABELLED("MAC ?\x0f", "Monkey's Audio"), LABELLED("TTA1\1", "TTA"),
                   LABELLED("#!AMR\n", "AMR"), LABELLED("#!AMR-WB\n", "AMR"),
                   LABELLED("DSD \x1c\0", "DSD"), LABELLED("FRM8\0", "DSD")),
        .open = undecoded_open},

    [FORMAT_PNG] = {"png", "png", FAMILY_PICTURE},
    [FORMAT_SVG] = {"svg", "svg", FAMILY_PICTURE},
    [FORMAT_PDF] = {"pdf", "pdf", FAMILY_PICTURE},
    [FORMAT_TERMINAL] = {"terminal", "", FAMILY_PICTURE},
};
/* clang-format on */
