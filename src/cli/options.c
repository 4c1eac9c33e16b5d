#include "cli/options.h"

enum { MOST_PIXELS = 32767, MOST_THREADS = 1024, MOST_MELS = 1 << 20, MOST_DPI = 2400 };
enum { MOST_FRACTION = 96, MOST_HARMONICS = 10000 };

#define ROW(long_name, value_name, text, how, member)                                              \
    .name = (long_name), .placeholder = (value_name), .help = (text), .kind = (how),               \
    .field = offsetof(settings, member)
#define FLAG(name, member, help) ROW(name, NULL, help, VALUE_NONE, member)
#define VALUE(name, placeholder, kind, member, help) ROW(name, placeholder, help, kind, member)
#define POSITIVE(...) VALUE(__VA_ARGS__), .sign = SIGN_POSITIVE
#define NOT_NEGATIVE(...) VALUE(__VA_ARGS__), .sign = SIGN_NOT_NEGATIVE
#define CHOICE(name, member, help, list)                                                           \
    ROW(name, NULL, help, VALUE_CHOICE, member), .choices = (list)

/* clang-format off */
static const choice norms[] = {
    {"backward", FFTK_NORM_BACKWARD}, {"ortho", FFTK_NORM_ORTHO}, {"forward", FFTK_NORM_FORWARD},
    {0}};
