/* What the files that instrument a kernel share. */
#ifndef WEFT_COMPILER_SANITIZE_SANITIZER_H
#define WEFT_COMPILER_SANITIZE_SANITIZER_H

#include "compiler/ir/flow.h"
#include "compiler/sanitize/table.h"
#include "compiler/support/job.h"

/* What mark.c leaves in the program's own code. */
#define WEFT_UNSET_TAG "weft.unset"             /* on the value that a variable starts with */
#define WEFT_MARK_DECLARED "weft.mark.declared" /* (array or struct) */
#define WEFT_MARK_OUTPUT "weft.mark.output"     /* (value) */
#define WEFT_MARK_FAULT "weft.mark.fault" /* (site kind, site size, operands...): see faults.c */
/* What async_copies.c leaves before the built-ins, with their arguments. */
#define WEFT_MARK_COPY "weft.mark.copy"
#define WEFT_MARK_AWAIT "weft.mark.await" /* with one argument, for a fence between copies */
/* What flatten.c leaves in the built-ins that it inlines. */
#define WEFT_GROUP_COPY_TAG "weft.group_copy"
#define WEFT_ARITHMETIC_TAG "weft.arithmetic" /* its branches and tables are no use of a value */

struct weft_sanitizer {
    struct weft_builder b;
    struct weft_table *table;
    LLVMValueRef kernel;
    const struct weft_flow *flow;
    LLVMValueRef item; /* the runtime's record of it, behind which the prologue goes */
    bool has_fence;

    struct weft_map handles;      /* a pointer's root -> its object's handle */
    struct weft_map variables;    /* a root or its handle -> struct weft_tracked_variable */
    struct weft_map label_arrays; /* a private variable -> the memory with its labels */
    struct weft_map declarations; /* a private variable -> its WEFT_MARK_DECLARED */
    struct weft_map written;      /* a handle -> the fewest bytes written through it */
    struct weft_map maybe_unset;  /* the set of values that may be unset */
    struct weft_map labels;       /* one of those -> its labels */
    struct weft_map staging;      /* a type -> memory for a value of it and its labels */
    struct weft_map polls;        /* the set of loads with WEFT_SITE_POLLS */
    struct weft_map components;   /* an access -> struct weft_components */
    struct weft_map hashes;       /* the set of fault marks where wrapping is probably meant */
    struct weft_map iterations;   /* a loop -> the hash of its iteration and outer ones */
    struct weft_list guards;
};

/* calls.c */

/* Calls weft_rt_sanitize_NAME with each argument as 64 bits. `result` is null for none. */
#define WEFT_CALL_RUNTIME(b, result, name, ...)                                            \
    weft_call_runtime(b, result, "weft_rt_sanitize_" #name, (LLVMValueRef[]){__VA_ARGS__}, \
                      sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))
LLVMValueRef weft_call_runtime(const struct weft_builder *b, LLVMTypeRef result, const char *name,
                               LLVMValueRef *arguments, unsigned count);
/* Calls a mark, which takes any arguments. `result` is null for none. */
#define WEFT_CALL_MARK(b, result, name, ...)                       \
    weft_call_mark(b, result, name, (LLVMValueRef[]){__VA_ARGS__}, \
                   sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))
LLVMValueRef weft_call_mark(const struct weft_builder *b, LLVMTypeRef result, const char *name,
                            LLVMValueRef *arguments, unsigned count);
bool weft_calls_named(LLVMValueRef instruction, const char *part);
/* A new site at `instruction`, as an argument. */
LLVMValueRef weft_new_site(struct weft_sanitizer *s, LLVMValueRef instruction,
                           struct weft_site site);
/* Has `call` made only if `condition` holds, from when the guards are placed. */
void weft_guard(struct weft_sanitizer *s, LLVMValueRef condition, LLVMValueRef call);
void weft_place_guards(struct weft_sanitizer *s);

