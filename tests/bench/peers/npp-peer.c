/* Times NPP on resident frames; ../peers.c describes the dialogue.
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
/* Three sigmas each way, as in OpenCV. */
#define GAUSSIAN_TAPS(sigma) (6 * (sigma) + 1)

typedef struct {
  /* Widths are in bytes. */
  NppiSize size, out_size;
  int step, out_step;
  Npp8u *in[RING], *out, *scratch;
  Npp64f *mean;
  Npp32f *weights, *map;
  /* One frame on the host. */
  Npp8u *staged;
} Frames;

typedef struct {
  char operation[32];
  int number, frames;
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
load (Frames *frames, NppiSize size, NppiSize out_size)
{
  int step = (size.width + 511) / 512 * 512;
  int out_step = (out_size.width + 511) / 512 * 512;
  size_t bytes = (size_t) step * size.height, scratch_bytes = 0;
  size_t out_bytes = (size_t) out_step * out_size.height;

  frames->size = size;
  frames->out_size = out_size;
  frames->step = step;
  frames->out_step = out_step;
  free (frames->staged);
  frames->staged = malloc (bytes > out_bytes ? bytes : out_bytes);
  for (int i = 0; i < RING; i++) {
    if (fread (frames->staged, size.width, size.height, stdin) == 0)
      exit (EXIT_FAILURE);
    frames->in[i] = reallocate (frames->in[i], bytes);
    cudaMemcpy2D (frames->in[i], step, frames->staged, size.width, size.width,
        size.height, cudaMemcpyHostToDevice);
  }
  nppiMeanGetBufferHostSize_8u_C1R_Ctx (size, &scratch_bytes, context);
  frames->out = reallocate (frames->out, out_bytes);
  frames->scratch = reallocate (frames->scratch, scratch_bytes);
  frames->mean = reallocate (frames->mean, sizeof *frames->mean);
  cudaDeviceSynchronize ();
}

static void
load_gaussian (Frames *frames, int sigma)
{
  int taps = GAUSSIAN_TAPS (sigma), radius = taps / 2;
  size_t bytes = taps * sizeof (Npp32f);
  Npp32f *weights = malloc (bytes), sum = 0;

  for (int i = 0; i < taps; i++) {
    float distance = (float) (i - radius) / (float) sigma;

    weights[i] = expf (-distance * distance / 2);
    sum += weights[i];
  }
  for (int i = 0; i < taps; i++)
    weights[i] /= sum;
  frames->weights = reallocate (frames->weights, bytes);
  cudaMemcpy (frames->weights, weights, bytes, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize ();
  free (weights);
}

/* All x and then all y, for a lens that sees 90 degrees across. */
static void
load_lens (Frames *frames, float k1)
{
  int width = frames->size.width, height = frames->size.height;
  size_t count = (size_t) width * height;
  float focal = (float) width / 2, x = focal - 0.5F,
        y = (float) (height - 1) / 2;
  Npp32f *map = malloc (2 * count * sizeof *map);

  for (size_t i = 0; i < count; i++) {
    float u = (float) (i % width) - x, v = (float) (i / width) - y;
    float stretch = 1 + k1 * (u * u + v * v) / (focal * focal);

    map[i] = x + u * stretch;
    map[count + i] = y + v * stretch;
  }
  frames->map = reallocate (frames->map, 2 * count * sizeof *map);
  cudaMemcpy (
      frames->map, map, 2 * count * sizeof *map, cudaMemcpyHostToDevice);
  cudaDeviceSynchronize ();
  free (map);
}

static NppStatus
remap (const Frames *frames, const Npp8u *in)
{
  NppiRect whole = { 0, 0, frames->size.width, frames->size.height };
  int map_step = whole.width * (int) sizeof *frames->map;

  return nppiRemap_8u_C1R_Ctx (in, frames->size, frames->step, whole,
      frames->map, map_step, frames->map + (size_t) whole.width * whole.height,
      map_step, frames->out, frames->step, frames->size, NPPI_INTER_LINEAR,
      context);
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

/* The 709CSC variant is the one for limited range. */
static NppStatus
convert (const Frames *frames, const Npp8u *in)
{
  NppiSize size = { frames->size.width, frames->out_size.height };
  const Npp8u *planes[2] = { in, in + (size_t) frames->step * size.height };

  return nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx (
      planes, frames->step, frames->out, frames->out_step, size, context);
}

static NppStatus
resize (const Frames *frames, const Npp8u *in)
{
  NppiRect from = { 0, 0, frames->size.width, frames->size.height };
  NppiRect to = { 0, 0, frames->out_size.width, frames->out_size.height };

  return nppiResize_8u_C1R_Ctx (in, frames->step, frames->size, from,
      frames->out, frames->out_step, frames->out_size, to, NPPI_INTER_LANCZOS,
      context);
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
  if (strcmp (operation, "lens") == 0)
    return remap (frames, in);
  if (strcmp (operation, "dilate") == 0 && number == 3)
    return nppiDilate3x3Border_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "dilate") == 0)
    return nppiFilterMaxBorder_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, window, anchor, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "box") == 0)
    return nppiFilterBoxBorder_8u_C1R_Ctx (in, step, size, origin, frames->out,
        step, size, window, anchor, NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "gaussian") == 0)
    return nppiFilterGaussAdvancedBorder_8u_C1R_Ctx (in, step, size, origin,
        frames->out, step, size, GAUSSIAN_TAPS (number), frames->weights,
        NPP_BORDER_REPLICATE, context);
  if (strcmp (operation, "mean") == 0)
    return nppiMean_8u_C1R_Ctx (
        in, step, size, frames->scratch, frames->mean, context);
  if (strcmp (operation, "rgb") == 0)
    return convert (frames, in);
  if (strcmp (operation, "lanczos") == 0)
    return resize (frames, in);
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
run (const Request *request, Frames *frames)
{
  NppStatus status = NPP_SUCCESS;
  cudaError_t error;
  double start;

  if (strcmp (request->operation, "gaussian") == 0)
    load_gaussian (frames, request->number);
  if (strcmp (request->operation, "lens") == 0)
    load_lens (frames, (float) -request->number / 100);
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

/* A mean is shown as a frame of that value. */
static void
save (const Request *last, const Frames *frames)
{
  NppiSize size = frames->out_size;
  Npp64f mean = 0;

  if (strcmp (last->operation, "mean") == 0) {
    cudaMemcpy (&mean, frames->mean, sizeof mean, cudaMemcpyDeviceToHost);
    memset (
        frames->staged, (int) lround (mean), (size_t) size.width * size.height);
  } else {
    cudaMemcpy2D (frames->staged, size.width, frames->out, frames->out_step,
        size.width, size.height, cudaMemcpyDeviceToHost);
  }
  fwrite (frames->staged, size.width, size.height, stdout);
}

int
main (void)
{
  cudaError_t error = open_context ();
  Frames frames = { 0 };
  Request request = { 0 };
  NppiSize size, out_size;
  char line[128];

  if (error != cudaSuccess) {
    fprintf (stderr, "npp-peer: %s\n", cudaGetErrorString (error));
    return EXIT_FAILURE;
  }
  printf (
      "ready %d.%d\n", nppGetLibVersion ()->major, nppGetLibVersion ()->minor);
  while (fflush (stdout) == 0 && fgets (line, sizeof line, stdin)) {
    if (sscanf (line, "load %d %d 1 %d %d", &size.width, &size.height,
            &out_size.width, &out_size.height) == 4)
      load (&frames, size, out_size);
    else if (sscanf (line, "run %31s %d %d", request.operation, &request.number,
                 &request.frames) == 3)
      run (&request, &frames);
    else
      save (&request, &frames);
  }
  return EXIT_SUCCESS;
}
