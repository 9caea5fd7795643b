#include "kernels/tsl-kernels.h"

extern const TslKernels tsl_kernels_baseline;
#ifdef __x86_64__
extern const TslKernels tsl_kernels_avx2;
extern const TslKernels tsl_kernels_avx512;
#endif

const TslKernels *tsl_kernels_nth(size_t index)
{
    const TslKernels *supported[3];
    size_t count = 0;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        supported[count++] = &tsl_kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        supported[count++] = &tsl_kernels_avx2;
#endif
    supported[count++] = &tsl_kernels_baseline;
    return index < count ? supported[index] : NULL;
}

const TslKernels *tsl_kernels(void)
{
    return tsl_kernels_nth(0);
}
