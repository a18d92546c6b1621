/* Fits the maths functions' polynomials and prints builtins/maths/polynomials.h.
 *
 * Each is the weighted minimax fit by Lawson's algorithm: least squares, repeated with more weight
 * where the error was larger. The leading coefficients are rounded one at a time, and the rest are
 * fitted again to make up for it. */
#include <stdbool.h>
#include <stdio.h>

typedef __float128 quad;

/* glibc has these, but declares them only for some compilers. */
quad asinf128(quad), atanf128(quad), atanhf128(quad), cbrtf128(quad), cosf128(quad);
quad coshf128(quad), erfcf128(quad), expf128(quad), expm1f128(quad), lgammaf128(quad);
quad log1pf128(quad), logf128(quad), sinf128(quad), sinhf128(quad), sqrtf128(quad);
quad tgammaf128(quad);

enum { POINTS = 200, MAX_TERMS = 24, ROUNDS = 16, ROUNDED_IN_TURN = 3 };

#define PI (4 * atanf128(1))
#define LN2 logf128(2)

/* What the polynomial should be at a point, and what turns its error into the function's relative
 * error. */
struct sample {
    quad value, weight;
};

/* For f = head + factor * polynomial. */
static struct sample tail_of(quad f, quad head, quad factor)
{
    return (struct sample){(f - head) / factor, factor / f};
}

static struct sample odd_tail(quad (*f)(quad), quad square)
{
    quad x = sqrtf128(square);
    return tail_of(f(x), x, x * square);
}

static quad log_of_ratio(quad u)
{
    return 2 * atanhf128(u / 2);
}

#define TARGET(name, ...)                  \
    static struct sample name##_at(quad x) \
    {                                      \
        return __VA_ARGS__;                \
    }

TARGET(exp, tail_of(expf128(x), 1, x))
TARGET(exp2, tail_of(expf128(x *LN2), 1, x))
TARGET(exp10, tail_of(expf128(x *logf128(10)), 1, x))
TARGET(expm1, tail_of(expm1f128(x), x, x *x))
TARGET(sinh, odd_tail(sinhf128, x))
TARGET(cosh, tail_of(coshf128(sqrtf128(x)), 1, x))
TARGET(log1p, tail_of(log1pf128(x), x, x *x))
TARGET(log2, tail_of(log1pf128(x) / LN2, 0, x))
TARGET(log_ratio, odd_tail(log_of_ratio, x))
TARGET(cbrt, tail_of(cbrtf128(x), 0, 1))
TARGET(sin, odd_tail(sinf128, x))
TARGET(asin, odd_tail(asinf128, x))
TARGET(atan, odd_tail(atanf128, x))
TARGET(gamma, tail_of(1 / tgammaf128(1 + x), 1, x))
TARGET(stirling, tail_of(expf128(lgammaf128(1 / x) + (1 / x - 0.5) * logf128(x) + 1 / x), 0, 1))

/* erf(x) = 1 - exp(-x * polynomial). The least weight keeps the fit sane where erf is nearly 1. */
static struct sample erf_at(quad x)
{
    quad rest = erfcf128(x);
    return (struct sample){-logf128(rest) / x, x * rest / (1 - rest) + 1e-13};
}

/* erfc(x) = exp(-x^2) * polynomial / (1 + 2x), where t = (x - 3) / (x + 3). */
static struct sample erfc_at(quad t)
{
    quad x = 3 * (1 + t) / (1 - t);
    return tail_of(erfcf128(x) * expf128(x * x) * (1 + 2 * x), 0, 1);
}

static const struct fit {
    const char *name;
    struct sample (*at)(quad);
    double low, high;
    int float_terms, double_terms;
} fits[] = {
    {"exp", exp_at, -0.3467, 0.3467, 5, 11},
    {"exp2", exp2_at, -0.5, 0.5, 5, 11},
    {"exp2_fraction", exp2_at, 0, 1, 5, 0},
    {"exp10", exp10_at, -0.1506, 0.1506, 6, 11},
    {"expm1", expm1_at, -0.3467, 0.3467, 5, 10},
    {"sinh", sinh_at, 0, 0.1202, 2, 5},
    {"cosh", cosh_at, 0, 0.1202, 3, 5},
    {"log1p", log1p_at, -0.2929, 0.4143, 8, 0},
    {"log2", log2_at, -0.2929, 0.4143, 8, 0},
    {"log_ratio", log_ratio_at, 0, 0.1178, 0, 7},
    {"precise_log_ratio", log_ratio_at, 0, 0.1178, 3, 8},
    {"cbrt", cbrt_at, 0.3535, 2.829, 6, 4},
    {"sin", sin_at, 0, 2.53, 4, 8},
    {"asin", asin_at, 0, 0.25, 5, 12},
    {"atan", atan_at, 0, 1, 8, 19},
    {"erf", erf_at, 0, 4, 8, 0},
    {"erf", erf_at, 0, 6, 0, 22},
    {"erfc", erfc_at, -1, 0.55, 10, 0},
    {"erfc", erfc_at, -1, 0.81, 0, 22},
    {"gamma", gamma_at, -0.5, 0.5, 0, 15},
    {"stirling", stirling_at, 0.005, 0.0625, 0, 8},
};

