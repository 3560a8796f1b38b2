/* Choosing the moments to look ahead, and the threads.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* At random moments, a round stops each thread that is on a processor.  So
   threads get samples in proportion to their processor time, however short
   their lives, and those that sleep are not disturbed.  */

#include "converter/record/lookahead/sampler.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/latencies.h"
#include "converter/record/lookahead/preempt.h"
#include "converter/record/lookahead/refusal.h"
#include "converter/record/records.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* By default, rounds come this often, unless that would slow a thread down by
   more than so many percent.  */
#define DEFAULT_FREQUENCY 251
#define SLOW_DOWN_TRAINING 5
#define SLOW_DOWN_ATTACHED 0.5

/* A thread loses up to so many times what we measure, such as its caches.  */
#define HIDDEN_COST_FACTOR 1.75

/* What stopping and waking a thread costs it, besides our work.  */
#define STOP_COST (120 * MICROSECOND)

#define MIN_INTERVAL (100 * MICROSECOND)

/* A command's first intervals grow by this much each, at a slow-down of 1%, so
   that even a short run has a fair number of looks, of similar weights.  */
#define EARLY_STEP (7 * MILLISECOND)
#define EARLY_TIME (2 * SECOND)

/* After this long a thread goes on, even if its path is unfinished.  */
#define MAX_PAUSE_ATTACHED (700 * MICROSECOND)
#define MAX_PAUSE_TRAINING (250 * MILLISECOND)

/* How long to wait for one thread to stop before asking the next.  */
#define STOP_TIMEOUT (300 * MICROSECOND)

/* A thread that has not stopped by then is stuck in the kernel.  */
#define STOP_OVERDUE SECOND

/* Rounds are this many scans apart at least, however many threads exist.  */
#define MIN_SCANS_PER_INTERVAL 5

/* A thread that gets less of a processor has mostly been preempted already. */
#define MIN_SHARE_TO_PREEMPT 0.1

static int64_t
interval_for (const struct record_request *request)
{
  int64_t interval
      = (request->period
             ? (int64_t)(request->period * SECOND
                         / budget_period (budget_usual (request), SECOND))
         : request->frequency ? SECOND / (int64_t)request->frequency
                              : SECOND / DEFAULT_FREQUENCY);
  return MAX (interval, MIN_INTERVAL);
}

struct error *
sampler_init (struct sampler *sampler, const struct record_request *request)
{
  sampler->interval = interval_for (request);
  sampler->slow_down = (request->slow_down > 0 ? request->slow_down
                        : request->pids        ? SLOW_DOWN_ATTACHED
                                               : SLOW_DOWN_TRAINING);
  sampler->looker.budget = budget_usual (request);
  sampler->looker.latencies = latencies_for (0);
  sampler->looker.kernel_stops = 1;
  sampler->looker.max_pause
      = request->pids ? MAX_PAUSE_ATTACHED : MAX_PAUSE_TRAINING;
  sampler->looker.pause_cost = request->pids ? MAX_PAUSE_ATTACHED : 0;
  int64_t seed = clock_now ();
  memcpy (sampler->random, &seed, sizeof sampler->random);
  struct error *err = writer_init (
      &sampler->looker.writer, request,
      budget_period (budget_usual (request), sampler->interval));
  return err ? err : engine_start (&sampler->looker.engine, ENGINE_PART);
}

static sigset_t
child_signal (void)
{
  sigset_t set;
  sigemptyset (&set);
  sigaddset (&set, SIGCHLD);
  return set;
}

/* Unless the request fixes the interval, fit it to the run so far.  */
static void
adapt_interval (struct sampler *sampler)
{
  const struct looker *looker = &sampler->looker;
  const struct record_request *request = looker->writer.request;
  if (request->period || request->frequency)
    return;
  int64_t cost = looker->pause_cost + sampler->intrusion + STOP_COST;
  double interval
      = MAX ((double)interval_for (request),
             (double)cost * HIDDEN_COST_FACTOR * 100 / sampler->slow_down);
  if (!request->pids && clock_now () - sampler->start_time < EARLY_TIME)
    interval = MIN (interval, (double)(looker->account.pauses + 1) * EARLY_STEP
                                  / sampler->slow_down);
  sampler->interval = (int64_t)interval;
}

