/* What all the functions that record a command share. Every error is explained. */
#ifndef WEFT_ICD_COMMAND_BUFFER_H
#define WEFT_ICD_COMMAND_BUFFER_H

#include "icd/check.h"
#include "runtime/exec/command_buffer.h"

#define WEFT_UPDATABLE_FIELDS                                                      \
    (CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR | \
     CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |      \
     CL_MUTABLE_DISPATCH_EXEC_INFO_KHR)

/* Headers from before July 2024, such as Debian 12's, give some functions other parameters. */
#define WEFT_OLD_DRAFT                                                                         \
    "the program was compiled for a draft of cl_khr_command_buffer before 0.9.5, so build it " \
    "with newer OpenCL headers"

/* The arguments that every clCommand function has. */
struct weft_record {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    const cl_properties *properties;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
    cl_mutable_command_khr *handle;
};

/* All but the properties and the handle. */
cl_int weft_check_record(const struct weft_record *record);

/* Takes over `step` and `dispatch`, as weft_command_buffer_append does. */
cl_int weft_record(const struct weft_record *record, struct weft_command *step,
                   cl_mutable_command_khr dispatch);

#endif
