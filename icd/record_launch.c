/* Recording launches in a command buffer, and changing them later. */
#include "icd/api.h"
#include "icd/command_buffer.h"
#include "icd/info.h"
#include "icd/kernel.h"
#include "icd/properties.h"

#include <string.h>

static cl_context context_of(cl_command_buffer_khr buffer)
{
    return buffer->queue->context;
}

static bool is_mutable(cl_command_buffer_khr buffer)
{
    return weft_property(buffer->properties, CL_COMMAND_BUFFER_FLAGS_KHR, 0) &
           CL_COMMAND_BUFFER_MUTABLE_KHR;
}

static cl_mutable_dispatch_fields_khr updatable_fields(const struct weft_record *record)
{
    return weft_property(record->properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR,
                         WEFT_UPDATABLE_FIELDS);
}

static cl_int check_launch_record(const struct weft_record *record, cl_kernel kernel,
                                  const struct weft_work_sizes *sizes)
{
    static const cl_properties known[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR,
                                          CL_MUTABLE_DISPATCH_ASSERTS_KHR, 0};
    cl_int status = weft_check_record(record);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = context_of(record->buffer);
    if ((status = weft_check_properties(context, record->properties, known, CL_INVALID_VALUE)))
        return status;
    cl_bitfield asserts = weft_property(record->properties, CL_MUTABLE_DISPATCH_ASSERTS_KHR, 0) |
                          weft_property(record->buffer->properties,
                                        CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0);
    if (updatable_fields(record) & ~(cl_bitfield)WEFT_UPDATABLE_FIELDS ||
        asserts & ~(cl_bitfield)CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR)
        return weft_error(context, CL_INVALID_VALUE, "a property's value has an unknown bit");
    if (asserts && !sizes->local)
        return weft_error(context, CL_INVALID_VALUE,
                          "asserting a number of work-groups needs a local_work_size");
    if ((status = weft_check_kernel_context(context, kernel)))
        return status;
    return weft_check_dimensions(context, sizes->dimensions);
}

static bool has_all_arguments(cl_kernel kernel)
{
    for (size_t i = 0; i < kernel->description->argument_count; i++)
        if (kernel->arguments[i].binding == WEFT_UNBOUND)
            return false;
    return true;
}

/* Sizes that are null stay as they were. */
static void set_sizes(struct weft_dispatch_state *state, const struct weft_work_sizes *sizes)
{
    size_t bytes = sizes->dimensions * sizeof(size_t);
    if (sizes->offset)
        memcpy(state->offset, sizes->offset, bytes);
    if (sizes->global)
        memcpy(state->global, sizes->global, bytes);
    if (sizes->local)
        memcpy(state->local, sizes->local, bytes);
    state->has_local |= sizes->local != NULL;
}

/* Makes none while the kernel lacks arguments that an update can still give it. */
static cl_int make_launch(cl_mutable_command_khr dispatch, const struct weft_dispatch_state *state,
                          struct weft_command **launch)
{
    *launch = NULL;
    if (is_mutable(dispatch->buffer) && dispatch->updatable & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR &&
        !has_all_arguments(state->kernel))
        return CL_SUCCESS;
    struct weft_work_sizes sizes = {dispatch->dimensions, state->offset, state->global,
                                    state->has_local ? state->local : NULL};
    return weft_make_launch(dispatch->buffer->queue, CL_COMMAND_NDRANGE_KERNEL, state->kernel,
                            &sizes, launch);
}

static cl_int clone_kernel(cl_kernel kernel, cl_kernel *clone)
{
    if (weft_kernel_clone(kernel, clone) == CL_SUCCESS)
        return CL_SUCCESS;
    *clone = NULL;
    return weft_out_of_memory(kernel->program->context);
}

