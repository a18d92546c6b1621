/* Buffers that a kernel only updates with atomics, as a histogram is.
 *
 * If nothing in the launch can read such a buffer, nothing can tell when an update lands. A thread
 * may then collect its updates in a private copy, with no lock, and apply them later. */
#ifndef WEFT_COMPILER_ANALYSIS_ATOMICS_H
#define WEFT_COMPILER_ANALYSIS_ATOMICS_H

#include "abi/facts.h"
#include "compiler/ir/flow.h"

struct weft_updated_buffer {
    unsigned input;
    LLVMTypeRef type;
    LLVMAtomicRMWBinOp operation; /* that merges two updates */
    struct weft_list updates;
};

/* Of struct weft_updated_buffer. */
struct weft_list weft_find_updated_buffers(const struct weft_facts *facts,
                                           const struct weft_flow *body);

#endif
