/* Linked into faulty-fftk-mpi beside faults.c. MPI's profiling interface sends fftk's calls here
 * first. The environment says what goes wrong:
 *
 *   KILL_AT_EXCHANGE=N  the rank gets SIGKILL at its Nth all-to-all
 *   KILL_AT_WRITE=N     the same at its Nth write
 *   ABORT_AT_WRITE=N    MPI prints a reason and aborts at that write, as ROMIO does without locks
 *   FULL_AT_WRITE=N     the system refuses its writes from the Nth on
 *
 * If LEDGER names a file, the rank adds a line to it at the end: its peak memory in KiB, the bytes
 * of its largest message, and those of its largest call on a file. */
#include <mpi.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static long exchanges, writes;
static int largest_message, largest_call;

static bool is_due(const char *name, long count) {
    const char *text = getenv(name);
    return text != NULL && strtol(text, NULL, 10) == count;
}

static void record(int *largest, int count) {
    *largest = count > *largest ? count : *largest;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between libraries
 */
int MPI_Alltoallv(const void *from, const int from_counts[], const int from_places[],
                  MPI_Datatype from_type, void *to, const int to_counts[], const int to_places[],
                  MPI_Datatype to_type, MPI_Comm ranks) {
    int size = 0;
    PMPI_Comm_size(ranks, &size);
    for (int rank = 0; rank < size; rank++) {
        record(&largest_message, from_counts[rank]);
    }
    if (is_due("KILL_AT_EXCHANGE", ++exchanges)) {
        (void)raise(SIGKILL);
    }
    return PMPI_Alltoallv(from, from_counts, from_places, from_type, to, to_counts, to_places,
                          to_type, ranks);
}

int MPI_File_read_at(MPI_File file, MPI_Offset offset, void *to, int count, MPI_Datatype type,
                     MPI_Status *status) {
    record(&largest_call, count);
    return PMPI_File_read_at(file, offset, to, count, type, status);
}

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void *from, int count,
                      MPI_Datatype type, MPI_Status *status) {
    record(&largest_call, count);
    if (is_due("KILL_AT_WRITE", ++writes)) {
        (void)raise(SIGKILL);
    }
    if (is_due("ABORT_AT_WRITE", writes)) {
        (void)fputs("the library's last words\n", stderr);
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (is_due("FULL_AT_WRITE", writes) && setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) != 0) {
        abort();
    }
    return PMPI_File_write_at(file, offset, from, count, type, status);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

int MPI_Finalize(void) {
    const char *path = getenv("LEDGER");
    if (path != NULL) {
        struct rusage usage;
        FILE *ledger = fopen(path, "a");
        if (ledger == NULL || getrusage(RUSAGE_SELF, &usage) != 0 ||
            fprintf(ledger, "%ld %d %d\n", usage.ru_maxrss, largest_message, largest_call) < 0 ||
            fclose(ledger) != 0) {
            abort();
        }
    }
    return PMPI_Finalize();
}
