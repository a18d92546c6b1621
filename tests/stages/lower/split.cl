// RUN: --kernel k --dump split

// The arithmetic is split, and the accesses stay whole.
// CHECK: load <2 x float>
// CHECK-COUNT-2: fmul float
// CHECK: store <2 x float>
kernel void k(global float2 *data)
{
    data[get_global_id(0)] *= 3;
}
