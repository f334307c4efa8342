/* Messages go in bursts, each after the last is acknowledged, and the first on a connection goes
 * alone. So a broker that is still coming up cannot drop one message and then accept the next. */
#include "core/outbox/courier.h"
#include "core/outbox/topic.h"
#include <string.h>

#define FIRST_RETRY (100 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_RETRY (2 * G_TIME_SPAN_SECOND)

/* How often the outbox is looked at while answers are awaited, and an idle connection is tended. */
#define LISTENING (50 * G_TIME_SPAN_MILLISECOND)
#define IDLING (G_TIME_SPAN_SECOND / 2)

/* Bursts double while they take less than this, and halve when they take twice as long. On a slow
 * line, a long one would hold up the pings until the connection was taken for dead. */
#define BURST_TIME G_TIME_SPAN_SECOND

typedef struct {
  ActOutbox *outbox;
  ActLink *link;
  ActTopic *topic;
  GPtrArray *batch; /* ActMessage: taken, and not yet settled */
  ActTextKind kind;
  guint burst;       /* the most messages in the next one */
  gboolean proven;   /* a message has been acknowledged on this connection */
  guint64 told_lost; /* in the last status */
  gint64 told_at;
} Courier;

void
act_link_await (ActLink *self, guint key, ActMessage *message)
{
  message->fate = ACT_FATE_IN_DOUBT;
  g_hash_table_insert (self->awaited, GUINT_TO_POINTER (key), message);
}

void
act_link_answer (ActLink *self, guint key, ActFate fate)
{
  gpointer message;
  if (g_hash_table_steal_extended (self->awaited, GUINT_TO_POINTER (key), NULL, &message))
    ((ActMessage *) message)->fate = fate;
}

/* Not g_uuid_string_random(), which repeats in a host that has called g_random_set_seed(). */
char *
act_link_invent_name (void)
{
  static const char LETTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS;
  g_autoptr (GRand) chance = g_rand_new ();
  char *name = g_malloc0 (ACT_LINK_NAME_LENGTH + 1);
  for (guint i = 0; i < ACT_LINK_NAME_LENGTH; i++)
    name[i] = LETTERS[g_rand_int_range (chance, 0, sizeof LETTERS - 1)];
  return name;
}

static gboolean
await_answers (Courier *self, GError **error)
{
  ActLink *link = self->link;
  gint64 heard = g_get_monotonic_time ();
  for (guint owed; (owed = g_hash_table_size (link->awaited)) > 0;) {
    if (!link->klass->listen (link, LISTENING, error))
      return FALSE;
    if (g_hash_table_size (link->awaited) < owed) {
      heard = g_get_monotonic_time ();
      if (self->proven)
        act_outbox_note_progress (self->outbox);
    } else if (g_get_monotonic_time () - heard > ACT_BROKER_PATIENCE) {
      return act_broker_fail (link->broker, ACT_BROKER_ERROR_ABSENT, "it has stopped answering",
                              error);
    }
  }
  return TRUE;
}

/* @status is JSON members. */
static gboolean
tell_status (Courier *self, const char *status, GError **error)
{
  ActLink *link = self->link;
  if (!link->status_topic)
    return TRUE;
  self->told_lost = act_outbox_get_stats (self->outbox).lost;
  self->told_at = g_get_monotonic_time ();
  g_autofree char *text =
      g_strdup_printf ("{%s,\"lost\":%" G_GUINT64_FORMAT "}", status, self->told_lost);
  g_autofree ActMessage *message = act_message_new (ACT_MESSAGE_STATUS, text, strlen (text));
  gboolean told = link->klass->publish (link, message, link->status_topic, error)
                  && await_answers (self, error);
  g_hash_table_remove_all (link->awaited);
  return told;
}

