#include "fft/crew.h"

#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/memory.h"

/* Waking a thread takes about as long as it watches. */
enum { MOST_THREADS = 256, WATCH_NANOSECONDS = 100000, LOOKS_PER_CLOCK = 256 };

/* Each has its own run of tasks, so that it meets the same data in its cache from job to job. When
 * that is done, it helps with the others'. */
typedef struct {
    _Alignas(CACHE_LINE) atomic_size_t next;
    size_t end;
    crew *all;
    pthread_t thread;
} member;

struct crew {
    atomic_bool is_taken;
    unsigned size, started; /* both count the caller */
    pid_t process;          /* that has the threads */
    bool is_ending;
    pthread_mutex_t lock;
    pthread_cond_t wakening;

    team_task *run;
    void *context;
    unsigned threads;
    fenv_t arithmetic; /* the caller's rounding, on which the bits depend */

    _Alignas(CACHE_LINE) atomic_uint round; /* odd while a job is open */
    atomic_uint working, sleeping;
    member members[];
};

crew *crew_create(unsigned threads) {
    const unsigned size = (unsigned)size_min(threads, MOST_THREADS);
    crew *all = memory_allocate(sizeof *all + size * sizeof(member));
    if (all == NULL) {
        return NULL;
    }
    *all = (crew){.size = size, .started = 1};
    if (pthread_mutex_init(&all->lock, NULL) == 0) {
        if (pthread_cond_init(&all->wakening, NULL) == 0) {
            return all;
        }
        (void)pthread_mutex_destroy(&all->lock);
    }
    free(all);
    return NULL;
}

static int64_t nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* every POSIX system has this clock */
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Whether the value comes to differ from `old` within a moment. */
static bool changes_soon(const atomic_uint *value, unsigned old) {
    const int64_t end = nanoseconds() + WATCH_NANOSECONDS;
    do {
        for (int look = 0; look < LOOKS_PER_CLOCK; look++) {
            if (*value != old) {
                return true;
            }
        }
    } while (nanoseconds() < end);
    return false;
}

static void do_tasks(crew *all, unsigned worker) {
    for (unsigned i = 0; i < all->threads; i++) {
        member *owner = &all->members[(worker + i) % all->threads];
        for (size_t task = 0; (task = owner->next++) < owner->end;) {
            all->run(all->context, task, worker);
        }
    }
}

/* The calls on the lock and the condition fail only for ones that are not valid. */
static void sleep_through(crew *all, unsigned round) {
    (void)pthread_mutex_lock(&all->lock);
    all->sleeping++;
    while (all->round == round) {
        (void)pthread_cond_wait(&all->wakening, &all->lock);
    }
    all->sleeping--;
    (void)pthread_mutex_unlock(&all->lock);
}

static void open_round(crew *all) {
    all->round++;
    if (all->sleeping > 0) {
        (void)pthread_mutex_lock(&all->lock);
        (void)pthread_mutex_unlock(&all->lock);
        (void)pthread_cond_broadcast(&all->wakening);
    }
}

static void *serve(void *argument) {
    const member *self = argument;
    crew *all = self->all;
    const unsigned worker = (unsigned)(self - all->members);
    for (unsigned round = 0;;) {
        if (!changes_soon(&all->round, round)) {
            sleep_through(all, round);
        }
        round = all->round;
        if (round % 2 == 0) {
            continue;
        }
        /* The caller waits only for those who joined in time, so a late thread costs nothing. */
        all->working++;
        if (all->round == round) {
            if (all->is_ending) {
                return NULL;
            }
            if (worker < all->threads && fesetenv(&all->arithmetic) == 0) {
                do_tasks(all, worker);
            }
        }
        all->working--;
    }
}

/* The program's signals are not for these threads, except those that their own work raises. */
static void start_members(crew *all, unsigned threads) {
    sigset_t blocked;
    sigset_t before;
    if (sigfillset(&blocked) != 0 || sigdelset(&blocked, SIGBUS) != 0 ||
        sigdelset(&blocked, SIGSEGV) != 0 || sigdelset(&blocked, SIGFPE) != 0 ||
        pthread_sigmask(SIG_BLOCK, &blocked, &before) != 0) {
        return;
    }
    all->process = getpid();
    for (; all->started < threads; all->started++) {
        member *one = &all->members[all->started];
        one->all = all;
        if (!team_start_thread(&one->thread, serve, one)) {
            break;
        }
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL); /* as valid as the call above */
}

static bool is_left_behind(const crew *all) {
    return all->started > 1 && all->process != getpid();
}

static void share(crew *all, unsigned threads, size_t count, team_task *run, void *context) {
    if (all->started < threads) {
        start_members(all, threads);
    }
    all->run = run;
    all->context = context;
    all->threads = threads;
    (void)fegetenv(&all->arithmetic); /* it only reads registers */
    for (size_t i = 0; i < threads; i++) {
        all->members[i].next = count * i / threads;
        all->members[i].end = count * (i + 1) / threads;
    }
    open_round(all);
    do_tasks(all, 0);
    all->round++;
    for (unsigned working = 0; (working = all->working) > 0;) {
        if (!changes_soon(&all->working, working)) {
            (void)sched_yield();
        }
    }
}

void crew_run(crew *all, unsigned threads, size_t count, team_task *run, void *context) {
    threads = (unsigned)size_min(size_min(threads, count), all->size);
    const bool is_ours = threads > 1 && !atomic_exchange(&all->is_taken, true);
    if (is_ours && !is_left_behind(all)) {
        share(all, threads, count, run, context);
    } else {
        team_run(1, count, run, context);
    }
    if (is_ours) {
        all->is_taken = false;
    }
}

void crew_destroy(crew *all) {
    if (all != NULL && !is_left_behind(all)) {
        all->is_ending = true;
        open_round(all);
        for (unsigned i = 1; i < all->started; i++) {
            (void)pthread_join(all->members[i].thread, NULL); /* it is joinable */
        }
        (void)pthread_cond_destroy(&all->wakening);
        (void)pthread_mutex_destroy(&all->lock);
    }
    free(all);
}
