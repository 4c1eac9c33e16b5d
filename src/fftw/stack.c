#include "fftw/stack.h"

/* Other C libraries lack the calls that change stacks. */
#ifdef __GLIBC__
#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

/* The engine's 32 KiB and our own frames. A borrowed stack also has room for signal handlers. */
enum { NEEDED_BYTES = 52 << 10, BORROWED_BYTES = 256 << 10 };

typedef struct {
    char bytes[BORROWED_BYTES];
    ucontext_t caller, callee;
    void (*run)(void *);
    void *context;
} spare_stack;

_Thread_local stack_zone stack_low_zone
    __attribute__((tls_model("initial-exec"))) = {0, UINTPTR_MAX};

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t spare_key;
static bool has_key;

static void create_key(void) {
    has_key = pthread_key_create(&spare_key, free) == 0;
}

/* A stack that cannot be measured is taken to be large. */
static stack_zone measure(void) {
    pthread_attr_t attributes;
    void *floor = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        (void)pthread_attr_getstack(&attributes, &floor, &bytes); /* the attributes are valid */
        (void)pthread_attr_destroy(&attributes);
    }
    return (stack_zone){(uintptr_t)floor, bytes < NEEDED_BYTES ? bytes : NEEDED_BYTES};
}

/* It lasts as long as the thread. */
static spare_stack *own_spare(void) {
    if (pthread_once(&key_once, create_key) != 0 || !has_key) {
        return NULL;
    }
    spare_stack *spare = pthread_getspecific(spare_key);
    if (spare == NULL) {
        spare = malloc(sizeof *spare);
        if (spare == NULL || pthread_setspecific(spare_key, spare) != 0) {
            free(spare);
            return NULL;
        }
    }
    return spare;
}

static void enter(void) {
    const spare_stack *spare = pthread_getspecific(spare_key);
    spare->run(spare->context);
}

/* getcontext takes over the caller's present signal mask and rounding. */
static bool call_on(spare_stack *spare) {
    if (getcontext(&spare->callee) != 0) {
        return false;
    }
    spare->callee.uc_stack = (stack_t){.ss_sp = spare->bytes, .ss_size = sizeof spare->bytes};
    spare->callee.uc_link = &spare->caller;
    makecontext(&spare->callee, enter, 0);
    return swapcontext(&spare->caller, &spare->callee) == 0;
}

bool stack_call(void (*run)(void *), void *context) {
    if (stack_low_zone.span == UINTPTR_MAX) {
        stack_low_zone = measure();
    }
    if (!stack_may_be_short()) {
        run(context);
        return true;
    }
    spare_stack *spare = own_spare();
    if (spare == NULL) {
        return false;
    }
    spare->run = run;
    spare->context = context;
    return call_on(spare);
}

#else

bool stack_call(void (*run)(void *), void *context) {
    run(context);
    return true;
}

#endif