/* Set the timer for a random moment, from LEAST to 2 - LEAST waits away.  */
static void
schedule_round (struct sampler *sampler, double least)
{
  double mean = (double)MAX (sampler->interval,
                             MIN_SCANS_PER_INTERVAL * sampler->scan_time);
  double factor = least + 2 * (1 - least) * erand48 (sampler->random);
  sampler->mean_wait = (int64_t)mean;
  sampler->wait = (int64_t)(mean * factor);
  int64_t time = sampler->next_round = clock_now () + sampler->wait;
  const struct itimerspec setting
      = { .it_value = { time / SECOND, time % SECOND } };
  timerfd_settime (sampler->timer, TFD_TIMER_ABSTIME, &setting, NULL);
}

static bool
watch (int events, int descriptor)
{
  struct epoll_event event = { .events = EPOLLIN };
  return epoll_ctl (events, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

struct error *
sampler_start (struct sampler *sampler)
{
  sigset_t signals = child_signal ();
  sigprocmask (SIG_BLOCK, &signals, &sampler->old_mask);
  sampler->events = epoll_create1 (EPOLL_CLOEXEC);
  sampler->timer = timerfd_create (CLOCK_MONOTONIC, TFD_CLOEXEC);
  sampler->child_signals = signalfd (-1, &signals, SFD_CLOEXEC);
  if (!watch (sampler->events, sampler->timer)
      || !watch (sampler->events, sampler->child_signals))
    return error_from_errno (sampler->looker.writer.request->output, "record");
  preempt_allow ();
  sampler->start_time = sampler->last_scan = clock_now ();
  adapt_interval (sampler);
  schedule_round (sampler, 0);
  return NULL;
}

/* Whether a thread of TASK, or of any if that is null, has been awaited for
   less than AGE.  */
static bool
awaits (const struct sampler *sampler, const struct task *task, int64_t age)
{
  ARRAY_FOR_EACH (awaited, sampler->awaited)
    if ((!task || awaited->thread.task == task)
        && clock_now () - awaited->since < age)
      return true;
  return false;
}

/* Were we suspended while we trace a thread, it would get its own signal only
   when we go on.  */
static sigset_t
deferred_signals (const struct sampler *sampler)
{
  static const int numbers[] = { SIGTSTP, SIGTTIN, SIGTTOU };
  sigset_t set;
  sigemptyset (&set);
  for (size_t i = 0; i < ARRAY_SIZE (numbers); i++)
    if (!sigismember (&sampler->old_mask, numbers[i]))
      sigaddset (&set, numbers[i]);
  return set;
}

static bool
is_any_pending (const sigset_t *signals)
{
  sigset_t pending;
  sigemptyset (&pending);
  sigpending (&pending);
  sigandset (&pending, &pending, signals);
  return !sigisemptyset (&pending);
}

/* Wait until DEADLINE at most for news, and see to the threads that have
   stopped or ended.  */
static void
serve_stops (struct sampler *sampler, int64_t deadline)
{
  sigset_t signals = child_signal ();
  struct timespec timeout = time_until (deadline);
  sigtimedwait (&signals, NULL, &timeout);
  for (size_t i = arrlenu (sampler->awaited); i-- > 0;)
    {
      struct awaited *awaited = &sampler->awaited[i];
      stop_poll (&awaited->stop);
      if (awaited->stop.state > STOP_GONE)
        look (&sampler->looker, awaited->thread, &awaited->stop,
              &sampler->tasks.images);
      if (awaited->stop.state == STOP_GONE)
        arrdel (sampler->awaited, i);
    }
}

static void
await_stops (struct sampler *sampler, int64_t timeout)
{
  while (awaits (sampler, NULL, timeout))
    serve_stops (sampler, arrlast (sampler->awaited).since + timeout);
}

static void
note_refusal (struct sampler *sampler, struct task *task)
{
  struct look_account *account = &sampler->looker.account;
  if (task->was_refused)
    return;
  struct error *err = refusal_for_process (task->pid);
  bool is_foreign = task->program && !task->program->is_native;
  task->was_refused = err || is_foreign;
  if (err)
    look_account_add_refusal (account, err);
  else
    account->foreign += is_foreign;
}

static struct awaited *volatile watched_threads;
static volatile sig_atomic_t has_news;

static void
reap_killed_threads (int number __attribute__ ((unused)))
{
  int saved = errno;
  ARRAY_FOR_EACH (awaited, watched_threads)
    stop_reap_if_killed (&awaited->stop);
  has_news = true;
  errno = saved;
}

/* The request waits for any exec in the process, and that waits until we have
   seen the end of the other threads that we trace.  */
static bool
request_stop (struct sampler *sampler, struct awaited *awaited)
{
  sigset_t signals = child_signal ();
  struct sigaction old;
  watched_threads = sampler->awaited;
  has_news = false;
  sigaction (SIGCHLD, &(struct sigaction){ .sa_handler = reap_killed_threads },
             &old);
  sigprocmask (SIG_UNBLOCK, &signals, NULL);
  bool is_asked = stop_request (&awaited->stop, awaited->thread.task->pid,
                                awaited->thread.tid);
  sigprocmask (SIG_BLOCK, &signals, NULL);
  sigaction (SIGCHLD, &old, NULL);
  if (has_news)
    raise (SIGCHLD);
  return is_asked;
}

/* Do what need not wait for THREAD to stop.  Return whether it can be read. */
static bool
prepare (struct sampler *sampler, struct task_thread thread)
{
  struct task *task = thread.task;
  int64_t used = clock_read (CLOCK_THREAD_CPUTIME_ID);
  if (!task->program || !task->program->is_native)
    return false;
  /* A young thread might end meanwhile.  */
  if (thread.is_young && !sampler->looker.writer.request->pids)
    {
      memory_outdate (&task->memory);
      return true;
    }
  if (!memory_list (&task->memory, task->pid, thread.tid))
    return false;
  look_prepare (&sampler->looker, task, &sampler->tasks.images);
  /* On a busy machine, even this may take the thread's time.  */
  used = clock_read (CLOCK_THREAD_CPUTIME_ID) - used + sampler->scan_time;
  clock_smooth (&sampler->intrusion,
                thread.processor == sched_getcpu () ? used : 0);
  return true;
}

/* All that can be is done first, to keep it out of the pause, and the state is
   checked last, so that the thread has no time to fall asleep.  */
static void
ask_to_stop (struct sampler *sampler, struct task_thread thread)
{
  struct task *task = thread.task;
  struct awaited awaited = { .thread = thread };
  bool can_read = prepare (sampler, thread);
  SCOPED (affinity) affinity = { 0 };
  if (can_read && sampler->looker.kernel_stops
      && thread.share > MIN_SHARE_TO_PREEMPT)
    preempt (&affinity, task->pid, thread.tid);
  if (can_read && !tasks_is_ready (&sampler->tasks, thread))
    {
      look_missed (&sampler->looker, thread);
      return;
    }
  if (!can_read || !request_stop (sampler, &awaited))
    {
      note_refusal (sampler, task);
      return;
    }
  awaited.since = clock_now ();
  arrput (sampler->awaited, awaited);
}

static struct awaited *
find_awaited (const struct sampler *sampler, pid_t tid)
{
  ARRAY_FOR_EACH (awaited, sampler->awaited)
    if (awaited->thread.tid == tid)
      return awaited;
  return NULL;
}

/* Ask THREAD with the chance that gives it one sample for each interval of its
   time.  If it has had more time, the sample counts for more.  A thread that
   waits for a processor stops only when it gets one, so many may be awaited.
 */
static void
consider (struct sampler *sampler, struct task_thread thread)
{
  struct awaited *awaited = find_awaited (sampler, thread.tid);
  if (awaited)
    awaited->thread.time += thread.time;
  else if (thread.task->owed_time >= sampler->interval)
    ask_to_stop (sampler, thread);
  else if (erand48 (sampler->random) * (double)sampler->interval
           < (double)thread.time)
    {
      thread.time = MAX (thread.time, sampler->interval);
      ask_to_stop (sampler, thread);
    }
}

/* Ask all THREADS of one processor before we let any of them run, or the one
   that was at work might fall asleep first.  */
static void
consider_all (struct sampler *sampler, struct task_thread *threads)
{
  ARRAY_FOR_EACH (thread, threads)
    {
      consider (sampler, *thread);
      if (thread == &arrlast (threads)
          || thread[1].processor != thread->processor
          || thread->processor != sched_getcpu ())
        await_stops (sampler, STOP_TIMEOUT);
    }
}

static void
remove_ended_tasks (struct sampler *sampler)
{
  for (size_t i = arrlenu (sampler->tasks.all); i-- > 0;)
    {
      struct task *task = sampler->tasks.all[i];
      if (task->has_ended && !awaits (sampler, task, INT64_MAX))
        {
          writer_end_task (&sampler->looker.writer, task);
          tasks_remove (&sampler->tasks, i);
        }
    }
}

static void
run_round (struct sampler *sampler)
{
  int64_t used = clock_read (CLOCK_THREAD_CPUTIME_ID), now = clock_now ();
  int64_t delay = now - sampler->last_scan - sampler->wait;
  sampler->last_scan = now;
  /* The mean wait gives more equal weights than the one that was drawn.  */
  AUTO_ARRAY struct task_thread *running
      = tasks_scan (&sampler->tasks, sampler->mean_wait, delay);
  clock_smooth (&sampler->scan_time,
                clock_read (CLOCK_THREAD_CPUTIME_ID) - used);
  sampler->looker.has_spare_processor
      = running && has_processors_for (arrlenu (running));
  consider_all (sampler, running);
  remove_ended_tasks (sampler);
}

struct error *
sampler_work (struct sampler *sampler)
{
  sigset_t deferred = deferred_signals (sampler);
  sigprocmask (SIG_BLOCK, &deferred, NULL);
  serve_stops (sampler, 0);
  if (clock_now () >= sampler->next_round)
    {
      run_round (sampler);
      adapt_interval (sampler);
      schedule_round (sampler, 0.5);
    }
  if (is_any_pending (&deferred))
    sampler_finish (sampler);
  if (!awaits (sampler, NULL, STOP_OVERDUE))
    sigprocmask (SIG_UNBLOCK, &deferred, NULL);
  return engine_start (&sampler->looker.engine, ENGINE_PART);
}

bool
sampler_has_tasks (const struct sampler *sampler)
{
  ARRAY_FOR_EACH (task, sampler->tasks.all)
    if ((*task)->role != TASK_IGNORED && !(*task)->has_ended)
      return true;
  return false;
}

void
sampler_finish (struct sampler *sampler)
{
  await_stops (sampler, STOP_OVERDUE);
}

void
sampler_deinit (struct sampler *sampler)
{
  sampler_finish (sampler);
  if (sampler->events)
    {
      close (sampler->events);
      close (sampler->timer);
      close (sampler->child_signals);
      sigprocmask (SIG_SETMASK, &sampler->old_mask, NULL);
    }
  looker_deinit (&sampler->looker);
  tasks_deinit (&sampler->tasks);
  arrfree (sampler->awaited);
}
