/* Runs the cases in a worker process, so that a crash or a hang costs one row.
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */
#include "suite.h"

#include "cuda/cameras.h"
#include "device.h"
#include "measure.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define GPU_TIMEOUT 20
#define CPU_TIMEOUT 120

static const Effort gpu_effort = { 5, 0.025 };
static const Effort cpu_effort = { 7, 0.04 };
static const Effort quick_effort = { 3, 0.005 };

/* A glob names a case or a group. */
static gboolean
is_chosen (const SuiteOptions *options, const gchar *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", 2);

  if (g_str_equal (parts[0], "decoders") && !options->list &&
      !cameras_are_possible ())
    return FALSE;

  for (gchar **glob = options->only; glob && *glob; glob++)
    if (g_pattern_match_simple (*glob, name) ||
        g_pattern_match_simple (*glob, parts[0]))
      return TRUE;
  return !options->only;
}

static GArray *
choose_cases (const SuiteOptions *options, gboolean for_gpu)
{
  GArray *cases = cases_new (for_gpu, options->shrink);

  for (guint i = cases->len; i-- > 0;)
    if (!is_chosen (options, g_array_index (cases, Case, i).name))
      g_array_remove_index (cases, i);
  g_assert (cases->len <= REPORT_MOST_ROWS);
  return cases;
}

static void
run_cases (const SuiteOptions *options, const Device *device, GArray *cases,
    Report *report)
{
  const Effort *effort = device->is_gpu ? &gpu_effort : &cpu_effort;
  guint timeout = device->is_gpu ? GPU_TIMEOUT : CPU_TIMEOUT;

  while (report->count < cases->len) {
    const Case *item = &g_array_index (cases, Case, report->count);
    Row *row = &report->rows[report->count++];

    measure_describe (item, row);
    alarm (options->timeout > 0 ? (guint) options->timeout
                                : timeout * MAX (item->stretch, 1));
    measure_case (item, options->quick ? &quick_effort : effort,
        options->with_peers, row);
    report_print_row (row);
  }
}

/* Goes on from the first case that the report lacks. */
static gboolean
work (const SuiteOptions *options, Report *report, GError **error)
{
  g_autoptr (GArray) cases = NULL;
  const Device *device;
  gboolean for_gpu;

  gst_init (NULL, NULL);
  alarm (CPU_TIMEOUT);
  device = device_get (error);
  if (!device)
    return FALSE;
  for_gpu = options->kind ? g_str_equal (options->kind, "gpu") : device->is_gpu;
  cases = choose_cases (options, for_gpu);
  if (cases->len == 0) {
    bench_fail (
        error, FAILED, "--only matches no case that can run here; see --list");
    return FALSE;
  }

  if (options->list) {
    for (guint i = 0; i < cases->len; i++) {
      Row row;

      measure_describe (&g_array_index (cases, Case, i), &row);
      g_print ("%-30s %-20s %s\n", row.name, row.frame, row.filter);
    }
    return TRUE;
  }
  if (report->count == 0)
    report_begin (report, device->name, for_gpu);
  run_cases (options, device, cases, report);
  return TRUE;
}

/* Gives the worker's wait status. */
static gint
run_worker (const SuiteOptions *options, Report *report)
{
  pid_t worker = fork ();
  gint status = -1;

  if (worker == 0) {
    GError *error = NULL;

    /* A peer that has died must show as a failed write. */
    signal (SIGPIPE, SIG_IGN);
    if (!work (options, report, &error))
      g_printerr ("gst-cl-bench: %s\n", error->message);
    /* The device is still open, so the driver's exit handlers must not run. */
    _exit (error ? 1 : 0);
  }
  if (worker > 0)
    waitpid (worker, &status, 0);
  return status;
}

static gboolean
blame_running_case (Report *report, gint status)
{
  Row *row = &report->rows[MAX (report->count, 1) - 1];

  if (report->count == 0 || row->verdict != VERDICT_RUNNING)
    return FALSE;
  row->verdict = VERDICT_FAILED;
  if (!WIFSIGNALED (status))
    report_set_text (row->note, "exit status %d", WEXITSTATUS (status));
  else if (WTERMSIG (status) == SIGALRM)
    report_set_text (row->note, "no end within --timeout");
  else
    report_set_text (row->note, "%s", g_strsignal (WTERMSIG (status)));
  report_print_row (row);
  return TRUE;
}

gboolean
suite_run (const SuiteOptions *options, GError **error)
{
  Report *report = mmap (NULL, sizeof *report, PROT_READ | PROT_WRITE,
      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  gboolean right;
  gint status;

  if (report == MAP_FAILED) {
    bench_fail (error, FAILED, "no shared memory: %s", g_strerror (errno));
    return FALSE;
  }
  do
    status = run_worker (options, report);
  while (blame_running_case (report, status));

  right = status == 0;
  if (WIFSIGNALED (status))
    g_printerr ("gst-cl-bench: the worker ended: %s\n",
        g_strsignal (WTERMSIG (status)));
  if (report->count > 0) {
    right &= report_end (report);
    right &= !options->json || report_write_json (report, options->json, error);
  }
  munmap (report, sizeof *report);
  return right;
}
