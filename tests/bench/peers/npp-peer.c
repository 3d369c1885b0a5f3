/* Times NPP on resident GRAY8 frames; ../peers.c describes the dialogue.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include <cuda_runtime_api.h>
#include <math.h>
#include <npp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define RING 6
#define SIGMA_RANGE 25.0F

typedef struct {
  NppiSize size;
  int step;
  Npp8u *in[RING], *out, *scratch;
  Npp64f *mean;
} Frames;

typedef struct {
  char operation[32];
  int number, width, height, channels, frames;
} Request;

static NppStreamContext context;

static int
attribute (enum cudaDeviceAttr name)
{
  int value = 0;

  cudaDeviceGetAttribute (&value, name, context.nCudaDeviceId);
  return value;
}

static cudaError_t
open_context (void)
{
  cudaGetDevice (&context.nCudaDeviceId);
  cudaStreamCreateWithFlags (&context.hStream, cudaStreamNonBlocking);
  context.nStreamFlags = cudaStreamNonBlocking;
  context.nMultiProcessorCount = attribute (cudaDevAttrMultiProcessorCount);
  context.nMaxThreadsPerMultiProcessor =
      attribute (cudaDevAttrMaxThreadsPerMultiProcessor);
  context.nMaxThreadsPerBlock = attribute (cudaDevAttrMaxThreadsPerBlock);
  context.nSharedMemPerBlock = attribute (cudaDevAttrMaxSharedMemoryPerBlock);
  context.nCudaDevAttrComputeCapabilityMajor =
      attribute (cudaDevAttrComputeCapabilityMajor);
  context.nCudaDevAttrComputeCapabilityMinor =
      attribute (cudaDevAttrComputeCapabilityMinor);
  return cudaGetLastError ();
}

static void *
reallocate (void *old, size_t size)
{
  void *data = NULL;

  cudaFree (old);
  cudaMalloc (&data, size);
  return data;
}

static void
resize (Frames *frames, NppiSize size)
{
  int step = (size.width + 511) / 512 * 512;
  size_t bytes = (size_t) step * size.height, scratch_bytes = 0;
  Npp8u *noise = malloc (bytes);
  unsigned state = 1;

  frames->size = size;
  frames->step = step;
  for (int i = 0; i < RING; i++) {
    for (size_t at = 0; at < bytes; at++) {
      state = state * 1664525U + 1013904223U;
      noise[at] = state >> 24;
    }
    frames->in[i] = reallocate (frames->in[i], bytes);
    cudaMemcpy (frames->in[i], noise, bytes, cudaMemcpyHostToDevice);
  }
  free (noise);
  nppiMeanGetBufferHostSize_8u_C1R_Ctx (size, &scratch_bytes, context);
  frames->out = reallocate (frames->out, bytes);
  frames->scratch = reallocate (frames->scratch, scratch_bytes);
  frames->mean = reallocate (frames->mean, sizeof *frames->mean);
  cudaDeviceSynchronize ();
}

static NppStatus
rotate (const Frames *frames, const Npp8u *in, int degrees, int interpolation)
{
  NppiRect whole = { 0, 0, frames->size.width, frames->size.height };
  double c = cos (degrees * M_PI / 180), s = sin (degrees * M_PI / 180);
  double x = (whole.width - 1) / 2.0, y = (whole.height - 1) / 2.0;
  const double matrix[2][3] = { { c, s, x - c * x - s * y },
    { -s, c, y + s * x - c * y } };

  return nppiWarpAffine_8u_C1R_Ctx (in, frames->size, frames->step, whole,
      frames->out, frames->step, whole, matrix, interpolation, context);
}

static NppStatus
filter (const Request *request, const Frames *frames, const Npp8u *in)
{
  const char *operation = request->operation;
  int number = request->number, step = frames->step;
  NppiSize size = frames->size, window = { number, number };
  NppiPoint origin = { 0, 0 }, anchor = { number / 2, number / 2 };
  float sigma = (float) number / 1.5F;

  if (strcmp (operation, "bilateral") == 0)
    return nppiFilterBilateralGaussBorder_8u_C1R_Ctx (in, step, size, origin,
        frames->out, step, size, number, 1, SIGMA_RANGE * SIGMA_RANGE,
        sigma * sigma, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "bilinear") == 0)
    return rotate (frames, in, number, NPPI_INTER_LINEAR);
  if (strcmp (operation, "bicubic") == 0)
    return rotate (frames, in, number, NPPI_INTER_CUBIC);
  if (strcmp (operation, "dilate") == 0 && number == 3)
    return nppiDilate3x3Border_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "dilate") == 0)
    return nppiFilterMaxBorder_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, window, anchor, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "box") == 0)
    return nppiFilterBoxBorder_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, window, anchor, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "mean") == 0)
    return nppiMean_8u_C1R_Ctx (
        in, step, size, frames->scratch, frames->mean, context);
  return NPP_NOT_SUPPORTED_MODE_ERROR;
}

static double
now (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec + (double) time.tv_nsec * 1e-9;
}

static void
answer (const Request *request, Frames *frames)
{
  NppStatus status = NPP_SUCCESS;
  cudaError_t error;
  double start;

  if (frames->size.width != request->width ||
      frames->size.height != request->height)
    resize (frames, (NppiSize){ request->width, request->height });

  start = now ();
  for (int i = 0; i < request->frames && status >= NPP_SUCCESS; i++)
    status = filter (request, frames, frames->in[i % RING]);
  cudaStreamSynchronize (context.hStream);
  error = cudaGetLastError ();

  if (status < NPP_SUCCESS || error != cudaSuccess)
    printf ("NPP status %d, CUDA: %s\n", status, cudaGetErrorString (error));
  else
    printf ("%.9f\n", now () - start);
}

int
main (void)
{
  cudaError_t error = open_context ();
  Frames frames = { 0 };
  Request request;

  if (error != cudaSuccess) {
    fprintf (stderr, "npp-peer: %s\n", cudaGetErrorString (error));
    return EXIT_FAILURE;
  }
  setvbuf (stdout, NULL, _IOLBF, 0);
  puts ("ready");
  while (scanf ("%31s %d %d %d %d %d", request.operation, &request.number,
             &request.width, &request.height, &request.channels,
             &request.frames) == 6)
    answer (&request, &frames);
  return EXIT_SUCCESS;
}
