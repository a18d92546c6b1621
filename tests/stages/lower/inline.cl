// RUN: --kernel k --dump inline

// A function that needs the work-item is inlined, whatever it asks.
// CHECK: call {{.*}}@cl.scramble
// CHECK-NEXT: call {{.*}}get_global_id
// CHECK-NOT: @cl.own_index
__attribute__((noinline)) size_t own_index(void)
{
    return get_global_id(0);
}

kernel void k(global uint *out)
{
    uint scramble(uint x);
    out[own_index()] = scramble(out[0]);
}

__attribute__((noinline)) uint scramble(uint x)
{
    return x * x + 1;
}
