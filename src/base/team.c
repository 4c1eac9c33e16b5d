/* A caller hires free members of the pool, and offers each its job. It works too, and at the end
 * takes back the offers that nobody has accepted, so a late thread costs nothing.
 *
 * The calls on locks, conditions and signal masks fail only for arguments that are not valid. */
#include "base/team.h"

#include <fenv.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/processors.h"

enum {
    MOST_MEMBERS = 1024,
    LEAST_PROCESSORS = 8,       /* a few threads too many do no harm */
    WATCH_NANOSECONDS = 100000, /* waking a thread takes about as long */
    LOOKS_PER_CLOCK = 256
};

typedef struct {
    team_task *run;
    void *context;
    const sigset_t *signals; /* the caller's mask, or NULL if the tasks only compute */
    fenv_t arithmetic;       /* the caller's rounding, on which the bits depend */
} job;

/* A worker starts on its own run of tasks, so that it meets the same data in its cache from job to
 * job. Then it goes round the ring of the others' runs. */
typedef struct task_run {
    _Alignas(CACHE_LINE) atomic_size_t next;
    size_t end;
    struct task_run *neighbour;
} task_run;

typedef enum { RESTING, OFFERED, WORKING, ENDING } member_state;

/* Whoever has hired a member may change it. */
typedef struct member {
    task_run tasks;
    _Atomic(member_state) state;
    atomic_uint sleepers; /* the member waits for an offer, and the caller for the member */
    const job *job;
    unsigned worker;
    bool is_hired, has_thread;
    struct member *colleague;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} member;

static struct {
    pthread_mutex_t lock; /* guards the hiring */
    bool is_open;
    unsigned size, computing;
    atomic_uint most_computing; /* 0 until the processors are counted */
    atomic_size_t holds;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static member members[MOST_MEMBERS];

bool team_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    const bool started = pthread_attr_setstacksize(&attributes, TEAM_STACK_BYTES) == 0 &&
                         pthread_create(thread, &attributes, run, argument) == 0;
    (void)pthread_attr_destroy(&attributes);
    return started;
}

static int64_t nanoseconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* every POSIX system has this clock */
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Watches for a moment, and then sleeps. It returns after one waking, so that a member who came
 * too late for one job is watching when the next comes. */
static void await_change(member *one, member_state old) {
    const int64_t end = nanoseconds() + WATCH_NANOSECONDS;
    do {
        for (int look = 0; look < LOOKS_PER_CLOCK; look++) {
            if (one->state != old) {
                return;
            }
        }
    } while (nanoseconds() < end);
    (void)pthread_mutex_lock(&one->lock);
    one->sleepers++;
    if (one->state == old) {
        int before = 0; /* a caller that is cancelled would leave the members on its stack */
        (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
        (void)pthread_cond_wait(&one->changed, &one->lock);
        (void)pthread_setcancelstate(before, &before);
    }
    one->sleepers--;
    (void)pthread_mutex_unlock(&one->lock);
}

static void announce(member *one, member_state state) {
    one->state = state;
    if (one->sleepers > 0) {
        (void)pthread_mutex_lock(&one->lock);
        (void)pthread_mutex_unlock(&one->lock);
        (void)pthread_cond_broadcast(&one->changed);
    }
}

/* Gives the state that the member had. */
static member_state settle_offer(member *one, member_state outcome) {
    member_state found = OFFERED;
    (void)atomic_compare_exchange_strong(&one->state, &found, outcome);
    return found;
}

static void do_tasks(const job *work, task_run *own, unsigned worker) {
    task_run *tasks = own;
    do {
        for (size_t task = 0; (task = tasks->next++) < tasks->end;) {
            work->run(work->context, task, worker);
        }
        tasks = tasks->neighbour;
    } while (tasks != own);
}

static void join_in(member *self) {
    const job *work = self->job;
    sigset_t resting;
    if (work->signals != NULL) {
        (void)pthread_sigmask(SIG_SETMASK, work->signals, &resting);
    }
    if (fesetenv(&work->arithmetic) == 0) {
        do_tasks(work, &self->tasks, self->worker);
    }
    if (work->signals != NULL) {
        (void)pthread_sigmask(SIG_SETMASK, &resting, NULL);
    }
}

static void *serve(void *argument) {
    member *self = argument;
    for (member_state found; (found = settle_offer(self, WORKING)) != ENDING;) {
        if (found == OFFERED) {
            join_in(self);
            announce(self, RESTING);
        }
        await_change(self, RESTING);
    }
    return NULL;
}

/* The program's signals are not for these threads, except those that their own work raises. */
static void start_threads(member *first) {
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)sigdelset(&blocked, SIGFPE);
    (void)pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const processors allowed = processors_of_process();
    for (member *one = first; one != NULL; one = one->colleague) {
        if (!one->has_thread) {
            one->has_thread = team_start_thread(&one->thread, serve, one);
            if (!one->has_thread) {
                break;
            }
            processors_allow(one->thread, &allowed);
        }
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
}

typedef struct {
    member *first;
    unsigned count;
} crew;

/* Under the lock. It starts at the first member, so that a lone caller always gets the same. */
static crew hire(size_t wanted) {
    crew hired = {0};
    member **link = &hired.first;
    for (unsigned i = 0; pool.is_open && hired.count < wanted && i < MOST_MEMBERS; i++) {
        member *one = &members[i];
        if (i == pool.size) {
            *one = (member){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
            pool.size++;
        }
        if (!one->is_hired) {
            one->is_hired = true;
            one->worker = ++hired.count;
            *link = one;
            link = &one->colleague;
        }
    }
    *link = NULL;
    return hired;
}

static void dismiss(crew hired, bool has_computed) {
    (void)pthread_mutex_lock(&pool.lock);
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        one->is_hired = false;
    }
    pool.computing -= has_computed ? hired.count : 0;
    (void)pthread_mutex_unlock(&pool.lock);
}

static void work_with(crew hired, job *work, size_t count) {
    (void)fegetenv(&work->arithmetic); /* it only reads registers */
    /* Tasks that must start in order are all in the caller's run. */
    const size_t runs = work->signals == NULL ? hired.count + 1 : 1;
    task_run own = {0, count / runs, hired.first != NULL ? &hired.first->tasks : &own};
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        one->tasks.next = runs > 1 ? count * one->worker / runs : 0;
        one->tasks.end = runs > 1 ? count * (one->worker + 1) / runs : 0;
        one->tasks.neighbour = one->colleague != NULL ? &one->colleague->tasks : &own;
        one->job = work;
    }
    bool lacks_threads = false;
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        announce(one, OFFERED);
        lacks_threads |= !one->has_thread;
    }
    if (lacks_threads) {
        start_threads(hired.first);
    }
    do_tasks(work, &own, 0);
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        while (settle_offer(one, RESTING) == WORKING) {
            await_change(one, WORKING);
        }
    }
}

