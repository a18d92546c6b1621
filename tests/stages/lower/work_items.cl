// RUN: --kernel k --local 16,1,1 --dump work-items

// CHECK: define
// CHECK-NOT: call {{.*}}get_
// CHECK: store i64 16,
// CHECK: store i64 0,
// CHECK: store i64 1,
// CHECK: store i64 %
kernel void k(global ulong *out)
{
    out[0] = get_local_size(0);
    out[1] = get_local_id(1);
    out[2] = get_global_size(7);
    out[3] = get_local_id(0);
}
