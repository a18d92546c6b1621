# Makes the rows of grammar.c's table from Khronos's spirv.h, from abi/spirv_numbers.h, and from
# the grammar of OpenCL.std.
s/^#define (Spv\w+) ([0-9]+)$/    \1 = \2,/
s/^    Spv(Op\w+) = ([0-9]+),$/{SPV_OPCODE, \2, "\1"},/p
s/^    SpvCapability(\w+) = ([0-9]+),$/{SPV_CAPABILITY, \2, "\1"},/p
s/^    SpvBuiltIn(\w+) = ([0-9]+),$/{SPV_BUILT_IN, \2, "\1"},/p
s/^    SpvStorageClass(\w+) = ([0-9]+),$/{SPV_STORAGE_CLASS, \2, "\1"},/p
s/^    SpvExecutionMode(\w+) = ([0-9]+),$/{SPV_EXECUTION_MODE, \2, "\1"},/p
/"opname"/h
/"opcode"/{
    G
    s/.*"opcode" *: *([0-9]+).*"opname" *: *("\w+").*/{SPV_OPENCL_STD, \1, \2},/p
}
