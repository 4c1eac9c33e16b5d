#include "formats/text/words.h"

#define MICRO "\xC2\xB5"
#define GREEK_MU "\xCE\xBC"
#define WINDOWS_MICRO "\xB5"
#define INFINITE "\xE2\x88\x9E" /* a reading beyond the range */
#define PER_DAY (1 / 86400.0)
#define PER_YEAR (PER_DAY / 365.25)

/* Bars divide the words. A space stands for a space, '_', '-' or nothing. */
static const struct {
    word_kind kind;
    double value;
    const char *words;
} list[] = {
    {WORD_MISSING, 1,
     "-|--|---|?|.|na|n/a|n.a.|null|none|nil|missing|mm|nat|<na>|" INFINITE "|-" INFINITE},
    {WORD_FAILURE, 1, "#n/a|#div/0!|#value!|#ref!|#num!|#name?|#null!|#nv|#wert!"},

    {WORD_TIME, 1,
     "time|times|timestamp|timestamps|stamp|tstamp|ts|epoch|unixtime|"
     "systime|utc|clock|zeit|temps|tiempo|tempo|tijd|tid"},
    {WORD_DATE, 1, "date|datetime|datum|fecha|yyyymmdd"},
    {WORD_ELAPSED, 1, "elapsed|uptime|runtime"},
    {WORD_BARE_TIME, 1, "time|t"},
    {WORD_AXIS, 1, "x|x axis"},
    {WORD_COUNTER, 1,
     "index|idx|i|n|#|no|no.|nr|nr.|num|number|id|row|line|record|rn|sequence|seq|count|counter|"
     "sample|samples|point|points|scan|frame|unnamed: 0|rownames|"
     "sample no|sample no.|sample #"},

    {WORD_SOURCE, 1,
     "channel|id|sensor|sensor id|device|device id|node|station|axis|sensor type|sensor "
     "name|station id|node id|symbol|ticker|source|type|tag|band|passband|filter"},
    {WORD_FIRST_MONTH, 1, "jan|january"},
    {WORD_SECOND_MONTH, 1, "feb|february"},

    {WORD_TIME_UNIT, 1e12, "picosecond|picoseconds"},
    {WORD_TIME_UNIT, 1e9, "ns|nsec|nanos|nanosec|nanosecond|nanoseconds"},
    {WORD_TIME_UNIT, 1e6,
     "us|usec|micros|microsec|microsecond|microseconds|" MICRO "s|" GREEK_MU "s|" WINDOWS_MICRO
     "s"},
    {WORD_TIME_UNIT, 1e3, "ms|msec|msecs|millis|millisec|millisecond|milliseconds"},
    {WORD_TIME_UNIT, 1, "sec|secs|second|seconds|x value"},
    {WORD_TIME_UNIT, 1 / 60.0, "mins|minute|minutes"},
    {WORD_TIME_UNIT, 1 / 3600.0, "hrs|hour|hours"},
    {WORD_TIME_UNIT, PER_DAY, "day|days|julian day|julian date"},
    {WORD_TIME_UNIT, PER_DAY / 7, "week|weeks"},
    {WORD_TIME_UNIT, PER_YEAR * 12, "month|months"},
    {WORD_TIME_UNIT, PER_YEAR, "yr|yrs|year|years|decimal year|decimal date"},
    {WORD_TIME_SYMBOL, 1e15, "fs"},
    {WORD_TIME_SYMBOL, 1e12, "ps"},
    {WORD_TIME_SYMBOL, 1, "s"},
    {WORD_TIME_SYMBOL, 1 / 60.0, "min"},
    {WORD_TIME_SYMBOL, 1 / 3600.0, "h|hr"},
    {WORD_TIME_SYMBOL, PER_DAY, "d"},
    {WORD_DAY_COUNT, 1, "jd|mjd|bjd|hjd|rjd|bmjd|hmjd|btjd|bkjd"},
    {WORD_TIME_NOTE, 1, "ts|utc|tdb|tt|tai|gmt|local|unix|epoch|posix|abs|rel|absolute|relative|-"},
    {WORD_HOURS_CLOCK, 1, "hh:mm|h:mm|h:m|hr:mn|hr:min|h:min"},
    {WORD_MINUTES_CLOCK, 1, "mm:ss|m:ss|min:sec"},

    {WORD_CALENDAR, PART_OF_YEAR, "year|yr|yy|yyyy"},
    {WORD_CALENDAR, PART_OF_QUARTER, "quarter|qtr"},
    {WORD_CALENDAR, PART_OF_MONTH, "month|mon|mo"},
    {WORD_CALENDAR, PART_OF_DAY, "day|dy|dd"},
    {WORD_CALENDAR, PART_OF_ORDINAL_DAY, "doy|yday|day of year"},
    {WORD_CALENDAR, PART_OF_HOUR, "hour|hr|hh"},
    {WORD_CALENDAR, PART_OF_MINUTE, "minute|min|mn"},
    {WORD_CALENDAR, PART_OF_SECOND, "second|sec|ss"},
    {WORD_CALENDAR, PART_OF_CLOCK, "hhmm|hrmn|hour minute|hhmmss|time"},
    {WORD_HALF_DAY, 24, "am|a.m.|a"},
    {WORD_HALF_DAY, 12, "pm|p.m.|p"},

    {WORD_UNIT, 1,
     "v|volt|volts|a|amp|amps|ampere|w|watt|watts|ohm|hz|g|m|meter|meters|n|newton|newtons|nm|pa|"
     "bar|psi|hg|k|c|f|deg|deg c|deg f|degrees|rad|rpm|db|dbm|dbv|t|gauss|l|j|lx|lux|ppm|ppb|"
     "counts|lsb|strain|bpm|a.u.|-"},
    {WORD_PREFIX, 1, "p|n|u|m|c|h|k|g|" MICRO "|" GREEK_MU "|" WINDOWS_MICRO},
    {WORD_CURRENCY, 1, "$|\xE2\x82\xAC|\xC2\xA3|\xC2\xA5"},
    {WORD_UNITS_KEY, 1, "unit|units|y unit label|vertical unit|vertical units"},

    {WORD_RATE_KEY, 1,
     "sample rate|sampling rate|sample frequency|sampling frequency|sample freq|sampling freq|"
     "samples per second|acquisition rate|scan rate|update rate|frame rate|"
     "measurement frequency|recording frequency|scan rate per channel|sample rate per channel|"
     "abtastrate|abtastfrequenz|rate|fs|srate|sfreq|samp freq|samp rate"},
    {WORD_STEP_KEY, 1,
     "sample interval|sampling interval|sample period|sampling period|logging interval|"
     "time interval|time step|time increment|x increment|increment|interval|delta x|delta t|dt|"
     "t inc|x inc|x incr|h resolution|epoch period|epoch length"},
    {WORD_LOOSE_KEY, KEY_STATES, "sampled at|digitized at|digitised at"},
    {WORD_LOOSE_KEY, KEY_HINTS, "at|clock|data rate|odr"},
    {WORD_DURATION_KEY, 1, "duration"},
    {WORD_LIMIT, 1, "max|maximum|min|minimum"},
    {WORD_TIME_UNIT_KEY, 1, "time unit|time units|x unit|x units"},
    {WORD_PER_SAMPLE, 1, "/sample|/point|/pt"},
    {WORD_UNIT_LEAD, 1, "in"},
    {WORD_RATE_UNIT, 1, "hz|hertz|s/s|fps|1/s|/s"},
    {WORD_SAMPLING_UNIT, 1, "sa/s|sps|samples/s|samples/sec|samples/second|samples per second"},
};

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

