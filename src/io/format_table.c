#include "io/format_table.h"

#include "io/arrays/npy.h"

/* Each is long enough that no table's header starts with it. */
#define LABELLED(text, label)                                                                      \
    { text, sizeof(text) - 1, label }
#define BYTES(text) LABELLED(text, NULL)
#define SIGNATURES(...) .signatures = ((const signature[]){__VA_ARGS__, {NULL, 0, NULL}})
#define REFUSED(extensions, text, ...)                                                             \
    { "", extensions, FAMILY_NONE, SIGNATURES(__VA_ARGS__), .refusal = (text) }
#define PACKED(name, command, ...)                                                                 \
    REFUSED("",                                                                                    \
            "it is compressed with " name "; unpack it, as with '" command " FILE | fftk ...'",    \
            __VA_ARGS__)

/* clang-format off */
const format_row format_table[FORMAT_COUNT] = {
    [FORMAT_UNSPECIFIED] = {"", "", .family = FAMILY_NONE},
    [FORMAT_NPY] = {"npy", "npy", FAMILY_ARRAY, SIGNATURES(BYTES(NPY_MAGIC)),
        .has_shape = true, .open = npy_open, .plan = npy_plan, .create = npy_writer_open},
    [FORMAT_RAW] = {"raw", "raw bin dat iq", FAMILY_ARRAY, .trusts_extension = true,
        .open = raw_open, .plan = raw_plan, .create = raw_writer_open},
    [FORMAT_SIGMF] = {"sigmf", "sigmf-data sigmf-meta sigmf", FAMILY_PAIR,
        .trusts_extension = true, .opens_its_files = true,
        .open = sigmf_open, .plan = sigmf_plan, .create = raw_writer_open,
        .describe = sigmf_describe},
    [FORMAT_SAFETENSORS] = {"safetensors", "safetensors", FAMILY_ARRAY,
        SIGNATURES(BYTES("????\0\0\0\0{")),
        .has_shape = true, .has_members = true, .open = safetensors_open},
    [FORMAT_NPZ] = {"npz", "npz", FAMILY_ARRAY, SIGNATURES(BYTES("PK\3\4"), BYTES("PK\5\6")),
        .has_shape = true, .has_members = true, .open = npz_open},
    [FORMAT_CFL] = {"cfl", "cfl hdr", FAMILY_PAIR,
        .trusts_extension = true, .opens_its_files = true, .has_shape = true,
        .open = cfl_open, .plan = cfl_plan, .create = raw_writer_open, .describe = cfl_describe},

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

    [FORMAT_PNG] = {"png", "png", FAMILY_PICTURE | FAMILY_IMAGE, SIGNATURES(BYTES("\x89PNG")),
        .has_shape = true, .open = png_open, .plan = png_plan, .create = png_writer_open},
    [FORMAT_TIFF] = {"tiff", "tif tiff", FAMILY_IMAGE,
        SIGNATURES(BYTES("II*\0"), BYTES("MM\0*"), BYTES("II+\0"), BYTES("MM\0+")),
        .has_shape = true, .open = tiff_open, .plan = tiff_plan, .create = tiff_writer_open},
    [FORMAT_JPEG] = {"jpeg", "jpg jpeg", FAMILY_IMAGE, SIGNATURES(BYTES("\xff\xd8\xff")),
        .has_shape = true, .open = jpeg_open},
    [FORMAT_SVG] = {"svg", "svg", .family = FAMILY_PICTURE},
    [FORMAT_PDF] = {"pdf", "pdf", .family = FAMILY_PICTURE},
    [FORMAT_TERMINAL] = {"terminal", "", .family = FAMILY_PICTURE},

    [FORMAT_HDF5] = REFUSED("h5 hdf5 nc",
        "HDF5 and NetCDF cannot be read; in Python, numpy.save('x.npy', h5py.File(FILE)[NAME]) "
        "converts an array, or scipy.io.netcdf_file for NetCDF-3",
        BYTES("\x89HDF\r\n\x1a\n")),
    [FORMAT_MATLAB] = REFUSED("mat",
        "a MATLAB file cannot be read; in Python, "
        "numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME]) converts an array, or h5py for -v7.3",
        BYTES("MATLAB 5.0 M"), BYTES("MATLAB 7.3 M")),
    [FORMAT_PARQUET] = REFUSED("", "Parquet cannot be read; in Python, "
        "pandas.read_parquet(FILE).to_csv('x.csv', index=False) converts it",
        BYTES("PAR1\x15"), BYTES("PAR1\0")),
    [FORMAT_EXCEL] = REFUSED("", "an Excel workbook or other office file cannot be read; save "
        "the sheet as CSV, as with 'soffice --convert-to csv FILE'",
        BYTES("\xd0\xcf\x11\xe0\xa1\xb1")),
    [FORMAT_PICKLE] = REFUSED("pkl pickle pt pth",
        "it is pickled, as by torch.save, and reading that would run its "
        "code; save the tensor with numpy.save or safetensors",
        BYTES("\x80\2\x8a\x0a"), BYTES("\x80\2cnumpy"), BYTES("\x80\3cnumpy"), BYTES("\x80\4\x95"),
        BYTES("\x80\5\x95")),
    [FORMAT_OTHER_IMAGE] = REFUSED("pbm pgm ppm pnm psd",
        "a GIF, BMP, WebP, HEIC, AVIF, JPEG 2000, PNM or Photoshop image cannot be read; convert "
        "it, as with 'convert FILE png:- | fftk ...'",
        BYTES("GIF87a"), BYTES("GIF89a"), BYTES("BM????\0\0\0\0"), BYTES("RIFF????WEBP"),
        BYTES("\0\0\0?ftyphei"), BYTES("\0\0\0?ftypmif1"), BYTES("\0\0\0?ftypavif"),
        BYTES("\0\0\0\14jP  \r\n")),
    [FORMAT_GZIP] = PACKED("gzip", "gzip -dc", BYTES("\x1f\x8b\x08")),
    [FORMAT_BZIP2] = PACKED("bzip2", "bzip2 -dc", BYTES("BZh?1AY&SY")),
    [FORMAT_XZ] = PACKED("xz", "xz -dc", BYTES("\3757zXZ\0")),
    [FORMAT_ZSTD] = PACKED("Zstandard", "zstd -dc", BYTES("\x28\xb5\x2f\xfd")),
    [FORMAT_LZ4] = PACKED("LZ4", "lz4 -dc", BYTES("\x04\x22\x4d\x18")),
    [FORMAT_7Z] = PACKED("7-Zip", "7z x -so", BYTES("7z\xbc\xaf\x27\x1c")),
};
/* clang-format on */
