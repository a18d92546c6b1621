/* The source of the binaries in this folder, which every later release must load and run. They
 * were built with -cl-std=CL3.0, by clBuildProgram and clCompileProgram. Never make them again.
 * Those with spirv in their names went through Clang 15 and llvm-spirv 15, less CLK_NULL_EVENT. */
typedef struct {
    char step;
    long base;
} settings;

global int launches = 10;
global int *global counter = &launches;
constant float weights[4] = {1.0f, 4.0f, 9.0f, 16.0f};

kernel void reverse(global int *data, local int *staging, settings with)
{
    local int first;
    size_t i = get_local_id(0);
    staging[i] = data[get_global_id(0)];
    if (i == 0)
        first = staging[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = staging[get_local_size(0) - 1 - i] * with.step + with.base + first;
}

kernel void count(global int *out)
{
    out[0] = atomic_inc(counter);
    out[1] = sub_group_reduce_add(convert_int_sat(sqrt(weights[out[1] & 3])));
    printf("%s %v2d\n", "stored", (int2)(out[0], out[1]));
}

kernel void sample(global float4 *out, read_only image2d_t image)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
    *out = read_imagef(image, linear, (float2)(1.0f, 0.5f));
}

kernel void delegate(global int *out, queue_t queue)
{
    clk_event_t done = CLK_NULL_EVENT;
    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4), 0, NULL, &done, ^{
      out[get_global_id(0)] = 7 * get_global_id(0);
    });
    if (done != CLK_NULL_EVENT)
        release_event(done);
}
