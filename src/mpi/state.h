/* What the files of this folder share.
 *
 * The ranks keep in step through *rounds*. In each, every rank shows all the others a note: it
 * wants to move a slab, it has come to a meeting, or it has failed. Every other collective call
 * follows a round in which nobody failed, so no rank waits for one that has given up. */
#ifndef MPI_STATE_H
#define MPI_STATE_H

#include <mpi.h>
#include <pthread.h>

#include "mpi/world.h"

typedef enum { NOTE_MEET, NOTE_PUT, NOTE_GET, NOTE_FAILED } note_kind;

typedef struct {
    note_kind kind;
    size_t subject; /* a meeting's token, or a matrix's number */
    union {
        size_t sums[MOST_SUMS];
        slab part;
    };
} note;

enum { MOST_MATRICES = 4 };

typedef struct {
    group_matrix matrices[MOST_MATRICES]; /* a free one has no columns */
    size_t pair_bytes;                    /* the most that one call sends to one rank */
    char *buffers;                        /* that much for each rank to send, and then to receive */
    int *tables;                          /* four for each rank: the counts and places of a call */
} exchange;

/* A write that waits for the end of the next round. */
typedef struct {
    struct shared_file *file; /* NULL if none waits */
    char *bytes;
    size_t offset, count;
    bool follows_round; /* there has been one since the last write */
} late_write;

struct world {
    group base;
    report *report;
    size_t most_bytes;
    bool allows_threads;
    pthread_mutex_t lock; /* one thread at a time calls MPI */
    note *notes;          /* of the last round */
    bool has_failed;      /* a round has shown it, and there are no more rounds */
    size_t culprit;       /* the first rank that failed in that round */
    exchange traffic;
    struct shared_file *files;
    late_write waiting;
    int log;     /* where Open MPI writes its log, or negative */
    int nowhere; /* /dev/null, or negative */
};

/* One round. `elements` is the slab of this rank's note, if that has one. */
bool world_round(world *all, note own, char *elements);

/* Moves the slabs of the last round's notes of one kind. */
void exchange_slabs(world *all, note_kind kind, char *elements);
void exchange_install(group *functions);

/* With the lock held. A failure is only recorded, and the next round shows it. */
void files_after_round(world *all);

/* Closes the files that are written, so that the other ranks see it all. They reopen on demand. */
bool files_settle(world *all);
void files_install(group *functions);

#endif
