#include "ops/old/options.h"

enum { MOST_PIXELS = 32767, MOST_THREADS = 1024, MOST_MELS = 1 << 20, MOST_DPI = 2400 };
enum { MOST_FRACTION = 96, MOST_HARMONICS = 10000 };

#define ROW(long_name, value_name, text, how, member)                                              \
    .name = (long_name), .placeholder = (value_name), .help = (text), .kind = (how),               \
    .field = offsetof(settings, member)
#define OLD_FLAG(name, member, help) ROW(name, NULL, help, VALUE_NONE, member)
#define OLD_VALUE(name, placeholder, kind, member, help) ROW(name, placeholder, help, kind, member)
#define OLD_POSITIVE(...) OLD_VALUE(__VA_ARGS__), .sign = SIGN_POSITIVE
#define OLD_NOT_NEGATIVE(...) OLD_VALUE(__VA_ARGS__), .sign = SIGN_NOT_NEGATIVE
#define OLD_CHOICE(name, member, help, list)                                                       \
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
    [OPTION_TYPE] = {OLD_CHOICE("type", cosine_type,
        "which cosine or sine transform (default 2)", cosine_types)},
    [OPTION_AXES] = {OLD_VALUE("axes", "LIST", VALUE_AXES, axes,
        "the axes to work along; negative ones count from the end"),
        .letters = "a", .alias = "axis"},
    [OPTION_NDIM] = {OLD_POSITIVE("ndim", "K", VALUE_COUNT, ndim,
        "work along the last K axes"), .most = MAX_RANK},
    [OPTION_SIZES] = {OLD_POSITIVE("size", "LIST", VALUE_LENGTHS, sizes,
        "cut or zero-pad each axis to this length; -1 is its default"), .letters = "ns"},
    [OPTION_SIZE] = {OLD_POSITIVE("size", "N", VALUE_SPAN, size_span,
        "the length of the FFT, in samples or as a time such as 25ms"), .letters = "ns"},
    [OPTION_SIZE_OR_ALL] = {OLD_POSITIVE("size", "N|all", VALUE_SPAN_OR_ALL, size_span,
        "the length of the FFT, in samples or as a time such as 2s; all is the whole signal"), .letters = "ns"},
    [OPTION_NORM] = {OLD_CHOICE("norm", norm,
        "which direction is scaled (default backward)", norms)},
    [OPTION_SHIFT] = {OLD_FLAG("shift", shift,
        "the spectrum has frequency zero at its centre")},
    [OPTION_CENTERED] = {OLD_FLAG("centered", centered,
        "input and output both have their origin at the centre")},
    [OPTION_GRAD] = {OLD_VALUE("grad", "DY", VALUE_INPUT, grad,
        "write the input's gradient, given the output's gradient DY")},
    [OPTION_TRANSPOSE] = {OLD_FLAG("transpose", transpose, "transpose W")},
    [OPTION_CONJ] = {OLD_FLAG("conj", conj, "conjugate W")},
    [OPTION_MODE] = {OLD_CHOICE("mode", mode, "how much of the result to keep (default full)", modes)},
    [OPTION_L2] = {OLD_NOT_NEGATIVE("l2", "TOL", VALUE_NUMBER, l2,
        "test only the relative L2 error, and allow this much")},
    [OPTION_RTOL] = {OLD_NOT_NEGATIVE("rtol", "R", VALUE_NUMBER, rtol,
        "the relative error allowed in each element")},
    [OPTION_ATOL] = {OLD_NOT_NEGATIVE("atol", "A", VALUE_NUMBER, atol,
        "the absolute error allowed in each element")},
    [OPTION_ULPS] = {OLD_NOT_NEGATIVE("ulps", "N", VALUE_NUMBER, ulps,
        "the error allowed in each element, in steps of the coarser type")},
    [OPTION_HOP] = {OLD_POSITIVE("hop", "N", VALUE_SPAN, hop_span,
        "from one frame to the next, in samples or as a time such as 10ms")},
    [OPTION_WINDOW] = {OLD_VALUE("window", "NAME", VALUE_INPUT, window,
        "hann, hamming, blackman, blackmanharris, flattop, rect, kaiser:BETA or FILE.npy"),
        .hints = windows},
    [OPTION_WIN_LENGTH] = {OLD_POSITIVE("win-length", "N", VALUE_SPAN, win_span,
        "the window's length, centred in the size (default: the size)")},
    [OPTION_PAD] = {OLD_CHOICE("pad", pad,
        "the padding that centres the frames (default zero)", pads)},
    [OPTION_LENGTH] = {OLD_POSITIVE("length", "N", VALUE_SPAN, length_span,
        "the result's length, in samples or as a time such as 2.5s")},
    [OPTION_TWO_SIDED] = {OLD_FLAG("two-sided", two_sided, "the bins are those of a complex signal")},
    [OPTION_MELS] = {OLD_POSITIVE("mels", "N", VALUE_COUNT, mels,
        "the number of mel bands (default 128)"), .most = MOST_MELS},
    [OPTION_HTK] = {OLD_FLAG("htk", htk, "use HTK's mel scale in place of Slaney's")},
    [OPTION_MEL_NORM] = {OLD_CHOICE("mel-norm", mel_norm,
        "slaney, the default, gives each filter the same area", mel_norms)},
    [OPTION_PRESET] = {OLD_CHOICE("preset", preset,
        "make that program's features; other options override its settings", presets)},
    [OPTION_CHUNK] = {OLD_POSITIVE("chunk", "TIME", VALUE_TIME, chunk,
        "cut the signal into pieces of this length, and pad the last with zeros")},
    [OPTION_COEFFS] = {OLD_POSITIVE("coeffs", "N", VALUE_COUNT, coeffs,
        "the number of coefficients (default 20)"), .most = MOST_MELS},
    [OPTION_SCALE] = {OLD_CHOICE("scale", scale, "what a bin measures (default amplitude)", scales)},
    [OPTION_DB] = {OLD_FLAG("db", db, "write decibels")},
    [OPTION_AVERAGE] = {OLD_CHOICE("average", average,
        "how frames are combined (default mean)", averages)},
    [OPTION_DETREND] = {OLD_CHOICE("detrend", detrend,
        "what to subtract from each frame (default none)", detrends)},
    [OPTION_PEAK_COUNT] = {OLD_POSITIVE("count", "K", VALUE_COUNT, peak_count,
        "the number of peaks (default 10)"), .letters = "k"},
    [OPTION_SMOOTH] = {OLD_POSITIVE("smooth", "1/N", VALUE_FRACTION, smooth,
        "average over that part of an octave about each frequency"), .most = MOST_FRACTION},
    [OPTION_EACH] = {OLD_FLAG("each", each, "list the peaks of each signal apart")},
    [OPTION_PERIOD] = {OLD_CHOICE("period", period, "add the period, in this unit", periods)},

    [OPTION_OUT_RATE] = {OLD_POSITIVE("out-rate", "HZ", VALUE_FREQUENCY, out_rate,
        "the sample rate of the result, such as 16k")},
    [OPTION_FREQ] = {OLD_VALUE("freq", "HZ", VALUE_FREQUENCY, freq,
        "the frequency, such as 440 or 100.3M")},
    [OPTION_LOWPASS] = {OLD_POSITIVE("lowpass", "HZ", VALUE_FREQUENCY, lowpass,
        "keep what lies below this frequency")},
    [OPTION_HIGHPASS] = {OLD_POSITIVE("highpass", "HZ", VALUE_FREQUENCY, highpass,
        "keep what lies above this frequency")},
    [OPTION_BAND] = {OLD_VALUE("band", "LO,HI", VALUE_BAND, band,
        "keep what lies between these frequencies; may be repeated")},
    [OPTION_STOP] = {OLD_VALUE("stop", "LO,HI", VALUE_BAND, stop,
        "remove what lies between these frequencies; may be repeated")},
    [OPTION_NOTCH] = {OLD_POSITIVE("notch", "HZ", VALUE_FREQUENCIES, notch,
        "remove a tone, such as mains hum; may be repeated")},
    [OPTION_HARMONICS] = {OLD_POSITIVE("harmonics", "K", VALUE_COUNT, harmonics,
        "remove the first K multiples of each --notch (default 1)"), .most = MOST_HARMONICS},
    [OPTION_TRANSITION] = {OLD_POSITIVE("transition", "HZ", VALUE_FREQUENCY, transition,
        "the width of the slope about each edge (default: a tenth of the lowest edge)")},
    [OPTION_MADE_DURATION] = {OLD_POSITIVE("duration", "TIME", VALUE_TIME, duration,
        "the signal's length, such as 5, 200ms or 10min")},
    [OPTION_MADE_RATE] = {OLD_POSITIVE("rate", "HZ", VALUE_FREQUENCY, rate,
        "its sample rate (default 48k)"), .letters = "r"},
    [OPTION_MADE_SHAPE] = {OLD_NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, shape,
        "make a tensor of this shape, in place of --duration")},
    [OPTION_AMPLITUDE] = {OLD_NOT_NEGATIVE("amplitude", "A", VALUE_NUMBER, amplitude,
        "the peak, or the RMS of noise (default 0.1)")},
    [OPTION_SEED] = {OLD_NOT_NEGATIVE("seed", "N", VALUE_COUNT, seed,
        "which noise to make (default 0)")},

    [OPTION_FLOOR] = {OLD_POSITIVE("floor", "DB", VALUE_NUMBER, floor,
        "damp what lies this far under the stimulus's strongest bin (default 60)")},
    [OPTION_COUNTED_HARMONICS] = {OLD_POSITIVE("harmonics", "K", VALUE_COUNT, harmonics,
        "the highest harmonic that counts as distortion (default 10)"), .most = MOST_HARMONICS},
    [OPTION_MEASURED_BAND] = {OLD_VALUE("band", "LO,HI", VALUE_BAND, band,
        "measure this band in place of the standard ones; may be repeated")},
    [OPTION_FRACTION] = {OLD_POSITIVE("fraction", "N", VALUE_FRACTION, fraction,
        "bands of 1/N octave (default 3)"), .most = MOST_FRACTION},
    [OPTION_WEIGHTING] = {OLD_CHOICE("weighting", weighting,
        "weigh the frequencies as a sound level meter does", weightings)},
    [OPTION_PHAT] = {OLD_FLAG("phat", phat, "give all frequencies the same weight, as echoes call for")},
    [OPTION_MAX_LAG] = {OLD_NOT_NEGATIVE("max-lag", "TIME", VALUE_TIME, max_lag,
        "look no further than this, either way")},

    [OPTION_FMIN] = {OLD_VALUE("fmin", "HZ", VALUE_FREQUENCY, fmin, "the lowest frequency")},
    [OPTION_FMAX] = {OLD_VALUE("fmax", "HZ", VALUE_FREQUENCY, fmax, "the highest frequency")},
    [OPTION_CENTER_FREQ] = {OLD_VALUE("center-freq", "HZ", VALUE_FREQUENCY, center_freq,
        "the frequency that complex input was tuned to")},
    [OPTION_JSON] = {OLD_FLAG("json", json, "write JSON")},
    [OPTION_WIDTH] = {OLD_POSITIVE("width", "PIXELS", VALUE_COUNT, width,
        "of one panel, without its margins (default 1200)"), .most = MOST_PIXELS},
    [OPTION_HEIGHT] = {OLD_POSITIVE("height", "PIXELS", VALUE_COUNT, height,
        "of one panel, without its margins (default 512)"), .most = MOST_PIXELS},
    [OPTION_FREQ_SCALE] = {OLD_CHOICE("freq-scale", freq_scale,
        "the frequency axis (default linear)", freq_scales)},
    [OPTION_MAX] = {OLD_VALUE("max", "VALUE", VALUE_NUMBER, max,
        "the top of the scale (default: the greatest value)")},
    [OPTION_RANGE] = {OLD_POSITIVE("range", "SPAN", VALUE_NUMBER, range,
        "how far the scale reaches below its top; in dB with --level-scale log (default: as far "
        "as the values)")},
    [OPTION_MAX_DB] = {OLD_VALUE("max", "DB", VALUE_NUMBER, max,
        "the level at the top of the scale (default 0)")},
    [OPTION_RANGE_DB] = {OLD_POSITIVE("range", "DB", VALUE_NUMBER, range,
        "how far the scale reaches below that (default 120)")},
    [OPTION_COLORMAP] = {OLD_CHOICE("colormap", colormap,
        "the colours; _r reverses them (default magma)", colormaps)},
    [OPTION_TITLE] = {OLD_VALUE("title", "TEXT", VALUE_TEXT, title, "the picture's title")},
    [OPTION_BARE] = {OLD_FLAG("bare", bare, "draw the panels alone, without axes or text")},
    [OPTION_LINES] = {OLD_FLAG("lines", lines, "draw a line for each signal, not a heat map")},
    [OPTION_LABELS] = {OLD_VALUE("labels", "LIST", VALUE_TEXT, labels,
        "the names of the curves or panels, set apart by commas")},
    [OPTION_UNIT] = {OLD_VALUE("unit", "UNIT", VALUE_TEXT, unit,
        "the unit of the samples, such as V, for the axes")},
    [OPTION_LEVEL_SCALE] = {OLD_CHOICE("level-scale", level_scale,
        "the axis of the values (default linear)", level_scales)},
    [OPTION_SQUARE] = {OLD_FLAG("square", square, "give a heat map square pixels")},
    [OPTION_ORIGIN] = {OLD_CHOICE("origin", origin,
        "where a heat map has its first row (default top)", origins)},
    [OPTION_DPI] = {OLD_POSITIVE("dpi", "N", VALUE_COUNT, dpi,
        "the resolution of the panels in SVG and PDF (default 96)"), .most = MOST_DPI},
    [OPTION_LIVE] = {OLD_FLAG("live", live, "draw a waterfall on the terminal, as the samples arrive")},

    [OPTION_FROM] = {OLD_VALUE("from", "FORMAT", VALUE_TEXT, from,
        "the first input's format: npy, raw, text, csv, wav, cu8, ..."), .hints = input_formats},
    [OPTION_MEMBER] = {OLD_VALUE("member", "NAME", VALUE_TEXT, member,
        "which array of an .npz or .safetensors file")},
    [OPTION_IN_DTYPE] = {OLD_VALUE("in-dtype", "TYPE", VALUE_TYPE, in_dtype,
        "the first input is raw, of this type"), .hints = types},
    [OPTION_SHAPE] = {OLD_NOT_NEGATIVE("shape", "LIST", VALUE_LENGTHS, shape,
        "the shape of raw input; one -1 is worked out")},
    [OPTION_OFFSET] = {OLD_NOT_NEGATIVE("offset", "BYTES", VALUE_BYTES, offset,
        "skip this much of raw input")},
    [OPTION_IN_ORDER] = {OLD_CHOICE("in-order", in_order,
        "the storage order of raw input (default C)", orders)},
    [OPTION_INTERLEAVED] = {OLD_POSITIVE("interleaved", "C", VALUE_COUNT, interleaved,
        "raw input holds C interleaved channels")},
    [OPTION_IN_PAIRS] = {OLD_VALUE("in-pairs", "1|2", VALUE_OPERANDS, in_pairs,
        "complex input, or just that operand, comes as real pairs")},
    [OPTION_CHANNEL] = {OLD_VALUE("channel", "LIST", VALUE_TEXT, channel,
        "pick signals, by number from 1 or by column name"), .alias = "column"},
    [OPTION_MONO] = {OLD_FLAG("mono", mono, "average the channels")},
    [OPTION_START] = {OLD_NOT_NEGATIVE("start", "TIME", VALUE_TIME, start,
        "begin at this time, such as 2.5, 40ms, 3min or 1:30")},
    [OPTION_DURATION] = {OLD_POSITIVE("duration", "TIME", VALUE_TIME, duration,
        "read for this long")},
    [OPTION_RATE] = {OLD_POSITIVE("rate", "HZ", VALUE_FREQUENCY, rate,
        "the sample rate, such as 44.1k; it never resamples"), .letters = "r"},
    [OPTION_RESAMPLE] = {OLD_POSITIVE("resample", "HZ", VALUE_FREQUENCY, resample,
        "first bring the input to this sample rate")},
    [OPTION_LIKE] = {OLD_VALUE("like", "FILE", VALUE_PATH, like,
        "take the rate, the audio encoding and the length from FILE")},
    [OPTION_SEPARATOR] = {OLD_VALUE("separator", "CHAR", VALUE_TEXT, separator,
        "what splits the fields of text")},
    [OPTION_DECIMAL_COMMA] = {OLD_FLAG("decimal-comma", decimal_comma, "in text, 1,5 means 1.5")},
    [OPTION_TIME_COLUMN] = {OLD_VALUE("time-column", "NAME|N|none", VALUE_TEXT, time_column,
        "the column of text that gives the rate")},
    [OPTION_TIME_UNIT] = {OLD_CHOICE("time-unit", time_unit,
        "the unit of that column's numbers", time_units)},
    [OPTION_TIME_FORMAT] = {OLD_VALUE("time-format", "PATTERN", VALUE_TEXT, time_format,
        "how its stamps are written, such as '%d/%m/%Y %H:%M'")},
    [OPTION_GAPS] = {OLD_CHOICE("gaps", gaps,
        "whether to interpolate the rows and cells that a table lacks", gap_rules)},
    [OPTION_SKIP_BAD_LINES] = {OLD_FLAG("skip-bad-lines", skip_bad_lines,
        "drop and count the lines of text that cannot be read")},
    [OPTION_ROWS] = {OLD_FLAG("rows", rows, "in text, each line is a signal, in and out")},

    [OPTION_OUTPUT] = {OLD_VALUE("output", "FILE", VALUE_PATH, output,
        "where to write; the extension picks the format"), .letters = "o"},
    [OPTION_OUT_DIR] = {OLD_VALUE("out-dir", "DIR", VALUE_PATH, out_dir,
        "run on many inputs, writing DIR/STEM.EXT for each")},
    [OPTION_TO] = {OLD_VALUE("to", "FORMAT", VALUE_TEXT, to,
        "the output's format, whatever its extension"), .hints = output_formats},
    [OPTION_DTYPE] = {OLD_VALUE("dtype", "TYPE", VALUE_TYPE, dtype,
        "the output's type, such as float32, complex64 or pcm16"), .hints = types},
    [OPTION_ORDER] = {OLD_CHOICE("order", order, "the output's storage order", orders)},
    [OPTION_PART] = {OLD_CHOICE("part", part, "write only this of each value", parts)},
    [OPTION_OUT_PAIRS] = {OLD_FLAG("out-pairs", out_pairs, "write complex values as real pairs")},
    [OPTION_PAIRS] = {OLD_FLAG("pairs", pairs, "both --in-pairs and --out-pairs")},

    [OPTION_PRECISION] = {OLD_CHOICE("precision", precision,
        "the working precision (default: by the input's type)", precisions)},
    [OPTION_THREADS] = {OLD_POSITIVE("threads", "N", VALUE_COUNT, threads,
        "default: the CPUs this process may use"), .most = MOST_THREADS, .letters = "j"},
    [OPTION_MEMORY] = {OLD_POSITIVE("memory", "SIZE", VALUE_BYTES, memory,
        "the budget, such as 512M; larger jobs go through TMPDIR")},
    [OPTION_QUIET] = {OLD_FLAG("quiet", quiet, "no warnings and no progress"), .letters = "q"},
    [OPTION_HELP] = {OLD_FLAG("help", help, "show this help"), .letters = "h"},
    [OPTION_VERSION] = {OLD_FLAG("version", version, "show the version and the instruction set")},
};
/* clang-format on */

const option_set old_option_set = OPTION_SET(option_table, settings, .ndim = 0);
