// RUN: --kernel k --flags 31 --dump simplify

// A small array goes to registers, and a load stays behind its barrier.
// CHECK-NOT: alloca
// CHECK: call void @weft.{{.*}}barrier
// CHECK: load float, ptr addrspace(3)
kernel void k(global float *data, local float *shared)
{
    float own[4];
    for (int i = 0; i < 4; i++)
        own[i] = data[4 * get_global_id(0) + i];
    shared[get_local_id(0)] = own[0] + own[3];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[4 * get_global_id(0)] = shared[get_local_id(0)] + own[1];
}
