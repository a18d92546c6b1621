/* Limits that the device reports and that generated code relies on. Valid as OpenCL C too. */
#ifndef WEFT_ABI_LIMITS_H
#define WEFT_ABI_LIMITS_H

#define WEFT_MAX_WORK_GROUP_SIZE 4096
#define WEFT_MAX_LOCAL_BYTES (256 * 1024)
/* Of weft_group_run.local_arguments: the most __local memory, and padding for each argument. */
#define WEFT_LOCAL_ARGUMENT_ROOM (2 * WEFT_MAX_LOCAL_BYTES)
/* The alignment of long16: buffers, __local arguments and the blocks in launch.h all have it. */
#define WEFT_ALIGNMENT 128
/* Of weft_launch.program_variables. */
#define WEFT_VARIABLE_ALIGNMENT 4096
/* For kernels that do not ask for 8, 32 or 64. */
#define WEFT_DEFAULT_SUB_GROUP_SIZE 16
#define WEFT_MAX_SUB_GROUP_SIZE 64

#endif
