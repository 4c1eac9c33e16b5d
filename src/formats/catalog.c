#include "formats/catalog.h"

#include "formats/arrays/npy.h"
#include "formats/format_options.h"

#define REFUSED(extensions, text, ...)                                                             \
    { "", extensions, FAMILY_NONE, SIGNATURES(__VA_ARGS__), .refusal = (text) }
#define PACKED(name, command, ...)                                                                 \
    REFUSED("",                                                                                    \
            "it is compressed with " name "; unpack it, as with '" command " FILE | fftk ...'",    \
            __VA_ARGS__)

/* clang-format off */
const file_format npy_format = {"npy", "npy", FAMILY_ARRAY, .is_shared = true, .waits_for_length = npy_waits_for_length, SIGNATURES(BYTES(NPY_MAGIC)),
        .has_shape = true, .open = npy_open, .plan = npy_plan, .create = npy_writer_open};
const file_format raw_format = {"raw", "raw bin dat iq", FAMILY_ARRAY, .is_shared = true, .holds_every_type = true, .reading = {&raw_option_set, NULL}, .trusts_extension = true,
        .open = raw_open, .plan = raw_plan, .create = raw_writer_open};
const file_format sigmf_format = {"sigmf", "sigmf-data sigmf-meta sigmf", FAMILY_PAIR, .has_time_last = true,
        .trusts_extension = true, .opens_its_files = true,
        .open = sigmf_open, .plan = sigmf_plan, .create = raw_writer_open,
        .describe = sigmf_describe};
const file_format safetensors_format = {"safetensors", "safetensors", FAMILY_ARRAY,
        SIGNATURES(BYTES("????\0\0\0\0{")),
        .has_shape = true, .has_members = true, .open = safetensors_open};
const file_format npz_format = {"npz", "npz", FAMILY_ARRAY, .reading = {&member_option_set, NULL}, SIGNATURES(BYTES("PK\3\4"), BYTES("PK\5\6")),
        .has_shape = true, .has_members = true, .open = npz_open};
const file_format cfl_format = {"cfl", "cfl hdr", FAMILY_PAIR, .may_replace_description = cfl_check_older_header,
        .trusts_extension = true, .opens_its_files = true, .has_shape = true,
        .open = cfl_open, .plan = cfl_plan, .create = raw_writer_open, .describe = cfl_describe};

const file_format wav_format = {"wav", "wav wave rf64", FAMILY_AUDIO, .has_time_last = true,
        SIGNATURES(BYTES("RIFF????WAVE"), BYTES("RIFX????WAVE"), BYTES("RF64????WAVE"),
                   BYTES("BW64????WAVE")),
        .open = audio_open, .plan = wav_plan, .create = wav_writer_open};
const file_format flac_format = {"flac", "flac", FAMILY_AUDIO, .has_time_last = true, SIGNATURES(BYTES("fLaC")),
        .open = audio_open, .plan = flac_plan, .create = flac_writer_open};
const file_format aiff_format = {"aiff", "aiff aif aifc", FAMILY_AUDIO, .has_time_last = true, SIGNATURES(BYTES("FORM????AIF")),
        .open = audio_open, .plan = aiff_plan, .create = aiff_writer_open};
const file_format other_audio_format = {"audio", "ogg oga opus mp3 mp2 au snd caf w64 voc sph htk audio",
        FAMILY_AUDIO,
        SIGNATURES(BYTES("riff\x2e\x91"), BYTES("FORM????8SVX"), BYTES("FORM????16SV"),
                   BYTES("OggS\0"), BYTES(".snd\0"), BYTES("dns.??\0"), BYTES("caff\0"),
                   BYTES("ID3\2"), BYTES("ID3\3"), BYTES("ID3\4"), BYTES("NIST_1A\n"),
                   BYTES("Creative Voi"), BYTES("\x64\xa3?\0"), BYTES("\0?\xa3\x64"),
                   BYTES(" paf\0"), BYTES("fap \0"), BYTES("PVF1\n"), BYTES("2BIT"),
                   BYTES("Extended Ins"), BYTES("ALawSound"), BYTES("\xf0\x7e?\1")),
        .open = audio_open};
const file_format undecoded_format = {"",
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
        .open = undecoded_open};

const file_format png_format = {"png", "png", FAMILY_PICTURE | FAMILY_IMAGE, .has_levels = true, SIGNATURES(BYTES("\x89PNG")),
        .has_shape = true, .open = png_open, .plan = png_plan, .create = png_writer_open};
