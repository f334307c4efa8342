/* Shows the thread sanitizer the ordering that GLib and GStreamer provide.
 *
 * Their locks are futexes and their reference counts are atomics, in libraries that are not
 * instrumented. So each function below stands in front of the real one and declares the ordering
 * that the real one guarantees, on the same address. No race in our own code is suppressed, and
 * swapping/endurance.c checks that a real race is still found. Run with G_SLICE=always-malloc. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include "elements/meta.h"
#include <dlfcn.h>
#include <gst/gst.h>
#include <pthread.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name)                                                                                 \
  ({                                                                                               \
    static __typeof__ (name) *real;                                                                \
    if (!__atomic_load_n (&real, __ATOMIC_RELAXED))                                                \
      __atomic_store_n (&real, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED);                        \
    __atomic_load_n (&real, __ATOMIC_RELAXED);                                                     \
  })

const char *__tsan_default_options (void);      /* NOLINT(bugprone-reserved-identifier) */
const char *__tsan_default_suppressions (void); /* NOLINT(bugprone-reserved-identifier) */

const char *
__tsan_default_options (void)
{
  return "halt_on_error=1";
}

/* What these libraries do to their own memory is ordered by locks and counts inside them. An event
 * sent to a source takes GStreamer's own locks in another order than streaming and changes of state
 * do, so tests that send them show a deadlock only by hanging. Threads that race in
 * G_DEFINE_QUARK store the same value. */
const char *
__tsan_default_suppressions (void)
{
  return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libgobject-2.0.so\n"
         "called_from_lib:libgio-2.0.so\ncalled_from_lib:libgstreamer-1.0.so\n"
         "called_from_lib:libcairo.so\ncalled_from_lib:libfontconfig.so\n"
         "called_from_lib:libfreetype.so\nrace:_error_quark\ndeadlock:robustness/disturbances.c\n";
}

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  gboolean locked = REAL (g_mutex_trylock) (mutex);
  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_rec_mutex_lock (GRecMutex *mutex)
{
  REAL (g_rec_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

/* The real one locks from inside GLib, where calls are ignored, and its unlock would be seen alone.
 */
gboolean
g_rec_mutex_trylock (GRecMutex *mutex)
{
  gboolean locked =
      mutex->p ? pthread_mutex_trylock (mutex->p) == 0 : REAL (g_rec_mutex_trylock) (mutex);
  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_rec_mutex_unlock (GRecMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_rec_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

/* Whoever reads the value with an atomic load, as g_once_init_enter() does, then acquires. */
void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean first = REAL (g_once_init_enter) (location);
  __tsan_acquire ((void *) location);
  return first;
}

/* Every holder's use of a counted thing comes before its destruction. */

static __thread GDestroyNotify clearing;

static void
acquire_and_clear (gpointer box)
{
  __tsan_acquire (box);
  if (clearing)
    clearing (box);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  __tsan_release (box);
  clearing = clear;
  REAL (g_atomic_rc_box_release_full) (box, acquire_and_clear);
}

void
g_atomic_rc_box_release (gpointer box)
{
  g_atomic_rc_box_release_full (box, NULL);
}

gboolean
g_atomic_ref_count_dec (gatomicrefcount *count)
{
  return g_atomic_int_dec_and_test (count);
}

/* Drops a reference in the sanitizer's sight, unless it is the last. */
static gboolean
drop_spare (gint *count)
{
  for (gint seen = g_atomic_int_get (count); seen > 1; seen = g_atomic_int_get (count))
    if (g_atomic_int_compare_and_exchange (count, seen, seen - 1))
      return TRUE;
  return FALSE;
}

void
g_object_unref (gpointer object)
{
  if (!drop_spare ((gint *) &((GObject *) object)->ref_count))
    REAL (g_object_unref) (object);
}

/* GStreamer may drop an event's last reference itself, so the order is shown on its frame. */
void
gst_mini_object_unref (GstMiniObject *object)
{
  ActFrame *frame = GST_IS_EVENT (object) ? gst_act_event_get_frame (GST_EVENT (object)) : NULL;
  if (frame)
    act_frame_unref (act_frame_ref (frame));
  if (!drop_spare (&object->refcount))
    REAL (gst_mini_object_unref) (object);
}

/* The real one lets go of the original out of the sanitizer's sight. */
GstMiniObject *
gst_mini_object_make_writable (GstMiniObject *object)
{
  if (g_atomic_int_get (&object->refcount) == 1 && gst_mini_object_is_writable (object))
    return object;
  GstMiniObject *copy = gst_mini_object_copy (object);
  gst_mini_object_unref (object);
  return copy;
}

/* These counts are private, so the decrement's release and acquire are declared just ahead of it.
 */
#define COUNTED(name, Type)                                                                        \
  void name (Type thing)                                                                           \
  {                                                                                                \
    __tsan_release (thing);                                                                        \
    __tsan_acquire (thing);                                                                        \
    REAL (name) (thing);                                                                           \
  }

COUNTED (g_array_unref, GArray *)
COUNTED (g_ptr_array_unref, GPtrArray *)