/* atomics.c. Surveys come before anything has changed. */
void weft_survey_atomics(struct weft_sanitizer *s, const struct weft_list *all);
uint8_t weft_ordering_flags(const struct weft_sanitizer *s, LLVMValueRef access);

/* components.c */
void weft_survey_components(struct weft_sanitizer *s, const struct weft_list *all);
/* Whether a loaded vector is only changed in part and stored again. */
bool weft_is_only_stored_back(LLVMValueRef value, LLVMValueRef address);

/* groups.c */
/* Does nothing unless the call is a barrier, or a function of a whole group or sub-group. */
void weft_instrument_collective(struct weft_sanitizer *s, LLVMValueRef call);
/* Whether it gives a work-item another's value, whatever its own was. */
bool weft_takes_from_others(LLVMValueRef call);
bool weft_can_exchange_labels(LLVMValueRef call);
/* For such a call: whether its result depends on a work-item for which `is_unset` holds. */
LLVMValueRef weft_unset_reaches(struct weft_sanitizer *s, LLVMValueRef call, LLVMValueRef is_unset);

/* async_copies.c */
bool weft_is_async_copy(LLVMValueRef function);
void weft_mark_async_copies(LLVMModuleRef module);
/* For a WEFT_MARK_COPY or WEFT_MARK_AWAIT. */
void weft_instrument_async_copy(struct weft_sanitizer *s, LLVMValueRef mark);

/* faults.c */
void weft_mark_faults(const struct weft_builder *b, LLVMValueRef instruction);
void weft_instrument_fault(struct weft_sanitizer *s, LLVMValueRef mark);

/* hashes.c */
void weft_survey_hashes(struct weft_sanitizer *s, const struct weft_list *all);

/* images.c. False if the call neither reads nor writes an image. */
bool weft_instrument_image_access(struct weft_sanitizer *s, LLVMValueRef call);

/* coverage.c */
void weft_count_lines(struct weft_table *table, const struct weft_builder *b);

/* flatten.c */
bool weft_flatten(struct weft_job *job);
void weft_forget_bounds(LLVMValueRef function);

/* objects.c. These leave the builder anywhere. */
void weft_list_arguments(struct weft_sanitizer *s);
LLVMValueRef weft_handle_of(struct weft_sanitizer *s, LLVMValueRef pointer);
void weft_note_written(struct weft_sanitizer *s, LLVMValueRef handle, uint64_t bytes);
LLVMValueRef weft_root_of(LLVMValueRef pointer);
/* Of a private variable or a constant; 0 for other roots. */
uint64_t weft_own_size(const struct weft_sanitizer *s, LLVMValueRef root);
/* Null unless the root is a private variable. */
LLVMValueRef weft_label_array(struct weft_sanitizer *s, LLVMValueRef root);

/* labels.c */
void weft_find_maybe_unset(struct weft_sanitizer *s);
LLVMTypeRef weft_label_type(const struct weft_sanitizer *s, LLVMTypeRef type);
LLVMValueRef weft_labels_of(const struct weft_sanitizer *s, LLVMValueRef value);
/* Labels a value that may be unset and is not a load. Phis are filled in at the end. */
void weft_label_result(struct weft_sanitizer *s, LLVMValueRef instruction);
void weft_fill_label_phi(const struct weft_sanitizer *s, LLVMValueRef phi);
/* Reports `value` before `user` if any of it is unset. */
void weft_instrument_use(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef value,
                         enum weft_site_kind kind);
/* Likewise; `labels` may be null. */
void weft_instrument_labels(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef labels,
                            enum weft_site_kind kind);

/* accesses.c. False if the instruction does not touch memory. */
bool weft_instrument_access(struct weft_sanitizer *s, LLVMValueRef instruction);
/* A pointer leaves the values whose objects are tracked, just before `user`. */
void weft_remember_pointer(struct weft_sanitizer *s, LLVMValueRef user, LLVMValueRef pointer);

#endif
