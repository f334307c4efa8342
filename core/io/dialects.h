/* Facts as Prolog, ProbLog, MonPoly and RTEC read them. */
#pragma once
#include "core/io/members.h"
#include "core/io/writer.h"
G_BEGIN_DECLS

typedef struct _ActDialect ActDialect;

/* Returns: (transfer full) (nullable): %NULL if the signature file cannot be written */
ActDialect *act_dialect_new (const ActWriterSettings *settings, GError **error);
void act_dialect_free (ActDialect *self);

/* Adds any new constraints of @frame to the signature file. */
gboolean act_dialect_declare (ActDialect *self, const ActFrame *frame, GError **error);

/* Moves the clock to @frame, whose events follow. */
void act_dialect_begin (ActDialect *self, const ActFrame *frame, GString *text);
void act_dialect_add (ActDialect *self, const ActEventMember *event, const ActFrame *frame,
                      GString *text);

/* MonPoly takes all of an instant as one line, which waits for this or for a later frame. */
void act_dialect_end_instant (ActDialect *self, GString *text);

G_END_DECLS
