/* bench-engine [--quick] [--peak] [main|awkward|cache|short|cosine|threads|CASE]…
 *
 * Prints Markdown tables of fftk beside two builds of FFTW and MKL. --quick skips the long double
 * reference, and checks the results only against each other. --peak adds the share of the
 * processor's peak that fftk and the fastest peer reach. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fft/isa.h"
#include "peak.h"
#include "race.h"

enum { PRECISIONS = 2 };

typedef struct {
    peer peers[PRECISIONS][PEERS];
    bool with_errors;
    double peak[PRECISIONS]; /* in operations a second; 0 if not asked for */
} field;

typedef struct {
    double log_sum, least;
    size_t count;
} summary;

static bench_case parse_or_exit(const char *text, fftk_precision precision) {
    bench_case which;
    if (!case_parse(text, precision, &which)) {
        (void)fprintf(stderr, "%s is not of the form [KIND]LENGTH[xLENGTH…][*BATCH]\n", text);
        exit(EXIT_FAILURE);
    }
    return which;
}

static void print_figure(double value, int decimals) {
    if (value > 0 && isfinite(value)) {
        printf(" %5.*f |", decimals, value);
    } else {
        printf("       |");
    }
}

static void race_case(const field *all, const char *text, fftk_precision precision,
                      summary *so_far) {
    const bench_case which = parse_or_exit(text, precision);
    const race_result result = race_peers(&which, all->peers[precision], all->with_errors);
    printf("| %-12s | %s |", text, precision == FFTK_SINGLE ? "single" : "double");
    double fastest_peer = INFINITY;
    for (size_t i = 0; i < RUNNERS; i++) {
        print_figure(1e-9 * case_flops(&which) / result.seconds[i], 1);
        if (i > 0 && result.seconds[i] > 0) {
            fastest_peer = fmin(fastest_peer, result.seconds[i]);
        }
    }
    const double ratio = fastest_peer / result.seconds[0];
    print_figure(ratio, 2);
    print_figure(result.planning_seconds / result.seconds[0], 1);
    for (size_t i = 0; i < RUNNERS; i++) {
        print_figure(result.error[i], 2);
    }
    if (all->peak[precision] > 0) {
        print_figure(case_flops(&which) / result.seconds[0] / all->peak[precision], 2);
        print_figure(case_flops(&which) / fastest_peer / all->peak[precision], 2);
    }
    printf("\n");
    *so_far =
        (summary){so_far->log_sum + log(ratio), fmin(so_far->least, ratio), so_far->count + 1};
}

static void race_cases(const field *all, const char *const *cases) {
    const bool with_peak = all->peak[FFTK_SINGLE] > 0;
    printf("\n| Case | Precision | fftk | FFTW | Wide FFTW | MKL | Ratio | Planning "
           "| Error | FFTW's | Wide FFTW's | MKL's |%s\n"
           "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|%s\n",
           with_peak ? " Of the peak | The peer's |" : "", with_peak ? "--:|--:|" : "");
    summary ratios = {.least = INFINITY};
    for (; *cases != NULL; cases++) {
        race_case(all, *cases, FFTK_SINGLE, &ratios);
        race_case(all, *cases, FFTK_DOUBLE, &ratios);
    }
    if (isfinite(ratios.least)) {
        printf("\nRatio to the fastest peer: geometric mean %.2f, least %.2f.\n",
               exp(ratios.log_sum / (double)ratios.count), ratios.least);
    }
}

static void race_thread_cases(void) {
    printf("\n| Two threads against one | single | double |\n|---|--:|--:|\n");
    for (const char *const *text = THREAD_CASES; *text != NULL; text++) {
        printf("| %-12s |", *text);
        for (int precision = 0; precision < PRECISIONS; precision++) {
            const bench_case which = parse_or_exit(*text, (fftk_precision)precision);
            print_figure(race_threads(&which), 2);
        }
        printf("\n");
    }
}

int main(int count, char **arguments) {
    static const char *const everything[] = {"main",   "awkward", "cache", "short",
                                             "cosine", "threads", NULL};
    const char *const *wanted = (const char *const *)arguments + (count > 0);
    bool quick = false;
    bool with_peak = false;
    for (; *wanted != NULL; wanted++) {
        if (strcmp(*wanted, "--quick") == 0) {
            quick = true;
        } else if (strcmp(*wanted, "--peak") == 0) {
            with_peak = true;
        } else {
            break;
        }
    }
    isa set = ISA_SCALAR;
    if (!isa_select(&set) || setvbuf(stdout, NULL, _IOLBF, 0) != 0) {
        (void)fprintf(stderr, "FFTK_ISA names no instruction set of this processor\n");
        return EXIT_FAILURE;
    }
    field all = {.with_errors = !quick};
    for (fftk_precision precision = FFTK_SINGLE; precision <= FFTK_DOUBLE; precision++) {
        all.peers[precision][0] = peer_open_fftw(precision);
        all.peers[precision][1] = peer_open_wide_fftw(precision);
        all.peers[precision][2] = peer_open_mkl(precision);
        all.peak[precision] = with_peak ? peak_flops(set, precision) : 0;
    }
    printf("fftk uses %s. Speed is in GFLOP/s, planning in executions, error in epsilons.\n",
           isa_name(set));
    if (with_peak) {
        printf("The peak is %.1f in single precision, and %.1f in double.\n",
               1e-9 * all.peak[FFTK_SINGLE], 1e-9 * all.peak[FFTK_DOUBLE]);
    }
    for (wanted = *wanted != NULL ? wanted : everything; *wanted != NULL; wanted++) {
        if (strcmp(*wanted, "main") == 0) {
            race_cases(&all, MAIN_CASES);
        } else if (strcmp(*wanted, "awkward") == 0) {
            race_cases(&all, AWKWARD_CASES);
        } else if (strcmp(*wanted, "cache") == 0) {
            race_cases(&all, CACHE_CASES);
        } else if (strcmp(*wanted, "short") == 0) {
            race_cases(&all, SHORT_CASES);
        } else if (strcmp(*wanted, "cosine") == 0) {
            race_cases(&all, COSINE_CASES);
        } else if (strcmp(*wanted, "threads") == 0) {
            race_thread_cases();
        } else {
            race_cases(&all, wanted);
            break;
        }
    }
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