void team_run(unsigned threads, size_t count, team_task *run, void *context) {
    if (threads <= 1 || count <= 1) {
        for (size_t task = 0; task < count; task++) {
            run(context, task, 0);
        }
        return;
    }
    sigset_t signals;
    (void)pthread_sigmask(SIG_BLOCK, NULL, &signals);
    (void)pthread_mutex_lock(&pool.lock);
    const crew hired = hire(size_min(threads, count) - 1);
    (void)pthread_mutex_unlock(&pool.lock);
    work_with(hired, &(job){run, context, .signals = &signals}, count);
    dismiss(hired, false);
}

void team_compute(unsigned threads, size_t count, team_task *run, void *context) {
    if (threads <= 1 || count <= 1) {
        team_run(1, count, run, context);
        return;
    }
    size_t most = pool.most_computing;
    if (most == 0) {
        most = size_max(processors_of_process().count, LEAST_PROCESSORS) - 1;
        pool.most_computing = (unsigned)most;
    }
    (void)pthread_mutex_lock(&pool.lock);
    const size_t spare = most - size_min(most, pool.computing);
    const crew hired = hire(size_min(size_min(threads, count) - 1, spare));
    pool.computing += hired.count;
    (void)pthread_mutex_unlock(&pool.lock);
    work_with(hired, &(job){run, context, .signals = NULL}, count);
    dismiss(hired, true);
}

/* Takes the lock as held, and gives it up. */
static void end_free_threads(void) {
    unsigned free_members = 0;
    for (unsigned i = 0; i < pool.size; i++) {
        free_members += !members[i].is_hired;
    }
    const crew hired = hire(free_members);
    pool.most_computing = 0;
    (void)pthread_mutex_unlock(&pool.lock);
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        announce(one, ENDING);
    }
    for (member *one = hired.first; one != NULL; one = one->colleague) {
        if (one->has_thread) {
            (void)pthread_join(one->thread, NULL); /* it is joinable */
        }
        one->has_thread = false;
        one->state = RESTING;
    }
    dismiss(hired, false);
}

void team_hold(void) {
    pool.holds++;
}

void team_let_go(void) {
    if (--pool.holds == 0) {
        (void)pthread_mutex_lock(&pool.lock);
        end_free_threads();
    }
}

/* The threads stay behind in the parent, and one of them may have had the lock. */
static void start_afresh(void) {
    (void)pthread_mutex_init(&pool.lock, NULL);
    pool.size = pool.computing = 0;
    pool.most_computing = 0;
}

/* Before the constructors of a program that links the archive. Until then, callers work alone. */
__attribute__((constructor(101))) static void open_pool(void) {
    pool.is_open = pthread_atfork(NULL, NULL, start_afresh) == 0;
}

/* After dlclose the threads would have no code. At an exit, some may be at work, or have the lock,
 * and they end with the process. */
__attribute__((destructor(101))) static void close_pool(void) {
    if (pthread_mutex_trylock(&pool.lock) == 0) {
        end_free_threads();
    }
}
