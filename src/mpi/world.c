#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "mpi/state.h"

/* The cause is recorded here as well, which stops this rank's other threads. */
static bool notice_failure(world *all) {
    for (size_t rank = 0; !all->has_failed && rank < all->base.size; rank++) {
        all->has_failed = all->notes[rank].kind == NOTE_FAILED;
        all->culprit = rank;
    }
    return all->has_failed && !report_fail(all->report, "rank %zu has failed", all->culprit);
}

bool world_round(world *all, note own, char *elements) {
    (void)pthread_mutex_lock(&all->lock);
    if (!all->has_failed) {
        own.kind = atomic_load(&all->report->failed) ? NOTE_FAILED : own.kind;
        MPI_Allgather(&own, sizeof own, MPI_BYTE, all->notes, sizeof own, MPI_BYTE, MPI_COMM_WORLD);
    }
    const bool well = !notice_failure(all);
    if (well) {
        exchange_slabs(all, NOTE_PUT, elements);
        exchange_slabs(all, NOTE_GET, elements);
        files_after_round(all);
    }
    (void)pthread_mutex_unlock(&all->lock);
    return well;
}

static bool all_have_come(const world *all) {
    for (size_t rank = 0; rank < all->base.size; rank++) {
        if (all->notes[rank].kind != NOTE_MEET) {
            return false;
        }
    }
    return true;
}

static bool meet(group *base, size_t token, size_t *sums) {
    world *all = (world *)base;
    note own = {.kind = NOTE_MEET, .subject = token};
    for (size_t i = 0; sums != NULL && i < MOST_SUMS; i++) {
        own.sums[i] = sums[i];
        sums[i] = 0;
    }
    (void)files_settle(all); /* a failure goes into the note */
    do {
        if (!world_round(all, own, NULL)) {
            return false;
        }
    } while (!all_have_come(all));
    for (size_t rank = 0; rank < base->size; rank++) {
        if (all->notes[rank].subject != token) {
            return report_fail(all->report,
                               "ranks %zu and %zu see different jobs; all need the same files, "
                               "options and instruction set",
                               base->rank, rank);
        }
        for (size_t i = 0; sums != NULL && i < MOST_SUMS; i++) {
            sums[i] += all->notes[rank].sums[i];
        }
    }
    return true;
}

/* Gives Open MPI's log a descriptor of its own, which lasts as long as the process. */
static int separate_log(void) {
    char number[16];
    const int log = fcntl(STDERR_FILENO, F_DUPFD, STDERR_FILENO + 1);
    (void)snprintf(number, sizeof number, "%d", log);
    return log >= 0 && setenv("OPAL_OUTPUT_STDERR_FD", number, 1) == 0 ? log : -1;
}

/* At its end, Open MPI sends its launcher several short messages over TCP, and the system holds the
 * later ones back for 40 ms. The descriptors that MPI has opened follow the last one of ours. */
static void send_without_delay(int last_own) {
    enum { MOST_OPENED = 64 };
    for (int number = last_own + 1; last_own >= 0 && number <= last_own + MOST_OPENED; number++) {
        /* It fails on all but a TCP socket. */
        (void)setsockopt(number, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

world *world_join(size_t most_bytes, report *problems) {
    int granted = 0;
    int rank = 0;
    int size = 0;
    const int log = separate_log();
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &granted) != MPI_SUCCESS) {
        report_record(problems, "MPI does not start");
        return NULL;
    }
    send_without_delay(log);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    world *all = malloc(sizeof *all);
    note *notes = calloc((size_t)size, sizeof *notes);
    int *tables = calloc((size_t)size, 4 * sizeof *tables);
    if (all == NULL || notes == NULL || tables == NULL) {
        free(all);
        free(notes);
        free(tables);
        (void)report_no_memory(problems);
        return NULL; /* a rank that ends without MPI_Finalize ends the others */
    }
    *all = (world){.base = {.rank = (size_t)rank, .size = (size_t)size, .meet = meet},
                   .report = problems,
                   .most_bytes = size_min(most_bytes, INT_MAX / 2),
                   .allows_threads = granted >= MPI_THREAD_SERIALIZED,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .notes = notes,
                   .traffic.tables = tables,
                   .log = log,
                   .nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC)};
    exchange_install(&all->base);
    files_install(&all->base);
    return all;
}

group *world_group(world *all) {
    return &all->base;
}

size_t world_neighbours(world *all) {
    int count = 0;
    if (meet(&all->base, 0, NULL)) {
        MPI_Comm machine;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_size(machine, &count);
        MPI_Comm_free(&machine);
    }
    return (size_t)count;
}

bool world_share_limits(world *all, const char *directory, resources *limits) {
    if (!meet(&all->base, 0, NULL)) {
        return false;
    }
    const uint64_t own[] = {all->allows_threads ? limits->threads : 1, limits->memory,
                            all->most_bytes};
    uint64_t least[3];
    MPI_Allreduce(own, least, 3, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);
    limits->threads = (unsigned)least[0];
    limits->memory = (size_t)least[1];
    limits->group = &all->base;
    all->most_bytes = (size_t)least[2];
    all->base.directory = directory;
    return true;
}

world_verdict world_conclude(world *all, bool well) {
    if (well && meet(&all->base, SIZE_MAX, NULL)) {
        return WORLD_SUCCEEDED;
    }
    (void)world_round(all, (note){.kind = NOTE_FAILED}, NULL);
    return all->culprit == all->base.rank ? WORLD_FAILED_HERE : WORLD_FAILED_ELSEWHERE;
}

void world_leave(world *all) {
    /* The first rank to end with a failure may have the others killed before they have printed. */
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    (void)pthread_mutex_destroy(&all->lock);
    (void)close(all->nowhere);
    free(all->waiting.bytes);
    free(all->traffic.buffers);
    free(all->traffic.tables);
    free(all->notes);
    free(all);
}
