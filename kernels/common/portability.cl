/* Everything beyond plain OpenCL C 1.2, each with its portable form.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* The host defines these; the defaults let a tool open any file alone. */
#ifndef STEP
#define STEP 1
#define SAMPLE_BYTES 1
#define GROUP_ROWS 4
#define NVIDIA_GENERATION 0
#endif
#ifndef CPU_SHAPE
#define CPU_SHAPE 0
#endif
#ifndef PAIRED
#define PAIRED 0
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_ (a, b)

#ifdef __clang__
#define INLINE static inline __attribute__ ((always_inline))
#else
#define INLINE static inline
#endif

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
/* Vectors wider than OpenCL's 16 elements, and loads and stores at any address
 * that are one instruction: PoCL's vloadn is not always. */
#define HAS_WIDE_VECTORS 1
typedef uchar uchar32 __attribute__ ((ext_vector_type (32)));
typedef uchar uchar64 __attribute__ ((ext_vector_type (64)));
typedef ushort ushort32 __attribute__ ((ext_vector_type (32)));
#define LOAD_VECTOR(type, length, from) \
  ({ \
    JOIN (type, length) loaded_; \
    __builtin_memcpy (&loaded_, from, sizeof loaded_); \
    loaded_; \
  })
#define STORE_VECTOR(type, length, vector, to) \
  ({ \
    JOIN (type, length) stored_ = vector; \
    __builtin_memcpy (to, &stored_, sizeof stored_); \
  })
/* Rounds towards zero, as convert_typen () does, but is always inlined. */
#define CONVERT_VECTOR(type, length, vector) \
  __builtin_convertvector (vector, JOIN (type, length))
/* The elements of two vectors of 16 at constant @places, in one instruction. */
#define SHUFFLE(a, b, places) __builtin_shufflevector (a, b, places)
#else
#define HAS_WIDE_VECTORS 0
#define LOAD_VECTOR(type, length, from) JOIN (vload, length) (0, from)
#define STORE_VECTOR(type, length, vector, to) \
  JOIN (vstore, length) (vector, 0, to)
#define CONVERT_VECTOR(type, length, vector) \
  JOIN (convert_, JOIN (type, length)) (vector)
#define SHUFFLE(a, b, places) shuffle2 (a, b, (uint16) (places))
#endif

/* Ends a plane's function that has a barrier. Without it, PoCL sends all
 * work-items after the last barrier the way of the first. It still does so in
 * a loop there, unless that is in a STAGE. */
#if HAS_WIDE_VECTORS && !CPU_SHAPE
#define END_OF_GROUP barrier (CLK_LOCAL_MEM_FENCE)
#else
#define END_OF_GROUP
#endif

/* The larger of each 16-bit half. */
INLINE uint
max_of_halves (uint a, uint b)
{
#if NVIDIA_GENERATION >= 9
  uint result;

  asm ("max.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
#else
  return as_uint (max (as_ushort2 (a), as_ushort2 (b)));
#endif
}

/* NVIDIA gives a work-item up to 255 registers, and Intel 128 at best. AMD has
 * as many as NVIDIA, but then runs few work-items at a time. */
#define HAS_MANY_REGISTERS (NVIDIA_GENERATION > 0)

/* For any @x below 128; very small results may be 0 or 2^-126. NVIDIA's
 * native_exp2 () spends three more instructions on denormals, and AMD's is an
 * instruction that takes any float. Elsewhere its range is not known. */
INLINE float
rough_exp2 (float x)
{
#if NVIDIA_GENERATION > 0
  asm ("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#elif defined(__AMDGCN__)
  return native_exp2 (x);
#else
  return native_exp2 (fmax (x, -126.0f));
#endif
}

/* For @values below 2^23. On NVIDIA a conversion would compete with exp2 for
 * the same unit. Elsewhere fma () can be a long routine in software. */
INLINE float4
scale_to_floats (uint4 values, float scale)
{
#if NVIDIA_GENERATION > 0
  return fma (as_float4 (values | 0x4b000000), scale, -0x1p23f * scale);
#else
  return convert_float4 (values) * scale;
#endif
}

#if HAS_WIDE_VECTORS
/* Keeps the next loop from becoming slow gather instructions. */
#define SCALAR_LOOP _Pragma ("clang loop vectorize(disable) unroll_count(4)")
/* PoCL's prefetch () does nothing. */
#define PREFETCH(address) \
  __builtin_prefetch ((const void *) (size_t) (address), 0, 2)
/* For a band's work, or that between two barriers. A CPU's compiler copies such
 * code several times over, which takes it seconds unless the code is a call.
 * PoCL inlines it all the same if it asks for a work-item's id. Not static:
 * PoCL's work-groups would then share the local arrays passed to it. */
#define STAGE __attribute__ ((noinline))
/* Without this, a call that is given no vector uses half of AVX-512's width. */
#define WIDE_STAGE STAGE __attribute__ ((min_vector_width (512)))
/* For a border's slow path, which would else be copied to every use. */
#define RARE static __attribute__ ((noinline, cold))
#else
#define SCALAR_LOOP
#define PREFETCH(address) prefetch (address, 1)
#define STAGE INLINE
#define WIDE_STAGE INLINE
#define RARE INLINE
#endif
