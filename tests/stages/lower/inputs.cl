// RUN: --kernel k --arg 1=7 --dump inputs

// A known argument becomes a constant, and another does not.
// CHECK: mul i32 7, %
kernel void k(global int *out, int known, int unknown)
{
    *out = known * unknown;
}
