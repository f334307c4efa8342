/* A line on its way to a broker. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* The most bytes in a message: what a NATS server takes unless it is told otherwise. */
#define ACT_MAX_MESSAGE (1 << 20)

typedef enum {
  ACT_MESSAGE_LINE,
  ACT_MESSAGE_NOTICE, /* ours: that lines were lost */
  ACT_MESSAGE_STATUS, /* ours: whether the sink is there */
} ActMessageKind;

typedef enum {
  ACT_FATE_WAITING,
  ACT_FATE_IN_DOUBT, /* published, but not acknowledged */
  ACT_FATE_SENT,
  ACT_FATE_REJECTED, /* the broker will never take it */
} ActFate;

/* Freed by g_free(). */
typedef struct _ActMessage ActMessage;
struct _ActMessage {
  ActMessage *next;
  guint64 number; /* from 1, in the order of sending; a retry keeps it */
  ActMessageKind kind;
  ActFate fate;
  guint length;
  char text[]; /* ends in a NUL */
};

ActMessage *act_message_new (ActMessageKind kind, const char *text, gsize length);

/* Values as they stand in the JSON, quotes and all. An absent one has no length. */
typedef struct {
  const char *at;
  int length;
} ActTextSpan;

typedef struct {
  ActTextSpan type, t, source;
} ActHeading;

/* Finds the members at the top of the event, without parsing the rest. */
ActHeading act_message_get_heading (const ActMessage *self);

G_END_DECLS
