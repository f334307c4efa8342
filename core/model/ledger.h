/* Which tracks a model has learned, so that none is learned twice. It has a fixed greatest size
 * however many there were. docs/model-file.md says what it can and cannot tell. */
#pragma once
#include "core/model/bookmark.h"
G_BEGIN_DECLS

typedef struct _ActLedger ActLedger;

typedef enum {
  ACT_LEDGER_NEW,
  ACT_LEDGER_REPEATED, /* the input holds what an earlier one did */
  ACT_LEDGER_REPLAYED, /* as expected, after a seek or from a bookmark */
} ActLedgerVerdict;

ActLedger *act_ledger_new (void);
void act_ledger_free (ActLedger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActLedger, act_ledger_free)

/* Judges @path, which is in @space, and enters it if it is new. */
ActLedgerVerdict act_ledger_admit (ActLedger *self, const ActPath *path, const ActSpace *space,
                                   const ActReceipt *receipt);

/* Returns: the position from which to read @source, or 0 for its start */
guint64 act_ledger_get_resume (const ActLedger *self, const char *source);

/* The member "ledger" of a model @file, which may lack it. */
void act_ledger_write (const ActLedger *self, ActJsonWriter *json);
void act_ledger_read (ActLedger *self, ActJsonReader *json, JsonObject *file);

G_END_DECLS
