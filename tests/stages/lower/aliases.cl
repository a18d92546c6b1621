// RUN: --kernel k --dump aliases

// Buffers share a tag unless they are restrict, and local memory is one thread's alone.
// CHECK: store i32 1, {{.*}} !tbaa [[BUFFERS:![0-9]+]]
// CHECK: store i32 2, {{.*}} !tbaa [[BUFFERS]]
// CHECK: store i32 3,
// CHECK-NOT: !tbaa [[BUFFERS]]{{$}}
// CHECK: atomicrmw {{.*}} addrspace(3) {{.*}} syncscope("singlethread")
// CHECK-NOT: singlethread
kernel void k(global int *a, global int *b, global int *restrict c, local int *count)
{
    *a = 1;
    *b = 2;
    *c = 3;
    atomic_inc(count);
    atomic_inc(a);
}