static cl_int record_dispatch(const struct weft_record *record, cl_kernel kernel,
                              const struct weft_work_sizes *sizes)
{
    cl_mutable_command_khr dispatch = weft_dispatch_new(record->buffer, kernel);
    if (!dispatch)
        return weft_out_of_memory(context_of(record->buffer));
    dispatch->dimensions = sizes->dimensions;
    dispatch->updatable = updatable_fields(record);
    dispatch->property_count = weft_copy_properties(dispatch->properties, record->properties);
    set_sizes(&dispatch->state, sizes);

    struct weft_command *launch;
    cl_int status = clone_kernel(kernel, &dispatch->state.kernel);
    if (status != CL_SUCCESS || (status = make_launch(dispatch, &dispatch->state, &launch))) {
        weft_unref(dispatch);
        return status;
    }
    return weft_record(record, launch, dispatch);
}

static cl_int record_launch(cl_command_buffer_khr buffer, cl_command_queue queue,
                            const cl_properties *properties, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_sync_point_khr *wait_list,
                            cl_sync_point_khr *sync_point, cl_mutable_command_khr *handle)
{
    struct weft_record record = {buffer,    queue,      properties, wait_count,
                                 wait_list, sync_point, handle};
    struct weft_work_sizes sizes = {dimensions, offset, global, local};
    cl_int status = check_launch_record(&record, kernel, &sizes);
    if (status != CL_SUCCESS)
        return status;
    if (handle)
        return record_dispatch(&record, kernel, &sizes);
    struct weft_command *launch;
    status = weft_make_launch(buffer->queue, CL_COMMAND_NDRANGE_KERNEL, kernel, &sizes, &launch);
    return status == CL_SUCCESS ? weft_record(&record, launch, NULL) : status;
}

