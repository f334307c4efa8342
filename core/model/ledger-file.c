/* A ledger in a model file. Its entries are one string: as JSON numbers they would take twice the
 * room, and far longer to read. */
#include "core/model/ledger-private.h"

#define WORDS_PER_ENTRY (sizeof (ActLedgerEntry) / sizeof (guint32))

/* Converts to little-endian, or back. */
static void
order_bytes (gpointer entries, gsize n)
{
  guint32 *words = entries;
  for (gsize i = 0; i < n * WORDS_PER_ENTRY; i++)
    words[i] = GUINT32_TO_LE (words[i]);
}

static void
write_entries (const GArray *entries, ActJsonWriter *json)
{
  gsize size = entries->len * sizeof (ActLedgerEntry);
  g_autofree guchar *bytes = g_memdup2 (entries->data, size);
  order_bytes (bytes, entries->len);
  g_autofree char *text = g_base64_encode (bytes, size);
  act_json_put_string (json, "entries", text);
}

static void
write_timelines (const GArray *timelines, ActJsonWriter *json)
{
  act_json_begin_array (json, "timelines", ACT_JSON_INLINE);
  for (guint i = 0; i < timelines->len; i++) {
    act_json_begin_object (json, NULL, ACT_JSON_INLINE);
    act_json_put_integer (json, "id", g_array_index (timelines, ActTimeline, i).id);
    act_json_put_integer (json, "until", g_array_index (timelines, ActTimeline, i).until);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
write_bookmark (const ActBookmark *bookmark, ActJsonWriter *json)
{
  act_json_begin_object (json, "bookmark", ACT_JSON_INLINE);
  act_json_put_string (json, "source", bookmark->source);
  act_json_put_integer (json, "resume", (gint64) bookmark->resume);
  act_json_put_integer (json, "settled", (gint64) bookmark->settled);
  act_json_put_integer (json, "reached", (gint64) bookmark->reached);
  act_json_end_object (json);
}

void
act_ledger_write (const ActLedger *self, ActJsonWriter *json)
{
  if (self->entries->len == 0)
    return;
  act_json_begin_object (json, "ledger", ACT_JSON_SPREAD);
  act_json_put_integer (json, "entered", self->entered);
  act_json_put_integer (json, "recall", self->recall);
  write_timelines (self->timelines, json);
  write_entries (self->entries, json);
  if (self->bookmark.source)
    write_bookmark (&self->bookmark, json);
  act_json_end_object (json);
}

static void
read_entries (GArray *entries, ActJsonReader *json, JsonObject *object)
{
  JsonNode *node = json_object_get_member (object, "entries");
  const char *text = node ? json_node_get_string (node) : NULL;
  gsize size = 0;
  g_autofree guchar *bytes = text ? g_base64_decode (text, &size) : NULL;
  gsize n = size / sizeof (ActLedgerEntry);
  if (!act_json_require (
          json, n > 0 && n <= ACT_LEDGER_MAX_ENTRIES && size % sizeof (ActLedgerEntry) == 0,
          "the ledger's \"entries\" are not whole"))
    return;
  order_bytes (bytes, n);
  g_array_append_vals (entries, bytes, n);
}

static void
read_timelines (GArray *timelines, ActJsonReader *json, JsonObject *object)
{
  guint n = act_json_get_length (json, object, "timelines", ACT_LEDGER_MAX_ENTRIES);
  for (guint i = 0; i < n; i++) {
    JsonObject *element = act_json_get_element (json, object, "timelines", i);
    ActTimeline timeline = { act_json_get_integer (json, element, "id", 0, G_MAXUINT32),
                             act_json_get_integer (json, element, "until", G_MININT64,
                                                   G_MAXINT64) };
    g_array_append_val (timelines, timeline);
  }
}

static void
read_bookmark (ActBookmark *bookmark, ActJsonReader *json, JsonObject *object)
{
  bookmark->source = act_json_get_name (json, object, "source");
  bookmark->reached = act_json_get_integer (json, object, "reached", 0, G_MAXINT64);
  bookmark->settled = act_json_get_integer (json, object, "settled", 0, (gint64) bookmark->reached);
  bookmark->resume = act_json_get_integer (json, object, "resume", 0, (gint64) bookmark->settled);
}

/* Serials wrap, so their order is that of their ages. */
static gboolean
is_consistent (const ActLedger *self)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (NULL, NULL);
  for (guint i = 0; i < self->timelines->len; i++)
    if (!g_hash_table_add (ids,
                           GUINT_TO_POINTER (g_array_index (self->timelines, ActTimeline, i).id)))
      return FALSE;

  guint64 older = G_MAXUINT64;
  for (guint i = 0; i < self->entries->len; i++) {
    const ActLedgerEntry *entry = &g_array_index (self->entries, ActLedgerEntry, i);
    guint32 age = self->entered - entry->serial;
    if (age >= older || !g_hash_table_contains (ids, GUINT_TO_POINTER (entry->timeline)))
      return FALSE;
    older = age;
  }
  return self->timelines->len <= self->entries->len;
}

void
act_ledger_read (ActLedger *self, ActJsonReader *json, JsonObject *file)
{
  JsonObject *object =
      json_object_has_member (file, "ledger") ? act_json_get_object (json, file, "ledger") : NULL;
  if (!object)
    return;
  self->entered = act_json_get_integer (json, object, "entered", 0, G_MAXUINT32);
  self->recall = act_json_get_integer (json, object, "recall", 1, ACT_LEDGER_MAX_ENTRIES);
  read_timelines (self->timelines, json, object);
  read_entries (self->entries, json, object);
  if (json_object_has_member (object, "bookmark"))
    read_bookmark (&self->bookmark, json, act_json_get_object (json, object, "bookmark"));
  act_json_require (json, is_consistent (self), "the ledger's entries do not fit its timelines");
}