/* Whether the text starts with the word, and where that ends. */
static bool match(const char *word, text_span text, const char **end) {
    const char *at = text.start;
    for (; *word != '|' && *word != '\0'; word++) {
        if (*word == ' ') {
            at += at < text.end && (*at == ' ' || *at == '_' || *at == '-');
        } else if (at == text.end || lower(*at++) != *word) {
            return false;
        }
    }
    *end = at;
    return true;
}

static const char *next_word(const char *word) {
    while (*word != '|' && *word != '\0') {
        word++;
    }
    return *word == '|' ? word + 1 : NULL;
}

double word_value(word_kind kind, text_span text) {
    for (size_t i = 0; i < sizeof list / sizeof list[0]; i++) {
        for (const char *word = list[i].words; list[i].kind == kind && word != NULL;
             word = next_word(word)) {
            const char *end = NULL;
            if (match(word, text, &end) && end == text.end) {
                return list[i].value;
            }
        }
    }
    return 0;
}

const char *word_at_start(word_kind kind, text_span text) {
    const char *longest = NULL;
    for (size_t i = 0; i < sizeof list / sizeof list[0]; i++) {
        for (const char *word = list[i].words; list[i].kind == kind && word != NULL;
             word = next_word(word)) {
            const char *end = NULL;
            if (match(word, text, &end) && (end == text.end || !is_letter(*end)) &&
                (longest == NULL || end > longest)) {
                longest = end;
            }
        }
    }
    return longest;
}