static gboolean
refresh_status (Courier *self, GError **error)
{
  gint64 heartbeat = self->link->klass->heartbeat;
  gboolean due = self->told_at == 0 || self->told_lost != act_outbox_get_stats (self->outbox).lost
                 || (heartbeat > 0 && g_get_monotonic_time () - self->told_at >= heartbeat);
  return !due || tell_status (self, "\"status\":\"online\"", error);
}

static gboolean
send_burst (Courier *self, GError **error)
{
  ActLink *link = self->link;
  gint64 began = g_get_monotonic_time ();
  guint n = MIN (self->burst, self->batch->len);
  for (guint i = 0; i < n; i++) {
    ActMessage *message = self->batch->pdata[i];
    const char *topic = act_topic_get (self->topic, message, self->kind);
    if (!link->klass->publish (link, message, topic, error))
      return FALSE;
  }
  if (!await_answers (self, error))
    return FALSE;
  gint64 took = g_get_monotonic_time () - began;
  if (took > 2 * BURST_TIME)
    self->burst = (n + 1) / 2;
  else if (took < BURST_TIME)
    self->burst = MAX (self->burst, 2 * n);
  self->proven = TRUE;
  act_outbox_note_progress (self->outbox);
  act_outbox_settle (self->outbox, self->batch);
  return TRUE;
}

/* Returns: %TRUE once the outbox is closed, or %FALSE if the connection fails first */
static gboolean
serve (Courier *self, GError **error)
{
  ActLink *link = self->link;
  act_outbox_set_connected (self->outbox, TRUE, NULL);
  self->told_at = 0;
  while (act_outbox_rest (self->outbox, 0)) {
    if (!refresh_status (self, error))
      return FALSE;
    if (self->batch->len == 0)
      self->kind = act_outbox_take (self->outbox, self->batch, IDLING);
    if (!(self->batch->len > 0 ? send_burst (self, error) : link->klass->listen (link, 0, error)))
      return FALSE;
  }
  return tell_status (self, "\"status\":\"offline\",\"reason\":\"stopped\"", error);
}

static void
visit_broker (Courier *self)
{
  ActLink *link = self->link;
  g_autoptr (GError) error = NULL;
  self->proven = FALSE;
  self->burst = 1;
  gboolean orderly = link->klass->connect (link, &error) && serve (self, &error);
  link->klass->disconnect (link, orderly);
  g_hash_table_remove_all (link->awaited);
  act_outbox_settle (self->outbox, self->batch);
  act_outbox_set_connected (self->outbox, FALSE, error);
}

static void
link_free (ActLink *link)
{
  link->klass->clear (link);
  act_broker_free (link->broker);
  g_free (link->topic);
  g_free (link->status_topic);
  g_hash_table_unref (link->awaited);
  g_free (link);
}

static gpointer
run (gpointer data)
{
  g_autofree Courier *self = data;
  act_broker_block_sigpipe ();
  act_outbox_arrive (self->outbox);

  /* The chance in the delay keeps a fleet from coming back all at once. */
  g_autoptr (GRand) chance = g_rand_new ();
  gint64 delay = 0;
  while (act_outbox_rest (self->outbox, delay * g_rand_double_range (chance, 0.5, 1))) {
    visit_broker (self);
    delay = self->proven ? FIRST_RETRY : CLAMP (2 * delay, FIRST_RETRY, LONGEST_RETRY);
  }

  act_outbox_settle (self->outbox, self->batch);
  g_ptr_array_unref (self->batch);
  act_topic_free (self->topic);
  link_free (self->link);
  act_outbox_leave (self->outbox);
  return NULL;
}

void
act_courier_start (ActOutbox *outbox, ActLink *link)
{
  Courier *self = g_new (Courier, 1);
  *self =
      (Courier){ act_outbox_ref (outbox), link, act_topic_new (link->topic), g_ptr_array_new () };
  link->awaited = g_hash_table_new (NULL, NULL);
  g_thread_unref (g_thread_new ("act-courier", run, self));
}
