#include "tests/builtins/scalars.h"

#include <CL/cl_half.h>
#include <float.h>
#include <math.h>
#include <string.h>

const struct scalar scalars[SCALAR_COUNT] = {
    {"char", 1, false, INT8_MIN, INT8_MAX, 0, 0},
    {"uchar", 1, false, 0, UINT8_MAX, 0, 0},
    {"short", 2, false, INT16_MIN, INT16_MAX, 0, 0},
    {"ushort", 2, false, 0, UINT16_MAX, 0, 0},
    {"int", 4, false, INT32_MIN, INT32_MAX, 0, 0},
    {"uint", 4, false, 0, UINT32_MAX, 0, 0},
    {"long", 8, false, INT64_MIN, INT64_MAX, 0, 0},
    {"ulong", 8, false, 0, UINT64_MAX, 0, 0},
    {"half", 2, true, -65504, 65504, 11, -24},
    {"float", 4, true, -FLT_MAX, FLT_MAX, 24, -149},
    {"double", 8, true, -DBL_MAX, DBL_MAX, 53, -1074},
};

const char *const rounding_suffixes[ROUNDING_COUNT] = {"_rte", "_rtz", "_rtp", "_rtn"};

const struct scalar *integer_type(size_t size, bool is_signed)
{
    return &scalars[2 * __builtin_ctzll(size) + !is_signed];
}

long double scalar_round(const struct scalar *type, long double value, enum rounding mode)
{
    long double (*const to_whole[])(long double) = {rintl, truncl, ceill, floorl};
    if (!type->is_floating)
        return isnan(value) ? 0
                            : fminl(fmaxl(to_whole[mode](value), type->lowest), type->highest) + 0;
    if (!isfinite(value) || value == 0)
        return value;
    int last_place = (int)fmax(ilogbl(value) + 1 - type->digits, type->least_exponent);
    long double rounded = ldexpl(to_whole[mode](ldexpl(value, -last_place)), last_place);
    if (fabsl(rounded) <= type->highest)
        return rounded;
    bool outward = mode == TO_EVEN || mode == (value > 0 ? UPWARD : DOWNWARD);
    return copysignl(outward ? INFINITY : type->highest, value);
}

long double scalar_wrap(const struct scalar *type, __int128 value)
{
    return scalar_get(type, &value, 0);
}

long double scalar_get(const struct scalar *type, const void *array, size_t index)
{
    union {
        uint64_t bits;
        cl_half as_half;
        float as_float;
        double as_double;
    } element = {0};
    memcpy(&element, (const char *)array + index * type->size, type->size);
    switch (type - scalars) {
    case HALF: return cl_half_to_float(element.as_half);
    case FLOAT: return element.as_float;
    case DOUBLE: return element.as_double;
    default: break;
    }
    long double value = element.bits;
    return value > type->highest ? value + 2 * type->lowest : value;
}

void scalar_set(const struct scalar *type, void *array, size_t index, long double value)
{
    switch (type - scalars) {
    case HALF: ((cl_half *)array)[index] = cl_half_from_double((double)value, CL_HALF_RTE); break;
    case FLOAT: ((float *)array)[index] = (float)value; break;
    case DOUBLE: ((double *)array)[index] = (double)value; break;
    default: memcpy((char *)array + index * type->size, &(__int128){(__int128)value}, type->size);
    }
}

static long double special_value(const struct scalar *type, size_t index)
{
    long double low = type->lowest, high = type->highest, tiny = ldexpl(1, type->least_exponent);
    const long double integers[SPECIALS] = {0,   1,       2,    -1,       -2,       7,
                                            low, low + 1, high, high - 1, high / 2, high / 2 + 1};
    const long double floats[SPECIALS] = {0,   -0.0, 1,    -1,       0.5,       -2.5,
                                          low, high, tiny, INFINITY, -INFINITY, NAN};
    return (type->is_floating ? floats : integers)[index % SPECIALS];
}

/* Few significant bits make ties, and a last step of one makes values just beside them. */
static long double random_value(const struct scalar *type, uint64_t *state)
{
    uint64_t bits = test_random(state), choice = test_random(state);
    if (choice % 4 == 0)
        return scalar_get(type, &bits, 0);
    unsigned size = 8 * type->size, kept = 1 + (choice >> 8) % size;
    bits >>= 64 - kept;
    if (type->is_floating) {
        int exponent = (int)((choice >> 16) % (type->size == 2 ? 42 : 94)) - 27 - (int)kept;
        long double value = ldexpl(bits, exponent);
        scalar_set(type, &bits, 0, choice & 4 ? -value : value);
    } else {
        bits <<= (choice >> 16) % (size - kept + 1);
        bits = choice & 4 ? -bits : bits;
    }
    bits += (choice >> 32) % 3 - 1;
    return scalar_get(type, &bits, 0);
}

void *scalar_samples(const struct scalar *type, size_t count, size_t special_count, size_t repeat)
{
    void *samples = test_allocate(count * type->size);
    uint64_t state = repeat;
    for (size_t i = 0; i < count; i++)
        scalar_set(type, samples, i,
                   i < special_count ? special_value(type, i / repeat)
                                     : random_value(type, &state));
    return samples;
}

bool same_value(long double actual, long double expected)
{
    return isnan(expected) ? isnan(actual)
                           : actual == expected && !signbit(actual) == !signbit(expected);
}

char *source_for(const struct scalar *type, const char *body)
{
    return test_format("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "#define PASTE_(a, b) a##b\n"
                       "#define PASTE(a, b) PASTE_(a, b)\n"
                       "#define T %s\n"
                       "#define M %s\n%s",
                       type->name, integer_type(type->size, true)->name, body);
}

struct operands sample_operands(const struct scalar *type)
{
    enum { TRIPLES = SPECIALS * SPECIALS * SPECIALS, COUNT = 2 * TRIPLES + 48 };
    return (struct operands){type, COUNT, scalar_samples(type, COUNT, TRIPLES, 1),
                             scalar_samples(type, COUNT, TRIPLES, SPECIALS),
                             scalar_samples(type, COUNT, TRIPLES, SPECIALS * SPECIALS)};
}

void **evaluate(struct operands operands, unsigned width, const struct formula *formulas,
                size_t count)
{
    size_t stride = operands.count * sizeof(cl_long), size = operands.count * operands.type->size;
    const char *source = width == 1 ? "#define V(name) name\n"
                                      "#define vload(i, p) (p)[i]\n"
                                      "#define vstore(value, i, p) (p)[i] = (value)\n"
                                    : test_format("#define V(name) PASTE(name, %u)\n", width);
    source = test_format(
        "%s kernel void evaluate(global T *a, global T *b, global T *c, global char *out) {\n"
        "size_t i = get_global_id(0);\n"
        "V(T) x = V(vload)(i, a), y = V(vload)(i, b), z = V(vload)(i, c);\n",
        source);
    char *out = test_allocate(count * stride);
    void **results = test_allocate(count * sizeof *results);
    for (size_t i = 0; i < count; i++) {
        results[i] = out + i * stride;
        source = test_format("%s V(vstore)(%s, i, (global %s *)(out + %zu));\n", source,
                             formulas[i].expression, formulas[i].result->name, i * stride);
    }
    TEST_RUN(test_kernel(source_for(operands.type, test_format("%s}", source)), ""),
             RANGE_1D(operands.count / width, 0), ARG_IN(operands.x, size),
             ARG_IN(operands.y, size), ARG_IN(operands.z, size), ARG_INOUT(out, count * stride));
    return results;
}