const file_format tiff_format = {"tiff", "tif tiff", FAMILY_IMAGE,
        SIGNATURES(BYTES("II*\0"), BYTES("MM\0*"), BYTES("II+\0"), BYTES("MM\0+")),
        .has_shape = true, .open = tiff_open, .plan = tiff_plan, .create = tiff_writer_open};
const file_format jpeg_format = {"jpeg", "jpg jpeg", FAMILY_IMAGE, SIGNATURES(BYTES("\xff\xd8\xff")),
        .has_shape = true, .open = jpeg_open};
const file_format svg_format = {"svg", "svg", .family = FAMILY_PICTURE, .is_readable = true, .medium = MEDIUM_SVG};
const file_format pdf_format = {"pdf", "pdf", .family = FAMILY_PICTURE, .medium = MEDIUM_PDF};
const file_format terminal_format = {"terminal", "", .family = FAMILY_PICTURE, .is_readable = true, .medium = MEDIUM_TERMINAL};

const file_format hdf5_format = REFUSED("h5 hdf5 nc",
        "HDF5 and NetCDF cannot be read; in Python, numpy.save('x.npy', h5py.File(FILE)[NAME]) "
        "converts an array, or scipy.io.netcdf_file for NetCDF-3",
        BYTES("\x89HDF\r\n\x1a\n"));
const file_format matlab_format = REFUSED("mat",
        "a MATLAB file cannot be read; in Python, "
        "numpy.save('x.npy', scipy.io.loadmat(FILE)[NAME]) converts an array, or h5py for -v7.3",
        BYTES("MATLAB 5.0 M"), BYTES("MATLAB 7.3 M"));
const file_format parquet_format = REFUSED("", "Parquet cannot be read; in Python, "
        "pandas.read_parquet(FILE).to_csv('x.csv', index=False) converts it",
        BYTES("PAR1\x15"), BYTES("PAR1\0"));
const file_format excel_format = REFUSED("", "an Excel workbook or other office file cannot be read; save "
        "the sheet as CSV, as with 'soffice --convert-to csv FILE'",
        BYTES("\xd0\xcf\x11\xe0\xa1\xb1"));
const file_format pickle_format = REFUSED("pkl pickle pt pth",
        "it is pickled, as by torch.save, and reading that would run its "
        "code; save the tensor with numpy.save or safetensors",
        BYTES("\x80\2\x8a\x0a"), BYTES("\x80\2cnumpy"), BYTES("\x80\3cnumpy"), BYTES("\x80\4\x95"),
        BYTES("\x80\5\x95"));
const file_format other_image_format = REFUSED("pbm pgm ppm pnm psd",
        "a GIF, BMP, WebP, HEIC, AVIF, JPEG 2000, PNM or Photoshop image cannot be read; convert "
        "it, as with 'convert FILE png:- | fftk ...'",
        BYTES("GIF87a"), BYTES("GIF89a"), BYTES("BM????\0\0\0\0"), BYTES("RIFF????WEBP"),
        BYTES("\0\0\0?ftyphei"), BYTES("\0\0\0?ftypmif1"), BYTES("\0\0\0?ftypavif"),
        BYTES("\0\0\0\14jP  \r\n"));
const file_format gzip_format = PACKED("gzip", "gzip -dc", BYTES("\x1f\x8b\x08"));
const file_format bzip2_format = PACKED("bzip2", "bzip2 -dc", BYTES("BZh?1AY&SY"));
const file_format xz_format = PACKED("xz", "xz -dc", BYTES("\3757zXZ\0"));
const file_format zstd_format = PACKED("Zstandard", "zstd -dc", BYTES("\x28\xb5\x2f\xfd"));
const file_format lz4_format = PACKED("LZ4", "lz4 -dc", BYTES("\x04\x22\x4d\x18"));
const file_format seven_zip_format = PACKED("7-Zip", "7z x -so", BYTES("7z\xbc\xaf\x27\x1c"));
/* clang-format on */

#define LIST_FORMAT(name) &name##_format,
const file_format *const all_formats[] = {FORMATS(LIST_FORMAT) NULL};

const char type_hints[] =
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 "
    "complex32 complex64 complex128 pcmu8 pcm16 pcm24 pcm32 cu8 ci8 ci16 ci32 cf32 cf64";