static cl_mutable_dispatch_fields_khr changed_fields(const struct weft_dispatch_config *config)
{
    return (config->global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
           (config->global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
           (config->local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
           (config->num_args || config->num_svm_args ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
           (config->num_exec_infos ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
}

static cl_int check_config(cl_command_buffer_khr buffer, cl_uint type,
                           const struct weft_dispatch_config *config)
{
    cl_context context = context_of(buffer);
    if (type != WEFT_DISPATCH_CONFIG_TYPE || !config)
        return weft_error(context, CL_INVALID_VALUE, "a config is null or of an unknown type");
    cl_mutable_command_khr dispatch = config->command;
    if (!weft_object_is(dispatch, WEFT_MUTABLE_COMMAND) || dispatch->buffer != buffer)
        return weft_error(context, CL_INVALID_MUTABLE_COMMAND_KHR,
                          "a config's command is not from this command buffer");
    if (config->work_dim && config->work_dim != dispatch->dimensions)
        return weft_error(context, CL_INVALID_OPERATION,
                          "work_dim is %u, but the launch was recorded with %u", config->work_dim,
                          dispatch->dimensions);
    if (changed_fields(config) & ~dispatch->updatable)
        return weft_error(context, CL_INVALID_OPERATION,
                          "a config changes a field that was not recorded as updatable");
    if (!config->arg_list != !config->num_args || !config->arg_svm_list != !config->num_svm_args ||
        !config->exec_info_list != !config->num_exec_infos)
        return weft_error(context, CL_INVALID_VALUE,
                          "each list in a config must be null exactly if its length is 0");
    return CL_SUCCESS;
}

static cl_int stage(const struct weft_dispatch_config *config)
{
    cl_mutable_command_khr dispatch = config->command;
    struct weft_dispatch_state *staged = &dispatch->staged;
    cl_int status = CL_SUCCESS;
    if (!staged->kernel) {
        *staged = dispatch->state;
        status = clone_kernel(dispatch->state.kernel, &staged->kernel);
    }
    set_sizes(staged, &(struct weft_work_sizes){dispatch->dimensions, config->global_work_offset,
                                                config->global_work_size, config->local_work_size});
    for (cl_uint i = 0; i < config->num_args && status == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_arg_khr *argument = &config->arg_list[i];
        status = weft_set_kernel_argument(staged->kernel, argument->arg_index, argument->arg_size,
                                          argument->arg_value);
    }
    for (cl_uint i = 0; i < config->num_svm_args && status == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_arg_khr *argument = &config->arg_svm_list[i];
        status = weft_set_kernel_pointer(staged->kernel, argument->arg_index, argument->arg_value);
    }
    for (cl_uint i = 0; i < config->num_exec_infos && status == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_exec_info_khr *info = &config->exec_info_list[i];
        status = weft_set_kernel_exec_info(staged->kernel, info->param_name, info->param_value_size,
                                           info->param_value);
    }
    return status;
}

static bool is_uniform(const struct weft_dispatch_state *state)
{
    for (int axis = 0; axis < 3; axis++)
        if (state->local[axis] && state->global[axis] % state->local[axis])
            return false;
    return true;
}

static cl_int stage_launch(cl_mutable_command_khr dispatch)
{
    if (dispatch->staged_launch)
        return CL_SUCCESS;
    if (is_uniform(&dispatch->staged) != is_uniform(&dispatch->state))
        return weft_error(
            context_of(dispatch->buffer), CL_INVALID_OPERATION,
            "an update may not change whether the local size divides the global size");
    return make_launch(dispatch, &dispatch->staged, &dispatch->staged_launch);
}

/* All of them or none. Several may be for one launch. */
static cl_int apply(cl_uint count, const struct weft_dispatch_config *const *configs)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = stage(configs[i]);
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++)
        status = stage_launch(configs[i]->command);
    for (cl_uint i = 0; i < count; i++) {
        if (status != CL_SUCCESS)
            weft_dispatch_roll_back(configs[i]->command);
        else if (configs[i]->command->staged.kernel)
            weft_dispatch_commit(configs[i]->command);
    }
    return status;
}

/* The old draft passes a pointer where the count is, so this takes the whole register. A caller
 * need not clear the upper half for a count. */
static cl_int update(cl_command_buffer_khr buffer, uintptr_t second, const cl_uint *types,
                     const void **configs)
{
    cl_int status = weft_check_handle(buffer, WEFT_COMMAND_BUFFER);
    if (status != CL_SUCCESS)
        return status;
    enum { MOST_CONFIGS = 1 << 20 };
    cl_uint count = (cl_uint)second;
    if (second > MOST_CONFIGS && count > buffer->step_count)
        return weft_error(context_of(buffer), CL_INVALID_OPERATION,
                          "num_configs is over %d, or else " WEFT_OLD_DRAFT, MOST_CONFIGS);
    if (!buffer->is_finalized || !is_mutable(buffer))
        return weft_error(
            context_of(buffer), CL_INVALID_OPERATION,
            "only a finalized command buffer with CL_COMMAND_BUFFER_MUTABLE_KHR can be updated");
    if (!types != !count || !configs != !count)
        return weft_error(context_of(buffer), CL_INVALID_VALUE,
                          "config_types and configs must be null exactly if num_configs is 0");
    for (cl_uint i = 0; i < count; i++)
        if ((status = check_config(buffer, types[i], configs[i])))
            return status;
    return apply(count, (const struct weft_dispatch_config *const *)configs);
}

static cl_int get_info(cl_mutable_command_khr dispatch, cl_mutable_command_info_khr name,
                       size_t capacity, void *value, size_t *size_ret)
{
    cl_int status = weft_check_handle(dispatch, WEFT_MUTABLE_COMMAND);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out =
        &(struct weft_info){context_of(dispatch->buffer), capacity, value, size_ret};
    const struct weft_dispatch_state *state = &dispatch->state;
    cl_uint dimensions = dispatch->dimensions;
    switch (name) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return weft_info_handle(out, dispatch->buffer->queue);
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: return weft_info_handle(out, dispatch->buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: return weft_info_uint(out, CL_COMMAND_NDRANGE_KERNEL);
    case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR:
        return weft_info_array(out, dispatch->properties, dispatch->property_count);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR: return weft_info_handle(out, dispatch->original);
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return weft_info_uint(out, dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:
        return weft_info_array(out, state->offset, dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:
        return weft_info_array(out, state->global, dimensions);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
        return weft_info_array(out, state->local, dimensions);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_record_launch_api(cl_icd_dispatch *table)
{
    (void)table;
    WEFT_ADD_EXTENSION(cl_khr_command_buffer, clCommandNDRangeKernelKHR, record_launch);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer_mutable_dispatch, clUpdateMutableCommandsKHR, update);
    WEFT_ADD_EXTENSION(cl_khr_command_buffer_mutable_dispatch, clGetMutableCommandInfoKHR,
                       get_info);
}