static const choice cosine_types[] = {{"1", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {0}};
static const choice modes[] = {
    {"full", CONVOLVE_FULL}, {"same", CONVOLVE_SAME}, {"valid", CONVOLVE_VALID}, {0}};
static const choice pads[] = {
    {"zero", PAD_ZERO}, {"reflect", PAD_REFLECT}, {"none", PAD_NONE}, {0}};
static const choice mel_norms[] = {{"slaney", MEL_EQUAL_AREA}, {"none", MEL_EQUAL_HEIGHT}, {0}};
static const choice presets[] = {
    {"torchaudio", PRESET_TORCHAUDIO}, {"whisper", PRESET_WHISPER}, {"kaldi", PRESET_KALDI}, {0}};
static const choice scales[] = {
    {"amplitude", SPECTRUM_AMPLITUDE}, {"power", SPECTRUM_POWER}, {"density", SPECTRUM_DENSITY},
    {"gain", SPECTRUM_GAIN}, {0}};
static const choice averages[] = {{"mean", AVERAGE_MEAN}, {"max", AVERAGE_MAX}, {0}};
static const choice detrends[] = {
    {"none", DETREND_NONE}, {"mean", DETREND_MEAN}, {"linear", DETREND_LINEAR}, {0}};

static const choice freq_scales[] = {
    {"linear", AXIS_LINEAR}, {"log", AXIS_LOG}, {"mel", AXIS_MEL}, {0}};
static const choice level_scales[] = {{"linear", AXIS_LINEAR}, {"log", AXIS_LOG}, {0}};
static const choice origins[] = {{"top", ORIGIN_TOP}, {"bottom", ORIGIN_BOTTOM}, {0}};
static const choice colormaps[] = {
    {"magma", COLORMAP_MAGMA}, {"viridis", COLORMAP_VIRIDIS}, {"inferno", COLORMAP_INFERNO},
    {"gray", COLORMAP_GRAY}, {"magma_r", COLORMAP_MAGMA_R}, {"viridis_r", COLORMAP_VIRIDIS_R},
    {"inferno_r", COLORMAP_INFERNO_R}, {"gray_r", COLORMAP_GRAY_R}, {0}};

static const choice time_units[] = {
    {"ns", TIME_NS}, {"us", TIME_US}, {"ms", TIME_MS}, {"s", TIME_S}, {"min", TIME_MIN},
    {"h", TIME_H}, {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const choice periods[] = {
    {"s", TIME_S}, {"min", TIME_MIN}, {"h", TIME_H}, {"day", TIME_DAY}, {"year", TIME_YEAR}, {0}};
static const choice weightings[] = {{"A", WEIGHTING_A}, {"C", WEIGHTING_C}, {0}};
static const choice gap_rules[] = {{"fill", GAPS_FILL}, {"keep", GAPS_KEEP}, {0}};
static const choice orders[] = {{"C", ORDER_C}, {"F", ORDER_F}, {0}};
static const choice parts[] = {
    {"real", PART_REAL}, {"imag", PART_IMAG}, {"abs", PART_ABS}, {"power", PART_POWER},
    {"db", PART_DB}, {"phase", PART_PHASE}, {"conj", PART_CONJ}, {0}};
static const choice precisions[] = {{"single", FFTK_SINGLE}, {"double", FFTK_DOUBLE}, {0}};

static const char windows[] = "hann hamming blackman blackmanharris flattop rect kaiser";
static const char input_formats[] =
    "npy npz safetensors cfl png tiff jpeg raw text csv wav flac aiff ogg mp3 cu8 ci8 ci16 cf32 cf64";
static const char output_formats[] = "npy raw text csv wav flac aiff cfl sigmf tiff png svg pdf terminal";
static const char types[] =
    "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64 "
    "complex32 complex64 complex128 pcmu8 pcm16 pcm24 pcm32 cu8 ci8 ci16 ci32 cf32 cf64";

const option_row option_table[OPTION_COUNT] = {
    [OPTION_TYPE] = {CHOICE("type", cosine_type,
        "which cosine or sine transform (default 2)", cosine_types)},
    [OPTION_AXES] = {VALUE("axes", "LIST", VALUE_AXES, axes,
        "the axes to work along; negative ones count from the end"),
        .letters = "a", .alias = "axis"},
    [OPTION_NDIM] = {POSITIVE("ndim", "K", VALUE_COUNT, ndim,
        "work along the last K axes"), .most = MAX_RANK},
    [OPTION_SIZES] = {POSITIVE("size", "LIST", VALUE_LENGTHS, sizes,
        "cut or zero-pad each axis to this length; -1 is its default"), .letters = "ns"},
    [OPTION_SIZE] = {POSITIVE("size", "N", VALUE_SPAN, size_span,
        "the length of the FFT, in samples or as a time such as 25ms"), .letters = "ns"},
    [OPTION_SIZE_OR_ALL] = {POSITIVE("size", "N|all", VALUE_SPAN_OR_ALL, size_span,
        "the length of the FFT, in samples or as a time such as 2s; all is the whole signal"), .letters = "ns"},
    [OPTION_NORM] = {CHOICE("norm", norm,
        "which direction is scaled (default backward)", norms)},
    [OPTION_SHIFT] = {FLAG("shift", shift,
        "the spectrum has frequency zero at its centre")},
    [OPTION_CENTERED] = {FLAG("centered", centered,
        "input and output both have their origin at the centre")},
    [OPTION_GRAD] = {VALUE("grad", "DY", VALUE_PATH, grad,
        "write the input's gradient, given the output's gradient DY")},
    [OPTION_TRANSPOSE] = {FLAG("transpose", transpose, "transpose W")},
    [OPTION_CONJ] = {FLAG("conj", conj, "conjugate W")},
    [OPTION_MODE] = {CHOICE("mode", mode, "how much of the result to keep (default full)", modes)},
    [OPTION_L2] = {NOT_NEGATIVE("l2", "TOL", VALUE_NUMBER, l2,
        "test only the relative L2 error, and allow this much")},
    [OPTION_RTOL] = {NOT_NEGATIVE("rtol", "R", VALUE_NUMBER, rtol,
        "the relative error allowed in each element")},
    [OPTION_ATOL] = {NOT_NEGATIVE("atol", "A", VALUE_NUMBER, atol,
        "the absolute error allowed in each element")},
    [OPTION_ULPS] = {NOT_NEGATIVE("ulps", "N", VALUE_NUMBER, ulps,
        "the error allowed in each element, in steps of the coarser type")},
    [OPTION_HOP] = {POSITIVE("hop", "N", VALUE_SPAN, hop_span,
        "from one frame to the next, in samples or as a time such as 10ms")},
    [OPTION_WINDOW] = {VALUE("window", "NAME", VALUE_PATH, window,
        "hann, hamming, blackman, blackmanharris, flattop, rect, kaiser:BETA or FILE.npy"),
        .hints = windows},
    [OPTION_WIN_LENGTH] = {POSITIVE("win-length", "N", VALUE_SPAN, win_span,
        "the window's length, centred in the size (default: the size)")},
    [OPTION_PAD] = {CHOICE("pad", pad,
        "the padding that centres the frames (default zero)", pads)},
    [OPTION_LENGTH] = {POSITIVE("length", "N", VALUE_SPAN, length_span,
        "the result's length, in samples or as a time such as 2.5s")},
    [OPTION_TWO_SIDED] = {FLAG("two-sided", two_sided, "the bins are those of a complex signal")},
    [OPTION_MELS] = {POSITIVE("mels", "N", VALUE_COUNT, mels,
        "the number of mel bands (default 128)"), .most = MOST_MELS},
    [OPTION_HTK] = {FLAG("htk", htk, "use HTK's mel scale in place of Slaney's")},
    [OPTION_MEL_NORM] = {CHOICE("mel-norm", mel_norm,
        "slaney, the default, gives each filter the same area", mel_norms)},
    [OPTION_PRESET] = {CHOICE("preset", preset,
        "make that program's features; other options override its settings", presets)},
    [OPTION_CHUNK] = {POSITIVE("chunk", "TIME", VALUE_TIME, chunk,
        "cut the signal into pieces of this length, and pad the last with zeros")},
    [OPTION_COEFFS] = {POSITIVE("coeffs", "N", VALUE_COUNT, coeffs,
        "the number of coefficients (default 20)"), .most = MOST_MELS},
    [OPTION_SCALE] = {CHOICE("scale", scale, "what a bin measures (default amplitude)", scales)},
    [OPTION_DB] = {FLAG("db", db, "write decibels")},
    [OPTION_AVERAGE] = {CHOICE("average", average,
        "how frames are combined (default mean)", averages)},
    [OPTION_DETREND] = {CHOICE("detrend", detrend,
        "what to subtract from each frame (default none)", detrends)},
    [OPTION_PEAK_COUNT] = {POSITIVE("count", "K", VALUE_COUNT, peak_count,
        "the number of peaks (default 10)"), .letters = "k"},
    [OPTION_SMOOTH] = {POSITIVE("smooth", "1/N", VALUE_FRACTION, smooth,
        "average over that part of an octave about each frequency"), .most = MOST_FRACTION},
    [OPTION_EACH] = {FLAG("each", each, "list the peaks of each signal apart")},
    [OPTION_PERIOD] = {CHOICE("period", period, "add the period, in this unit", periods)},

    [OPTION_OUT_RATE] = {POSITIVE("out-rate", "HZ", VALUE_FREQUENCY, out_rate,
        "the sample rate of the result, such as 16k")},
    [OPTION_FREQ] = {VALUE("freq", "HZ", VALUE_FREQUENCY, freq,
        "the frequency, such as 440 or 100.3M")},
    [OPTION_LOWPASS] = {POSITIVE("lowpass", "HZ", VALUE_FREQUENCY, lowpass,
        "keep what lies below this frequency")},
    [OPTION_HIGHPASS] = {POSITIVE("highpass", "HZ", VALUE_FREQUENCY, highpass,
        "keep what lies above this frequency")},
    [OPTION_BAND] = {VALUE("band", "LO,HI", VALUE_BAND, band,
        "keep what lies between these frequencies; may be repeated")},
    [OPTION_STOP] = {VALUE("stop", "LO,HI", VALUE_BAND, stop,
        "remove what lies between these frequencies; may be repeated")},
    [OPTION_NOTCH] = {POSITIVE("notch", "HZ", VALUE_FREQUENCIES, notch,
        "remove a tone, such as mains hum; may be repeated")},
    [OPTION_HARMONICS] = {POSITIVE("harmonics", "K", VALUE_COUNT, harmonics,
        "remove the first K multiples of each --notch (default 1)"), .most = MOST_HARMONICS},
    [OPTION_TRANSITION] = {POSITIVE("transition", "HZ", VALUE_FREQUENCY, transition,
        "the width of the slope about each edge (default: a tenth of the lowest edge)")},
    [OPTION_MADE_DURATION] = {POSITIVE("duration", "TIME", VALUE_TIME, duration,
        "the signal's length, such as 5, 200ms or 10min")},
    [OPTION_MADE_RATE] = {POSITIVE("rate", "HZ", VALUE_FREQUENCY, rate,
        "its sample rate (default 48k)"), .letters = "r"},
    [OPTION_MADE_SHAPE] = {NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, shape,
        "make a tensor of this shape, in place of --duration")},
    [OPTION_AMPLITUDE] = {NOT_NEGATIVE("amplitude", "A", VALUE_NUMBER, amplitude,
        "the peak, or the RMS of noise (default 0.1)")},
    [OPTION_SEED] = {NOT_NEGATIVE("seed", "N", VALUE_COUNT, seed,
        "which noise to make (default 0)")},

    [OPTION_FLOOR] = {POSITIVE("floor", "DB", VALUE_NUMBER, floor,
        "damp what lies this far under the stimulus's strongest bin (default 60)")},
    [OPTION_COUNTED_HARMONICS] = {POSITIVE("harmonics", "K", VALUE_COUNT, harmonics,
        "the highest harmonic that counts as distortion (default 10)"), .most = MOST_HARMONICS},
    [OPTION_MEASURED_BAND] = {VALUE("band", "LO,HI", VALUE_BAND, band,
        "measure this band in place of the standard ones; may be repeated")},
    [OPTION_FRACTION] = {POSITIVE("fraction", "N", VALUE_FRACTION, fraction,
        "bands of 1/N octave (default 3)"), .most = MOST_FRACTION},
    [OPTION_WEIGHTING] = {CHOICE("weighting", weighting,
        "weigh the frequencies as a sound level meter does", weightings)},
    [OPTION_PHAT] = {FLAG("phat", phat, "give all frequencies the same weight, as echoes call for")},
    [OPTION_MAX_LAG] = {NOT_NEGATIVE("max-lag", "TIME", VALUE_TIME, max_lag,
        "look no further than this, either way")},

    [OPTION_FMIN] = {VALUE("fmin", "HZ", VALUE_FREQUENCY, fmin, "the lowest frequency")},
    [OPTION_FMAX] = {VALUE("fmax", "HZ", VALUE_FREQUENCY, fmax, "the highest frequency")},
    [OPTION_CENTER_FREQ] = {VALUE("center-freq", "HZ", VALUE_FREQUENCY, center_freq,
        "the frequency that complex input was tuned to")},
    [OPTION_JSON] = {FLAG("json", json, "write JSON")},
    [OPTION_WIDTH] = {POSITIVE("width", "PIXELS", VALUE_COUNT, width,
        "of one panel, without its margins (default 1200)"), .most = MOST_PIXELS},
    [OPTION_HEIGHT] = {POSITIVE("height", "PIXELS", VALUE_COUNT, height,
        "of one panel, without its margins (default 512)"), .most = MOST_PIXELS},
    [OPTION_FREQ_SCALE] = {CHOICE("freq-scale", freq_scale,
        "the frequency axis (default linear)", freq_scales)},
    [OPTION_MAX] = {VALUE("max", "VALUE", VALUE_NUMBER, max,
        "the top of the scale (default: the greatest value)")},
    [OPTION_RANGE] = {POSITIVE("range", "SPAN", VALUE_NUMBER, range,
        "how far the scale reaches below its top; in dB with --level-scale log (default: as far "
        "as the values)")},
    [OPTION_MAX_DB] = {VALUE("max", "DB", VALUE_NUMBER, max,
        "the level at the top of the scale (default 0)")},
    [OPTION_RANGE_DB] = {POSITIVE("range", "DB", VALUE_NUMBER, range,
        "how far the scale reaches below that (default 120)")},
    [OPTION_COLORMAP] = {CHOICE("colormap", colormap,
        "the colours; _r reverses them (default magma)", colormaps)},
    [OPTION_TITLE] = {VALUE("title", "TEXT", VALUE_TEXT, title, "the picture's title")},
    [OPTION_BARE] = {FLAG("bare", bare, "draw the panels alone, without axes or text")},
    [OPTION_LINES] = {FLAG("lines", lines, "draw a line for each signal, not a heat map")},
    [OPTION_LABELS] = {VALUE("labels", "LIST", VALUE_TEXT, labels,
        "the names of the curves or panels, set apart by commas")},
    [OPTION_UNIT] = {VALUE("unit", "UNIT", VALUE_TEXT, unit,
        "the unit of the samples, such as V, for the axes")},
    [OPTION_LEVEL_SCALE] = {CHOICE("level-scale", level_scale,
        "the axis of the values (default linear)", level_scales)},
    [OPTION_SQUARE] = {FLAG("square", square, "give a heat map square pixels")},
    [OPTION_ORIGIN] = {CHOICE("origin", origin,
        "where a heat map has its first row (default top)", origins)},
    [OPTION_DPI] = {POSITIVE("dpi", "N", VALUE_COUNT, dpi,
        "the resolution of the panels in SVG and PDF (default 96)"), .most = MOST_DPI},
    [OPTION_LIVE] = {FLAG("live", live, "draw a waterfall on the terminal, as the samples arrive")},

    [OPTION_FROM] = {VALUE("from", "FORMAT", VALUE_TEXT, from,
        "the first input's format: npy, raw, text, csv, wav, cu8, ..."), .hints = input_formats},
    [OPTION_MEMBER] = {VALUE("member", "NAME", VALUE_TEXT, member,
        "which array of an .npz or .safetensors file")},
    [OPTION_IN_DTYPE] = {VALUE("in-dtype", "TYPE", VALUE_TYPE, in_dtype,
        "the first input is raw, of this type"), .hints = types},
    [OPTION_SHAPE] = {NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, shape,
        "the shape of raw input; one -1 is worked out")},
    [OPTION_OFFSET] = {NOT_NEGATIVE("offset", "BYTES", VALUE_BYTES, offset,
        "skip this much of raw input")},
    [OPTION_IN_ORDER] = {CHOICE("in-order", in_order,
        "the storage order of raw input (default C)", orders)},
    [OPTION_INTERLEAVED] = {POSITIVE("interleaved", "C", VALUE_COUNT, interleaved,
        "raw input holds C interleaved channels")},
    [OPTION_IN_PAIRS] = {VALUE("in-pairs", "1|2", VALUE_OPERANDS, in_pairs,
        "complex input, or just that operand, comes as real pairs")},
    [OPTION_CHANNEL] = {VALUE("channel", "LIST", VALUE_TEXT, channel,
        "pick signals, by number from 1 or by column name"), .alias = "column"},
    [OPTION_MONO] = {FLAG("mono", mono, "average the channels")},
    [OPTION_START] = {NOT_NEGATIVE("start", "TIME", VALUE_TIME, start,
        "begin at this time, such as 2.5, 40ms, 3min or 1:30")},
    [OPTION_DURATION] = {POSITIVE("duration", "TIME", VALUE_TIME, duration,
        "read for this long")},
    [OPTION_RATE] = {POSITIVE("rate", "HZ", VALUE_FREQUENCY, rate,
        "the sample rate, such as 44.1k; it never resamples"), .letters = "r"},
    [OPTION_RESAMPLE] = {POSITIVE("resample", "HZ", VALUE_FREQUENCY, resample,
        "first bring the input to this sample rate")},
    [OPTION_LIKE] = {VALUE("like", "FILE", VALUE_PATH, like,
        "take the rate, the audio encoding and the length from FILE")},
    [OPTION_SEPARATOR] = {VALUE("separator", "CHAR", VALUE_TEXT, separator,
        "what splits the fields of text")},
    [OPTION_DECIMAL_COMMA] = {FLAG("decimal-comma", decimal_comma, "in text, 1,5 means 1.5")},
    [OPTION_TIME_COLUMN] = {VALUE("time-column", "NAME|N|none", VALUE_TEXT, time_column,
        "the column of text that gives the rate")},
    [OPTION_TIME_UNIT] = {CHOICE("time-unit", time_unit,
        "the unit of that column's numbers", time_units)},
    [OPTION_TIME_FORMAT] = {VALUE("time-format", "PATTERN", VALUE_TEXT, time_format,
        "how its stamps are written, such as '%d/%m/%Y %H:%M'")},
    [OPTION_GAPS] = {CHOICE("gaps", gaps,
        "whether to interpolate the rows and cells that a table lacks", gap_rules)},
    [OPTION_SKIP_BAD_LINES] = {FLAG("skip-bad-lines", skip_bad_lines,
        "drop and count the lines of text that cannot be read")},
    [OPTION_ROWS] = {FLAG("rows", rows, "in text, each line is a signal, in and out")},

    [OPTION_OUTPUT] = {VALUE("output", "FILE", VALUE_PATH, output,
        "where to write; the extension picks the format"), .letters = "o"},
    [OPTION_OUT_DIR] = {VALUE("out-dir", "DIR", VALUE_PATH, out_dir,
        "run on many inputs, writing DIR/STEM.EXT for each")},
    [OPTION_TO] = {VALUE("to", "FORMAT", VALUE_TEXT, to,
        "the output's format, whatever its extension"), .hints = output_formats},
    [OPTION_DTYPE] = {VALUE("dtype", "TYPE", VALUE_TYPE, dtype,
        "the output's type, such as float32, complex64 or pcm16"), .hints = types},
    [OPTION_ORDER] = {CHOICE("order", order, "the output's storage order", orders)},
    [OPTION_PART] = {CHOICE("part", part, "write only this of each value", parts)},
    [OPTION_OUT_PAIRS] = {FLAG("out-pairs", out_pairs, "write complex values as real pairs")},
    [OPTION_PAIRS] = {FLAG("pairs", pairs, "both --in-pairs and --out-pairs")},

    [OPTION_PRECISION] = {CHOICE("precision", precision,
        "the working precision (default: by the input's type)", precisions)},
    [OPTION_THREADS] = {POSITIVE("threads", "N", VALUE_COUNT, threads,
        "default: the CPUs this process may use"), .most = MOST_THREADS, .letters = "j"},
    [OPTION_MEMORY] = {POSITIVE("memory", "SIZE", VALUE_BYTES, memory,
        "the budget, such as 512M; larger jobs go through TMPDIR")},
    [OPTION_QUIET] = {FLAG("quiet", quiet, "no warnings and no progress"), .letters = "q"},
    [OPTION_HELP] = {FLAG("help", help, "show this help"), .letters = "h"},
    [OPTION_VERSION] = {FLAG("version", version, "show the version and the instruction set")},
};
/* clang-format on */
