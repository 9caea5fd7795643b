/* Arithmetic on the widest vectors of the instruction set that is being built. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES ((size_t)16)
#define NATIVE(operation) _mm512_##operation##_ps
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES ((size_t)8)
#define NATIVE(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#include <emmintrin.h>
#define LANES ((size_t)4)
#define NATIVE(operation) _mm_##operation##_ps
#else
#define LANES ((size_t)4)
#endif

#define DOUBLE_LANES (LANES / 2)

/* Kernels work on this many vectors at once, which hides the latency of each operation. */
#define TILE ((size_t)4)

typedef float Floats __attribute__((vector_size(sizeof(float) * LANES)));
typedef double Doubles __attribute__((vector_size(sizeof(Floats))));
/* Comparisons give these: -1 where true, 0 where false. */
typedef int32_t Ints __attribute__((vector_size(sizeof(int32_t) * LANES)));

typedef uint32_t Words __attribute__((vector_size(sizeof(Ints))));

static inline Floats splat(float value)
{
    return value - (Floats){0};
}

static inline Floats load(const float *from)
{
    Floats vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* GCC 12 would convert in two halves. */
static inline Doubles load_doubles(const float *from)
{
#if defined(__AVX512F__)
    return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif defined(__AVX2__)
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
    return (Doubles){(double)from[0], (double)from[1]};
#endif
}

static inline Ints load_ints(const void *from)
{
    Ints vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void store(float *to, Floats vector)
{
    memcpy(to, &vector, sizeof vector);
}

static inline void store_doubles(float *to, Doubles vector)
{
    typedef float Narrow __attribute__((vector_size(sizeof(float) * DOUBLE_LANES)));
    const Narrow narrow = __builtin_convertvector(vector, Narrow);

    memcpy(to, &narrow, sizeof narrow);
}

static inline Floats to_floats(Ints vector)
{
    return __builtin_convertvector(vector, Floats);
}

static inline Ints to_ints(Floats vector)
{
    return __builtin_convertvector(vector, Ints);
}

/* The vector where the mask holds, and zero elsewhere. */
static inline Floats keep(Ints mask, Floats vector)
{
    return (Floats)(mask & (Ints)vector);
}

static inline Floats choose(Ints mask, Floats yes, Floats no)
{
    return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
}

static inline Floats larger(Floats a, Floats b)
{
#ifdef NATIVE
    return NATIVE(max)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

/* Within 1e-4 of its value. */
static inline Floats reciprocal(Floats vector)
{
#ifdef __AVX512F__
    return _mm512_rcp14_ps(vector);
#else
    return 1 / vector;
#endif
}

static inline Floats root(Floats vector)
{
    for (size_t lane = 0; lane < LANES; lane++)
        vector[lane] = __builtin_sqrtf(vector[lane]);
    return vector;
}

static inline Floats magnitude(Floats vector)
{
    return (Floats)((Ints)vector & INT32_MAX);
}

static inline double sum_lanes(Floats vector)
{
    typedef float Quad __attribute__((vector_size(4 * sizeof(float))));
    Quad quads[LANES / 4];

    memcpy(quads, &vector, sizeof vector);
    for (size_t i = 1; i < LANES / 4; i++)
        quads[0] += quads[i];
    return (double)(quads[0][0] + quads[0][2]) + (double)(quads[0][1] + quads[0][3]);
}

static inline double sum_doubles(Doubles vector)
{
    double sum = 0;

    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        sum += vector[lane];
    return sum;
}

/* e^x for x <= 0, within 1e-5 of its value. It stops at e^-50, well before the slow denormals. */
static inline Floats exponential(Floats x)
{
    /* Adding this leaves the nearest integer in the low bits. */
    const float rounder = 0x1.8p23F;
    const Floats power = larger(x, splat(-50)) * 1.442695041F;
    const Floats shifted = power + rounder;
    const Floats rest = power - (shifted - rounder);
    Floats series = rest * 1.3400432e-3F + 9.6760367e-3F;

    series = series * rest + 5.5503272e-2F;
    series = series * rest + 2.4022107e-1F;
    series = series * rest + 6.9314719e-1F;
    series = series * rest + 1;
    return (Floats)((Ints)series + (((Ints)shifted - 0x4b400000) * (1 << 23)));
}

/* ln x for positive x, within 1e-6. */
static inline Floats logarithm(Floats x)
{
    const int32_t root_of_half = 0x3f3504f3;
    const Ints exponent = ((Ints)x - root_of_half) >> 23;
    const Floats mantissa = (Floats)((Ints)x - exponent * (1 << 23));
    const Floats ratio = (mantissa - 1) / (mantissa + 1);
    const Floats square = ratio * ratio;
    const Floats series = ((square * (2.0F / 7) + 2.0F / 5) * square + 2.0F / 3) * square + 2;

    return series * ratio + to_floats(exponent) * 0.693147181F;
}
