/* What `weft profile` needs to know about a variant that it has sampled. */
#ifndef WEFT_COMPILER_PROFILE_PROFILE_H
#define WEFT_COMPILER_PROFILE_PROFILE_H

#include "abi/message.h"
#include "compiler/support/job.h"

/* Adds a remark "  line N: ..." for each line that takes floats through double and back.
 * Needs: program IR, since built-in functions may use doubles on purpose. */
void weft_remark_on_doubles(LLVMModuleRef module, struct weft_text *report);

struct weft_line_table {
    struct weft_text rows;  /* struct weft_line_row */
    struct weft_text files; /* struct weft_line_file */
};

/* Of a job that was compiled with `line_table`. It has no rows unless the code is the same, byte
 * for byte, as in `earlier_object`. */
struct weft_line_table weft_read_line_table(const struct weft_job *job,
                                            struct weft_bytes earlier_object);
void weft_line_table_free(struct weft_line_table *table);

#endif
