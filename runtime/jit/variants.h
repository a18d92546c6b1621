/* One kernel of a module, and the variants of it that have been compiled. */
#ifndef WEFT_RUNTIME_JIT_VARIANTS_H
#define WEFT_RUNTIME_JIT_VARIANTS_H

#include "runtime/jit/compiler.h"
#include "runtime/jit/module.h"
#include "runtime/jit/trial.h"
#include "runtime/loader/code.h"

/* The facts of abi/facts.h, numbered so that a set of them is a mask. */
enum weft_fact {
    /* The first four are the bits of weft_fact_flags, and have no value. */
    WEFT_LOCAL_SIZE_FACT = 4,
    WEFT_GLOBAL_SIZE_FACT, /* and the next two */
    WEFT_FIRST_ARGUMENT_FACT = WEFT_GLOBAL_SIZE_FACT + 3,
    WEFT_MAX_FACTS = 64,
};

#define WEFT_FLAG_FACTS ((UINT64_C(1) << WEFT_LOCAL_SIZE_FACT) - 1)
#define WEFT_LOCAL_SIZE_FACTS (UINT64_C(1) << WEFT_LOCAL_SIZE_FACT)
#define WEFT_GLOBAL_SIZE_FACTS (UINT64_C(7) << WEFT_GLOBAL_SIZE_FACT)

/* Runs its body with `fact` as each member of a set. */
#define WEFT_FOR_EACH_FACT(fact, set)                                                  \
    for (uint64_t rest_ = (set), fact; rest_ && (fact = __builtin_ctzll(rest_), true); \
         rest_ &= rest_ - 1)

/* What is true of one launch. */
struct weft_launch_facts {
    uint64_t held;
    uint64_t values[WEFT_MAX_FACTS];
};

struct weft_variant {
    struct weft_variant *older;
    struct weft_code code;
    bool hot;
    atomic_bool on_trial; /* it runs only in a trial, unless it wins that */
    char *changes;        /* that the tuner made to its plan; or null */
    /* Lines of other changes that are worth a trial; or null. The holder of the JIT kernel's
     * `compiling` may change them. */
    _Atomic(char *) untried;
    uint64_t assumed;
    uint64_t values[];
};

/* Threads that race to update these can only spoil a guess, so all accesses are relaxed. */
struct weft_fact_history {
    _Atomic uint64_t value;
    _Atomic uint64_t changed_at_ns; /* by the JIT kernel's spent_ns */
    _Atomic uint32_t changes;
};

struct weft_jit_kernel {
    struct weft_module *module;
    const struct weft_kernel_description *kernel;
    unsigned fact_count;
    uint64_t base_facts;
    struct weft_fact_source {
        uint32_t index;                      /* of the argument */
        struct weft_field_description field; /* zeros for all of it */
    } sources[WEFT_MAX_FACTS - WEFT_FIRST_ARGUMENT_FACT];

    /* The list only grows, so it is read with no lock. */
    _Atomic(struct weft_variant *) newest;
    struct weft_long_lock first_compile; /* held while compiling a variant that launches wait for */
    _Atomic uint32_t base_count;
    _Atomic uint64_t compile_ns;                /* what the last variant took */
    _Atomic float ns_per_item;                  /* in the last launch; 0 before the first */
    _Atomic(const struct weft_variant *) timed; /* the one that began the last launch */

    /* The rest is for specialise.c, usage.c and tuner.c. */
    struct weft_long_lock compiling; /* held by the thread that is doing so in the background */
    atomic_bool has_history;
    _Atomic uint32_t hot_count;
    _Atomic uint32_t trial_count;
    _Atomic uint64_t varied; /* the facts that have ever changed */
    _Atomic uint64_t spent_ns;
    _Atomic uint64_t wanting_ns; /* spent in launches that a new variant would suit better */
    /* Real time in general variants, and how much of it the cache has been told. */
    _Atomic uint64_t general_ns, recorded_ns;
    struct weft_long_lock noting; /* held while updating its note */
    struct weft_trial trial;
    struct weft_fact_history history[];
};

struct weft_compile_failure {
    char reason[1024];
};

/* Null if memory runs out. */
struct weft_jit_kernel *weft_jit_kernel_new(struct weft_module *module,
                                            const struct weft_kernel_description *kernel);
void weft_jit_kernel_free(struct weft_jit_kernel *jit);

/* `flags` are the weft_fact_flags that hold. The local size counts if any group has it. */
void weft_collect_facts(const struct weft_jit_kernel *jit, const struct weft_launch *launch,
                        uint32_t flags, struct weft_launch_facts *facts);

/* The variant that assumes most, of those that assume only facts among `usable`; or null. */
const struct weft_variant *weft_variant_best(const struct weft_jit_kernel *jit,
                                             const struct weft_launch_facts *facts,
                                             uint64_t usable);

/* Which variant to make. */
struct weft_variant_order {
    const uint64_t *values; /* of the facts */
    uint64_t assumed;
    bool hot;
    const char *changes; /* to the plan, or null; such a variant is on trial */
};

/* Adds a variant and returns it; or null. */
struct weft_variant *weft_variant_compile(struct weft_jit_kernel *jit,
                                          struct weft_variant_order order,
                                          enum weft_priority priority,
                                          struct weft_compile_failure *failure);
/* The same, if the cache has it. */
struct weft_variant *weft_variant_recall(struct weft_jit_kernel *jit,
                                         struct weft_variant_order order);
/* Makes the cache give this variant, with what it has untried, for its facts. */
void weft_variant_remember(const struct weft_jit_kernel *jit, const struct weft_variant *variant);

/* The cache also keeps one note for each kernel. Recalling fails if it has none of that size. */
bool weft_recall_note(const struct weft_jit_kernel *jit, void *note, size_t size);
void weft_remember_note(const struct weft_jit_kernel *jit, const void *note, size_t size);

#endif