struct problem {
    quad x[POINTS], emphasis[POINTS], coefficients[MAX_TERMS];
    struct sample samples[POINTS];
    int terms;
};

static quad magnitude(quad x)
{
    return x < 0 ? -x : x;
}

static quad error_at(const struct problem *p, int point)
{
    quad sum = 0;
    for (int k = p->terms; k-- > 0;)
        sum = sum * p->x[point] + p->coefficients[k];
    return (p->samples[point].value - sum) * p->samples[point].weight;
}

static quad dot(const quad *a, const quad *b)
{
    quad sum = 0;
    for (int i = 0; i < POINTS; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Corrects the coefficients from `first` on by least squares, with modified Gram-Schmidt. */
static void improve(struct problem *p, int first)
{
    static quad columns[MAX_TERMS + 1][POINTS], triangle[MAX_TERMS][MAX_TERMS + 1];
    int n = p->terms;
    for (int i = 0; i < POINTS; i++) {
        quad scale = sqrtf128(p->emphasis[i]), power = scale * p->samples[i].weight;
        for (int k = 0; k < n; k++, power *= p->x[i])
            columns[k][i] = power;
        columns[n][i] = scale * error_at(p, i);
    }
    for (int k = first; k < n; k++) {
        quad norm = dot(columns[k], columns[k]);
        for (int j = k + 1; j <= n; j++) {
            triangle[k][j] = dot(columns[k], columns[j]) / norm;
            for (int i = 0; i < POINTS; i++)
                columns[j][i] -= triangle[k][j] * columns[k][i];
        }
    }
    for (int k = n; k-- > first;) {
        for (int j = k + 1; j < n; j++)
            triangle[k][n] -= triangle[k][j] * triangle[j][n];
        p->coefficients[k] += triangle[k][n];
    }
}

static quad largest_error(const struct problem *p)
{
    quad largest = 0;
    for (int i = 0; i < POINTS; i++)
        if (magnitude(error_at(p, i)) > largest)
            largest = magnitude(error_at(p, i));
    return largest;
}

static void minimise(struct problem *p, int first)
{
    for (int i = 0; i < POINTS; i++)
        p->emphasis[i] = 1;
    for (int round = 0; round < ROUNDS; round++) {
        improve(p, first);
        quad largest = largest_error(p);
        for (int i = 0; i < POINTS; i++)
            p->emphasis[i] *= magnitude(error_at(p, i)) / largest + 0.01;
    }
}

static void print_fit(const struct fit *fit, bool is_double)
{
    struct problem p = {.terms = is_double ? fit->double_terms : fit->float_terms};
    if (p.terms == 0)
        return;
    for (int i = 0; i < POINTS; i++) {
        quad position = (1 - cosf128(PI * (i + 0.5) / POINTS)) / 2;
        p.x[i] = fit->low + (fit->high - fit->low) * position;
        p.samples[i] = fit->at(p.x[i]);
    }
    for (int k = 0; k < p.terms; k++) {
        if (k <= ROUNDED_IN_TURN)
            minimise(&p, k);
        p.coefficients[k] = is_double ? (double)p.coefficients[k] : (float)p.coefficients[k];
    }
    printf("\n/* On [%g, %g], with a relative error of %.1e. */\nCOEFFICIENTS(%s_terms", fit->low,
           fit->high, (double)largest_error(&p), fit->name);
    for (int k = 0; k < p.terms; k++)
        printf(", %a%s", (double)p.coefficients[k], is_double ? "" : "f");
    printf(");\n");
}

int main(void)
{
    printf(
        "/* Printed by fit/fit.c, which says what each one approximates. Lowest power first. */\n");
    for (int is_double = 0; is_double < 2; is_double++) {
        printf(is_double ? "\n#else\n" : "\n#if !IS_DOUBLE\n");
        for (size_t i = 0; i < sizeof fits / sizeof *fits; i++)
            print_fit(&fits[i], is_double);
    }
    printf("\n#endif\n");
    return 0;
}
