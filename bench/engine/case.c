#include "case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const MAIN_CASES[] = {
    "64",         "256",       "1024",        "4096",    "65536", "1048576", "8388608", "400",
    "1000",       "44100",     "48000",       "1000000", "1009",  "10007",   "65537",   "1000003",
    "512x512",    "1080x1920", "128x128x128", "256*256", "r512",  "r2048",   "r44100",  "r1048576",
    "r1024x1024", "r400*200",  "i2048",       "i48000",  NULL};

const char *const AWKWARD_CASES[] = {
    /* odd lengths and powers of 3 */
    "105", "225", "1125", "33075", "243", "2187", "59049",
    /* factors 7, 11 and 13 */
    "343", "1001", "1331", "2197", "7168", "30030",
    /* other primes, and one large prime factor */
    "97", "323", "398", "r526", "4757", "2018", "16144", "68545", "r68546", "r220502", "i73218",
    /* odd real lengths */
    "r405", "r1001", "r11025", "r10007", "i2205",
    /* short rows, and small pictures */
    "8*4096", "12*2000", "32*1000", "100*500", "r16*4096", "r30*1000", "r63*500", "i64*1000",
    "48x48", "r300x500", "i256x256", NULL};

const char *const CACHE_CASES[] = {
    "256",   "512",   "1024", "2048",  "4096",  "400",     "1000",   "r256",     "r512",    "r1024",
    "r2048", "r4096", "r400", "r1000", "i1024", "1024*16", "400*32", "r1024*32", "r400*64", NULL};

const char *const SHORT_CASES[] = {
    "3*4096",  "5*2000",  "8*2000",   "16*1000",  "30*500",   "64*256",   "128*128",  "512*32",
    "r6*4096", "r8*4096", "r15*1000", "r32*1000", "r64*500",  "r128*256", "i32*1000", "8",
    "16",      "32",      "60",       "128",      "r16",      "r64",      "r128",     "16x16",
    "32x32",   "64x64",   "r32x32",   "8x8x8",    "16x16x16", "11",       "13",       "11*1000",
    "13*1000", "24*500",  "36*400",   "48*300",   NULL};

const char *const COSINE_CASES[] = {
    "dct1:4097",    "dct2:4096",   "dct3:4096",    "dct4:4096",    "dst1:4095",
    "dst2:1000",    "dst3:1000",   "dst4:1125",    "dct2:1048576", "dct1:1009",
    "dct2:10007",   "dct4:1009",   "dct2:512x512", "dst1:255x255", "dct4:100x100",
    "dct2:8x8*500", "dct1:8*2000", "dct2:8*2000",  "dct3:8*2000",  "dct4:8*2000",
    "dct1:80*200",  "dct2:80*200", "dct3:80*200",  "dst4:80*200",  NULL};

const char *const THREAD_CASES[] = {"16384",     "65536",      "131072",      "262144",  "1048576",
                                    "8388608",   "r262144",    "100003",      "256x256", "512x512",
                                    "1080x1920", "r1024x1024", "128x128x128", "256*512", NULL};

/* Steps over the kind's name. */
static fftk_kind parse_kind(const char **text) {
    static const char *const names[] = {
        "", "r", "i", "dct1:", "dct2:", "dct3:", "dct4:", "dst1:", "dst2:", "dst3:", "dst4:"};
    size_t kind = FFTK_DST4;
    while (strncmp(*text, names[kind], strlen(names[kind])) != 0) {
        kind--;
    }
    *text += strlen(names[kind]);
    return (fftk_kind)kind;
}

bool case_parse(const char *text, fftk_precision precision, bench_case *parsed) {
    *parsed = (bench_case){parse_kind(&text), precision, .shape = {1}};
    char *end = NULL;
    do {
        parsed->shape[++parsed->rank] = strtoul(text, &end, 10);
        text = end + 1;
    } while (*end == 'x' && parsed->rank < CASE_RANK);
    if (*end == '*') {
        parsed->shape[0] = strtoul(text, &end, 10);
    }
    return *end == '\0' && case_points(parsed) > 0 && parsed->shape[0] > 0;
}

fftk_spec case_spec(const bench_case *which, unsigned threads) {
    static const size_t axes[CASE_RANK] = {1, 2, 3, 4};
    /* The peers never scale. */
    const bool inverse = which->kind == FFTK_C2R;
    return (fftk_spec){.kind = which->kind,
                       .precision = which->precision,
                       .direction = inverse ? FFTK_INVERSE : FFTK_FORWARD,
                       .norm = inverse ? FFTK_NORM_FORWARD : FFTK_NORM_BACKWARD,
                       .rank = 1 + which->rank,
                       .shape = which->shape,
                       .axis_count = which->rank,
                       .axes = axes,
                       .threads = threads};
}

size_t case_points(const bench_case *which) {
    size_t points = 1;
    for (size_t axis = 1; axis <= which->rank; axis++) {
        points *= which->shape[axis];
    }
    return points;
}

double case_flops(const bench_case *which) {
    const double points = (double)case_points(which);
    return (which->kind == FFTK_C2C ? 5 : 2.5) * points * log2(points) * (double)which->shape[0];
}
